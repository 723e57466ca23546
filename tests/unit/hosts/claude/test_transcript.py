"""The reader, on transcripts that Claude Code wrote (`captured/`) and on damaged ones."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

from backcheck.core import limits
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, Feedback, Gap, Notice, Prompt, Reply, this_turn
from backcheck.hosts.claude import archive, transcript
from backcheck.hosts.claude.archive import Replay
from tests.support.readers import facts, forwards, oldest_first
from tests.support.sessions import Writer, bash, edit, prompt, say, session, tool

CAPTURED = Path(__file__).with_name("captured")


def captured(name, kind=object):
    return [step for step in oldest_first(CAPTURED / f"{name}.jsonl") if isinstance(step, kind)]


class Captured(unittest.TestCase):
    def test_both_readers_agree(self):
        for path in CAPTURED.glob("*.jsonl"):
            with self.subTest(path.name):
                steps = oldest_first(path)
                self.assertTrue(steps)
                self.assertEqual(list(map(facts, steps)), list(map(facts, forwards(path))))

    def test_feedback_is_no_prompt(self):
        kinds = [type(step).__name__ for step in captured("stop-block")]
        self.assertEqual(kinds, ["Prompt", "Reply", "Feedback", "Reply"])

    def test_a_notice_is_no_prompt(self):
        for name in ("bash-background-notice-mid-turn", "bash-background-notice-new-turn"):
            with self.subTest(name):
                (notice,) = (step for step in captured(name, Notice) if step.task)
                start = captured(name, Call)[0]
                self.assertEqual((start.status, start.task), (Status.BACKGROUND, notice.task))
                self.assertIsNotNone(notice.exit_code)
                self.assertEqual(len(captured(name, Prompt)), 1)

    def test_exit_codes(self):
        first, second = captured("bash-success-then-failure", Call)
        self.assertEqual((first.status, first.exit_code), (Status.OK, 0))
        self.assertEqual((second.status, second.exit_code), (Status.ERROR, 1))
        self.assertNotIn("Exit code", second.output)

    def test_timeouts_and_refusals(self):
        for name, status in [
            ("bash-hard-timeout", Status.TIMEOUT),
            ("bash-exit-codes-and-timeout-to-background", Status.BACKGROUND),
            ("bash-interrupted", Status.DENIED),
            ("pretooluse-deny", Status.DENIED),
        ]:
            with self.subTest(name):
                self.assertIn(status, [call.status for call in captured(name, Call)])

    def test_a_refusal_is_no_error(self):
        for said, status in [
            ("Permission for this action was denied.", Status.DENIED),
            ("Hook PreToolUse:Bash denied this tool", Status.DENIED),
            ("Claude requested permissions to use Bash.", Status.DENIED),
            ("This command requires approval", Status.DENIED),
            ("This Bash command contains multiple operations.", Status.DENIED),
            ("Exit code 1\nPermission for this folder is lacking", Status.ERROR),
        ]:
            with self.subTest(said):
                call = next(iter(session(tool("Bash", {"command": "make"}, said, error=True))))
                self.assertEqual(call.status, status)

    def test_parallel_results_find_their_calls(self):
        calls = captured("parallel-calls-and-empty-final", Call)
        self.assertGreater(len(calls), 1)
        self.assertNotIn(Status.PENDING, [call.status for call in calls])

    def test_lost_output_is_marked(self):
        calls = captured("bash-huge-output", Call)
        self.assertEqual([call.cut for call in calls], [True, True, True, False])

    def test_a_rewind_drops_the_dead_branch(self):
        prompts = [step.text for step in captured("rewound-dead-branch", Prompt)]
        self.assertEqual(prompts, ["Fix the bug.", "Rewound prompt."])

    def test_an_interactive_session(self):
        name = "interactive-block-reject-interrupt-queue-shell-compact"
        queued = [step.text for step in captured(name, Prompt) if step.mid_turn]
        typed = [(c.command, c.output, c.exit_code) for c in captured(name, Call) if c.by_user]
        self.assertEqual(queued, ["Also check the docs."])
        self.assertEqual(typed, [("echo '5 passed'", "5 passed", None)])
        self.assertLessEqual({"Interrupt", "Summary"}, {type(s).__name__ for s in captured(name)})

    def test_subagents_lead_to_their_own_records(self):
        for name, kind in (("subagent-foreground", Call), ("subagent-background", Notice)):
            with self.subTest(name):
                (step,) = (step for step in captured(name, kind) if step.delegate)
                self.assertIn("Bash", [s.name for s in step.delegate() if isinstance(s, Call)])

    def test_a_forked_skill_is_a_subagent_whoever_started_it(self):
        forks = captured("forked-skill", Call)
        ran = [[s.output for s in fork.delegate() if isinstance(s, Call)] for fork in forks]
        self.assertEqual(ran, [["3 passed"], ["4 passed"]])
        self.assertEqual({fork.purpose for fork in forks}, {Purpose.AGENT})

    def test_a_monitor_is_a_background_command(self):
        (start,), (event, end) = captured("monitor", Call), captured("monitor", Notice)
        self.assertEqual((start.purpose, start.status), (Purpose.SHELL, Status.BACKGROUND))
        self.assertEqual((event.task, event.output), ("", "one"))
        self.assertEqual((end.task, end.exit_code, end.output), (start.task, 1, "2 failed"))

    def test_a_command_is_the_one_that_a_hook_had_run(self):
        commands = [c.command for c in captured("attached-file-and-rewritten-command", Call)]
        self.assertEqual(commands[1:3], ["echo 1 failed; exit 1", "echo new | tail -1"])

    def test_attached_files_belong_to_their_prompt(self):
        prompts = captured("attached-file-and-rewritten-command", Prompt)
        self.assertEqual([p.attached for p in prompts], [["/home/user/project/b.py"], []])

    def test_a_line_separator_does_not_split_a_row(self):
        steps = captured("unicode-line-separator")
        self.assertIn("\u2028", "".join(s.text + getattr(s, "output", "") for s in steps))


class Streams(unittest.TestCase):
    def steps(self, name, kind):
        replay = archive.replay(str(CAPTURED / "streams" / f"{name}.jsonl"))
        return [step for step, _ in replay if isinstance(step, kind)]

    def test_final_replies_and_blocks(self):
        steps = self.steps("subagent-and-stop-block", (Prompt, Reply, Feedback))
        told = [type(s) if not isinstance(s, Reply) else (s.text, s.final) for s in steps[:6]]
        replies = [("Running.", False), ("All tests pass.", True), Feedback, ("One fails.", True)]
        self.assertEqual(told, [Prompt, *replies, Prompt])

    def test_calls_and_a_subagents_calls(self):
        written, failed, _, agent = self.steps("subagent-and-stop-block", Call)
        self.assertEqual((written.cwd, failed.exit_code), ("/home/user/project", 1))
        self.assertEqual([s.output for s in agent.delegate() if isinstance(s, Call)], ["3 passed"])

    def test_a_background_task_ends(self):
        (start,), (end,) = self.steps("monitor", Call), self.steps("monitor", Notice)
        self.assertEqual((end.task, end.exit_code), (start.task, 1))


class Written(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "s.jsonl")
        self.writer = Writer(self.path)

    def finals(self):
        return [s.text for s, _ in Replay(str(self.path)) if isinstance(s, Reply) and s.final]

    def test_a_missing_file_is_a_gap(self):
        self.assertEqual([type(step) for step in oldest_first(self.path)], [Gap])

    def test_it_reads_no_further_than_it_is_asked_to(self):
        self.writer.play(prompt("Old."), bash("cat big", "x" * 300_000), prompt("New."), say("Hi."))
        with mock.patch.object(limits, "TRANSCRIPT_BYTES", 100_000):
            history = transcript.read(str(self.path))
            self.assertEqual([step.text for step in this_turn(history)], ["Hi.", "New."])
            self.assertIsInstance(list(history)[-1], Gap)

    def test_the_output_of_a_torn_call_survives(self):
        self.writer.play(prompt("Go."), bash("pytest", "3 passed"))
        first, call, result = self.path.read_bytes().splitlines()
        self.path.write_bytes(b"\n".join([first, call[:50], b"[1]", b'{"type":7}', result]))
        for steps in (oldest_first(self.path), forwards(self.path)):
            self.assertEqual([s.output for s in steps if isinstance(s, Call)], ["3 passed"])

    def test_persisted_output_is_read_from_its_file(self):
        saved = self.path.with_name("out.txt")
        saved.write_text("x\n" * 30_000 + "5 passed")
        step = bash("pytest", "<persisted-output>\nx", detail={"persistedOutputPath": str(saved)})
        call = next(iter(session(step)))
        self.assertEqual((call.output[-8:], call.cut), ("5 passed", False))

    def test_a_rewind_to_the_start_hides_what_came_before(self):
        self.writer.play(prompt("Old."), bash("pytest", "3 passed"))
        self.writer.parent = None
        self.writer.play(prompt("New."))
        for steps in (oldest_first(self.path), forwards(self.path)):
            self.assertEqual([type(step) for step in steps], [Gap, Prompt])

    def test_plan_mode_lasts_until_the_plan_is_approved(self):
        planning, plain = prompt("Plan.", permissionMode="plan"), prompt("Go.")
        for number, (steps, expected) in enumerate([
            ([plain], False),
            ([planning], True),
            ([plain, tool("EnterPlanMode", {})], True),
            ([planning, tool("ExitPlanMode", {}, "Refused.", error=True)], True),
            ([planning, tool("ExitPlanMode", {})], False),
            ([planning, say("Planned."), plain], False),
        ]):  # fmt: skip
            path = Writer(self.path.with_name(f"{number}.jsonl")).play(*steps).path
            for read in (oldest_first(path), forwards(path)):
                with self.subTest(number):
                    last = [step for step in read if isinstance(step, Prompt)][-1]
                    self.assertEqual(last.planning, expected)

    def test_the_hosts_word_on_plan_mode_holds_for_this_turn_only(self):
        self.writer.play(prompt("Old."), prompt("New."))
        history = transcript.read(str(self.path), planning=True)
        self.assertEqual([step.planning for step in history], [True, False])

    def test_to_dos(self):
        items = [{"content": "Tax", "status": "completed"}, {"content": "Docs"}]
        calls = list(
            session(
                tool("TodoWrite", {"todos": items}),
                tool("TaskCreate", {"subject": "Ship"}, "Task #4 created successfully: Ship"),
                tool("TaskUpdate", {"taskId": "4", "owner": "me"}),
                tool("TaskUpdate", {"taskId": "4", "status": "completed"}),
            )
        )[-2::-1]
        self.assertEqual(
            [(c.lists_all_todos, [(t.key, t.title, t.done) for t in c.todos]) for c in calls],
            [
                (True, [("Tax", "Tax", True), ("Docs", "Docs", False)]),
                (False, [("4", "Ship", False)]),
                (False, []),
                (False, [("4", "", True)]),
            ],
        )

    def test_a_rejected_call(self):
        call = next(iter(session(edit("a.py", error=True))))
        self.assertEqual(call.remark, Remark.REJECTED)
        self.assertEqual(call.output, "String to replace not found in file.")

    def test_a_hand_back_is_the_final_reply(self):
        report = tool("SubagentHandback", {"message": "Report."}, "Delivered.")
        self.writer.play(prompt("Go."), report, say("Done."))
        self.assertEqual([type(s) for s in oldest_first(self.path)], [Prompt, Reply, Reply])
        (folder := self.path.with_name("subagents")).mkdir()
        self.path = self.path.rename(folder / "agent-a1.jsonl")
        self.assertEqual(self.finals(), ["Report."])

    def test_structured_output_is_a_final_reply(self):
        answer = tool("StructuredOutput", {"ok": True, "notes": ["Fixed.", {"tests": "Green."}]})
        self.writer.play(prompt("Go."), answer, say("Done."))
        self.assertEqual(self.finals(), ["Fixed.\n\nGreen.", "Done."])

    def test_a_reply_is_final_before_the_users_own_command_but_not_before_a_call(self):
        typed = prompt("<bash-input>ls</bash-input>")
        self.writer.play(prompt("Go."), say("Looking."), bash("ls"), say("Done."), typed)
        self.assertEqual(self.finals(), ["Done."])
