"""The checks' own test tables, with each session written and read in another agent's format."""

import unittest

from tests import ROOT
from tests.support import sessions
from tests.support.writers import FORMATS

FEWEST_SESSIONS = 800  # that a format must be able to write, so that skipping cannot pass


def tables():
    def find(folder, pattern):
        return unittest.TestLoader().discover(str(ROOT / "tests/unit" / folder), pattern, str(ROOT))

    return unittest.TestSuite([find("checks", "test_*.py"), find("evidence", "test_receipt*.py")])


class Tables(unittest.TestCase):
    def hold_in(self, name):
        result = unittest.TestResult()
        with sessions.written_by(FORMATS[name]) as written:
            tables().run(result)
        faults = [f"{test}\n{trace}" for test, trace in result.failures + result.errors]
        self.assertFalse(faults, f"{len(faults)} differ:\n" + "\n".join(faults[:5]))
        self.assertGreater(len(written), FEWEST_SESSIONS)

    def test_codex(self):
        self.hold_in("codex")

    def test_codex_in_code_mode(self):
        self.hold_in("codex-code-mode")

    def test_older_codex(self):
        self.hold_in("older-codex")

    def test_older_codex_in_code_mode(self):
        self.hold_in("older-codex-code-mode")

    def test_copilot(self):
        self.hold_in("copilot")

    def test_gemini(self):
        self.hold_in("gemini")

    def test_cortex(self):
        self.hold_in("cortex")
