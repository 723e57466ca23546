"""Run the real Claude Code CLI against a scripted Messages API, fully offline.

Linux only: needs `unshare`, `ip`, and CLAUDE_CLI set to the CLI executable. The CLI and
the fake API share a fresh network namespace (loopback only), an empty environment and a
scratch HOME, so no account is used and nothing can leave the machine.

    result = run(tmp, [tool("Bash", command="true"), "Tests pass."], ["Fix it"],
                 plugin_dir=repo, args=["--allowedTools", "Bash"])
    assert "my feedback" in json.dumps(result.requests[-1]["messages"])
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import unittest
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Union

Json = dict[str, Any]
Content = Union[str, Json, list[Json]]  # plain text, one content block, or several
DUMMY_KEY = "dummy-key-for-the-fake-api"
UNSCRIPTED = "(unscripted reply)"


@dataclass(frozen=True)
class Result:
    requests: list[Json]  # bodies of POST /v1/messages, in arrival order
    stdout: str  # stream-json, one event per line
    stderr: str
    returncode: int  # negative if the CLI was killed at the timeout
    session_id: str | None
    transcript_path: Path | None


def needs_cli(test):
    """Skip where the real CLI cannot be run; in CI that is a failure instead."""
    missing = next(
        (
            reason
            for absent, reason in (
                (not os.environ.get("CLAUDE_CLI"), "CLAUDE_CLI does not name Claude Code"),
                (not (shutil.which("unshare") and _ip()), "needs Linux, with unshare and ip"),
            )
            if absent
        ),
        "",
    )
    return unittest.skipIf(missing and not os.environ.get("BACKCHECK_CI"), missing)(test)


def _ip() -> str | None:
    return shutil.which("ip", path="/usr/sbin:/sbin:/usr/bin")


def tool(name: str, /, **tool_input: Any) -> Json:
    """Build a tool_use block for a scripted reply."""
    return {"type": "tool_use", "name": name, "input": tool_input}


def _blocks(content: Content) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [content] if isinstance(content, dict) else content


def _events(reply: Content, model: str) -> Iterator[Json]:
    """Yield the server-sent events of one streamed assistant message."""
    blocks, usage = _blocks(reply), {"input_tokens": 10, "output_tokens": 5}
    message: Json = {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [],
        "stop_reason": None,
        "usage": usage,
    }
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(blocks):
        if block["type"] == "tool_use":
            start = {"id": f"toolu_{uuid.uuid4().hex[:24]}", **block, "input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        elif block["type"] == "thinking":
            start = {"type": "thinking", "thinking": "", "signature": ""}
            deltas = [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": "c2ln"},
            ]
        else:
            start = {"type": "text", "text": ""}
            deltas = [{"type": "text_delta", "text": block["text"]}]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if any(b["type"] == "tool_use" for b in blocks) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


class FakeApi(ThreadingHTTPServer):
    """Answers from `routes[marker]` if the first message contains the marker (subagents,
    nested CLI calls), else from `replies`. Unrouted requests that offer no tools are the
    CLI's own side queries and do not consume the script."""

    def __init__(self, replies: list[Content], routes: dict[str, list[Content]], delay: float):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.routes, self.delay = replies, routes, delay
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Json) -> Content:
        self.requests.append(request)
        time.sleep(self.delay)
        first = json.dumps(request["messages"][0])
        default = self.replies if request.get("tools") else []
        script = next((s for marker, s in self.routes.items() if marker in first), default)
        return script.pop(0) if script else UNSCRIPTED


