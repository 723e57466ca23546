"""Finds the receipt of a session's last working turn, for `receipt` and the status line."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from backcheck import engine
from backcheck.core import limits
from backcheck.core.enums import Check, Level
from backcheck.core.model import Call, Finding, History, Reply, this_turn
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import Receipt, is_due
from backcheck.prose.statements import Statements
from backcheck.store import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Looker


def last_receipt(
    history: History, settings: Settings, look: Looker | None, *, in_full: bool = False
) -> tuple[Receipt, Evidence] | None:
    """Of the latest turn that changed a file, shipped or ran a check."""
    for earlier in _turns(history):
        evidence = Evidence(earlier, settings, look=look)
        ledger = evidence.ledger.reaching() if in_full else evidence.ledger
        effects = ledger.turn.effects
        if effects and (any(each.runs for each in effects) or is_due(ledger)):
            return Receipt(ledger, list(_doubts(evidence))), evidence
    return None


def _turns(history: History) -> Iterator[History]:
    """The history at the end of each recent turn, newest first."""
    passed = 0
    while passed < limits.STEPS:
        rest = History(islice(history, passed, None))
        length = sum(1 for _ in islice(this_turn(rest), limits.STEPS))
        if not length:
            return
        yield rest
        passed += length


def _doubts(evidence: Evidence) -> Iterator[Finding]:
    steps = evidence.ledger.turn.steps
    reply = next((step for step in steps if isinstance(step, (Reply, Call))), None)
    if isinstance(reply, Reply) and reply.final is not False:
        said = Statements(reply.text, evidence.settings.hedge_phrases)
        findings = engine.review(said, evidence, log.fault).findings
        yield from (f for f in findings if f.level == Level.DOUBT and f.check != Check.HEDGE)
