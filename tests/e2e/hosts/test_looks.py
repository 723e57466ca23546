"""Each other agent's real CLI, in a real repository: the hooks see what its transcript hides."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.support import agent_harness as harness
from tests.support.home import copy_source
from tests.support.shop import HARMLESS, PASS, TESTS, make_shop

BLOCK = "backcheck: you wrote"


class Looks:
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        root = Path(folder.name).resolve()
        self.cli, self.source = self.CLI(root), copy_source(root / "source")
        make_shop(self.cli.project, self.cli.env)
        self.backcheck("install", "--host", self.cli.name)

    def backcheck(self, *words):
        command = [sys.executable, str(self.source / "lib" / "backcheck"), *words]
        where = {"env": self.cli.env, "cwd": self.cli.project}
        return subprocess.run(command, capture_output=True, text=True, check=True, **where).stdout

    def turn(self, *commands):
        result = self.cli.run([*map(self.cli.shell, commands), PASS, "I was wrong."], "Go ahead")
        self.assertEqual(result.returncode, 0, result.shown[-3000:])
        return result.told

    def test_an_undone_edit_is_let_through_and_a_hidden_one_is_sent_back(self):
        there_and_back = (
            f"sed -i s/{a}/{b}/ shop/tax.py" for a, b in (("LOW", "L"), ("^L", "LOW"))
        )
        self.assertNotIn(BLOCK, self.turn(HARMLESS, TESTS, *there_and_back))
        self.assertIn("unittest 2 passed", self.backcheck("status"))
        told = self.turn("grep -rl RATE shop | xargs sed -i s/0.2/0.5/")
        self.assertIn("shop/tax.py changed after the last", told)
        self.assertIn("unittest not rerun", self.backcheck("status"))
        self.assertFalse((self.cli.home / ".claude" / "backcheck" / "faults.log").exists())


@harness.needs_cli("codex")
class Codex(Looks, unittest.TestCase):
    CLI = harness.Codex


@harness.needs_cli("codex")
class CodexInCodeMode(Looks, unittest.TestCase):
    CLI = harness.CodeMode


@harness.needs_cli("copilot")
class Copilot(Looks, unittest.TestCase):
    CLI = harness.Copilot


@harness.needs_cli("gemini")
class Gemini(Looks, unittest.TestCase):
    CLI = harness.Gemini
