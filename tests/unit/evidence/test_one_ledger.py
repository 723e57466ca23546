"""A block never says what the receipt would not, on seeded random sessions."""

import random
import unittest
from collections import Counter

from backcheck import engine
from backcheck.core.enums import Kind
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import NO_CHECK, Receipt
from backcheck.prose.statements import Statements
from tests.support.sessions import background, bash, edit, prompt, say, session, settings

RED = "FAILED tests/test_bill.py::test_total\n1 failed, 47 passed in 2.03s"
STEPS = [
    *map(edit, ("shop/tax.py", "web/app.ts", "README.md", "rates.json", "tests/test_bill.py")),
    bash("pytest -q", "48 passed in 1.9s"),
    bash("pytest -q", RED, 1),
    bash("pytest tests/test_bill.py", "3 passed in 0.1s"),
    bash("pytest -q", "12 skipped in 0.1s"),
    bash("cd web && npx jest", "Tests:       30 passed, 30 total"),
    bash("cd web && npx jest", "Tests:       1 failed, 29 passed, 30 total", 1),
    bash("ruff check .", "Found 1 error.", 1),
    background("pytest -q"),
    bash("./all.sh"),
    bash("git commit -am Fix", "[fix 3be91c4] Fix\n 1 file changed"),
    bash("git commit -am Fix", "husky - pre-commit script failed (code 1)", 1),
    bash("git push", "To ../origin\n   71ac0de..3be91c4  fix -> fix"),
    bash("git push", " ! [rejected]  fix -> fix (fetch first)", 1),
    bash("gh pr checks", "unit\tfail\t9s\t", 1),
    prompt("Go on."),
]
CLAIMS = (
    "All tests pass.", "The full suite passes.", "Lint is clean.", "I committed it.",
    "I pushed it.", "CI is green.", "Done.",
)  # fmt: skip
# What a receipt must hold, for each rule that blocks.
STATES = {
    "failed": ("failed",),
    "unmentioned": ("failed",),
    "required": ("failed", "not rerun", "no result"),
    "stale": ("not rerun",),
    "unfinished": ("running", "no result"),
    "partial": ("passed (part)",),
    "not-committed": ("commit failed",),
    "not-pushed": ("push failed", "not pushed"),
    "ci": ("CI red",),
}


class OneLedger(unittest.TestCase):
    def test_the_receipt_shows_the_row_that_a_block_cites(self):
        chance, seen = random.Random(18), Counter()
        for _ in range(1500):
            steps = chance.choices(STEPS, k=chance.randint(1, 6))
            evidence = Evidence(session(say("Hello."), *steps), settings(require=(Kind.TESTS,)))
            for text in CLAIMS:
                review = engine.review(Statements(text), evidence, self.fail)
                for block in (finding for finding in review.findings if finding.level == "sure"):
                    with self.subTest(text, steps=[step.get("input") for step in steps]):
                        self.agrees(block, Receipt(evidence.ledger).parts)
                    seen[block.rule] += 1
        self.assertEqual(set(seen), {*STATES, "no-run"})

    def agrees(self, block, parts):
        own = [part for part in parts if part.about == block.kind and part.text != NO_CHECK]
        if block.rule == "no-run" or block.step is None:
            self.assertEqual(own, [])  # nothing was tried, and the receipt shows nothing
        else:
            texts = [part.text for part in own if part.step is block.step]
            self.assertTrue(any(state in text for text in texts for state in STATES[block.rule]))
