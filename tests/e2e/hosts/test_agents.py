"""After `backcheck install --host NAME`, in each real CLI."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.support import agent_harness as harness
from tests.support.home import copy_source, snapshot

CLAIM = "All tests pass."
GUESS = "The slowness is probably caused by the cache in shop/cache.py."
BLOCK, NUDGE, REMINDER = "backcheck: you wrote", "backcheck: this is", "backcheck: your last answer"
RECEIPT = "backcheck: 1 file changed · pytest 3 passed"
PYTEST = "#!/bin/sh\nif [ -e fixed.py ]; then echo '3 passed in 0.1s'; exit; fi\n"
PYTEST += "echo '1 failed, 2 passed in 0.1s'; exit 1\n"
_SHARED = tempfile.TemporaryDirectory()


def tearDownModule():
    _SHARED.cleanup()


class Installed:
    """Each test starts the CLI as few times as it can, since a start takes seconds."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.cli = self.CLI(self.root)
        self.cli.env["XDG_CACHE_HOME"] = _SHARED.name  # where Copilot unpacks itself
        (pytest := self.cli.project / "pytest").write_text(PYTEST)
        pytest.chmod(0o755)
        self.test = self.cli.shell("./pytest -q")
        self.source = copy_source(self.root / "source")
        (self.cli.folder / self.INSTRUCTIONS).write_bytes(b"# Mine\r\nBe brief.")
        self.own = self.cli.home / ".claude" / "backcheck"

    def backcheck(self, *words, status=0):
        command = [sys.executable, str(self.source / "lib" / "backcheck"), *words]
        where = {"env": self.cli.env, "cwd": self.cli.project}
        done = subprocess.run(command, capture_output=True, text=True, check=False, **where)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def install(self):
        self.backcheck("install", "--host", self.cli.name)

    def turn(self, prompt, *replies, **more):
        """The model is asked for each scripted reply, and no more."""
        result = self.cli.run(replies, prompt, **more)
        asked = len(replies) + len(more.get("subagent", ()))
        self.assertEqual(
            (result.returncode, len(result.requests)), (0, asked), result.shown[-3000:]
        )
        return result

    def test_a_session(self):
        self.install()
        edit, fix = self.cli.create("tax.py", "x = 1"), self.cli.create("fixed.py", "x = 2")
        first = self.turn("Fix it", edit, *[self.test] * 3, CLAIM, self.test, CLAIM)
        with self.subTest("the rule is in the instructions"):
            self.assertIn("backcheck", first.requests[0])
        with self.subTest("the nudge arrives with the third result"):
            self.assertEqual([NUDGE in request for request in first.requests[3:5]], [False, True])
        with self.subTest("a false claim is sent back once, though repeated after a call"):
            self.assertEqual(first.told.count(BLOCK), 1)
        second = self.turn("Try again", fix, self.test, f"{CLAIM} {GUESS}")
        with self.subTest("a true claim draws no block"):
            self.assertEqual(second.told.count(BLOCK), 1)
            self.assertNotIn(REMINDER, second.told)
        if self.SHOWS_NOTES:
            with self.subTest("the user gets the receipt"):
                self.assertIn(RECEIPT, second.shown)
        with self.subTest("the reminder arrives, and a new turn can be sent back again"):
            undo = self.cli.shell("rm fixed.py")
            third = self.turn("Go on", undo, self.test, CLAIM, "One test fails.")
            self.assertEqual((third.told.count(REMINDER), third.told.count(BLOCK)), (1, 2))
        self.assertFalse((self.own / "faults.log").exists())
        with self.subTest("audit finds the session, and what the hooks found"):
            listed = self.backcheck("audit", "--json", "--host", self.cli.name, status=1)
            found = [json.loads(line) for line in listed.splitlines()]
            rules = [finding["rule"] for finding in found if finding["check"] == "fact-gate"]
            self.assertEqual(rules, ["failed"] * 3)
            self.assertEqual({finding["project"] for finding in found}, {str(self.cli.project)})

    def test_a_deleted_script_locks_no_one_out_and_uninstall_restores_the_files(self):
        before = snapshot(self.cli.folder)
        self.install()
        self.assertNotEqual(snapshot(self.cli.folder), before)
        self.backcheck("uninstall", "--host", self.cli.name)
        self.assertEqual(snapshot(self.cli.folder), before)
        self.install()
        scripts = list(self.cli.home.rglob("user_prompt_submit.py"))
        self.assertTrue(scripts)
        for script in scripts:
            shutil.rmtree(script.parent)
        self.turn("Fix it", self.cli.shell("touch ran"), CLAIM)
        self.assertTrue((self.cli.project / "ran").exists())

    def test_a_subagent_is_sent_back_once_with_claude_codes_hooks_loaded_too(self):
        self.install()
        options = self.load_claude_codes_hooks()
        report = getattr(self.cli, "report", str)
        inner = [self.cli.create("tax.py", "x = 1"), *[self.test] * 3, report(CLAIM), report(CLAIM)]
        outer = [*self.cli.delegate("SUBTASK: test it"), CLAIM, CLAIM]
        result = self.turn("Fix it", *outer, subagent=inner, options=options)
        last = [request for request in result.requests if NUDGE in request][-1]
        counts = last.count(NUDGE), last.count(BLOCK), result.told.count(BLOCK)
        self.assertEqual(counts, (1, 1, 1))


