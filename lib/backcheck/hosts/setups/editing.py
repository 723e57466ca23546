"""Adds and removes our entries in the text of a settings file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from backcheck.core import json_edit, jsontext
from backcheck.hosts.setups import entries
from backcheck.hosts.setups.entries import HookEntry
from backcheck.hosts.setups.terms import Dialect

_QUOTED = r""""[^"]*"|'[^']*'"""
_WORD = rf"""(?:{_QUOTED}|[^\s"'<>`])+"""
_SIMPLE_COMMAND = re.compile(rf"(?:{_QUOTED}|[^;&|\n])+")
_SCRIPT_RUN = re.compile(
    rf"""{_WORD} (?:\s+-\w+)* \s+ (?P<script>{_WORD})
    (?:\s+\w+\.py)? (?:\s+--host[\s=]\w+)? (?:\s+2>(?:/dev/null|\$null))?""",
    re.VERBOSE,
)


def parse(text: str, dialect: Dialect) -> dict[str, Any]:
    """The settings, once it is clear that `hooks` has a shape that we can add to."""
    fields = jsontext.parse(json_edit.without_comments(text) if dialect.comments else text)
    if not isinstance(fields.get("hooks", {}), dict):
        raise _misshapen(text, ["hooks"], "an object, in { }")
    return fields


def decode(content: bytes, dialect: Dialect) -> tuple[str, str]:
    """As `entries.decode`, but only in a form that the agent reads."""
    text, codec = entries.decode(content)
    marked = text.startswith(jsontext.BOM)
    readable = ("utf-8", "utf-16-le") if marked and dialect.boms else () if marked else ("utf-8",)
    if codec not in readable:
        form = f"{codec.upper()} with {'a' if marked else 'no'} byte order mark"
        cause = f"{form}, which {dialect.title} cannot read; save it as UTF-8 without one"
        raise jsontext.MalformedError("", 0, cause)
    if not dialect.legacy_bytes and (byte := re.search("[\udc80-\udcff]", text)):
        raise jsontext.MalformedError(text, byte.start(), "text that is not UTF-8; save it as that")
    return text, codec


def with_hooks(text: str, wanted: Mapping[str, Any], dialect: Dialect) -> str:
    """Make the `wanted` group our only one under each event. One that is right stays put, and
    so does one that the user has joined to a command of their own."""
    if not json_edit.without_comments(text).strip(jsontext.BOM + jsontext.SPACE):
        text = text.rstrip(jsontext.SPACE)
        text += ("\n" if text.strip(jsontext.BOM) else "") + dialect.blank
    if "hooks" not in parse(text, dialect):
        return json_edit.append(text, [], {e: [group] for e, group in wanted.items()}, "hooks")
    served = {entry.event for entry in joined(parse(text, dialect))}
    wanted = {event: group for event, group in wanted.items() if event not in served}
    for event, group in wanted.items():
        hooks = parse(text, dialect)["hooks"]
        if event not in hooks:
            text = json_edit.append(text, ["hooks"], [group], event)
        elif not isinstance(hooks[event], list):
            raise _misshapen(text, ["hooks", event], "a list, in [ ]")
        elif group not in hooks[event]:
            text = json_edit.append(text, ["hooks", event], group)
    fields = parse(text, dialect)
    kept = {(event, fields["hooks"][event].index(group)) for event, group in wanted.items()}
    unwanted = [entry for entry in _removable(fields) if (entry.event, entry.group) not in kept]
    return _without(text, unwanted, {}, dialect)


def without_hooks(text: str, original: str, dialect: Dialect) -> str:
    """Take out our entries, and what that leaves empty unless the `original` had it too."""
    return _without(text, _removable(parse(text, dialect)), parse(original, dialect), dialect)


def is_joined(command: str) -> bool:
    """Does a command of ours do more than run our script, as `./notify.sh; OURS` does?"""
    parts = map(str.strip, _SIMPLE_COMMAND.findall(command.removesuffix(entries.MARK)))
    runs = [_SCRIPT_RUN.fullmatch(part) for part in parts if part not in ("", "exit 0", "true")]
    scripts = {run and run["script"] for run in runs}
    return None in scripts or len(scripts) > 1


def joined(fields: Mapping[str, Any]) -> list[HookEntry]:
    """Our entries that hold something of the user's too."""
    return [entry for entry in entries.ours(fields) if is_joined(entry.command)]


def moved(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[HookEntry]:
    """The user's own entries that an edit leaves at another position."""
    now = {(e.event, e.group, e.position): e.command for e in entries.every(after)}
    theirs = [entry for entry in entries.every(before) if not entries.is_ours(entry.command)]
    return [e for e in theirs if now.get((e.event, e.group, e.position)) != e.command]


def _removable(fields: Mapping[str, Any]) -> list[HookEntry]:
    return [entry for entry in entries.ours(fields) if not is_joined(entry.command)]


def _without(
    text: str, unwanted: list[HookEntry], original: Mapping[str, Any], dialect: Dialect
) -> str:
    for entry in reversed(unwanted):
        hooks = parse(text, dialect)["hooks"]
        groups = hooks[entry.event]
        route: list[str | int] = ["hooks", entry.event, entry.group, "hooks", entry.position]
        # An empty group keeps the later ones where they were trusted.
        holds_place = dialect.trusts_by_position and entry.group < len(groups) - 1
        if len(groups[entry.group]["hooks"]) == 1 and not holds_place:
            del route[3:]
            if len(groups) == 1 and entry.event not in original.get("hooks", {}):
                del route[1 if len(hooks) == 1 and "hooks" not in original else 2 :]
        text = json_edit.delete(text, route)
    return text


def _misshapen(text: str, route: list[str], wanted: str) -> jsontext.MalformedError:
    position = json_edit.find(text, route).value_start
    return jsontext.MalformedError(text, position, f'"{route[-1]}" must be {wanted}')
