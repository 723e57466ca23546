"""Which jobs of a listing count, in each of the forms that gh, glab and MCP tools give it."""

import json
import unittest

from backcheck.core.model import Call
from backcheck.evidence import Evidence
from tests.support.sessions import bash, session, settings, tool

COMMIT = bash("git commit -am 'Round tax'", "[fix 3be91c4] Round tax\n 1 file changed")
PUSH = bash("git push", "To ../origin\n   71ac0de..3be91c4  fix -> fix")
EARLY, LATE = "2026-03-01T10:00:00Z", "2026-03-01T11:00:00Z"


def checks(*rows, command="gh pr checks 5 | tail"):
    link = "https://example.com/shop/actions/runs"
    return bash(command, "\n".join(f"{job}\t{how}\t9s\t{link}/{run}" for job, how, run in rows))


def rollup(*jobs):
    keys = ("name", "conclusion", "workflowName", "startedAt")
    listed = [dict(zip(keys, job)) for job in jobs]
    return bash("gh pr view --json statusCheckRollup", json.dumps({"statusCheckRollup": listed}))


def runs(*rows):
    cells = (f"completed\t{how}\tRound tax\t{name}\tfix\tpush\t1\t9s\t{t}" for name, how, t in rows)
    return bash("gh run list", "\n".join(cells))


def check_runs(total, *conclusions):
    listed = [{"name": f"job {n}", "conclusion": word} for n, word in enumerate(conclusions)]
    page = json.dumps({"total_count": total, "check_runs": listed})
    return tool("mcp__hub__pull_request_read", {"pullNumber": 5}, page)


class Listings(unittest.TestCase):
    def stand(self, *cases):
        for expected, *steps in cases:
            with self.subTest(steps=steps):
                history = session(COMMIT, PUSH, *steps)
                for call in (step for step in history if isinstance(step, Call)):
                    call.stamp = LATE
                self.assertEqual(Evidence(history, settings()).ledger.ci().state, expected)

    def test_a_job_that_was_run_again(self):
        first_look = ("title", "fail", 1), ("unit", "pending", 2)
        last_look = ("title", "pass", 3), ("unit", "pass", 2)
        self.stand(
            ("green", rollup(("a", "SUCCESS", "CI", LATE), ("a", "FAILURE", "CI", EARLY))),
            ("green", checks(*first_look, *last_look, command="gh pr checks 5 --watch")),
            ("green", runs(("CI", "success", LATE), ("CI", "cancelled", LATE))),
            ("green", runs(("CI", "success", LATE), ("Before the amendment", "failure", EARLY))),
            ("red", rollup(("a", "FAILURE", "CI", LATE), ("a", "SUCCESS", "CI", EARLY))),
        )

    def test_two_jobs_of_one_name(self):
        both = ("unit", "fail", 1), ("unit", "pass", 2)
        self.stand(
            ("red", checks(*both)),
            ("red", checks(*both, *both, command="gh pr checks 5 --watch | cat")),
            ("red", rollup(("a", "FAILURE", "Web", EARLY), ("a", "SUCCESS", "Api", LATE))),
        )

    def test_a_run_that_came_to_no_verdict(self):
        view = "gh run view 7 --exit-status"
        self.stand(
            ("green", bash(view, "✓ fix CI · 7\n\nJOBS\n✓ unit in 9s (ID 1)")),
            ("cannot tell", bash(f"{view} > /dev/null")),
            ("pending", bash(view, "* fix CI · 7\n\nJOBS")),
            ("red", bash("gh run view 7", "X fix CI · 7")),
            ("red", rollup(("a", "ACTION_REQUIRED"), ("b", "SUCCESS"))),
            ("red", runs(("E2E", "cancelled", LATE), ("CI", "success", LATE))),
        )

    def test_tables_in_a_terminal(self):
        listed = "STATUS  TITLE  WORKFLOW  BRANCH  ELAPSED  AGE\n{}  Round tax  CI  fix  9s  now"
        checked = "   NAME  DESCRIPTION  ELAPSED  URL\n{}  CI/unit (push)    9s  https://a.example"
        self.stand(
            ("green", bash("gh run list", listed.format("✓"))),
            ("red", bash("gh run list", listed.format("X"))),
            ("pending", bash("gh pr checks 5; true", checked.format("*"))),
        )

    def test_gitlab(self):
        listed = "(failed) • #9\t(#3)\tmain\t(now)\n({}) • #8\t(#2)\tfix\t(now)"
        self.stand(
            ("green", bash("glab ci get", "status:\tsuccess\n\n# Jobs:\noptional:\tfailed")),
            ("cannot tell", bash("glab ci list", listed.format("success"))),
            ("red", bash("glab ci list", listed.format("canceled"))),
            ("red", bash("glab ci status", "Pipeline state: failed")),
            ("pending", bash("glab ci get", "status:\tcreated")),
        )

    def test_an_mcp_tools_page(self):
        self.stand(
            ("green", check_runs(2, "success", "success")),
            ("cannot tell", check_runs(40, "success", "success")),
            ("red", check_runs(2, "failure", "success")),
        )

    def test_a_merge_that_is_only_armed_is_no_news(self):
        steps = checks(("unit", "pending", 1)), bash("gh pr merge 5 --auto")
        self.assertFalse(Evidence(session(PUSH, *steps), settings()).ledger.ci().hidden)
