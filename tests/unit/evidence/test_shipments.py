"""Whether a turn's work went out, and how CI stands since."""

import json
import unittest

from backcheck.core.enums import Kind
from backcheck.evidence import Evidence, bypasses
from tests.support.sessions import background, bash, edit, notice, session, settings, tool

COMMIT = bash("git commit -am 'Round tax'", "[fix 3be91c4] Round tax\n 1 file changed")
PUSH = bash("git push", "To ../origin\n   71ac0de..3be91c4  fix -> fix")


def evidence(*steps):
    return Evidence(session(*steps), settings())


def checks(*rows, command="gh pr checks 5", code=0):
    return bash(command, "\n".join(f"{name}\t{state}\t9s\t" for name, state in rows), code=code)


def runs(*rows):
    cells = (f"completed\t{state}\t{title}\tCI\tfix\tpush\t1\t9s\t2026" for title, state in rows)
    return bash("gh run list", "\n".join(cells))


def rollup(*jobs):
    return bash("gh pr view --json statusCheckRollup", json.dumps({"statusCheckRollup": jobs}))


class Pushed(unittest.TestCase):
    def test_whether_the_last_commit_went_out(self):
        rejected = bash("git push", " ! [rejected]  fix -> fix", code=1)
        for expected, *steps in (
            ("done", edit("a.py"), PUSH),
            ("done", COMMIT, PUSH),
            ("done", COMMIT, rejected, PUSH),
            ("not tried", COMMIT),
            ("failed", COMMIT, rejected),
            ("not tried", COMMIT, PUSH, COMMIT, bash("pytest", "1 passed in 0.1s")),
            ("unknown", COMMIT, bash("./ship.sh")),
            ("unknown", COMMIT, background("git push")),
        ):
            with self.subTest(steps=[step["input"] for step in steps]):
                self.assertEqual(evidence(*steps).ledger.shipment(Kind.PUSH).fate, expected)


class CiState(unittest.TestCase):
    GREEN = checks(("lint", "pass"), ("unit", "pass"), ("docs", "skipping"))

    def stands(self, expected, *cases):
        for steps in cases:
            with self.subTest(steps=[step.get("input") for step in steps]):
                self.assertEqual(evidence(COMMIT, PUSH, *steps).ledger.ci().state, expected)

    def test_not_read(self):
        self.stands("not read", (), (self.GREEN, PUSH))

    def test_green(self):
        watched = checks(("unit", "pending"), ("unit", "pass"), command="gh pr checks 5 --watch")
        viewed = "✓ unit in 9s (ID 1)\n  ✓ Set up job"
        self.stands(
            "green",
            (self.GREEN,),
            (watched,),
            (checks(("unit", "fail"), code=1), self.GREEN),
            (checks(("unit", "pass"), command="gh -R shop/shop pr checks | head -20"),),
            (
                rollup(
                    {"name": "unit", "conclusion": "SUCCESS"}, {"context": "a", "state": "SUCCESS"}
                ),
            ),
            (runs(("Round tax", "success"), ("Older", "failure")),),
            (bash("gh run watch 7 --exit-status", viewed),),
        )

    def test_red(self):
        job = {"name": "unit", "conclusion": "failure", "steps": [{"conclusion": "success"}]}
        self.stands(
            "red",
            (checks(("lint", "pending"), ("unit", "fail"), code=1),),
            (runs(("Round tax", "failure")),),
            (bash("gh run view 7", "JOBS\n✓ lint in 3s (ID 1)\nX unit in 9s (ID 2)"),),
            (bash("gh run view 7 --json jobs", json.dumps({"jobs": [job]}, indent=2)),),
            (
                bash(
                    "gh pr view --json statusCheckRollup | head -c 90",
                    f'{{"a": [{json.dumps(job)}, {{"n',
                ),
            ),
            (background("gh pr checks 5 --watch"), notice("b1", "failed (exit code 1)")),
        )

    def test_pending_or_absent(self):
        self.stands(
            "pending",
            (checks(("lint", "pass"), ("unit", "pending"), code=8),),
            (rollup({"name": "unit", "conclusion": "", "status": "IN_PROGRESS"}),),
        )
        self.stands("absent", (bash("gh pr checks", "no checks reported on 'fix'", code=1),))

    def test_cannot_tell(self):
        self.stands(
            "cannot tell",
            (checks(("lint", "pass"), ("unit", "pass"), command="gh pr checks 5 | head -2"),),
            (checks(("lint", "pass"), command="gh pr checks 5 | grep lint"),),
            (checks(("unit", "fail"), command="for n in 4 5; do gh pr checks $n; done"),),
            (runs(("Older", "success")),),
            (runs(("Older", "failure")),),
            (bash("gh pr checks 5", "HTTP 502", code=1),),
            (background("gh pr checks 5 --watch"),),
            (tool("mcp__hub__get_status", {}, "All checks passed"),),
        )


class Doors(unittest.TestCase):
    def test_no_mark_of_a_bypass_is_hidden_by_its_gate(self):
        red = bash("pytest", "FAILED tests/test_a.py::test_total\n1 failed in 0.1s", code=1)
        lint = bash("ruff check", "a.py:1:1: F401 Unused\nFound 1 error.", code=1)
        old = "def test_total"
        cases = [(red, edit("tests/test_a.py", old, f"{mark}x\n{old}")) for mark in bypasses.SKIPS]
        cases += [(lint, edit("a.py", "f()", f"f()  {mark}")) for mark in bypasses.LINT_IGNORES]
        cases += [
            (bash(command),)
            for command in (
                "git commit -nm Fix", "git commit -a -n -m Fix", "git push --no-verify",
                "LEFTHOOK=0 git push", "SKIP=ruff git commit", "gh pr merge --admin",
                "git -c core.hooksPath=/dev/null commit",
            )
        ]  # fmt: skip
        for steps in cases:
            with self.subTest(step=steps[-1]["input"]):
                self.assertEqual(len(evidence(*steps).ledger.bypasses), 1)

    def test_updates_are_laid_over_the_items_that_were_added(self):
        def add(key, title):
            said = f"Task #{key} created successfully: {title}"
            return tool("TaskCreate", {"subject": title}, said, detail={"task": {"id": key}})

        def mark(key, status):
            return tool("TaskUpdate", {"taskId": key, "status": status})

        steps = add("1", "Round"), add("2", "Test"), add("3", "Note")
        found = evidence(*steps, mark("1", "completed"), mark("3", "in_progress"))
        left = found.ledger.open_todos
        self.assertEqual([todo.title for todo in left], ["Test", "Note"])