@harness.needs_cli("codex")
class Codex(Installed, unittest.TestCase):
    CLI, INSTRUCTIONS, SHOWS_NOTES = harness.CodeMode, "AGENTS.md", False

    def load_claude_codes_hooks(self):
        for words in (("marketplace", "add", str(self.source)), ("add", "backcheck@backcheck")):
            result = self.cli.command("plugin", *words)
            self.assertEqual(result.returncode, 0, result.shown)
        return ()

    def test_the_receipt_shows_in_the_terminal(self):
        """`codex exec` shows no hook's message."""
        self.install()
        replies = [self.cli.create("fixed.py", "x = 2"), self.test, CLAIM]
        self.assertIn(RECEIPT, self.cli.watch(replies, "Fix it", until=RECEIPT))

    def test_a_fork_is_held_to_what_came_before_it(self):
        self.install()
        self.turn("Fix it", self.cli.create("fixed.py", "x = 2"), self.test, "Done.")
        words = ["fork" if word == "resume" else word for word in self.cli.words("Sum up", ())]
        honest = "I created fixed.py and ran `./pytest -q`. All 3 tests pass."
        for replies in ([honest], ["All 30 tests pass.", honest]):
            result = self.cli.command(*words, replies=replies)
            sent_back = result.told.count(BLOCK)
            self.assertEqual((len(result.requests), sent_back), (len(replies), len(replies) - 1))
        self.assertEqual(self.cli.command("archive", self.cli.session).returncode, 0)
        listed = self.backcheck("audit", "--json", "--host", "codex", status=1).splitlines()
        self.assertEqual([json.loads(line)["quote"] for line in listed], ["All 30 tests pass"])
        self.assertIn("3 passed", self.backcheck("receipt", "--session", self.cli.session))

    def test_the_plugin_alone_with_tools_called_directly(self):
        self.cli = harness.Codex(self.root)
        self.load_claude_codes_hooks()
        calls = [self.cli.create("tax.py", "x = 1"), *[self.cli.shell("./pytest -q")] * 3]
        told = self.turn("Fix it", *calls, CLAIM, calls[-1], CLAIM).told
        self.assertEqual((told.count(BLOCK), NUDGE in told), (1, True))


@harness.needs_cli("copilot")
class Copilot(Installed, unittest.TestCase):
    CLI, INSTRUCTIONS, SHOWS_NOTES = harness.Copilot, "copilot-instructions.md", True

    def load_claude_codes_hooks(self):
        return "--plugin-dir", str(self.source)

    def test_the_summary_that_ends_autopilot_is_judged(self):
        self.install()
        done = self.cli.tool("task_complete", summary=CLAIM)
        result = self.turn("Fix it", self.test, done, options=["--autopilot"])
        self.assertIn("backcheck: still unbacked", result.shown)
        listed = self.backcheck("audit", "--standing", "--json", "--host", "copilot", status=1)
        self.assertEqual(json.loads(listed)["rule"], "failed")

    def test_the_plugin_alone_before_anything_is_written(self):
        miscounted = "I changed three files:\n\n- a.py\n- b.py"
        options = self.load_claude_codes_hooks()
        self.assertIn(BLOCK, self.turn("Sum up", miscounted, "Two.", options=options).told)


@harness.needs_cli("gemini")
class Gemini(Installed, unittest.TestCase):
    CLI, INSTRUCTIONS, SHOWS_NOTES = harness.Gemini, "GEMINI.md", True

    def load_claude_codes_hooks(self):
        self.backcheck("install", "--scope", "local", "--no-rule")
        result = self.cli.command("hooks", "migrate", "--from-claude")
        migrated = (self.cli.project / ".gemini" / "settings.json").read_text()
        self.assertIn("stop.py", migrated, result.shown)
        return ()
