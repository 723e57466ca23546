"""Small sessions for tests, written as Claude Code writes them and read by the real reader.

session(edit("a.py"), bash("pytest", "3 passed in 0.1s"))
"""

import contextlib
import json
import tempfile
import unittest
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path

from backcheck import engine, hosts
from backcheck.core.enums import Action, Check, Moment
from backcheck.core.model import History
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.hosts.claude import calls, transcript
from backcheck.prose.statements import Statements

SESSION = "11111111-2222-4333-8444-555555555555"
CWD = "/repo"


def prompt(text, **row):
    return {"user": text, "row": row}


def say(text):
    return {"say": text}


def notice(task, summary, result=""):
    body = f"<task-id>{task}</task-id><status>completed</status><summary>{summary}</summary>"
    return prompt(f"<task-notification>{body}<result>{result}</result></task-notification>")


def tool(name, arguments, output="", *, error=False, detail=None, seconds=1, **row):
    return {
        "tool": name,
        "input": arguments,
        "output": output,
        "error": error,
        "detail": detail or {},
        "seconds": seconds,
        "row": row,
    }


def bash(command, output="", code=0, **more):
    output = f"Exit code {code}\n{output}" if code else output
    return tool("Bash", {"command": command}, output, error=bool(code), **more)


def background(command, task="b1"):
    started = f"Command running in background with ID: {task}. Output is being written to: "
    return bash(command, f"{started}/tmp/tasks/{task}.output", detail={"backgroundTaskId": task})


def edit(path, old="x = 1", new="x = 2", *, error=False):
    output = "<tool_use_error>String to replace not found in file.</tool_use_error>"
    arguments = {"file_path": _absolute(path), "old_string": old, "new_string": new}
    return tool("Edit", arguments, output if error else "Updated.", error=error)


def write(path, content="x = 1\n"):
    return tool("Write", {"file_path": _absolute(path), "content": content}, "File created.")


def read(path, content="x = 1"):
    return tool("Read", {"file_path": _absolute(path)}, content)


def agent(report, *steps, task="a1", running=False):
    """A subagent. With no steps, it has left no record."""
    detail = {"status": "async_launched" if running else "completed", "agentId": task}
    return {**tool("Agent", {"prompt": "Help me."}, report, detail=detail), "steps": steps}


def _absolute(path):
    return path if path.startswith("/") or ":" in path else f"{CWD}/{path}"


class Writer:
    """Appends steps to a transcript file."""

    def __init__(self, path, *, sidechain=False, clock=None):
        self.path, self.sidechain, self.parent = Path(path), sidechain, None
        self.clock = clock or datetime(2026, 3, 2, 9, tzinfo=timezone.utc)
        self.cwd = CWD
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def play(self, *steps):
        for step in steps:
            if "tool" in step:
                self._call(step)
            elif "say" in step:
                self._assistant({"type": "text", "text": step["say"]}, "end_turn")
            else:
                self.row("user", message={"role": "user", "content": step["user"]}, **step["row"])
        return self

    def row(self, kind, seconds=1, **fields):
        self.clock += timedelta(seconds=seconds)
        row = {
            "parentUuid": self.parent,
            "isSidechain": self.sidechain,
            "type": kind,
            "uuid": str(uuid.uuid4()),
            "cwd": self.cwd,
            "sessionId": SESSION,
            "timestamp": self.clock.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            **fields,
        }
        self.parent = row["uuid"]
        with self.path.open("ab") as file:
            file.write(json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")

    def _assistant(self, block, reason):
        message = {"id": f"msg_{uuid.uuid4().hex}", "model": "claude-test", "stop_reason": reason}
        self.row("assistant", message={**message, "role": "assistant", "content": [block]})

    def _call(self, step):
        call = f"toolu_{uuid.uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": step["tool"], "input": step["input"]}
        self._assistant(use, "tool_use")
        if step.get("steps"):
            name = f"agent-{step['detail']['agentId']}.jsonl"
            path = self.path.with_suffix("") / "subagents" / name
            inner = Writer(path, sidechain=True, clock=self.clock)
            self.clock = inner.play(prompt("Help me."), *step["steps"], say(step["output"])).clock
        result = {"type": "tool_result", "tool_use_id": call, "content": step["output"]}
        message = {"role": "user", "content": [{**result, "is_error": step["error"]}]}
        self.row(
            "user", step["seconds"], message=message, toolUseResult=step["detail"], **step["row"]
        )


_OTHER_FORMATS = []  # (a writer from `writers`, the sessions that it has written)


@contextlib.contextmanager
def written_by(kind):
    """Within this, sessions are written and read in another agent's format."""
    _OTHER_FORMATS.append((kind, written := []))
    try:
        yield written
    finally:
        _OTHER_FORMATS.pop()


def session(*steps):
    """The history after these steps. A prompt is supplied unless they start with one."""
    return _played(steps)[0]


def _played(steps, upcoming=None):
    """The history, and the call that a hook would be told of."""
    if not (steps and "user" in steps[0]):
        steps = (prompt("Fix the bug."), *steps)
    with tempfile.TemporaryDirectory() as folder:
        if _OTHER_FORMATS:
            return _played_by(*_OTHER_FORMATS[-1], folder, steps, upcoming)
        writer = Writer(Path(folder, "session.jsonl")).play(*steps)
        history = _loaded(transcript.read(str(writer.path)))
    if not upcoming:
        return history, None
    call = calls.make_call(upcoming["tool"], upcoming["input"], "toolu_next")
    call.cwd = CWD
    return history, call


def _played_by(kind, written, folder, steps, upcoming):
    writer = kind(folder).play(*steps)
    history, call = _loaded(hosts.archive(writer.host).read(str(writer.path))), None
    if upcoming and upcoming["input"].get("run_in_background"):
        raise unittest.SkipTest("each agent asks for the background in its own way")
    if upcoming and writer.host not in hosts.HOOKED:  # only `audit` meets its calls
        writer.start(upcoming)
        call = next(iter(hosts.archive(writer.host).read(str(writer.path))))
    elif upcoming:
        raw = json.dumps(writer.before(upcoming)).encode()
        (call,) = hosts.live(writer.host).event(raw, Moment.CALL).calls
    written.append(steps)
    return history, call


def _loaded(history, depth=4):
    """Read it, and its subagents' records, before the folder goes. One may name itself."""
    steps = list(history)
    for step in steps:
        if getattr(step, "delegate", None):
            inner = _loaded(step.delegate(), depth - 1) if depth else History(())
            step.delegate = lambda inner=inner: inner
    return History(steps)


def settings(**values):
    chosen = Settings()
    for name, value in values.items():
        setattr(chosen, name, value)
    return chosen


def _raise(_check, error):
    raise error


def review(text, history, chosen, on_fault=_raise):
    return engine.review(
        Statements(text, chosen.hedge_phrases), Evidence(history, chosen), on_fault
    )


def reply_findings(check, text, *steps, **values):
    """What one check finds in a final reply, through the engine."""
    chosen = settings(**values)
    chosen.checks.update((other, Action.OFF) for other in Check if other != check)
    return review(text, session(*steps), chosen).findings


def call_findings(upcoming, *steps, **values):
    """What is found when the call `upcoming` is about to run."""
    history, call = _played(steps, upcoming)
    return engine.review(call, Evidence(history, settings(**values)), _raise).findings
