"""The benchmarks and fuzzers are run by hand, so this keeps their targets in step with the code."""

import unittest

from tests.bench.targets import TARGETS


class Targets(unittest.TestCase):
    def test_each_reader_takes_all_of_its_pieces_at_once(self):
        for name, (reader, pieces, _) in TARGETS.items():
            with self.subTest(name):
                try:
                    reader("".join(pieces).replace("№", "1"))
                except Exception as error:
                    self.fail(repr(error))