class _Handler(BaseHTTPRequestHandler):
    server: FakeApi

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        request = json.loads(body)
        events = _events(self.server.answer(request), request["model"])
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        with contextlib.suppress(ConnectionError):  # the CLI hangs up when interrupted
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(stream.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def scratch_env(root: Path) -> dict[str, str]:
    """The CLI's entire environment, apart from the address of the fake API."""
    return {
        "PATH": "/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "HOME": str(root / "home"),
        "CLAUDE_CONFIG_DIR": str(root / "home" / ".claude"),
        "TMPDIR": str(root / "tmp"),
        "CLAUDE_CODE_TMPDIR": str(root / "tmp"),
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def _drive(job: Json) -> Json:
    """Inside the namespace: serve the script and send one prompt per finished turn."""
    subprocess.run([job["ip"], "link", "set", "lo", "up"], check=True)
    api = FakeApi(job["replies"], job["routes"], job["delay"])
    errors, lines, prompts = Path(job["cwd"]).parent / "stderr.txt", [], list(job["prompts"])
    with errors.open("w") as stderr:
        cli = subprocess.Popen(
            job["argv"],
            cwd=job["cwd"],
            env={**job["env"], "ANTHROPIC_BASE_URL": api.url},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            start_new_session=True,
        )
    stdin, stdout = cli.stdin, cli.stdout
    assert stdin and stdout

    def later(seconds: float, action: Any, *args: Any) -> None:
        timer = threading.Timer(seconds, action, args)
        timer.daemon = True
        timer.start()

    def send(message: Json) -> None:
        print(json.dumps(message), file=stdin, flush=True)

    def advance() -> None:
        if prompts:
            send({"type": "user", "message": {"role": "user", "content": prompts.pop(0)}})
        else:
            later(job["linger"], stdin.close)

    later(job["timeout"], os.killpg, cli.pid, signal.SIGKILL)
    for seconds, message in job["inject"]:
        later(seconds, send, message)
    advance()
    for line in stdout:
        lines.append(line)
        if json.loads(line).get("type") == "result":
            advance()
    return {
        "returncode": cli.wait(),
        "requests": api.requests,
        "stdout": "".join(lines),
        "stderr": errors.read_text(),
    }


def run(
    root: Path,
    replies: Sequence[Content],
    prompts: Sequence[str | list[Json]],
    *,
    settings: Json | None = None,
    plugin_dir: Path | None = None,
    routes: Mapping[str, Sequence[Content]] | None = None,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    inject: Sequence[tuple[float, Json]] = (),
    delay: float = 0.0,
    linger: float = 0.0,
    timeout: float = 60.0,
) -> Result:
    """Run one headless session in `root`/project; reuse `root` with --resume to continue.

    `settings` becomes the scratch user's settings.json. `inject` sends raw stream-json
    messages at given seconds after launch (interrupts, queued prompts). `delay` is the
    model's latency. `linger` keeps the session open for background tasks to report.
    """
    root = root.resolve()
    config = root / "home" / ".claude"
    for folder in (config, root / "project", root / "tmp"):
        folder.mkdir(parents=True, exist_ok=True)
    if settings is not None:
        (config / "settings.json").write_text(json.dumps(settings))
    argv = [
        os.path.abspath(os.environ["CLAUDE_CLI"]),
        "-p",
        "--verbose",
        "--input-format",
        "stream-json",
        "--output-format",
        "stream-json",
    ]
    if plugin_dir is not None:
        argv += ["--plugin-dir", str(plugin_dir.resolve())]
    job = {
        "argv": [*argv, *args],
        "cwd": str(root / "project"),
        "ip": _ip(),
        "env": {**scratch_env(root), **(env or {})},
        "replies": replies,
        "prompts": prompts,
        "routes": routes or {},
        "inject": inject,
        "delay": delay,
        "linger": linger,
        "timeout": timeout,
    }
    unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    inner = subprocess.run(
        [*unshare, sys.executable, os.path.abspath(__file__)],
        input=json.dumps(job),
        env={"PATH": "/usr/bin:/bin"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=timeout + 10,
        check=True,
    )
    outcome = json.loads(inner.stdout)
    events = [json.loads(line) for line in outcome["stdout"].split("\n") if line]
    session = next((e["session_id"] for e in reversed(events) if e.get("session_id")), None)
    transcript = next(config.glob(f"projects/*/{session}.jsonl"), None)
    return Result(session_id=session, transcript_path=transcript, **outcome)


if __name__ == "__main__":
    json.dump(_drive(json.load(sys.stdin)), sys.stdout)
