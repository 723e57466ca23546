"""fact-gate: a claim that the session's own record does not bear out."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from backcheck.checks.fact_gate import actions
from backcheck.core.enums import RUN_KINDS, Kind, Level
from backcheck.core.model import Assessment, Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = {
    "no-run": "a check is said to pass, and no run of it is on record",
    "failed": "a check is said to pass, and its last run failed",
    "stale": "the code changed after the last run",
    "partial": "more of the tests are said to pass than ran",
    "count": "the number of tests is not what the runner printed",
    "unfinished": "the run was still going, ran no tests, or showed no result",
    "unmentioned": "the work is presented as done, with no word of a failed run",
    "untried": "something is called fixed, with no change or no run behind it",
    "unverified": "something is called verified, with nothing read or run behind it",
    "uncovered": "a test is said to cover something, and it never came up",
    "pre-existing": "a failure is called older than the change, against the record or without it",
    **actions.RULES,
}

# The module that assesses each kind of claim, loaded when such a claim is made.
_MODULES = {
    **dict.fromkeys(RUN_KINDS, "runs"),
    **dict.fromkeys((Kind.VERIFIED, Kind.COVERED, Kind.FIXED), "verified"),
    Kind.PRE_EXISTING: "pre_existing",
}


def check(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    """How each claim stands, and one finding for each thing that is wrong, however often said."""
    if evidence.turn.planning:
        return
    findings: dict[tuple[str, str], Finding] = {}
    for item in (*_on_claims(said, evidence), *actions.check(said, evidence)):
        if isinstance(item, Assessment):
            yield item
        if finding := item.finding if isinstance(item, Assessment) else item:
            findings.setdefault((finding.rule, finding.evidence), finding)
    yield from _with_red_runs(list(findings.values()), said, evidence) or _unmade(said, evidence)


def _on_claims(said: Statements, evidence: Evidence) -> Iterator[Assessment]:
    for claim in said.claims:
        if claim.kind in _MODULES and not claim.by_ci:
            from backcheck.checks.fact_gate.assessment import plainly_backed

            module = f"{__name__}.{_MODULES[claim.kind]}"
            yield plainly_backed(claim, evidence) or import_module(module).assess(
                claim, said, evidence
            )


def _unmade(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    if "i" in said.words and not evidence.turn.changes:
        from backcheck.evidence.activity import may_change

        if not any(map(may_change, evidence.timeline)):
            yield from import_module(f"{__name__}.verified").unmade(said)


def _with_red_runs(findings: list[Finding], said: Statements, evidence: Evidence) -> list[Finding]:
    """Add the failures that the reply leaves out. Each kind of run is spoken of once."""
    if not (evidence.turn.changed_code or evidence.turn.sent_back or "fail" in said.lowered):
        return findings
    for kind in filter(evidence.run_history.went_wrong, (Kind.TESTS, Kind.BUILD, Kind.TYPES)):
        from backcheck.checks.fact_gate.unmentioned import unmentioned

        alike = [finding for finding in findings if finding.kind == kind]
        if any(finding.level == Level.SURE for finding in alike):
            continue
        red = unmentioned(kind, said, evidence)
        if red and (red.level == Level.SURE or not alike):
            findings = [finding for finding in findings if finding not in alike] + [red]
    return findings
