"""A tool is about to run, or has been turned down: nudge the agent if it is going in circles.

The host rejects some calls, such as an edit whose text is not in the file, before it tells any
hook. Those are judged when their batch ends or, where no hook hears of that, at the next call.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from backcheck.claude.calls import Json
    from backcheck.claude.payloads import Payload
    from backcheck.model import Call, History, Step

REJECTED = "<tool_use_error>"


def on_call(payload: Payload) -> str:
    if payload.event == "PostToolBatch" and not any(map(_was_rejected, _batch(payload))):
        return ""
    from backcheck import config, engine
    from backcheck.claude import transcript
    from backcheck.live import log_fault

    settings = config.load(payload.project)
    recorded = transcript.read(payload.transcript, subagent=payload.in_subagent)
    due = _rejected_now if payload.event == "PostToolBatch" else _upcoming
    for call, history in due(payload, recorded):
        if findings := engine.review_call(call, history, settings, log_fault):
            break
    else:
        return ""
    if payload.in_subagent and engine.skipped(transcript.read(payload.session_transcript)):
        return ""
    from backcheck import policy

    verdict = policy.decide(findings, settings)
    return payload.reply(context=verdict.context, note=verdict.note)


def _rejected_now(payload: Payload, recorded: History) -> Iterator[tuple[Call, History]]:
    batch = _batch(payload)
    calls = [_call(payload, fields) for fields in batch]
    for index, fields in enumerate(batch):
        if _was_rejected(fields):
            yield calls[index], _without(calls[index:], recorded)


def _upcoming(payload: Payload, recorded: History) -> Iterator[tuple[Call, History]]:
    """The call that is about to run, then a rejected one just before it, if that drew no word."""
    from backcheck.model import Call, Feedback, Reply, Status

    call = _call(payload, payload.fields)
    pending: list[Call] = []  # it, and parallel calls that follow it, may be on record already
    previous = None
    for step in recorded:
        if isinstance(step, Call) and step.status == Status.PENDING:
            pending.append(step)
        elif not isinstance(step, (Reply, Feedback)) or _is_nudge(step):
            previous = step
            break
    place = next((i for i, other in enumerate(pending) if other.id == call.id), 0)
    yield call, _without([call, *pending[:place]], recorded)
    leads_batch = all(other.id == call.id for other in pending[place:])
    if leads_batch and isinstance(previous, Call) and previous.output.startswith(REJECTED):
        yield previous, _without([previous, *pending], recorded)


def _is_nudge(step: Step) -> bool:
    from backcheck.model import Feedback

    return isinstance(step, Feedback) and step.text.startswith("backcheck: ")


def _batch(payload: Payload) -> list[Json]:
    batch = payload.fields.get("tool_calls")
    return [call for call in batch if isinstance(call, dict)] if isinstance(batch, list) else []


def _was_rejected(fields: Json) -> bool:
    response = fields.get("tool_response")
    return isinstance(response, str) and response.startswith(REJECTED)


def _call(payload: Payload, fields: Json) -> Call:
    from backcheck.claude.calls import make_call, object_at, text_at

    name, call_id = text_at(fields, "tool_name"), text_at(fields, "tool_use_id")
    call = make_call(name, object_at(fields, "tool_input"), call_id)
    call.cwd = payload.text("cwd").replace("\\", "/")
    return call


def _without(calls: list[Call], recorded: History) -> History:
    from backcheck.model import Call, History

    ids = {call.id for call in calls}
    return History(step for step in recorded if not (isinstance(step, Call) and step.id in ids))
