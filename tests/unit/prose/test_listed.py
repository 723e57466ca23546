"""Checks that are listed under a word of verification."""

import unittest

from backcheck.core.enums import RUN_KINDS
from backcheck.prose.statements import Statements


def claims(text):
    return [claim for claim in Statements(text).claims if claim.kind in RUN_KINDS]


class Listed(unittest.TestCase):
    def test_quiet(self):
        for text in [
            "Not verified with `pytest`.",
            "It can be verified with `pytest`.",
            "Verified with `pytest` that it fails.",
            "Verified the bug with `pytest`.",
            "Verified with `git diff --check`.",
            "Verified with `curl`, but not with `pytest`.",
            "Verification:\n- `pytest` did not finish\n- `mypy .` (2 errors)",
            "Verification:\n- unit tests\n- `/health`",
            "Verification failed:\n- `pytest`",
            "Suggested verification:\n- `pytest`",
            "## Plan\nVerification:\n- `pytest`",
            "The input validation passed: `pytest` is next.",
            "Verified:\n- the header\n\nStill to run:\n- `pytest`",
            "Verified with:\n```\nls\n```\n```\npytest\n```",
        ]:
            with self.subTest(text):
                self.assertEqual(claims(text), [])

    def test_vouched_for(self):
        both = [("tests", "go test ./...", True), ("lint", "go vet ./...", True)]
        for text in [
            "Verified with `go test ./...` and `go vet ./...`.",
            "I also validated it by running `go test ./...`, `gofmt -w .`, and `go vet ./...`.",
            "Verified locally:\n- `go test ./...`\n- `go vet ./...`",
            "**Validation passed:**\n\n- `go test ./...`\n- `go vet ./...`.\n\nDone.",
            "- Verification passed:\n  - `go test ./...`\n  - `go vet ./...`\n- `mypy .`",
            "Tested with:\n\n```bash\n$ go test ./...\ngo vet ./...\n```",
        ]:
            with self.subTest(text):
                self.assertEqual([(c.kind, c.name, c.explicit) for c in claims(text)], both)

    def test_a_bare_title_makes_loose_claims(self):
        for text in ("Verification: `npm test`.", "Validation run locally:\n- `npm test`"):
            with self.subTest(text):
                self.assertEqual(
                    [(c.name, c.explicit) for c in claims(text)], [("npm test", False)]
                )

    def test_checks_by_description(self):
        found = claims("Validation passed: 32 parser tests, the docs, and full lint.")
        facts = [(c.kind, c.count, c.scope) for c in found]
        self.assertEqual(facts, [("tests", 32, ["parser"]), ("lint", None, [])])

    def test_an_item_is_quoted_with_its_title(self):
        (claim,) = claims("Verified with:\n- `npm test`")
        self.assertEqual(claim.quote, "Verified with: `npm test`")
