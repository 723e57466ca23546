from tests.support.sessions import say
from tests.support.writers.base import NoSuchStep, Writer, new_id, outcome, told

TOOLS = {
    "Bash": "bash",
    "Read": "view",
    "Write": "create",
    "Edit": "edit",
    "Grep": "grep",
    "Glob": "glob",
    "WebFetch": "web_fetch",
    "AskUserQuestion": "ask_user",
}
KEYS = {
    "file_path": "path",
    "old_string": "old_str",
    "new_string": "new_str",
    "content": "file_text",
}


class Copilot(Writer):
    host, place = "copilot", ".copilot/session-state/{session}/events.jsonl"
    subagent = ""

    def row(self, kind, seconds=1, /, **data):
        row = {"type": kind, "data": data, "id": new_id(), "timestamp": self.now(seconds)}
        self.append(
            {**row, "parentId": None, **({"agentId": self.subagent} if self.subagent else {})}
        )

    def begin(self):
        self.row("session.start", sessionId=self.session, context={"cwd": self.cwd})

    def prompt(self, text, planning=False):
        mode = "plan" if planning else "interactive"
        self.row("user.message", content=text, delivery="idle", agentMode=mode)

    def say(self, text):
        self.row(
            "assistant.message", content=text, messageId=new_id(), model="gpt-5.5", toolRequests=[]
        )

    def feedback(self, text):
        self.row("hook.end", hookType="agentStop", output={"decision": "block", "reason": text})
        self.row("user.message", content=text, delivery="queued")

    def native(self, step):
        if step["input"].get("file_path", "").endswith(".output"):
            raise NoSuchStep("Copilot keeps a background command's output in no file")
        name = step["tool"] if step["tool"].startswith("mcp__") else TOOLS.get(step["tool"])
        if not name:
            raise NoSuchStep(f"Copilot has no {step['tool']}")
        return name, {KEYS.get(key, key): value for key, value in step["input"].items()}

    def start(self, step):
        return self.call(*self.native(step))

    def call(self, name, given):
        call = {"toolCallId": new_id("call_"), "arguments": given}
        self.row("assistant.message", content="", toolRequests=[{**call, "name": name}])
        self.row("tool.execution_start", toolName=name, **call)
        return call["toolCallId"]

    def finish(self, call, step):
        result = {"success": True, "result": {"content": told(step)}}
        if step["tool"] == "Bash":
            output, code = outcome(step)
            footer = f"{output}\n<shellId: 0 completed with exit code {code}>"
            if code is None:
                task = step["detail"]["backgroundTaskId"]
                footer = f"<command started in background with shellId: {task}>"
            else:
                result["shellExecution"] = {"exitCode": code}
            result["result"] = {"content": footer}
        elif step["error"]:
            result = {"success": False, "error": {"message": told(step), "code": "failure"}}
        self.row("tool.execution_complete", step["seconds"], toolCallId=call, **result)

    def refuse(self, call, step):
        error = {"message": step["output"], "code": "denied"}
        self.row("tool.execution_complete", toolCallId=call, success=False, error=error)

    def command_ended(self, task, code):
        kind = {"type": "shell_completed", "shellId": task, "exitCode": code}
        self.row("system.notification", content="<system_notification>", kind=kind)

    def agent(self, step, task, running):
        call = self.call(
            "task", {"prompt": "Help me.", "mode": "background" if running else "sync"}
        )
        parent, self.subagent = self.subagent, f"agent-{task}"
        self.row("subagent.started", toolCallId=call)
        if step["steps"]:
            self.prompt("Help me.")
            self.play(*step["steps"], say(step["output"]))
        if not running:
            self.row("subagent.completed", toolCallId=call)
        self.subagent = parent
        self.finish(call, step)

    def agent_ended(self, task, report):
        parent, self.subagent = self.subagent, f"agent-{task}"
        self.row("subagent.completed", toolCallId="")
        self.subagent = parent
        self.row("system.notification", content=report, kind={"type": "agent_completed"})

    def payload(self, event, **fields):
        return super().payload(event, timestamp=self.now(), **fields)

    def submit(self, text):
        return self.payload("UserPromptSubmit", prompt=text)

    def before(self, step):
        self.start(step)
        return self.payload("PreToolUse", tool_name=step["tool"], tool_input=self.native(step)[1])

    def stop(self, message):
        payload = self.payload("Stop", transcript_path=str(self.path), stop_hook_active=False)
        self.row("hook.start", hookType="agentStop")
        return payload
