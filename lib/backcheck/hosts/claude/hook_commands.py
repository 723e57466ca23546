"""The events that backcheck registers for, and the command lines that serve them.

People keep these commands in their settings, so every release must go on serving them.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Event(NamedTuple):
    script: str
    timeout: int
    matcher: str = ""


BATCH = "PostToolBatch"
BATCH_SINCE = (2, 1, 118)  # some older hosts drop a whole settings file that names this event
EVENTS = {
    "Stop": Event("stop.py", 75),
    "SubagentStop": Event("stop.py", 75, ".+"),
    "UserPromptSubmit": Event("user_prompt_submit.py", 10),
    "PreToolUse": Event("pre_tool_use.py", 10, "*"),
    BATCH: Event("pre_tool_use.py", 10),
}
REQUIRED = tuple(event for event in EVENTS if event != BATCH)
SCRIPTS = sorted({event.script for event in EVENTS.values()})
SHARED_SCRIPT = "shared.sh"
WINDOWS = os.name == "nt"

_MARK = " # backcheck"  # for a command whose path does not say whose it is
_NAMES = "|".join(map(re.escape, [*SCRIPTS, SHARED_SCRIPT]))
_OUR_PATH = re.compile(rf"[/\\]backcheck[/\\]hooks[/\\](?:{_NAMES})(?![\w.])")


def is_ours(command: object) -> bool:
    return isinstance(command, str) and bool(command.endswith(_MARK) or _OUR_PATH.search(command))


def groups(command_for: Callable[[str], str], events: Iterable[str]) -> dict[str, Any]:
    """For each event, the entry to list under it in a settings file."""
    entries = {}
    for name in events:
        script, timeout, matcher = EVENTS[name]
        hooks = [{"type": "command", "command": command_for(script), "timeout": timeout}]
        entries[name] = {"matcher": matcher, "hooks": hooks} if matcher else {"hooks": hooks}
    return entries


def personal(python: str, folder: str, script: str, *, windows: bool = WINDOWS) -> str:
    """Run a script by its full path. Python's exit status 2 for a missing one would block."""
    arguments = "-I -S " + quote(os.path.join(folder, script), windows=windows)
    run = f"{_program(python, windows)} {arguments}"
    # On Windows the shell is Git Bash or PowerShell, and PowerShell 5.1 has no ||.
    command = f"{run} ; exit 0" if windows else f"{run} || python3 {arguments} || exit 0"
    return command if is_ours(command) else command + _MARK


def shared(script: str) -> str:
    """Run the copy of whoever opens the project, and do nothing if they have none."""
    folder = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/backcheck/hooks"
    return f'sh "{folder}/{SHARED_SCRIPT}" {script} 2>/dev/null; exit 0'


def quote(path: str, *, windows: bool = WINDOWS) -> str:
    """A path as one word, in the quotes that sh and PowerShell agree on where there are any."""
    path = path.replace("\\", "/") if windows else path
    return shlex.quote(path) if re.search(r'[$`"\\“”]', path) else f'"{path}"'


def _program(path: str, windows: bool) -> str:
    if not windows:
        return quote(path, windows=False)
    # PowerShell takes a line that opens with a quote for a string, so the root stays outside.
    root, slash, rest = path.replace("\\", "/").partition("/")
    return root + slash + (rest if re.fullmatch(r"[\w./-]+", rest) else quote(rest))
