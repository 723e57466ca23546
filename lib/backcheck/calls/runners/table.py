"""Every tool that backcheck knows: the test runners of `suites`, and all the others."""

from __future__ import annotations

from backcheck.calls.runners.signs import Runner, by_status
from backcheck.calls.runners.suites import CARGO_VALUED, COMPILES, GENERIC, SUITES, XCODE_VALUED
from backcheck.core.enums import RUN_KINDS, Kind

_, BUILD, LINT, TYPES = RUN_KINDS
# `go vet` words its own complaints in the same shape, but in none of these ways.
_GO_COMPILER_ERRORS = (
    "undefined: ", "syntax error", "cannot use ", "* and not used", "* undefined (type ",
    "not enough ", "too many ", "missing return", "* redeclared ", "invalid operation",
)  # fmt: skip

# fmt: off
TOOLS = [
    *SUITES,
    Runner(
        "tsc", TYPES, "tsc, vue-tsc, tsgo",
        fails=["*: error TS#: *", "* - error TS#: *", "?Found {failed} error(s) in *"],
        scopes="-p --project", valued="--target --module --moduleResolution --lib --outDir --jsx",
        covers=[BUILD], mute=True, language="javascript",
    ),
    Runner(
        "mypy", TYPES, "mypy, dmypy run",
        passes=["Success: no issues found in # source file(s)"],
        fails=["Found {failed} error(s) in # file(s) (*)", "?{word}.py:{word} error: *"],
        scopes="-p -m", valued="--config-file --cache-dir", language="python",
    ),
    Runner(
        "pyright", TYPES, "pyright, basedpyright",
        counts=["{failed} error(s), # warning(s), # information(s)",
                "{failed} error(s), # warning(s), # note(s)"],
        fails=["?{word}.py:#:# - error: *"], language="python",
    ),
    Runner(
        "ty", TYPES, "ty check", passes=["?All checks passed!"], fails=["?error[{word}]: *"],
        language="python",
    ),
    Runner(
        "cargo check", TYPES, "cargo check, cargo c",
        passes=["?Finished * target(s*"], fails=["?error: could not compile *"],
        scopes="-p --package", valued=CARGO_VALUED, covers=[BUILD], language="rust",
    ),
    Runner(
        "svelte-check", TYPES, "svelte-check",
        counts=["svelte-check found {failed} error(s) and *"], language="javascript",
    ),
    *by_status(
        TYPES,
        "pyrefly check, pyre check, flow check, deno check, astro check, srb tc, steep check, "
        "phpstan, psalm, mix dialyzer",
    ),
    Runner(
        "ruff", LINT, "ruff check",
        counts=["Found # error(s) (# fixed, {failed} remaining)."],
        passes=["All checks passed!"],
        fails=["?Found {failed} error(s).", "+[{star}] # fixable with *`--fix`*",
               "+No fixes available (# hidden fix*", "?--> {word}.py:#:#"],
        filters="--select", valued="--extend-select --output-format", language="python",
    ),
    Runner(
        "flake8", LINT, "flake8, pycodestyle", fails=["?{word}.py:#:#: {word}# *"],
        filters="--select", language="python",
    ),
    Runner(
        "pylint", LINT, "pylint",
        passes=["Your code has been rated at 10.00/10*"],
        fails=["?{word}.py:#:#: E#: *", "?{word}.py:#:#: F#: *"], language="python",
    ),
    Runner(
        "eslint", LINT, "eslint, next lint",
        counts=["✖ # problem(s) ({failed} error(s), # warning(s))"],
        passes=["✔ No ESLint warnings or errors"],
        fails=["+?ESLint found too many warnings *", "?#:#~error  *"],
        valued="--ext --format -f --rule", mute=True, language="javascript",
    ),
    Runner(
        "biome", LINT, "biome check, biome lint, biome ci",
        counts=["Checked # file(s) in {word}. *"],
        fails=["+?Found {failed} error(s).", "+?× Some errors were emitted *"],
        filters="--only", language="javascript",
    ),
    Runner(
        "oxlint", LINT, "oxlint",
        counts=["Found # warning(s) and {failed} error(s)."], valued="-D -A -W",
        language="javascript",
    ),
    Runner(
        "markdownlint", LINT, "markdownlint, markdownlint-cli2",
        counts=["Summary: {failed} error(s*"],
        fails=["?{word}.md:# *MD#/*", "?{word}.md:#:# *MD#/*"], language="markdown",
    ),
    Runner(
        "clippy", LINT, "cargo clippy",
        passes=["?Finished * target(s*"], fails=["?error: could not compile *"],
        scopes="-p --package", valued=CARGO_VALUED + " -D -W -A", covers=COMPILES,
        language="rust",
    ),
    Runner(
        "golangci-lint", LINT, "golangci-lint run",
        passes=["0 issues."], fails=["{failed} issues:", "?{word}.go:#:#: * ({word})"],
        filters="--enable-only", valued="-E --enable -D --disable --build-tags --new-from-rev",
        covers=COMPILES, language="go",
    ),
    Runner(
        "go vet", LINT, "go vet, staticcheck",
        fails=["vet: {word}.go:#:#: *", "?{word}.go:#:#: *"], valued="-tags", covers=COMPILES,
        mute=True, language="go",
    ),
    Runner(
        "shellcheck", LINT, "shellcheck",
        fails=["?^{word} SC# (*", "?^ SC# (*"], valued="-s -S -e -f", language="shell",
    ),
    Runner(
        "rubocop", LINT, "rubocop, standardrb",
        passes=["# file(s) inspected, no offenses detected"],
        fails=["# file(s) inspected, {failed} offense(s) detected",
               "# file(s) inspected, {failed} offense(s) detected, # offense(s) autocorrectable"],
        filters="--only", valued="--except", language="ruby",
    ),
    *by_status(
        LINT,
        "stylelint, yamllint, hadolint, actionlint, swiftlint, ktlint, detekt, phpcs, tflint, "
        "clang-tidy, cppcheck, pyflakes, luacheck, deno lint, ng lint, mix credo, "
        "sqlfluff lint, buf lint, ansible-lint, Invoke-ScriptAnalyzer",
    ),
    *by_status(LINT, "dart analyze, flutter analyze", COMPILES),
    Runner("gradle lint", LINT, "gradle lint, gradlew lint", goals=True, language="jvm"),
    Runner(
        "prettier", LINT, "prettier --check, prettier -c",
        passes=["All matched files use Prettier code style!"],
        fails=["*Code style issues found in *"], format_only=True, language="javascript",
    ),
    Runner(
        "black", LINT, "black --check",
        passes=["?# file(s) would be left unchanged."],
        fails=["?# file(s) would be reformatted*"], unless="already", format_only=True,
        language="python",
    ),
    Runner(
        "ruff format", LINT, "ruff format --check",
        passes=["?# file(s) already formatted"],
        fails=["?# file(s) would be reformatted*"], unless="unchanged", format_only=True,
        language="python",
    ),
    Runner(
        "rustfmt", LINT, "cargo fmt --check", fails=["?Diff in {word}*"], format_only=True,
        language="rust",
    ),
    Runner(
        "go build", BUILD, "go build, go install, go test -c",
        fails=[*(f"?{{word}}.go:#:#: {start}*" for start in _GO_COMPILER_ERRORS),
               "?{word}.go:#:#: *"],
        unless="_test.go:", valued="-o -tags -ldflags", mute=True, language="go",
    ),
    Runner(
        "cargo build", BUILD, "cargo build, cargo b",
        passes=["?Finished * target(s*"], fails=["?error: could not compile *"],
        scopes="-p --package --bin", valued=CARGO_VALUED, language="rust",
    ),
    Runner(
        "dotnet build", BUILD, "dotnet build, dotnet publish, msbuild",
        counts=["+?{failed} Err{word}"], passes=["Build succeeded*"],
        fails=["Build FAILED.", "Build failed with # error(s*", "?*: error {name}: *"],
        valued="-o -f -r -v", language="dotnet",
    ),
    Runner(
        "maven build", BUILD,
        "mvn compile, mvn test-compile, mvn -DskipTests, mvn -Dmaven.test.skip, "
        "mvnw compile, mvnw test-compile, mvnw -DskipTests, mvnw -Dmaven.test.skip",
        passes=["BUILD SUCCESS"], fails=["?BUILD FAILURE"], scopes="-pl", valued="-f -P -s",
        goals=True, language="jvm",
    ),
    Runner(
        "gradle build", BUILD,
        "gradle assemble, gradle compile, gradle classes, gradle testClasses, gradle build -x, "
        "gradlew assemble, gradlew compile, gradlew classes, gradlew testClasses, gradlew build -x",
        passes=["BUILD SUCCESSFUL in *"], fails=["?BUILD FAILED in *"], valued="-x",
        goals=True, language="jvm",
    ),
    Runner(
        "swift build", BUILD, "swift build, xcodebuild build",
        passes=["Build complete! (*", "?ok (build complete)", "{star}{star} BUILD SUCCEEDED *"],
        fails=["{star}{star} BUILD FAILED *", "?{word}.swift:#:#: error: *"],
        valued=XCODE_VALUED, goals=True, language="swift",
    ),
    Runner(
        "vite", BUILD, "vite build",
        passes=["✓ built in *"], fails=["error during build:"], valued="--mode --outDir",
        language="javascript",
    ),
    Runner(
        "next build", BUILD, "next build",
        passes=["?*(Static)~prerendered as static *"],
        fails=["?Failed to compile.", "> Build error occurred", "Failed to type check.",
               "Export encountered an error on *", "Error occurred prerendering page *"],
        language="javascript",
    ),
    Runner(
        "webpack", BUILD, "webpack",
        passes=["webpack # compiled successfully *"], fails=["webpack # compiled with # error*"],
        language="javascript",
    ),
    Runner(
        "gcc", BUILD, "gcc, g++, cc, c++, clang, clang++, cmake --build, ninja",
        fails=["?{word}:#:#: error: *", "?{word}:#:#: fatal error: *", "ninja: build stopped: *",
               "{word}.c:#:#: error: *", "{word}.cc:#:#: error: *", "{word}.cpp:#:#: error: *"],
        valued="-o -I -L --build --target", language="c",
    ),
    Runner(
        "mkdocs", BUILD, "mkdocs build",
        passes=["INFO~-~Documentation built in # seconds"],
        fails=["Aborted with # warnings in strict mode!", "?Aborted with a *"],
        valued="-d --site-dir -f --config-file",
    ),
    *by_status(
        BUILD,
        "javac, rustc, esbuild, rollup, tsup, parcel build, astro build, nuxt build, nest build, "
        "ng build, bun build, docker build, docker buildx build, docker compose build, uv build, "
        "poetry build, hatch build, mix compile, zig build, bazel build, sbt compile, cabal build, "
        "stack build, flutter build, meson compile, forge build, sphinx-build",
    ),
    Runner(
        "terraform validate", Kind.CHECK, "",
        passes=["Success! The configuration is valid*"], fails=["?Error: *"],
    ),
]
# fmt: on
# These only parse a file, which is all the building that a script gets. By their first words.
SYNTAX_CHECKS = {
    name: Runner(name, Kind.CHECK, "", covers=[BUILD])
    for name in (
        "ruby -c",
        "perl -c",
        "php -l",
        "node --check",
        "node -c",
        "bash -n",
        "sh -n",
        "zsh -n",
        "py_compile",
        "compileall",
    )
}  # fmt: skip
BY_NAME = {tool.name: tool for tool in (*TOOLS, *SYNTAX_CHECKS.values(), GENERIC)}


def _index() -> dict[str, list[tuple[list[str], Runner]]]:
    index: dict[str, list[tuple[list[str], Runner]]] = {}
    for tool in TOOLS:
        for command in filter(None, tool.commands.split(",")):
            program, *rest = command.split()
            index.setdefault(program, []).append((rest, tool))
    return index


# A program -> each of its tools, with the further words that select that tool.
BY_PROGRAM = _index()


def tool_kind(word: str) -> Kind | None:
    """The kind of a tool as prose names it: `mypy`, `Clippy`, `go vet`."""
    name = word.lower()
    if name in BY_NAME and name != GENERIC.name and BY_NAME[name].kind in RUN_KINDS:
        return BY_NAME[name].kind
    program, *rest = name.split() or [""]
    return next((tool.kind for words, tool in BY_PROGRAM.get(program, ()) if words == rest), None)
