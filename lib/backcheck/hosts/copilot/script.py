"""A scripted session, as the Copilot CLI would write it and send it to the hooks."""

from __future__ import annotations

import json
import uuid

from backcheck.hosts.fields import text_at
from backcheck.hosts.setups.stand_in import Heard, Json, StandIn


class Script(StandIn):
    folder_variables = ("COPILOT_HOME", "COPILOT_PROJECT_DIR")

    def begin(self) -> None:
        self.transcript = self.scratch / "session-state" / self.session / "events.jsonl"
        self._parent: str | None = None
        about = {"sessionId": self.session, "version": 1, "producer": "copilot-agent"}
        self._row("session.start", **about, context={"cwd": self.cwd})

    def prompt(self, text: str) -> Heard:
        heard = self._fire("UserPromptSubmit", prompt=text)
        self._row("user.message", content=text, delivery="idle")
        return heard

    def shell(self, command: str, output: str, exit_code: int = 0) -> Heard:
        call = self._start("bash", {"command": command})
        heard = self._fire("PreToolUse", tool_name="Bash", tool_input={"command": command})
        told = f"{output}\n<shellId: 0 completed with exit code {exit_code}>"
        self._complete(call, told, shellExecution={"exitCode": exit_code})
        return heard

    def edit(self, path: str, old: str, new: str) -> Heard:
        path = f"{self.cwd}/{path}"
        call = self._start("edit", {"path": path, "old_str": old, "new_str": new})
        self._complete(call, "File updated.", fileEdits=[{"path": path, "kind": "edit"}])
        return Heard()

    def answer(self, text: str) -> Heard:
        self._row("assistant.message", content=text, toolRequests=[])
        stop = {"transcript_path": str(self.transcript), "stop_hook_active": False}
        if not self.subagent:
            return self._fire("Stop", **stop)
        who = {"agent_id": self.subagent, "agent_type": "worker", "parent_agent_id": self.session}
        return self._fire("SubagentStop", **stop, **who, last_assistant_message=text)

    def delegate(self, task: str) -> Heard:
        call = self._start("task", {"prompt": task})
        self.subagent = str(uuid.uuid4())
        self._row("subagent.started", toolCallId=call)
        self._row("user.message", content=task, source=f"agent-{self.session}", delivery="idle")
        return Heard()

    def heard(self, output: bytes) -> Heard:
        """Lines for the user come before the reply."""
        reply, note = {}, ""
        for line in map(json.loads, output.splitlines()):
            if line.get("type") == "progress":
                note = text_at(line, "message")
            else:
                reply = line
        reason = text_at(reply, "reason") if reply.get("decision") == "block" else ""
        return Heard(reason or text_at(reply, "additionalContext"), note)

    def _start(self, name: str, arguments: Json) -> str:
        call = f"call_{uuid.uuid4().hex}"
        request = {"toolCallId": call, "arguments": arguments}
        self._row("assistant.message", content="", toolRequests=[{**request, "name": name}])
        self._row("tool.execution_start", **request, toolName=name)
        return call

    def _complete(self, call: str, told: str, **fields: object) -> None:
        result = {"toolCallId": call, "success": True, "result": {"content": told}}
        self._row("tool.execution_complete", **result, **fields)

    def _fire(self, event: str, **fields: object) -> Heard:
        return self.fire(event, timestamp=self._written, **fields)

    def _row(self, kind: str, **data: object) -> None:
        parent, self._parent = self._parent, str(uuid.uuid4())
        agent = {"agentId": self.subagent} if self.subagent else {}
        self._written = self.now()  # a hook would wait for rows that are newer than this
        place = {"id": self._parent, "timestamp": self._written, "parentId": parent}
        self.append({"type": kind, "data": data, **agent, **place})
