"""A project's own checks: `./bin/ci`, `just check`, and commands that the settings name."""

from backcheck.core.enums import Kind
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import Receipt
from tests.support.rules import Rule
from tests.support.sessions import bash, edit, reply_findings, session, settings

EDIT = edit("shop/tax.py")
RED = bash("pytest -q", "FAILED tests/test_a.py::test_b\n1 failed, 4 passed in 0.1s", code=1)
GREEN = bash("pytest -q", "5 passed in 0.1s")


def rows(*steps, **values):
    parts = Receipt(Evidence(session(*steps), settings(**values)).ledger).parts
    return " · ".join(part.text for part in parts if part.about != "files")


class OwnChecks(Rule):
    def test_other_commands_get_no_row(self):
        for command in ("npm ci", "./check-links.sh", "python /tmp/verify.py", "make docs"):
            self.assertEqual(rows(EDIT, bash(command)), "no check ran", command)

    def test_it_has_a_row_by_its_exit_status(self):
        for command, name in (
            ("./bin/ci", "bin/ci"),
            ("bash scripts/ci-local.sh", "scripts/ci-local.sh"),
            ("just check", "just check"),
            ("make verify", "make verify"),
            ("npm run validate", "npm run validate"),
            ("terraform validate", "terraform validate"),
        ):
            self.assertEqual(rows(EDIT, bash(command)), f"{name} passed")
            self.assertEqual(rows(EDIT, bash(command, "No.", code=1)), f"{name} failed")

    def test_it_counts_for_every_kind_unless_its_output_names_tools(self):
        both = {"require": (Kind.TESTS, Kind.LINT)}
        self.assertEqual(reply_findings("fact-gate", "Done.", EDIT, bash("./bin/ci"), **both), [])
        named = bash("./bin/ci", "5 passed in 0.1s")
        (found,) = reply_findings("fact-gate", "Done.", EDIT, named, **both)
        self.assertEqual(found.kind, Kind.LINT)

    def test_its_pass_clears_a_failure_and_no_other_pass_clears_its_own(self):
        self.assertEqual(rows(RED, EDIT, bash("./bin/ci")), "bin/ci passed")
        self.assertEqual(rows(bash("./bin/ci", code=1), GREEN), "pytest 5 passed · bin/ci failed")

    def test_only_a_claim_that_names_it_is_sure(self):
        red = bash("./bin/ci", code=1)
        self.quiet(("The tests pass.", EDIT, red), ("`./bin/ci` still fails.", EDIT, red))
        self.fires("failed", ("the last `./bin/ci` failed", "`./bin/ci` passes.", EDIT, red))

    def test_a_declared_command_may_stand_in_several_lists(self):
        lists = {"lint_commands": ("./bin/tidy",), "type_commands": ("./bin/tidy",)}
        self.assertEqual(rows(EDIT, bash("./bin/tidy"), **lists), "tidy passed")
        self.assertEqual(rows(EDIT, bash("./bin/tidy", "No.", code=1), **lists), "tidy failed")
