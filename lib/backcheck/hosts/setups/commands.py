"""The command lines that run the hooks.

People keep these commands in their settings, so every release must go on serving them.
"""

from __future__ import annotations

import os
import re
import shlex

from backcheck import hosts
from backcheck.hosts.setups import entries

WINDOWS = os.name == "nt"
OWN_FOLDER = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/backcheck"  # as sh finds it

_QUIET, _QUIET_IN_POWERSHELL = " 2>/dev/null", " 2>$null"


def personal(
    python: str, folder: str, script: str, host: str = hosts.DEFAULT, *, windows: bool = WINDOWS
) -> str:
    """Run a script by its full path. Python's exit status 2 for a missing one would block."""
    arguments = "-I -S " + quote(os.path.join(folder, script), windows=windows) + _flag(host)
    if host != hosts.DEFAULT:  # the others would show Python's complaint at every event
        arguments += _QUIET_IN_POWERSHELL if windows else _QUIET
    run = f"{_program(python, windows)} {arguments}"
    # On Windows the shell is Git Bash or PowerShell, and PowerShell 5.1 has no ||.
    command = f"{run} ; exit 0" if windows else f"{run} || python3 {arguments} || exit 0"
    return command if entries.is_ours(command) else command + entries.MARK


def shared(script: str, host: str = hosts.DEFAULT) -> str:
    """Run the copy of whoever opens the project, and do nothing if they have none."""
    for_sh, for_any_shell = shared_forms(script, host)
    # On Windows, the other agents use PowerShell, which would expand the path to nothing.
    return for_sh if host == hosts.DEFAULT else for_any_shell


def shared_forms(script: str, host: str) -> tuple[str, str]:
    run = f'sh "{OWN_FOLDER}/hooks/{entries.SHARED_SCRIPT}" {script}{_flag(host)}{_QUIET}'
    return f"{run}; exit 0", f"sh -c '{run}'; exit 0"


def aloud(command: str) -> str:
    """The same command, with its errors left on stderr."""
    return command.replace(_QUIET, "").replace(_QUIET_IN_POWERSHELL, "")


def python_in(command: str) -> str:
    """The interpreter that a personal command names."""
    try:
        return "".join(shlex.split(command, comments=True)[:1])
    except ValueError:
        return ""


def quote(path: str, *, windows: bool = WINDOWS) -> str:
    """A path as one word, in the quotes that sh and PowerShell agree on where there are any."""
    path = path.replace("\\", "/") if windows else path
    return shlex.quote(path) if re.search(r'[$`"\\“”]', path) else f'"{path}"'


def _flag(host: str) -> str:
    return "" if host == hosts.DEFAULT else f" --host {host}"


def _program(path: str, windows: bool) -> str:
    if not windows:
        return quote(path, windows=False)
    # PowerShell takes a line that opens with a quote for a string, so the root stays outside.
    root, slash, rest = path.replace("\\", "/").partition("/")
    return root + slash + (rest if re.fullmatch(r"[\w./-]+", rest) else quote(rest))
