"""Finds our entries in an agent's settings. It loads little, as a project's hooks call on it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping

from backcheck.core import json_edit, jsontext, limits
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STOP, PROMPT, CALL = SCRIPTS = ("stop.py", "user_prompt_submit.py", "pre_tool_use.py")
SHARED_SCRIPT = "shared.sh"
MARK = " # backcheck"  # for a command whose path does not say whose it is

_NAMES = "|".join(map(re.escape, [*SCRIPTS, SHARED_SCRIPT]))
_OUR_PATH = re.compile(rf"[/\\]backcheck[/\\]hooks[/\\](?:{_NAMES})(?![\w.])")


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
