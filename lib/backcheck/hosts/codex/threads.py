"""Each Codex thread, a subagent's too, has a file of its own."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from backcheck.core import limits
from backcheck.hosts.fields import first_text, object_at, parse_row, text_at
from backcheck.store import files

FOLDERS = ("sessions", "archived_sessions")


def threads_of(path: str) -> dict[str, str]:
    """The threads of a session's subagents, by the name that it knows each one by."""
    return dict(_started(files.lines_forward(path, limits.TRANSCRIPT_BYTES)))


def thread_of(path: str, agent: str) -> str:
    """A subagent goes by its thread's id, or by a path such as `/root/tests`."""
    lines = files.lines_backward(path, limits.TRANSCRIPT_BYTES) if "/" in agent else ()
    return next((thread for name, thread in _started(lines) if name == agent), agent)


def _started(lines: Iterable[bytes | None]) -> Iterator[tuple[str, str]]:
    try:
        for line in lines:
            if line and (b'"agent_thread_id"' in line or b'"new_thread_id"' in line):
                fields = object_at(parse_row(line) or {}, "payload")
                fields = object_at(fields, "item") or fields
                thread = first_text(fields, "agent_thread_id", "new_thread_id")
                yield text_at(fields, "agent_path") or thread, thread
    except OSError:
        return


def thread_file(beside: str, thread: str) -> str:
    """The latest file of a thread. A rewind goes on in a new one, `...-THREAD_ROLLOUT.jsonl`."""
    found = (path for path in rollouts(home_of(beside)) if is_of_thread(path, thread))
    return next(found, "")


def rollout_file(beside: str, rollout: str) -> str:
    """The file with this id, which for a thread's first file is the thread's own."""
    endings = (f"-{rollout}.jsonl", f"_{rollout}.jsonl")
    return next((path for path in rollouts(home_of(beside)) if path.endswith(endings)), "")


def is_of_thread(path: str, thread: str) -> bool:
    return path.endswith(f"-{thread}.jsonl") or f"-{thread}_" in os.path.basename(path)


def home_of(path: str) -> str:
    """Codex's own folder or, for a file that was copied out of it, the folder that it is in."""
    folder = top = os.path.dirname(os.path.abspath(path))
    while os.path.basename(top).isdigit():  # the year, month and day on which the thread began
        top = os.path.dirname(top)
    return os.path.dirname(top) if os.path.basename(top) in FOLDERS else folder


def rollouts(folder: str) -> Iterator[str]:
    """The files in and below Codex's folders of sessions, the latest first."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted((f for f in folders if f in FOLDERS or f.isdigit()), reverse=True)
        latest_first = sorted((name for name in names if name.endswith(".jsonl")), reverse=True)
        yield from (os.path.join(parent, name) for name in latest_first)
