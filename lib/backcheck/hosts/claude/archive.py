"""The sessions that Claude Code has kept: where they lie, and what can be seen at a glance."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from backcheck.core import limits
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, Gap, History, Notice, Prompt, Reply, Step, opens_turn
from backcheck.hosts import tools
from backcheck.hosts.claude import (
    calls,
    is_subagent_transcript,
    rows,
    subagents_folder,
    transcript,
)
from backcheck.hosts.fields import folder_of, text_at
from backcheck.hosts.reader import document_rows, first_row, numbered_rows
from backcheck.hosts.replay import Replay as BaseReplay
from backcheck.hosts.session import Session
from backcheck.store import files, folders

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

    Rows = list[tuple[int, Json | None]]


KEPT = "*"
# The host runs these for itself, and no hook of ours hears of them.
_INTERNAL_AGENTS = ("agent-acompact-", "agent-aprompt_suggestion-", "agent-aside_question-")
_BOOKKEEPING = ("summary", "file-history", "api-request", "queue-operation", "last-prompt")


class Replay(BaseReplay):
    """`steps` is the live branch: a rewind drops what it abandons."""

    def __init__(self, path: str) -> None:
        super().__init__(self._joined(), subagent=is_subagent_transcript(path))
        self.path = path
        self._after: dict[str, int] = {}  # row id -> how many steps there were after that row
        self._chained = False  # the previous row had a parent

    def numbered_rows(self) -> Iterator[tuple[int, Json | None]]:
        """The rows of the conversation by line, with None for one that is too long to read."""
        if document := document_rows(self.path):
            yield from enumerate(document, 1)
            return
        lines = files.lines_forward(self.path, limits.TRANSCRIPT_BYTES)
        for number, line in enumerate(lines, 1):
            if line is None:
                yield number, None
            elif row := transcript.conversation_row(line):
                yield number, row

    def link(self, step: Call | Notice) -> None:
        transcript.link_subagent(step, self.path)

    def _joined(self) -> Iterator[Step | None]:
        prompt = Prompt("")
        open_calls: dict[str, Call] = {}
        reports: set[str] = set()  # hand-back calls, which are replies to us
        for step in self._read():
            if isinstance(step, rows.ToolResult):
                if step.call_id not in reports:
                    yield None
                    self._join(step, open_calls.pop(step.call_id, None), prompt)
                continue
            if isinstance(step, Call):
                open_calls[step.id] = step
            elif isinstance(step, Reply):
                reports.update(filter(None, [step.report]))
            elif isinstance(step, Notice):
                self.link(step)
            elif isinstance(step, Prompt):
                prompt = step if opens_turn(step) else prompt
            elif isinstance(step, rows.Amendment):
                step.apply(prompt)
                continue
            elif isinstance(step, rows.HookCommand):
                if step.call_id in open_calls:
                    calls.rewrite(open_calls[step.call_id], step.text)
                continue
            elif isinstance(step, rows.LocalOutput):
                yield from filter(None, [transcript.forked_command(step, self.path)])
                continue
            yield step

    def _join(self, result: rows.ToolResult, call: Call | None, prompt: Prompt) -> None:
        if call is None:
            self.steps.append(transcript.orphan(result))
            return
        calls.finish_call(call, result.block, result.row)
        self.link(call)
        if change := rows.change_of_mode(call):
            change.apply(prompt)

    def _read(self) -> Iterator[Step]:
        for number, row in self.numbered_rows():
            if row is None:
                yield Gap(tools.TOO_LONG)
                continue
            if row.get("isSidechain") and not self.subagent:
                if self._after:
                    continue  # old versions wrote subagents' rows into the parent's file
                self.subagent = True
            steps = rows.steps_of(row, number)
            if transcript.may_rewind(row, steps):
                self._rewind(text_at(row, "parentUuid"), steps)
            yield from steps
            self._chained = bool(row.get("parentUuid"))
            self._after[text_at(row, "uuid")] = len(self.steps)

    def _rewind(self, parent: str, steps: list[Step]) -> None:
        # A new list, since a reply that is still waiting holds a view of the old one.
        if not parent:
            if self._chained and any(map(opens_turn, steps)):
                self.steps = [Gap(transcript.RESTARTED)]
        elif parent in self._after:
            kept = self._after[parent]
            if any(map(opens_turn, self.steps[kept:])):
                self.steps = self.steps[:kept]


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
        self.steps = [Gap("a resumed session's earlier turns are not in its stream")]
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


def default_folders() -> list[str]:
    return [os.path.join(folders.config_folder(), "projects")]


def recognises(row: Json) -> bool:
    kind = text_at(row, "type")
    names_session = bool(kind) and ("sessionId" in row or "agentId" in row) and "id" not in row
    return _is_message(row) or kind.startswith(_BOOKKEEPING) or names_session or is_event(row)


def session(path: str) -> Session | None:
    if PurePath(path).name.startswith(_INTERNAL_AGENTS):
        return None
    for _, row in numbered_rows(path):
        if is_event(row) and "cwd" in row:
            return Session(path, folder_of(row), name=text_at(row, "session_id"))
        if _is_message(row):
            return Session(_owner(path, row), folder_of(row), branch=text_at(row, "gitBranch"))
    return None


def subagent_transcripts(path: str) -> list[str]:
    return [subagents_folder(path)]


def replay(path: str) -> Replay:
    return Stream(path) if holds(path) else Replay(path)


def read(path: str) -> History:
    return Stream(path).whole() if holds(path) else transcript.read(path)


def _is_message(row: Json) -> bool:
    return row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)


def _owner(path: str, first: Json) -> str:
    """The transcript of the session that this file belongs to."""
    file = PurePath(os.path.abspath(path))
    if file.name.startswith("agent-"):
        for folder in list(file.parents)[:3]:
            if folder.name == "subagents":
                return f"{folder.parent}.jsonl"
        # Old versions kept subagents' files beside their session's.
        if first.get("isSidechain") and (session := text_at(first, "sessionId")).isprintable():
            return os.path.join(file.parent, f"{os.path.basename(session) or file.stem}.jsonl")
    return path
