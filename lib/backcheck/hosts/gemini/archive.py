"""The sessions that Gemini has kept."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from backcheck.hosts.fields import text_at
from backcheck.hosts.gemini.transcript import Transcript, subagents_folder
from backcheck.hosts.reader import first_row
from backcheck.hosts.replay import Replay, replay_with
from backcheck.hosts.session import Session

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

KEPT = os.path.join("*", "chats", "*")
read = Transcript.read


def default_folders() -> list[str]:
    home = os.environ.get("GEMINI_CLI_HOME") or "~"
    return [os.path.join(os.path.expanduser(home), ".gemini", "tmp")]


def recognises(row: Json) -> bool:
    return "projectHash" in row or row.get("type") == "gemini"


def session(path: str) -> Session | None:
    header = first_row(path)
    reader = Transcript(path, header)
    if not reader.subagent:
        return Session(path, reader.cwd, name=text_at(header, "sessionId"))
    folder = Path(os.path.abspath(path)).parent
    owners = (p for p in folder.parent.glob("session-*.jsonl") if p.stem[-8:] == folder.name[:8])
    return Session(str(min(owners, default=path)), reader.cwd, name=folder.name)


def subagent_transcripts(path: str) -> list[str]:
    session = text_at(first_row(path), "sessionId")
    return [subagents_folder(path, session)] if session else []


def replay(path: str) -> Replay:
    return replay_with(Transcript, path)
