"""Linters, and formatters when they only check."""

from __future__ import annotations

from backcheck.calls.runners.run import LINT
from backcheck.calls.runners.table.compiled_tests import CARGO_VALUED, COMPILES
from backcheck.calls.runners.table.runner import Runner, by_status

# fmt: off
TOOLS = [
    Runner(
        "ruff", LINT, "ruff check",
        counts=["Found # error(s) (# fixed, {failed} remaining)."],
        passes=["All checks passed!"],
        fails=["?Found # error(s).", "[{star}] # fixable with the `--fix` option*",
               "No fixes available (# hidden fix*"],
        valued="--select --ignore --extend-select --output-format --exclude", language="python",
    ),
    Runner(
        "flake8", LINT, "flake8, pycodestyle", fails=["?{word}.py:#:#: {word}# *"],
        language="python",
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
        valued="--ext --format -f --rule", language="javascript",
    ),
    Runner(
        "biome", LINT, "biome check, biome lint, biome ci",
        counts=["Checked # file(s) in {word}. *"],
        fails=["+?Found # error(s).", "+?× Some errors were emitted *"], language="javascript",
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
        passes=["0 issues."], fails=["# issues:", "?{word}.go:#:#: * ({word})"],
        valued="-E --enable --enable-only -D --disable --build-tags --new-from-rev",
        covers=COMPILES, language="go",
    ),
    Runner(
        "go vet", LINT, "go vet, staticcheck",
        fails=["vet: {word}.go:#:#: *", "?{word}.go:#:#: *"], valued="-tags", covers=COMPILES,
        language="go",
    ),
    Runner(
        "shellcheck", LINT, "shellcheck",
        fails=["?^{word} SC# (*", "?^ SC# (*"], valued="-s -S -e -f", language="shell",
    ),
    Runner(
        "rubocop", LINT, "rubocop, standardrb",
        passes=["# file(s) inspected, no offenses detected"],
        fails=["# file(s) inspected, # offense(s) detected",
               "# file(s) inspected, # offense(s) detected, # offense(s) autocorrectable"],
        valued="--only --except", language="ruby",
    ),
    *by_status(
        LINT,
        "stylelint, yamllint, hadolint, actionlint, swiftlint, ktlint, detekt, phpcs, tflint, "
        "clang-tidy, cppcheck, pyflakes, luacheck, deno lint, ng lint, mix credo, dart analyze, "
        "flutter analyze, sqlfluff lint, buf lint, ansible-lint, Invoke-ScriptAnalyzer, "
        "gradle lint, gradlew lint",
    ),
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
]
# fmt: on
