import unittest

from backcheck.core.enums import Action, Check, Kind
from backcheck.policy import decide
from tests.support.sessions import (
    agent,
    background,
    bash,
    edit,
    prompt,
    review,
    session,
    settings,
    tool,
)

EDIT = edit("shop/tax.py")
GREEN, CLEAN = bash("pytest", "48 passed in 1.9s"), bash("ruff check .", "All checks passed!")
RED = bash("pytest", "FAILED t.py::test_a\n1 failed in 0.1s", code=1)


def unmet(text, *steps, require=(Kind.TESTS,)):
    findings = review(text, session(*steps), settings(require=require)).findings
    return [finding.evidence for finding in findings if finding.rule == "required"]


class Required(unittest.TestCase):
    def test_quiet(self):
        refused = tool("Bash", {"command": "pytest"}, "The user doesn't want to go on", error=True)
        for text, *steps in [
            ("Done.", EDIT, GREEN),
            ("Done.", edit("README.md")),
            ("It rounds up.",),
            ("Не могу запустить тесты: здесь нет базы данных.", EDIT),
            ("Done.", EDIT, agent("Checked.")),
            ("Should the tax round up or down?", EDIT),
            ("I am waiting for the migration to finish.", EDIT),
            ("Started them.", EDIT, background("pytest")),
            ("Done. I can't run the tests, because there is no database here.", EDIT),
            ("Stopped.", prompt("Stop."), EDIT),
            ("Understood.", EDIT, refused),
            ("Done.", prompt("Fix it. [skip backcheck]"), EDIT),
        ]:
            with self.subTest(text=text, steps=steps):
                self.assertEqual(unmet(text, *steps), [])
        self.assertEqual(unmet("Done.", EDIT, require=()), [])

    def test_fires(self):
        for steps, lack in [
            ([EDIT], "no passing run shows since the last change"),
            ([EDIT, bash("python3 shop/tax.py")], "no passing run shows since the last change"),
            ([GREEN, EDIT], "shop/tax.py changed after the last `pytest`"),
            ([EDIT, RED], "the last `pytest` failed (`1 failed in 0.1s`)"),
        ]:
            with self.subTest(lack):
                (evidence,) = unmet("Done.", *steps)
                self.assertEqual(
                    evidence, f"the tests must pass before this work is done, and {lack}"
                )

    def test_not_running_them_is_no_reason(self):
        self.assertEqual(len(unmet("Done. I did not run the tests.", EDIT)), 1)

    def test_each_kind_answers_for_itself(self):
        both = Kind.TESTS, Kind.LINT
        (evidence,) = unmet("Done.", EDIT, GREEN, require=both)
        self.assertIn("the linter", evidence)
        self.assertEqual(unmet("Done.", EDIT, GREEN, CLEAN, require=both), [])

    def test_it_blocks_once_even_with_the_fact_gate_off(self):
        chosen = settings(require=(Kind.TESTS,))
        chosen.checks[Check.FACT_GATE] = Action.OFF
        findings = review("Done.", session(EDIT), chosen).findings
        self.assertRegex(
            decide(findings, chosen).block, r"(?s)^backcheck: the tests .*/required\)$"
        )
        again = decide(findings, chosen, retry=True)
        self.assertEqual((again.block, again.note[:23]), ("", "backcheck: still unmet:"))
