from tests.support.writers.base import NoSuchStep, Writer, new_id, outcome, told

TOOLS = {
    "Bash": "run_shell_command",
    "Read": "read_file",
    "Write": "write_file",
    "Edit": "replace",
    "Grep": "grep_search",
    "Glob": "glob",
    "WebFetch": "web_fetch",
    "AskUserQuestion": "ask_user",
    "TodoWrite": "write_todos",
}


class Gemini(Writer):
    host, place = "gemini", ".gemini/tmp/repo/chats/session-2026-03-02T09-00-{session:.8}.jsonl"
    kind = "main"

    def row(self, kind, content, **more):
        row = {"id": new_id(), "timestamp": self.now(), "type": kind, "content": content, **more}
        self.append(row)
        self.append({"$set": {"lastUpdated": row["timestamp"]}})
        return row

    def begin(self):
        (self.home / ".gemini/tmp/repo/.project_root").write_text(self.cwd)
        self.append({"sessionId": self.session, "projectHash": "0", "kind": self.kind})

    def prompt(self, text, planning=False):
        if planning:
            raise NoSuchStep("Gemini does not record its mode")
        self.row("user", [{"text": text}])

    feedback = prompt

    def say(self, text):
        self.row("gemini", text, model="gemini-2.5-pro")

    def native(self, step):
        name = step["tool"] if step["tool"].startswith("mcp__") else TOOLS.get(step["tool"])
        if not name:
            raise NoSuchStep(f"Gemini has no {step['tool']}")
        return name, step["input"]

    def start(self, step):
        return self.call(*self.native(step))

    def call(self, name, given):
        call = {"id": new_id(), "name": name, "args": given, "status": "scheduled"}
        row = {**self.row("gemini", ""), "toolCalls": [{**call, "timestamp": self.now()}]}
        self.append(row)
        return row

    def finish(self, row, step, **more):
        output, failed = told(step), step["error"]
        if step["tool"] == "Bash":
            output, code = outcome(step)
            ending = f"Exit Code: {code}\n" if code else ""
            output, failed = f"Output: {output or '(empty)'}\n{ending}Process Group PGID: 7", False
            if code is None:
                pid = sum(step["detail"]["backgroundTaskId"].encode())
                output = f"Command moved to background (PID: {pid})."
            output = f"<untrusted_context>\n{output}\n</untrusted_context>"
        self.result(row, output, failed, step["seconds"], **more)

    def refuse(self, row, step):
        self.result(row, f"Tool execution blocked: {step['output']}", failed=True)

    def result(self, row, output, failed=False, seconds=1, **more):
        result = [{"functionResponse": {"response": {"error" if failed else "output": output}}}]
        ended = {"status": "error" if failed else "success", "timestamp": self.now(seconds)}
        self.append(
            {**row, "toolCalls": [{**row["toolCalls"][0], **ended, "result": result, **more}]}
        )
        self.row("user", result)

    def command_ended(self, task, code):
        raise NoSuchStep("Gemini sends no notice")

    def subagent(self, task):
        child = Gemini(self.home, task, self.clock)
        child.path, child.kind = self.path.with_name(self.session) / f"{task}.jsonl", "subagent"
        child.play().prompt("Help me.")
        return child

    def agent(self, step, task, running):
        if running:
            raise NoSuchStep("Gemini waits for each subagent")
        row = self.call("invoke_agent", {"agent_name": "generalist", "prompt": "Help me."})
        if step["steps"]:
            child = self.subagent(task).play(*step["steps"])
            child.result(child.call("complete_task", {"result": {"response": step["output"]}}), "")
            self.clock = child.clock
        self.finish(row, step, agentId=task)

    def payload(self, event, **fields):
        return super().payload(
            event, transcript_path=str(self.path), timestamp=self.now(), **fields
        )

    def submit(self, text):
        return self.payload("BeforeAgent", prompt=text)

    def before(self, step):
        self.start(step)
        name, given = self.native(step)
        return self.payload("AfterTool", tool_name=name, tool_input=given, tool_response={})

    def stop(self, message):
        said = {"prompt": self.asked, "prompt_response": f"Working.\n{message}"}
        return self.payload("AfterAgent", **said, stop_hook_active=False)
