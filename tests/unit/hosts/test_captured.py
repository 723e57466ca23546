"""The readers, on what the real Codex, Copilot and Gemini wrote against a scripted API."""

import copy
import json
import random
import tempfile
import unittest
from pathlib import Path

from backcheck import hosts
from backcheck.core.enums import Moment
from backcheck.core.model import Call, Notice, Reply
from backcheck.hosts import discovery
from tests.support.readers import facts

CAPTURED = Path(__file__).with_name("captured")
TRANSCRIPTS = sorted(CAPTURED.glob("*/*.jsonl"))
# Each step in a word or two: a call's purpose, status and exit code, or another step's kind.
OUTLINES = {
    "codex/code-mode": "prompt, shell error 1, edit ok, edit error, shell error 4, wait ok, "
    "shell denied, shell background, answer, notice",
    "codex/code-mode-interactive-interrupt-shell-compact": "prompt, shell ok 0, answer, prompt, "
    "shell denied, interrupt, user's shell ok 0, summary, prompt, answer",
    "codex/code-mode-subagent": "prompt, agent background, wait ok, notice, notice, answer",
    "codex/code-mode-subagent-child": "prompt, shell error 1, answer, feedback, answer",
    "codex/direct-long-output": "prompt, shell error 1 cut, shell error 1 cut, answer",
    "codex/direct-long-running": "prompt, shell error 4, shell ok 0, shell background, answer, "
    "notice",
    "codex/direct-shell-and-edits": "prompt, reply, shell ok 0, shell error 1, shell error 1, "
    "edit ok, edit error, edit ok, shell ok 0, shell ok 0, shell error, reply, answer",
    "copilot/apply-patch-and-still-running": "prompt, edit ok, shell background, answer, "
    "notice 4, poll ok 4, answer",
    "copilot/interactive-interrupted": "prompt, shell pending, interrupt, prompt, answer",
    "copilot/interactive-shell-and-steering": "prompt, shell ok 0, answer, prompt, "
    "shell background, user's shell ok 0, prompt, answer",
    "copilot/long-output-timeout-background": "prompt, shell error 1 cut, shell error 4, "
    "poll ok 4, shell background, answer, notice 5, poll ok 5, answer",
    "copilot/resumed-and-compacted": "prompt, shell ok 0, answer, summary, prompt, answer",
    "copilot/shell-and-edits": "prompt, reply, read ok, shell error 1, edit ok, edit error, "
    "edit ok, shell ok 0, search ok, shell error, answer",
    "copilot/subagent": "prompt, agent ok, answer",
    "gemini/interactive-compressed": "prompt, shell ok 0, answer, prompt, shell error 1, answer, "
    "summary, prompt, answer",
    "gemini/interactive-interrupt-and-shell": "prompt, shell ok 0, answer, prompt, shell denied, "
    "interrupt, user's shell ok, prompt, answer",
    "gemini/long-output-timeout-background": "prompt, shell error 1 cut, shell timeout, "
    "shell background, shell ok 0, poll ok, notice 4, shell ok 0, answer",
    "gemini/resumed": "prompt, shell ok 0, answer, prompt, shell ok 0, answer",
    "gemini/shell-and-edits": "prompt, reply, read ok, shell ok 0, shell error 1, edit ok, "
    "edit error, edit ok, shell ok 0, search ok, shell error, answer",
    "gemini/signal": "prompt, shell error 137, shell ok 0, answer",
    "gemini/subagent": "prompt, agent ok, answer",
    "gemini/subagent-child": "prompt, shell error 1, answer",
}


def forwards(host, path):
    return list(hosts.archive(host).replay(str(path)).whole())[::-1]


def backwards(host, path):
    return list(hosts.archive(host).read(str(path)))[::-1]


def outline(steps):
    return ", ".join(map(_outline, steps))


def _outline(step):
    words = [type(step).__name__.lower()]
    if isinstance(step, Reply) and step.final:
        words = ["answer"]
    if isinstance(step, Call):
        words = ["user's"] * step.by_user + [step.purpose, step.status]
    if isinstance(step, (Call, Notice)) and step.exit_code is not None:
        words.append(str(step.exit_code))
    return " ".join(words + ["cut"] * getattr(step, "cut", False))


