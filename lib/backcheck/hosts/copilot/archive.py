"""The sessions that Copilot has kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from backcheck.hosts.copilot import sessions_folder
from backcheck.hosts.copilot.transcript import Transcript
from backcheck.hosts.fields import object_at, text_at
from backcheck.hosts.reader import first_row
from backcheck.hosts.replay import Replay, replay_with
from backcheck.hosts.session import Session

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

KEPT = "*events.jsonl"
default_folder, read = sessions_folder, Transcript.read


def recognises(row: Json) -> bool:
    return "." in text_at(row, "type") and "data" in row and "parentId" in row


def session(path: str) -> Session | None:
    header = first_row(path)
    name = text_at(object_at(header, "data"), "sessionId")
    return Session(path, Transcript(path, header).cwd, name=name)


def subagent_transcripts(path: str) -> list[str]:
    return []


def replay(path: str) -> Replay:
    return replay_with(Transcript, path)
