"""Acts on a reviewed reply: what the agent is told, what the user is shown, and what is kept."""

from __future__ import annotations

import os
from collections.abc import Sequence

from backcheck import engine
from backcheck.calls.effects import has_written
from backcheck.core.enums import Check, Moment
from backcheck.core.model import Call, Feedback, Finding, Notice, Reply, this_turn
from backcheck.core.quoting import inert
from backcheck.core.settings import Doubts, Receipts
from backcheck.evidence import Evidence
from backcheck.hosts.event import Event
from backcheck.policy import NO_TRANSCRIPT, Verdict, decide, note
from backcheck.prose.statements import Statements
from backcheck.store import log, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hook.looking import Looking


def verdict_on(
    event: Event,
    said: Statements,
    evidence: Evidence,
    review: engine.Review,
    looking: Looking | None,
) -> Verdict:
    settings = evidence.settings
    findings, unvoted = review.findings, ""
    if findings and not event.is_retry and (settings.veto or settings.doubts == Doubts.VETO):
        from backcheck.hook import veto

        findings, unvoted = veto.reconsider(said, findings, evidence)
    verdict = decide(findings, settings, retry=event.is_retry, interactive=event.interactive)
    verdict.tell(unvoted)
    try:
        if quotes := {inert(finding.quote, 1000): finding.level for finding in verdict.remind}:
            signals.leave(event.session, quotes, settings.signal_lifetime_seconds)
        if not (verdict.block or event.in_subagent):
            verdict.tell(_closing_line(evidence, verdict.doubts))
            unread = review.assessments and not os.path.isfile(event.transcript)
            if unread and signals.first_time(event.session, "told"):
                verdict.tell(NO_TRANSCRIPT)
        if looking and looking.close_turn():
            looking.keep_results(evidence.ledger)
    except Exception as error:  # neither a full disk nor the receipt may cost the verdict
        log.fault("signal" if isinstance(error, OSError) else "receipt", error)
    return verdict


def _closing_line(evidence: Evidence, doubts: Sequence[Finding]) -> str:
    """The receipt with the doubts folded in; where there is none, the doubted rows alone."""
    wanted = evidence.settings.receipt
    may_be_due = wanted != Receipts.OFF and _has_news(evidence) and has_written(evidence.history)
    if not (may_be_due or doubts):
        return ""
    from backcheck.evidence.receipt import Receipt, doubts_line, is_due

    if may_be_due and is_due(evidence.ledger) and not engine.skipped(evidence):
        receipt = Receipt(evidence.ledger, doubts)
        if wanted == Receipts.ALWAYS or receipt.has_problems:
            return receipt.line()
    if any(doubt.check != Check.FACT_GATE for doubt in doubts):
        return note(doubts)
    return doubts_line(doubts) if doubts else ""


def _has_news(evidence: Evidence) -> bool:
    """Has any work been done, or ended, since the agent last stopped without being sent back?"""
    sent_back = False
    for step in this_turn(evidence.history):
        if isinstance(step, Call) or (isinstance(step, Notice) and step.task):
            return True
        if isinstance(step, Feedback):
            sent_back = sent_back or (step.moment == Moment.STOP and not step.to_user)
        elif isinstance(step, Reply) and step.final:
            if not sent_back:
                return False
            sent_back = False
    return False
