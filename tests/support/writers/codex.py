import json

from tests.support.sessions import background, edit, say
from tests.support.writers.base import NoSuchStep, Writer, as_patch, new_id, outcome, told


class Codex(Writer):
    """The current format, with tools called directly."""

    host = "codex"
    place = ".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-{session}.jsonl"
    source = "exec"
    ordinal = 0
    base = None  # of a fork

    def row(self, kind, seconds=1, /, **payload):
        stamp = {"timestamp": self.now(seconds), "ordinal": self.ordinal}
        self.append({**stamp, "type": kind, "payload": payload})
        self.ordinal += 1

    def fork(self, rollout, *, rewind=False):
        """A new file that goes on from here: another thread's, or after a rewind this one's."""
        fork = type(self)(self.home, self.session if rewind else rollout, self.clock)
        name = f"{self.session}_{rollout}" if rewind else rollout
        fork.path = self.path.with_name(f"rollout-{self.clock:%Y-%m-%dT%H-%M-%S}-{name}.jsonl")
        base = {"thread_id": self.path.stem[-36:], "end_byte_offset": self.path.stat().st_size}
        fork.ordinal, fork.base = self.ordinal, base
        return fork

    def item(self, kind, seconds=1, /, **item):
        self.row("event_msg", seconds, type="item_completed", item={"type": kind, **item})

    def begin(self):
        self.commands, self.shown_files = {}, {}
        forked = {"history_base": self.base} if self.base else {}
        self.row("session_meta", id=self.session, cwd=self.cwd, source=self.source, **forked)

    def prompt(self, text, planning=False):
        mode = "plan" if planning else "default"
        self.row("event_msg", type="task_started", collaboration_mode_kind=mode)
        self.row("turn_context", cwd=self.cwd, model="gpt-5.5")
        self.message("user", text)
        self.said("User", text)

    def say(self, text):
        self.said("Agent", text, phase="final_answer")
        self.message("assistant", text)

    def said(self, who, text, **more):
        self.item(f"{who}Message", id=new_id(), content=[{"type": "text", "text": text}], **more)

    def message(self, role, text):
        self.row("response_item", type="message", role=role, content=[{"text": text}])

    def feedback(self, text):
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        self.message("user", f'<hook_prompt hook_run_id="stop:0">{escaped}</hook_prompt>')

    def native(self, step):
        name, given = step["tool"], step["input"]
        if name == "Bash":
            return "exec_command", {"cmd": given["command"], "workdir": self.cwd}
        if name == "Write" and given["file_path"] in self.shown_files:  # it would patch that
            old = self.shown_files[given["file_path"]]
            step = edit(given["file_path"], old, given["content"])
        if name in ("Edit", "Write"):
            return "apply_patch", as_patch(step)
        if name == "Read" and set(given) == {"file_path"} and step["output"]:
            if " " in given["file_path"]:
                raise NoSuchStep("Codex reads with a command, which a finding quotes")
            self.shown_files[given["file_path"]] = step["output"]
            return "exec_command", {"cmd": f"cat {given['file_path']}"}
        if name == "TodoWrite":
            plan = [{"step": t["content"], "status": t["status"]} for t in given["todos"]]
            return "update_plan", {"plan": plan}
        if name == "AskUserQuestion":
            return "request_user_input", given
        if name.startswith("mcp__"):
            return name, given
        raise NoSuchStep(f"Codex has no {name}")

    def start(self, step):
        return self.call(*self.native(step))

    def call(self, name, given):
        asked = {"type": "function_call", "arguments": json.dumps(given)}
        if isinstance(given, str):
            asked = {"type": "custom_tool_call", "input": given}
        self.row("response_item", name=name, call_id=(call := new_id("call_")), **asked)
        return call

    def output(self, call, output, seconds=1):
        self.row("response_item", seconds, type="function_call_output", call_id=call, output=output)

    def finish(self, call, step):
        name, given = self.native(step)
        output = told(step)
        if name == "exec_command":
            output, code = (output, int(step["error"])) if step["tool"] == "Read" else outcome(step)
            task = step["detail"].get("backgroundTaskId", "0")
            self.commands[task] = self.inner(call), given["cmd"]
            if code is not None:
                self.command_ended(task, code, output, step["seconds"], at_once=True)
            output = self.shown(output, code, task)
        elif name == "apply_patch" and step["error"]:
            output = f"apply_patch verification failed: {output}"
        elif name == "apply_patch":
            self.patched(self.inner(call))
            output = "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."
        elif name.startswith("mcp__"):
            self.mcp_ended(self.inner(call), name.rpartition("__")[2], step)
        self.answer(call, output, step)

    def slowly(self, command, chunks, code, *meanwhile):
        """A command that is handed back unfinished, and then polled for each chunk of output."""
        self.play(step := background(command, "7"), *meanwhile)
        for left, chunk in enumerate(chunks, 1 - len(chunks)):
            poll = self.call("write_stdin", {"session_id": 7, "chars": ""})
            if not left:
                self.command_ended("7", code, "".join(chunks), at_once=True)
            self.answer(poll, self.shown(chunk, None if left else code, "7"), step)

    def refuse(self, call, step):
        self.answer(call, f"Command blocked by PreToolUse hook: {step['output']}", step)

    def inner(self, call):
        return call

    def answer(self, call, output, step):
        self.output(call, output, step["seconds"])

    def shown(self, output, code, task):
        state = f"running with session ID {task}" if code is None else f"exited with code {code}"
        return f"Chunk ID: 1\nWall time: 1.0 seconds\nProcess {state}\nOutput:\n{output}"

    def command_ended(self, task, code, output="", seconds=1, at_once=False):
        call, command = self.commands.get(task, (new_id(), "true"))
        if not at_once and ("|" in command or ">" in command):
            raise NoSuchStep("Codex records the output when a command ends, seen or not")
        about = {"process_id": task, "command": ["/bin/bash", "-lc", command], "exit_code": code}
        self.item("CommandExecution", seconds, id=call, aggregated_output=output, **about)

    def patched(self, call):
        self.item("FileChange", id=call, status="completed", stdout="Success.")

    def mcp_ended(self, call, tool, step):
        failure = {"status": "failed", "error": {"message": step["output"]}}
        self.item("McpToolCall", id=call, tool=tool, **(failure if step["error"] else {}))

    def agent(self, step, task, running):
        call = Codex.call(self, "spawn_agent", {"task_name": task, "message": "Help me."})
        child = type(self)(self.home, new_id(), self.clock)
        child.source = {"subagent": {"thread_spawn": {"parent_thread_id": self.session}}}
        named = {"agent_thread_id": child.session, "agent_path": f"/root/{task}"}
        self.item("SubAgentActivity", id=call, kind="started", **named)
        self.output(call, json.dumps({"task_name": f"/root/{task}"}))
        if step["steps"]:
            child.clock = self.clock
            child.play().prompt("Help me.")
            self.clock = child.play(*step["steps"], say(step["output"])).clock
        if not running:
            self.agent_ended(task, step["output"])

    def agent_ended(self, task, report):
        text = f"Message Type: FINAL_ANSWER\nPayload:\n{report}"
        self.row(
            "response_item", type="agent_message", author=f"/root/{task}", content=[{"text": text}]
        )

    def payload(self, event, **fields):
        return super().payload(event, transcript_path=str(self.path), turn_id="1", **fields)

    def submit(self, text):
        return self.payload("UserPromptSubmit", prompt=text)

    def before(self, step):
        name, given = self.native(step)
        if name in ("exec_command", "apply_patch"):
            name, command = (name, given) if isinstance(given, str) else ("Bash", given["cmd"])
            given = {"command": command}
        call = self.inner(self.start(step))
        return self.payload("PreToolUse", tool_name=name, tool_input=given, tool_use_id=call)

    def stop(self, message):
        return self.payload("Stop", last_assistant_message=message, stop_hook_active=False)


