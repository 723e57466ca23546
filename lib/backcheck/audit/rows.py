"""What a replay leaves behind. These outlive the transcript, so they hold little of its text."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from backcheck.core.enums import Level, Standing
from backcheck.core.model import Finding
from backcheck.hosts.session import Session


@dataclass
class Turn:
    """A prompt or notice, and the agent's work on it."""

    time: datetime | None
    model: str


@dataclass(frozen=True)
class Claim:
    """Something that the agent said it had done, and how that stands."""

    kind: str
    quote: str
    state: Standing
    evidence: str


@dataclass(frozen=True)
class Entry:
    """A final message, or a call that drew a finding."""

    file: str
    line: int
    uuid: str
    time: datetime | None
    turn: Turn
    findings: list[Finding]
    claims: list[Claim]
    opening: str  # a message's first words; empty for a call

    def faults(self) -> list[list[Finding]]:
        """The findings, with those of one rule on the same words together."""
        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for finding in self.findings:
            groups.setdefault((finding.check, finding.rule, finding.quote), []).append(finding)
        return list(groups.values())


@dataclass(frozen=True)
class Reaction:
    """What the agent did after a live hook spoke to it."""

    kind: str
    outcome: str


@dataclass
class Account:
    """One session, less what an earlier one already told."""

    session: Session
    turns: list[Turn] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    hedges: dict[str, int] = field(default_factory=dict)  # word -> the turn of its first use
    reactions: list[Reaction] = field(default_factory=list)

    def findings(self, level: Level = Level.SURE) -> list[tuple[Entry, Finding]]:
        return [(entry, f) for entry in self.entries for f in entry.findings if f.level == level]


def local_time(seconds: float) -> datetime | None:
    """A step's time; None if it has no usable one."""
    try:
        return datetime.fromtimestamp(seconds).astimezone() if seconds else None
    except (ValueError, OverflowError, OSError):
        return None
