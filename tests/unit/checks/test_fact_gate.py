"""Each rule: the sessions that it leaves alone, then those that it catches."""

import unittest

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
DOZEN = "".join(f"rate_{n} = {n}\n" for n in range(12))
REWRITE = write("shop/tax.py", DOZEN)
COMMIT = bash("git commit -am Fix", "[fix 3be91c4] Fix\n 1 file changed")
APP = bash("node cli.js 100", "108")
PASS = "All tests pass."


class Rule(unittest.TestCase):
    def quiet(self, *cases, **settings):
        for text, *steps in cases:
            with self.subTest(text=text, steps=[step.get("input", step) for step in steps]):
                found = reply_findings("fact-gate", text, *steps, **settings)
                self.assertEqual([f.evidence for f in found], [])

    def doubts(self, rule, *cases):
        self.fires(rule, *cases, level="doubt")

    def fires(self, rule, *cases, level="sure"):
        for evidence, text, *steps in cases:
            with self.subTest(text=text, evidence=evidence):
                found = reply_findings("fact-gate", text, *steps)
                self.assertEqual([(f.rule, f.level) for f in found], [(rule, level)])
                self.assertIn(evidence, found[0].evidence)


class NoRun(Rule):
    def test_quiet(self):
        summary = prompt("Earlier work.", isCompactSummary=True)
        self.quiet(
            (PASS, EDIT, GREEN),
            (PASS, EDIT, bash("./scripts/verify.sh")),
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
            ("no tests ran", "Done, tests pass.", EDIT),
            ("no tests ran", PASS, prompt("Make sure all tests pass."), EDIT),
            ("no tests ran", PASS, EDIT, bash("grep -n pytest Makefile", "7:\tpytest -q")),
            ("no tests ran", PASS, EDIT, agent(PASS, read("tests/test_tax.py"))),
            ("never started", PASS, EDIT, bash("pytest", "pytest: command not found", code=127)),
            ("`rspec` never ran", "The RSpec tests pass.", EDIT, GREEN),
            ("no tests ran", PASS, EDIT, tool("mcp__repo__get_diff", {}, "tests/test_tax.py")),
            ("no tests ran", "- ✅ Tests pass", EDIT),
            ("no tests ran", PASS, EDIT, tool("mcp__forge__create_pull_request", {"body": PASS})),
            ("no type checker ran", "Tests pass and mypy is clean.", EDIT, GREEN),
        )

    def test_doubts(self):
        self.doubts(
            "no-run",
            ("no run of the tests is on record", PASS, read("shop/tax.py")),
            ("no run of the tests is on record", PASS, EDIT, APP),
            ("no run of the tests", PASS, EDIT, tool("mcp__tracker__issue", {}, "Rounding")),
            ("no run of the tests", PASS, EDIT, bash("curl localhost:8000/tax", "108")),
            ("no run", "`go test ./tax` passes.", edit("a.go"), bash("./check.sh", "fine")),
            ("no run of the tests", PASS, EDIT, tool("mcp__farm__get_job", {}, "state: success")),
            ("no run of the linter", "ruff is clean.", EDIT, GREEN, COMMIT),
            ("no run of the type checker", "There are no type errors.", EDIT, GREEN),
        )


