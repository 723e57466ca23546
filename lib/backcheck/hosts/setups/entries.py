"""Finds our entries in an agent's settings. It loads little, as a project's hooks call on it."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping

from backcheck import hosts
from backcheck.core import json_edit, jsontext, limits
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WINDOWS = os.name == "nt"
OWN_FOLDER = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/backcheck"  # as sh finds it

_QUIET, _QUIET_IN_POWERSHELL = " 2>/dev/null", " 2>$null"

STOP, PROMPT, CALL = SCRIPTS = ("stop.py", "user_prompt_submit.py", "pre_tool_use.py")
SHARED_SCRIPT = "shared.sh"
MARK = " # backcheck"  # for a command whose path does not say whose it is

_NAMES = "|".join(map(re.escape, [*SCRIPTS, SHARED_SCRIPT]))
_OUR_PATH = re.compile(rf"[/\\]backcheck[/\\]hooks[/\\](?:{_NAMES})(?![\w.])")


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
    return command if is_ours(command) else command + MARK


def shared(script: str, host: str = hosts.DEFAULT) -> str:
    """Run the copy of whoever opens the project, and do nothing if they have none."""
    return f'sh "{OWN_FOLDER}/hooks/{SHARED_SCRIPT}" {script}{_flag(host)}{_QUIET}; exit 0'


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


class HookEntry:
    """A command, and where it stands under `hooks`."""

    def __init__(
        self, event: str, group: int, position: int, hook: dict[str, Any], matcher: object
    ) -> None:
        self.event, self.group, self.position = event, group, position
        self.hook, self.matcher = hook, matcher
        self.command: str = hook["command"]


def is_ours(command: str) -> bool:
    return command.endswith(MARK) or bool(_OUR_PATH.search(command))


def every(fields: Mapping[str, Any]) -> Iterator[HookEntry]:
    """Every command under `hooks`, whoever put it there."""
    hooks = fields.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for number, group in _objects(groups):
            for position, hook in _objects(group.get("hooks")):
                if isinstance(hook.get("command"), str):
                    yield HookEntry(event, number, position, hook, group.get("matcher"))


def ours(fields: Mapping[str, Any]) -> list[HookEntry]:
    return [entry for entry in every(fields) if is_ours(entry.command)]


def registers(path: str, script: str = STOP, *, shared: bool = True) -> bool:
    """Does this settings file run that script of ours as a hook? `shared` counts a team's form."""
    try:
        text, _ = decode(files.read_whole(path, limits.SETTINGS_BYTES))
        fields = jsontext.parse(json_edit.without_comments(text))
    except (OSError, jsontext.MalformedError):
        return False
    return any(
        script in e.command and (shared or SHARED_SCRIPT not in e.command) for e in ours(fields)
    )


def decode(content: bytes) -> tuple[str, str]:
    """The text of a file that we rewrite, and the codec that gives the same bytes back.

    A BOM stays in the text, and bytes in a legacy encoding pass through unharmed.
    """
    codec = json.detect_encoding(content).removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-le" if content[0] == 0xFF else "-be"
    try:
        return content.decode(codec, "surrogateescape" if codec == "utf-8" else "strict"), codec
    except UnicodeDecodeError:
        cause = f"text that is not {codec.upper()}; save the file as UTF-8"
        raise jsontext.MalformedError("", 0, cause) from None


def _objects(values: object) -> list[tuple[int, dict[str, Any]]]:
    listed = values if isinstance(values, list) else []
    return [(number, value) for number, value in enumerate(listed) if isinstance(value, dict)]
