"""Each Codex thread, a subagent's too, has a file of its own."""

from __future__ import annotations

import os

from backcheck.core import limits
from backcheck.hosts.fields import first_text, object_at, parse_row, text_at
from backcheck.store import files


def threads_of(path: str) -> dict[str, str]:
    """The threads of a session's subagents, by the name that it knows each one by."""
    threads = {}
    try:
        for line in files.lines_forward(path, limits.TRANSCRIPT_BYTES):
            if line and (b'"agent_thread_id"' in line or b'"new_thread_id"' in line):
                fields = object_at(parse_row(line) or {}, "payload")
                fields = object_at(fields, "item") or fields
                thread = first_text(fields, "agent_thread_id", "new_thread_id")
                threads[text_at(fields, "agent_path") or thread] = thread
    except OSError:
        pass
    return threads


def thread_file(beside: str, thread: str) -> str:
    """Another thread's file. Each is filed under the year, month and day that it began."""
    folders = [os.path.dirname(os.path.abspath(beside))]
    if os.path.basename(folders[0]).isdigit():
        year = os.path.dirname(os.path.dirname(folders[0]))
        if os.path.basename(year).isdigit():
            folders.append(os.path.dirname(year))
    for top in folders if thread else ():
        for parent, _, names in os.walk(top):
            if name := next((name for name in names if name.endswith(f"-{thread}.jsonl")), ""):
                return os.path.join(parent, name)
            if len(folders) == 1:
                break
    return ""
