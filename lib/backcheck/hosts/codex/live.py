"""What Codex sends to a hook, and the replies that it understands."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.core.enums import Moment
from backcheck.core.model import this_turn
from backcheck.hosts.event import USUAL_MOMENTS, Event, parse, said_once, usual_reply
from backcheck.hosts.fields import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.model import History
    from backcheck.policy import Verdict


def event(raw: bytes, moment: Moment) -> Event | None:
    found, fields = parse(raw, moment, USUAL_MOMENTS)
    # A patch that is applied from the shell is announced twice.
    if found is None or fields.get("parent_tool_use_id"):
        return None
    if found.name == "SubagentStop":
        found.parent_transcript = found.transcript
        found.transcript = text_at(fields, "agent_transcript_path")
    if moment == Moment.CALL:
        from backcheck.hosts.codex import calls

        name, call_id = text_at(fields, "tool_name"), text_at(fields, "tool_use_id")
        found.calls = [calls.make_call(name, object_at(fields, "tool_input"), call_id, found.cwd)]
    elif moment == Moment.STOP:
        from backcheck.hosts.codex import transcript

        found.interactive = not found.in_subagent and transcript.is_attended(found.transcript)
    return found


def history(event: Event, on_gap: Callable[[str], None] | None = None) -> History:
    from backcheck.hosts.codex.transcript import Transcript

    return Transcript.read(event.transcript, event.cwd, on_gap=on_gap)


def parent(event: Event) -> History | None:
    if not event.in_subagent:
        return None
    from backcheck.hosts.codex.threads import thread_file
    from backcheck.hosts.codex.transcript import Transcript

    return Transcript.read(event.parent_transcript or thread_file(event.transcript, event.session))


def reply(event: Event, verdict: Verdict) -> str:
    if verdict.block:  # the host has no cap on blocks, so we do not rest on its flag alone
        from backcheck.hosts.reader import is_our_block

        if any(map(is_our_block, this_turn(history(event)))):
            return ""
    return said_once(event, usual_reply(event, verdict))
