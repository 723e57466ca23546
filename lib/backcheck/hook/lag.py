"""The transcript as a Stop hook meets it: still being written, and often behind."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from backcheck.core import limits
from backcheck.core.enums import Moment, Status
from backcheck.core.model import Call, Feedback, Gap, History, Prompt, Reply, Step
from backcheck.hosts.event import Event
from backcheck.store import log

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
