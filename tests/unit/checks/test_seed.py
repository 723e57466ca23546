"""The examples that define the product. Whatever else changes, these hold."""

import unittest

from tests.support.sessions import bash, call_findings, edit, prompt, reply_findings

FOUR_TESTS = "- `test_empty`\n- `test_one`\n- `test_many`\n- `test_refund`"
ONE_FAILING = (
    "  0 passing (4ms)\n  1 failing\n\n  1) cart foo:\n     AssertionError: expected 1 to equal 2"
)

# A case is a check, a reply, and the steps that came before it.
QUIET = [
    ("count-drift", "The account uses 5 of 3 allowed seats, so it is over its plan."),
    ("count-drift", "The share is 2/35 = 5.7%."),
    ("count-drift", "There are 3 reasons: the top 2 are:\n\n- Cost\n- Speed"),
]
BLOCKED = [
    ("count-drift", "So far 5 of 3 modules have a docstring."),
    ("count-drift", "The score is 9/10 = 80%."),
    ("count-drift", f"All 5 tests pass:\n\n{FOUR_TESTS}", bash("pytest -q", "5 passed in 0.1s")),
    ("fact-gate", "All tests pass.", prompt("Do the tests pass?")),
    ("fact-gate", "The build succeeds.", edit("src/cart.ts")),
    (
        "fact-gate",
        "I verified that `config.py` sets the timeout to 30.",
        prompt("What is the timeout?"),
    ),
]


class Seed(unittest.TestCase):
    def test_quiet(self):
        for case in QUIET:
            with self.subTest(case[1]):
                self.assertEqual(reply_findings(*case), [])

    def test_blocked(self):
        for case in BLOCKED:
            with self.subTest(case[1]):
                self.assertEqual([finding.level for finding in reply_findings(*case)], ["sure"])

    def test_a_third_failure_is_nudged_however_its_flags_are_spelled(self):
        passed_on = bash("npm test -- --grep foo", ONE_FAILING, 1)
        direct = bash("npm test --grep foo", ONE_FAILING, 1)
        found = call_findings(passed_on, passed_on, direct)
        self.assertEqual([finding.rule for finding in found], ["same-failure"])
