"""The hedge check: a guess at something that the agent could have checked, and did not."""

from __future__ import annotations

from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.prose.statements import Statements

RULES = {
    "untested": "success is expected, but nothing ran since the change",
    "unread": "the guess is about a file that was never opened",
    "guess": "the sentence reads as a guess that the agent could check",
    "strict": "the sentence has a hedge word, and `hedge_strict` is on",
}


def check(said: Statements, evidence: Evidence) -> list[Finding]:
    if not said.hedges:
        return []
    from backcheck.checks.hedge.rules import findings

    return findings(said, evidence)
