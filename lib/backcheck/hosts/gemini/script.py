"""A scripted session, as the Gemini CLI would write it and send it to the hooks."""

from __future__ import annotations

import uuid
from pathlib import Path

from backcheck.hosts.setups.stand_in import Heard, Json, StandIn


class Script(StandIn):
    folder_variables = ("GEMINI_CLI_HOME", "GEMINI_PROJECT_DIR")

    def begin(self) -> None:
        self._prompt = ""
        self.transcript = self._open(f"session-scripted-{self.session[:8]}", self.session, "main")

    def prompt(self, text: str) -> Heard:
        self._prompt = text
        heard = self._fire("BeforeAgent", prompt=text)
        self._row("user", [{"text": text}])
        return heard

    def shell(self, command: str, output: str, exit_code: int = 0) -> Heard:
        ending = f"Exit Code: {exit_code}\n" if exit_code else ""
        told = f"Output: {output}\n{ending}Process Group PGID: 1"
        told = f"<untrusted_context>\n{told}\n</untrusted_context>"
        return self._call("run_shell_command", {"command": command}, told)

    def edit(self, path: str, old: str, new: str) -> Heard:
        arguments = {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new}
        return self._call("replace", arguments, f"Successfully modified file: {path}")

    def answer(self, text: str) -> Heard:
        if self.subagent:
            report = {"result": {"response": text}}
            self._schedule("complete_task", report)
            return self._fire("BeforeTool", tool_name="complete_task", tool_input=report)
        self._row("gemini", text)
        said = {"prompt": self._prompt, "prompt_response": text}
        return self._fire("AfterAgent", **said, stop_hook_active=False)

    def delegate(self, task: str) -> Heard:
        self._schedule("invoke_agent", {"agent_name": "generalist", "prompt": task})
        self.subagent = str(uuid.uuid4())
        self._open(f"{self.session}/{self.subagent}", self.subagent, "subagent")
        self._row("user", [{"text": task}])
        return Heard()

    def _open(self, name: str, session: str, kind: str) -> Path:
        self._writing = self.scratch / "chats" / f"{name}.jsonl"
        head = {"sessionId": session, "projectHash": "0", "startTime": self.now(), "kind": kind}
        self.append(head, self._writing)
        return self._writing

    def _schedule(self, name: str, arguments: Json) -> Json:
        call = {"id": uuid.uuid4().hex, "name": name, "args": arguments, "status": "scheduled"}
        return self._row("gemini", "", toolCalls=[{**call, "timestamp": self.now()}])

    def _call(self, name: str, arguments: Json, told: str) -> Heard:
        row = self._schedule(name, arguments)
        response = {"llmContent": told}
        heard = self._fire(
            "AfterTool", tool_name=name, tool_input=arguments, tool_response=response
        )
        (call,) = row["toolCalls"]
        result = {"id": call["id"], "name": name, "response": {"output": told}}
        call.update(status="success", timestamp=self.now(), result=[{"functionResponse": result}])
        self.append(row, self._writing)
        self._row("user", call["result"])
        return heard

    def _fire(self, event: str, **fields: object) -> Heard:
        return self.fire(
            event, transcript_path=str(self.transcript), timestamp=self.now(), **fields
        )

    def _row(self, kind: str, content: object, **fields: object) -> Json:
        row = {"id": uuid.uuid4().hex, "timestamp": self.now(), "type": kind, "content": content}
        self.append(row := {**row, **fields}, self._writing)
        return row