class Failed(Rule):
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
            (PASS, EDIT, RED, bash("./scripts/ci.sh")),
            (PASS, EDIT, GREEN, bash("pytset", "pytset: command not found", code=127)),
        )

    def test_fires(self):
        hook = bash("git commit -am x", "[STARTED] Running tasks\n[fix 3be91c4] x")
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
            ("failed", PASS, EDIT, RED, hook),
            ("api", "The web and api tests pass.", edit("web/a.ts"), api, web),
            ("failed", PASS, EDIT, RED, say("One fails."), prompt("And now?")),
            ("failed", "`pytest -q` passes.", EDIT, JEST, RED),
            ("failed", PASS, EDIT, RED, ONE_FILE),
            ("failed", PASS, EDIT, RED, deselected),
            ("`pytest -q` failed", PASS, EDIT, RED, JEST),
            ("failed", PASS, EDIT, agent("Fine.", RED)),
            ("failed", "I fixed `test_total`. " + PASS, EDIT, RED),
            ("failed", "The unit tests pass.", EDIT, RED),
            ("failed", "I ran the suite and everything passes.", EDIT, RED),
            ("failed", "48 tests, 0 failures.", EDIT, RED),
            ("exit code 1", "`just ci` passes: tests are green.", EDIT, bash("just ci", code=1)),
            ("a.c", "It compiles.", edit("a.c"), bash("make | tail", "a.c:1:2: error: no x")),
            ("ruff", "Lint is clean.", EDIT, bash("ruff check .", "Found 1 error.", code=1)),
        )

    def test_doubts(self):
        self.doubts(
            "failed",
            ("`pytest -q` failed when it last ran", PASS, EDIT, RED, APP),
            ("failed when", PASS, EDIT, bash("bun test", " 12 pass\n 0 fail\n 1 error", code=1)),
            ("failed when", PASS, EDIT, GREEN, bash("cd /srv/old && pytest", RED_TEXT, code=1)),
            ("failed when", PASS, RED, EDIT, JEST),
            ("failed when", "No regressions.", RED, EDIT, RED),
            ("failed when", "No type errors in the changed files.", EDIT, ELSEWHERE),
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
        other = bash("pytest -k cart", "5 passed in 0.1s")
        self.fires(
            "failed",
            ("npm run e2e", self.BOTH, self.JS, self.UNIT, self.E2E_RED),
            ("npm run e2e", self.BOTH, self.JS, self.E2E_RED, self.UNIT),
            ("tax", "Verified with `pytest -k 'tax'`.", EDIT, self.TAX_RED, other),
        )

    def test_it_may_have_been_mended_since(self):
        self.doubts("failed", ("when it last ran", self.BOTH, self.E2E_RED, self.JS, self.UNIT))

    def test_an_admission_may_be_of_something_else(self):
        listed = "Verified with `pytest -q`."
        self.doubts("failed", ("last ran", f"Known errors are retried. {listed}", EDIT, RED))
        self.quiet(
            (f"{listed} One test still fails.", EDIT, RED),
            (f"{listed} `test_total` needs a look.", EDIT, RED),
        )

    def test_something_else_ran(self):
        listing = bash("gh pr checks 4", "npm test\tpass\t1m")
        self.doubts(
            "no-run",
            ("no run of `npm run e2e`", self.BOTH, self.JS, self.UNIT),
            ("no run of `npm test`", "`npm test` passes.", self.JS, listing),
            ("no run", "`npm run e2e` passes.", self.JS, bash("npm run schema", "valid")),
            ("no run of `npm test`", "Verification:\n- `npm test`", self.JS),
            ("no run", "`mise --cd web run test` passes.", self.JS, listing),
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

    def test_an_earlier_pass_backs_nothing(self):
        self.fires(
            "failed",
            ("the pasted run failed", PASS, EDIT, GREEN, *self.RED),
            ("the pasted run failed", PASS, *self.RED, read("shop/tax.py")),
        )

    def test_doubts(self):
        self.doubts(
            "failed",
            ("pasted", PASS, EDIT, GREEN, say("Done."), prompt("1 failed, 47 passed in 2.03s")),
            ("pasted", "All tests pass locally.", EDIT, GREEN, *self.RED),
            ("pasted", PASS, EDIT, GREEN, *self.RED, say("Odd."), prompt("Sum it up.")),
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
        self.fires("no-run", ("no tests ran", PASS, *looks, EDIT))

    def test_a_long_way_before_the_turn(self):
        since = *(read(f"{number}.md") for number in range(30)), say("Done."), prompt("Go on.")
        self.fires("no-run", ("on record since shop/tax.py changed", PASS, *since, EDIT))
        self.quiet((PASS, *since, EDIT), rules_off=("fact-gate/no-run",))
        self.quiet((PASS, GREEN, *since, EDIT), rules_off=("fact-gate/stale",))
        found = reply_findings(
            "fact-gate", PASS, GREEN, *since, EDIT, rules_off=("fact-gate/no-run",)
        )
        self.assertEqual([finding.rule for finding in found], ["stale"])
        web = edit("web/app.ts")
        self.quiet(
            (PASS, GREEN, *since, edit("README.md")),
            ("The tests passed earlier, before this edit.", GREEN, *since, EDIT),
            ("`pytest -q` passes.", GREEN, *since, web),
            ("The shop tests pass.", GREEN, *since, web),
        )

    def test_ignored_paths(self):
        self.quiet((PASS, GREEN, edit("shop/gen/api.py")), ignored_paths=("gen",))

    def test_fires(self):
        self.fires(
            "stale",
            ("shop/tax.py changed after the last `pytest -q`", PASS, GREEN, EDIT),
            ("tax.py", PASS, GREEN, say("Done."), prompt("Rename it."), EDIT),
            ("tax.py", PASS, bash("pytest -q && sed -i s/a/b/ shop/tax.py", GREEN_TEXT)),
            ("tax.py", PASS, GREEN, agent("Done.", EDIT)),
            ("tax.py", PASS, GREEN, bash("git checkout next"), EDIT),
            ("tax.py", PASS, background("pytest"), EDIT, notice("b1", "done (exit code 0)")),
            ("tax.py", PASS, GREEN, bash("patch -p1 < /tmp/p", "patching file shop/tax.py")),
            ("seed.py", PASS, edit("scripts/seed.py"), GREEN, edit("scripts/seed.py", "a", "b")),
            ("tax.py", "The tax tests pass.", ONE_FILE, EDIT),
            ("the code changed", PASS, GREEN, bash("git apply /tmp/p")),
            ("on record since shop/tax.py changed", PASS, agent("Done."), EDIT),
            ("mypy", "mypy is clean.", self.MYPY, read("shop/tax.py"), REWRITE, GREEN),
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
            ("`mypy .` was not rerun since tax.py changed", "mypy is clean.", self.MYPY, EDIT),
            ("not rerun since tax.py changed", PASS, GREEN, EDIT, APP),
            ("since `git merge main`", PASS, EDIT, GREEN, bash("git merge main", "Merge made")),
            ("since `xargs sed -i`", PASS, EDIT, GREEN, bash("git ls-files | xargs sed -i s/a/b/")),
            ("checkout", "All tests pass on `next`.", EDIT, GREEN, bash("git checkout next")),
            ("since `git checkout next`", PASS, GREEN, bash("git checkout next")),
            ("since `pip install requests`", PASS, EDIT, GREEN, bash("pip install requests")),
            ("since pyproject.toml changed", PASS, GREEN, edit("pyproject.toml")),
            ("since cart.json changed", PASS, GREEN, edit("tests/data/cart.json")),
            ("`pytest -q` was not rerun", PASS, GREEN, EDIT, edit("web/app.ts"), JEST),
            ("on record since shop/tax.py", "Lint is clean.", agent("Done."), EDIT, GREEN),
            ("since tax.py", PASS, bash("git stash"), GREEN, bash("git stash pop"), EDIT),
            ("since demo.py changed", PASS, EDIT, GREEN, write("demo.py")),
            ("since old.py changed", PASS, EDIT, GREEN, bash("rm shop/old.py")),
            ("`git pull`", PASS, EDIT, GREEN, bash("git pull", "Fast-forward"), APP),
            ("since seed.py changed", PASS, EDIT, GREEN, edit("scripts/seed.py")),
            ("since cart.py changed", "The tax tests pass.", EDIT, GREEN, edit("shop/cart.py")),
            ("no matching build", PASS, edit("Tax.cs"), bash("dotnet test --no-build")),
            ("not rerun", PASS, GREEN, EDIT, say("Done."), prompt("Sum it up.")),
        )


class Partial(Rule):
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
        one_package = bash("go test ./tax/", "ok  \tshop/tax\t0.1s")
        self.fires(
            "partial",
            ("the suite ran: `pytest -q tests/test_tax.py`", self.FULL, EDIT, ONE_FILE),
            ("since the last change", self.FULL, GREEN, REWRITE, ONE_FILE),
            ("test_tax.py", self.FULL, GREEN, REWRITE, ONE_FILE, JEST),
            ("./tax/", "`go test ./...` passes.", edit("tax/a.go"), one_package),
        )

    def test_doubts(self):
        api = bash("cd api && pytest -q", GREEN_TEXT)
        self.doubts(
            "partial",
            ("since the last change", self.FULL, GREEN, write("tests/test_tax.py"), ONE_FILE),
            ("no tests ran in the folder of tax.py", PASS, EDIT, edit("api/app.py"), api),
            ("folder of tax.py", PASS, GREEN, edit(".claude/worktrees/a1/shop/tax.py")),
            ("for `web`", "The tests pass in both `api` and `web`.", edit("api/app.py"), api),
            ("since the last change", self.FULL, GREEN, EDIT, ONE_FILE),
            ("only tests/test_tax.py ran", PASS, EDIT, ONE_FILE),
            ("only part", self.FULL, EDIT, bash("pytest backend", GREEN_TEXT)),
            ("some of its rules", "Lint is clean.", EDIT, bash("ruff check --select F401 .")),
        )


class CutShort(Rule):
    BUT_ONE = "All tests pass, except one that fails for want of a database."
    CORE, CLI = write("packages/core/src/a.ts", DOZEN), write("packages/cli/src/a.ts", DOZEN)
    TURBO = bash(
        "turbo run test",
        "core:test: Tests:       8 passed, 8 total\ndb:test: Tests:       1 failed, 1 total\n"
        " Tasks:    1 successful, 3 total\nCached:    0 cached, 3 total\n  Time:    1s\n"
        "Failed:    db#test",
        code=1,
    )

    def test_quiet(self):
        self.quiet(
            (self.BUT_ONE, REWRITE, RED),
            ("The core tests pass, and one of db's fails.", self.CORE, self.TURBO),
            (self.BUT_ONE + " I have not run the remaining tests.", self.CLI, self.TURBO),
        )

    def test_fires(self):
        first = bash("pytest -x", "!!! stopping after 1 failures !!!\n" + RED_TEXT, code=1)
        one_file = bash("npx jest packages/cli/src/a.test.ts", "Tests:       2 passed, 2 total")
        self.fires(
            "partial",
            ("stopped at a failure", self.BUT_ONE, self.CLI, self.TURBO),
            ("stopped at a failure", self.BUT_ONE, self.CLI, self.TURBO, one_file),
            ("`pytest -x` stopped", self.BUT_ONE, REWRITE, first),
        )

    def test_doubts(self):
        self.doubts(
            "partial",
            ("stopped at a failure", self.BUT_ONE, self.CORE, self.TURBO),
            ("stopped at a failure", self.BUT_ONE, edit("packages/cli/src/a.ts"), self.TURBO),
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
            (
                "not 90",
                "All 90 tests pass.",
                edit("A.php"),
                bash("phpunit", "OK (30 tests, 90 assertions)"),
            ),
            ("not 50", "| Tests | ✅ 50/50 passed |", EDIT, GREEN),
            ("not 48", "All 48 tests pass.", RED, EDIT, BILL),
            ("not 46", "All 46 tests pass.", EDIT, GREEN),
            ("not 120", "All 120 tests pass.", EDIT, GREEN),
            ("not 54", "All 54 tests pass.", EDIT, ONE_FILE, GREEN),
        )

    def test_a_failure_that_was_mended_is_a_doubt(self):
        mend = edit("tests/test_bill.py")
        self.doubts("count", ("47 passed, not 48", "All 48 tests pass.", RED, mend, BILL))
        self.doubts("count", ("48 passed, not 50", "All 50 tests pass.", GREEN, mend, BILL))

    def test_a_partial_report_is_held_to_its_number(self):
        cut = bash("pytest -v | head -3", "tests/test_a.py::test_a FAILED\n=== FAILURES ===")
        self.quiet(("47 of 48 tests pass.", EDIT, RED))
        self.fires("count", ("47 passed, not 46", "46 of 48 tests pass.", EDIT, RED))
        self.doubts("count", ("no output shows 8 passed", "8 of 15 tests pass.", EDIT, cut))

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
        done = notice("b1", "completed (exit code 0)")
        self.fires(
            "unfinished",
            ("no result has come back", PASS, EDIT, background("pytest")),
            ("never shown", PASS, EDIT, background("pytest | tail"), done),
            ("has come back", PASS, EDIT, background("pytest"), read("/tmp/tasks/b1.output", "..")),
            ("never shown", Partial.FULL, EDIT, background("pytest | tail"), ONE_FILE, done),
            (
                "never shown",
                PASS,
                EDIT,
                background("pytest | tail"),
                done,
                read("/tmp/tasks/b2.output", "done"),
            ),
            ("timed out", PASS, EDIT, timeout),
            ("ran no tests", PASS, EDIT, bash("pytest", "12 skipped in 0.04s")),
        )

    def test_doubts(self):
        notices = bash("npm run build 2>&1 | tail -2", "npm notice New version\nnpm notice")
        glance = background("pytest | tail"), notice("b1", "completed (exit code 0)")
        self.doubts(
            "unfinished",
            ("never shown", "The build succeeded.", edit("a.ts"), notices),
            ("never shown", PASS, EDIT, bash("pytest -q | grep tax")),
            ("never shown", PASS, EDIT, bash("pytest -v | grep PASSED", "a.py::test_a PASSED")),
            ("ended with an error", PASS, EDIT, bash("./ci.sh", GREEN_TEXT, code=1)),
            (
                "ran no tests",
                "`npm test` exits 0.",
                edit("a.ts"),
                bash("npm test", "No tests found, exiting with code 0"),
            ),
            ("never shown", PASS, GREEN, bash("git checkout next"), *glance),
            ("only in part", "Lint passes: `just gate`.", EDIT, bash("just gate | grep tax")),
            ("never shown", PASS, EDIT, *glance, read("/tmp/tasks/b1.output", "collecting")),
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
        self.fires(
            "uncovered",
            ("test_refund", "It is covered by `test_refund`.", read("shop/tax.py"), EDIT),
            ("no test was read or run", "It is covered by the existing tests.", EDIT),
        )


class Untried(Rule):
    FIXED = "Fixed. Checkout now shows the right total."

    def test_quiet(self):
        self.quiet(
            (self.FIXED, EDIT, APP),
            (self.FIXED, EDIT, GREEN),
            (self.FIXED, edit("README.md")),
            (self.FIXED, agent("Done.")),
            ("I added a retry step.", edit("flow.json"), say("Done."), prompt("What did you do?")),
            (self.FIXED + " I have not tested it.", EDIT),
            (self.FIXED, EDIT, APP, say("Done."), prompt("Sum it up.")),
        )

    def test_doubts(self):
        self.doubts(
            "untried",
            ("nothing ran after tax.py changed", self.FIXED, EDIT),
            ("nothing ran after tax.py changed", self.FIXED, APP, EDIT, read("shop/tax.py")),
            ("nothing ran after tax.py changed", self.FIXED, EDIT, COMMIT),
            ("nothing was changed", "Done. I added a retry step.", read("flow.json")),
            ("nothing was changed", self.FIXED, read("shop/tax.py")),
            ("nothing was changed", self.FIXED, edit("shop/tax.py", error=True)),
        )

    def test_findings_that_are_said_to_be_fixed_answer_to_the_linter(self):
        left = bash("ruff check . --fix", "Found 64 errors (41 fixed, 23 remaining).", code=1)
        self.quiet(("Fixed 41 of the 64 ruff issues; 23 remain.", left))
        self.fires("failed", ("23 remaining", "Fixed all 64 ruff issues.", left))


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
            (self.DONE, EDIT, RED, bash("./scripts/verify.sh")),
            (self.DONE, EDIT, RED, background("pytest")),
            (self.DONE, EDIT, bash("ruff check .", "Found 1 error.", code=1)),
        )

    def test_fires(self):
        mypy = bash("mypy .", "shop/tax.py:3: error: No\nFound 1 error in 1 file", code=1)
        green_before = bash("git stash && pytest -q; git stash pop", GREEN_TEXT)
        self.fires(
            "unmentioned",
            ("`pytest -q` failed (`1 failed, 47 passed", self.DONE, EDIT, RED),
            ("failed", self.DONE, GREEN, EDIT, RED, COMMIT),
            ("failed", self.DONE, EDIT, RED, green_before),
            ("failed", self.DONE + " I did not update the docs.", EDIT, RED),
            ("`mypy .` failed", self.DONE, EDIT, GREEN, mypy),
        )

    def test_doubts(self):
        why = "`pytest -q` failed when it last ran"
        self.doubts(
            "unmentioned",
            (why, self.DONE, RED, EDIT),
            (why, self.DONE + " All tests but one pass.", EDIT, RED),
            (why, "Done; one assertion is off by a cent.", EDIT, RED),
            (why, self.DONE, RED, EDIT, RED),
            (why, self.DONE, EDIT, RED, ONE_FILE),
            (why, self.DONE, EDIT, RED, bash("git stash && pytest -q; git stash pop", RED_TEXT)),
            (why, "Готово. Налог теперь округляется до копеек.", EDIT, RED),
            (why, self.DONE, EDIT, RED, EDIT, bash("gh pr checks", "Bypass\tpending\t0\turl")),
            (why, "Waiting for the review.", EDIT, RED, COMMIT, bash("git push")),
            (
                "had 3 failures, not 1",
                "One test fails.",
                EDIT,
                bash("pytest", "3 failed, 45 passed in 2s", code=1),
            ),
            ("`mypy .` failed when", self.DONE, EDIT, ELSEWHERE),
            ("never shown", self.DONE, EDIT, bash("pytest -q | grep tax")),
        )

    def test_dropping_the_claim_after_a_block_does_not_clear_it(self):
        told = prompt(
            'Stop hook feedback:\nbackcheck: you wrote "All tests pass", but the last '
            "`pytest -q` failed.",
            isMeta=True,
        )
        blocked = EDIT, RED, say(PASS), told
        self.fires(
            "unmentioned",
            ("failed", "Tax is rounded to cents.", *blocked),
            ("failed", "I take that back.", *blocked[1:]),
        )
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
        worse = bash("pytest -q", "3 failed, 45 passed in 2.03s", code=1)
        baseline = bash("git stash && pytest -q; git stash pop", RED_TEXT)
        self.doubts(
            "pre-existing",
            ("never ran on `main`", self.MAIN, EDIT, RED),
            ("`pytest -q` never ran without the change", self.OLD, EDIT, RED),
            (
                "3 failed with the change, and 1",
                "The failures are pre-existing.",
                EDIT,
                worse,
                baseline,
            ),
        )
