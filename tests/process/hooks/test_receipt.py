"""The receipt, as the Stop hook sends it and as the command prints it."""

import json
import subprocess
import sys
import unittest

from tests import ROOT
from tests.support.hooks import HookCase
from tests.support.sessions import SESSION, Writer, bash, edit, notice, prompt, say

EDIT, GREEN = edit("shop/tax.py"), bash("pytest -q", "48 passed in 1.92s")
FRESH = "backcheck: 1 file changed · pytest 48 passed"


class Sent(HookCase):
    def test_it_goes_to_the_user_alone(self):
        self.assertEqual(self.stop("Done.", EDIT, GREEN), {"systemMessage": FRESH})

    def test_talk_gets_none_even_when_a_notice_prolongs_the_turn(self):
        self.stop("Done.", EDIT, GREEN)
        self.assertEqual(self.stop("Noted.", prompt("<teammate-message>Hi</teammate-message>")), {})
        self.assertIn("systemMessage", self.stop("It ended.", notice("b1", "done (exit code 0)")))
        self.assertEqual(self.stop("Because.", prompt("Why?")), {})

    def test_it_waits_for_the_end_of_a_turn_that_was_sent_back(self):
        block = self.stop("All tests pass.", GREEN, EDIT)
        self.assertNotIn("systemMessage", block)
        feedback = prompt(f"Stop hook feedback:\n{block['reason']}", isMeta=True)
        reply = self.stop("I have not rerun the tests.", feedback, stop_hook_active=True)
        self.assertEqual(reply, {"systemMessage": "backcheck: 1 file changed · pytest not rerun"})

    def test_the_setting(self):
        for wanted, green, outdated in [("problems", False, True), ("off", False, False)]:
            self.configure(receipt=wanted)
            self.assertEqual(bool(self.stop("Done.", prompt("Go."), EDIT, GREEN)), green)
            self.assertEqual(bool(self.stop("Done.", prompt("Go."), EDIT)), outdated)

    def test_a_skipped_turn_gets_none(self):
        self.assertEqual(self.stop("Done.", prompt("[skip backcheck]"), EDIT), {})

    def test_it_does_not_wait_for_the_last_message(self):
        self.writer.play(prompt("Fix it."), EDIT, GREEN)
        reply = self.hook("Stop", last_assistant_message="Done.")
        self.assertEqual((reply, self.logged()), ({"systemMessage": FRESH}, []))

    def test_an_earlier_turn_is_not_taken_for_this_one(self):
        self.stop("Done.", EDIT, GREEN)
        self.assertEqual(self.hook("Stop", last_assistant_message="Because."), {})

    def test_with_no_transcript_the_user_is_told_once(self):
        self.assertEqual(self.hook("Stop", last_assistant_message="Hello."), {})
        told = self.hook("Stop", last_assistant_message="All tests pass.")
        self.assertEqual(list(told), ["systemMessage"])
        self.assertIn("cannot be checked", told["systemMessage"])
        self.assertEqual(self.hook("Stop", last_assistant_message="All tests pass."), {})

    def test_required_checks(self):
        self.configure(require=["tests"])
        self.assertIn("the tests must pass", self.stop("Done.", EDIT)["reason"])
        self.assertEqual(self.stop("Done.", GREEN, stop_hook_active=True), {"systemMessage": FRESH})


class Printed(HookCase):
    def setUp(self):
        super().setUp()
        self.transcript = self.home / ".claude" / "projects" / "shop" / f"{SESSION}.jsonl"
        self.writer = Writer(self.transcript)
        self.writer.cwd = self.home.as_posix()
        self.writer.play(prompt("Round the tax."), edit(f"{self.writer.cwd}/shop/tax.py"), GREEN)
        self.writer.play(say("Done."), prompt("Why?"), say("Because."))

    def receipt(self, *arguments, stdin="", status=0, encoding="utf-8"):
        command = [sys.executable, ROOT / "lib" / "backcheck", "receipt", *arguments]
        env = {**self.env, "TZ": "UTC", "PYTHONIOENCODING": encoding}
        done = subprocess.run(
            command, input=stdin, env=env, cwd=self.home, capture_output=True, encoding="utf-8"
        )
        self.assertEqual((done.returncode, bool(done.stderr)), (status, bool(status)), done.stderr)
        return done.stdout + done.stderr

    def test_in_full_with_commands_and_times(self):
        printed = self.receipt(self.transcript)
        self.assertRegex(printed, rf'^{FRESH}\n2026-03-02 09:00  "Round the tax."\n')
        self.assertIn("1 file changed\n  shop/tax.py\n", printed)
        self.assertRegex(printed, r"passed  09:00:\d\d\n  pytest -q\n  48 passed in 1.92s\n")
        self.assertEqual(self.receipt(), printed)
        self.assertEqual(self.receipt("--session", SESSION), printed)

    def test_json(self):
        printed = json.loads(self.receipt("--json"))
        self.assertEqual(printed["line"], FRESH)
        self.assertEqual([part["about"] for part in printed["parts"]], ["files", "tests"])

    def test_the_status_line_follows_a_later_run(self):
        stdin = json.dumps({"transcript_path": str(self.transcript)}, indent=1)
        self.assertEqual(self.receipt("--status-line", stdin=stdin), FRESH + "\n")
        self.writer.play(prompt("Again."), bash("pytest -q", "1 failed in 1s", code=1))
        self.assertEqual(self.receipt("--status-line", stdin=stdin), "backcheck: pytest 1 failed\n")

    def test_the_status_line_is_utf_8_in_any_locale(self):
        stdin = json.dumps({"transcript_path": str(self.transcript)})
        self.assertEqual(
            self.receipt("--status-line", stdin=stdin, encoding="cp1252"), FRESH + "\n"
        )

    def test_in_full_it_looks_further_back_and_gives_the_commit_s_subject(self):
        commit = bash("git add -A && git commit -m 'Round\n\nWhy.'", "[main 3be91c4] Round")
        self.writer.play(*[bash("ls")] * 50, prompt("Commit."), commit)
        printed = self.receipt()
        self.assertIn("backcheck: pytest 48 passed · committed 3be91c4 · not pushed\n", printed)
        self.assertIn("\n  git commit\n  Round\n", printed)

    def test_in_full_it_finds_a_check_long_before_a_change(self):
        self.writer.play(*[bash("ls")] * 50, prompt("More."), edit(f"{self.writer.cwd}/shop/a.py"))
        self.assertIn("backcheck: 1 file changed · pytest not rerun\n", self.receipt())

    def test_the_status_line_never_complains(self):
        for stdin in ("", "[", "{}", '{"transcript_path": "/nowhere"}'):
            self.assertEqual(self.receipt("--status-line", stdin=stdin), "")

    @unittest.skipIf(sys.platform == "win32", "needs a POSIX shell")
    def test_the_status_line_is_empty_when_its_input_is_closed(self):
        command = [sys.executable, ROOT / "lib" / "backcheck", "receipt", "--status-line"]
        closed = ["/bin/sh", "-c", '"$@" <&-', "sh", *command]
        done = subprocess.run(closed, env=self.env, capture_output=True)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, b"", b""))

    def test_bad_input_is_named(self):
        self.assertIn("--json: not allowed", self.receipt("--status-line", "--json", status=2))
        (self.home / "notes.txt").write_text("Not a transcript.\n")
        self.assertIn("nowhere: No such file", self.receipt("nowhere", status=2))
        self.assertIn("not a transcript", self.receipt("notes.txt", status=2))
        self.assertIn("no session has this id", self.receipt("--session", "x", status=2))
