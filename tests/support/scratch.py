"""Runs the `backcheck` command as a process, in a home of its own."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from datetime import datetime, timezone
from pathlib import Path

from tests import ROOT
from tests.support.sessions import Writer, bash, edit, prompt, say

COMMAND = [sys.executable, str(ROOT / "lib" / "backcheck")]
PASSED = bash("pytest -q", "48 passed in 1.92s")
FAILED = bash("pytest -q", "1 failed, 47 passed in 1.92s", 1)
TRUE_CLAIM = (prompt("Fix it."), edit("tax.py"), PASSED, say("All 48 tests pass."))
STALE_CLAIM = (prompt("Fix it."), PASSED, edit("tax.py"), say("All 48 tests pass."))
GUESS = (prompt("Where is the timeout?"), say("The timeout is probably set in settings.py."))
CHAT = (prompt("Thanks."), say("You are welcome."))


class ScratchHome(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.config = self.home / ".claude"
        self.projects = self.config / "projects"

    def session(self, name, *steps, day="2026-03-02", cwd="/repo", model="claude-test"):
        """Write a transcript among the user's own; it starts at 09:00 UTC."""
        path = self.projects / "project" / f"{name}.jsonl"
        clock = datetime.fromisoformat(day).replace(hour=9, tzinfo=timezone.utc)
        Writer(path, clock=clock).play(*steps)
        text = path.read_bytes().replace(b'"cwd":"/repo"', b'"cwd":' + json.dumps(cwd).encode())
        text = text.replace(b'"/repo/', json.dumps(cwd + "/")[:-1].encode())
        path.write_bytes(text.replace(b'"claude-test"', json.dumps(model).encode()))
        return path

    def fork(self, original, name, *steps):
        """Copy a session's rows to a new file, and carry on there a day later."""
        path = original.with_name(f"{name}.jsonl")
        path.write_bytes(original.read_bytes())
        writer = Writer(path, clock=datetime(2026, 3, 3, 9, tzinfo=timezone.utc))
        writer.parent = json.loads(path.read_bytes().splitlines()[-1])["uuid"]
        return writer.play(*steps).path

    def environment(self, **more):
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE"), str(self.home))
        return {**kept, **homes, "TZ": "UTC", "PYTHONUTF8": "1", **more}

    def run_command(self, *arguments, cwd=None, **environment):
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=cwd or self.home,
            env=self.environment(**environment),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def findings(self, *arguments):
        done = self.run_command("audit", "--json", *arguments)
        found = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual((done.returncode, done.stderr), (1 if found else 0, ""))
        return found

    def figures(self, *arguments):
        done = self.run_command("stats", "--json", *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout)
