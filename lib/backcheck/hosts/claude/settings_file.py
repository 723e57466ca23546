"""Finds, adds and removes our entries in the text of a settings.json."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from backcheck.core import json_edit, jsontext
from backcheck.hosts.claude import hook_commands


class Entry(NamedTuple):
    """One of our commands, and where it stands under `hooks`."""

    event: str
    group: int
    position: int
    command: str
    matcher: object


def decode(content: bytes) -> str:
    """As Claude Code reads it: UTF-16 after a little-endian BOM, and otherwise UTF-8."""
    encoding = jsontext.encoding_of(content)
    if encoding == "utf-8":
        return content.decode(encoding, "surrogateescape")
    if encoding == "utf-16-le" and content.startswith(b"\xff\xfe"):
        return jsontext.decode(content)
    form = "UTF-16 with no BOM" if encoding == "utf-16-le" else encoding.upper()
    raise jsontext.MalformedError("", 0, f"{form}, which Claude Code cannot read; save it as UTF-8")


def parse(text: str) -> dict[str, Any]:
    """The settings, once it is clear that `hooks` has a shape that we can add to."""
    fields = jsontext.parse(text)
    hooks = fields.get("hooks", {})
    if not isinstance(hooks, dict):
        raise _misshapen(text, ["hooks"], "an object, in { }")
    for event in hook_commands.EVENTS:
        if not isinstance(hooks.get(event, []), list):
            raise _misshapen(text, ["hooks", event], "a list, in [ ]")
    return fields


def entries(fields: Mapping[str, Any]) -> Iterator[Entry]:
    """Every command under `hooks`, whoever put it there."""
    for event, groups in fields.get("hooks", {}).items():
        for number, group in _objects(groups):
            for position, hook in _objects(group.get("hooks")):
                if isinstance(hook.get("command"), str):
                    yield Entry(event, number, position, hook["command"], group.get("matcher"))


def our_entries(fields: Mapping[str, Any]) -> list[Entry]:
    return [entry for entry in entries(fields) if hook_commands.is_ours(entry.command)]


def with_hooks(text: str, wanted: Mapping[str, Any]) -> str:
    """Make the `wanted` group our only one under each event. One that is right stays put."""
    if not text.strip(jsontext.BOM + jsontext.SPACE):
        text = text.rstrip(jsontext.SPACE) + "{}\n"
    if "hooks" not in parse(text):
        return json_edit.append(text, [], {e: [group] for e, group in wanted.items()}, "hooks")
    for event, group in wanted.items():
        hooks = parse(text)["hooks"]
        if event not in hooks:
            text = json_edit.append(text, ["hooks"], [group], event)
        elif group not in hooks[event]:
            text = json_edit.append(text, ["hooks", event], group)
    fields = parse(text)
    kept = {(event, fields["hooks"][event].index(group)) for event, group in wanted.items()}
    return _without(text, [e for e in our_entries(fields) if (e.event, e.group) not in kept], {})


def without_hooks(text: str, original: str = "") -> str:
    """Take out our entries, and what that leaves empty unless the `original` had it too."""
    return _without(text, our_entries(parse(text)), parse(original))


def _without(text: str, unwanted: list[Entry], original: Mapping[str, Any]) -> str:
    for entry in reversed(unwanted):
        hooks = parse(text)["hooks"]
        groups = hooks[entry.event]
        route: list[str | int] = ["hooks", entry.event, entry.group, "hooks", entry.position]
        if len(groups[entry.group]["hooks"]) == 1:
            del route[3:]
            if len(groups) == 1 and entry.event not in original.get("hooks", {}):
                del route[1 if len(hooks) == 1 and "hooks" not in original else 2 :]
        text = json_edit.delete(text, route)
    return text


def _objects(values: object) -> list[tuple[int, dict[str, Any]]]:
    listed = values if isinstance(values, list) else []
    return [(number, value) for number, value in enumerate(listed) if isinstance(value, dict)]


def _misshapen(text: str, route: list[str], wanted: str) -> jsontext.MalformedError:
    position = json_edit.find(text, route).value_start
    return jsontext.MalformedError(text, position, f'"{route[-1]}" must be {wanted}')
