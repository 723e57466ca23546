"""An agent has finished: check its last reply, and give the user the receipt."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence

from backcheck import engine
from backcheck.calls.effects import has_written
from backcheck.core import limits
from backcheck.core.enums import Check, Kind, Moment, Status
from backcheck.core.model import (
    Call,
    Feedback,
    Finding,
    Gap,
    History,
    Notice,
    Prompt,
    Reply,
    Step,
    this_turn,
)
from backcheck.core.quoting import inert
from backcheck.core.settings import Doubts, Receipts, Settings
from backcheck.evidence import Evidence
from backcheck.hook.looking import Looking
from backcheck.hosts.event import Event
from backcheck.policy import NO_TRANSCRIPT, Verdict, decide, note
from backcheck.prose.statements import Statements
from backcheck.store import config, log, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live

PATIENCE_SECONDS = 1.0  # writes lag by about 0.1 s
POLL_SECONDS = 0.02


class LaggingTranscript:
    """Opens the file only when a question needs it."""

    def __init__(self, host: Live, event: Event) -> None:
        self._host, self._event = host, event
        self._opened = False
        self._size = -1
        self._history = History(self._read())

    def before(self, text: str) -> History:
        """The history up to the reply, whether or not that has been written."""

        def steps() -> Iterator[Step]:
            reply = self._find(text)
            remaining = iter(self._history)
            if reply is not None:
                next(step for step in remaining if step is reply)
            for count, step in enumerate(remaining, 1):
                if count == limits.STEPS:
                    log.cannot_tell("step-limit")
                yield step

        return History(steps())

    def holds(self, text: str) -> bool:
        return self._find(text) is not None

    def awaits_result(self) -> bool:
        """Was a check shown a call whose result has yet to be written?"""
        newest = next(iter(self._history), None) if self._opened else None
        return isinstance(newest, Call) and newest.status == Status.PENDING

    def wait_for(self, text: str) -> bool:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and os.path.isfile(self._event.transcript):
            time.sleep(POLL_SECONDS)
            if self._current_size() != self._size:
                self._history = History(self._read())
                if self.holds(text):
                    return True
        return False

    def reply_text(self) -> str:
        """A subagent's hand-back report, or else the last message."""
        closing = list(self._closing_replies())
        report = next((reply.text for reply in closing if reply.report), "")
        return report or self._event.text or (closing[0].text if closing else "")

    def _find(self, text: str) -> Reply | None:
        wanted = text.strip()
        return next((r for r in self._closing_replies() if wanted.endswith(r.text.strip())), None)

    def _closing_replies(self) -> Iterator[Reply]:
        """The replies that nothing follows, newest first."""
        for step in self._history:
            if isinstance(step, Reply):
                yield step
            elif isinstance(step, (Call, Prompt, Gap)):
                return
            elif isinstance(step, Feedback) and step.moment == Moment.STOP and self._event.is_retry:
                return  # what lies beyond is the answer that was sent back

    def _read(self) -> Iterator[Step]:
        self._opened, self._size = True, self._current_size()
        yield from self._host.history(self._event, log.cannot_tell)

    def _current_size(self) -> int:
        try:
            return os.path.getsize(self._event.transcript)
        except (OSError, ValueError):
            return -1


def respond(host: Live, event: Event) -> Verdict:
    settings = config.load(event.project)
    if event.is_retry and not event.in_subagent:
        # The answer has been restated, so only the guesses in the new one count.
        signals.consume(event.session, 0)
    looking = _looking(event, settings)
    said, evidence, review = _review(host, event, settings, looking)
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
        if looking and looking.has_looked:
            looking.keep_results(evidence.ledger)
    except Exception as error:  # neither a full disk nor the receipt may cost the verdict
        log.fault("signal" if isinstance(error, OSError) else "receipt", error)
    return verdict


def _looking(event: Event, settings: Settings) -> Looking | None:
    if not (settings.working_tree and event.session and event.cwd):
        return None
    return Looking(event.session, event.project or event.cwd, ends_turn=not event.in_subagent)


def _review(
    host: Live, event: Event, settings: Settings, looking: Looking | None
) -> tuple[Statements, Evidence, engine.Review]:
    """The reply is judged at once, and again if that needed what had yet to be written."""
    transcript = LaggingTranscript(host, event)
    text = transcript.reply_text() if event.in_subagent or not event.text else event.text
    if len(text) > limits.MESSAGE_CHARS:
        log.cannot_tell("message-limit")
    said, parent = Statements(text, settings.hedge_phrases), host.parent(event)
    look = (
        looking.at_stop(transcript.before(text), has_claims=bool(said.claims)) if looking else None
    )

    def judge(history: History) -> tuple[Evidence, engine.Review]:
        evidence = Evidence(history, settings, parent, look)
        if looking and any(claim.kind == Kind.PUSH for claim in said.claims):
            evidence.ledger.has_unseen_hook = looking.has_unseen_hook
        return evidence, engine.review(said, evidence, log.fault)

    evidence, review = judge(transcript.before(text))
    needs_record = any(finding.check != Check.COUNT_DRIFT for finding in review.findings)
    if (needs_record or _is_cut_short(evidence, transcript)) and _is_behind(
        transcript, text, event
    ):
        caught_up = transcript.wait_for(text)
        if not caught_up:
            log.cannot_tell("transcript-behind")
        evidence, review = judge(transcript.before(text) if caught_up else History([Gap("behind")]))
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
