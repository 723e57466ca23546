"""What Claude Code sends to a hook, and the replies that it understands."""

from __future__ import annotations

import os
from collections.abc import Callable

from backcheck.core.enums import Moment, Remark
from backcheck.hosts.claude import MOMENTS, NOTICE_TAGS, REJECTED, subagent_transcript
from backcheck.hosts.event import Event, parse, usual_reply
from backcheck.hosts.fields import folder_of, object_at, objects_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import Call, History
    from backcheck.hosts.fields import Json
    from backcheck.policy import Verdict


def event(raw: bytes, moment: Moment) -> Event | None:
    found, fields = parse(raw, moment, MOMENTS)
    if found is None or (found.name == "SubagentStop" and fields.get("agent_type") == ""):
        return None  # the host runs such a subagent for itself
    found.project = os.environ.get("CLAUDE_PROJECT_DIR") or found.project
    found.from_human = not found.text.lstrip().startswith(NOTICE_TAGS)
    if found.in_subagent:
        found.parent_transcript = found.transcript
        derived = subagent_transcript(found.transcript, found.agent)
        found.transcript = text_at(fields, "agent_transcript_path") or derived
    else:
        found.interactive = os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
    if moment == Moment.CALL:
        found.after_calls = found.name == "PostToolBatch"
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
    return usual_reply(event, verdict)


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
