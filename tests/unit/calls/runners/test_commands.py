"""What a command's words say, before any output."""

import unittest

from backcheck.calls.effects import effects_of
from backcheck.calls.runners.invocation import kinds_of
from backcheck.calls.runners.table import tool_kind
from backcheck.core.enums import RUN_KINDS
from tests.unit.calls.runners.calls import bash, may_cover, runs_of

TESTS, BUILD, LINT, TYPES = RUN_KINDS
ALL = {TESTS, BUILD, LINT, TYPES}


class Kinds(unittest.TestCase):
    def test_commands_that_check_nothing(self):
        for command in [
            "grep pytest Makefile",
            "pytest --version",
            "pytest --collect-only -q",
            "cargo test --no-run",
            "pip install pytest",
            "npm install jest",
            "pnpm add -D vitest",
            "which tsc",
            "test -f a.py",
            'git commit -m "run pytest && mypy"',
            "black .",
            "ruff format .",
            "prettier --write .",
            "make -n test",
            "make test-db-up",
            "npm run generate:types",
            "go mod tidy",
            "go install example.org/tool@latest",
            "cargo --locked run test",
            "command -v pytest",
            "test_one a b",
            "",
        ]:
            with self.subTest(command):
                self.assertEqual(kinds_of(command), set())

    def test_commands_that_check(self):
        for command, *kinds in [
            ("uv run python -m pytest -q", TESTS),
            ("python manage.py test", TESTS),
            ("docker compose exec web pytest", TESTS),
            ("pnpm --filter web exec vitest run", TESTS),
            ("yarn jest", TESTS),
            ("npm t", TESTS),
            ("mise run test:ci", TESTS),
            ("tox -e py311", TESTS),
            ("bash scripts/run-tests.sh", TESTS),
            ("bin/test", TESTS),
            ("cargo +nightly test", TESTS),
            ("./gradlew :app:testDebugUnitTest", TESTS),
            ("mvn -q clean verify", TESTS),
            ("ctest -V", TESTS),
            ("mvn package -DskipTests", BUILD),
            ("./gradlew build -x test", BUILD),
            ("go test -c ./shop", BUILD),
            ("bun run typecheck", TYPES),
            ("npm run check:types", TYPES),
            ("npm run format:check", LINT),
            ("tox -e lint", LINT),
            ("tox -e py311,lint", LINT, TESTS),
            ("uv --directory api run --no-project ruff --config x.toml check", LINT),
            ("go -C shop test", TESTS),
            ("cargo --color never build", BUILD),
            ("docker compose -f ci.yml build", BUILD),
            ("xcodebuild -scheme Shop build test", TESTS),
            ("nx run-many -t lint test", LINT, TESTS),
            ("nx run-many --target=test", TESTS),
            ("helm lint chart", LINT),
            ("terraform -chdir=infra test", TESTS),
            ("go install ./...", BUILD),
            ("make lint test", LINT, TESTS),
            ("ruff check . && mypy . | tail", LINT, TYPES),
        ]:
            with self.subTest(command):
                self.assertEqual(kinds_of(command), set(kinds))

    def test_tool_names_in_prose(self):
        expected = {"mypy": TYPES, "Clippy": LINT, "go vet": LINT, "RSpec": TESTS, "vite": BUILD}
        expected.update(dict.fromkeys(["go", "make", "generic", "the", ""]))
        self.assertEqual({word: tool_kind(word) for word in expected}, expected)


class Scope(unittest.TestCase):
    def test_targets_and_filters(self):
        for command, targets, filtered in [
            ("pytest -q -n 4 -p no:cacheprovider --cov shop --maxfail 2", (), False),
            ("pytest .", (), False),
            ("go test -race -count=1 -timeout 30s -tags e2e ./...", (), False),
            ("vitest run --reporter dot", (), False),
            ("python -m unittest discover", (), False),
            ("cargo test --workspace --features tls", (), False),
            ("mvn clean test", (), False),
            ("make -j 4 test V=1", (), False),
            ("pytest tests/a.py tests/b.py", ("tests/a.py", "tests/b.py"), False),
            ("pytest tests/a.py::test_sum", ("tests/a.py::test_sum",), True),
            ("pytest -k 'not slow'", (), True),
            ("pytest --deselect tests/a.py::test_sum", (), True),
            ("pytest --ignore tests/slow", (), False),
            ("go test -run TestTax/zero ./shop/...", ("./shop/...",), True),
            ("cargo test -p shop tax", ("shop",), True),
            ("mvn test -Dtest=TaxTest", (), True),
            ("./gradlew :app:test", (":app",), False),
            ("npm test -- src/a.test.ts -t tax", ("src/a.test.ts",), True),
            ("pnpm --filter web test", ("web",), False),
            ("npm test -w web", ("web",), False),
        ]:
            with self.subTest(command):
                [run] = runs_of(bash(command))
                self.assertEqual((run.targets, run.filtered), (targets, filtered))

    def test_directory_and_text(self):
        [run] = runs_of(bash("cd web && npx jest src | tail", "Tests:  2 passed, 2 total"))
        self.assertEqual((run.directory, run.command), ("web", "npx jest src"))

    def test_configured_commands_run_tests(self):
        for prefixes, expected in [((), []), (("./x.py build",), []), (("./x.py check",), [TESTS])]:
            call = bash("cd a && ./x.py check --fast", "broken", 1)
            call.declared = {"tests": prefixes}
            self.assertEqual([run.kind for run in runs_of(call) if run.went_wrong], expected)
            self.assertEqual(list(effects_of(call).intends), expected)
            self.assertEqual(effects_of(call).opaque, not expected)


class Cover(unittest.TestCase):
    def test_what_may_have_been_checked_unseen(self):
        for command, output, kinds in [
            ("cat a.py | grep test; ls; git status; gh pr view; sed -n 1p a", "", set()),
            ("python -c 'print(1)'", "1", set()),
            ("npm install && npm run format", "", set()),
            ("git commit -m fix", "[main 1a2b3c4] fix", set()),
            ("pytest", "2 passed in 0.1s", set()),
            ("npm test", "Tests:  2 passed, 2 total", set()),
            ("go test ./...", "ok  \tshop\t0.1s", {BUILD, TYPES}),
            ("make test", "ok  \tshop\t0.1s", {BUILD, TYPES}),
            ("npm run build", "", {TYPES}),
            ("tsc", "", {BUILD}),
            ("npm test | tail -1", "Tests:  2 passed, 2 total", ALL - {TESTS}),
            ("git commit -m fix", "[STARTED] Running tasks for staged files...", ALL),
            ("./scripts/all.sh", "", ALL),
            ("make", "", ALL),
            ("npm run check", "", ALL),
            ("python -c 'import subprocess'", "", ALL),
        ]:
            with self.subTest(command):
                self.assertEqual(may_cover(bash(command, output)), kinds)
