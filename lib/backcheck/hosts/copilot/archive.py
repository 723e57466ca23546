"""The sessions that Copilot has kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from backcheck.hosts.copilot import sessions_folder
from backcheck.hosts.copilot.transcript import Transcript
from backcheck.hosts.fields import folder_of, object_at, text_at
from backcheck.hosts.reader import first_row
from backcheck.hosts.replay import Replay, replay_with
from backcheck.hosts.session import Session

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

KEPT = "*events.jsonl"
read = Transcript.read


def default_folders() -> list[str]:
    return [sessions_folder()]


def recognises(row: Json) -> bool:
    return "." in text_at(row, "type") and "data" in row and "parentId" in row


def session(path: str) -> Session | None:
    about = object_at(first_row(path), "data")
    name, place = text_at(about, "sessionId"), object_at(about, "context")
    return Session(path, folder_of(place), name=name, branch=text_at(place, "branch"))


def subagent_transcripts(path: str) -> list[str]:
    return []


def replay(path: str) -> Replay:
    return replay_with(Transcript, path)
