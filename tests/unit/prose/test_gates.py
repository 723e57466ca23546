"""A gate may save work, but never changes what is read."""

import ast
import random
import unittest
from unittest import mock

from backcheck.core.enums import Kind
from backcheck.prose import letter_runs
from backcheck.prose.claims import deeds, results, triggers_in
from backcheck.prose.claims.reader import claims_in
from backcheck.prose.markdown import Message
from backcheck.prose.statements import Statements
from tests import ROOT

FRAMES = [
    "I {} all ruff issues.",
    "{}.",
    "I {} it.",
    "I {} `make check`.",
    "{}: `make test`",
    "I {} tax.py",
    "I {} the pull request.",
    "I {} a comment.",
    "I {} version 1.2.",
    "The migration {} cleanly.",
    "All 9 tests {}.",
    "It {}.",
    "No type {}.",
    "0 {}.",
    "No tests {}.",
    "`mypy` {} 0.",
    "It’s {}.",
    "The PR is {}.",
    "The job is still {}.",
    "Still {}.",
    "It is {} by tests.",
    "It also {} on main.",
    "It already {} before.",
    "That failure is {}.",
    "{}: `3be91c4`",
    "{} https://git.test/shop/pull/7",
    "New {}:\n- tax.py",
    "Thanks. Lint **{}**",
]


def vocabulary():
    """Every word that the readers' source holds, be it a trigger or not."""
    found = set()
    for path in (ROOT / "lib/backcheck/prose/claims").glob("*.py"):
        tree = ast.parse(path.read_bytes())
        remarks = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                found.update(node.value.split() if node not in remarks else ())
    return sorted(found)


def facts(found):
    return [(claim.kind, claim.name, claim.quote) for claim in found]


def ungated(text):
    with mock.patch.object(Message, "sentences_with", lambda message, _: message.sentences):
        return claims_in(Message(text), EVERY_TRIGGER)


EVERY_TRIGGER = triggers_in("", None)


class Gates(unittest.TestCase):
    def test_no_gate_hides_a_claim(self):
        chance, words = random.Random(1), vocabulary()
        texts = [frame.format(word) for frame in FRAMES for word in EVERY_TRIGGER]
        texts += map(str.title, chance.choices(texts, k=300))
        for text in chance.choices(texts, k=1000):
            parts = text.split(" ")
            parts[chance.randrange(len(parts))] = chance.choice(words)
            texts.append(" ".join(parts))
        texts.append("`just check` passes.")
        kinds = set()
        for text in texts:
            expected = ungated(text)
            kinds.update(claim.kind for claim in expected)
            gated = claims_in(Message(text), triggers_in(text.lower(), letter_runs(text.lower())))
            self.assertEqual(facts(gated), facts(expected), text)
        self.assertEqual(kinds, set(Kind))

    def test_every_trigger_makes_a_claim(self):
        for word, readers in EVERY_TRIGGER.items():
            made = {c.kind for frame in FRAMES for c in Statements(frame.format(word)).claims}
            for _, kind in readers:
                self.assertTrue(kind in made if kind else made, f"{word} is never read as {kind}")

    def test_no_other_word_is_a_verdict(self):
        """A word that the reader of results knows, but the table does not, would go unread."""
        for word in set(filter(str.isalpha, vocabulary())) - EVERY_TRIGGER.keys():
            for text in (f"Lint {word}.", f"It {word}.", f"No type {word}."):
                (sentence,) = Message(text).sentences
                self.assertEqual(results.read(sentence, [len(sentence.tokens) - 2]), [], text)

    def test_no_other_word_is_a_deed(self):
        for word in set(filter(str.isalpha, vocabulary())) - EVERY_TRIGGER.keys():
            (sentence,) = Message(f"I {word}.").sentences
            for kind in (Kind.COMMIT, Kind.PUSH, Kind.MERGE, Kind.COMMENT, Kind.DEPLOY):
                self.assertEqual(list(deeds.read(sentence, 1, kind)), [], word)

    def test_plain_talk_is_not_parsed(self):
        said = Statements("The rate is looked up once, and changed when the cart is open.")
        self.assertEqual(said.claims, [])
        self.assertNotIn("message", vars(said))
