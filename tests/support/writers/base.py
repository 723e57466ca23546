import json
import re
import unittest
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path

from backcheck.hosts.claude.calls import _DENIALS
from tests.support.sessions import CWD, SESSION

CLAUDES_OWN = ("Command timed out", "File unchanged", "Wasted call", "Read it", "Sibling tool call")


class NoSuchStep(unittest.SkipTest):
    """The agent has no way to record this."""


def new_id(prefix=""):
    return prefix + uuid.uuid4().hex


def outcome(step):
    """A command's output and exit code; the code is None while it runs in the background."""
    if "backgroundTaskId" in step["detail"]:
        return "", None
    if failed := re.match(r"Exit code (\d+)\n?", step["output"]):
        return step["output"][failed.end() :], int(failed[1])
    if step["error"]:
        raise NoSuchStep("a command that failed with no exit code")
    return step["output"], 0


def told(step):
    return re.sub(r"</?tool_use_error>", "", step["output"])


def as_patch(step):
    given = step["input"]
    if "content" in given:
        body = [f"*** Add File: {given['file_path']}", *_marked("+", given["content"])]
    else:
        body = [f"*** Update File: {given['file_path']}", "@@"]
        body += _marked("-", given["old_string"]) + _marked("+", given["new_string"])
    return "\n".join(["*** Begin Patch", *body, "*** End Patch\n"])


def _marked(mark, text):
    return [mark + line for line in text.splitlines()]


class Writer:
    """Appends steps to a transcript, where the agent would keep it under `home`."""

    host = place = ""

    def __init__(self, home, session=SESSION, clock=None):
        self.home, self.session, self.cwd = Path(home), session, CWD
        self.path = self.home / self.place.format(session=session)
        self.clock = clock or datetime(2026, 3, 2, 9, tzinfo=timezone.utc)
        self.asked = ""
        self.agents = set()

    def play(self, *steps):
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.begin()
        for step in steps:
            if "say" in step:
                self.say(step["say"])
            elif "tool" in step and step["tool"] == "Agent":
                self.agents.add(step["detail"]["agentId"])
                self.agent(step, step["detail"]["agentId"], step["detail"]["status"] != "completed")
            elif any(text in step.get("output", "") for text in CLAUDES_OWN):
                raise NoSuchStep("a result that only Claude Code gives")
            elif "tool" in step and step["error"] and step["output"].startswith(_DENIALS):
                self.refuse(self.start(step), step)
            elif "tool" in step:
                self.finish(self.start(step), step)
            elif step["user"].startswith("<task-notification>"):
                self._notice(step["user"])
            elif step["user"].startswith("Stop hook feedback:\n"):
                self.feedback(step["user"].partition("\n")[2])
            elif step["user"].startswith("<") or set(step["row"]) - {"permissionMode"}:
                raise NoSuchStep("a row that only Claude Code writes")
            else:
                self.asked = step["user"]
                self.prompt(step["user"], planning=step["row"].get("permissionMode") == "plan")
        return self

    def _notice(self, text):
        task = re.search("<task-id>(.*?)<", text)[1]
        if task in self.agents:
            self.agent_ended(task, re.search("(?s)<result>(.*?)</result>", text)[1])
        elif code := re.search(r"exit code (\d+)", text):
            self.command_ended(task, int(code[1]))
        else:
            raise NoSuchStep("a notice with no exit code")

    def repeat(self, megabytes, *steps):
        """Play these steps, and then copy their rows until the file has this size."""
        start = self.play().path.stat().st_size
        rows = self.play(*steps).path.read_bytes()[start:]
        with self.path.open("ab") as file:
            file.write(rows * int(megabytes * 1e6 / len(rows)))
        return self

    def now(self, seconds=1):
        self.clock += timedelta(seconds=seconds)
        return self.clock.strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def append(self, row):
        with self.path.open("ab") as file:
            file.write(json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")

    def payload(self, event, **fields):
        return {"hook_event_name": event, "session_id": self.session, "cwd": self.cwd, **fields}
