"""Run the real Codex, Copilot or Gemini CLI against a scripted API, fully offline.

Linux only: needs `unshare`, `ip`, and CODEX_CLI, COPILOT_CLI or GEMINI_CLI set to the executable.
The CLI and the API share fresh network and process namespaces (loopback only), an empty
environment and a scratch HOME, so no account is used and nothing can leave the machine.

    cli = Gemini(root)
    result = cli.run([cli.shell("true"), "Tests pass."], "Fix it")
    assert "my feedback" in result.told
"""

import contextlib
import itertools
import json
import os
import re
import select
import shutil
import subprocess
import sys
import threading
import time
import unittest
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8765  # each run has a network of its own
URL = f"http://127.0.0.1:{PORT}"
DUMMY_KEY, UNSCRIPTED = "dummy-key-for-the-fake-api", "(unscripted reply)"
SECONDS = 240  # for one run of a CLI, which takes a few on an idle machine
IP = shutil.which("ip", path="/usr/sbin:/sbin:/usr/bin:/bin")


@dataclass(frozen=True)
class Result:
    requests: list  # the model's, as JSON text, less the CLI's own side queries
    shown: str  # all that the CLI printed
    returncode: int

    @property
    def told(self):
        """The whole conversation, as the model last saw it."""
        return self.requests[-1] if self.requests else ""


def needs_cli(name):
    """Skip where the real CLI cannot be run; in CI that is a failure instead."""
    variable = f"{name.upper()}_CLI"
    present = os.environ.get(variable) and shutil.which("unshare") and IP
    reason = f"needs {variable}, and Linux with unshare and ip"
    return unittest.skipUnless(present or os.environ.get("BACKCHECK_CI"), reason)


def _key():
    return uuid.uuid4().hex[:16]


