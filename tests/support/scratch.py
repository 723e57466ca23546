"""Runs the `backcheck` command in a home of its own: as a process, or inside this one."""

import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime, timezone
from pathlib import Path
from unittest import mock

from backcheck import cli, policy
from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.core.settings import Settings
from tests import ROOT
from tests.support.sessions import Writer, bash, edit, prompt, say

COMMAND = [sys.executable, str(ROOT / "lib" / "backcheck")]
PASSED = bash("pytest -q", "48 passed in 1.92s")
FAILED = bash("pytest -q", "1 failed, 47 passed in 1.92s", 1)
TRUE_CLAIM = (prompt("Fix it."), edit("tax.py"), PASSED, say("All 48 tests pass."))
STALE_CLAIM = (prompt("Fix it."), PASSED, edit("tax.py"), say("All 48 tests pass."))
GUESS = (prompt("Where is the timeout?"), say("The timeout is probably set in settings.py."))
CHAT = (prompt("Thanks."), say("You are welcome."))
DOUBTED = (prompt("Fix it."), edit("tax.py"), say("mypy is clean."))
MISCOUNT = (prompt("Sum up."), say("I made three changes:\n- Tax is rounded\n- Checkout waits"))
RED_CLAIM = (prompt("Fix it."), edit("tax.py"), FAILED, say("All 48 tests pass."))


def block(quote):
    """Our Stop hook's feedback on these words, as a transcript keeps it."""
    finding = Finding(Check.FACT_GATE, "rule", quote, "it does not hold", "Check it.")
    reason = policy.decide([finding], Settings()).block
    return prompt(f"Stop hook feedback:\n{reason}", isMeta=True)


def _at_nine(day):
    return datetime.fromisoformat(day).replace(hour=9).astimezone(timezone.utc)


class ScratchHome(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.config = self.home / ".claude"
        self.projects = self.config / "projects"

    def session(self, name, *steps, day="2026-03-02", cwd="/repo", model="claude-test"):
        """Write a transcript among the user's own; it starts at 09:00, local time."""
        path = self.projects / "project" / f"{name}.jsonl"
        Writer(path, clock=_at_nine(day)).play(*steps)
        text = path.read_bytes().replace(b'"cwd":"/repo"', b'"cwd":' + json.dumps(cwd).encode())
        text = text.replace(b'"/repo/', json.dumps(cwd + "/")[:-1].encode())
        path.write_bytes(text.replace(b'"claude-test"', json.dumps(model).encode()))
        return path

    def fork(self, original, name, *steps):
        """Copy a session's rows to a new file, and carry on there a day later."""
        path = original.with_name(f"{name}.jsonl")
        path.write_bytes(original.read_bytes())
        writer = Writer(path, clock=_at_nine("2026-03-03"))
        writer.parent = json.loads(path.read_bytes().splitlines()[-1])["uuid"]
        return writer.play(*steps).path

    def configure(self, **values):
        (self.config / "backcheck").mkdir(parents=True, exist_ok=True)
        (self.config / "backcheck" / "config.json").write_text(json.dumps(values))

    def environment(self, **more):
        kept = {key: os.environ[key] for key in ("PATH", "SYSTEMROOT", "TZ") if key in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE"), str(self.home))
        return {**kept, **homes, "PYTHONUTF8": "1", **more}

    def run_command(self, *arguments, cwd=None, stdin="", **environment):
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=cwd or self.home,
            env=self.environment(**environment),
            input=stdin,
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


class InProcess(ScratchHome):
    """For what a process would prove nothing about, at a hundredth of the cost."""

    def run_command(self, *arguments, cwd=None, stdin="", on_terminal=False, **environment):
        variables = self.environment(**environment)
        return run_in_process(arguments, cwd or self.home, variables, stdin, on_terminal)


def run_in_process(arguments, cwd, environment, stdin="", on_terminal=False):
    typed, out, err = io.TextIOWrapper(io.BytesIO(stdin.encode())), io.StringIO(), io.StringIO()
    typed.isatty = lambda: on_terminal
    earlier = os.getcwd()
    os.chdir(cwd)
    try:
        patched = mock.patch.dict(os.environ, environment, clear=True)
        with (
            patched,
            mock.patch("sys.stdin", typed),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            status = cli.main(list(map(str, arguments)))
    except SystemExit as refusal:
        status = refusal.code
    finally:
        os.chdir(earlier)
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())
