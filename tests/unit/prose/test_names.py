import unittest

from backcheck.prose.markdown import Message
from backcheck.prose.names import is_file, is_hash, tickets_in
from backcheck.prose.numbers import number, tally


class Names(unittest.TestCase):
    def test_files(self):
        files = ["main.hs", "logo.png", "`shop/tax.py:12`", "Makefile", ".gitignore"]
        others = ["node.js", "`*.py`", "`cart.total()`", "1.2", "e.g", "log"]
        self.assertEqual(list(filter(is_file, files + others)), files)

    def test_hashes(self):
        hashes = ["3be91c4", "`1234567`"]
        self.assertEqual(list(filter(is_hash, [*hashes, "defaced", "1234567", "3be9"])), hashes)

    def test_tickets(self):
        (sentence,) = Message("PR 3, #4, run #5 and https://git.test/a/pull/6#note.").sentences
        self.assertEqual(tickets_in(sentence), [3, 4, 6])

    def test_numbers(self):
        self.assertEqual(list(map(number, ["1,204", "six", "007", "²"])), [1204, 6, None, None])
        self.assertEqual(list(map(tally, ["5/6", "5", "a/b"])), [(5, 6), None, None])
