"""The hedge check: a guess at something that the agent could have checked, and did not."""

from __future__ import annotations

from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = (
    "untested", "pre-existing", "unread", "unsearched", "unqueried", "deferred", "no-look",
    "unexamined", "strict",
)  # fmt: skip


def check(said: Statements, evidence: Evidence) -> list[Finding]:
    if not said.hedges:
        return []
    from backcheck.checks.hedge import judge

    return judge.findings(said.hedges, said.message, evidence)
