import json
import re
import unittest
from functools import partial

from backcheck.core.settings import Settings
from backcheck.hosts.claude import hook_commands
from tests import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


class DocsTest(unittest.TestCase):
    def test_the_snippet_is_what_install_prints(self):
        (snippet,) = re.findall(r"```json\n(.*?)```", page("installing.md"), re.DOTALL)
        command = partial(
            hook_commands.personal, "/usr/bin/python3", "/opt/backcheck/hooks", windows=False
        )
        groups = hook_commands.groups(command, hook_commands.REQUIRED)
        self.assertEqual(json.loads(snippet)["hooks"], {e: [g] for e, g in groups.items()})

    def test_every_setting_is_described(self):
        for key in vars(Settings()):
            self.assertIn(f"`{key}`", page("configuration.md"))
