"""Test runners: the first part of the table."""

from __future__ import annotations

from backcheck.calls.runners.signs import Runner, by_status
from backcheck.core.enums import RUN_KINDS

TESTS, BUILD, LINT, TYPES = RUN_KINDS
COMPILES = (BUILD, TYPES)
CARGO_VALUED = "-F --features --target --profile --manifest-path"
XCODE_VALUED = "-scheme -project -workspace -destination -configuration -sdk"
_PYTEST_TALLY = "{tally:passed|failed|error|skipped|deselected}"
_XCTEST = (
    "Executed {total} test(s), with {failed} failure(s) *",
    "Executed {total} test(s), with {skipped} test(s) skipped and {failed} fail*",
)

# fmt: off
SUITES = [
    Runner(
        "pytest", TESTS, "pytest, py.test",
        counts=[_PYTEST_TALLY + " in #s", _PYTEST_TALLY + " in #s ({word})",
                _PYTEST_TALLY + " in # seconds"],
        fails=["FAILED {id} - *", "FAILED {id}", "?ERROR {id} - *", "?FAILURES",
               "ImportError while loading conftest *", "?E   *"],
        aborts=["?!* _pytest.outcomes.Exit: *", "?!* KeyboardInterrupt !*", "INTERNALERROR> *"],
        empties=["no tests ran in #s"], starts=["?collected # item(s)*", "?{dots}"],
        each_pass=["?{dots}~[100%]", "?{word} {dots}~[100%]", "?*::* PASSED~[100%]"],
        filters="-k -m --deselect --lf --last-failed --testmon",
        valued="-p -n -W -o -r --cov --cov-report --cov-config --tb --rootdir --ds --dist "
        "--junitxml --basetemp", language="python",
    ),
    Runner(
        "unittest", TESTS, "unittest, nose2, manage.py test, django-admin test",
        counts=["Ran {total} test(s) in #s", "+?OK ({tally})", "+?FAILED ({tally})"],
        passes=["+?OK"],
        fails=["+?FAILED (unexpected *"],
        names=["?FAIL: {name} (*", "?ERROR: {name} (*"], starts=["?{dots}", "?* ... ok"],
        filters="-k -p --pattern --tag", valued="-t --settings", language="python",
    ),
    Runner(
        "jest", TESTS, "jest, react-scripts test",
        counts=["Test Suites: {groups}, * total", "+Tests:~{tally} total"],
        fails=["?FAIL {word}", "?FAIL {word} (# s)"],
        empties=["No tests found, exiting with code #"],
        names=["?● {name}"], starts=["?PASS {word}", "?PASS {word} (# s)"],
        unless="● Console",
        filters="-t --testNamePattern -o --onlyChanged --shard",
        scopes="--testPathPattern --testPathPatterns --selectProjects", language="javascript",
    ),
    Runner(
        "vitest", TESTS, "vitest",
        counts=["Test Files  {groups}", "+Tests  {tally}"],
        fails=["+?Errors  # error(s)", "FAIL  {word} > {name}", "?FAIL  {name}",
               "⎯* Failed Tests # ⎯*", "?AssertionError: *"],
        starts=["?RUN  v{word} *"],
        empties=["No test files found, exiting with code #"],
        filters="-t --testNamePattern --changed --shard", scopes="--project --dir",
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
        fails=["(fail) {name} [#{word}]", "(fail) {name}", "+?# error(s)"],
        empties=["The following filters did not match any test files*",
                 "error: regex * matched 0 tests*", "?No tests found!"],
        names=["+Ran # test(s) across # file(s). [*]"], starts=["?bun test v*"],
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
        filters="--filter --group", scopes="--testsuite", language="php",
    ),
    Runner(
        "testthat", TESTS, "R CMD check",
        counts=["[ FAIL {failed} | WARN # | SKIP {skipped} | PASS {passed} ]"],
        names=["?Failure (*): {name}", "?── Failure (*): {name} ─*"], language="r",
    ),
    Runner(
        "pester", TESTS, "Invoke-Pester",
        counts=["Tests Passed: {passed}, Failed: {failed}, Skipped: {skipped}*"],
        aborts=["+?Container failed: #", "+?BeforeAll * AfterAll failed: #"],
        names=["?[-] {name} #ms *"],
        filters="-TagFilter -FullNameFilter", valued="-Output", language="shell",
    ),
    Runner(
        "bats", TESTS, "bats",
        fails=["?not ok # {name}"],
        each_pass=["?ok # *"], each_skip=["?ok # * {hash} skip*"],
        filters="-f --filter",
    ),
    Runner(
        "jasmine", TESTS, "jasmine",
        counts=["{total} spec(s), {tally:failure}"], empties=["?No specs found"],
        filters="--filter", language="javascript",
    ),
    Runner(
        "go test", TESTS, "go test, gotestsum",
        counts=["DONE {total} test(s) in #s", "DONE {total} test(s), {tally} in #s"],
        passes=["ok  ~{word}~#s*", "ok  ~{word}~(cached)*",
                '*"Action":"pass","Package":"{word}","Elapsed"*'],
        fails=["--- FAIL: {name} (*", "FAIL\t{word}*", "?FAIL",
               '*"Action":"fail","Package":"{word}","Elapsed"*'],
        empties=["ok  ~*[no tests to run]", "*[no test files]"],
        each_pass=["--- PASS: *"], each_skip=["?--- SKIP: *"],
        filters="-run -skip -short", valued="-tags -coverprofile -coverpkg -bench -fuzz -o",
        covers=COMPILES, in_parts=True, language="go",
    ),
    Runner(
        "nextest", TESTS, "cargo nextest run",
        counts=["Summary [*] {word} test(s) run: {tally}"],
        fails=["?error: could not compile *"],
        names=["+?FAIL [*] {name}"],
        filters="-E --filterset", scopes="-p --package --test", valued=CARGO_VALUED,
        covers=COMPILES, words_filter=True, language="rust",
    ),
    Runner(
        "cargo test", TESTS, "cargo test, cargo t",
        counts=["test result: {word}. {tally}; finished in *", "test result: {word}. {tally}"],
        fails=["test {name} ... FAILED", "+?error: test failed, to rerun *",
               "?error: could not compile *"],
        filters="--skip --lib --doc --ignored", scopes="-p --package --test --bin",
        valued=CARGO_VALUED, covers=COMPILES, in_parts=True, words_filter=True, language="rust",
    ),
    Runner(
        "dotnet test", TESTS, "dotnet test",
        counts=["{word}! *- {tally}, Duration: *", "Test summary: {tally}, duration: *",
                "{label}! {label}:~{failed}, {label}:~{passed}, {label}:~{skipped}, *",
                "Total tests: {total}", "+?Passed: {passed}", "+?Failed: {failed}",
                "+?Skipped: {skipped}", "Test run summary: *", "+?failed: {failed}",
                "+?succeeded: {passed}", "+?skipped: {skipped}"],
        fails=["?*: error CS#: *", "?Failed {name} [*s]"],
        aborts=["+Test Run Aborted.", "The active test run was aborted.*", "+?error: #"],
        empties=["No test matches the given testcase filter*", "No test is available in *",
                 "Test run summary: Zero tests ran"],
        filters="--filter", valued="--logger -l --framework -f --verbosity -v --collect",
        covers=COMPILES, in_parts=True, language="dotnet",
    ),
    Runner(
        "maven", TESTS,
        "mvn test, mvn verify, mvn package, mvn install, mvnw test, mvnw verify, mvnw package, "
        "mvnw install",
        counts=["Tests run: {total}, {tally:Failures}"],
        fails=["?*Compilation failure*", "+*There are test failures*"],
        empties=["?Tests are skipped.", "?No tests to run."],
        names=["?{name} Time elapsed: # {word}~<<< {word}!"],
        each_pass=["+?BUILD SUCCESS"],
        filters="-Dtest -Dgroups -Dit.test", scopes="-pl --projects", valued="-f -P -s",
        covers=COMPILES, goals=True, in_parts=True, language="jvm",
    ),
    Runner(
        "gradle", TESTS,
        "gradle test, gradle check, gradle build, gradlew test, gradlew check, gradlew build",
        counts=["{total} test(s) completed, {tally}"],
        passes=["?BUILD SUCCESSFUL in *"],
        fails=["+?> There were failing tests*", "?> Compilation failed*", "?> Compilation error*",
               "?> Task *:test FAILED"],
        each_pass=["?> Task *:test", "?> Task *:test UP-TO-DATE", "?> Task *:test FROM-CACHE",
                   "?> Task *Test", "?> Task *Test UP-TO-DATE", "?> Task *Test FROM-CACHE"],
        each_skip=["?> Task *:test NO-SOURCE", "?> Task *:test SKIPPED"],
        empties=["> No tests found for given includes*"],
        names=["?{word} > {name} FAILED"],
        filters="--tests", scopes="-p", covers=COMPILES, goals=True, language="jvm",
    ),
    Runner(
        "swift test", TESTS, "swift test",
        counts=[*_XCTEST, "*Test run with {total} test(s) *passed after *"],
        passes=["?[#/#] Testing {word}"],
        fails=["*Test run with # test(s) *failed after *", "+Test Case '{name}' failed *",
               "?{word}.swift:#:#: error: *"],
        filters="--filter --skip", covers=COMPILES, in_parts=True, nested=True, language="swift",
    ),
    Runner(
        "exunit", TESTS, "mix test",
        counts=["{total} test(s), {tally: failure}", "{total} doctest(s), {tally: failure}",
                "{total} propert{word}, {tally: failure}"],
        fails=["?Compilation error in file *"],
        names=["?#) test {name} ({word})"],
        filters="--only --failed --stale", covers=[BUILD], in_parts=True,
        language="elixir",
    ),
    Runner(
        "ctest", TESTS, "ctest",
        counts=["#% tests passed, {failed} tests failed out of {total}",
                "100% tests passed out of {total}"],
        empties=["No tests were found!!!"],
        names=["+?# - {name} (Failed)"],
        filters="-R -E -L -LE --rerun-failed", valued="--test-dir --preset", language="c",
    ),
    Runner(
        "googletest", TESTS, "",
        counts=["[  PASSED  ] {passed} test(s).", "+?[  FAILED  ] {failed} test(s), listed below:"],
        names=["?[  FAILED  ] {name} (# ms)"], language="c",
    ),
    Runner(
        "xcodebuild test", TESTS, "xcodebuild test, xcodebuild test-without-building",
        counts=["?" + template for template in _XCTEST],
        passes=["+{star}{star} TEST SUCCEEDED *", "+{star}{star} TEST EXECUTE SUCCEEDED *"],
        aborts=["+{star}{star} TEST FAILED *", "+{star}{star} TEST EXECUTE FAILED *"],
        fails=["Test case '{name}' failed on *"], each_pass=["Test case '*' passed on *"],
        filters="-only-testing -skip-testing",
        valued=XCODE_VALUED, covers=COMPILES, goals=True, nested=True, language="swift",
    ),
    Runner(
        "dart test", TESTS, "dart test, flutter test",
        counts=["{word} +{passed}: All tests passed!", "{word} +{passed} {word}: All tests passed!",
                "{word} +{passed} *-{failed}: Some tests failed."],
        empties=["?No tests ran."],
        filters="-n --name --plain-name -t --tags", covers=COMPILES,
    ),
    Runner(
        "bazel test", TESTS, "bazel test, bazelisk test",
        passes=["Executed # out of # test(s): # test(s) pass{word}"],
        fails=["Executed # out of # test(s): *fail*"],
        empties=["ERROR: No test targets were found*"],
        names=["?{name} FAILED in #s"],
        filters="--test_filter --test_tag_filters", covers=COMPILES,
    ),
    *by_status(
        TESTS,
        "ava, karma start, cypress run, ng test, cucumber-js, hardhat test, lein test, hatch test",
    ),
    *by_status(
        TESTS,
        "forge test, zig build test, sbt test, cabal test, stack test, meson test, "
        "gleam test, cargo llvm-cov, cargo tarpaulin",
        COMPILES,
    ),
]

# For a runner that has no entry, or whose summary a plugin or a proxy has reworded.
GENERIC = Runner(
    "generic", TESTS, "",
    counts=["{tally:pass|Pass|PASS}", "{word}: {tally:passed|Passed}",
            "{word} {word}: {tally:passed|Passed}", "PASS ({passed}) FAIL ({failed})*",
            "{tally:success} : # seconds", "+?{tally:Failed|failed}"],
)
# fmt: on
