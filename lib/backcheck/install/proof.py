"""Sends a known case through a hook command, as Claude Code would."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from backcheck.hosts.claude import hook_commands, known_cases, version
from backcheck.install import own
from backcheck.store import log, signals


class Outcome(NamedTuple):
    feedback: str = ""  # what the agent would be told
    trouble: str = ""  # or else why not


def play(command: str, event: str, plugin_root: Path | None = None) -> Outcome:
    """The hook gets a config folder of its own: default settings, and no trace in the user's."""
    with tempfile.TemporaryDirectory(prefix="backcheck-") as scratch:
        project, own_folder = Path(scratch, "project"), Path(scratch, "config", "backcheck")
        project.mkdir()
        (own_folder / "hooks").mkdir(parents=True)
        if (shared := own("hooks", hook_commands.SHARED_SCRIPT)).is_file():
            shutil.copy(shared, own_folder / "hooks")  # it is found through the config folder
        environment = {
            **os.environ,
            "BACKCHECK": "",
            "CLAUDE_CONFIG_DIR": str(own_folder.parent),
            "CLAUDE_PROJECT_DIR": str(project),
            "CLAUDE_PLUGIN_ROOT": plugin_root.as_posix() if plugin_root else "",
        }
        _leave_signal(own_folder)
        seconds = hook_commands.EVENTS[event].timeout
        try:
            done = subprocess.run(
                [*version.shell(), command],
                input=json.dumps(known_cases.stage(event, project)).encode(),
                capture_output=True,
                cwd=project,
                env=environment,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return Outcome(trouble=f"no answer in {seconds} seconds")
        feedback = known_cases.feedback(event, done.stdout)
        if feedback and not done.returncode:
            return Outcome(feedback)
        return Outcome(trouble=_trouble(done, own_folder / Path(log.path()).name))


def _trouble(done: subprocess.CompletedProcess[bytes], fault_log: Path) -> str:
    if errors := done.stderr.decode(errors="replace").strip():
        return errors.splitlines()[-1][:300]
    if done.returncode:
        return f"exit status {done.returncode}"
    if done.stdout.strip():
        return f"an answer that Claude Code would not act on: {done.stdout[:120]!r}"
    if fault_log.is_file():
        entry = json.loads(fault_log.read_bytes().splitlines()[-1])
        return f"no answer, and it logged {entry['what']} {entry.get('at', '')}".strip()
    return "no answer"


def _leave_signal(own_folder: Path) -> None:
    """As a Stop would have, for the prompt hook to find."""
    signal = own_folder / "signals" / Path(signals.path_of(known_cases.SESSION)).name
    signal.parent.mkdir(parents=True)
    signal.write_text(json.dumps({"format": signals.FORMAT, "quotes": ["It is probably cached."]}))
