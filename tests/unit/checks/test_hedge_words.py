"""The hedge vocabulary, and the substring gate in front of it."""

import unittest

from backcheck.prose.guesses import may_hedge, promises
from backcheck.prose.guesses.words import HEDGE_WORDS, SPELLINGS, Vocabulary
from backcheck.prose.markdown import Message


def hedges_in(message, phrases=()):
    uses = Vocabulary(phrases).uses
    return [hedge.word for sentence in message.sentences for hedge in uses(sentence)]


class HedgesIn(unittest.TestCase):
    def test_uses(self):
        for text, expected in [
            ("It is unlikely, and due in May.", []),
            ('`likely` and "probably" at https://example.com/maybe', []),
            ("## Should fix\nCallers should pass a list.", []),
            ("Probably this, or probably that.", ["probably", "probably"]),
            ("They seem to work, but might not be set.", ["seems to", "might be"]),
            ("I’m assuming so. It should now pass.", ["I assume", "should work"]),
        ]:
            with self.subTest(text):
                self.assertEqual(hedges_in(Message(text)), expected)

    def test_extra_phrases_count_once_and_blank_ones_never(self):
        message = Message("In theory it is not sure, and likely wrong.")
        phrases = ["in theory", "not sure", "likely", "", " "]
        self.assertEqual(hedges_in(message, phrases), ["in theory", "not sure", "likely"])

    def test_each_word_is_its_own_spelling(self):
        for word in HEDGE_WORDS:
            self.assertEqual(hedges_in(Message(f"So it {word} now.")), [word])


class Gate(unittest.TestCase):
    def test_closed_on_plain_statements(self):
        self.assertFalse(may_hedge("done. you should see a better diff.", ()))

    def test_never_hides_a_hedge(self):
        spellings = [s for word, (_, rest) in SPELLINGS.items() for s in (word, *rest.split(", "))]
        spellings += [f"it should no longer {verb} now" for verb in promises.FAILS]
        spellings += [f"it should {verb} now" for verb in promises.WORKS | promises.RUNS]
        spellings += [f"this should {verb} it" for verb in promises.MENDS]
        for spelling in filter(None, spellings):
            for text in (spelling, spelling.replace(" ", "  **"), spelling.replace("'", "’")):
                with self.subTest(text):
                    self.assertTrue(hedges_in(Message(text)))
                    self.assertTrue(may_hedge(text.lower(), ()))
