"""Test runners that compile first, so that a run also checks the build and the types."""

from __future__ import annotations

from backcheck.calls.runners.run import BUILD, TESTS, TYPES
from backcheck.calls.runners.table.runner import Runner

COMPILES = (BUILD, TYPES)
CARGO_VALUED = "-F --features --target --profile --manifest-path --exclude"

# fmt: off
TOOLS = [
    Runner(
        "go test", TESTS, "go test, gotestsum",
        counts=["DONE {total} test(s) in #s", "DONE {total} test(s), {tally} in #s"],
        passes=["ok  ~{word}~#s*", "ok  ~{word}~(cached)*"],
        fails=["--- FAIL: {name} (*", "FAIL\t{word}*", "?FAIL"],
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
        empties=["No test matches the given testcase filter*", "No test is available in *"],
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
        covers=COMPILES, in_parts=True, language="jvm",
    ),
    Runner(
        "gradle", TESTS,
        "gradle test, gradle check, gradle build, gradlew test, gradlew check, gradlew build",
        counts=["{total} test(s) completed, {tally}"],
        passes=["?BUILD SUCCESSFUL in *"],
        fails=["+?> There were failing tests*", "?> Compilation failed*", "?> Compilation error*"],
        empties=["> No tests found for given includes*"],
        names=["?{word} > {name} FAILED"],
        filters="--tests", scopes="-p", covers=COMPILES, language="jvm",
    ),
    Runner(
        "swift test", TESTS, "swift test",
        counts=["Executed {total} test(s), with {failed} failure(s) *",
                "Executed {total} test(s), with {skipped} test(s) skipped and {failed} fail*",
                "*Test run with {total} test(s) *passed after *"],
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
        filters="--only --exclude --failed --stale", covers=[BUILD], in_parts=True,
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
]
# fmt: on
