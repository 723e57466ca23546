"""Signal files carry guesses from a Stop to the same session's next human prompt."""

from __future__ import annotations

import json
import os
import time

from backcheck.claude import folders

FORMAT = 1
MOST_QUOTES = 50
_MOST_BYTES = 1024 * 1024
_ABANDONED_SECONDS = 3600  # another project's sessions may have a longer lifetime than ours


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
    from backcheck import files

    if not session:
        return
    path = path_of(session)
    merged = list(dict.fromkeys(consume(session, lifetime) + quotes))[-MOST_QUOTES:]
    files.private_folder(os.path.dirname(path))
    files.write_atomic(path, json.dumps({"format": FORMAT, "quotes": merged}).encode())
    _sweep(os.path.dirname(path), max(lifetime, _ABANDONED_SECONDS))


def consume(session: str, lifetime: float) -> list[str]:
    """Remove the session's signal, and return its quotes unless it has expired."""
    if not (session and os.path.lexists(path := path_of(session))):
        return []
    from backcheck import files

    try:
        content, written = files.take(path, _MOST_BYTES) or (b"", 0.0)
        quotes = json.loads(content)["quotes"] if time.time() - written <= lifetime else []
        return [q for q in quotes if isinstance(q, str)] if isinstance(quotes, list) else []
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        from backcheck import log

        log.fault("signal", error)
        return []


def _sweep(folder: str, age: float) -> None:
    from backcheck import files

    cutoff = time.time() - age
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            if os.lstat(path).st_mtime < cutoff:
                files.discard(path)
        except FileNotFoundError:
            continue  # another hook got there first
