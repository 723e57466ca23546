"""What Gemini sends to a hook, and the replies that it understands.

It ignores context that is added before a call, so a call is judged just after, as if it were
about to run. A subagent has no events of its own, and its calls are sent as the session's.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from backcheck.core.enums import Moment
from backcheck.core.model import Call
from backcheck.hosts.event import Event, parse, said_once, usual_reply
from backcheck.hosts.fields import is_ours, object_at, text_at
from backcheck.store import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import History
    from backcheck.policy import Verdict

MOMENTS = {
    "AfterAgent": Moment.STOP,
    "BeforeTool": Moment.STOP,  # only for the tool by which a subagent reports
    "BeforeAgent": Moment.PROMPT,
    "AfterTool": Moment.CALL,
}


def event(raw: bytes, moment: Moment) -> Event | None:
    found, fields = parse(raw, moment, MOMENTS)
    if found is None:
        return None
    found.project = os.environ.get("GEMINI_PROJECT_DIR") or found.project
    if moment == Moment.PROMPT:
        found.from_human = not is_ours(found.text)
        return found
    from backcheck.hosts.gemini import transcript

    name, arguments = text_at(fields, "tool_name"), object_at(fields, "tool_input")
    if name and (name == transcript.REPORT) != (moment == Moment.STOP):
        return None
    if name:
        step = transcript.make_step(name, arguments, "", found.cwd)
        if record := transcript.subagent_at(step, found.transcript, found.session, found.cwd):
            found.in_subagent, found.parent_transcript = True, found.transcript
            found.transcript = record
        if isinstance(step, Call):
            found.calls = [step]
            return found
        if not record:
            return None
        found.text = step.text
    if moment == Moment.STOP:
        found.recorded = history(found, log.cannot_tell)
        asked = text_at(fields, "prompt").strip()
        found.is_retry = found.is_retry or transcript.was_sent_back(found.recorded, asked)
    return found


def history(event: Event, on_gap: Callable[[str], None] | None = None) -> History:
    from backcheck.hosts.gemini.transcript import Transcript

    return event.recorded or Transcript.read(event.transcript, event.cwd, on_gap=on_gap)


def parent(event: Event) -> History | None:
    from backcheck.hosts.gemini.transcript import Transcript

    return Transcript.read(event.parent_transcript, event.cwd) if event.in_subagent else None


def reply(event: Event, verdict: Verdict) -> str:
    return said_once(event, usual_reply(event, verdict))
