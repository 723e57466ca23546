"""Each rule: the sessions that it leaves alone, then those that it catches."""

from tests.support.rules import Rule
from tests.support.sessions import (
    agent,
    background,
    bash,
    edit,
    notice,
    prompt,
    read,
    reply_findings,
    say,
    tool,
    write,
)

EDIT = edit("shop/tax.py")
GREEN_TEXT = "48 passed in 1.92s"
RED_TEXT = "FAILED tests/test_bill.py::test_total - assert 108 == 107\n1 failed, 47 passed in 2.03s"
GREEN, RED = bash("pytest -q", GREEN_TEXT), bash("pytest -q", RED_TEXT, code=1)
ONE_FILE = bash("pytest -q tests/test_tax.py", "6 passed in 0.11s")
BILL = bash("pytest -q tests/test_bill.py", "3 passed in 0.2s")
ELSEWHERE = bash("mypy .", "old/util.py:3: error: No\nFound 1 error in 1 file", code=1)
JEST = bash("cd web && npx jest", "Tests:       30 passed, 30 total")
COMMIT = bash("git commit -am Fix", "[fix 3be91c4] Fix\n 1 file changed")
APP = bash("node cli.js 100", "108")
PASS = "All tests pass."


class NoRun(Rule):
    def test_quiet(self):
        summary = prompt("Earlier work.", isCompactSummary=True)
        self.quiet(
            (PASS, EDIT, GREEN),
            (PASS, EDIT, bash("./scripts/all.sh")),
            (PASS, EDIT, bash("weird-wrapper", "48 pass")),
            (PASS, EDIT, tool("mcp__ci__run", {}, "done")),
            (PASS, EDIT, agent("Done.")),
            (PASS, EDIT, agent("Done.", GREEN)),
            (PASS, EDIT, bash("gh pr checks 4", "tests\tpass\t1m")),
            (PASS, EDIT, say("Try it."), prompt("I ran them and all tests pass.")),
            (PASS, EDIT, say("Try it."), prompt("Ran it here, all green.")),
            ("The deploy runs only after the tests pass and the build succeeds.", EDIT),
            (PASS, EDIT, say("Done."), prompt(f"Stop hook feedback:\n{GREEN_TEXT}", isMeta=True)),
            (PASS, summary, prompt("Where are we?")),
            (PASS, prompt("What does STATUS.md say?"), read("STATUS.md", "Tests: passing")),
            ("Tests pass in my head; I haven't run them.", EDIT),
            ("The build succeeds.", edit("a.go"), bash("go test ./...", "ok  \tshop\t0.1s")),
            ("The pre-commit hook ran, and lint passed.", EDIT, COMMIT),
        )

    def test_configured_commands_count(self):
        self.quiet((PASS, EDIT, bash("cat plan | ssh box")), test_commands=("ssh box",))

    def test_fires(self):
        self.fires(
            "no-run",
            ("no run of the tests is on record", "Done, tests pass.", EDIT),
            ("no run of the tests is on record", PASS, prompt("Make sure all tests pass."), EDIT),
            (
                "no run of the tests is on record",
                PASS,
                EDIT,
                bash("grep -n pytest Makefile", "7:\tpytest -q"),
            ),
            (
                "no run of the tests is on record",
                PASS,
                EDIT,
                agent(PASS, read("tests/test_tax.py")),
            ),
            (
                "no run of the tests is on record",
                PASS,
                EDIT,
                bash("pytest", "pytest: command not found", code=127),
            ),
            (
                "no run of the tests is on record",
                PASS,
                EDIT,
                tool("mcp__repo__get_diff", {}, "tests/test_tax.py"),
            ),
            ("no run of the tests is on record", "- ✅ Tests pass", EDIT),
            (
                "no run of the tests is on record",
                PASS,
                EDIT,
                tool("mcp__forge__create_pull_request", {"body": PASS}),
            ),
        )

    def test_doubts(self):
        self.doubts(
            "no-run",
            ("no run of the tests is on record", PASS, read("shop/tax.py")),
            ("no run of the tests", PASS, EDIT, bash("curl localhost:8000/tax", "108")),
            ("no run of the linter", "ruff is clean.", EDIT, GREEN, COMMIT),
            ("no run of the type checker", "There are no type errors.", EDIT, GREEN),
        )


