"""Says a thing once, though an agent may run both its own hooks and those of Claude Code.

Their settings cannot tell which will run, as that also turns on trust and on the folder.
"""

from __future__ import annotations

import os
import sys
import time
import zlib

from backcheck.store import files, folders

KEPT_SECONDS = 300  # longer than any hook may run


def is_first(payload: bytes) -> bool:
    """Of the registrations that were sent this payload, is this the first with a reply?"""
    folder, registration = folders.own_path("said"), os.fsencode(" ".join(sys.argv))
    path = os.path.join(folder, f"{zlib.crc32(payload):x}")
    try:
        files.private_folder(folder)
        _sweep(folder)
        try:
            with open(path, "xb") as file:
                file.write(registration)
        except FileExistsError:
            return files.read_tail(path, len(registration) + 1) == registration
    except OSError:  # twice is better than never
        pass
    return True


def _sweep(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.stat().st_mtime < time.time() - KEPT_SECONDS:
                files.discard(entry.path)
