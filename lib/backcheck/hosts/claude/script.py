"""A scripted session, as Claude Code would write it and send it to the hooks."""

from __future__ import annotations

import uuid
from pathlib import Path

from backcheck.hosts.claude import REJECTED, subagent_transcript
from backcheck.hosts.setups.stand_in import Heard, Json, StandIn


class Script(StandIn):
    def begin(self) -> None:
        self.transcript = self._writing = self.scratch / f"{self.session}.jsonl"
        self.environment["CLAUDE_CODE_ENTRYPOINT"] = "cli"  # a person is watching
        self._parent: str | None = None

    def prompt(self, text: str) -> Heard:
        self.is_retry = False
        heard = self._fire("UserPromptSubmit", prompt=text)
        self._user(text)
        self._attach("UserPromptSubmit", heard)
        return heard

    def shell(self, command: str, output: str, exit_code: int = 0) -> Heard:
        output = f"Exit code {exit_code}\n{output}" if exit_code else output
        return self._call("Bash", {"command": command}, output, failed=bool(exit_code))

    def edit(self, path: str, old: str, new: str) -> Heard:
        return self._call("Edit", self._edit(path, old, new), "The file has been updated.")

    def rejected_edit(self, path: str, old: str, new: str) -> Heard:
        refusal = f"{REJECTED}String to replace not found in file.</tool_use_error>"
        call = self._use("Edit", self._edit(path, old, new))
        self._result(call, refusal, failed=True)
        return self._fire("PostToolBatch", tool_calls=[{**call, "tool_response": refusal}])

    def answer(self, text: str) -> Heard:
        self._assistant({"type": "text", "text": text}, "end_turn")
        event = "SubagentStop" if self.subagent else "Stop"
        heard = self._fire(event, last_assistant_message=text, stop_hook_active=self.is_retry)
        if heard.feedback:
            self.is_retry = True
            self._user(f"Stop hook feedback:\n{heard.feedback}", isMeta=True)
        return heard

    def delegate(self, task: str) -> Heard:
        self._use("Agent", {"prompt": task})
        self.subagent, self._parent = uuid.uuid4().hex, None
        self._writing = Path(subagent_transcript(str(self.transcript), self.subagent))
        self._user(task)
        return Heard()

    def _edit(self, path: str, old: str, new: str) -> Json:
        return {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new}

    def _call(self, name: str, arguments: Json, output: str, *, failed: bool = False) -> Heard:
        call = self._use(name, arguments)
        heard = self._fire("PreToolUse", **call)
        self._attach("PreToolUse", heard, call["tool_use_id"])
        self._result(call, output, failed=failed)
        return heard

    def _use(self, name: str, arguments: Json) -> Json:
        call = f"toolu_{uuid.uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": name, "input": arguments}
        self._assistant(use, "tool_use")
        return {"tool_name": name, "tool_input": arguments, "tool_use_id": call}

    def _result(self, call: Json, output: str, *, failed: bool) -> None:
        result = {"type": "tool_result", "tool_use_id": call["tool_use_id"], "content": output}
        self._user([{**result, "is_error": failed}])

    def _fire(self, event: str, **fields: object) -> Heard:
        if self.subagent:
            fields.update(agent_id=self.subagent, agent_type="worker")
        return self.fire(event, transcript_path=str(self.transcript), **fields)

    def _user(self, content: object, **fields: object) -> None:
        self._row("user", message={"role": "user", "content": content}, **fields)

    def _assistant(self, block: Json, stop_reason: str) -> None:
        message = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": "scripted"}
        self._row("assistant", message={**message, "content": [block], "stop_reason": stop_reason})

    def _attach(self, event: str, heard: Heard, call: str = "") -> None:
        if heard.feedback:
            about = {"type": "hook_additional_context", "hookEvent": event, "toolUseID": call}
            self._row("attachment", attachment={**about, "content": [heard.feedback]})

    def _row(self, kind: str, **fields: object) -> None:
        parent, self._parent = self._parent, str(uuid.uuid4())
        place = {"parentUuid": parent, "isSidechain": bool(self.subagent), "uuid": self._parent}
        setting = {"timestamp": self.now(), "cwd": self.cwd, "sessionId": self.session}
        self.append({**place, "type": kind, **setting, **fields}, self._writing)
