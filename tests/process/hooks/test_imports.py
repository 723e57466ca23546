"""What each path loads. A hook's time is mostly imports, and unlike time they are exact."""

import json
import re

from tests.support.hooks import HookCase
from tests.support.sessions import bash, edit, prompt, say

SLOW = {"dataclasses", "typing", "pathlib", "tempfile", "subprocess", "hashlib", "argparse"}
SLOW |= {"shlex", "contextlib", "ast", "shutil", "datetime"}
CLAIM = "All 48 tests pass."
WORK = edit("shop/tax.py"), bash("pytest -q | tail -3", "48 passed in 1.9s")


class Imports(HookCase):
    def loaded(
        self, event, message="I changed the rounding to fix the error.", steps=WORK, **fields
    ):
        """Our modules that the event loads, once the slow library modules are ruled out."""
        self.writer.play(prompt("Fix it."), *steps, say(message))
        stdin = json.dumps(self.payload(event, last_assistant_message=message, **fields))
        _, trace = self.start(event, "-v").communicate(stdin.encode())
        names = set(re.findall(r"^import '([\w.]+)'", trace.decode(), re.MULTILINE))
        self.assertEqual((names & SLOW, self.logged()), (set(), []))
        return {name.partition(".")[2] for name in names if name.startswith("backcheck.")}

    def test_each_path_stays_within_its_budget_of_modules(self):
        call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
        self.assertLessEqual(len(self.loaded("UserPromptSubmit")), 5)
        self.assertLessEqual(len(self.loaded("PreToolUse", **call)), 36)
        self.assertLessEqual(len(self.loaded("Stop", CLAIM)), 94)

    def test_a_stop_after_talk_loads_no_ledger_and_no_looks(self):
        loaded = self.loaded("Stop", "It is rounded once.", steps=())
        self.assertEqual(loaded & {"evidence.ledger", "hook.looking", "policy"}, set())
        self.assertLessEqual(len(loaded), 40)
