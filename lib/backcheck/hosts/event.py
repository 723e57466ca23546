"""One hook event, whichever agent sent it."""

from __future__ import annotations

import json

from backcheck.core.enums import Moment
from backcheck.hosts.fields import folder_of, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Call, History
    from backcheck.hosts.fields import Json
    from backcheck.policy import Verdict


USUAL_MOMENTS = {  # Claude Code's names, which others have taken over
    "Stop": Moment.STOP,
    "SubagentStop": Moment.STOP,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.CALL,
}


class Event:
    def __init__(self, moment: Moment, name: str) -> None:
        self.moment = moment
        self.name = name  # the host's own, which some replies must repeat
        self.payload = b""
        self.session = self.project = self.cwd = ""
        self.transcript = ""  # of the agent that the event is about
        self.parent_transcript = ""  # of the session, where that agent is a subagent
        self.agent = ""  # that subagent's id, where the host sends it
        self.text = ""  # the last reply or the prompt
        self.calls: list[Call] = []
        self.recorded: History | None = None  # where it had to be read to make the event out
        self.after_calls = False  # they have ended, rather than being about to run
        self.call_has_ended = name == "AfterTool"  # the agent tells of no call before it runs
        self.in_subagent = False
        self.is_retry = False  # this turn has been sent back already
        self.planning = False  # the agent may only plan, and change nothing
        self.from_human = True  # of a prompt
        self.interactive = False  # a person sees every reply, and not only the last


def parse(raw: bytes, moment: Moment, moments: dict[str, Moment]) -> tuple[Event | None, Json]:
    """The fields that all hosts took from Claude Code, if the event is one of this moment.

    A payload typed by hand may leave out the event's name; the script then says which.
    """
    fields = json.loads(raw.decode("utf-8", "replace").lstrip("\ufeff") or "{}")
    if not (fields and isinstance(fields, dict)):
        return None, {}
    name = text_at(fields, "hook_event_name") or next(n for n, m in moments.items() if m == moment)
    if moments.get(name) != moment:
        return None, {}
    event = Event(moment, name)
    event.payload, event.project, event.cwd = raw, text_at(fields, "cwd"), folder_of(fields)
    event.session, event.agent = text_at(fields, "session_id"), text_at(fields, "agent_id")
    event.transcript = text_at(fields, "transcript_path")
    event.text = text_at(fields, "prompt" if moment == Moment.PROMPT else "last_assistant_message")
    event.is_retry = bool(fields.get("stop_hook_active"))
    event.planning = fields.get("permission_mode") == "plan"
    event.in_subagent = name == "SubagentStop" or bool(event.agent)
    return event, fields


def usual_reply(event: Event, verdict: Verdict) -> str:
    """Claude Code's keys and no others, since Codex drops a whole reply for an unknown one."""
    fields: Json = {}
    if verdict.block:
        fields.update(decision="block", reason=verdict.block)
    if verdict.context and event.moment != Moment.STOP:
        context = {"hookEventName": event.name, "additionalContext": verdict.context}
        fields["hookSpecificOutput"] = context
    if verdict.note:
        fields["systemMessage"] = verdict.note
    return json.dumps(fields) if fields else ""


def said_once(event: Event, reply: str) -> str:
    if not reply:
        return ""
    from backcheck.hosts import once

    return reply if once.is_first(event.payload) else ""
