"""What a rule returns, and the one function that makes it a block, a doubt or nothing."""

from __future__ import annotations

from collections.abc import Mapping

from backcheck.core.enums import Check, Kind, Level, Name
from backcheck.core.model import Finding, Step
from backcheck.core.quoting import inert


class Caveat(Name):
    """A reason why a fault is not sure. `audit --explain` prints each."""

    LOOSE = "loose: the words may not claim a result"
    EARLIER = "earlier: the reply may be telling of an earlier state"
    SCOPE = "scope: the claim may be about another run, job or piece of work"
    BLIND_SPOT = "blind spot: a step that cannot be read may have done it"
    OLD_ROW = "old row: it was decided before this turn"
    AS_PRINTED = "as printed: the words match the output, though the run did not pass"
    UNREAD = "unread: the run may have passed, in output that does not show it"
    LOG = "log: the run was only read from a log"
    OTHER_TREE = "other tree: a merge, a checkout or a stash has come since"
    OTHER_PASS = "other pass: another run or attempt went through"
    NO_CHANGE = "no change: the agent changed no code that it bears on"
    UNRELATED = "unrelated: the run and the changed files may not concern each other"
    UNSEEN = "unseen: such a check often runs without a trace, as in an editor or a git hook"
    UNCLAIMED = "unclaimed: the reply makes no claim about it"


class Fault:
    """`fact` is a clause. `row` is what the receipt says of it, if the receipt has such a row."""

    def __init__(
        self,
        fact: str,
        remedy: str,
        step: Step | None,
        caveats: Mapping[Caveat, object],
        row: str = "",
    ) -> None:
        self.fact, self.remedy, self.step, self.row = fact, remedy, step, row
        self.caveats = [caveat for caveat, holds in caveats.items() if holds]


def finding_of(rule: str, kind: Kind, quote: str, fault: Fault) -> Finding | None:
    """A fault with no caveat is sure. One with any is a doubt, where there is a row to show."""
    if fault.caveats and not fault.row:
        return None
    level = Level.DOUBT if fault.caveats else Level.SURE
    finding = Finding(Check.FACT_GATE, rule, inert(quote, 300), fault.fact, fault.remedy, level)
    finding.kind, finding.row, finding.step = kind, fault.row, fault.step
    finding.reasons = list(map(str, fault.caveats))
    return finding
