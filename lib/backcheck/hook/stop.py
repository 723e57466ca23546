"""An agent has finished: check its last reply, and give the user the receipt."""

from __future__ import annotations

import os
from collections.abc import Sequence

from backcheck import engine
from backcheck.core import limits
from backcheck.core.enums import Check, Moment
from backcheck.core.model import Call, Feedback, Finding, Gap, History, Notice, Reply, this_turn
from backcheck.core.settings import Doubts, Receipts, Settings
from backcheck.evidence import Evidence
from backcheck.hook.lag import LaggingTranscript
from backcheck.hosts.event import Event
from backcheck.policy import NO_TRANSCRIPT, Verdict, decide, note
from backcheck.prose.statements import Statements
from backcheck.store import config, log, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live


def respond(host: Live, event: Event) -> Verdict:
    settings = config.load(event.project)
    if event.is_retry and not event.in_subagent:
        # The answer has been restated, so only the guesses in the new one count.
        signals.consume(event.session, 0)
    said, evidence, review = _review(host, event, settings)
    findings, unvoted = review.findings, ""
    if findings and not event.is_retry and (settings.veto or settings.doubts == Doubts.VETO):
        from backcheck.hook import veto

        findings, unvoted = veto.reconsider(said, findings, evidence)
    verdict = decide(findings, settings, retry=event.is_retry, interactive=event.interactive)
    verdict.tell(unvoted)
    try:
        if quotes := {finding.quote[:1000]: finding.level for finding in verdict.remind}:
            signals.leave(event.session, quotes, settings.signal_lifetime_seconds)
        if not (verdict.block or event.in_subagent):
            verdict.tell(_closing_line(evidence, verdict.doubts))
            unread = review.assessments and not os.path.isfile(event.transcript)
            if unread and signals.first_time(event.session, "told"):
                verdict.tell(NO_TRANSCRIPT)
    except Exception as error:  # neither a full disk nor the receipt may cost the verdict
        log.fault("signal" if isinstance(error, OSError) else "receipt", error)
    return verdict


def _review(
    host: Live, event: Event, settings: Settings
) -> tuple[Statements, Evidence, engine.Review]:
    """The reply is judged at once, and again if that needed what had yet to be written."""
    transcript = LaggingTranscript(host, event)
    text = transcript.reply_text() if event.in_subagent or not event.text else event.text
    if len(text) > limits.MESSAGE_CHARS:
        log.cannot_tell("message-limit")
    said, parent = Statements(text, settings.hedge_phrases), host.parent(event)
    evidence = Evidence(transcript.before(text), settings, parent)
    review = engine.review(said, evidence, log.fault)
    needs_record = any(finding.check != Check.COUNT_DRIFT for finding in review.findings)
    if (needs_record or _is_cut_short(evidence, transcript)) and _is_behind(
        transcript, text, event
    ):
        caught_up = transcript.wait_for(text)
        if not caught_up:
            log.cannot_tell("transcript-behind")
        history = transcript.before(text) if caught_up else History([Gap("behind")])
        evidence = Evidence(history, settings, parent)
        review = engine.review(said, evidence, log.fault)
    return said, evidence, review


def _is_behind(transcript: LaggingTranscript, text: str, event: Event) -> bool:
    return bool(text.strip()) and os.path.isfile(event.transcript) and not transcript.holds(text)


def _is_cut_short(evidence: Evidence, transcript: LaggingTranscript) -> bool:
    """Does the record end in a call with no result, or in an earlier turn's last reply?"""
    if evidence.settings.receipt == Receipts.OFF:
        return transcript.awaits_result()
    newest = next(iter(evidence.history), None)
    return transcript.awaits_result() or (isinstance(newest, Reply) and bool(newest.final))


def _closing_line(evidence: Evidence, doubts: Sequence[Finding]) -> str:
    """The receipt with the doubts folded in; where there is none, the doubted rows alone."""
    wanted = evidence.settings.receipt
    may_be_due = wanted != Receipts.OFF and _has_news(evidence)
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
