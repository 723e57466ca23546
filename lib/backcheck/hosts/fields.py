"""Reads the JSON that agents write. What is missing, null or mistyped reads as empty."""

from __future__ import annotations

import json

from backcheck.core.model import PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

_decode = json.JSONDecoder().raw_decode  # unlike `loads`, it does not search for the end again


def parse_row(line: bytes) -> Json | None:
    """The row on this line; None if it is torn or no object."""
    try:
        row, _ = _decode(line.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def parse_text(text: str) -> Json:
    """The object that a field holds as text; empty if it holds none."""
    return (text.startswith("{") and parse_row(text.encode("utf-8", "replace"))) or {}


def stamp_at(fields: Json) -> str:
    return text_at(fields, "timestamp")


def text_at(fields: Json, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def first_text(fields: Json, *names: str) -> str:
    """The first of these fields that holds a string."""
    for name in names:
        if isinstance(value := fields.get(name), str):
            return value
    return ""


def integer_at(fields: Json, name: str) -> int | None:
    value = fields.get(name)
    return value if isinstance(value, int) else None


def object_at(fields: Json, name: str) -> Json:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def objects_at(fields: Json, name: str) -> list[Json]:
    values = fields.get(name)
    return [v for v in values if isinstance(v, dict)] if isinstance(values, list) else []


def content_text(fields: Json, name: str = "content") -> str:
    """Content is a string, or a list of strings or blocks."""
    content = fields.get(name)
    if not isinstance(content, list):
        return text_at(fields, name)
    parts = [part.get("text") if isinstance(part, dict) else part for part in content]
    return "\n".join([part for part in parts if part and isinstance(part, str)])


def all_text(value: object, depth: int = 0) -> str:
    """The strings in an answer of any shape, as paragraphs."""
    if isinstance(value, (dict, list)) and depth < 4:
        members = value.values() if isinstance(value, dict) else value
        return "\n\n".join(filter(None, (all_text(member, depth + 1) for member in members)))
    return value if isinstance(value, str) else ""


def folder_of(fields: Json) -> str:
    """The working folder, spelled as `paths` spells it."""
    cwd = text_at(fields, "cwd")
    return cwd[0].upper() + cwd[1:].replace("\\", "/") if cwd[1:2] == ":" else cwd


def between(text: str, start: str, end: str) -> str:
    return text.partition(start)[2].partition(end)[0]


def tagged(text: str, tag: str) -> str:
    return between(text, f"<{tag}>", f"</{tag}>")


def leading_number(text: str) -> int | None:
    head = text[:9]
    digits = head[: len(head) - len(head.lstrip("0123456789"))]
    return int(digits) if digits else None


def unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def is_ours(text: str) -> bool:
    """Is this our feedback, which some hosts submit as a prompt, joined to other hooks'?"""
    return f"\n{PREFIX}" in f"\n{text}"
