"""Signal files carry guesses from a Stop to the same session's next human prompt."""

from __future__ import annotations

import json
import os
import time

from backcheck.store import folders

FORMAT = 1
MOST_QUOTES = 50
_MOST_BYTES = 1024 * 1024
_DRAFT_SECONDS = 60  # a younger file may be one that another hook is still writing
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError)


def path_of(session: str) -> str:
    """Any session id gives a plain file name, and different ids give different names."""
    name = "".join(
        c if c in "abcdefghijklmnopqrstuvwxyz0123456789-" else f"_{ord(c):x}_" for c in session
    )
    if len(name) > 120:
        import hashlib

        name = hashlib.sha256(name.encode()).hexdigest()
    return folders.own_path("signals", f"{name}.json")


def leave(session: str, quotes: list[str], lifetime: float) -> None:
    """Add quotes to the session's signal. With no session id, there is no state."""
    from backcheck.store import files

    if not session:
        return
    path = path_of(session)
    merged = list(dict.fromkeys(consume(session, lifetime) + quotes))[-MOST_QUOTES:]
    files.private_folder(os.path.dirname(path))
    signal = {"format": FORMAT, "lifetime": lifetime, "quotes": merged}
    files.write_atomic(path, json.dumps(signal).encode())
    _sweep(os.path.dirname(path), lifetime)


def consume(session: str, lifetime: float) -> list[str]:
    """Remove the session's signal, and return its quotes unless it has expired."""
    if not (session and os.path.lexists(path := path_of(session))):
        return []
    from backcheck.store import files

    try:
        content, written = files.take(path, _MOST_BYTES) or (b"", 0.0)
        quotes = json.loads(content)["quotes"] if time.time() - written <= lifetime else []
        return [q for q in quotes if isinstance(q, str)] if isinstance(quotes, list) else []
    except _UNREADABLE as error:
        from backcheck.store import log

        log.fault("signal", error)
        return []


def _sweep(folder: str, lifetime: float) -> None:
    """Remove what has expired. Another project's signal may have been given longer."""
    from backcheck.store import files

    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            age = time.time() - os.lstat(path).st_mtime
        except FileNotFoundError:
            continue  # another hook got there first
        if age > max(lifetime, _DRAFT_SECONDS) and age > _lifetime_of(path):
            files.discard(path)


def _lifetime_of(path: str) -> float:
    from backcheck.store import files

    try:
        return float(json.loads(files.read_whole(path, _MOST_BYTES))["lifetime"])
    except _UNREADABLE:
        return 0
