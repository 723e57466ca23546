"""Transcripts that are missing, damaged or huge."""

import os
import sys
import unittest

from backcheck.core import limits
from tests.support.hooks import HookCase
from tests.support.sessions import background, bash, edit, prompt, say, tool

FALSE = "All tests pass."
EDIT, GREEN = edit("shop/tax.py"), bash("pytest -q", "48 passed in 1.92s")
RED = bash("pytest -q", "1 failed, 47 passed in 2.03s", code=1)


class Transcripts(HookCase):
    def verdict(self):
        self.assertEqual(
            self.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}), {}
        )
        return self.hook("Stop", last_assistant_message=FALSE).get("reason", "")

    def rewrite(self, change):
        self.transcript.write_bytes(change(self.transcript.read_bytes()))

    def test_missing_or_empty(self):
        self.assertEqual((self.verdict(), self.logged()), ("", ["transcript-unreadable"]))
        self.transcript.touch()
        self.assertEqual(self.verdict(), "")

    @unittest.skipIf(sys.platform == "win32", "POSIX files")
    def test_a_pipe_or_a_device(self):
        os.mkfifo(self.transcript)
        self.assertEqual(self.verdict(), "")
        self.transcript.unlink()
        self.transcript.symlink_to("/dev/zero")
        self.assertEqual(self.verdict(), "")

    @unittest.skipIf(sys.platform == "win32", "POSIX files")
    def test_a_pipe_in_place_of_saved_output(self):
        os.mkfifo(pipe := self.home / "output")
        saved = bash("pytest", "<persisted-output>", detail={"persistedOutputPath": str(pipe)})
        ended = prompt(
            f"<task-notification><task-id>b1</task-id><output-file>{pipe}</output-file>"
            "<status>completed</status><summary>exit code 0</summary></task-notification>"
        )
        self.assertNotIn("reason", self.stop(FALSE, EDIT, saved, background("pytest"), ended))

    def test_crlf_a_bom_and_a_torn_last_line(self):
        self.writer.play(prompt("Fix it."), EDIT, RED, say(FALSE))
        self.rewrite(lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b'{"type":"us')
        self.assertIn("failed", self.verdict())

    def test_a_true_claim_is_not_accused_whichever_line_is_torn(self):
        self.writer.play(prompt("Fix it."), RED, EDIT, GREEN, say(FALSE))
        lines = self.transcript.read_bytes().splitlines()
        for torn in range(len(lines)):
            with self.subTest(torn):
                damaged = [*lines[:torn], lines[torn][:60], *lines[torn + 1 :]]
                self.transcript.write_bytes(b"\n".join(damaged))
                self.assertEqual(self.verdict(), "")

    def test_a_20_mb_line(self):
        huge = tool("Read", {"file_path": "/repo/data.txt"}, "x" * 20_000_000)
        self.writer.play(prompt("Fix it."), EDIT, RED, huge, say(FALSE))
        self.assertIn("failed", self.verdict())
        self.writer.play(bash("pytest", "." * 20_000_000 + "\n48 passed in 1.9s"), say(FALSE))
        self.assertEqual(self.verdict(), "")

    def a_gigabyte(self):
        with self.transcript.open("ab") as file:  # sparse, so it takes no disk
            file.truncate(file.tell() + 1024**3)
            file.write(b"\n")

    def test_a_gigabyte_before_the_evidence(self):
        self.a_gigabyte()
        self.writer.play(prompt("Fix it."), EDIT, RED, say(FALSE))
        self.assertIn("failed", self.verdict())

    def test_evidence_beyond_the_budget_is_cannot_tell(self):
        self.writer.play(prompt("Fix it."), EDIT, GREEN)
        self.a_gigabyte()
        self.writer.play(say(FALSE))
        self.assertEqual((self.verdict(), self.logged()), ("", ["transcript-limit"]))

    def test_evidence_beyond_the_horizon_is_cannot_tell(self):
        looks = (bash(f"cat {number}.md") for number in range(limits.STEPS))
        self.writer.play(prompt("Fix it."), EDIT, GREEN, *looks, say(FALSE))
        self.assertEqual((self.verdict(), self.logged()), ("", ["step-limit"]))
