"""Stands in for Claude Code: keeps a transcript, and runs the hook scripts as it would."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import TYPE_CHECKING

from backcheck.hosts.claude.hook_commands import EVENTS
from backcheck.hosts.fields import object_at, text_at

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

_ROW_GAP = timedelta(seconds=4)


class StandIn:
    """Each method plays one event, and returns what the hook told the agent.

    No tool is run. All files, the hooks' own included, stay in `scratch`.
    """

    def __init__(self, hooks: Path, scratch: Path, cwd: str) -> None:
        self._hooks, self._scratch, self._cwd = hooks, scratch, cwd
        self._session = str(uuid.uuid4())
        self._parent: str | None = None
        self._clock = datetime.now(timezone.utc) - timedelta(minutes=10)
        self._retry = False
        self.transcript = scratch / f"{self._session}.jsonl"

    def prompt(self, text: str) -> str:
        self._retry = False
        context = _context(self._fire("UserPromptSubmit", prompt=text))
        self._row("user", message={"role": "user", "content": text})
        self._attach("UserPromptSubmit", context)
        return context

    def shell(self, command: str, output: str, exit_code: int) -> str:
        output = f"Exit code {exit_code}\n{output}" if exit_code else output
        return self._call("Bash", {"command": command}, output, failed=bool(exit_code))

    def edit(self, path: str, old: str, new: str) -> str:
        arguments = {"file_path": f"{self._cwd}/{path}", "old_string": old, "new_string": new}
        return self._call("Edit", arguments, "The file has been updated.", failed=False)

    def answer(self, text: str) -> str:
        self._assistant({"type": "text", "text": text}, "end_turn")
        reply = self._fire("Stop", last_assistant_message=text, stop_hook_active=self._retry)
        if reason := text_at(reply, "reason"):
            self._retry = True
            message = {"role": "user", "content": f"Stop hook feedback:\n{reason}"}
            self._row("user", message=message, isMeta=True)
        return reason or text_at(reply, "systemMessage")

    def _call(self, name: str, arguments: Json, output: str, *, failed: bool) -> str:
        call = f"toolu_{uuid.uuid4().hex}"
        reply = self._fire("PreToolUse", tool_name=name, tool_input=arguments, tool_use_id=call)
        use = {"type": "tool_use", "id": call, "name": name, "input": arguments}
        self._assistant(use, "tool_use")
        self._attach("PreToolUse", _context(reply), call)
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        self._row("user", message={"role": "user", "content": [result]})
        return _context(reply)

    def _fire(self, event: str, **fields: object) -> Json:
        common = {"session_id": self._session, "transcript_path": str(self.transcript)}
        payload = {**common, "cwd": self._cwd, "hook_event_name": event, **fields}
        folders = dict.fromkeys(("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"), str(self._scratch))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BACKCHECK")}
        done = subprocess.run(
            [sys.executable, "-I", "-S", str(self._hooks / EVENTS[event].script)],
            input=json.dumps(payload).encode(),
            env={**inherited, **folders},
            capture_output=True,
            timeout=60,
            check=True,
        )
        reply: Json = json.loads(done.stdout or "{}")
        return reply

    def _assistant(self, block: Json, stop_reason: str) -> None:
        message = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": "scripted"}
        self._row("assistant", message={**message, "content": [block], "stop_reason": stop_reason})

    def _attach(self, event: str, context: str, call: str = "") -> None:
        if context:
            about = {"type": "hook_additional_context", "hookEvent": event, "toolUseID": call}
            self._row("attachment", attachment={**about, "content": [context]})

    def _row(self, kind: str, **fields: object) -> None:
        self._clock += _ROW_GAP
        parent, self._parent = self._parent, str(uuid.uuid4())
        row = {
            "parentUuid": parent,
            "type": kind,
            "uuid": self._parent,
            "timestamp": self._clock.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "cwd": self._cwd,
            "sessionId": self._session,
            **fields,
        }
        with self.transcript.open("ab") as file:
            file.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")


def _context(reply: Json) -> str:
    return text_at(object_at(reply, "hookSpecificOutput"), "additionalContext")
