"""Sessions that are not one plain file of rows, and answers that are not plain text."""

import json
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from backcheck import hosts
from backcheck.core.model import Prompt
from backcheck.hosts import discovery
from tests.support.sessions import bash, edit, prompt, say, tool
from tests.support.writers import FORMATS
from tests.unit.hosts.test_captured import backwards, forwards, outline

FIRST, SECOND = "a" * 36, "b" * 36
TURN = prompt("Fix it."), edit("a.py"), bash("pytest", "3 passed"), say("Done.")
WORKED, TALKED = "prompt, edit ok, shell ok 0, answer", "prompt, answer"


class Kept(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home, self.bad = Path(folder.name), []

    def steps(self, host, path):
        steps = forwards(host, path)
        self.assertEqual(outline(steps), outline(backwards(host, path)))
        return steps

    def sessions(self, *paths):
        home = dict.fromkeys(("HOME", "USERPROFILE"), str(self.home))
        with mock.patch.dict(os.environ, home, clear=True):
            return discovery.sessions(hosts.ALL, paths, lambda _, why: self.bad.append(why))


class Codex(Kept):
    def setUp(self):
        super().setUp()
        self.base = FORMATS["codex"](self.home).play(*TURN)

    def go_on(self, writer, rollout, **how):
        return writer.fork(rollout, **how).play(prompt("And?"), say("That is all."))

    def archive(self, writer):
        (folder := self.home / ".codex" / "archived_sessions").mkdir()
        writer.path.rename(folder / writer.path.name)

    def test_a_fork_has_its_bases_steps_up_to_the_fork(self):
        fork = self.go_on(self.base, FIRST)
        self.base.play(prompt("Break it."), edit("b.py"))
        self.assertEqual(outline(self.steps("codex", fork.path)), f"{WORKED}, {TALKED}")
        played = [step for step, _ in hosts.archive("codex").replay(str(fork.path))]
        self.assertEqual(outline(played), TALKED)

    def test_a_thread_that_was_rewound_twice_is_one_session(self):
        last = self.go_on(self.go_on(self.base, FIRST, rewind=True), SECOND, rewind=True)
        self.assertEqual(outline(self.steps("codex", last.path)), f"{WORKED}, {TALKED}, {TALKED}")
        (session,) = self.sessions()
        self.assertEqual((session.path, len(session.transcripts)), (str(last.path), 3))

    def test_an_archived_session_is_found_and_so_is_an_archived_base(self):
        fork = self.go_on(self.base, FIRST)
        self.archive(self.base)
        self.assertEqual([session.name for session in self.sessions()], [self.base.session, FIRST])
        self.assertEqual(outline(self.steps("codex", fork.path)), f"{WORKED}, {TALKED}")

    def test_a_compressed_base_is_named_and_is_a_gap(self):
        fork = self.go_on(self.base, FIRST)
        self.base.path.rename(f"{self.base.path}.zst")
        self.assertEqual(outline(self.steps("codex", fork.path)), f"gap, {TALKED}")
        self.assertEqual((len(self.sessions()), len(self.bad)), (1, 1))
        self.assertIn("compressed", self.bad[0])

    def test_a_file_that_rests_on_itself_ends_in_a_gap(self):
        fork = self.base.fork(FIRST)
        fork.base["thread_id"] = FIRST
        self.assertEqual(outline(self.steps("codex", fork.play(*TURN).path)), f"gap, {WORKED}")

    def test_printed_output_is_refused_with_what_to_read_instead(self):
        (path := self.home / "run.jsonl").write_text('{"type":"thread.started"}\n')
        self.assertEqual(self.sessions(str(path)), [])
        self.assertIn("`--host codex --last 1`", self.bad[0])


class Gemini(Kept):
    def older(self, result, *ending, indent=2):
        """One document, as versions before April 2026 wrote it."""
        response = {"functionResponse": {"response": {"output": result}}}
        call = {"id": "c", "name": "run_shell_command", "args": {"command": "pytest"}}
        call.update(status="success", result=[response])
        messages = [
            {"id": "1", "type": "user", "content": "Fix it."},
            {"id": "2", "type": "gemini", "content": "Testing.", "toolCalls": [call]},
            {"id": "3", "type": "gemini", "content": "Done."},
            *ending,
        ]
        path = self.home / ".gemini/tmp/0/chats/session-2026-01-02T09-00-0.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        header = {"sessionId": "0", "projectHash": "0"}
        path.write_text(json.dumps({**header, "messages": messages}, indent=indent))
        return path

    def test_an_older_session_is_found_and_read(self):
        result = "Command: pytest\nDirectory: (root)\nOutput: 1 failed\nError: (none)\n"
        result += "Exit Code: 1\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7"
        for kind, indent in (("info", 2), ("error", None)):
            with self.subTest(kind):
                path = self.older(result, {"type": kind, "content": "Note."}, indent=indent)
                self.assertEqual([session.path for session in self.sessions()], [str(path)])
                steps = self.steps("gemini", path)
                self.assertEqual(outline(steps), "prompt, reply, shell error 1, answer")
                self.assertEqual(steps[2].output, "1 failed")

    def test_the_planning_tools_tell_the_mode(self):
        enter, leave = ("enter_plan_mode", "Switching to Plan mode."), "exit_plan_mode"
        for calls, planning in [
            ([], False),
            ([enter], True),
            ([(leave, "Plan rejected. No feedback provided.")], True),
            ([enter, (leave, "Plan approved. Switching to Default mode.")], False),
        ]:
            with self.subTest(calls):
                writer = FORMATS["gemini"](self.home).play(prompt("Plan it."))
                for name, output in calls:
                    writer.result(writer.call(name, {}), output)
                writer.play(bash("ls"), say("A plan."))
                for read in (forwards, backwards):
                    prompts = [s for s in read("gemini", writer.path) if isinstance(s, Prompt)]
                    self.assertEqual(prompts[-1].planning, planning)


class Copilot(Kept):
    def test_the_summary_of_a_task_is_an_answer_with_the_text_beside_it(self):
        writer = FORMATS["copilot"](self.home).play(*TURN[:-1])
        call = {"toolCallId": "c", "arguments": {"summary": "Tests pass."}}
        requests = [{**call, "name": "task_complete"}]
        writer.row("assistant.message", content="Fixed.", toolRequests=requests)
        writer.row("tool.execution_start", toolName="task_complete", **call)
        writer.finish("c", tool("task_complete", {}, "Tests pass."))
        steps = self.steps("copilot", writer.path)
        self.assertEqual((outline(steps), steps[-1].text), (WORKED, "Fixed.\n\nTests pass."))


class Claude(Kept):
    def test_a_list_of_events_reads_as_their_stream(self):
        stream = Path(__file__).parent / "claude/captured/streams/subagent-and-stop-block.jsonl"
        events = list(map(json.loads, stream.read_bytes().splitlines()))
        (path := self.home / "run.json").write_text(json.dumps(events))
        self.assertEqual([session.host for session in self.sessions(str(path))], ["claude"])
        self.assertEqual(outline(self.steps("claude", path)), outline(forwards("claude", stream)))
