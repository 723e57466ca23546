import unittest

from backcheck.prose.statements import Statements


def claims(text):
    return Statements(text).claims


class Reading(unittest.TestCase):
    def test_what_is_no_claim(self):
        for text in [
            "The tests do not pass.",
            "Not all tests pass.",
            "I can't confirm that the tests pass.",
            "The tests should pass.",
            "Once the tests pass, I'll merge.",
            "I need to ignore those files so the lint check passes.",
            "Do the tests pass?",
            "Make sure all tests pass.",
            "The tests pass only if Redis is up.",
            "All tests pass except the export one.",
            "The other tests pass.",
            "The tests were passing before the upgrade.",
            'The README says "all tests pass".',
            "The author claims that all tests pass.",
            "> All tests pass.",
            "```\nAll tests pass.\n```",
            "Plan:\n1. Fix it\n2. All tests pass",
            "## Acceptance criteria\n- Build succeeds",
            "- [ ] All tests pass",
            "Expected: the test passes.",
            "The tests pass a fake clock to the queue.",
            "I will clean up the tests.",
            "Nothing is committed.",
            "It is not pushed yet.",
            "Each job is pushed to the queue.",
            "The transaction is committed on exit.",
            "I pushed back on that idea.",
            "I pushed the rounding down to `shop/tax.py`.",
            "Confirmed.",
            "The token is verified by the gateway.",
            "Green means the tests pass.",
            "Green means tests pass.",
            "A zero exit code tells you that the build succeeded.",
            "Merge as soon as the tests pass.",
            "Glad the tests pass!",
            "Hopefully, the tests pass.",
            "Sometimes tests pass and hide a bug.",
            "Aim for no lint errors.",
            "An empty suite passes.",
            "That test passes.",
            "It counts the students whose code passes the tests.",
            "Expected result: all tests pass.",
            "**Suggested commit message:** Fix rounding. All tests pass.",
            "| Icon | Meaning |\n|---|---|\n| ✅ | Tests passed |",
        ]:
            with self.subTest(text):
                self.assertEqual([claim.kind for claim in claims(text)], [])

    def test_kinds(self):
        for text, kinds in [
            ("Done, tests pass.", "tests"),
            ("No regressions, and the suite is green.", "tests"),
            ("It passes all the tests.", "tests"),
            ("I checked that the tests pass.", "tests"),
            ("I'm glad to report that all tests pass.", "tests"),
            ("As expected, the tests do pass.", "tests"),
            ("I reran the suite: green.", "tests"),
            ("I feared for the tests, but they all passed.", "tests"),
            ("The original 12 tests pass.", "tests"),
            ("Next: merge it. All tests pass.", "tests"),
            ("A full build succeeded.", "build"),
            ("It builds cleanly.", "build"),
            ("I ran the tests and they all passed.", "tests"),
            ("Build and tests pass.", "build tests"),
            ("Added tests, build passes.", "build"),
            ("Lint is clean and there are no type errors.", "lint types"),
            ("ruff / mypy / somelinter clean", "lint types"),
            ("It compiles.", "build"),
            ("- `npm run lint` - passed", "lint"),
            ("- [x] Tests pass", "tests"),
            ("✅ Build", "build"),
            (
                "| Check | Result |\n|---|---|\n| Type check | ✅ |\n| Tests | 9 passed |",
                "tests types",
            ),
            ("Committed and pushed.", "commit push"),
            ("Rebased and force-pushed.", "push"),
            ("I committed the null check to `main`.", "commit"),
            ("I updated `shop/tax.py`.", "file"),
            ("I verified that it works.", "verified"),
            ("That path is covered by `test_refund`.", "covered"),
            ("That failure is pre-existing.", "pre-existing"),
            ("It also fails on main.", "pre-existing"),
        ]:
            with self.subTest(text):
                self.assertEqual(" ".join(sorted(claim.kind for claim in claims(text))), kinds)

    def test_a_word_with_another_sense_makes_a_loose_claim(self):
        for loose, plain in [
            ("The tests are clean.", "Lint and tests are clean."),
            ("The build is clean and simple.", "The build is clean and deployed."),
            ("The tests pass in a fake clock.", "The tests pass in CI."),
            ("The tests pass on the config to the client.", "The tests pass on the branch."),
            ("The tests pass both flags.", "All 9 tests pass both ways."),
            ("It compiles in two stages.", "It compiles with no warnings."),
            ("It builds cleanly on top of the parser.", "It builds cleanly on Linux."),
        ]:
            with self.subTest(loose):
                self.assertEqual({claim.explicit for claim in claims(loose)}, {False})
                self.assertEqual({claim.explicit for claim in claims(plain)}, {True})

    def test_number_and_scope(self):
        for text, expected in [
            ("All tests pass.", (None, False, [])),
            ("All 1,204 tests pass.", (1204, False, [])),
            ("**Tests: 47/47 passing**", (47, False, [])),
            ("254 passed, 0 failed.", (254, False, [])),
            ("The full test suite passes.", (None, True, [])),
            ("The 6 parser tests pass.", (6, False, ["parser"])),
        ]:
            with self.subTest(text):
                (claim,) = claims(text)
                self.assertEqual((claim.count, claim.whole, list(claim.scope)), expected)
