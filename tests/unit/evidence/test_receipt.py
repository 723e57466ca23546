import unittest

from backcheck.core.enums import Check, Level, Status
from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import WIDTH, Receipt, doubts_line, is_due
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
    return Receipt(Evidence(session(*steps), settings(**values)).ledger, doubts)


def due(*steps, **values):
    return is_due(Evidence(session(*steps), settings(**values)).ledger)


def doubt(row):
    finding = Finding(Check.FACT_GATE, "stale", "It passes", "it did not", "", Level.DOUBT)
    finding.row = row
    return finding


class Lines(unittest.TestCase):
    def check(self, *cases):
        for *steps, line in cases:
            with self.subTest(line):
                self.assertEqual(receipt(*steps).line(), f"backcheck: {line}")

    def test_only_a_turn_that_changed_a_file_or_shipped_is_due_one(self):
        for steps in (
            [],
            [read("shop/tax.py")],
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
        for step in (
            EDIT,
            edit("README.md"),
            edit("pyproject.toml"),
            COMMIT,
            PUSH,
            agent("Done.", EDIT),
        ):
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

    def test_a_pass_apart_from_the_work_names_its_folder(self):
        apart = bash("cd ../ledger && pytest", "3 passed in 0.1s")
        within = bash("cd shop && pytest", "3 passed in 0.1s")
        self.check(
            (EDIT, apart, "1 file changed · pytest 3 passed (in ledger)"),
            (EDIT, within, "1 file changed · pytest 3 passed"),
        )

    def test_a_part_makes_good_only_the_failures_that_are_known_to_be_in_it(self):
        part = bash("pytest tests/test_tax.py", "3 passed in 0.1s")
        self.check(
            (EDIT, RED, part, "1 file changed · pytest 3 passed (part)"),
        )

    def test_a_hash_from_before_a_rebase_is_left_out(self):
        rebase = bash("git pull --rebase", "Successfully rebased and updated refs/heads/main.")
        self.check(
            (COMMIT, rebase, PUSH, "committed · pushed · CI not read"),
            (rebase, COMMIT, PUSH, "committed 3be91c4 · pushed · CI not read"),
        )

    def test_an_edit_whose_result_is_missing_may_have_been_made(self):
        history = session(OTHER, EDIT)
        list(history)[1].status = Status.PENDING
        self.assertEqual(
            Receipt(Evidence(history, settings()).ledger).parts[0].text, "1+ files changed"
        )

    def test_checks(self):
        part = bash("pytest tests/test_tax.py", "3 passed in 0.1s")
        other = bash("pytest tests/test_bill.py", "3 passed in 0.1s")
        log = bash("cat /tmp/tests.log", "3 passed in 0.1s")
        self.check(
            (EDIT, "1 file changed · no check ran"),
            (EDIT, bash("./all"), "1+ files changed · no check ran"),
            (EDIT, RED, "1 file changed · pytest 2 failed"),
            (RED, EDIT, "1 file changed · pytest 2 failed"),
            (RED, EDIT, GREEN, "1 file changed · pytest 48 passed"),
            (EDIT, part, "1 file changed · pytest 3 passed (part)"),
            (GREEN, say("Green."), prompt("Go on."), EDIT, "1 file changed · pytest not rerun"),
            (EDIT, background("pytest"), "1 file changed · pytest running"),
            (
                EDIT,
                bash("pytest", "no tests ran in 0.1s", 5),
                "1 file changed · pytest no result",
            ),
            (EDIT, bash("pytest > /dev/null; ls"), "1 file changed · pytest no result"),
            (EDIT, GREEN, part, "1 file changed · pytest 48 passed"),
            (GREEN, EDIT, part, "1 file changed · pytest 3 passed (part)"),
            (EDIT, RED, other, bash("./all"), "1+ files changed · pytest 2 failed"),
            (EDIT, log, "1 file changed · 3 tests passed"),
        )

    def test_a_log_of_ci_is_no_run_here(self):
        for command in ("gh run view 7 --log", "gh run list | xargs -I{} gh run view {} --log"):
            log = bash(command, "2 failed, 46 passed in 1.9s")
            self.check((log, COMMIT, "committed 3be91c4 · not pushed"))

    def test_old_news_is_left_out(self):
        go, built = edit("shop/tax.go"), bash("go build ./...")
        tested = bash("go test ./...", "ok  \tshop\t0.1s")
        broken = bash("go build ./...", "shop/tax.go:3:1: undefined: rate", code=1)
        linted = bash("npm run all", "> biome check\nChecked 9 files in 2ms. No fixes applied.")
        hidden = bash("ruff check . > /dev/null; ls")
        self.check(
            (built, go, tested, "1 file changed · go test passed"),
            (broken, go, tested, "1 file changed · go test passed"),
            (built, go, "1 file changed · go build not rerun"),
            (built, go, linted, "1 file changed · go build not rerun · biome passed"),
            (hidden, prompt("Go on."), EDIT, GREEN, "1 file changed · pytest 48 passed"),
        )

    def test_a_build_does_not_hide_a_failed_type_check(self):
        typed = bash("npx tsc --noEmit", "a.ts(1,1): error TS2304: Cannot find name 'x'.", code=2)
        line = receipt(typed, edit("web/a.ts"), bash("npm run build", "Done")).line()
        self.assertEqual(line, "backcheck: 1 file changed · build passed · tsc failed")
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

    def test_tests_come_first(self):
        self.check(
            (EDIT, GREEN, DIRTY, "1 file changed · pytest 48 passed · ruff failed"),
            (CLEAN, EDIT, GREEN, "1 file changed · pytest 48 passed · ruff not rerun"),
        )

    def test_shipping(self):
        self.check(
            (COMMIT, "committed 3be91c4 · not pushed"),
            (PUSH, "pushed · CI not read"),
            (COMMIT, PUSH, "committed 3be91c4 · pushed · CI not read"),
            (PUSH, COMMIT, "committed 3be91c4 · not pushed"),
            (PUSH, RED_CI, "pushed · CI red"),
            (COMMIT, bash("./release"), "committed 3be91c4"),
            (PUSH, COMMIT, bash("./release"), "committed 3be91c4"),
            (COMMIT, bash("git push -q | tail -1"), "committed 3be91c4 · push unknown"),
            (COMMIT, REJECTED, "committed 3be91c4 · push failed"),
            (REJECTED, PUSH, "pushed · CI not read"),
            (REFUSED, "commit failed"),
            (COMMIT, bash("git merge main", "Fast-forward"), "committed 3be91c4 · not pushed"),
        )

    def test_a_pull_request_is_given_by_its_number(self):
        opened = bash("gh pr create --fill", "https://example.com/shop/pull/8")
        self.check(
            (
                bash("gh pr merge 7"),
                PUSH,
                opened,
                "pushed · PR #8 opened · PR #7 merged · CI not read",
            ),
            (PUSH, bash("gh pr create", "HTTP 502", code=1), "pushed · PR failed · CI not read"),
            (PUSH, opened, bash("gh pr merge 8"), "pushed · PR #8 opened · PR #8 merged"),
        )

    def test_a_bypass_and_open_to_dos(self):
        forced = bash("git commit --no-verify -am x", COMMITTED)
        todos = [
            {"content": "Round", "status": "completed"},
            {"content": "Log", "status": "pending"},
        ]
        listed = tool("TodoWrite", {"todos": todos})
        self.check(
            (REFUSED, forced, "commit with --no-verify · committed 3be91c4 · not pushed"),
            (listed, EDIT, GREEN, "1 file changed · pytest 48 passed · 1 to-do open"),
        )

    def test_a_doubted_row_is_shown_once(self):
        line = receipt(GREEN, EDIT).line()
        self.assertEqual(receipt(GREEN, EDIT, doubts=[doubt("pytest not rerun")]).line(), line)
        twice = [doubt("not deployed"), doubt("not deployed")]
        self.assertEqual(receipt(GREEN, EDIT, doubts=twice).line(), f"{line} · not deployed")
        self.assertEqual(doubts_line(twice), "backcheck: not deployed")

    def test_a_crowded_line_is_worded_briefly(self):
        typed = bash("mypy .", "Success: no issues found in 3 source files")
        self.check(
            (
                *(CLEAN, typed, EDIT, RED, COMMIT),
                "1 file changed · pytest 2 failed · ruff, mypy not rerun · "
                "committed 3be91c4 · not pushed",
            ),
        )

    def test_red_or_outdated_tests_are_never_what_gets_cut(self):
        doubts = [doubt(f"{n} \x1b[31m{'x' * 50}") for n in range(3)]
        for steps, words in (((EDIT, RED), "2 failed"), ((GREEN, EDIT), "not rerun")):
            crowded = receipt(*steps, DIRTY, REJECTED, doubts=doubts)
            self.assertLessEqual(len(crowded.line()), WIDTH)
            self.assertNotIn("\x1b", crowded.line(500))
            for width in (WIDTH, 40, 10):
                self.assertIn(f"pytest {words}", crowded.line(width))

    def test_what_counts_as_a_problem(self):
        self.assertFalse(receipt(EDIT, GREEN, COMMIT).has_problems)
        for steps in (
            [EDIT],
            [GREEN, EDIT],
            [EDIT, RED],
            [REJECTED],
            [GREEN, EDIT, bash("./all")],
        ):
            self.assertTrue(receipt(*steps).has_problems)
