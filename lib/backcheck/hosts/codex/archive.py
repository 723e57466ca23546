"""The sessions that Codex has kept."""

from __future__ import annotations

import os
from functools import cache
from typing import TYPE_CHECKING

from backcheck.hosts.codex import threads
from backcheck.hosts.codex.transcript import Transcript
from backcheck.hosts.fields import folder_of, object_at, text_at
from backcheck.hosts.reader import first_row
from backcheck.hosts.replay import Replay, replay_with
from backcheck.hosts.session import Session

if TYPE_CHECKING:
    from backcheck.hosts.fields import Json

KEPT = "*rollout-*"
read = Transcript.read


def default_folders() -> list[str]:
    home = os.environ.get("CODEX_HOME") or os.path.join("~", ".codex")
    return [os.path.join(os.path.expanduser(home), name) for name in threads.FOLDERS]


def recognises(row: Json) -> bool:
    return row.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in row


def session(path: str) -> Session | None:
    about = object_at(first_row(path), "payload")
    source = object_at(about, "source")
    parent = text_at(object_at(object_at(source, "subagent"), "thread_spawn"), "parent_thread_id")
    if not parent:  # any other subagent is one that the host runs for itself
        name, branch = text_at(about, "id"), text_at(object_at(about, "git"), "branch")
        rewinds = (p for p in _rewinds(threads.home_of(path)) if threads.is_of_thread(p, name))
        latest = next(rewinds, path)
        latest = path if os.path.basename(latest) == os.path.basename(path) else latest
        return None if source else Session(latest, folder_of(about), name=name, branch=branch)
    root = text_at(about, "session_id") or parent
    return Session(threads.thread_file(path, root) or path, folder_of(about), name=root)


def subagent_transcripts(path: str) -> list[str]:
    return [threads.thread_file(path, thread) for thread in threads.threads_of(path).values()]


def replay(path: str) -> Replay:
    return replay_with(Transcript, path)


@cache
def _rewinds(home: str) -> list[str]:
    """The files in which rewound threads go on, the latest first."""
    return [path for path in threads.rollouts(home) if "_" in os.path.basename(path)]
