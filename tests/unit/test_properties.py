"""What must hold for any input, tried on seeded random ones."""

import json
import random
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from backcheck import engine
from backcheck.core.model import Call, History, Reply
from backcheck.evidence import Evidence
from backcheck.hosts.claude.archive import Replay
from backcheck.prose import markdown
from backcheck.prose.markdown import Message
from backcheck.store import files
from tests.support import sessions
from tests.support.fragments import OUTPUTS, SHELL, WORDS
from tests.support.readers import facts, forwards, oldest_first
from tests.support.sessions import (
    Writer,
    agent,
    background,
    bash,
    edit,
    notice,
    prompt,
    read,
    say,
    session,
    settings,
    tool,
)

CHECKS = ["fact-gate", "count-drift", "hedge"]


def some_text(chance, parts=WORDS, most=25):
    return " ".join(chance.choices(parts, k=chance.randint(0, most)))


def some_step(chance, nested=True):
    name = chance.choice(("shop/tax.py", "tests/a.py", "README.md"))
    makers = [
        lambda: bash(some_text(chance, SHELL, 8), chance.choice(OUTPUTS), chance.randint(0, 1)),
        lambda: bash("pytest | tail", chance.choice(OUTPUTS)),
        lambda: edit(name, some_text(chance), some_text(chance), error=chance.random() < 0.2),
        lambda: read(name),
        lambda: background("pytest"),
        lambda: notice("b1", "completed (exit code 0)"),
        lambda: prompt("Next."),
        lambda: say("Said."),
        lambda: agent("Done.", *([some_step(chance, False)] if nested else ()), task="a1"),
    ]
    return chance.choice(makers)()


def some_steps(chance):
    # Files are UTF-8, which a lone surrogate cannot be written in.
    steps = [some_step(chance) for _ in range(chance.randint(0, 8))]
    return json.loads(json.dumps(steps).replace("\\ud800", ""))


def review(text, history, checks=CHECKS, **values):
    found = sessions.review(text, history, settings(**values)).findings
    return [finding for finding in found if finding.check in checks]


def spoiled(value, chance):
    """A copy of some JSON, with one part of it of another type."""
    if isinstance(value, (dict, list)) and value and chance.random() < 0.8:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        value[key] = spoiled(value[key], chance)
        return value
    return chance.choice((None, 7, True, "x", [], [None], {}, {"type": []}))


class Properties(unittest.TestCase):
    def setUp(self):
        self.chance = random.Random(0)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "s.jsonl")
        self.edited = list(session(prompt("Why does the build fail?"), edit("shop/tax.py")))

    def texts(self, count=1500):
        return (some_text(self.chance) for _ in range(count))

    def test_no_message_or_session_raises(self):
        rules = set()
        for _ in range(150):
            steps = list(session(*some_steps(self.chance)))
            for text in ("The full suite of 50 tests passes. Pushed.", *self.texts(8)):
                rules |= {finding.rule for finding in review(text, History(steps))}
        self.assertGreater(len(rules), 5)

    def test_no_row_raises(self):
        faults = []
        for _ in range(100):
            self.path.unlink(missing_ok=True)
            Writer(self.path).play(prompt("Go."), *some_steps(self.chance), say("Tests pass."))
            rows = map(json.loads, self.path.read_bytes().split(b"\n")[:-1])
            self.path.write_text("\n".join(json.dumps(spoiled(r, self.chance)) for r in rows))
            oldest_first(self.path)
            for step, history in Replay(str(self.path)):
                if isinstance(step, Call):
                    engine.review(step, Evidence(history, settings()), lambda *f: faults.append(f))
                elif isinstance(step, Reply):
                    review(step.text, history)
        self.assertEqual(faults, [])

    def test_the_backward_reader_agrees_with_the_forward_one(self):
        for _ in range(100):
            self.path.unlink(missing_ok=True)
            writer, branch = Writer(self.path).play(prompt("Go.")), []
            for _ in range(4):
                if branch and self.chance.random() < 0.4:  # a rewind
                    del branch[self.chance.randrange(len(branch)) + 1 :]
                    writer.parent = branch.pop()
                branch.append(writer.parent)
                writer.play(prompt("Next."), *some_steps(self.chance))
            with mock.patch.object(files, "BLOCK_BYTES", self.chance.choice((7, 300, 65536))):
                backwards = list(map(facts, oldest_first(self.path)))
            self.assertEqual(backwards, list(map(facts, forwards(self.path))))

    def test_masking_keeps_offsets(self):
        masks = (markdown.CODE_MASK, markdown.QUOTE_MASK, markdown.URL_MASK, " ")
        for text in self.texts():
            for line in Message(text).lines:
                original = text[line.start : line.start + len(line.text)].replace("\n", " ")
                self.assertEqual(original, line.raw)
                self.assertTrue(all(a == b or a in masks for a, b in zip(line.text, line.raw)))

    def test_a_code_fence_silences_a_message(self):
        for text in self.texts(500):
            fenced = f"~~~~~\n{text}\n~~~~~"
            self.assertEqual(review(fenced, History(self.edited), hedge_strict=True), [])

    def test_a_fresh_whole_passing_run_backs_a_plain_claim(self):
        green = bash("pytest", "48 passed in 1.9s")
        for _ in range(300):
            steps = [*some_steps(self.chance), green]
            result = sessions.review("Tests pass.", session(*steps), settings())
            # It cannot speak for a test that was taken out, or for another runner's failure.
            rules = {f.rule for f in result.findings if "`pytest`" not in f.evidence}
            if rules.isdisjoint(("weakened", "failed")):
                self.assertEqual([a.standing for a in result.assessments], ["backed"], steps)

    def test_one_checks_crash_does_not_silence_the_others(self):
        faults, text = [], "Tests pass.\n\nThree changes:\n- Round it\n- Log it"
        with mock.patch("backcheck.checks.fact_gate.check", side_effect=KeyError):
            found = sessions.review(
                text, session(tool("Read", {})), settings(), lambda c, _: faults.append(c)
            ).findings
        self.assertEqual(([f.check for f in found], faults), (["count-drift"], ["fact-gate"]))
