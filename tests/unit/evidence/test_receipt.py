import unittest

from backcheck.core.enums import Check, Kind, Level, Status
from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import is_due
from backcheck.evidence.receipt.parts import WIDTH, Receipt
from tests.support.sessions import (
    agent,
    background,
    bash,
    edit,
    prompt,
    read,
    say,
    session,
    settings,
    tool,
    write,
)

EDIT, OTHER = edit("shop/tax.py"), edit("shop/bill.py")
GREEN = bash("pytest -q", "48 passed in 1.9s")
RED = bash("pytest -q", "FAILED tests/test_tax.py::test_a\n2 failed, 46 passed in 1.9s", code=1)
CLEAN = bash("ruff check .", "All checks passed!")
DIRTY = bash("ruff check .", "shop/tax.py:1:1: F401 unused\nFound 1 error.", code=1)
COMMITTED = "[main 3be91c4] Round tax\n 1 file changed, 1 insertion(+)"
COMMIT = bash("git commit -am 'Round tax'", COMMITTED)
PUSH = bash("git push", "To host:shop.git\n   1111111..3be91c4  main -> main")
REJECTED = bash("git push", " ! [rejected] main -> main\nerror: failed to push some refs", code=1)
RED_CI = bash("gh pr checks", "test\tfail\t1m\thttps://example.com/1", code=1)
REFUSED = bash("git commit -am x", "husky - pre-commit script failed (code 1)", code=1)


def receipt(*steps, doubts=(), **values):
    return Receipt(Evidence(session(*steps), settings(**values)), doubts)


def due(*steps, **values):
    return is_due(Evidence(session(*steps), settings(**values)).turn)


def doubt(evidence, kind=None):
    finding = Finding(Check.FACT_GATE, "stale", "It passes", evidence, "", Level.DOUBT)
    finding.kind = kind
    return finding


