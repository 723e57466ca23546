"""Runs the entry scripts as Claude Code does: as processes, in a scratch home."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests import ROOT
from tests.support.sessions import CWD, SESSION, Writer, prompt, say

SCRIPTS = {
    "Stop": "stop.py",
    "SubagentStop": "stop.py",
    "UserPromptSubmit": "user_prompt_submit.py",
    "PreToolUse": "pre_tool_use.py",
}
MEMORY_CAP, SECONDS_CAP = 1024**3, 60


def _cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


class HookCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.own = self.home / ".claude" / "backcheck"
        self.transcript = self.home / f"{SESSION}.jsonl"
        self.writer = Writer(self.transcript)
        self.env = {"HOME": str(self.home), "CLAUDE_CONFIG_DIR": str(self.home / ".claude")}
        self.env.update({k: os.environ[k] for k in ("PATH", "SYSTEMROOT") if k in os.environ})

    def configure(self, **values):
        self.own.mkdir(parents=True, exist_ok=True)
        (self.own / "config.json").write_text(json.dumps(values))

    def payload(self, event, **fields):
        common = {"session_id": SESSION, "transcript_path": str(self.transcript), "cwd": CWD}
        return {**common, "hook_event_name": event, **fields}

    def start(self, event, *options):
        return subprocess.Popen(
            [sys.executable, "-I", "-S", *options, str(ROOT / "hooks" / SCRIPTS[event])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.home,
            env=self.env,
            preexec_fn=_cap_memory if sys.platform == "linux" else None,
        )

    def finish(self, process, stdin=None):
        """The reply, once the public contract is checked: exit 0, and nothing or ASCII JSON."""
        try:
            output, errors = process.communicate(stdin, timeout=SECONDS_CAP)
        finally:
            process.kill()
        self.assertEqual((process.returncode, errors), (0, b""))
        return json.loads(output.decode("ascii")) if output else {}

    def send(self, event, stdin):
        return self.finish(self.start(event), stdin)

    def hook(self, event, **fields):
        return self.send(event, json.dumps(self.payload(event, **fields)).encode())

    def stop(self, message, *steps, **fields):
        """Write a turn that ends in this message, and fire Stop."""
        if not self.transcript.exists() and not (steps and "user" in steps[0]):
            steps = (prompt("Fix the bug."), *steps)
        self.writer.play(*steps, say(message))
        return self.hook("Stop", **{"last_assistant_message": message, **fields})

    def submit(self, text="Go on.", **fields):
        reply = self.hook("UserPromptSubmit", prompt=text, **fields)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def logged(self):
        path = self.own / "faults.log"
        lines = path.read_text().splitlines() if path.exists() else []
        return [json.loads(line)["what"] for line in lines]
