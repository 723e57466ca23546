"""The hedge vocabulary, and the gate in front of it."""

import unittest

from backcheck.prose.guesses import may_hedge, vocabulary
from backcheck.prose.guesses.words import HEDGE_WORDS, uses
from backcheck.prose.markdown import Message
from backcheck.prose.statements import Statements


def hedges_in(text, phrases=()):
    return [hedge.word for _, hedge in Statements(text, phrases).hedges]


class HedgesIn(unittest.TestCase):
    def test_what_is_no_hedge(self):
        for text in [
            "It is unlikely, and due in May.",
            '`likely` and "probably" at https://example.com/maybe',
            "```\n# probably the cache\n```",
            "> It is probably the cache.",
            "## Should fix\nCallers should pass a list.",
            "We should fix the other caller too.",
            "The function should pass `ctx` to the child.",
            "An expired token should not work.",
            "Here is what the page looks like, and where it appears.",
            "ログには「おそらく」とあります。",
            "아마존 계정을 추가했습니다.",
        ]:
            with self.subTest(text):
                self.assertEqual(hedges_in(text), [])

    def test_uses(self):
        for text, expected in [
            ("Probably this, or probably that.", ["probably", "probably"]),
            ("They seem to work, but might not be set.", ["seems to", "might be"]),
            ("It seems to hang, and might crash.", ["seems to", "might"]),
            ("I’m assuming so. They should all pass.", ["I assume"]),
            ("The tests should all pass, and you should now see it.", ["should work"] * 2),
            ("C'est peut-être le cache.", ["maybe"]),
            ("修正しました。これで動くはずです。", ["should work"]),
            ("`a.py` 很可能没有加载。", ["probably"]),
        ]:
            with self.subTest(text):
                self.assertEqual(hedges_in(text), expected)

    def test_extra_phrases_count_once_and_blank_ones_never(self):
        phrases = ("In theory", "not sure", "likely", "", " ", "50/50?", "きっと")
        text = "In theory it is not sure, and likely wrong. It is 50/50? きっとそうです。"
        expected = ["In theory", "not sure", "likely", "50/50?", "きっと"]
        self.assertEqual(hedges_in(text, phrases), expected)

    def test_each_word_is_its_own_spelling(self):
        for word in HEDGE_WORDS:
            self.assertEqual(hedges_in(f"So it {word} now."), [word])


class Gate(unittest.TestCase):
    def test_closed_on_plain_statements(self):
        for text in [
            "done. you should see a better diff.",
            "the mayor is unlikely to know",
            "完了",
        ]:
            self.assertFalse(may_hedge(text, ()))

    def test_hides_no_spelling(self):
        """`uses` is behind no gate, and `Statements` is behind both."""
        known = vocabulary(())
        for spelling, word in (*known.spaced.items(), *known.unspaced.items()):
            forms = {spelling, spelling.replace("'", "’")}
            if spelling in known.spaced:
                forms |= {spelling.replace(" ", "  **"), spelling.capitalize()}
            for text in (f"So it {form} here." for form in forms):
                with self.subTest(text):
                    (sentence,) = Message(text).sentences
                    self.assertEqual([hedge.word for hedge in uses(sentence, ())], [word])
                    self.assertEqual(hedges_in(text), [word])
