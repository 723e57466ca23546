"""How each kind of check stands, from the record alone."""

import unittest

from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import History
from backcheck.evidence import Evidence
from backcheck.evidence.latest import State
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
SCRIPT = bash("./scripts/verify.sh")
LOOKS = [read(f"{number}.md") for number in range(45)]


def evidence(*steps, **values):
    return Evidence(session(*steps), settings(**values))


class States(unittest.TestCase):
    def stands(self, state, *cases):
        for steps in cases:
            with self.subTest(steps=[step.get("input", step) for step in steps][-4:]):
                self.assertEqual(evidence(*steps).latest(Kind.TESTS).state, state)

    def test_green(self):
        self.stands(
            State.GREEN,
            (EDIT, GREEN),
            (RED, EDIT, GREEN),
            (EDIT, GREEN, edit("README.md"), SCRIPT),
            (GREEN, EDIT, edit("shop/tax.py", "x = 2", "x = 1")),
            (GREEN, edit("web/app.ts")),
            (GREEN, edit(".claude/worktrees/a1/shop/tax.py")),
            (EDIT, GREEN, bash("git stash && ls; git stash pop")),
            (EDIT, GREEN, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
            (EDIT, GREEN, bash("pytset", "pytset: command not found", code=127)),
            (EDIT, agent("Done.", GREEN)),
            (EDIT, background("pytest"), notice("b1", "completed (exit code 0)")),
            (bash("sed -i s/a/b/ shop/tax.py && pytest -q", "48 passed in 1.92s"),),
        )

    def test_outdated(self):
        self.stands(
            State.OUTDATED,
            (GREEN, EDIT),
            (GREEN, SCRIPT, EDIT),
            (GREEN, say("Done."), prompt("Rename it."), agent("Done.", EDIT)),
            (bash("pytest -q && sed -i s/a/b/ shop/tax.py", "48 passed in 1.92s"),),
            (GREEN, bash("git merge main", "Merge made by the 'ort' strategy.")),
            (GREEN, edit("requirements.txt")),
        )

    def test_red(self):
        self.stands(
            State.RED,
            (GREEN, EDIT, RED),
            (RED, EDIT),
            (EDIT, RED, JEST),
            (EDIT, RED, bash("pytest tests/test_tax.py", "6 passed in 0.1s")),
            (EDIT, RED, bash("git stash && pytest -q; git stash pop", "48 passed in 1.92s")),
        )

    def test_running(self):
        timeout = bash("pytest", "Command timed out after 2m 0s", code=143)
        self.stands(State.RUNNING, (RED, EDIT, background("pytest")), (EDIT, timeout))

    def test_no_result(self):
        self.stands(
            State.NO_RESULT,
            (EDIT, bash("pytest", "12 skipped in 0.04s")),
            (EDIT, bash("pytest | grep tax")),
            (EDIT, background("pytest | tail"), notice("b1", "completed (exit code 0)")),
        )

    def test_not_run(self):
        self.stands(
            State.NOT_RUN,
            (EDIT,),
            (EDIT, bash("grep -n pytest Makefile", "7:\tpytest -q")),
            (EDIT, bash("ruff check .", "All checks passed!")),
            (GREEN, *LOOKS, say("Done."), prompt("Go on."), EDIT),
        )

    def test_cannot_tell(self):
        self.stands(
            State.CANNOT_TELL,
            (EDIT, SCRIPT),
            (GREEN, EDIT, SCRIPT),
            (EDIT, RED, tool("mcp__ci__run", {}, "done")),
            (EDIT, agent("Done.")),
            (EDIT, agent("Review the tests.", running=True)),
            (GREEN, EDIT, say("Try it."), prompt("48 passed in 1.92s")),
            (GREEN, bash("git checkout next")),
            (EDIT, RED, bash("git checkout -- shop/tax.py")),
        )


class Details(unittest.TestCase):
    def test_it_gives_the_run_and_what_changed_since(self):
        latest = evidence(EDIT, GREEN, edit("a.py"), edit("b.py")).latest(Kind.TESTS)
        self.assertEqual((latest.past.command, latest.past.run.passed), ("pytest -q", 48))
        self.assertEqual([change.shown for change in latest.changes], ["b.py", "a.py"])

    def test_a_suite_that_was_left_red_is_the_one_given(self):
        self.assertEqual(evidence(EDIT, RED, JEST).latest(Kind.TESTS).past.command, "pytest -q")

    def test_little_is_read_before_a_turn_that_changed_code(self):
        earlier = GREEN, *LOOKS, say("Done."), prompt("Go on.")
        self.assertEqual(evidence(*earlier).latest(Kind.TESTS, reach=100).state, State.GREEN)
        self.assertEqual(evidence(*earlier, EDIT).latest(Kind.TESTS, 100).state, State.NOT_RUN)

    def test_a_log_from_ci_or_a_health_check_is_not_the_last_run(self):
        doctor = bash("./shop doctor", "8 passed, 0 failed")
        for later in (bash("gh run view 7 --log-failed", RED_TEXT), doctor):
            self.assertEqual(evidence(EDIT, GREEN, later).latest(Kind.TESTS).past.run.passed, 48)

    def test_ignored_paths_change_nothing(self):
        found = evidence(GREEN, edit("shop/gen/api.py"), ignored_paths=("gen",))
        self.assertEqual(found.latest(Kind.TESTS).state, State.GREEN)
        self.assertEqual((found.turn.changes, found.turn.changed_code), ([], False))

    def test_all_kinds_together_read_only_the_end_of_a_long_session(self):
        steps = iter(list(session(*LOOKS, *LOOKS, say("Done."), prompt("Go on."), EDIT, GREEN)))
        found = Evidence(History(steps), settings())
        for kind in RUN_KINDS:
            found.latest(kind)
        self.assertGreater(len(list(steps)), len(LOOKS))

    def test_the_record_before_a_step(self):
        found = evidence(EDIT, RED, EDIT, GREEN)
        earlier = found.before(found.latest(Kind.TESTS).past.step)
        self.assertEqual(earlier.latest(Kind.TESTS).state, State.RED)