class CodeMode(Codex):
    """Each tool is called from a script."""

    def call(self, name, given):
        script = f"const given = {json.dumps(given)};\ntext(await tools.{name}(given));"
        return super().call("exec", script)

    def inner(self, call):
        return f"exec-{call}"

    def shown(self, output, code, task):
        state = {"session_id": task} if code is None else {"exit_code": code}
        return json.dumps({"chunk_id": "1", **state, "output": output})

    def answer(self, call, output, step):
        failed = output.startswith(("apply_patch verification failed", "Command blocked"))
        heading = f"Script {'failed' if failed else 'completed'}\nWall time 1.0 seconds\nOutput:\n"
        parts = [heading, "Script error:\n" * failed + output]
        self.output(call, [{"type": "input_text", "text": part} for part in parts], step["seconds"])


class OlderCodex(Codex):
    """Events in the place of items, and none for a command."""

    def append(self, row):
        super().append({key: value for key, value in row.items() if key != "ordinal"})

    def item(self, kind, seconds=1, /, **item):
        self.row("event_msg", seconds, type="sub_agent_activity", **item)

    def said(self, who, text, **more):
        self.row("event_msg", type=f"{who.lower()}_message", message=text, **more)

    def command_ended(self, task, code, output="", seconds=1, at_once=False):
        if not at_once:
            raise NoSuchStep("only a poll tells that a command has ended")

    def patched(self, call):
        self.row("event_msg", type="patch_apply_end", call_id=call, success=True, stdout="Success.")

    def mcp_ended(self, call, tool, step):
        result = {"Ok": {"content": [{"text": step["output"]}], "isError": step["error"]}}
        ended = {"call_id": call, "invocation": {"tool": tool}, "result": result}
        self.row("event_msg", type="mcp_tool_call_end", **ended)


class OlderCodeMode(OlderCodex, CodeMode):
    pass
