"""A message as lines, sentences and tokens."""

import unittest

from backcheck.prose.markdown import BLANK, CODE, HEADING, ITEM, QUOTE, ROW, RULE, TEXT, Message

LONG = "The parser now reads each of the rows in the order that they were"

KINDS = [
    ("# Title\n\nText\n> said\n---", [HEADING, BLANK, TEXT, QUOTE, RULE]),
    ("- a\n* b\n+ c\n• d\n1. e\n12) f", [ITEM] * 6),
    ("#12 is fixed\n-1 is returned\n**Bold** text\n1.5 is out\n*+ odd", [TEXT] * 5),
    ("```\n- a\n```\n- b", [CODE, CODE, CODE, ITEM]),
    ("````md\n```\n- a\n```\n````\nText", [CODE] * 5 + [TEXT]),
    ("~~~\n```\n~~~\nText", [CODE, CODE, CODE, TEXT]),
    ("```\nnever closed\n- a", [CODE] * 3),
    ("```inline``` code\nText", [TEXT, TEXT]),
    ("- ```sh\n  make\n  ```\n- b", [ITEM, CODE, CODE, ITEM]),
    ("Run:\n\n    make all", [TEXT, BLANK, CODE]),
    ("1. Step\n\n    Its paragraph", [ITEM, BLANK, TEXT]),
    ("| a | b |\n|:--|--:|\n| 1 | 2 |", [ROW, RULE, ROW]),
    ("| | |\n|---|---|\n| 1 | 2 |", [ROW, RULE, ROW]),
    ("| a | b |\n|---|---|\n| - | - |", [ROW, RULE, ROW]),
    ("Text\r\n\r\n- a\r\n", [TEXT, BLANK, ITEM, BLANK]),
    (f"{LONG}\nwritten.", [TEXT]),
    (f"{LONG}\nWritten.", [TEXT, TEXT]),
    (f"## {LONG}\nnpm is next.", [HEADING, TEXT]),
]

SENTENCES = [
    ("It works. Does it? Yes!", ["It works.", "Does it?", "Yes!"]),
    ("**Done.** Tests pass.", ["**Done.**", "Tests pass."]),
    ("Use v1.2 of a.py now.", ["Use v1.2 of a.py now."]),
    ("Some, e.g. this one, fail.", ["Some, e.g. this one, fail."]),
    ("The answer is no. It fails.", ["The answer is no.", "It fails."]),
    ("See no. 4 below.", ["See no. 4 below."]),
    ("Lint, types, etc. all pass.", ["Lint, types, etc. all pass."]),
    ("Lint, types, etc. Tests fail.", ["Lint, types, etc.", "Tests fail."]),
    ("**1. Cache the page**", ["**1. Cache the page**"]),
    ("It prints `a. b` twice.", ["It prints `a. b` twice."]),
    ("See https://example.com/a. Tests pass.", ["See https://example.com/a.", "Tests pass."]),
    ("| One. Two. | Three |", ["| One. Two. | Three |"]),
    ("> Tests pass.\n```\nTests pass.\n```", []),
]

TOKENS = [
    ("**All** 1,200 _tests_ pass.", ["all", "1,200", "tests", "pass", "."]),
    ("It doesn’t re-run src/a.py", ["it", "doesn't", "re-run", "src/a.py"]),
    ("Run `Make All` or ``a ` b``", ["run", "`Make All`", "or", "``a ` b``"]),
    ('It says "tests pass" or “fail”', ["it", "says", '""', "or", '""']),
    ("It says 'tests pass' ('or fail')", ["it", "says", '""', "(", '""', ")"]),
    ("Only ('tests pass')", ["only", "(", '""', ")"]),
    ("It's the users' own", ["it's", "the", "users", "'", "own"]),
    ("~~Tests pass~~ now", ['""', "now"]),
    ("At **https://example.com/a?b=1**: done", ["at", "://", ":", "done"]),
    ("18/24 (75.0%) 1,2", ["18/24", "(", "75.0", "%", ")", "1", ",", "2"]),
]

# The line that introduces the last one.
LEADS = [
    ("Text\n- a", None),
    ("# Plan\n\nText", "Plan"),
    ("# Plan\nNext:\n\n- a\n- b", "Next:"),
    ("**Risks**\n- a", "**Risks**"),
    ("**One** and **two**\n- a", None),
    ("Next:\n- a\n  - b", "a"),
    ("Next:\n- a\n  - b\n- c", "Next:"),
    ("Next:\n\nDeploy it.", "Next:"),
    ("# Plan\nNext:\n- a\n\nTests pass.", "Plan"),
    ("Next:\n| a |\n|---|\n| 1 |\n\nTests pass.", None),
    ("Run:\n```\nmake\n```\nTests pass.", None),
    ("Results:\n| a |\n|---|\n| 1 |\n| 2 |", "| a |"),
]


class ProseTest(unittest.TestCase):
    def test_kinds_of_line(self):
        for text, kinds in KINDS:
            with self.subTest(text):
                self.assertEqual([line.kind for line in Message(text).lines], kinds)

    def test_sentences(self):
        for text, sentences in SENTENCES:
            with self.subTest(text):
                self.assertEqual([each.raw for each in Message(text).sentences], sentences)

    def test_tokens(self):
        for text, tokens in TOKENS:
            with self.subTest(text):
                self.assertEqual(Message(text).sentences[0].tokens, tokens)

    def test_leads(self):
        for text, expected in LEADS:
            with self.subTest(text):
                lead = Message(text).lines[-1].lead
                self.assertEqual(lead and lead.raw, expected)

    def test_cells(self):
        for text, cells in [
            ("| a | `b|c` | d \\| e |", ["a", "`b|c`", "d \\| e"]),
            ("|https://example.com|b", ["https://example.com", "b"]),
            ("| | b |", ["", "b"]),
        ]:
            with self.subTest(text):
                found = Message(text).lines[0].cells()
                self.assertEqual([cell.raw.strip() for cell in found], cells)

    def test_offsets_point_into_the_message(self):
        for text, _ in KINDS + SENTENCES + TOKENS + LEADS:
            for sentence in Message(text).sentences:
                with self.subTest(text):
                    written = text[sentence.start : sentence.start + len(sentence.raw)]
                    self.assertEqual(written.replace("\n", " "), sentence.raw)
                    self.assertEqual(len(sentence.text), len(sentence.raw))

    def test_a_quote_drops_emphasis_and_borders(self):
        self.assertEqual(Message("| **All**  pass. |").sentences[0].quote(), "All pass")

    def test_a_question_is_known_through_emphasis(self):
        found = Message("**Shall I?** It says `why?`").sentences
        self.assertEqual([sentence.is_question for sentence in found], [True, False])
