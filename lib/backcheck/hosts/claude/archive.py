"""The sessions that Claude Code has kept: where they lie, and what can be seen at a glance."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import PurePath
from typing import TYPE_CHECKING

from backcheck.core import limits
from backcheck.core.model import History
from backcheck.hosts.claude import transcript
from backcheck.hosts.claude.replay import Replay
from backcheck.hosts.fields import parse_row, text_at, time_at
from backcheck.hosts.session import OnBad, Session
from backcheck.store import files, folders

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

# The host runs these for itself, and no hook of ours hears of them.
_INTERNAL_AGENTS = ("agent-acompact-", "agent-aprompt_suggestion-", "agent-aside_question-")
_BOOKKEEPING = ("summary", "file-history", "api-request", "queue-operation", "last-prompt")


class NoTranscriptError(OSError):
    """The file is readable, but Claude Code did not write it."""


def default_folder() -> str:
    return os.path.join(folders.config_folder(), "projects")


def replay(path: str) -> Replay:
    return Replay(path)


def read(path: str) -> History:
    return transcript.read(path)


def sessions(paths: Iterable[str], on_bad: OnBad) -> list[Session]:
    """The sessions in these files and folders, the one that ended first coming first."""
    sessions: dict[str, Session] = {}
    met = set()
    for path, named in _files(paths, on_bad):
        if (real := os.path.realpath(path)) in met or _is_internal(path):
            continue
        met.add(real)
        try:
            first = _first_message(path, may_be_empty=not named)
            if first is not None:
                _file_under(sessions, path, first)
        except OSError as error:
            on_bad(path, error.strerror or str(error))
    return sorted(sessions.values(), key=lambda session: (session.ended, session.path))


def _file_under(sessions: dict[str, Session], path: str, first: Json) -> None:
    owner, cwd, ended = _owner(path, first), text_at(first, "cwd").replace("\\", "/"), _ended(path)
    session = sessions.setdefault(os.path.realpath(owner), Session(owner, cwd))
    session.ended = max(session.ended, ended)
    if owner == path:
        session.cwd = cwd
        session.transcripts.insert(0, path)
    else:
        session.transcripts.append(path)


def _files(paths: Iterable[str], on_bad: OnBad) -> Iterator[tuple[str, bool]]:
    """Each candidate, and whether it was named outright. A session brings its subagents."""
    for path in paths:
        if os.path.isdir(path):
            found = _below(path, on_bad)
            if not found and path != default_folder():
                on_bad(path, "no transcripts (*.jsonl) in this folder")
        else:
            yield path, True
            subagents = os.path.join(os.path.splitext(path)[0], "subagents")
            found = _below(subagents, on_bad) if os.path.isdir(subagents) else []
        yield from ((file, False) for file in found)


def _below(folder: str, on_bad: OnBad) -> list[str]:
    walk = os.walk(folder, onerror=lambda error: on_bad(error.filename, str(error.strerror)))
    return sorted(
        os.path.join(parent, name)
        for parent, _, names in walk
        for name in names
        if name.lower().endswith(".jsonl")
    )


def _is_internal(path: str) -> bool:
    *parents, name = PurePath(os.path.abspath(path)).parts
    return name.startswith(_INTERNAL_AGENTS) or (name == "journal.jsonl" and "subagents" in parents)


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


def _first_message(path: str, *, may_be_empty: bool) -> Json | None:
    """The first row of the conversation; None for a session in which nothing was said."""
    blank, bookkeeping = True, False
    for line in files.lines_forward(path, limits.TRANSCRIPT_BYTES):
        blank = blank and line is not None and not line.strip()
        row = parse_row(line or b"") or {}
        kind = text_at(row, "type")
        if kind in ("user", "assistant") and isinstance(row.get("message"), dict):
            return row
        bookkeeping |= kind.startswith(_BOOKKEEPING) or bool(kind and "sessionId" in row)
    if bookkeeping or (blank and may_be_empty):
        return None
    raise NoTranscriptError("the file is empty" if blank else "not a Claude Code transcript")


def _ended(path: str) -> datetime:
    """By the last timestamp, since copying a file changes its own time."""
    try:
        for line in files.lines_backward(path, limits.TRANSCRIPT_BYTES):
            if time := time_at(parse_row(line) or {}):
                return datetime.fromtimestamp(time, timezone.utc)
    except (files.TooLargeError, ValueError):
        pass
    return datetime.fromtimestamp(os.path.getmtime(path), timezone.utc)