def _holders(value):
    """Each place in a row that holds a value."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from _holders(value[key])


class Transcripts(unittest.TestCase):
    def written(self, lines):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        (path := Path(folder.name, "session.jsonl")).write_text("\n".join(lines), "utf-8")
        return path

    def test_what_happened(self):
        for name, expected in OUTLINES.items():
            with self.subTest(name):
                steps = forwards(name.partition("/")[0], CAPTURED / f"{name}.jsonl")
                self.assertEqual(outline(steps), expected)

    def test_each_is_recognised_and_reads_the_same_backwards(self):
        for path in TRANSCRIPTS:
            with self.subTest(path.name, host=(host := path.parent.name)):
                self.assertEqual(discovery.host_of(str(path)), host)
                one, other = (
                    [facts(step)[2:] for step in read(host, path)] for read in (forwards, backwards)
                )
                self.assertEqual(one, other)

    def test_torn_and_unknown_rows_are_passed_over(self):
        for path in TRANSCRIPTS:
            with self.subTest(path.name, host=(host := path.parent.name)):
                rows = path.read_text("utf-8").splitlines()
                junk = ['{"type": "novelty", "payload": {"type": "x"}, "data": 1}', "[1]", ""]
                damaged = self.written(line for row in rows for line in (row, row[:-9], *junk))
                for read in (forwards, backwards):
                    self.assertEqual(outline(read(host, damaged)), outline(read(host, path)))

    def test_a_mistyped_field_stops_nothing(self):
        chance = random.Random(0)
        for path in TRANSCRIPTS:
            rows = [json.loads(row) for row in path.read_text("utf-8").splitlines()]
            spoilt = [copy.deepcopy(row) for row in rows * 3]
            for row in spoilt:
                holder, key = chance.choice(list(_holders(row)))
                holder[key] = chance.choice([None, 1, "x", [], [[]], {}, {"x": []}])
            damaged = self.written(map(json.dumps, [rows[0], *spoilt]))
            for read in (forwards, backwards):
                with self.subTest(path.name, host=path.parent.name):
                    self.assertTrue(read(path.parent.name, damaged))

    def test_refusals_and_feedback(self):
        for name, denied, feedback in [
            ("codex/direct-hook-feedback", 3, "Run the tests, then answer again."),
            ("copilot/hook-feedback", 4, "Run the tests, then answer again."),
            ("gemini/hook-feedback", 3, "Context from the prompt hook."),
        ]:
            with self.subTest(name):
                steps = forwards(name.partition("/")[0], CAPTURED / f"{name}.jsonl")
                self.assertEqual(outline(steps).count("denied"), denied)
                self.assertEqual(next(s for s in steps if _outline(s) == "feedback").text, feedback)

    def test_a_subagent_in_the_sessions_own_file(self):
        call = forwards("copilot", CAPTURED / "copilot/subagent.jsonl")[1]
        inner = outline(list(call.delegate())[::-1])
        self.assertEqual(inner, "prompt, shell error 1, answer, notice, answer")


def payloads(host):
    named = json.loads((CAPTURED / host / "payloads.json").read_text("utf-8"))
    return {name: json.dumps(fields).encode() for name, fields in named.items()}


class Payloads(unittest.TestCase):
    def test_the_sender_is_known_without_a_flag(self):
        for host in ("codex", "copilot", "gemini"):
            for name, raw in payloads(host).items():
                if json.loads(raw).get("hook_event_name") in hosts.setup(host).hooks:
                    with self.subTest(name, host=host):
                        self.assertIs(hosts.serving(None, raw), hosts.live(host))

    def test_cortex_is_not_served(self):
        fields = {"hook_event_name": "Stop", "transcript_path": "/conversations/1.json"}
        self.assertIsNone(hosts.serving(None, json.dumps(fields).encode()))

    def test_events_that_would_be_judged_twice_are_ignored(self):
        for host, name, moment in [
            ("codex", "PreToolUse-apply-patch-in-shell", Moment.CALL),
            ("copilot", "Stop-in-subagent", Moment.STOP),
            ("gemini", "BeforeTool", Moment.STOP),
        ]:
            with self.subTest(name):
                self.assertIsNone(hosts.live(host).event(payloads(host)[name], moment))

    def test_prompts_that_no_human_wrote(self):
        for name, human in [("", True), ("-notification", False), ("-in-subagent", False)]:
            with self.subTest(name):
                raw = payloads("copilot")[f"UserPromptSubmit{name}"]
                self.assertEqual(hosts.live("copilot").event(raw, Moment.PROMPT).from_human, human)
