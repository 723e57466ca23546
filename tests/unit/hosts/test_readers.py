"""What the captured transcripts do not show: slow commands, Codex's scripts, and Cortex."""

import tempfile
import unittest
from itertools import islice
from unittest import mock

from backcheck import hosts
from backcheck.core import limits
from backcheck.core.enums import Check
from backcheck.core.model import History
from backcheck.hosts.codex.code_mode import ExecCell
from tests.support import sessions
from tests.support.readers import facts
from tests.support.sessions import edit, prompt, say
from tests.support.writers import FORMATS
from tests.unit.hosts.test_captured import backwards, forwards, outline

CODEX = [name for name in FORMATS if "codex" in name]
GREEN, RED = "ok  \tshop/cart\t0.1s\n", "--- FAIL: TestTax (0.00s)\nFAIL\tshop/tax\t0.1s\n"
DONE = "Script completed\nWall time 0.1 seconds\nOutput:\n"


class Written(unittest.TestCase):
    def writer(self, name):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return FORMATS[name](folder.name).play(prompt("Fix it."))

    def steps(self, writer):
        steps, back = (read(writer.host, writer.path) for read in (forwards, backwards))
        self.assertEqual([facts(step)[2:] for step in steps], [facts(step)[2:] for step in back])
        return steps


class SlowCommands(Written):
    def rules(self, writer):
        history = History(self.steps(writer)[::-1])
        found = sessions.review("`go test ./...` passes.", history, sessions.settings()).findings
        return [finding.rule for finding in found if finding.check == Check.FACT_GATE]

    def test_polls_are_folded_into_the_command(self):
        for name in CODEX:
            with self.subTest(name):
                writer = self.writer(name).play(edit("tax.go"))
                writer.slowly("go test ./...", [RED, GREEN], 1)
                steps = self.steps(writer)
                self.assertEqual(outline(steps), "prompt, edit ok, shell error 1, wait ok, wait ok")
                self.assertEqual((steps[2].output, self.rules(writer)), (RED + GREEN, ["failed"]))

    def test_a_glance_at_copilots_running_command_is_no_result(self):
        writer = self.writer("copilot").play(edit("tax.go"), sessions.background("go test ./..."))
        poll = writer.call("read_bash", {"shellId": "b1", "delay": 5})
        result = {"content": "go: downloading\n<command with shellId: b1 is still running>"}
        writer.row("tool.execution_complete", toolCallId=poll, success=True, result=result)
        self.assertEqual(self.rules(writer), ["unfinished"])

    def test_a_poll_is_read_back_only_as_far_as_its_command(self):
        for name in CODEX:
            with self.subTest(name):
                writer = self.writer(name).repeat(0.2, edit("tax.go"))
                writer.slowly("go test ./...", [RED, GREEN], 1)
                with mock.patch.object(limits, "TRANSCRIPT_BYTES", 50_000):
                    newest = islice(hosts.archive("codex").read(str(writer.path)), 3)
                    self.assertEqual(outline(newest), "wait ok, wait ok, shell error 1")

    def test_an_edit_made_meanwhile_was_not_tested(self):
        for name in CODEX:
            with self.subTest(name):
                writer = self.writer(name).play(edit("tax.go"))
                writer.slowly("go test ./...", [GREEN], 0, edit("tax.go", "x = 2", "x = 3"))
                self.assertEqual(self.rules(writer), ["stale"])

    def test_one_that_outlives_its_answer_ends_in_a_notice(self):
        for name in CODEX:
            with self.subTest(name):
                writer = self.writer(name)
                writer.slowly("go test ./...", [RED], 1, say("Started."), prompt("And?"))
                self.assertEqual(
                    outline(self.steps(writer)),
                    "prompt, shell background, answer, prompt, poll ok, notice 1",
                )
                self.assertEqual(self.rules(writer), ["failed"])


class Scripts(unittest.TestCase):
    def results(self, source, *printed):
        cell = ExecCell(source, "call", "/repo", itemised=False)
        cell.add_output([DONE, *printed])
        return [(call.command, shown.output, shown.exit_code) for call, shown in cell.results()]

    def test_arguments(self):
        for source, command, cwd in [
            ('tools.exec_command({cmd: "a \\"b\\"\\n", workdir: \'web\'})', 'a "b"\n', "/repo/web"),
            ("const cmd = `make`; // tools.x()\nawait tools.exec_command({cmd})", "make", "/repo"),
            ('tools.exec_command({cmd: "make " + target})', "", "/repo"),
        ]:
            with self.subTest(source):
                (call,) = ExecCell(source, "call", "/repo", itemised=False).calls
                self.assertEqual((call.command, call.cwd), (command, cwd))

    def test_what_is_printed_is_shared_out_among_the_commands(self):
        source = 'tools.exec_command({cmd: "a"}), tools.exec_command({cmd: "b"})'
        objects = ['{"output": "x", "exit_code": 0}', '{"output": "", "exit_code": 1}']
        for printed in (objects, ["\n".join(objects)], ["x", "exit=0", "", "exit=1"]):
            with self.subTest(printed):
                self.assertEqual(self.results(source, *printed), [("a", "x", 0), ("b", "", 1)])
        unplaced = [("a", "", None), ("b", "", None), ("", "x y", None)]
        self.assertEqual(self.results(source, "x y"), unplaced)


class Cortex(Written):
    def test_a_message_that_grows_to_hold_a_later_prompt(self):
        writer = self.writer("cortex")
        call = writer.start(sessions.bash("dir"))
        text = "PowerShell command `dir` with description `List` returned output: a.py"
        result = {"tool_use_id": call, "content": [{"text": text}], "status": "success"}
        blocks = [
            {"type": "tool_result", "tool_result": result},
            {"type": "text", "text": "[Request interrupted by user]", "internalOnly": True},
            {"type": "text", "text": "Stop that.", "is_user_prompt": True},
        ]
        for length in (1, 2, 3, 3):
            writer.append({"role": "user", "id": "grown", "content": blocks[:length]})
        steps = self.steps(writer.play(say("Stopped.")))
        self.assertEqual(outline(steps), "prompt, shell ok, interrupt, prompt, answer")
        self.assertEqual((steps[1].output, len({step.uuid for step in steps})), ("a.py", 5))

    def test_a_block_on_each_line(self):
        writer = self.writer("cortex")
        use = {"tool_use_id": "1", "name": "Bash", "input": {"command": "pwd"}}
        for role, block in [
            ("assistant", {"text": "Checking."}),
            ("assistant", {"tool_use": use}),
            ("user", {"tool_result": {"tool_use_id": "1", "status": "error"}}),
        ]:
            writer.append({"role": role, "message_id": role, **block})
        self.assertEqual(outline(self.steps(writer)), "prompt, reply, shell error")
