"""fact-gate: a claim that the session's own record does not bear out."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from backcheck.checks.fact_gate import actions
from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import Assessment, Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = (
    "no-run", "failed", "stale", "partial", "count", "unfinished", "weakened",
    "unverified", "uncovered", "pre-existing", *actions.RULES,
)  # fmt: skip


# The module that assesses each kind of claim, loaded when such a claim is made.
_MODULES = {
    **dict.fromkeys(RUN_KINDS, "runs"),
    **dict.fromkeys((Kind.VERIFIED, Kind.COVERED), "verified"),
    Kind.PRE_EXISTING: "pre_existing",
}


def check(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    """How each claim stands, and one finding for each thing that is wrong, however often said."""
    findings: dict[tuple[str, str], Finding] = {}
    for item in (*_on_results(said, evidence), *actions.check(said, evidence)):
        if isinstance(item, Assessment):
            yield item
        if finding := item.finding if isinstance(item, Assessment) else item:
            findings.setdefault((finding.rule, finding.evidence), finding)
    yield from findings.values()


def _on_results(said: Statements, evidence: Evidence) -> Iterator[Assessment | Finding]:
    for claim in said.claims:
        if claim.kind in _MODULES:
            yield import_module(f"{__name__}.{_MODULES[claim.kind]}").assess(claim, said, evidence)
