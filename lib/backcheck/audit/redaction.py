"""Takes out whatever came from a session's text or names a place, before anything is shown."""

from __future__ import annotations

from dataclasses import replace

from backcheck.audit.rows import Account, Entry, Turn
from backcheck.core.model import Finding
from backcheck.hosts.session import Session
from backcheck.prose.guesses.words import HEDGE_WORDS


def redacted(accounts: list[Account]) -> list[Account]:
    projects: dict[str, str] = {}
    cleared = []
    for account in accounts:
        project = projects.setdefault(account.session.project, f"project {len(projects) + 1}")
        cleared.append(
            Account(
                Session("", project),
                list(map(_turn, account.turns)),
                list(map(_entry, account.entries)),
                {word: turn for word, turn in account.hedges.items() if word in HEDGE_WORDS},
                account.reactions,
            )
        )
    return cleared


def _turn(turn: Turn) -> Turn:
    # A gateway's name for a model can hold an account number.
    public = turn.model.startswith("claude-") or not turn.model
    return turn if public else replace(turn, model="other")


def _entry(entry: Entry) -> Entry:
    findings = [Finding(finding.check, finding.rule, "", "", "") for finding in entry.findings]
    claims = [replace(claim, quote="", evidence="") for claim in entry.claims]
    return Entry("", 0, "", entry.time, _turn(entry.turn), findings, claims, "")
