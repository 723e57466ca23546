"""A scratch home to install into, and copies of the source to install from."""

import atexit
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from functools import cache
from pathlib import Path
from unittest import mock

from backcheck.install import trial
from tests import ROOT
from tests.support.scratch import run_in_process
from tests.support.sessions import Writer, edit, prompt, say

CLAIM = "All tests pass."
QUICK_TEST = """
import os, unittest
class Quick(unittest.TestCase):
    def test_it(self):
        self.assertNotIn("clone", os.getcwd())
        self.assertIn(os.environ["TMPDIR"], os.environ["HOME"])
        self.assertNotIn("CLAUDE_CONFIG_DIR", os.environ)
        self.assertEqual(os.environ["TZ"], "UTC")
        self.assertTrue(True, "on purpose")
"""


def needs(present, reason):
    """Skip where something is absent; in CI that is a failure instead."""
    return unittest.skipUnless(present or os.environ.get("BACKCHECK_CI"), reason)


def needs_program(name):
    return needs(shutil.which(name), f"{name} is not on PATH")


@cache
def _compile_source():
    """Installing takes over bytecode that is up to date, which makes each test much cheaper."""
    compileall.compile_dir(ROOT / "lib", quiet=2)


def copy_source(folder, *, bytecode=True):
    """The product, as a clone that has been run would have it. One test stands for the suite."""
    _compile_source()
    hidden = shutil.ignore_patterns("*.egg-info", *["__pycache__"] * (not bytecode))
    for name in ("lib", "hooks", ".claude-plugin"):
        shutil.copytree(ROOT / name, folder / name, ignore=hidden)
    (folder / "tests").mkdir()
    shutil.copy(ROOT / "tests" / "preflight.py", folder / "tests")
    (folder / "tests" / "quick.py").write_text(QUICK_TEST)
    for path in ROOT.iterdir():
        if path.is_file() and not path.name.startswith("."):
            shutil.copy(path, folder)
    return folder


def powershell(test):
    """The words that start pwsh, with its own caches kept out of the scratch home."""
    caches = {f"XDG_{kind}_HOME": _powershell_caches().name for kind in ("CACHE", "CONFIG", "DATA")}
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    test.env.update(caches, **quiet, DOTNET_EnableDiagnostics="0")
    test.env["POWERSHELL_DIAGNOSTICS_OPTOUT"] = "1"
    return [shutil.which("pwsh") or "pwsh", "-NoProfile", "-NonInteractive"]


@cache
def _powershell_caches():
    """One folder for all the tests, as filling it is much of a start's cost."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return folder


def snapshot(*folders):
    """Every path, with its link or content, and its mode."""

    def state(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.is_file() and path.read_bytes(), path.stat().st_mode

    return {str(path): state(path) for folder in folders for path in folder.rglob("*")}


@needs(os.name == "posix", "the scratch home is built for a POSIX system")
class HomeTest(unittest.TestCase):
    """Laid out as the host harness expects, under a name that needs quoting."""

    maxDiff = None
    FOLDER = "Zoë O'Brien"

    def setUp(self):
        _compile_source()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve() / self.FOLDER
        self.home, self.project = self.root / "home", self.root / "project"
        self.bin, self.temp = self.root / "bin", self.root / "tmp"
        for folder in (self.home, self.project, self.bin, self.temp):
            folder.mkdir(parents=True)
        self.config = self.home / ".claude"
        self.own, self.settings = self.config / "backcheck", self.config / "settings.json"
        self.launcher = self.home / ".local" / "bin" / "backcheck"
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:{self.launcher.parent}:/usr/bin:/bin",
            "TMPDIR": str(self.temp),
            "LANG": "C.UTF-8",
            "BACKCHECK_MANAGED_SETTINGS": str(self.root / "managed.json"),
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH": str(self.root / "gemini-system.json"),
        }
        (self.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        self.program("claude", "")

    def program(self, name, body):
        path = self.bin / name
        path.unlink(missing_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
        path.chmod(0o755)
        return path

    def write(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content, indent=2) if isinstance(content, dict) else content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def state(self):
        return snapshot(self.home, self.project, self.temp)

    def call(self, *command, status=0, stdin="", **environment):
        """Run a command in the project, and return all that it printed."""
        done = subprocess.run(
            list(map(str, command)),
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.project,
            env={**self.env, **environment},
            encoding="utf-8",
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def backcheck(self, *words, source=ROOT, **more):
        return self.call(
            self.bin / "python3", "-I", "-S", source / "lib" / "backcheck", *words, **more
        )

    def quickly(self, *words, status=0, **environment):
        """As `backcheck`, but in this process, and with each hook's known case taken as passed."""
        with (
            mock.patch.object(trial, "play", return_value=trial.Trial("(not tried)")),
            mock.patch("sys.executable", str(self.bin / "python3")),
        ):
            done = run_in_process(words, self.project, {**self.env, **environment})
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def commands(self, settings=None):
        """Each event's last command."""
        hooks = json.loads((settings or self.settings).read_bytes())["hooks"]
        return {event: groups[-1]["hooks"][-1]["command"] for event, groups in hooks.items()}

    def false_claim(self):
        """A Stop payload."""
        transcript = self.root / "session.jsonl"
        transcript.unlink(missing_ok=True)
        Writer(transcript).play(prompt("Fix it."), edit("a.py"), say(CLAIM))
        fields = {"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": CLAIM}
        return json.dumps({**fields, "transcript_path": str(transcript)})

    def stop(self, settings=None, **environment):
        """What the registered Stop command prints for a false claim."""
        command = self.commands(settings)["Stop"]
        return self.call("sh", "-c", command, stdin=self.false_claim(), **environment)

    def assert_catches(self, settings=None, **environment):
        self.assertIn('"decision": "block"', self.stop(settings, **environment))
