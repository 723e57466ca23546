"""Signal files: what one session's hooks must remember between its turns."""

from __future__ import annotations

import json
import os
import time

from backcheck.core.enums import Level
from backcheck.store import files, folders, log

FORMAT = 1
MOST_QUOTES = 50
_MOST_BYTES = 1024 * 1024
_DRAFT_SECONDS = 60  # a younger file may be one that another hook is still writing
_MARK_SECONDS = 7 * 24 * 3600
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError)


def leave(session: str, guesses: dict[str, Level], lifetime: float) -> None:
    """Add guesses, by their quotes, to the session's signal. With no id, there is no state."""
    if session:
        merged = {**consume(session, lifetime), **guesses}
        quotes = list(merged)[-MOST_QUOTES:]
        doubts = [quote for quote in quotes if merged[quote] == Level.DOUBT]
        _write(folders.signal_path(session), lifetime, quotes=quotes, doubts=doubts)


def consume(session: str, lifetime: float) -> dict[str, Level]:
    """Remove the session's signal, and return its guesses unless it has expired."""
    if not (session and os.path.lexists(path := folders.signal_path(session))):
        return {}
    try:
        content, written = files.take(path, _MOST_BYTES) or (b"", 0.0)
        if time.time() - written > lifetime:
            return {}
        signal = json.loads(content)
        if signal["format"] > FORMAT:
            raise ValueError("written by a later release")
        listed, doubts = signal["quotes"], signal.get("doubts", [])
        quotes = [q for q in listed if isinstance(q, str)] if isinstance(listed, list) else []
        return {q: Level.DOUBT if q in doubts else Level.SURE for q in quotes[-MOST_QUOTES:]}
    except _UNREADABLE as error:
        log.fault("signal", error)
        return {}


def first_time(session: str, about: str) -> bool:
    """Has this not come up in the session before? From now on, it has."""
    path = folders.signal_path(session, about)
    if session and os.path.lexists(path):
        return False
    if session:
        _write(path, _MARK_SECONDS)
    return True


def _write(path: str, lifetime: float, **fields: list[str]) -> None:
    files.private_folder(os.path.dirname(path))
    files.write_atomic(
        path, json.dumps({"format": FORMAT, "lifetime": lifetime, **fields}).encode()
    )
    _sweep(os.path.dirname(path))


def _sweep(folder: str) -> None:
    """Remove what has expired, each file by the lifetime that it was given."""
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            age = time.time() - os.lstat(path).st_mtime
        except FileNotFoundError:
            continue  # another hook got there first
        if age > _DRAFT_SECONDS and age > _lifetime_of(path):
            files.discard(path)


def _lifetime_of(path: str) -> float:
    try:
        return float(json.loads(files.read_whole(path, _MOST_BYTES))["lifetime"])
    except _UNREADABLE:
        return 0
