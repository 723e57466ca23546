"""What Claude Code sends to a hook, and the replies that it understands."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from backcheck.core.enums import Action, Moment, Remark
from backcheck.hosts.claude import MOMENTS, NOTICE_TAGS, REJECTED, subagent_transcript
from backcheck.hosts.event import Event
from backcheck.hosts.fields import folder_of, object_at, objects_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Call, History
    from backcheck.hosts.fields import Json
    from backcheck.policy import Verdict

DELIVERS = frozenset(Action)


def event(raw: bytes, moment: Moment) -> Event | None:
    """A payload typed by hand may leave out the event's name; the script then says which."""
    fields = json.loads(raw.decode("utf-8-sig", "replace") or "{}")
    if not (fields and isinstance(fields, dict)):
        return None
    name = text_at(fields, "hook_event_name") or next(n for n, m in MOMENTS.items() if m == moment)
    is_internal = name == "SubagentStop" and fields.get("agent_type") == ""
    if MOMENTS.get(name) != moment or is_internal:
        return None
    found = Event(moment, name)
    found.session, found.transcript = (
        text_at(fields, k) for k in ("session_id", "transcript_path")
    )
    found.project = os.environ.get("CLAUDE_PROJECT_DIR") or text_at(fields, "cwd")
    found.text = text_at(fields, "prompt" if moment == Moment.PROMPT else "last_assistant_message")
    found.is_retry = bool(fields.get("stop_hook_active"))
    found.planning = fields.get("permission_mode") == "plan"
    found.from_human = not found.text.lstrip().startswith(NOTICE_TAGS)
    found.in_subagent = name == "SubagentStop" or bool(text_at(fields, "agent_id"))
    if found.in_subagent:
        found.parent_transcript = found.transcript
        derived = subagent_transcript(found.transcript, text_at(fields, "agent_id"))
        found.transcript = text_at(fields, "agent_transcript_path") or derived
    else:
        found.interactive = os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
    if moment == Moment.CALL:
        found.after_calls = name == "PostToolBatch"
        found.calls = _calls(fields, batch=found.after_calls)
    return found


def history(event: Event, on_gap: Callable[[str], None] | None = None) -> History:
    from backcheck.hosts.claude import transcript

    return transcript.read(
        event.transcript, subagent=event.in_subagent, planning=event.planning, on_gap=on_gap
    )


def parent(event: Event) -> History | None:
    from backcheck.hosts.claude import transcript

    return transcript.read(event.parent_transcript) if event.in_subagent else None


def reply(event: Event, verdict: Verdict) -> str:
    fields: Json = {}
    if verdict.block:
        fields.update(decision="block", reason=verdict.block)
    if verdict.context:
        context = {"hookEventName": event.name, "additionalContext": verdict.context}
        fields["hookSpecificOutput"] = context
    if verdict.note:
        fields["systemMessage"] = verdict.note
    return json.dumps(fields) if fields else ""


def _calls(fields: Json, *, batch: bool) -> list[Call]:
    """A batch matters only if it holds a rejected call, of which no other event tells."""
    listed = objects_at(fields, "tool_calls") if batch else [fields]
    rejected = [str(call.get("tool_response"))[:20].startswith(REJECTED) for call in listed]
    if batch and not any(rejected):
        return []
    from backcheck.hosts.claude.calls import make_call

    calls = []
    for given, was_rejected in zip(listed, rejected):
        name, call_id = text_at(given, "tool_name"), text_at(given, "tool_use_id")
        call = make_call(name, object_at(given, "tool_input"), call_id)
        call.cwd, call.remark = folder_of(fields), Remark.REJECTED if was_rejected else None
        calls.append(call)
    return calls
