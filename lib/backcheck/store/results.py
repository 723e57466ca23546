"""The store of looks and results: private, without locks, and pruned.

    results/sessions/SESSION.looks   a session's looks, one to a line
    results/TREE/state               what the last look at a work tree learned
    results/TREE/trees/ID            fingerprints, each written once
    results/TREE/runs/NAME           results, each written once

Nothing is changed in place, so sessions do not race, and a kill leaves at most a draft. Each
file or line ends in a tab and its CRC-32, so that damage loses a record and never invents one.
"""

from __future__ import annotations

import json
import os
import time
from binascii import crc32
from collections.abc import Container, Iterator
from itertools import takewhile

from backcheck.core import limits
from backcheck.core.looks import Look, Result, key_of
from backcheck.store import files, folders, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
STATE = "state"
KEPT_SECONDS = 30 * 24 * 3600
MOST_RESULTS, MOST_ALIKE = 200, 5  # for one work tree, and of those for one command
MOST_BYTES = 64 * limits.MB  # of one work tree's fingerprints
_JOURNAL_BYTES = 128 * 1024
_PRUNE_SECONDS = 3600


class DamagedError(OSError):
    """A file of the store is not as we wrote it."""


class Journal:
    """One session's looks, oldest first."""

    def __init__(self, session: str, *, noted: bool = True) -> None:
        self._noted = noted  # if not, what is added is not written
        name = os.path.basename(folders.signal_path(session, "looks"))
        self._path = folders.own_path("results", "sessions", name)
        try:
            self._lines = files.read_tail(self._path, _JOURNAL_BYTES).split(b"\n")
        except OSError:
            self._lines = []

    def looks(self) -> list[Look]:
        return list(_looks_in(self._lines))

    def since_stop(self) -> list[Look]:
        """Newest first, and read no further than that."""
        return list(takewhile(lambda look: not look.at_stop, _looks_in(self._lines[::-1])))

    def add(self, look: Look) -> None:
        line = _sealed(_dumped(vars(look)))
        self._lines.append(line)
        if not self._noted:
            return
        files.private_folder(os.path.dirname(self._path))
        with open(
            os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab", 0
        ) as file:
            file.write(b"\n" + line)  # so that a torn line spoils no other
            is_long = file.tell() > 8 * _JOURNAL_BYTES
        if is_long and look.at_stop:
            files.write_atomic(self._path, b"\n".join(self._lines))


class TreeStore:
    """What is kept for one work tree, by all sessions and agents."""

    def __init__(self, root: str) -> None:
        real = os.path.realpath(root)
        label = "".join(filter(str.isalnum, os.path.basename(real)))[:40]
        self._folder = folders.own_path("results", f"{label}-{key_of(real)}{key_of(real[::-1])}")

    def read(self, *names: str) -> bytes:
        """A damaged file is dropped, so that the next look makes it anew."""
        content = _unsealed(files.read_whole(os.path.join(self._folder, *names), MOST_BYTES))
        if content is None:
            self.forget(*names)
            log.cannot_tell("look-damaged-store")
            raise DamagedError(names[-1])
        return content

    def write(self, content: bytes, *names: str) -> None:
        path = os.path.join(self._folder, *names)
        files.private_folder(os.path.dirname(path))
        files.write_atomic(path, _sealed(content))

    def load(self, *names: str) -> dict[str, Any]:
        return _fields(self.read(*names))

    def save(self, fields: dict[str, Any], *names: str) -> None:
        self.write(_dumped(fields), *names)

    def forget(self, *names: str) -> None:
        files.discard(os.path.join(self._folder, *names))

    def results(self) -> list[Result]:
        """Newest first. One that cannot be read is left out."""
        found = []
        for name in self._names("runs"):
            result = Result(name, "", 0.0)
            try:
                vars(result).update(self.load("runs", name))
            except OSError:
                continue
            found.append(result)
        return sorted(found, key=lambda result: -result.time)

    def keep(self, result: Result) -> None:
        self.save(vars(result), "runs", result.name)

    def prune(self, results: list[Result], spare: Container[Result] = ()) -> None:
        """Drop the `spare` results, the oldest past the limits and, hourly, what nothing needs."""
        kept, alike = list[Result](), dict[str, int]()
        for result in results:
            command = f"{result.run.get('directory')} {result.run.get('command')}"
            alike[command] = alike.get(command, 0) + 1
            is_over = len(kept) >= MOST_RESULTS or (result.run and alike[command] > MOST_ALIKE)
            if is_over or result in spare or result.time < time.time() - KEPT_SECONDS:
                self.forget("runs", result.name)
            else:
                kept.append(result)
        if _age(os.path.join(self._folder, "pruned")) > _PRUNE_SECONDS:
            self.write(b"", "pruned")
            self.prune_trees()
            _drop_unused(os.path.dirname(self._folder))

    def prune_trees(self) -> None:
        """The oldest go first. A result whose fingerprint is gone is no longer shown."""
        folder, room = os.path.join(self._folder, "trees"), MOST_BYTES
        with os.scandir(folder) as entries:
            found = sorted((e.stat().st_mtime, e.stat().st_size, e.path) for e in entries)
        for modified, size, path in reversed(found):
            room -= max(size, 4096)
            if room < 0 or modified < time.time() - KEPT_SECONDS:
                files.discard(path)

    def touch(self, *names: str) -> None:
        """Mark a fingerprint as in use. It raises if that is gone."""
        os.utime(os.path.join(self._folder, *names))

    def _names(self, folder: str) -> list[str]:
        try:
            return [
                name for name in os.listdir(os.path.join(self._folder, folder)) if "." not in name
            ]
        except OSError:
            return []


def _drop_unused(store: str) -> None:
    """Old sessions' journals, and all that is kept for work trees that nobody has looked at."""
    from shutil import rmtree

    for name in os.listdir(store):
        folder = os.path.join(store, name)
        if name == "sessions":
            journals = (os.path.join(folder, journal) for journal in os.listdir(folder))
            for path in (path for path in journals if _age(path) > KEPT_SECONDS):
                files.discard(path)
        elif _age(folder) > KEPT_SECONDS:
            rmtree(folder, ignore_errors=True)


def _age(path: str) -> float:
    try:
        return time.time() - os.stat(path).st_mtime
    except OSError:
        return float("inf")


def _sealed(content: bytes) -> bytes:
    return b"%b\t%08x" % (content, crc32(content))


def _unsealed(sealed: bytes) -> bytes | None:
    content, _, checksum = sealed.rpartition(b"\t")
    return content if checksum == b"%08x" % crc32(content) else None


def _dumped(fields: dict[str, Any]) -> bytes:
    return json.dumps({**fields, "format": FORMAT}, separators=(",", ":")).encode()


def _fields(content: bytes) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(content)
    if fields.pop("format") != FORMAT:
        raise DamagedError("a later release wrote it")
    return fields


def _looks_in(lines: list[bytes]) -> Iterator[Look]:
    for content in filter(None, map(_unsealed, lines)):
        look = Look("", "", 0.0)
        try:
            vars(look).update(_fields(content))
        except DamagedError:
            continue
        yield look
