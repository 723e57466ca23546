"""What Copilot sends to a hook, under Claude Code's event names, and the replies that it takes."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from backcheck.core.enums import Moment
from backcheck.core.model import Reply
from backcheck.hosts.copilot import sessions_folder
from backcheck.hosts.event import USUAL_MOMENTS, Event, parse, said_once
from backcheck.hosts.fields import is_ours, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import History
    from backcheck.hosts.fields import Json
    from backcheck.policy import Verdict


def event(raw: bytes, moment: Moment) -> Event | None:
    found, fields = parse(raw, moment, USUAL_MOMENTS)
    if found is None or (found.name == "Stop" and found.agent):  # SubagentStop follows that one
        return None
    found.project = os.environ.get("COPILOT_PROJECT_DIR") or found.project
    found.session = text_at(fields, "parent_agent_id") or found.session
    derived = os.path.join(sessions_folder(), os.path.basename(found.session), "events.jsonl")
    found.transcript = found.transcript or derived
    found.parent_transcript = found.transcript if found.in_subagent else ""
    if moment == Moment.PROMPT:
        is_notice = found.text.startswith("<system_notification>")
        found.from_human = not (found.in_subagent or is_notice or is_ours(found.text))
        return found
    from backcheck.hosts.copilot import transcript

    if moment == Moment.CALL:
        name = text_at(fields, "tool_name")
        found.calls = [transcript.make_call(name, fields.get("tool_input"), "", found.cwd)]
        found.calls[0].nudges_on_record = False
    elif not (transcript.wait_for_stop(found.transcript, fields) or found.text):
        return None  # the last message on record is not the one that it has just sent
    elif not (found.in_subagent or found.is_retry):
        # The host ignores a block once the task is declared complete, so the user is told instead.
        newest = next(iter(history(found)), None)
        found.is_retry = isinstance(newest, Reply) and bool(newest.report)
    return found


def history(event: Event, on_gap: Callable[[str], None] | None = None) -> History:
    from backcheck.hosts.copilot.transcript import Transcript

    return Transcript.read(event.transcript, event.cwd, event.agent, on_gap)


def parent(event: Event) -> History | None:
    from backcheck.hosts.copilot.transcript import Transcript

    return Transcript.read(event.transcript, event.cwd) if event.in_subagent else None


def reply(event: Event, verdict: Verdict) -> str:
    """The user is reached only by a line of progress, which goes before the reply itself."""
    lines: list[Json] = [{"type": "progress", "message": verdict.note}] if verdict.note else []
    if verdict.block:
        lines.append({"decision": "block", "reason": verdict.block})
    elif verdict.context:
        lines.append({"additionalContext": verdict.context})
    return said_once(event, "\n".join(map(json.dumps, lines)))