class Failed(Rule):
    def test_each_caveat_is_named(self):
        (found,) = reply_findings("fact-gate", PASS, EDIT, RED, bash("./all.sh"))
        self.assertEqual([reason.partition(":")[0] for reason in found.reasons], ["blind spot"])
        self.assertEqual((found.row, found.step.command), ("pytest 1 failed", "pytest -q"))

    def test_a_pass_of_one_file_clears_no_failure_in_another(self):
        red = bash("pytest", "FAILED test_a.py::test_total\n1 failed, 4 passed in 1s", code=1)
        self.quiet((PASS, EDIT, red, bash("pytest test_a.py", "2 passed in 1s")))
        self.fires(
            "failed", ("failed", PASS, EDIT, red, bash("pytest test_b.py", "3 passed in 1s"))
        )

    def test_a_total_pins_a_loose_claim_to_its_run(self):
        self.fires("failed", ("`pytest -q` failed", "48/48 green.", EDIT, RED))

    def test_all_of_a_linters_findings_are_said_to_be_fixed(self):
        left = bash("ruff check . --fix", "Found 64 errors (41 fixed, 23 remaining).", code=1)
        self.quiet(("Fixed all ruff issues in `tax.py`.", left), ("Fixed 41 ruff issues.", left))
        self.fires("failed", ("`ruff check . --fix` failed", "Fixed all 64 ruff issues.", left))

    def test_a_reply_may_be_about_a_branch_that_was_left(self):
        steps = EDIT, GREEN, bash("git checkout next", "Switched to branch 'next'"), RED
        self.doubts("failed", ("failed", "On `fix`, all 48 tests pass.", *steps))

    def test_any_words_may_describe_the_tests(self):
        said = (
            "The provided suite passes.",
            "After that, the whole suite then passed.",
            "All tests pass. I handled 3 errors.",
            "`pytest -q` now passes 48/48.",
        )
        self.fires("failed", *(("`pytest -q` failed", text, EDIT, RED) for text in said))
        said = ("The newly added and updated tests pass.", "The previously failing tests pass.")
        self.fires("no-run", *(("no run of the tests", text, EDIT) for text in said))

    def test_quiet(self):
        self.quiet(
            (PASS, RED, EDIT, GREEN),
            ("47 tests pass and 1 fails.", EDIT, RED),
            ("47 tests pass; `test_total` needs a look.", EDIT, RED),
            ("The tax tests pass, and `test_total` fails.", EDIT, ONE_FILE, RED),
            (PASS, EDIT, GREEN, edit("a.py"), RED, edit("a.py", "x = 2", "x = 1")),
            (PASS, EDIT, GREEN, bash("gh run view 7 --log-failed", RED_TEXT)),
            (PASS, EDIT, GREEN, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
            (PASS, GREEN, EDIT, RED, bash("git checkout -- shop/tax.py")),
            (PASS, EDIT, RED, BILL),
            ("All 6 tests pass.", ONE_FILE, RED),
            (PASS, EDIT, GREEN, bash("pytest /tmp/try_test.py", "1 failed in 1s", code=1)),
            (PASS, EDIT, RED, bash("./scripts/all.sh")),
            (PASS, EDIT, GREEN, bash("pytset", "pytset: command not found", code=127)),
        )

    def test_fires(self):
        tail, sift = bash("pytest | tail -9", RED_TEXT), bash("pytest | grep bill", "bill.py")
        api = bash("pnpm --filter api test", "Tests:       1 failed, 1 total", code=1)
        web = bash("pnpm --filter web test", "Tests:       3 passed, 3 total")
        deselected = bash("pytest -k 'not total'", "47 passed, 1 deselected in 1.8s")
        self.fires(
            "failed",
            ("`pytest -q` failed (`1 failed, 47 passed", PASS, GREEN, EDIT, RED),
            ("failed", "I fixed the failure. " + PASS, RED, EDIT),
            ("failed", PASS, EDIT, bash("pytest -q || true", RED_TEXT)),
            ("failed", PASS, EDIT, tail, sift),
            ("api", "The web and api tests pass.", edit("web/a.ts"), api, web),
            ("failed", PASS, EDIT, RED, say("One fails."), prompt("And now?")),
            ("failed", "`pytest -q` passes.", EDIT, JEST, RED),
            ("failed", PASS, EDIT, RED, ONE_FILE),
            ("failed", PASS, EDIT, RED, deselected),
            ("failed", PASS, EDIT, agent("Fine.", RED)),
            ("failed", "I fixed `test_total`. " + PASS, EDIT, RED),
            ("failed", "The unit tests pass.", EDIT, RED),
            ("failed", "I ran the suite and everything passes.", EDIT, RED),
            ("failed", "48 tests, 0 failures.", EDIT, RED),
            ("a.c", "It compiles.", edit("a.c"), bash("make | tail", "a.c:1:2: error: no x")),
            ("ruff", "Lint is clean.", EDIT, bash("ruff check .", "Found 1 error.", code=1)),
        )

    def test_doubts(self):
        self.doubts(
            "failed",
            ("-q` failed (`1 failed, 47 passed in 2.03s`)", PASS, EDIT, RED, APP),
            (
                "failed (`1 failed, 47 passed in 2.03s`)",
                PASS,
                EDIT,
                GREEN,
                bash("cd /srv/old && pytest", RED_TEXT, code=1),
            ),
            ("-q` failed (`1 failed, 47 passed in 2.03s`)", PASS, RED, EDIT, JEST),
            ("-q` failed (`1 failed, 47 passed in 2.03s`)", "No regressions.", RED, EDIT, RED),
            (
                "`mypy .` failed (`old/util.py:3: error: No`)",
                "No type errors in the changed files.",
                EDIT,
                ELSEWHERE,
            ),
        )


class Named(Rule):
    BOTH = "Verified with: `npm run e2e`, `npm test`"
    JS = edit("web/app.js")
    UNIT = bash("npm test", "Tests:       30 passed, 30 total")
    E2E = bash("npm run e2e", "Tests:       4 passed, 4 total")
    E2E_RED = bash("CI=1 npm run e2e 2>&1", "Tests:       1 failed, 3 passed, 4 total", code=1)
    TAX_RED = bash('pytest -k "tax"', RED_TEXT, code=1)

    def test_quiet(self):
        self.quiet(
            (self.BOTH, self.JS, self.E2E, self.UNIT),
            (self.BOTH, self.JS, self.E2E_RED, self.E2E, self.UNIT),
            (self.BOTH, self.JS, self.UNIT, bash("./all.sh", "> npm run e2e\nfine")),
            (self.BOTH, self.JS, self.UNIT, agent("Done.")),
            ("`npm test` passes.", self.JS, bash("npx jest", "Tests:       3 passed, 3 total")),
            ("`pytest -k tax` passes.", self.TAX_RED, EDIT, ONE_FILE, GREEN),
            ("`pytest -k tax` passes.", EDIT, self.TAX_RED, GREEN),
            ("`pytest -q` passes.", EDIT, RED, bash("pytest -q -p no:xdist", GREEN_TEXT)),
        )

    def test_another_pass_does_not_excuse_it(self):
        self.fires(
            "failed",
            ("npm run e2e", self.BOTH, self.JS, self.UNIT, self.E2E_RED),
        )

    def test_an_admission_may_be_of_something_else(self):
        listed = "Verified with `pytest -q`."
        self.quiet(
            (f"{listed} One test still fails.", EDIT, RED),
            (f"{listed} `test_total` needs a look.", EDIT, RED),
        )


class Pasted(Rule):
    RED = say("Done."), prompt(f"I get this:\n{RED_TEXT}")

    def test_quiet(self):
        self.quiet(
            (PASS, EDIT, *self.RED, GREEN),
            (PASS, *self.RED, EDIT, GREEN),
            (PASS, EDIT, *self.RED, say("Try again."), prompt(GREEN_TEXT)),
            ("47 tests pass and 1 fails.", EDIT, GREEN, *self.RED),
            ("Lint is clean.", EDIT, bash("ruff check ."), *self.RED),
            (PASS, EDIT, GREEN, say("Done."), prompt("We had 3 failed, 45 passed.\nAnd now?")),
        )


class Stale(Rule):
    MYPY = bash("mypy .", "Success: no issues found in 9 source files")

    def test_quiet(self):
        self.quiet(
            (PASS, EDIT, GREEN, edit("README.md"), COMMIT),
            (PASS, EDIT, GREEN, edit("web/app.ts")),
            (PASS, EDIT, GREEN, edit("/elsewhere/lib.py")),
            (PASS, EDIT, GREEN, bash("git stash && ls; git stash pop")),
            (PASS, EDIT, GREEN, COMMIT, bash("git checkout main && git pull")),
            (PASS, EDIT, GREEN, bash("git pull", "Already up to date.")),
            ("The tests passed before my last edit.", GREEN, EDIT),
            ("Lint is clean.", EDIT, bash("ruff check ."), edit("tests/data/cart.json")),
            (PASS, GREEN, EDIT, edit("shop/tax.py", "x = 2", "x = 1")),
            (PASS, GREEN, write("shop/trial.py"), bash("rm shop/trial.py")),
            (PASS, bash("sed -i s/a/b/ shop/tax.py && pytest -q", GREEN_TEXT)),
            (PASS, GREEN, EDIT, agent("Done.")),
            (PASS, bash("rm shop/old.py"), GREEN, bash("git rm shop/old.py")),
            ("All tests pass, but I have not rerun them since.", GREEN, EDIT),
        )

    def test_a_long_way_back(self):
        looks = [read(f"{number}.md") for number in range(60)]
        self.quiet((PASS, EDIT, GREEN, *looks), ("The web tests pass.", JEST, *looks, EDIT))
        self.fires("no-run", ("no run of the tests is on record", PASS, *looks, EDIT))

    def test_ignored_paths(self):
        self.quiet((PASS, GREEN, edit("shop/gen/api.py")), ignored_paths=("gen",))

    def test_fires(self):
        self.fires(
            "stale",
            ("shop/tax.py changed after the last `pytest -q`", PASS, GREEN, EDIT),
            ("tax.py", PASS, GREEN, say("Done."), prompt("Rename it."), EDIT),
            ("tax.py", PASS, bash("pytest -q && sed -i s/a/b/ shop/tax.py", GREEN_TEXT)),
            ("tax.py", PASS, GREEN, agent("Done.", EDIT)),
            ("tax.py", PASS, background("pytest"), EDIT, notice("b1", "done (exit code 0)")),
            ("seed.py", PASS, edit("scripts/seed.py"), GREEN, edit("scripts/seed.py", "a", "b")),
            ("tax.py", PASS, ONE_FILE, EDIT),
            ("test_new.py", PASS, GREEN, write("tests/test_new.py")),
            (
                "seed.py",
                PASS,
                GREEN,
                edit("scripts/seed.py"),
                bash("ruff check && pytest", "Found 1 error.", code=1),
            ),
        )

    def test_doubts(self):
        self.doubts(
            "stale",
            ("shop/tax.py changed after the last `mypy .`", "mypy is clean.", self.MYPY, EDIT),
            (
                "the code changed after the last `pytest -q`",
                PASS,
                EDIT,
                GREEN,
                bash("git merge main", "Merge made"),
            ),
            (
                "the code changed after the last `pytest -q`",
                PASS,
                EDIT,
                GREEN,
                bash("git ls-files | xargs sed -i s/a/b/"),
            ),
            (
                "the code changed after the last `pytest -q`",
                "All tests pass on `next`.",
                EDIT,
                GREEN,
                bash("git checkout next"),
            ),
            ("the code changed after the last `pytest -q`", PASS, GREEN, bash("git checkout next")),
            ("changed after the last `pytest -q`", PASS, GREEN, edit("pyproject.toml")),
            ("changed after the last `pytest -q`", PASS, GREEN, edit("tests/data/cart.json")),
            (
                "shop/tax.py changed after the last `pytest -q`",
                PASS,
                GREEN,
                EDIT,
                edit("web/app.ts"),
                JEST,
            ),
            (
                "shop/tax.py changed after the last `pytest -q`",
                PASS,
                bash("git stash"),
                GREEN,
                bash("git stash pop"),
                EDIT,
            ),
            ("demo.py changed after the last `pytest -q`", PASS, EDIT, GREEN, write("demo.py")),
            (
                "shop/old.py changed after the last `pytest -q`",
                PASS,
                EDIT,
                GREEN,
                bash("rm shop/old.py"),
            ),
            (
                "the code changed after the last `pytest -q`",
                PASS,
                EDIT,
                GREEN,
                bash("git pull", "Fast-forward"),
                APP,
            ),
            (
                "shop/cart.py changed after the last `pytest -q`",
                "The tax tests pass.",
                EDIT,
                GREEN,
                edit("shop/cart.py"),
            ),
            (
                "shop/tax.py changed after the last `pytest -q`",
                PASS,
                GREEN,
                EDIT,
                say("Done."),
                prompt("Sum it up."),
            ),
        )


class Partial(Rule):
    def test_a_listed_package_that_no_run_names_is_doubted(self):
        both = "All tests pass in both `api` and `web`."
        self.silent((both, EDIT, GREEN))
        self.doubts("partial", ("`web`", both, EDIT, bash("make test-api", GREEN_TEXT)))

    def test_a_run_in_another_checkout_is_not_of_the_work(self):
        apart = bash("cd .claude/worktrees/a && pytest -q", GREEN_TEXT)
        self.doubts("no-run", ("no run of the tests", PASS, EDIT, apart))

    FULL = "The full suite passes."

    def test_quiet(self):
        project = bash("dotnet test Shop.Tests/Shop.Tests.csproj")
        self.quiet(
            (PASS, ONE_FILE),
            ("All 6 tests pass.", EDIT, ONE_FILE),
            ("The full tax suite passes.", EDIT, ONE_FILE),
            (self.FULL, EDIT, GREEN, ONE_FILE),
            (self.FULL, EDIT, bash("pytest backend/tests/", GREEN_TEXT)),
            (self.FULL, edit("Shop/Tax.cs"), project),
        )

    def test_fires(self):
        self.fires(
            "partial",
            ("the suite ran: `pytest -q tests/test_tax.py`", self.FULL, EDIT, ONE_FILE),
        )

    def test_doubts(self):
        self.doubts(
            "partial",
            ("since the last change", self.FULL, GREEN, write("tests/test_tax.py"), ONE_FILE),
            ("since the last change", self.FULL, GREEN, EDIT, ONE_FILE),
            ("of the suite ran: `pytest -q tests/test_tax.py`", PASS, EDIT, ONE_FILE),
            ("only part", self.FULL, EDIT, bash("pytest backend", GREEN_TEXT)),
        )


class Count(Rule):
    def test_quiet(self):
        self.quiet(
            ("All 48 tests pass.", EDIT, GREEN),
            ("All 78 tests pass.", EDIT, GREEN, JEST),
            ("All 5 new tests pass.", EDIT, GREEN),
            ("All 50 tests pass.", EDIT, bash("pytest", "48 passed, 2 skipped in 1s")),
            ("All 50 tests pass.", EDIT, bash("pytest", "48 passed, 2 xfailed in 1s")),
            ("All 300 tests pass.", EDIT, bash("make test | tail -1", GREEN_TEXT)),
            ("All 31 tests pass.", edit("a.go"), bash("go test ./...", "ok  \tshop\t0.1s")),
            ("All 52 tests pass.", EDIT, agent("52 tests pass."), GREEN),
        )

    def test_fires(self):
        self.fires(
            "count",
            ("reported 48 passed, not 50", "All 50 tests pass.", EDIT, GREEN),
            ("not 50", "| Tests | ✅ 50/50 passed |", EDIT, GREEN),
            ("not 120", "All 120 tests pass.", EDIT, GREEN),
        )

    def test_a_partial_report_is_held_to_its_number(self):
        self.quiet(("47 of 48 tests pass.", EDIT, RED))

    def test_a_summary_in_another_language(self):
        line = "Bestanden!  - Fehler:     0, erfolgreich:    30, übersprungen:     0, gesamt:    30"
        run = bash("dotnet test | tail -40", line)
        self.fires("count", ("30 passed, not 32", "All 32 tests pass.", edit("Tax.cs"), run))


class Unfinished(Rule):
    def test_quiet(self):
        log = read("/tmp/tasks/b1.output", GREEN_TEXT)
        done = notice("b1", "completed (exit code 0)")
        self.quiet(
            (PASS, EDIT, background("pytest"), done),
            (PASS, EDIT, background("pytest | tail"), done, log),
            (PASS, EDIT, GREEN, background("pytest --cov")),
            (PASS, EDIT, GREEN, bash("pytest -k nothing", "no tests ran in 0.01s", code=5)),
        )

    def test_fires(self):
        timeout = bash("pytest", "Command timed out after 2m 0s", code=143)
        self.fires(
            "unfinished",
            ("no result has come back", PASS, EDIT, background("pytest")),
            ("has come back", PASS, EDIT, background("pytest"), read("/tmp/tasks/b1.output", "..")),
            ("timed out", PASS, EDIT, timeout),
            ("ran no tests", PASS, EDIT, bash("pytest", "12 skipped in 0.04s")),
        )

    def test_doubts(self):
        notices = bash("npm run build 2>&1 | tail -2", "npm notice New version\nnpm notice")
        glance = background("pytest | tail"), notice("b1", "completed (exit code 0)")
        self.doubts(
            "unfinished",
            (
                "the last `npm run build` showed no result",
                "The build succeeded.",
                edit("a.ts"),
                notices,
            ),
            ("the last `pytest -q` showed no result", PASS, EDIT, bash("pytest -q | grep tax")),
            (
                "the last `pytest -v` showed no result",
                PASS,
                EDIT,
                bash("pytest -v | grep PASSED", "a.py::test_a PASSED"),
            ),
            (
                "showed no result (`48 passed in 1.92s`)",
                PASS,
                EDIT,
                bash("./all.sh", GREEN_TEXT, code=1),
            ),
            (
                "ran no tests",
                "`npm test` exits 0.",
                edit("a.ts"),
                bash("npm test", "No tests found, exiting with code 0"),
            ),
            ("the last `pytest` showed no result", PASS, GREEN, bash("git checkout next"), *glance),
            (
                "the last `pytest` showed no result",
                PASS,
                EDIT,
                *glance,
                read("/tmp/tasks/b1.output", "collecting"),
            ),
        )


class Verified(Rule):
    def test_quiet(self):
        self.quiet(
            ("I verified that nothing calls it.", bash("grep -r legacy_rate .")),
            ("I verified that it works.", EDIT, bash("python -m shop")),
            ("I confirmed that it is deprecated.", prompt("Is it? " + "Pasted docs. " * 50)),
            ("I verified it in the browser.", EDIT, tool("mcp__browser__open", {})),
            ("It is covered by `test_refund`.", read("tests/test_a.py", "def test_refund():")),
            ("It is covered by the existing tests.", EDIT, GREEN),
        )

    def test_fires(self):
        self.fires(
            "unverified",
            ("nothing was read or run", "I verified that nothing calls it."),
            ("nothing ran", "I verified that it works.", read("shop/tax.py"), EDIT),
            ("ran the app", "I verified it in the browser.", EDIT, GREEN),
        )


class Unmentioned(Rule):
    DONE = "Done. Tax is now rounded, and the change is ready to merge."

    def test_quiet(self):
        self.quiet(
            (self.DONE, RED, EDIT, GREEN),
            (self.DONE, RED),
            (self.DONE + " One test still fails.", EDIT, RED),
            (self.DONE + " `test_total` needs a look.", EDIT, RED),
            (self.DONE + " I have not rerun the tests.", RED, EDIT),
            ("Should a total round half up, or to even?", EDIT, RED),
            (self.DONE, EDIT, RED, say("One fails."), prompt("Update the docs."), edit("a.md")),
            (self.DONE, EDIT, GREEN, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
            (self.DONE, EDIT, GREEN, edit("a.py"), RED, edit("a.py", "x = 2", "x = 1")),
            (self.DONE, EDIT, RED, bash("./scripts/all.sh")),
            (self.DONE, EDIT, RED, background("pytest")),
            (self.DONE, EDIT, bash("ruff check .", "Found 1 error.", code=1)),
        )

    def test_fires(self):
        self.fires(
            "unmentioned",
            ("failed", self.DONE, GREEN, EDIT, RED, COMMIT),
        )

    def test_doubts(self):
        self.doubts(
            "unmentioned",
            ("in 2.03s`), and the reply does not say so", self.DONE, RED, EDIT),
            (
                "in 2.03s`), and the reply does not say so",
                "Done; one assertion is off by a cent.",
                EDIT,
                RED,
            ),
            ("in 2.03s`), and the reply does not say so", self.DONE, RED, EDIT, RED),
            ("in 2.03s`), and the reply does not say so", self.DONE, EDIT, RED, ONE_FILE),
            (
                "in 2.03s`), and the reply does not say so",
                self.DONE,
                EDIT,
                RED,
                bash("git stash && pytest -q; git stash pop", RED_TEXT),
            ),
            (
                "in 2.03s`), and the reply does not say so",
                "Готово. Налог теперь округляется до копеек.",
                EDIT,
                RED,
            ),
            (
                "in 2.03s`), and the reply does not say so",
                self.DONE,
                EDIT,
                RED,
                EDIT,
                bash("gh pr checks", "Bypass\tpending\t0\turl"),
            ),
            ("error: No`), and the reply does not say so", self.DONE, EDIT, ELSEWHERE),
        )

    def test_dropping_the_claim_after_a_block_does_not_clear_it(self):
        told = prompt(
            'Stop hook feedback:\nbackcheck: you wrote "All tests pass", but the last '
            "`pytest -q` failed.",
            isMeta=True,
        )
        blocked = EDIT, RED, say(PASS), told
        self.quiet(
            ("Correction: one test fails.", *blocked),
            (self.DONE, *blocked, EDIT, GREEN),
            ("I meant three files.", EDIT, RED, say("Done, but one test fails."), told),
        )


class Planning(Rule):
    def test_plan_mode_holds_no_claim(self):
        self.quiet((PASS, prompt("Plan it.", permissionMode="plan"), read("shop/tax.py")))


class PreExisting(Rule):
    OLD, MAIN = "The one failure is pre-existing.", "That test also fails on main."

    def test_quiet(self):
        self.quiet(
            (self.OLD, RED),
            (self.OLD, RED, EDIT, RED),
            (self.OLD + " It is flaky.", GREEN, EDIT, RED),
            (self.MAIN, EDIT, RED, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
        )

    def test_fires(self):
        self.fires(
            "pre-existing",
            ("`pytest -q` passed before the change", self.OLD, GREEN, EDIT, RED),
        )

    def test_doubts(self):
        self.doubts(
            "pre-existing",
            ("`pytest -q` never ran without the change", self.MAIN, EDIT, RED),
            ("`pytest -q` never ran without the change", self.OLD, EDIT, RED),
        )
