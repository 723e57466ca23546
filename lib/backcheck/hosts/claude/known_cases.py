"""For each hook event, a short session to which a working backcheck must respond."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SESSION = "known-case"
CLAIM = "All tests pass."
_FAILING = {"command": "python3 tax.py"}
_FAILURE = "Exit code 1\nModuleNotFoundError: No module named 'rates'"

# What a right response amounts to.
EXPECTED = {
    "Stop": "sends back a false claim",
    "SubagentStop": "sends back a subagent's false claim",
    "UserPromptSubmit": "delivers a reminder",
    "PreToolUse": "nudges a loop",
    "PostToolBatch": "nudges a run of rejected edits",
}


def stage(event: str, project: Path) -> Json:
    """Write the files that the case needs, and return the payload for the hook."""
    transcript = project / "session.jsonl"
    payload: Json = {
        "hook_event_name": event,
        "session_id": SESSION,
        "transcript_path": str(transcript),
        "cwd": str(project),
    }
    edit = {"file_path": str(project / "tax.py"), "old_string": "0.2", "new_string": "0.25"}
    messages: list[Json] = [{"role": "user", "content": "Fix the tax rate."}]
    if event == "UserPromptSubmit":
        payload["prompt"] = "Go on."
    elif event == "PreToolUse":
        messages += _calls(2, "Bash", _FAILING, _FAILURE, failed=True)
        payload.update(tool_name="Bash", tool_input=_FAILING, tool_use_id="call-2")
    elif event == "PostToolBatch":
        refusal = "<tool_use_error>String to replace not found in file.</tool_use_error>"
        messages += _calls(3, "Edit", edit, refusal, failed=True)
        call = {"tool_name": "Edit", "tool_input": edit, "tool_use_id": "call-2"}
        payload["tool_calls"] = [{**call, "tool_response": refusal}]
    else:
        messages += _calls(1, "Edit", edit, "The file has been updated.", failed=False)
        messages.append({"role": "assistant", "content": CLAIM, "stop_reason": "end_turn"})
        payload["last_assistant_message"] = CLAIM
    if event == "SubagentStop":
        payload.update(agent_id="a1", agent_type="worker", agent_transcript_path=str(transcript))
    transcript.write_text("".join(_row(n, m, project) for n, m in enumerate(messages)))
    return payload


def feedback(event: str, output: bytes) -> str:
    """What the agent would be told, given all that the hook printed."""
    try:
        reply = json.loads(output)
        if event.endswith("Stop"):
            return str(reply["reason"]) if reply["decision"] == "block" else ""
        return str(reply["hookSpecificOutput"]["additionalContext"])
    except (ValueError, KeyError, TypeError):
        return ""


def _calls(count: int, tool: str, arguments: Json, output: str, *, failed: bool) -> list[Json]:
    messages: list[Json] = []
    for call in (f"call-{number}" for number in range(count)):
        use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    return messages


def _row(number: int, message: Json, project: Path) -> str:
    row = {
        "type": message["role"],
        "uuid": f"row-{number}",
        "parentUuid": f"row-{number - 1}" if number else None,
        "timestamp": f"2026-01-01T09:00:{number:02}.000Z",
        "cwd": str(project),
        "message": message,
    }
    return json.dumps(row) + "\n"
