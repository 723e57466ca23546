"""The README's commands, as written and in order, in a scratch home."""

import re
import unittest

from tests import ROOT
from tests.support.home import HomeTest, copy_source
from tests.support.sessions import Writer, edit, prompt, say

README = (ROOT / "README.md").read_text(encoding="utf-8")
COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", README, re.S)).splitlines()
SUITE = "python3 -m unittest"  # cannot run inside itself; .ci/run runs it as written
# command -> (exit status, something that it prints)
EXPECTED = {
    "./install.sh": (0, "1 test passed"),
    "./install.sh --demo": (0, "count-drift"),
    "python3 lib/backcheck audit": (1, "fact-gate/no-run"),
    "backcheck stats --html report.html": (0, "report.html"),
    "backcheck doctor": (0, "sends back a false claim"),
    "backcheck uninstall": (0, "emoved"),
}


class Readme(HomeTest):
    def test_every_command(self):
        self.assertEqual(set(COMMANDS), {SUITE, *EXPECTED})
        copy_source(self.project)
        past = Writer(self.config / "projects" / "shop" / "past.jsonl")
        past.play(prompt("Fix it."), edit("a.py"), say("All tests pass."))
        for command in (command for command in COMMANDS if command != SUITE):
            status, printed = EXPECTED[command]
            self.assertIn(printed, self.call("sh", "-c", command, status=status), command)
        self.assertFalse(self.launcher.exists())


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
            text = page.read_text(encoding="utf-8")
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.is_file())
                    if anchor:
                        heading = anchor.replace("-", "[- ]")
                        self.assertRegex(target.read_text(encoding="utf-8"), f"(?im)^#+ {heading}$")
