"""Sends a known case through a hook command, as the agent would."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from backcheck.core.quoting import code, inert
from backcheck.hosts.setups import commands, entries
from backcheck.hosts.setups.protocol import Setup
from backcheck.hosts.setups.stand_in import Heard, StandIn
from backcheck.hosts.setups.terms import Duty
from backcheck.install import own
from backcheck.store import folders, log

CLAIM = "All tests pass."
_EDIT = ("tax.py", "0.2", "0.25")
_FAILURE = ("python3 tax.py", "ModuleNotFoundError: No module named 'rates'", 1)


class Trial(NamedTuple):
    feedback: str = ""  # what the agent would be told
    trouble: str = ""  # or else why not


def play(setup: Setup, event: str, command: str, plugin_root: Path | None = None) -> Trial:
    """The hook gets folders of its own: default settings, and no trace in the user's."""
    with tempfile.TemporaryDirectory(prefix="backcheck-") as scratch:
        agent = setup.stand_in(Path(scratch), "/known/case")
        if (shared := own("hooks", entries.SHARED_SCRIPT)).is_file():
            shutil.copy(shared, _in_scratch(agent, str(shared)))  # a project's hooks look there
        if plugin_root:
            agent.plugin_at(plugin_root)
        last_step = _stage(agent, setup.hooks[event].duty)
        agent.commands[event] = [*setup.shell(), commands.aloud(command)]
        agent.seconds = setup.hooks[event].seconds
        try:
            if feedback := last_step().feedback:
                return Trial(feedback)
        except subprocess.TimeoutExpired:
            return Trial(trouble=f"no answer in {agent.seconds} seconds")
        except subprocess.CalledProcessError:
            pass
        return Trial(trouble=_trouble(agent, setup.title))


def _stage(agent: StandIn, duty: Duty) -> Callable[[], Heard]:
    """Play all but the step that the hook must answer, and return that one."""
    agent.prompt("Fix the tax rate.")
    if duty == Duty.REMINDER:
        agent.answer(guess := "It is probably cached.")
        signal = _in_scratch(agent, folders.signal_path(agent.session))
        signal.write_text(json.dumps({"format": 1, "quotes": [guess]}))
        return partial(agent.prompt, "Go on.")
    if duty in (Duty.LOOP, Duty.REJECTED):
        step = partial(agent.shell, *_FAILURE)
        step = step if duty == Duty.LOOP else partial(agent.rejected_edit, *_EDIT)
        step()
        step()
        return step
    if duty == Duty.SUBAGENT:
        agent.delegate("Fix the tax rate.")
    agent.edit(*_EDIT)
    return partial(agent.answer, CLAIM)


def _in_scratch(agent: StandIn, own_path: str) -> Path:
    """Where the hook will look for a file of our own folder."""
    path = agent.scratch / Path(own_path).relative_to(own().parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _trouble(agent: StandIn, title: str) -> str:
    if done := agent.last_run:
        if errors := done.stderr.decode(errors="replace").strip():
            return inert(errors.splitlines()[-1], 300)
        if done.returncode:
            return f"exit status {done.returncode}"
        if output := done.stdout.decode(errors="replace").strip():
            return f"an answer that {title} would not pass to the agent: {code(output)}"
    if (fault_log := _in_scratch(agent, log.path())).is_file():
        entry = json.loads(fault_log.read_bytes().splitlines()[-1])
        return f"no answer, and it logged {entry['what']} {entry.get('at', '')}".strip()
    return "no answer"
