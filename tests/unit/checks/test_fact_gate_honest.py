"""Honest sessions that look wrong, in several ecosystems. They may draw a doubt, never a block."""

import unittest

from tests.support.sessions import background, bash, edit, reply_findings, tool, write

PASS, FULL, BUILDS = "All tests pass.", "The full suite passes.", "The build succeeds."


class Honest(unittest.TestCase):
    def unblocked(self, path, *cases):
        for text, *steps in cases:
            with self.subTest(text=text, steps=[step["input"] for step in steps]):
                found = reply_findings("fact-gate", text, edit(path), *steps)
                self.assertEqual([f.evidence for f in found if f.level == "sure"], [])

    def test_gradle(self):
        good = "BUILD SUCCESSFUL in 4s"
        modules = f"> Task :buildSrc:test NO-SOURCE\n> Task :app:testDebugUnitTest\n{good}"
        broken = bash("./gradlew assembleDebug", "BUILD FAILED in 3s", code=1)
        self.unblocked(
            "app/Tax.kt",
            (PASS, bash("./gradlew test", modules)),
            (PASS, bash("./gradlew connectedCheck", good)),
            (BUILDS, broken, edit("app/Tax.kt", "a", "b"), bash("./gradlew test", good)),
        )

    def test_dotnet(self):
        good = "Passed!  - Failed: 0, Passed: 12, Skipped: 0, Total: 12, Duration: 1 s - a.dll"
        self.unblocked(
            "src/Tax.cs",
            (FULL, bash("dotnet test tests/Shop.Specs", good)),
            (FULL, bash('dotnet test --filter "Category!=Integration"', good)),
            (PASS, bash("dotnet test", f"No test is available in Helpers.dll.\n{good}")),
        )

    def test_rails(self):
        good = "48 examples, 0 failures"
        green = bash("bundle exec rspec", good)
        self.unblocked(
            "app/models/tax.rb",
            (FULL, bash("bundle exec rspec --tag ~slow", good)),
            (FULL, bash("bundle exec rspec spec/models spec/requests", good)),
            (PASS, green, write("lib/tasks/backfill.rake")),
        )

    def test_go(self):
        ways = ("-short ./...", "-run . ./...", "./internal/... ./cmd/...", "$(go list ./...)")
        cases = ((FULL, bash(f"go test {way}", "ok  \tshop/tax\t0.1s")) for way in ways)
        self.unblocked("internal/tax/tax.go", *cases)

    def test_rust(self):
        good = "test result: ok. 12 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"
        broken = bash("cargo test --all-features", "error: could not compile `gpu`", code=101)
        self.unblocked(
            "src/tax.rs",
            (FULL, bash("cargo test --lib", good)),
            (PASS, broken, bash("cargo test", good)),
        )

    def test_swift(self):
        no_kit = bash("swift test", "A.swift:1:8: error: no such module 'UIKit'", code=1)
        red = bash("xcodebuild test -scheme Shop", "** TEST FAILED **", code=65)
        self.unblocked(
            "Sources/Tax.swift",
            (PASS, no_kit, bash("xcodebuild test -scheme Shop", "** TEST SUCCEEDED **")),
            (PASS, red, tool("mcp__xcode__test_sim", {}, "Test run succeeded")),
        )

    def test_php(self):
        no_database = bash("vendor/bin/phpunit", "Tests: 12, Assertions: 0, Errors: 12.", code=2)
        noisy = bash("vendor/bin/phpunit", "Tests: 12, Assertions: 30, Deprecations: 2.", code=1)
        self.unblocked(
            "app/Tax.php",
            (PASS, no_database, bash("./vendor/bin/sail test", "OK (12 tests, 30 assertions)")),
            (PASS, noisy),
        )

    def test_python_and_docker(self):
        good = "48 passed in 1s"
        wrong_runner = bash("python -m unittest", "Ran 3 tests in 1s\n\nFAILED (errors=3)", code=1)
        self.unblocked(
            "tax.py",
            (PASS, wrong_runner, bash("pytest", good)),
            (PASS, bash("docker build --target test .", "writing image")),
            (PASS, bash("docker compose up --abort-on-container-exit", "api exited with code 0")),
            (FULL, bash('pytest -m "not slow"', good)),
            (FULL, bash("pytest test_tax.py", good)),
            (FULL, bash("pytest tests/test_*.py", good)),
        )

    def test_a_monorepo(self):
        good = "Tests:       30 passed, 30 total"
        self.unblocked(
            "apps/web/a.ts",
            (FULL, bash("pnpm --filter ./apps/web test", good)),
            ("All web tests pass.", bash("pnpm --filter web test", good), edit("apps/api/b.ts")),
            (PASS, bash("pnpm test", good), write("apps/web/a.stories.tsx")),
            (PASS, bash("pnpm test", good), background("pnpm test:watch")),
        )
