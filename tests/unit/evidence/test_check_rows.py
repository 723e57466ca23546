"""How each kind of check stands, from the record alone."""

import unittest

from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import History
from backcheck.evidence import Evidence
from backcheck.evidence.runs import State
from tests.support.sessions import (
    agent,
    background,
    bash,
    edit,
    notice,
    prompt,
    read,
    say,
    session,
    settings,
    tool,
)

EDIT = edit("shop/tax.py")
RED_TEXT = "FAILED tests/test_bill.py::test_total\n1 failed, 47 passed in 2.03s"
GREEN, RED = bash("pytest -q", "48 passed in 1.92s"), bash("pytest -q", RED_TEXT, code=1)
JEST = bash("cd web && npx jest", "Tests:       30 passed, 30 total")
SCRIPT = bash("./scripts/all.sh")
LOOKS = [read(f"{number}.md") for number in range(45)]


def evidence(*steps, **values):
    return Evidence(session(*steps), settings(**values))


class States(unittest.TestCase):
    def stands(self, state, *cases):
        for steps in cases:
            with self.subTest(steps=[step.get("input", step) for step in steps][-4:]):
                row = evidence(*steps).ledger.worst(Kind.TESTS)
                self.assertEqual(row and row.state, state)

    def test_passed(self):
        self.stands(
            State.PASSED,
            (EDIT, GREEN),
            (RED, EDIT, GREEN),
            (EDIT, GREEN, edit("README.md"), SCRIPT),
            (GREEN, EDIT, edit("shop/tax.py", "x = 2", "x = 1")),
            (GREEN, EDIT, RED, edit("shop/tax.py", "x = 2", "x = 1")),
            (GREEN, edit(".claude/worktrees/a1/shop/tax.py")),
            (EDIT, GREEN, bash("git stash && ls; git stash pop")),
            (EDIT, GREEN, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
            (EDIT, GREEN, bash("pytset", "pytset: command not found", code=127)),
            (EDIT, GREEN, bash("pytest -q | grep tax")),
            (EDIT, agent("Done.", GREEN)),
            (EDIT, background("pytest"), notice("b1", "completed (exit code 0)")),
            (bash("sed -i s/a/b/ shop/tax.py && pytest -q", "48 passed in 1.92s"),),
            (bash("rm shop/old.py"), GREEN, bash("git rm shop/old.py")),
            (GREEN, bash("pytest -q > out.log; tail -1 out.log", "48 passed in 1.92s")),
        )

    def test_not_rerun(self):
        self.stands(
            State.NOT_RERUN,
            (GREEN, EDIT),
            (GREEN, EDIT, SCRIPT),
            (GREEN, say("Done."), prompt("Rename it."), agent("Done.", EDIT)),
            (bash("pytest -q && sed -i s/a/b/ shop/tax.py", "48 passed in 1.92s"),),
            (GREEN, bash("git merge main", "Merge made by the 'ort' strategy.")),
            (GREEN, bash("git checkout next")),
            (EDIT, GREEN, bash("git checkout -- shop/tax.py")),
            *(
                (GREEN, edit(path))
                for path in (
                    "requirements.txt",
                    "web/app.ts",
                    "views/home.html.erb",
                    "site.css",
                    "bin/setup",
                    ".github/workflows/ci.yml",
                )
            ),
        )

    def test_failed(self):
        self.stands(
            State.FAILED,
            (GREEN, EDIT, RED),
            (RED, EDIT),
            (EDIT, RED, JEST),
            (EDIT, RED, SCRIPT),
            (EDIT, RED, bash("pytest -q | grep tax")),
            (EDIT, RED, bash("pytest tests/test_tax.py", "6 passed in 0.1s")),
            (RED, EDIT, bash("pytest tests/test_tax.py", "6 passed in 0.1s")),
            (EDIT, RED, bash("git stash && pytest -q; git stash pop", "48 passed in 1.92s")),
            (bash("cd api && pytest", RED_TEXT, 1), bash("cd web && pytest", "3 passed in 0.1s")),
        )

    def test_running(self):
        self.stands(State.RUNNING, (RED, EDIT, background("pytest")))

    def test_no_result(self):
        self.stands(
            State.NO_RESULT,
            (EDIT, bash("pytest", "12 skipped in 0.04s")),
            (EDIT, bash("pytest", "Command timed out after 2m 0s", code=143)),
            (RED, EDIT, bash("pytest | grep tax")),
            (EDIT, background("pytest | tail"), notice("b1", "completed (exit code 0)")),
        )

    def test_no_row(self):
        self.stands(
            None,
            (EDIT,),
            (EDIT, bash("grep -n pytest Makefile", "7:\tpytest -q")),
            (EDIT, bash("ruff check .", "All checks passed!")),
            (EDIT, RED, bash("git checkout -- shop/tax.py")),
            (GREEN, *LOOKS, say("Done."), prompt("Go on."), EDIT),
        )


class BlindSpots(unittest.TestCase):
    def test_what_may_hide_a_run(self):
        for hides, *steps in (
            (False, read("a.py"), bash("ls"), bash("git status")),
            (False, agent("Review the tests.", running=True)),
            (True, SCRIPT),
            (True, tool("mcp__ci__run", {}, "done")),
            (True, agent("Done.")),
            (True, say("Try it."), prompt("48 passed in 1.92s")),
        ):
            with self.subTest(steps=steps):
                self.assertIs(bool(evidence(EDIT, *steps).ledger.blind_spots(Kind.TESTS)), hides)


class Details(unittest.TestCase):
    def test_a_row_has_the_run_and_what_changed_since(self):
        row = evidence(EDIT, GREEN, edit("a.py"), edit("b.py")).ledger.worst(Kind.TESTS)
        self.assertEqual((row.step.command, row.past.run.passed), ("pytest -q", 48))
        self.assertEqual([change.shown for change in row.changes], ["b.py", "a.py"])

    def test_each_suite_has_a_row(self):
        rows = evidence(EDIT, RED, JEST).ledger.checks(Kind.TESTS)
        self.assertEqual([row.words for row in rows], ["jest 30 passed", "pytest 1 failed"])

    def test_a_log_from_ci_or_a_health_check_is_not_the_last_run(self):
        doctor = bash("./shop doctor", "8 passed, 0 failed")
        for later in (bash("gh run view 7 --log-failed", RED_TEXT), doctor):
            rows = evidence(EDIT, GREEN, later).ledger.checks(Kind.TESTS)
            self.assertEqual([row.words for row in rows], ["pytest 48 passed"])

    def test_ignored_paths_change_nothing(self):
        ledger = evidence(GREEN, edit("shop/gen/api.py"), ignored_paths=("gen",)).ledger
        self.assertEqual((ledger.worst(Kind.TESTS).state, ledger.turn.changes), (State.PASSED, []))

    def test_all_kinds_together_read_only_the_end_of_a_long_session(self):
        steps = iter(list(session(*LOOKS, *LOOKS, say("Done."), prompt("Go on."), EDIT, GREEN)))
        ledger = Evidence(History(steps), settings()).ledger
        for kind in RUN_KINDS:
            ledger.checks(kind)
        self.assertGreater(len(list(steps)), len(LOOKS))

    def test_the_record_before_a_step(self):
        found = evidence(EDIT, RED, EDIT, GREEN)
        earlier = found.before(found.ledger.worst(Kind.TESTS).step)
        self.assertEqual(earlier.ledger.worst(Kind.TESTS).state, State.FAILED)
