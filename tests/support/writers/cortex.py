import json

from tests.support.writers.base import NoSuchStep, Writer, new_id, outcome, told

TOOLS = ("Bash", "Read", "Write", "Edit", "Grep", "Glob")


class Cortex(Writer):
    host, place = "cortex", ".snowflake/cortex/conversations/{session}.history.jsonl"

    def message(self, role, *blocks, seconds=1):
        row = {
            "role": role,
            "id": new_id(),
            "content": blocks,
            f"{role}_sent_time": self.now(seconds),
        }
        self.append(row)
        if role == "user":  # it is written again once the server has it
            self.append({**row, "server_message_id": "1"})

    def begin(self):
        about = {"session_id": self.session, "working_directory": self.cwd}
        self.path.with_name(f"{self.session}.json").write_text(json.dumps(about))

    def prompt(self, text, planning=False):
        if planning:
            raise NoSuchStep("no sample shows plan mode")
        reminder = {"type": "text", "text": "A reminder.", "internalOnly": True}
        self.message("user", reminder, {"type": "text", "text": text, "is_user_prompt": True})

    def say(self, text):
        self.message("assistant", {"type": "text", "text": text})

    def start(self, step):
        if not (step["tool"] in TOOLS or step["tool"].startswith("mcp__")):
            raise NoSuchStep(f"no sample shows {step['tool']}")
        name = step["tool"].lower() if step["tool"] in TOOLS else step["tool"]
        use = {"tool_use_id": new_id(), "name": name, "input": step["input"]}
        self.message("assistant", {"type": "tool_use", "tool_use": use})
        return use["tool_use_id"]

    def finish(self, call, step):
        result, text = (
            {"tool_use_id": call, "status": "error" if step["error"] else "success"},
            told(step),
        )
        if step["tool"] == "Bash":
            output, code = outcome(step)
            if code is None:
                raise NoSuchStep("no sample shows a background command")
            command = step["input"]["command"]
            text = f"Bash command `{command}` with description `Run` returned output: {output}"
            result["metrics"] = {"bash": {"exit_code": code}}
        result["content"] = [{"type": "text", "text": text}]
        self.message(
            "user", {"type": "tool_result", "tool_result": result}, seconds=step["seconds"]
        )

    def refuse(self, call, step):
        text = f"<error>[Hook] Blocked: {step['output']}</error>"
        result = {"tool_use_id": call, "status": "error", "content": [{"text": text}]}
        self.message("user", {"type": "tool_result", "tool_result": result})

    def unseen(self, *_):
        raise NoSuchStep("no sample shows this")

    feedback = agent = command_ended = unseen
