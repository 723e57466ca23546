"""The output of `claude -p --output-format stream-json`, read as a transcript.

It has a transcript's messages under other keys, with its subagents' among them. It leaves out
the prompt, and marks each turn's start instead.
"""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Purpose
from backcheck.core.model import Call, Notice
from backcheck.hosts.claude.replay import Replay
from backcheck.hosts.fields import text_at
from backcheck.hosts.reader import first_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from backcheck.hosts.fields import Json

    Rows = list[tuple[int, Optional[Json]]]


def is_event(row: Json) -> bool:
    return "session_id" in row and "uuid" in row and "parentUuid" not in row


def holds(path: str) -> bool:
    try:
        return is_event(first_row(path))
    except OSError:  # which the transcript's reader reports
        return False


class Stream(Replay):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._delegated: dict[str, Rows] = {}  # by the call that started the subagent
        self._starts: dict[str, str] = {}  # that call, by the subagent's id

    def numbered_rows(self) -> Iterator[tuple[int, Json | None]]:
        cwd, last_kind = "", ""
        awaited: set[str] = set()  # tasks whose calls return their results
        for number, event in super().numbered_rows():
            if event is None:
                yield number, None
                continue
            kind, cwd = text_at(event, "subtype"), text_at(event, "cwd") or cwd
            row = {"timestamp": event.get("written_at"), **event, "cwd": cwd}
            row.update(toolUseResult=event.get("tool_use_result"), isMeta=event.get("isSynthetic"))
            if parent := text_at(event, "parent_tool_use_id"):
                self._delegated.setdefault(parent, []).append((number, row))
            elif kind == "task_started" and event.get("is_backgrounded") is False:
                awaited.add(text_at(event, "task_id"))
            elif kind == "task_started":
                self._starts[text_at(event, "task_id")] = text_at(event, "tool_use_id")
            elif kind == "task_notification":
                if text_at(event, "task_id") not in awaited:
                    yield number, _as_user(row, _notification(event))
            elif kind == "init" and last_kind != "task_notification":
                yield number, _as_user(row, "(the prompt is not in the stream)")
            else:
                yield number, row
            if kind == "task_notification" or event.get("type") != "system":
                last_kind = kind

    def link(self, step: Call | Notice) -> None:
        started = isinstance(step, Call) and step.purpose == Purpose.AGENT
        key = step.id if isinstance(step, Call) else self._starts.get(step.task, "")
        if (started or isinstance(step, Notice)) and key in self._delegated:
            step.delegate = lambda: _Subagent(self.path, self._delegated[key]).whole()


class _Subagent(Replay):
    def __init__(self, path: str, rows: Rows) -> None:
        super().__init__(path)
        self._rows = rows

    def numbered_rows(self) -> Iterator[tuple[int, Json | None]]:
        yield 0, _as_user({}, "(the task is in the parent's call)")
        yield from self._rows


def _as_user(row: Json, text: str) -> Json:
    return {**row, "type": "user", "message": {"content": text}}


def _notification(event: Json) -> str:
    names = ("task_id", "output_file", "status", "summary")
    tags = {name.replace("_", "-"): text_at(event, name) for name in names}
    return "<task-notification>" + "".join(f"<{t}>{value}</{t}>" for t, value in tags.items())
