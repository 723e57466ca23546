import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from backcheck.core.model import Call
from backcheck.hosts.claude.archive import Replay
from tests import ROOT
from tests.support.sessions import CWD, SESSION, Writer, bash, edit, prompt, read

RED = bash("pytest -q", "FAILED tests/test_tax.py::test_rate\n1 failed, 8 passed in 0.31s", 1)
MISS = edit("tax.py", "rate=0.2", "rate=0.25", error=True)
ON = edit("tax.py", "floor(x)", "ceil(x)")


def fields(step, call_id="next"):
    return {"tool_name": step["tool"], "tool_input": step["input"], "tool_use_id": call_id}


def answered(step, call_id="next"):
    return {**fields(step, call_id), "tool_response": step["output"]}


class Hook(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        self.writer = Writer(self.home / "session.jsonl").play(prompt("Fix the bug."))

    def send(self, event, **own):
        """What the agent is told. The modules that were loaded are left in `self.loaded`."""
        payload = {
            "hook_event_name": event,
            "session_id": SESSION,
            "transcript_path": str(self.writer.path),
            "cwd": CWD,
            **own,
        }
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-X", "importtime", str(ROOT / "hooks/pre_tool_use.py")],
            input=json.dumps(payload),
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "CLAUDE_CONFIG_DIR": str(self.home), "BACKCHECK": ""},
            check=True,
        )
        self.loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        self.assertFalse((self.home / "backcheck").exists(), "a fault was logged")
        if not done.stdout:
            return ""
        reply = json.loads(done.stdout)
        context = reply["hookSpecificOutput"]["additionalContext"]
        expected = {"hookEventName": event, "additionalContext": context}
        self.assertEqual(reply, {"hookSpecificOutput": expected})
        return context

    def start(self, step, call_id):
        use = {"type": "tool_use", "id": call_id, "name": step["tool"], "input": step["input"]}
        self.writer.row("assistant", message={"role": "assistant", "content": [use]})

    def test_third_try(self):
        self.writer.play(RED, RED)
        self.assertRegex(self.send("PreToolUse", **fields(RED)), "^backcheck: this is try 3")

    def test_a_loop_is_nudged_twice(self):
        told = []
        for _ in range(7):
            told.append(self.send("PreToolUse", **fields(RED)))
            self.writer.play(RED)
            given = {"type": "hook_additional_context", "content": [told[-1]]}
            self.writer.row("attachment", attachment={**given, "hookEvent": "PreToolUse"})
        self.assertEqual([place for place, text in enumerate(told, 1) if text], [3, 4])

    def test_audit_finds_as_many_nudges_as_the_hook_would_give(self):
        self.writer.play(*[read(name) for name in "abc"] * 8)
        done = subprocess.run(
            [sys.executable, "-m", "backcheck", "audit", "--json", str(self.writer.path)],
            capture_output=True,
            env={
                **os.environ,
                "CLAUDE_CONFIG_DIR": str(self.home),
                "PYTHONPATH": str(ROOT / "lib"),
            },
            check=False,
        )
        self.assertEqual(len(done.stdout.splitlines()), 2)

    def test_calls_that_follow_in_the_same_batch_are_not_history(self):
        self.writer.play(RED, RED)
        self.start(RED, "next")
        self.start(ON, "later")
        self.assertIn("try 3", self.send("PreToolUse", **fields(RED)))

    def test_a_rejected_edit_is_judged_when_its_batch_ends(self):
        self.writer.play(MISS)
        self.assertEqual(self.send("PostToolBatch", tool_calls=[answered(MISS)]), "")
        self.writer.play(MISS)
        batch = [answered(read("a.py"), "first"), answered(MISS)]
        self.assertIn("try 3 of Edit", self.send("PostToolBatch", tool_calls=batch))

    def test_a_rejected_edit_that_is_on_record_counts_once(self):
        self.writer.play(MISS, MISS, MISS)
        last = [step for step, _ in Replay(str(self.writer.path)) if isinstance(step, Call)][-1]
        self.assertIn("try 3", self.send("PostToolBatch", tool_calls=[answered(MISS, last.id)]))

    def test_a_nudge_that_no_hook_could_give_comes_at_the_next_call(self):
        self.writer.play(MISS, MISS, MISS)
        self.assertIn("try 3 of Edit", self.send("PreToolUse", **fields(read("tax.py"))))

    def test_a_nudge_that_was_given_does_not_come_again(self):
        self.writer.play(MISS, MISS, MISS)
        given = {"type": "hook_additional_context", "content": ["backcheck: this is try 3"]}
        self.writer.row("attachment", attachment={**given, "hookEvent": "PostToolBatch"})
        self.assertEqual(self.send("PreToolUse", **fields(read("tax.py"))), "")

    def test_an_ordinary_batch_reads_nothing(self):
        self.writer.play(RED, RED)
        for batch in ([answered(RED)], [], None, [7, {"tool_response": [{}]}]):
            with self.subTest(batch):
                self.assertEqual(self.send("PostToolBatch", tool_calls=batch), "")
                self.assertIn("backcheck.hosts.event", self.loaded)
                self.assertFalse({"backcheck.store.config", "backcheck.engine"} & self.loaded)

    def test_ordinary_work_needs_no_shell_parser(self):
        self.writer.play(bash("ls", "a.py"), RED, edit("a.py"), RED)
        for step in (RED, bash("ls src"), read("a.py"), edit("b.py")):
            with self.subTest(step["input"]):
                self.assertEqual(self.send("PreToolUse", **fields(step)), "")
                self.assertIn("backcheck.checks.stuck.tries", self.loaded)
                self.assertNotIn("backcheck.shell", self.loaded)
