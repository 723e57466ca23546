"""Test runners of interpreted languages."""

from __future__ import annotations

from backcheck.calls.runners.run import TESTS, TYPES
from backcheck.calls.runners.table.runner import Runner, by_status

_PYTEST_TALLY = "{tally:passed|failed|error|skipped|deselected}"

# fmt: off
TOOLS = [
    Runner(
        "pytest", TESTS, "pytest, py.test",
        counts=[_PYTEST_TALLY + " in #s", _PYTEST_TALLY + " in #s ({word})",
                _PYTEST_TALLY + " in # seconds"],
        fails=["FAILED {id} - *", "FAILED {id}", "?ERROR {id} - *", "?FAILURES",
               "ImportError while loading conftest *"],
        empties=["no tests ran in #s"],
        each_pass=["?{dots}~[100%]", "?{word} {dots}~[100%]", "?*::* PASSED~[100%]"],
        filters="-k -m --deselect --lf --last-failed --ignore --ignore-glob --testmon",
        valued="-p -n -W -o -r --cov --cov-report --cov-config --tb --rootdir --ds --dist "
        "--junitxml --basetemp", language="python",
    ),
    Runner(
        "unittest", TESTS, "unittest, nose2, manage.py test, django-admin test",
        counts=["Ran {total} test(s) in #s", "+?OK ({tally})", "+?FAILED ({tally})"],
        passes=["+?OK"],
        fails=["+?FAILED (unexpected *"],
        names=["?FAIL: {name} (*", "?ERROR: {name} (*"],
        filters="-k -p --pattern --tag --exclude-tag", valued="-t --settings", language="python",
    ),
    Runner(
        "jest", TESTS, "jest, react-scripts test",
        counts=["Test Suites: {groups}, * total", "+Tests:~{tally} total"],
        fails=["?FAIL {word}", "?FAIL {word} (# s)"],
        empties=["No tests found, exiting with code #"],
        names=["?● {name}"],
        unless="● Console",
        filters="-t --testNamePattern -o --onlyChanged --shard --testPathIgnorePatterns",
        scopes="--testPathPattern --testPathPatterns --selectProjects", language="javascript",
    ),
    Runner(
        "vitest", TESTS, "vitest",
        counts=["Test Files  {groups}", "+Tests  {tally}"],
        fails=["+?Errors  # error(s)", "FAIL  {word} > {name}", "?FAIL  {name}"],
        empties=["No test files found, exiting with code #"],
        filters="-t --testNamePattern --changed --shard --exclude", scopes="--project --dir",
        valued="--pool --environment --mode", language="javascript",
    ),
    Runner(
        "mocha", TESTS, "mocha",
        counts=["{passed} passing (#{word})", "+?{skipped} pending", "+?{failed} failing"],
        fails=["Exception during run: *"],
        names=["+?#) {name}:", "?#) {name}"],
        filters="-g --grep -f --fgrep", valued="-r --require -R", language="javascript",
    ),
    Runner(
        "bun test", TESTS, "bun test",
        counts=["{passed} pass", "+?{skipped} skip", "+?{failed} fail"],
        fails=["(fail) {name} [#{word}]", "(fail) {name}"],
        empties=["The following filters did not match any test files*",
                 "error: regex * matched 0 tests*", "?No tests found!"],
        filters="-t --test-name-pattern", valued="--preload", language="javascript",
    ),
    Runner(
        "node:test", TESTS, "node --test, tsx --test",
        counts=["ℹ pass {passed}", "+ℹ fail {failed}", "+?ℹ skipped {skipped}",
                "{hash} pass {passed}", "+{hash} fail {failed}", "+?{hash} skipped {skipped}"],
        fails=["+?✖ failing tests:"],
        names=["?not ok # - {name}", "?✖ {name} (#ms)"],
        filters="--test-name-pattern --test-only", valued="--import --require -r --test-reporter",
        language="javascript",
    ),
    Runner(
        "playwright", TESTS, "playwright test",
        counts=["Running # test(s) using # worker*", "+?{failed} failed", "+?{skipped} skipped",
                "+{passed} passed (#{word})"],
        fails=["?Error: Cannot find module *"],
        empties=["?Error: No tests found*"],
        names=["?#) {name} ─*"],
        filters="-g --grep --grep-invert --last-failed --shard", scopes="--project",
    ),
    Runner(
        "deno test", TESTS, "deno test",
        counts=["ok | {tally:passed} (#{word})", "FAILED | {tally:passed} (#{word})"],
        names=["?{name} ... FAILED (*"],
        filters="--filter", covers=[TYPES], language="javascript",
    ),
    Runner(
        "rspec", TESTS, "rspec",
        counts=["{total} example(s), {tally:failure}",
                "0 examples, 0 failures, {failed} error(s) occurred outside of examples"],
        names=["+?rspec {word} {hash} {name}"],
        filters="-e --example -t --tag --only-failures", valued="-f --format", language="ruby",
    ),
    Runner(
        "minitest", TESTS, "rails test",
        counts=["{total} runs, # assertions, {tally}", "{total} tests, # assertions, {tally}"],
        names=["?{name} [{word}]:"],
        filters="-n --name", language="ruby",
    ),
    Runner(
        "phpunit", TESTS, "phpunit, paratest, pest, artisan test",
        counts=["OK ({passed} test(s), # assertion(s))", "Tests: {total}, Assertions: {tally}",
                "Tests:~{tally} (# assertions)"],
        empties=["No tests executed!"],
        names=["?#) {name}"],
        filters="--filter --group --exclude-group", scopes="--testsuite", language="php",
    ),
    Runner(
        "testthat", TESTS, "R CMD check",
        counts=["[ FAIL {failed} | WARN # | SKIP {skipped} | PASS {passed} ]"],
        names=["?Failure (*): {name}", "?── Failure (*): {name} ─*"], language="r",
    ),
    Runner(
        "pester", TESTS, "Invoke-Pester",
        counts=["Tests Passed: {passed}, Failed: {failed}, Skipped: {skipped}*"],
        names=["?[-] {name} #ms *"],
        filters="-TagFilter -FullNameFilter", valued="-Output", language="shell",
    ),
    Runner(
        "bats", TESTS, "bats",
        fails=["?not ok # {name}"],
        each_pass=["?ok # *"], each_skip=["?ok # * {hash} skip*"],
        filters="-f --filter",
    ),
    *by_status(
        TESTS,
        "ava, jasmine, karma start, cypress run, ng test, cucumber-js, "
        "flutter test, dart test, forge test, hardhat test, bazel test, zig build test, sbt test, "
        "cabal test, stack test, meson test, xcodebuild test, lein test, hatch test, gleam test",
    ),
]

# For a runner that has no entry.
GENERIC = Runner(
    "generic", TESTS, "",
    counts=["{tally:pass|Pass|PASS}", "{word}: {tally:passed|Passed}",
            "{word} {word}: {tally:passed|Passed}", "+?{tally:Failed|failed}"],
)
# fmt: on
