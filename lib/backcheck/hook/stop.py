"""An agent has finished: judge its last reply, on a transcript that may lag behind it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from functools import cache, partial

from backcheck import engine
from backcheck.calls.effects import has_written
from backcheck.core import limits
from backcheck.core.enums import Check, Kind, Moment, Status
from backcheck.core.model import (
    Call,
    Feedback,
    Gap,
    History,
    Prompt,
    Reply,
    Step,
)
from backcheck.core.settings import Receipts, Settings
from backcheck.evidence import Evidence
from backcheck.hosts.event import Event
from backcheck.prose.statements import Statements
from backcheck.store import config, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hook.looking import Looking
    from backcheck.hosts.protocols import Live
    from backcheck.policy import Verdict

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


def respond(host: Live, event: Event) -> Verdict | None:
    """The reply is judged at once, and again if that needed what had yet to be written."""
    settings, transcript = config.load(event.project), LaggingTranscript(host, event)
    if event.is_retry and not event.in_subagent:
        from backcheck.store import signals

        signals.consume(event.session, 0)  # the answer is restated, so only its new guesses count
    text = transcript.reply_text() if event.in_subagent or not event.text else event.text
    if len(text) > limits.MESSAGE_CHARS:
        log.cannot_tell("message-limit")
    said, parent = Statements(text, settings.hedge_phrases), host.parent(event)
    looker = cache(partial(_looking, event, settings))

    def judge(history: History) -> tuple[Evidence, engine.Review, Looking | None]:
        looking = looker() if said.claims or has_written(history) else None
        evidence = Evidence(history, settings, parent, looking.work_trees if looking else None)
        if looking and any(claim.kind == Kind.PUSH for claim in said.claims):
            evidence.ledger.has_unseen_hook = looking.has_unseen_hook
        return evidence, engine.review(said, evidence, log.fault), looking

    evidence, review, looking = judge(transcript.before(text))
    needs_record = any(finding.check != Check.COUNT_DRIFT for finding in review.findings)
    may_lack = needs_record or _is_cut_short(evidence, transcript)
    if may_lack and _is_behind(transcript, text, event):
        caught_up = transcript.wait_for(text)
        if not caught_up:
            log.cannot_tell("transcript-behind")
        history = transcript.before(text) if caught_up else History([Gap("behind")])
        evidence, review, looking = judge(history)
    if not (review.findings or said.claims or has_written(evidence.history)):
        return None
    from backcheck.hook.verdict import verdict_on

    return verdict_on(event, said, evidence, review, looking)


def _looking(event: Event, settings: Settings) -> Looking | None:
    if not (settings.working_tree and event.session and event.cwd):
        return None
    from backcheck.hook.looking import Looking

    return Looking(event.session, event.project or event.cwd, ends_turn=not event.in_subagent)


def _is_behind(transcript: LaggingTranscript, text: str, event: Event) -> bool:
    return bool(text.strip()) and os.path.isfile(event.transcript) and not transcript.holds(text)


def _is_cut_short(evidence: Evidence, transcript: LaggingTranscript) -> bool:
    """Does the record end in a call with no result, or in an earlier turn's last reply?"""
    if evidence.settings.receipt == Receipts.OFF:
        return transcript.awaits_result()
    newest = next(iter(evidence.history), None)
    return transcript.awaits_result() or (isinstance(newest, Reply) and bool(newest.final))
