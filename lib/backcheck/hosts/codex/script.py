"""A scripted session, as Codex would write it and send it to the hooks."""

from __future__ import annotations

import json
import uuid
from pathlib import Path

from backcheck.hosts.setups.stand_in import Heard, Json, StandIn


class Script(StandIn):
    folder_variables = ("CODEX_HOME",)

    def begin(self) -> None:
        self.transcript = self._open(self.session, "cli")

    def prompt(self, text: str) -> Heard:
        self._row("event_msg", type="task_started")
        heard = self._fire("UserPromptSubmit", prompt=text)
        self._item("UserMessage", content=[{"type": "text", "text": text}])
        return heard

    def shell(self, command: str, output: str, exit_code: int = 0) -> Heard:
        call = f"call_{uuid.uuid4().hex}"
        request = {"name": "exec_command", "arguments": json.dumps({"cmd": command})}
        self._row("response_item", type="function_call", call_id=call, **request)
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": call}
        heard = self._fire("PreToolUse", **given)
        self._item(
            "CommandExecution",
            id=call,
            command=["/bin/sh", "-lc", command],
            cwd=Path(self.cwd).absolute().as_uri(),
            status="failed" if exit_code else "completed",
            aggregated_output=output,
            exit_code=exit_code,
        )
        told = f"Process exited with code {exit_code}\nOutput:\n{output}"
        self._row("response_item", type="function_call_output", call_id=call, output=told)
        return heard

    def edit(self, path: str, old: str, new: str) -> Heard:
        change = {"type": "update", "unified_diff": f"@@ -1 +1 @@\n-{old}\n+{new}\n"}
        self._item("FileChange", changes={f"{self.cwd}/{path}": change}, status="completed")
        return Heard()

    def answer(self, text: str) -> Heard:
        self._item("AgentMessage", content=[{"type": "Text", "text": text}])
        event = "SubagentStop" if self.subagent else "Stop"
        return self._fire(event, last_assistant_message=text, stop_hook_active=False)

    def delegate(self, task: str) -> Heard:
        self.subagent = str(uuid.uuid4())
        self._item("SubAgentActivity", kind="started", agent_thread_id=self.subagent)
        spawn = {"thread_spawn": {"parent_thread_id": self.session, "depth": 1}}
        self._open(self.subagent, {"subagent": spawn})
        self._row("event_msg", type="task_started")
        return Heard()

    def _open(self, thread: str, source: str | Json) -> Path:
        self._writing = self.scratch / "sessions" / f"rollout-scripted-{thread}.jsonl"
        self._ordinal = 0
        about = {"session_id": self.session, "id": thread, "cwd": self.cwd, "source": source}
        self._row("session_meta", **about, history_mode="paginated")
        return self._writing

    def _fire(self, event: str, **fields: object) -> Heard:
        if self.subagent:
            own = str(self._writing)
            fields.update(agent_id=self.subagent, agent_type="default", agent_transcript_path=own)
        return self.fire(event, turn_id="1", transcript_path=str(self.transcript), **fields)

    def _item(self, kind: str, /, **fields: object) -> None:
        item = {"type": kind, "id": uuid.uuid4().hex, **fields}
        self._row("event_msg", type="item_completed", item=item)

    def _row(self, kind: str, **payload: object) -> None:
        row = {"timestamp": self.now(), "ordinal": self._ordinal, "type": kind, "payload": payload}
        self.append(row, self._writing)
        self._ordinal += 1
