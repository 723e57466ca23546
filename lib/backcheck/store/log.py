"""The fault log: bounded, one JSON object to a line, and free of message text."""

from __future__ import annotations

import json
import os
import time

from backcheck.store import files, folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_BYTES = 64 * 1024  # in each of two files


def path() -> str:
    return folders.own_path("faults.log")


def fault(where: str, error: BaseException, label: str = "") -> None:
    """Record an exception by place, and type or fixed label: its message may hold quotes."""
    place, trace = "", error.__traceback__
    while trace:
        place = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
        trace = trace.tb_next
    _append({"kind": "fault", "where": where, "what": label or type(error).__name__, "at": place})


def cannot_tell(reason: str) -> None:
    """Record that a hook kept quiet for want of evidence. `reason` is a fixed label."""
    _append({"kind": "cannot-tell", "what": reason})


def entries() -> list[dict[str, Any]]:
    """Oldest first. Each has `time` in seconds, `kind` and `what`."""
    found = []
    for name in (path() + ".old", path()):
        try:
            lines = files.read_tail(name, 2 * MOST_BYTES).splitlines()
        except OSError:
            continue
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(entry, dict) and isinstance(entry.get("time"), int):
                found.append(entry)
    return found


def _append(entry: dict[str, Any]) -> None:
    line = json.dumps({"time": int(time.time()), **entry}).encode() + b"\n"
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_NONBLOCK", 0)
    try:
        files.private_folder(os.path.dirname(path()))
        with open(os.open(path(), flags, 0o600), "ab", buffering=0) as file:
            file.write(line)
            full = os.fstat(file.fileno()).st_size > MOST_BYTES
        if full:
            os.replace(path(), path() + ".old")
    except OSError:
        return  # there is nowhere left to report it
