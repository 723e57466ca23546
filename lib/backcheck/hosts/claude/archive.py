"""The sessions that Claude Code has kept: where they lie, and what can be seen at a glance."""

from __future__ import annotations

import os
from pathlib import PurePath
from typing import TYPE_CHECKING

from backcheck.core import limits
from backcheck.core.model import History
from backcheck.hosts.claude import stream, subagents_folder, transcript
from backcheck.hosts.claude.replay import Replay
from backcheck.hosts.fields import folder_of, parse_row, text_at
from backcheck.hosts.session import Session
from backcheck.store import files, folders

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

KEPT = "*"
# The host runs these for itself, and no hook of ours hears of them.
_INTERNAL_AGENTS = ("agent-acompact-", "agent-aprompt_suggestion-", "agent-aside_question-")
_BOOKKEEPING = ("summary", "file-history", "api-request", "queue-operation", "last-prompt")


def default_folder() -> str:
    return os.path.join(folders.config_folder(), "projects")


def recognises(row: Json) -> bool:
    kind = text_at(row, "type")
    names_session = bool(kind) and ("sessionId" in row or "agentId" in row) and "id" not in row
    return (
        _is_message(row) or kind.startswith(_BOOKKEEPING) or names_session or stream.is_event(row)
    )


def session(path: str) -> Session | None:
    if PurePath(path).name.startswith(_INTERNAL_AGENTS):
        return None
    for line in files.lines_forward(path, limits.TRANSCRIPT_BYTES):
        row = parse_row(line or b"") or {}
        if stream.is_event(row) and "cwd" in row:
            return Session(path, folder_of(row), name=text_at(row, "session_id"))
        if _is_message(row):
            return Session(_owner(path, row), folder_of(row), branch=text_at(row, "gitBranch"))
    return None


def subagent_transcripts(path: str) -> list[str]:
    return [subagents_folder(path)]


def replay(path: str) -> Replay:
    return stream.Stream(path) if stream.holds(path) else Replay(path)


def read(path: str) -> History:
    return stream.Stream(path).whole() if stream.holds(path) else transcript.read(path)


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
