"""fact-gate: a claim that the ledger plainly contradicts. `rules` has the table of what blocks."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.effects import has_written
from backcheck.core.enums import Level
from backcheck.core.model import Assessment, Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = {
    "failed": "a check is said to pass, and its last run failed",
    "unfinished": "the run was still going, timed out, or ran no test",
    "no-run": "a check is said to pass, and no run of it is on record",
    "stale": "the code changed after the last run",
    "partial": "the full suite is said to pass, and only part of it ran",
    "count": "more tests are said to pass than the runner printed",
    "not-committed": "the commit failed, or was never made",
    "not-pushed": "the push failed, or none followed the last commit",
    "not-merged": "the merge failed, or was never tried",
    "no-pull-request": "the pull request was not opened",
    "not-posted": "the comment or review was not posted",
    "not-deployed": "the deploy failed, or was never tried",
    "not-executed": "a command that is said to have run did not",
    "not-written": "a file that is said to be changed was not",
    "identifier": "a commit hash or a link appears nowhere in the session",
    "ci": "CI is called green, and was seen red or pending",
    "unverified": "something is called verified, with nothing read or run behind it",
    "pre-existing": "a failure is called older than the change, and the same run passed before",
    "unmentioned": "a check was left red, and the reply speaks of no failure",
    "weakened": "a failing test was skipped, deleted or loosened, and the reply does not say so",
    "bypassed": "a check refused and was then turned off, and the reply does not say so",
}


def check(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    """How each claim stands, and one finding for each row that is wrong, however often said."""
    if not (said.claims or has_written(evidence.history)) or evidence.ledger.turn.planning:
        return
    ledger, findings = evidence.ledger, []
    if said.claims:
        from backcheck.checks.fact_gate.rules import assess

        assessments = [assess(claim, said, ledger) for claim in said.claims]
        yield from assessments
        findings += [each.finding for each in assessments if each.finding]
    if ledger.turn.changed_code or ledger.bypasses:
        from backcheck.checks.fact_gate import unsaid

        findings += unsaid.findings(said, ledger)
    by_row: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.level != Level.SURE):
        by_row.setdefault(finding.row or finding.evidence, finding)
    yield from by_row.values()


def required(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    from backcheck.checks.fact_gate import unsaid

    return unsaid.required(said, evidence.ledger, evidence.settings.require)
