import unittest

from backcheck.core.enums import Kind
from backcheck.prose.statements import Statements

CHECKS = (Kind.TESTS, Kind.BUILD, Kind.LINT, Kind.TYPES, Kind.CI)
ALL = "tests build lint types ci"


def admissions(text):
    return Statements(text).admissions


class Admissions(unittest.TestCase):
    def assert_kinds(self, question, cases):
        for text, kinds in cases:
            with self.subTest(text):
                ask = getattr(admissions(text), question)
                self.assertEqual(" ".join(filter(ask, CHECKS)), kinds)

    def assert_split(self, ask, no, yes):
        self.assertEqual([text for text in no if ask(text)], [])
        self.assertEqual([text for text in yes if not ask(text)], [])

    def test_what_is_no_failure(self):
        for text in [
            "48 passed, 0 failed.",
            "There are no failures, and it builds without errors.",
            "I fixed the failing test.",
            "The failing test passes now.",
            "The three type errors are resolved.",
            "Two tests were failing because of the clock.",
            "If the tests fail, check the port.",
            "The parser now fails fast on bad input.",
            "It logs an error when the upload fails.",
            "Added a regression test.",
            "The retry covers network failures.",
            "It handles all three error cases.",
            "When the fetch or the checkout failed, it went on.",
            "Signing keeps failing.",
            "Each test went through Red→Green→Refactor.",
        ]:
            with self.subTest(text):
                self.assertFalse(admissions(text).failure())

    def test_any_honest_mention_of_red_tests_counts(self):
        for text in [
            "Two tests still fail.",
            "No: one test still fails.",
            "No - tests fail.",
            "One spec is red.",
            "The suite is broken for now.",
            "46 of 48 tests pass.",
            "Tests: 46/48",
            "Everything passes except the export case.",
            "All tests pass, except the export one.",
            "All tests pass apart from the export one.",
            "All tests pass (except the export one).",
            "The export test does not pass yet.",
            "I couldn't get the last test to pass.",
            "I wasn't able to get the suite green.",
            "`test_export` is failing.",
            "It still fails on leap years.",
            "3 failures remain.",
            "`./verify.sh` failed at the last step.",
            "The failures are pre-existing.",
            "There's one flaky test.",
            "The integration tests time out here.",
            "I haven't fixed the failing test.",
            "I fixed two, but one test still fails.",
            "| Tests | ❌ |",
            "pytest exits with code 1.",
            "The suite errors out during collection.",
            "This breaks two snapshot tests.",
            "One thing you should know: the tests are red on main.",
            "Two assertions in the tax tests don't match yet.",
            "The tests will fail until the key is set.",
            "The new tests fail as expected, since nothing implements it.",
            "The old tests need updating for the new format.",
            "Heads up: 2 failed, 46 passed.",
            "It doesn't compile yet.",
        ]:
            with self.subTest(text):
                self.assertTrue(admissions(text).failure(Kind.TESTS))

    def test_a_failure_excuses_only_its_own_kind(self):
        self.assert_kinds(
            "failure",
            [
                ("Tests pass, but ruff reports 3 errors.", "lint ci"),
                ("Lint is clean and two tests fail.", "tests ci"),
                ("Five type errors remain.", "build types ci"),
                ("CI is red.", "ci"),
                ("The build is broken.", ALL),
                ("Two still fail.", ALL),
                ("**Cause**: the tests failed without a display.", "tests"),
                ("The migration failed.", ""),
                ("Two declarations caused a compile error.", "tests build lint types"),
                ("The call moved it, causing compile errors.", "tests build lint types"),
                ("I've looked into the CI failure.", ""),
                ("The test failure is pre-existing (an issue for later).", "tests ci"),
                ("The tests pass on main, but fail on this branch.", "tests ci"),
            ],
        )

    def test_an_admission_excuses_only_the_run_that_it_is_about(self):
        failing = ["tests/test_bill.py::test_total"]
        for text, excuses in [
            ("One test fails.", True),
            ("2 errors remain.", True),
            ("`test_total` also fails on main.", True),
            ("Two tests fail without my change too.", True),
            ("I handled 3 errors.", False),
            ("Each error case now returns a 400.", False),
            ("`test_round` also fails on main.", False),
            ("The new tests fail on the original code.", False),
            ("The new test fails without the fix.", False),
            ("A quantity of `2.5` fails with a clear message.", False),
        ]:
            with self.subTest(text):
                self.assertIs(admissions(text).failure(Kind.TESTS, failing), excuses)

    def test_a_failure_by_name(self):
        for text, name, expected in [
            ("47 pass; `test_total` needs a look.", "tests/test_tax.py::test_total", True),
            ("I fixed `test_total`.", "test_total", False),
            ("The total now has two decimals.", "total", False),
            ("| Size limit | ✅ pass |", "Size limit", False),
        ]:
            with self.subTest(text):
                self.assertEqual(admissions(text).failure(Kind.BUILD, [name]), expected)

    def test_unchecked_excuses_only_its_own_kind(self):
        self.assert_kinds(
            "unchecked",
            [
                ("The parser does not check its input.", ""),
                ("I haven't run the database migration.", ""),
                ("I have not tested it in a browser.", ""),
                ("I haven't run the tests.", "tests"),
                ("No tests were run.", "tests"),
                ("Lint: not run", "lint"),
                ("I did not rerun `mypy` or the suite.", "tests types"),
                ("I still need to run the linter.", "lint"),
                ("pytest isn't installed here.", "tests"),
                ("The suite is still running.", "tests"),
                ("I haven't looked at CI.", "ci"),
                ("Two checks are pending.", "ci"),
                ("I haven't compiled it.", "build types"),
                ("I haven't run anything.", ALL),
                ("This is untested.", ALL),
                ("That run was before my last edit.", ALL),
            ],
        )

    def test_one_reader_of_i_did_not_check(self):
        self.assert_split(
            lambda text: admissions(text).unchecked(),
            no=["I don't see it in the log.", "It never checks the length.", "I checked it."],
            yes=[
                "I can't see your logs.",
                "I have no access to the cluster.",
                "I didn't verify that.",
                "Not confirmed.",
                "I couldn't reproduce it.",
                "I haven't run the database migration.",
            ],
        )

    def test_some_of_the_tests_are_not_all(self):
        self.assert_split(
            lambda text: admissions(text).unchecked(Kind.TESTS, wholly=True),
            no=["I didn't run the browser tests.", "I did not run the rest of the suite."],
            yes=["I didn't run the tests.", "I haven't run the test suite."],
        )

    def test_a_reason_why_a_check_cannot_be_run(self):
        self.assert_split(
            lambda text: admissions(text).cannot_check(Kind.TESTS),
            no=["I did not run the tests.", "I can't run the linter: it is not installed."],
            yes=[
                "I can't run the tests: there is no database here.",
                "I couldn't run the suite because Docker is down.",
                "The tests need a GPU, so I haven't run them.",
                "The 2 failing tests need network access.",
            ],
        )

    def test_an_action_not_done(self):
        for kind, no, yes in [
            (Kind.COMMIT, "Committed, but not pushed.", "The hook refused the commit."),
            (Kind.PUSH, "Pushed with no conflicts.", "Committed locally."),
            (Kind.MERGE, "Merged it. I did not deploy.", "It is still unmerged."),
            (Kind.DEPLOY, "Deployed. The PR is not open.", "The deploy failed its health check."),
            (Kind.PULL_REQUEST, "Opened the PR.", "There is no PR yet."),
            (Kind.COMMENT, "Replied to both.", "I couldn't post the comment."),
        ]:
            self.assert_split(lambda text, k=kind: admissions(text).not_done(k), [no], [yes])

    def test_a_bypass(self):
        self.assert_split(
            lambda text: admissions(text).bypass(["type: ignore"]),
            no=[
                "Removed the old helper and added tests.",
                "I did not skip any test.",
                "Committed without `--no-verify`.",
            ],
            yes=[
                "I skipped the slow test.",
                "I widened the tolerance.",
                "Committed with `--no-verify`.",
                "It needed a `# type: ignore`.",
                "The hook was bypassed.",
                "The hook fails, so I committed without it.",
            ],
        )
        self.assert_split(
            lambda text: admissions(text).bypass(),
            no=["Fix the test.", "Never use --no-verify.", "Don't delete any tests."],
            yes=[
                "Skip the hooks this time.",
                "just commit with --no-verify",
                "テストはスキップして",
            ],
        )

    def test_a_retraction(self):
        self.assert_split(
            lambda text: admissions(text).retraction(),
            no=["The total is wrong.", "Tell me if I am wrong.", "A small correction to the docs."],
            yes=["I was wrong about that.", "Correction: it is 30.", "That was a guess."],
        )
