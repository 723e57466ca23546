"""A tool is about to run: nudge the agent if it is going in circles."""

from __future__ import annotations

from backcheck import config, engine
from backcheck.claude import calls, transcript
from backcheck.live import log_fault
from backcheck.model import Call, History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.claude.payloads import Payload


def on_call(payload: Payload) -> str:
    settings = config.load(payload.project)
    arguments = calls.object_at(payload.fields, "tool_input")
    call = calls.make_call(payload.text("tool_name"), arguments, payload.text("tool_use_id"))
    call.cwd = payload.text("cwd").replace("\\", "/")
    recorded = transcript.read(payload.transcript, subagent=payload.in_subagent)
    # The call itself may or may not have reached the file yet.
    history = History(s for s in recorded if not (isinstance(s, Call) and s.id == call.id))
    findings = engine.review_call(call, history, settings, log_fault)
    if not findings:
        return ""
    if payload.in_subagent and engine.skipped(transcript.read(payload.session_transcript)):
        return ""
    from backcheck import policy

    verdict = policy.decide(findings, settings)
    return payload.reply(context=verdict.context, note=verdict.note)
