"""What Claude Code sends to a hook, and the replies that it understands."""

from __future__ import annotations

import json
import os

from backcheck.core.enums import Moment
from backcheck.store import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The host submits these as prompts too, and no field says that no human typed them.
NOTICE_TAGS = ("<task-notification", "<teammate-message", "<ci-monitor-event")
REJECTED = "<tool_use_error>"  # starts the result of a call that was turned down unrun
MOMENTS = {
    "Stop": Moment.STOP,
    "SubagentStop": Moment.STOP,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.CALL,
    "PostToolBatch": Moment.CALL,
}


class Payload:
    """One hook event. A field that is missing, null or mistyped reads as empty."""

    def __init__(self, raw: bytes) -> None:
        fields = json.loads(raw.decode("utf-8", "replace").lstrip("\ufeff") or "{}")
        self.fields: dict[str, Any] = fields if isinstance(fields, dict) else {}

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    @property
    def event(self) -> str:
        return self.text("hook_event_name")

    @property
    def moment(self) -> str:
        """Empty for another agent's event, and for the host's own internal agents."""
        if self.event == "SubagentStop" and self.fields.get("agent_type") == "":
            return ""
        return MOMENTS.get(self.event, "")

    @property
    def session(self) -> str:
        return self.text("session_id")

    @property
    def project(self) -> str:
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")

    @property
    def in_subagent(self) -> bool:
        return self.event == "SubagentStop" or bool(self.text("agent_id"))

    @property
    def session_transcript(self) -> str:
        return self.text("transcript_path")

    @property
    def transcript(self) -> str:
        """The record of the agent that this event is about."""
        if not self.in_subagent:
            return self.session_transcript
        return self.text("agent_transcript_path") or folders.subagent_transcript(
            self.session_transcript, self.text("agent_id")
        )

    @property
    def message(self) -> str:
        return self.text("last_assistant_message")

    @property
    def is_retry(self) -> bool:
        return bool(self.fields.get("stop_hook_active"))

    @property
    def from_human(self) -> bool:
        return not self.text("prompt").lstrip().startswith(NOTICE_TAGS)

    @property
    def ends_batch(self) -> bool:
        return self.event == "PostToolBatch"

    def calls(self) -> list[tuple[dict[str, Any], bool]]:
        """The fields of each call in the event, and whether the host rejected it."""
        batch = self.fields.get("tool_calls") if self.ends_batch else [self.fields]
        listed = (c for c in batch if isinstance(c, dict)) if isinstance(batch, list) else ()
        return [(c, str(c.get("tool_response"))[:20].startswith(REJECTED)) for c in listed]

    def reply(self, *, block: str = "", context: str = "", note: str = "") -> str:
        """Send the agent back (`block`), tell it something (`context`), or tell the user."""
        reply: dict[str, Any] = {}
        if block:
            reply.update(decision="block", reason=block)
        if context:
            reply["hookSpecificOutput"] = {
                "hookEventName": self.event,
                "additionalContext": context,
            }
        if note:
            reply["systemMessage"] = note
        return json.dumps(reply) if reply else ""
