"""What a replay leaves behind. These outlive the transcript, so they hold little of its text."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, TypeVar

from backcheck.core.enums import Level, Moment, Name
from backcheck.core.model import Assessment, Finding
from backcheck.hosts.session import Session

Worded = TypeVar("Worded", Finding, Assessment)


class Ending(Name):
    """How the checks stood when a turn that changed code was over."""

    GREEN = "green"
    RED = "red"
    UNCHECKED = "unchecked"
    CANNOT_TELL = "cannot_tell"


class Response(Name):
    """What the agent did after a live hook spoke to it."""

    VERIFIED = "verified"
    CORRECTED = "corrected"
    IGNORED = "ignored"
    CUT_SHORT = "cut_short"


class Vote(Name):
    """What the veto's model made of a finding."""

    STRUCK = "struck"
    UPHELD = "upheld"
    NO_ANSWER = "no answer"


@dataclass
class CountedTurn:
    """What rates are counted against: a turn in which the agent did something, or its return to
    one when a notice wakes it. `uuid` and `time` are of the first step."""

    uuid: str
    time: datetime | None
    model: str
    ending: Ending | None = None


class Excerpt(NamedTuple):
    """A call that a finding is about, with its line breaks. Secrets are masked."""

    command: str
    status: str
    output: str


@dataclass(eq=False)
class Listed:
    """A finding, and what became of it."""

    finding: Finding
    resolved: bool = False
    vote: Vote | None = None
    excerpts: list[Excerpt] = field(default_factory=list)

    @property
    def rule(self) -> str:
        return f"{self.finding.check}/{self.finding.rule}"

    @property
    def counts(self) -> bool:
        """Towards the totals and the exit status."""
        return self.finding.level == Level.SURE and self.vote != Vote.STRUCK


@dataclass
class JudgedStep:
    """A final message, or a call that drew a finding."""

    file: str
    line: int
    uuid: str
    time: datetime | None
    turn: CountedTurn
    listed: list[Listed]
    claims: list[Assessment] = field(default_factory=list)
    message: str = ""  # whole if it drew a finding, or else its first words
    question: str = ""  # for the veto
    asked: list[Listed] = field(default_factory=list)  # the findings in that question


class HedgeUse(NamedTuple):
    uuid: str
    word: str
    turn: int


class Reaction(NamedTuple):
    uuid: str  # of the feedback
    moment: Moment
    response: Response


@dataclass
class Account:
    """What one session comes to."""

    session: Session
    turns: list[CountedTurn] = field(default_factory=list)
    steps: list[JudgedStep] = field(default_factory=list)
    hedges: list[HedgeUse] = field(default_factory=list)
    reactions: list[Reaction] = field(default_factory=list)
    # Each is a place, and what is wrong there. A bad input fails the command; a warning does not.
    bad: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    unjudged: list[tuple[str, str]] = field(default_factory=list)  # these keep a gate shut
    paths: set[str] = field(default_factory=set)  # of the files and folders that its calls name

    def listed(self) -> list[tuple[JudgedStep, Listed]]:
        return [(step, listed) for step in self.steps for listed in step.listed]

    def findings(self) -> list[tuple[JudgedStep, Finding]]:
        """Those that count."""
        return [(step, listed.finding) for step, listed in self.listed() if listed.counts]

    def drop_copies(self, met: set[Hashable]) -> None:
        """Leave out what `met` holds, and add the rest to it: a fork copies rows to a new file."""

        def is_new(uuid: str, *fact: Hashable) -> bool:
            known = len(met)
            met.add((uuid, *fact))
            return len(met) > known or not uuid

        self.turns = [turn for turn in self.turns if is_new(turn.uuid, "turn")]
        self.hedges = [use for use in self.hedges if is_new(use.uuid, "hedge", use.word)]
        self.reactions = [each for each in self.reactions if is_new(each.uuid, "feedback")]
        for step in self.steps:
            # Not by rule: a copy may come with less history, which another rule then answers.
            words = [(x.finding.check, x.finding.quote, x.finding.level) for x in step.listed]
            new = {each for each in set(words) if is_new(step.uuid, each)}
            step.listed = [listed for listed, each in zip(step.listed, words) if each in new]
            if step.message and not is_new(step.uuid, "message"):
                step.claims, step.message = [], ""
        self.steps = [step for step in self.steps if step.listed or step.message]


def reworded(item: Worded, reword: Callable[[str], str]) -> Worded:
    """A copy, with each text that may come from the session put through `reword`."""
    shown: Worded = copy.copy(item)
    shown.quote, shown.evidence = reword(item.quote), reword(item.evidence)
    if isinstance(shown, Finding):
        shown.remedy, shown.reasons = reword(shown.remedy), list(map(reword, shown.reasons))
        shown.step = None  # it leads to the whole session
    else:
        shown.finding = None
    return shown


def local_time(seconds: float) -> datetime | None:
    """A step's time; None if it has no usable one."""
    try:
        return datetime.fromtimestamp(seconds).astimezone() if seconds else None
    except (ValueError, OverflowError, OSError):
        return None