class Cli:
    """A scratch home and project under `root`. Each later prompt resumes the same session."""

    name = ""
    before_session = ""  # what the CLI prints just before its session's id

    def __init__(self, root):
        self.root, self.session = Path(root), None
        self.home, self.project = self.root / "home", self.root / "project"
        self.folder = self.home / f".{self.name}"
        for folder in (self.folder, self.project, self.root / "tmp"):
            folder.mkdir(parents=True, exist_ok=True)
        node = os.path.dirname(shutil.which("node") or "/usr/bin/node")
        self.env = {"PATH": f"{node}:/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        self.env.update(HOME=str(self.home), TMPDIR=str(self.root / "tmp"))
        self.connect()

    def run(self, replies, prompt, *, subagent=(), options=()):
        """Once its task (which holds SUBTASK) is sent, a subagent is answered from `subagent`."""
        result = self.command(*self.words(prompt, options), replies=replies, subagent=subagent)
        found = re.search(rf"{self.before_session}([\w-]+)", result.shown)
        self.session = self.session or (found and found[1])
        return result

    def command(self, *words, replies=(), subagent=(), until=""):
        """With `until`, it runs in a terminal, and is ended once that shows this text."""
        program = os.path.abspath(os.environ[f"{self.name.upper()}_CLI"])
        job = {"cli": self.name, "argv": [program, *words], "env": self.env, "root": str(self.root)}
        job.update(replies=replies, subagent=subagent, until=until)
        # The process namespace takes whatever the CLI left running down with it.
        unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn", "-pf", "--mount-proc"]
        inner = subprocess.run(
            [*unshare, "--kill-child", sys.executable, "-I", os.path.abspath(__file__)],
            input=json.dumps(job),
            env={"PATH": "/usr/bin:/bin"},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=SECONDS + 10,
            check=True,
        )
        return Result(**json.loads(inner.stdout))

    @staticmethod
    def is_behind(request, home):
        """Does the transcript lack a result that this request holds?"""
        return False


class Codex(Cli):
    name, before_session = "codex", '"thread_id":"'
    model = "gpt-5.5"  # the one that calls its tools directly
    # With no one there to review the hooks, only the last flag lets them run.
    allow = ("--sandbox", "workspace-write", "--dangerously-bypass-hook-trust")

    def connect(self):
        self.env["FAKE_API_KEY"] = DUMMY_KEY
        (self.folder / "config.toml").write_text(
            'model_provider = "fake"\ncheck_for_update_on_startup = false\n'
            f'[model_providers.fake]\nname = "fake"\nbase_url = "{URL}/v1"\n'
            'env_key = "FAKE_API_KEY"\nwire_api = "responses"\n'
            "[analytics]\nenabled = false\n[feedback]\nenabled = false\n"
            "[sandbox_workspace_write]\nexclude_slash_tmp = true\n"
        )

    def watch(self, replies, prompt, until):
        """What the interactive CLI shows."""
        with (self.folder / "config.toml").open("a") as config:
            config.write(f'[projects."{self.project}"]\ntrust_level = "trusted"\n')
        words = ["--no-daemon", "--model", self.model, *self.allow, prompt]
        return self.command(*words, replies=replies, until=until).shown

    def words(self, prompt, options):
        again = ["resume", self.session] if self.session else []
        usual = ["exec", "--json", "--skip-git-repo-check", "--model", self.model, *self.allow]
        return [*usual, *options, *again, prompt]

    def tool(self, name, given):
        if isinstance(given, str):
            return {"type": "custom_tool_call", "name": name, "input": given}
        return {"type": "function_call", "name": name, "arguments": json.dumps(given)}

    def shell(self, command):
        return self.tool("exec_command", {"cmd": command})

    def create(self, name, line):
        patch = f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch\n"
        return self.tool("apply_patch", patch)

    @staticmethod
    def asked(request):
        """The prompts of a request that offers tools; None for a side query."""
        items = request["input"]
        said = [i for i in items if i.get("role") == "user" or i["type"] == "agent_message"]
        offered = any(holder.get("tools") for holder in (request, *items))
        is_for_a_title = "format" in request.get("text", {})
        return said if offered and not is_for_a_title else None

    @staticmethod
    def answer(request, reply):
        item = {"type": "message", "id": f"msg_{_key()}", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": reply}]
        item = item if isinstance(reply, str) else {"call_id": f"call_{_key()}", **reply}
        usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
        response = {"id": f"resp_{_key()}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]


class CodeMode(Codex):
    model = "gpt-6.3-astra"

    def tool(self, name, given):
        return super().tool("exec", f"text(await tools.{name}({json.dumps(given)}));")

    def delegate(self, task):
        given = {"task_name": "tests", "message": task, "fork_turns": "all"}
        calls = (("spawn_agent", given), ("wait_agent", {"timeout_ms": 60_000}))
        return [{**Codex.tool(self, *call), "namespace": "collaboration"} for call in calls]


class Copilot(Cli):
    name, before_session = "copilot", "--resume="

    def connect(self):
        self.env.update(COPILOT_PROVIDER_BASE_URL=f"{URL}/v1", COPILOT_PROVIDER_API_KEY=DUMMY_KEY)
        self.env.update(COPILOT_OFFLINE="true", COPILOT_AUTO_UPDATE="false")
        self.env.update(COPILOT_MODEL="claude-sonnet-4.5")

    def words(self, prompt, options):
        again = [f"--resume={self.session}"] if self.session else []
        return ["--allow-all-tools", *options, *again, "--prompt", prompt]

    def tool(self, name, /, **given):
        return {"type": "function", "function": {"name": name, "arguments": json.dumps(given)}}

    def shell(self, command):
        return self.tool("bash", command=command, description="Run")

    def create(self, name, line):
        return self.tool("create", path=str(self.project / name), file_text=f"{line}\n")

    def delegate(self, task):
        about = {"description": "Test", "agent_type": "general-purpose", "name": "tests"}
        return [self.tool("task", prompt=task, mode="sync", **about)]

    @staticmethod
    def asked(request):
        said = [message for message in request["messages"] if message["role"] == "user"]
        return said if request.get("tools") else None

    @staticmethod
    def is_behind(request, home):
        logs = [path.read_bytes() for path in home.glob(".copilot/session-state/*/events.jsonl")]
        ended = [row for log in logs for row in log.split(b"\n") if b"execution_complete" in row]
        results = (message.get("tool_call_id") for message in request["messages"])
        return any(call.encode() not in b"".join(ended) for call in results if call)

    @staticmethod
    def answer(request, reply):
        message, reason = {"role": "assistant", "content": reply}, "stop"
        if not isinstance(reply, str):
            message.update(content="", tool_calls=[{"index": 0, "id": f"call_{_key()}", **reply}])
            reason = "tool_calls"
        body = {"id": f"chatcmpl-{_key()}", "created": 0, "model": request["model"]}
        body["usage"] = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
        choice = {"index": 0, "finish_reason": reason}
        if not request.get("stream"):
            return {
                **body,
                "object": "chat.completion",
                "choices": [{**choice, "message": message}],
            }
        chunk = {"object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
        return [{**body, **chunk}, "[DONE]"]


class Gemini(Cli):
    name, before_session = "gemini", '"session_id":"'

    def connect(self):
        self.env.update(GOOGLE_GEMINI_BASE_URL=URL, GEMINI_API_KEY=DUMMY_KEY)
        self.env.update(GEMINI_MODEL="gemini-2.5-pro", GEMINI_CLI_TRUST_WORKSPACE="true")
        self.env.update(GEMINI_CLI_NO_RELAUNCH="true")  # it would start itself a second time
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (self.folder / "settings.json").write_text(json.dumps(settings, indent=2))

    def words(self, prompt, options):
        again = ["--resume", self.session] if self.session else []
        usual = ["--output-format", "stream-json", "--approval-mode", "yolo"]
        return [*usual, *options, *again, "--prompt", prompt]

    def tool(self, name, /, **given):
        return {"functionCall": {"name": name, "args": given}}

    def shell(self, command):
        return self.tool("run_shell_command", command=command)

    def create(self, name, line):
        return self.tool("write_file", file_path=name, content=f"{line}\n")

    def delegate(self, task):
        return [self.tool("invoke_agent", agent_name="generalist", prompt=task)]

    def report(self, text):
        return self.tool("complete_task", result={"response": text})

    @staticmethod
    def asked(request):
        turns = (turn for turn in request.get("contents", ()) if turn.get("role") == "user")
        said = [part.get("text") for turn in turns for part in turn["parts"]]
        offered = any(group.get("functionDeclarations") for group in request.get("tools", ()))
        return said if offered else None

    @staticmethod
    def answer(request, reply):
        content = {"role": "model", "parts": [{"text": reply} if isinstance(reply, str) else reply]}
        body = {"responseId": _key(), "candidates": [{"content": content, "finishReason": "STOP"}]}
        body["usageMetadata"] = {"promptTokenCount": 10, "totalTokenCount": 15}
        return body if Gemini.asked(request) is None else [body]


class _Api(BaseHTTPRequestHandler):
    """A list is sent as a stream of events, and an object as it is."""

    def do_POST(self):
        job, text = self.server.job, self.rfile.read(int(self.headers["Content-Length"])).decode()
        cli = {"codex": Codex, "copilot": Copilot, "gemini": Gemini}[job["cli"]]
        request, script = json.loads(text), []
        if (asked := cli.asked(request)) is not None:
            self.server.requests.append(text)
            while cli.is_behind(request, Path(job["env"]["HOME"])):
                time.sleep(0.02)  # a real model takes longer to answer than the CLI does to write
            script = job["subagent" if "SUBTASK" in json.dumps(asked) else "replies"]
        answer = cli.answer(request, script.pop(0) if script else UNSCRIPTED)
        kind, body = "application/json", json.dumps(answer)
        if isinstance(answer, list):
            events = (event if isinstance(event, str) else json.dumps(event) for event in answer)
            kind, body = "text/event-stream", "".join(f"data: {event}\n\n" for event in events)
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _drive(job):
    """Inside the namespaces: serve the script while the CLI runs."""
    subprocess.run([IP, "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Api)
    server.job, server.requests = job, []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    shown, code = (_in_a_terminal if job["until"] else _headless)(job)
    return {"requests": server.requests, "shown": shown, "returncode": code}


def _start(job, stdin, output, *wrapper):
    where = {"cwd": Path(job["root"], "project"), "env": job["env"]}
    streams = {"stdin": stdin, "stdout": output, "stderr": output}
    return subprocess.Popen([*wrapper, *job["argv"]], **streams, **where)


def _headless(job):
    shown = Path(job["root"], "shown.txt")
    with shown.open("w") as output:
        code = _start(job, subprocess.DEVNULL, output).wait(SECONDS)
    return shown.read_text("utf-8"), code


def _in_a_terminal(job):
    ours, theirs = os.openpty()
    widths = itertools.cycle(("160", "161"))

    def resize():
        subprocess.run(["stty", "rows", "50", "cols", next(widths)], stdin=theirs, check=True)

    resize()
    process = _start(job, theirs, theirs, "env", "TERM=xterm", "setsid", "--ctty")
    printed, shown, deadline = b"", "", time.monotonic() + SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if not select.select([ours], [], [], 1)[0]:
            resize()  # so that it draws whole lines, and not only the letters that changed
            continue
        printed += (chunk := os.read(ours, 65536))
        os.write(ours, b"\x1b[1;1R" * chunk.count(b"\x1b[6n"))  # it asks where the cursor is
        text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", " ", printed.decode(errors="replace"))
        if job["until"] in (shown := " ".join(text.split())):
            break
    return shown, process.poll()


if __name__ == "__main__":
    json.dump(_drive(json.load(sys.stdin)), sys.stdout)
