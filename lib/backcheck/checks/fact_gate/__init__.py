"""fact-gate: a claim that the ledger plainly contradicts. `rules` has the table of what blocks."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Level, Purpose
from backcheck.core.model import Assessment, Call, Finding, this_turn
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
_IDLE = (Purpose.READ, Purpose.SEARCH, Purpose.WEB, Purpose.NOTES, Purpose.ASK)


def check(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    """How each claim stands, and one finding for each row that is wrong, however often said."""
    calls = (step for step in this_turn(evidence.history) if isinstance(step, Call))
    worked = any(call.purpose not in _IDLE for call in calls)
    if not (worked or said.claims) or evidence.ledger.turn.planning:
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
