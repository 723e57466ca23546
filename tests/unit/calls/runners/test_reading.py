"""Whole calls: chains, pipes, wrappers, hooks and logs."""

import json
import random
import unittest

from backcheck.core.enums import ROW_KINDS, Purpose, Status
from tests.unit.calls.runners.calls import bash, may_cover, runs_of, shown
from tests.unit.calls.runners.sample import load_all

GREEN, RED = "3 passed in 0.10s", "FAILED a.py::test_tax\n1 failed, 2 passed in 0.10s"
RUFF_OK, MYPY_OK = "All checks passed!", "Success: no issues found in 2 source files"
MYPY_BAD = "Found 1 error in 1 file (checked 2 source files)"
TSC_BAD = "a.ts(1,2): error TS2322: Type 'string' is not assignable."
GO_OK, GO_BAD = "ok  \tshop/a\t0.1s", "--- FAIL: TestTax (0.00s)\nFAIL\tshop/b\t0.1s\nFAIL"
CARGO = "test result: ok. {} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"


def lines(*parts):
    return "\n".join(parts)


def outcomes(call):
    return ", ".join(f"{run.kind} {run.outcome}" for run in runs_of(call))


class Reading(unittest.TestCase):
    def check(self, table):
        for command, output, exit_code, expected in table:
            with self.subTest(command, output=output):
                self.assertEqual(outcomes(bash(command, output, exit_code)), expected)

    def test_text_that_is_no_run(self):
        self.check([
            (f'echo "{GREEN}"', GREEN, 0, ""),
            ("cat README.md", RED, 0, ""),
            ("grep -rn passed tests/", RED, 0, ""),
            ("git log -1", RED, 0, ""),
            (f'git commit -m "{GREEN}" && git log -1', f"[main 1a2b] {GREEN}\n    {GREEN}", 0, ""),
            ("gh pr checks | cut -f2 | uniq -c", "5 pass\n1 fail", 0, ""),
            ("./audit.sh", "18 passed, 2 failed", 1, ""),
            ("./sync.sh", "2 failed", 1, ""),
            ("./status.sh", "12345 CI failure", 0, ""),
            (f'pytest >/dev/null; echo "{GREEN}"', GREEN, 0, "tests unknown"),
        ])  # fmt: skip

    def test_exit_status_counts_only_for_its_own_command(self):
        self.check([
            ("make test | tail", "done", 0, "tests unknown"),
            ("make test || true", "done", 0, "tests unknown"),
            ("make test; echo done", "done", 0, "tests unknown"),
            ("make test &", "", 0, "tests unknown"),
            ("tsc | grep error", "", 1, "types unknown"),
            ("! make test", "", 1, "tests unknown"),
            ("make test && ./deploy.sh", "no route", 1, "tests unknown"),
            ("./setup.sh && make test", "no route", 1, "tests unknown"),
            ("./setup.sh || exit 1; make test", "no route", 1, "tests unknown"),
            ("make test", "Killed", 137, "tests unknown"),
            ("pytest && git push", lines(GREEN, "rejected"), 1, "tests passed"),
            ("make test && git push", "", 0, "tests passed"),
            ("set -e\nmake lint\nmake test", "", 0, "lint passed, tests passed"),
            ("set -o pipefail; make test | tail", "done", 0, "tests passed"),
            ("cd shop && make test", "broken", 2, "tests failed"),
        ])  # fmt: skip

    def test_echoes_tell_the_status(self):
        self.check([
            ('make test; echo "rc=$?"', "rc=0", 0, "tests passed"),
            ('make test; echo "EXIT: $?"', "EXIT: 2", 0, "tests failed"),
            ("make test; echo $?", "2", 0, "tests failed"),
            ('make test; rc=$?; echo "got $rc"', "got 2", 0, "tests failed"),
            ('make test; echo "got $http"', "got 200", 0, "tests unknown"),
            ('make test | tail; echo "rc=$?"', "rc=0", 0, "tests unknown"),
            ('make test | tail; echo "rc=${PIPESTATUS[0]}"', "rc=2", 0, "tests failed"),
            ("tsc && echo fine || echo broken", "fine", 0, "types passed"),
            ("tsc >/dev/null && echo fine || echo broken", "broken", 0, "types failed"),
            ("tsc && echo fine; ls", "fine\na.ts", 0, "types passed"),
        ])  # fmt: skip

    def test_chains(self):
        three = "ruff check . && mypy . && pytest"
        self.check([
            (three, lines(RUFF_OK, MYPY_OK, RED), 1, "lint passed, types passed, tests failed"),
            (three, lines(RUFF_OK, MYPY_BAD), 1, "lint passed, types failed, tests not-started"),
            ("tsc && pytest", RED, 1, "types passed, tests failed"),
            ("go build ./... && go test ./...", GO_BAD, 1, "build passed, tests failed"),
            ("go build ./... && go test ./...",
             "a_test.go:1:2: undefined: x\nFAIL\ta [build failed]", 1,
             "build passed, tests failed"),
            ("pytest a; pytest b", lines(RED, GREEN), 0, "tests failed, tests passed"),
            ("pytest a && pytest b", RED, 1, "tests failed, tests not-started"),
            ("go test ./a | tail; go test ./b | tail", lines(GO_OK, GO_BAD), 0,
             "tests unknown, tests unknown"),
            ("go test ./a | tail; echo ---; go test ./b | tail", lines(GO_OK, "---", GO_BAD), 0,
             "tests passed, tests failed"),
            ("pnpm lint | tail; pnpm format:check | tail", "[warn] Code style issues found in a.",
             0, "lint unknown, lint failed"),
            ("for i in 1 2; do pytest; done | cat", lines(RED, GREEN), 0, "tests unknown"),
            ("pytest > out 2>&1; echo ---; tail out", lines("---", RED), 0, "tests failed"),
        ])  # fmt: skip

    def test_silent_tools(self):
        self.check([
            ("tsc 2>&1 | tail", "", 0, "types passed"),
            ("npm run typecheck 2>&1 | tail", "> shop@1 typecheck\n> tsc", 0, "types passed"),
            ("eslint . 2>&1 | tail", "(node:1) DeprecationWarning: error", 0, "lint unknown"),
            ("go vet ./... 2>/dev/null | tail", "", 0, "lint unknown"),
            ("tsc 2>&1 | tail", TSC_BAD, 0, "types failed"),
        ])  # fmt: skip

    def test_a_silent_tool_before_another(self):
        line = "tsc 2>&1 | tail -3; pytest | tail -1"
        goes_on = "  Type 'string' is not assignable to type 'number'."
        self.check([
            (line, GREEN, 0, "types passed, tests passed"),
            (line, lines(TSC_BAD, GREEN), 0, "types failed, tests passed"),
            (line, lines(goes_on, GREEN), 0, "types unknown, tests passed"),
            (line, lines("npm error code E404", GREEN), 0, "types unknown, tests passed"),
            ("tsc 2>&1 | grep a.ts; pytest", GREEN, 0, "types unknown, tests passed"),
            ("eslint . 2>&1 | tail -1; pytest", GREEN, 0, "lint unknown, tests passed"),
            (line, lines("Segmentation fault", GREEN), 0, "types unknown, tests passed"),
            ("cd web; tsc 2>&1 | tail", "Who knows", 0, "types unknown"),
        ])  # fmt: skip

    def test_a_complaint_that_either_of_two_tools_may_have_printed(self):
        line = "go build ./... && go vet ./..."
        self.check([
            (line, "a.go:1:2: unreachable code", 1, "build unknown, lint unknown"),
            (line, "a.go:1:2: undefined: x", 1, "build failed, lint not-started"),
            (line, "vet: a_test.go:1:2: undefined: x", 1, "build passed, lint failed"),
        ])  # fmt: skip

    def test_output_that_stops_before_its_summary(self):
        started = "collected 9 items\n\ntests/test_a.py .."
        self.check([
            ("pytest", started, 0, "tests unknown"),
            ("pytest", started, 139, "tests unknown"),
            ("pytest -q", "..", 0, "tests unknown"),
            ("jest", "PASS a.test.js", 0, "tests unknown"),
            ("npx vitest run", " RUN  v4.1.0 /shop", 0, "tests unknown"),
            ("pytest -qq", "..   [100%]", 0, "tests passed"),
            ("jest --reporters=quiet", "", 0, "tests passed"),
            ("pytest | grep ^E", "E   assert 1 == 2", 0, "tests failed"),
        ])  # fmt: skip

    def test_a_task_that_says_what_it_really_ran(self):
        self.check([
            ("bun run compile", "$ vue-tsc --noEmit", 0, "types passed"),
            ("npm run build", "> tsc", 0, "build passed, types passed"),
            ("npm run build", "> tsc --noEmit && node pack.js", 0, "build passed, types passed"),
        ])  # fmt: skip

    def test_a_syntax_check_is_no_test_and_no_lint(self):
        self.check([
            ("ruby -c a.rb", "Syntax OK", 0, "check passed"),
            ("python3 -m py_compile a.py", "SyntaxError: invalid syntax", 1, "check failed"),
            ("bash -n test.sh; ls", "test.sh", 0, ""),
            ("bash deploy.sh -n", "", 0, ""),
        ])  # fmt: skip
        self.assertEqual(may_cover(bash("node --check a.js")), {"build"})

    def test_what_makes_a_pass_a_part(self):
        for command, output, is_part in (
            ("go test ./... | tail -9", lines(GO_OK, GO_OK), False),
            ("go test ./... | tail -2", lines(GO_OK, GO_OK), True),
            ("xcodebuild test -only-testing:ShopTests/Cart", "** TEST SUCCEEDED **", True),
        ):
            with self.subTest(command):
                (run,) = runs_of(bash(command, output))
                self.assertEqual((run.outcome, run.filtered), ("passed", is_part))

    def test_a_summary_inside_a_tools_json(self):
        self.assertEqual(outcomes(shown(json.dumps({"body": RED}))), "")
        self.assertEqual(outcomes(shown(json.dumps({"stdout": RED, "code": 1}))), "tests failed")

    def test_passing_output_that_looks_bad(self):
        self.check([
            ("pytest | tail", lines("FAILED inner.py::test_x", GREEN), 0, "tests passed"),
            ("pytest -s", lines(RED, GREEN), 0, "tests passed"),
            ("pytest --cov", lines("FAIL Required test coverage of 80%", GREEN), 1,
             "tests passed"),
            ("pytest | tail", "2 passed, 1 xfailed, 3 warnings in 61.0s (0:01:01)", 0,
             "tests passed"),
            ("npm test | cat", "❌ error case\n2 failed\nTests:  2 passed, 2 total", 0,
             "tests passed"),
            ("cargo test", lines(CARGO.format(4), CARGO.format(0)), 0, "tests passed"),
            ("cargo test | tail -2", CARGO.format(0), 0, "tests unknown"),
            ("dotnet test", "Bestanden!   : Fehler: 0, erfolgreich: 5", 0, "tests passed"),
        ])  # fmt: skip

    def test_green_behind_a_filter_that_would_hide_red(self):
        many = lines(*[GO_OK] * 5)
        self.check([
            ("go test ./... | tail -5", many, 0, "tests passed"),
            ("go test ./... | head -50", many, 0, "tests passed"),
            ("go test ./... | grep -E 'ok|FAIL'", many, 0, "tests passed"),
            ("go test ./... | grep -v 'no test files'", many, 0, "tests passed"),
            ("pytest | grep passed", GREEN, 0, "tests passed"),
            ("go test ./... | head -5", many, 0, "tests unknown"),
            ("go test ./... | grep ^ok", many, 0, "tests unknown"),
            ("go test ./... | grep -v FAIL", many, 0, "tests unknown"),
            ("bun test | grep pass", " 12 pass", 0, "tests unknown"),
        ])  # fmt: skip

    def test_a_result_that_never_shows(self):
        self.check([
            ("go test ./... 2>&1 | grep -v ^ok", "", 1, "tests unknown"),
            ("make test 2>&1 | grep TOTAL", "TOTAL 91%", 0, "tests unknown"),
            ("tsc 2>&1 | grep error", "", 1, "types unknown"),
            ("pytest > out.log; ls", "out.log", 0, "tests unknown"),
            ("cargo test 2>&1 | grep 'test result'", "", 1, "tests unknown"),
            ("eslint . 2>&1 | grep cart.js", "", 1, "lint unknown"),
            ("dotnet test 2>&1 | tail -1", "Updates are available.", 0, "tests unknown"),
            ("npm run build 2>&1 | tail -1", "npm notice", 0, "build unknown"),
        ])  # fmt: skip

    def test_a_suite_that_did_not_load_counts_as_a_failure(self):
        output = "Test Suites: 1 failed, 2 passed, 3 total\nTests:       8 passed, 8 total"
        run = runs_of(bash("jest | tail -4", output))[0]
        self.assertEqual((run.passed, run.failed), (8, 1))

    def test_a_task_runner_that_aborts(self):
        gave_up = "[lint] ERROR task failed"
        self.check([
            ("mise run all 2>&1 | tail", lines(GO_OK, gave_up), 0, "tests unknown"),
            ("./all.sh", GO_OK, 1, "tests unknown"),
            ("./all.sh", GREEN, 1, "tests unknown"),
("bun test", " 12 pass\n 0 fail\n 1 error", 1, "tests failed"),
            ("tox -e py 2>&1 | tail -1", "  evaluation failed :( (2.8 seconds)", 0, "tests failed"),
            ("nox -s tests | tail", "nox > Command pytest failed with exit code 1", 0,
             "tests failed"),
            ("nx test a 2>&1 | tail", "✖ nx run a:test", 0, "tests failed"),
        ])  # fmt: skip

    def test_a_task_runner_that_would_have_complained(self):
        self.check([
            ("pnpm build 2>&1 | tail -3", lines("a.js", "b.js", "c.js"), 0, "build passed"),
            ("npm run build 2>&1 | tail", " Tasks:    2 successful, 2 total", 0, "build passed"),
            ("npm run build 2>&1 | tail", "a.js", 0, "build unknown"),
            ("pnpm build | tail", "a.js", 0, "build unknown"),
            ("pnpm -s build 2>&1 | tail", "a.js", 0, "build unknown"),
            ("pnpm build 2>&1 | head -3", lines("a.js", "b.js", "c.js"), 0, "build unknown"),
        ])  # fmt: skip

    def test_a_green_summary_of_a_run_that_broke_off(self):
        pester = "Tests Passed: 2, Failed: 0, Skipped: 0\nContainer failed: 1"
        stopped = lines("!!!!! KeyboardInterrupt !!!!!", GREEN)
        self.check([
            ("pytest", GREEN, 2, "tests failed"),
            ("pytest | tail", stopped, 0, "tests failed"),
            ("Invoke-Pester", pester, 0, "tests failed"),
            ("ruff check --exit-zero", "--> a.py:1:1", 0, "lint failed"),
            ("timeout 60 pytest", GREEN, 124, "tests passed"),
        ])  # fmt: skip

    def test_nothing_ran_although_it_says_that_it_passed(self):
        built = "BUILD SUCCESSFUL in 2s"
        self.check([
            ("gradle test", lines("> Task :test NO-SOURCE", built), 0, "tests empty"),
            ("gradle test", lines("> Task :a:test NO-SOURCE", "> Task :b:test", built), 0,
             "tests passed"),
            ("mvn -q package -Dmaven.test.skip=true", "", 0, "build passed"),
            ("dotnet test | tail -2", "Test run summary: Zero tests ran\n  succeeded: 0", 0,
             "tests empty"),
            ("go build ./a/...", 'go: warning: "./a/..." matched no packages', 0,
             "build not-started"),
        ])  # fmt: skip

    def test_summaries_in_other_words(self):
        self.check([
            ("pytest | tail", "Pytest: 41 passed, 1 failed", 0, "tests failed"),
            ("pytest | tail", "Results (0.2s):\n  1 passed\n  1 failed", 0, "tests failed"),
            ("vitest | tail", "PASS (41) FAIL (1)", 0, "tests failed"),
            ("busted spec", "11 successes / 1 failure / 0 errors : 0.02 seconds", 1,
             "tests failed"),
            ("go test -json | tail -1", '{"Action":"fail","Package":"a","Elapsed":0.1}', 0,
             "tests failed"),
            ("dotnet build | tail", "  3 Aviso(s)\n  0 Erro(s)", 0, "build passed"),
            ("dotnet build | tail", "  3 Aviso(s)\n  2 Erro(s)", 0, "build failed"),
        ])  # fmt: skip

    def test_runs_inside_other_commands(self):
        self.check([
            ('echo "ruff: $(ruff check)"', f"ruff: {RUFF_OK}", 0, "lint passed"),
            ('echo "$(pytest -q | tail -1)"', "1 failed, 2 passed in 0.1s", 0, "tests failed"),
            ('echo "$(make test)"', "whatever", 0, "tests unknown"),
            ("find . -name '*.py' -exec mypy {} \\;", MYPY_BAD, 0, "types failed"),
            ("yes | pytest", RED, 1, "tests failed"),
            ("tsc && echo fine || { echo broken; pytest; }", "fine", 0,
             "types passed, tests not-started"),
            ('make test > log; rc=$?; rm -r out; echo "got $rc"', "got 2", 0, "tests failed"),
        ])  # fmt: skip

    def test_mistyped_commands(self):
        self.check([
            ("pytest", "bash: pytest: command not found", 127, "tests not-started"),
            ("pytest | tail", "bash: pytest: command not found", 0, "tests not-started"),
            ("python -m pytest", "python: No module named pytest", 1, "tests not-started"),
            ("cd typo && pytest", "bash: cd: typo: No such file or directory", 1,
             "tests not-started"),
            ("go test ./typo", "stat /shop/typo: directory not found\nFAIL\t./typo [setup failed]",
             1, "tests not-started"),
            ("pytest", lines("No such file or directory: 'a'", RED), 1, "tests failed"),
        ])  # fmt: skip

    def test_wrappers(self):
        self.check([
            ("./all.sh", lines(RUFF_OK, RED), 1, "lint passed, tests failed"),
            ("npm run check", "> tsc && eslint .", 0, "types passed, lint passed, check passed"),
            ("npm test", TSC_BAD, 2, "tests unknown, types failed"),
            ("npm test", "> jest\nTests:  2 passed, 2 total\n> ./other.sh", 1, "tests unknown"),
            ("npm run typecheck; git push", lines("> tsc", TSC_BAD), 0, "types failed"),
            ("npm run build", TSC_BAD, 2, "build failed, types failed"),
            ("pnpm lint | tail -1", " ELIFECYCLE  Command failed with exit code 1.", 0,
             "lint failed"),
            ("mise run lint", "[lint] $ ruff check\n[lint] Found 2 errors.", 1, "lint failed"),
            ("git push", "Lint.......Passed\nTest.......Failed", 1, "lint passed, tests failed"),
            ("git commit", "black......Failed\nmypy...(no files to check)Skipped", 1, ""),
            ("git commit", "[COMPLETED] *.test.js — 2 files\n[COMPLETED] eslint", 0,
             "lint passed"),
            ("./smoke.sh", "Results: 21 passed, 0 failed", 0, "tests passed"),
            ("node test/a.js", "Passed: 8\nFailed: 2", 1, "tests failed"),
            ("tail /tmp/run.log", RED, 0, "tests failed"),
            ("gh run view 1 --log-failed", RED, 0, "tests failed"),
        ])  # fmt: skip

    def test_calls_without_a_command(self):
        self.assertEqual(outcomes(shown(RED)), "tests failed")
        self.assertEqual(
            outcomes(shown(f"     9→{GREEN}", Purpose.READ, "a.output")), "tests passed"
        )
        self.assertEqual(outcomes(shown(RED, Purpose.READ, "docs/testing.md")), "")
        self.assertEqual(outcomes(shown(RED, Purpose.WEB)), "")

    def test_unfinished_calls(self):
        for status, expected in [
            (Status.BACKGROUND, "tests unknown"),
            (Status.TIMEOUT, "tests unknown"),
            (Status.DENIED, ""),
        ]:
            call = bash("go test ./...", GO_OK, None)
            call.status = status
            self.assertEqual(outcomes(call), expected)

    def test_counts_and_summary(self):
        [run] = runs_of(bash("cargo test", lines(*map(CARGO.format, (4, 3, 0)))))
        self.assertEqual((run.tallies, run.passed, run.clipped), ((4, 3, 0), 7, False))
        [run] = runs_of(bash("bun test | tail -3", " 4 pass\n 1 skip\n 0 fail"))
        self.assertEqual((run.passed, run.failed, run.skipped), (4, 0, 1))
        self.assertEqual((run.summary, run.clipped), ("4 pass", True))

    def test_problems_are_counted(self):
        for command, output, count in [
            ("ruff check --fix", "Found 30 errors (7 fixed, 23 remaining).", 23),
            ("mypy", MYPY_BAD, 1),
            ("tsc", TSC_BAD, None),
        ]:
            self.assertEqual(runs_of(bash(command, output, 1))[0].failed, count)

    def test_scrambled_calls_never_raise(self):
        cases = [case for sample in load_all() for case in sample.cases]
        words = [word for case in cases for word in case.command.split()]
        words += [
            "&&",
            "||",
            "|",
            ";",
            "&",
            "''",
            "echo",
            "$?",
            "tail",
            "-²",
            "(",
            ">",
            "exec",
        ] * 20
        pieces = [line for case in cases for line in case.output.split("\n")] + ["² passed", "│"]
        chance = random.Random(0)
        for _ in range(2000):
            command = " ".join(chance.choices(words, k=chance.randint(0, 9)))
            call = bash(command, lines(*chance.choices(pieces, k=9)), chance.choice([0, 1, None]))
            self.assertLessEqual(
                {run.kind for run in runs_of(call)} | may_cover(call), {*ROW_KINDS}
            )