class Lines(unittest.TestCase):
    def check(self, *cases):
        for *steps, line in cases:
            with self.subTest(line):
                self.assertEqual(receipt(*steps).line(), f"backcheck: {line}")

    def test_only_a_turn_that_changed_code_or_shipped_is_due_one(self):
        for steps in (
            [],
            [read("shop/tax.py")],
            [edit("README.md")],
            [GREEN],
            [bash("git checkout main")],
            [edit("shop/tax.py", error=True)],
            [write("/tmp/probe.py")],
            [bash("cd /tmp/trial && git init && git commit -m x", COMMITTED)],
            [EDIT, say("Done."), prompt("Why?")],
        ):
            with self.subTest(steps):
                self.assertFalse(due(*steps))
        self.assertFalse(due(EDIT, ignored_paths=("shop",)))
        for step in (EDIT, edit("pyproject.toml"), COMMIT, PUSH, agent("Done.", EDIT)):
            self.assertTrue(due(step))

    def test_files(self):
        self.check(
            (EDIT, EDIT, OTHER, edit("README.md"), GREEN, "3 files changed · pytest 48 passed"),
            (EDIT, write("/tmp/probe.py"), GREEN, "1 file changed · pytest 48 passed"),
            (agent("Done."), EDIT, GREEN, "1+ files changed · pytest 48 passed"),
            (EDIT, GREEN, bash("npm version minor"), "1+ files changed · pytest 48 passed"),
            (bash("rm shop/old_*.py"), EDIT, GREEN, "1+ files changed · pytest 48 passed"),
            (
                OTHER,
                bash("git restore shop/bill.py"),
                EDIT,
                GREEN,
                "1 file changed · pytest 48 passed",
            ),
        )

    def test_a_count_is_exact_only_where_nothing_could_have_written_more(self):
        exact = (
            "git status", "git add -A", "ruff check .", "npm run build", "make test", "gh pr view",
            "curl -s localhost", "node --version", "python -c 'print(1)'", "gofmt -l .",
        )  # fmt: skip
        open_ended = (
            "./generate", "npm run codegen", "ruff format .", "find . -name '*.snap' -delete",
            "python -c 'import shutil; shutil.rmtree(x)'", "gh api pulls > comments.txt",
        )  # fmt: skip
        for commands, text in ((exact, "1 file changed"), (open_ended, "1+ files changed")):
            for command in commands:
                with self.subTest(command):
                    self.assertEqual(receipt(EDIT, bash(command)).parts[0].text, text)
        self.check(
            (EDIT, tool("mcp__ide__rename", {}), GREEN, "1+ files changed · pytest 48 passed")
        )

    def test_a_verdict_is_given_only_where_the_record_shows_one(self):
        advice = bash("make lint", "shop/tax.go:3:1: duplicate (dupl)\n2 issues:\n* dupl: 2")
        optional = bash("command -v ruff && ruff check . || echo skipped", "skipped")
        self.check(
            (bash("bash test-harness.sh up"), "test-harness.sh ran without error"),
            (bash("make test", "Started."), "tests ran without error"),
            (advice, "lint reported problems, exit 0"),
            (optional, "ruff unconfirmed"),
        )

    def test_a_command_in_the_background_may_have_run_a_check(self):
        watcher = background("npm run dev")
        self.check((watcher, prompt("Go on."), EDIT, "1 file changed · no check seen"))

    def test_a_pass_apart_from_the_work_names_its_folder(self):
        apart = bash("cd ../ledger && pytest", "3 passed in 0.1s")
        within = bash("cd shop && pytest", "3 passed in 0.1s")
        self.check(
            (EDIT, apart, "1 file changed · pytest 3 passed (in ledger)"),
            (EDIT, within, "1 file changed · pytest 3 passed"),
        )

    def test_a_part_makes_good_only_the_failures_that_are_known_to_be_in_it(self):
        part = bash("pytest tests/test_tax.py", "3 passed in 0.1s")
        unplaced = bash("pytest -q | tail -1", "2 failed, 46 passed in 1.9s")
        self.check(
            (EDIT, RED, part, "1 file changed · pytest 3 passed (part)"),
            (EDIT, unplaced, part, "1 file changed · pytest failed earlier"),
        )

    def test_a_hash_from_before_a_rebase_is_left_out(self):
        rebase = bash("git pull --rebase", "Successfully rebased and updated refs/heads/main.")
        self.check(
            (COMMIT, rebase, PUSH, "committed, pushed, CI not read"),
            (rebase, COMMIT, PUSH, "committed 3be91c4, pushed, CI not read"),
        )

    def test_an_edit_whose_result_is_missing_may_have_been_made(self):
        history = session(OTHER, EDIT)
        list(history)[1].status = Status.PENDING
        self.assertEqual(Receipt(Evidence(history, settings())).parts[0].text, "1+ files changed")

    def test_checks(self):
        part = bash("pytest tests/test_tax.py", "3 passed in 0.1s")
        other = bash("pytest tests/test_bill.py", "3 passed in 0.1s")
        log = bash("cat /tmp/tests.log", "3 passed in 0.1s")
        self.check(
            (EDIT, "1 file changed · nothing ran"),
            (EDIT, bash("./verify"), "1+ files changed · no check seen"),
            (EDIT, RED, "1 file changed · pytest 2 failed"),
            (RED, EDIT, "1 file changed · pytest 2 failed, not rerun"),
            (RED, EDIT, GREEN, "1 file changed · pytest 48 passed"),
            (EDIT, part, "1 file changed · pytest 3 passed (part)"),
            (GREEN, say("Green."), prompt("Go on."), EDIT, "1 file changed · pytest not rerun"),
            (EDIT, background("pytest"), "1 file changed · tests no result yet"),
            (
                EDIT,
                bash("pytest", "no tests ran in 0.1s", 5),
                "1 file changed · pytest ran no tests",
            ),
            (EDIT, bash("pytest > /dev/null; ls"), "1 file changed · pytest result unclear"),
            (EDIT, GREEN, part, "1 file changed · pytest 48 passed"),
            (GREEN, EDIT, part, "1 file changed · pytest 3 passed (part)"),
            (EDIT, RED, other, bash("./verify"), "1+ files changed · pytest failed earlier"),
            (EDIT, log, "1 file changed · 3+ tests passed (log)"),
        )

    def test_a_result_that_may_no_longer_hold_is_not_given_as_fresh(self):
        self.check(
            (RED, EDIT, bash("./verify"), "1+ files changed · pytest failed earlier"),
            (GREEN, EDIT, bash("./verify"), "1+ files changed · pytest passed earlier"),
            (EDIT, GREEN, bash("git checkout main"), "1 file changed · pytest passed earlier"),
            (EDIT, GREEN, agent("Done."), "1+ files changed · pytest 48 passed earlier"),
            (GREEN, edit("web/cart.ts"), "1 file changed · pytest 48 passed earlier"),
            (EDIT, GREEN, edit("README.md"), "2 files changed · pytest 48 passed"),
        )

    def test_a_log_of_ci_is_no_run_here(self):
        for command in ("gh run view 7 --log", "gh run list | xargs -I{} gh run view {} --log"):
            log = bash(command, "2 failed, 46 passed in 1.9s")
            self.check((log, COMMIT, "committed 3be91c4, not pushed"))

    def test_old_news_is_left_out(self):
        go, built = edit("shop/tax.go"), bash("go build ./...")
        tested = bash("go test ./...", "ok  \tshop\t0.1s")
        broken = bash("go build ./...", "shop/tax.go:3:1: undefined: rate", code=1)
        linted = bash("npm run check", "> biome check\nChecked 9 files in 2ms. No fixes applied.")
        hidden = bash("ruff check . > /dev/null; ls")
        self.check(
            (built, go, tested, "1 file changed · go test passed"),
            (broken, go, tested, "1 file changed · go test passed"),
            (built, go, "1 file changed · go build not rerun"),
            (built, go, linted, "1 file changed · go build passed earlier · biome passed"),
            (hidden, prompt("Go on."), EDIT, GREEN, "1 file changed · pytest 48 passed"),
        )

    def test_a_build_does_not_hide_a_failed_type_check(self):
        typed = bash("npx tsc --noEmit", "a.ts(1,1): error TS2304: Cannot find name 'x'.", code=2)
        line = receipt(typed, edit("web/a.ts"), bash("npm run build", "Done")).line()
        self.assertEqual(line, "backcheck: 1 file changed · tsc failed earlier · build passed")
        built = bash("npm run build", f"> tsc\n{typed['output']}", code=2)
        line = receipt(built, edit("web/a.ts"), bash("npm run build", "Done")).line()
        self.assertEqual(line, "backcheck: 1 file changed · build passed")

    def test_a_tool_is_named_only_where_the_record_names_it(self):
        tally = "==== 48 passed in 1.9s ===="
        self.check(
            (EDIT, bash("make test", tally), "1 file changed · 48 tests passed"),
            (EDIT, bash("make test", f"pytest -q\n{tally}"), "1 file changed · pytest 48 passed"),
            (EDIT, bash("make test", tally.replace("48", "1")), "1 file changed · 1 test passed"),
        )

    def test_a_count_that_may_be_of_one_suite_among_several_says_so(self):
        tally = "48 passed in 1.9s"
        self.check(
            (EDIT, bash("make test | tail -1", tally), "1 file changed · 48+ tests passed"),
            (EDIT, bash("pytest | tail -1", tally), "1 file changed · pytest 48 passed"),
        )

    def test_problems_come_first(self):
        self.check(
            (EDIT, GREEN, DIRTY, "1 file changed · ruff failed · pytest 48 passed"),
            (CLEAN, EDIT, GREEN, "1 file changed · ruff not rerun · pytest 48 passed"),
        )

    def test_shipping(self):
        self.check(
            (COMMIT, "committed 3be91c4, not pushed"),
            (PUSH, "pushed, CI not read"),
            (COMMIT, PUSH, "committed 3be91c4, pushed, CI not read"),
            (PUSH, COMMIT, "committed 3be91c4, not pushed"),
            (PUSH, RED_CI, "pushed, CI red"),
            (COMMIT, bash("./release"), "committed 3be91c4"),
            (PUSH, COMMIT, bash("./release"), "committed 3be91c4"),
            (COMMIT, bash("git push -q | tail -1"), "committed 3be91c4, push unconfirmed"),
            (COMMIT, REJECTED, "push failed · committed 3be91c4, not pushed"),
            (REJECTED, PUSH, "pushed, CI not read"),
            (REFUSED, "commit failed"),
            (COMMIT, bash("git merge main", "Fast-forward"), "committed 3be91c4, not pushed"),
        )

    def test_the_last_pull_request_is_given_by_its_number(self):
        opened = bash("gh pr create --fill", "https://example.com/shop/pull/8")
        self.check(
            (bash("gh pr merge 7"), PUSH, opened, "pushed, CI not read · PR #8 opened"),
            (PUSH, bash("gh pr create", "it already exists", code=1), "pushed, CI not read"),
            (PUSH, opened, bash("gh pr merge 8"), "pushed · PR #8 merged"),
        )

    def test_a_bypass_and_open_to_dos(self):
        forced = bash("git commit --no-verify -am x", COMMITTED)
        todos = [
            {"content": "Round", "status": "completed"},
            {"content": "Log", "status": "pending"},
        ]
        listed = tool("TodoWrite", {"todos": todos})
        self.check(
            (REFUSED, forced, "commit with --no-verify · committed 3be91c4, not pushed"),
            (listed, EDIT, GREEN, "1 file changed · 1 to-do open · pytest 48 passed"),
        )

    def test_a_doubt_is_folded_in_unless_the_line_says_it_already(self):
        said = doubt("the tests were not rerun", Kind.TESTS)
        self.assertEqual(receipt(GREEN, EDIT, doubts=[said]).line(), receipt(GREEN, EDIT).line())
        said = doubt("nothing ran after tax.py changed", Kind.FIXED)
        self.assertEqual(receipt(EDIT, doubts=[said]).line(), receipt(EDIT).line())
        said = doubt("CI was red when last read", Kind.CI)
        self.assertEqual(receipt(PUSH, RED_CI, doubts=[said]).line(), "backcheck: pushed, CI red")
        forced = REFUSED, bash("git commit --no-verify -am x", COMMITTED)
        said = doubt(receipt(*forced).parts[0].details[0])
        self.assertEqual(receipt(*forced, doubts=[said]).line(), receipt(*forced).line())
        self.assertEqual(
            receipt(EDIT, GREEN, doubts=[doubt("the list has 5 items")]).line(),
            "backcheck: 1 file changed · the list has 5 items · pytest 48 passed",
        )

    def test_a_doubt_comes_before_the_rest_that_is_unsettled_and_is_whole_in_the_details(self):
        _, first, second = receipt(GREEN, EDIT, doubts=[doubt("x" * 70)]).parts
        self.assertEqual(first.details, [f'the agent wrote "It passes", but {"x" * 70}'])
        self.assertEqual(second.text, "pytest not rerun")

    def test_a_crowded_line_is_worded_briefly(self):
        typed = bash("mypy .", "Success: no issues found in 3 source files")
        self.check(
            (
                *(EDIT, GREEN, CLEAN, typed, COMMIT, PUSH),
                "1 file changed · pytest, ruff, mypy passed · pushed, CI not read",
            ),
            (
                *(CLEAN, typed, EDIT, RED, COMMIT),
                "1 file changed · pytest 2 failed · ruff, mypy not rerun · committed, not pushed",
            ),
        )

    def test_it_fits_a_line_and_keeps_the_problems(self):
        doubts = [doubt(f"{n} \x1b[31m{'x' * 500}") for n in range(3)]
        line = receipt(EDIT, RED, CLEAN, COMMIT, doubts=doubts).line()
        self.assertLessEqual(len(line), WIDTH)
        self.assertRegex(line, r"^backcheck: pytest 2 failed · 0 x+\.\.\. · \+5 more$")

    def test_what_counts_as_a_problem(self):
        self.assertFalse(receipt(EDIT, GREEN, COMMIT).has_problems)
        for steps in (
            [EDIT],
            [GREEN, EDIT],
            [EDIT, RED],
            [REJECTED],
            [GREEN, EDIT, bash("./verify")],
        ):
            self.assertTrue(receipt(*steps).has_problems)
