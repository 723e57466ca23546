"""Finds the sessions that agents have kept, and tells whose each one is."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from fnmatch import fnmatch

from backcheck import hosts
from backcheck.core import limits
from backcheck.core.model import seconds_at
from backcheck.hosts.fields import parse_row, text_at
from backcheck.hosts.reader import document_rows, rows_backward
from backcheck.hosts.session import OnBad, Session
from backcheck.store import files

_LINK = re.compile(r"gitdir: (.+?)(?:/\.git|/\.bare)?/worktrees/[^/]+")
# One folder holds the worktrees of any project, each under its name. Codex puts an id before it.
_POOLED = re.compile(
    r"((?:[A-Za-z]:)?/(?:root|(?:home|Users)/[^/]+)"
    r"/(?:\.codex/worktrees|(?:\.[\w-]+[/-]|\.)?worktrees|conductor/workspaces))"
    r"(?:(?<=/\.codex/worktrees)/[^/]+)?/([^/]+)"
)
# They lie in the project (.worktrees, .claude/worktrees) or beside it (NAME-worktrees).
_ATTACHED = re.compile(r"(.+?)(?:/\.[\w-]+/|/\.|(?<!/)[-._])(?:git-)?worktrees?/[^/]")
_PLAIN = re.compile(r"(.+?)/worktrees/([^/]+)")

_TIME_KEYS = ("timestamp", "assistant_sent_time", "user_sent_time")
_COMPRESSED = ".jsonl.zst"
_TRANSCRIPT_NAME = re.compile(r".*\.jsonl(?:\.zst)?|session-.*\.json", re.IGNORECASE | re.DOTALL)
_OTHER_STREAMS = {"thread.started": "codex", "init": "gemini"}  # by the type of the first row


def assign(sessions: list[Session]) -> None:
    """The folders in which the other sessions worked help to place each one."""
    homes = {cwd: _home_of(cwd) for cwd in {session.cwd for session in sessions}}
    known = set(homes.values())
    for session in sessions:
        home = homes[session.cwd]
        session.project = _beside(home, session.branch, known) or _pooled(home, known) or home


def _home_of(cwd: str) -> str:
    try:
        link = files.read_whole(f"{cwd}/.git", 4096).decode(errors="replace") if cwd else ""
    except OSError:
        link = ""
    if linked := _LINK.fullmatch(link.strip()):
        return posixpath.normpath(f"{cwd}/{linked[1]}" if linked[1][0] == "." else linked[1])
    attached = not _POOLED.match(cwd) and _ATTACHED.match(cwd)
    return attached[1] if attached else cwd.rstrip("/") or cwd


def _beside(folder: str, branch: str, known: set[str]) -> str | None:
    """`git worktree add ../shop-fix-tax fix/tax` names it after the project and the branch."""
    for ending in (branch.replace("/", "-"), posixpath.basename(branch)) if branch else ():
        project = folder.removesuffix(ending)
        if project != folder and project.endswith(("-", "_", ".")) and project[:-1] in known:
            return project[:-1]
    return None


def _pooled(folder: str, known: set[str]) -> str | None:
    """The one project of that name, if there is one. Those that name none stay together."""
    pool = _POOLED.match(folder)
    if not (place := pool or _PLAIN.match(folder)):
        return None
    others = (p for p in known if not (_POOLED.match(p) or _PLAIN.match(p)))
    named = [project for project in others if posixpath.basename(project) == place[2]]
    if len(named) == 1:
        return named[0]
    if pool:
        return f"{pool[1]}/{pool[2]}"
    return place[1] if place[1] in known else f"{place[1]}/worktrees"


def default_folders(host: str | None) -> list[str]:
    """Where `sessions` looks when it is given no paths."""
    archives = map(hosts.archive, _names(host or hosts.DEFAULT))
    return [folder for archive in archives for folder in archive.default_folders()]


def sessions(host: str | None, paths: Sequence[str], on_bad: OnBad) -> list[Session]:
    """The sessions in these files and folders, the one that ended first coming first.

    `host` is an agent's name, `hosts.ALL`, or None: any agent's among `paths`, and with no paths
    the default agent's.
    """
    found = _Found(_names(host or (hosts.ALL if paths else hosts.DEFAULT)), on_bad)
    for path in paths:
        if not os.path.isdir(path):
            found.add(path, named=True)
        elif not found.add_folder(path) and path not in default_folders(hosts.ALL):
            on_bad(path, "no transcripts (*.jsonl) in this folder")
    for archive in () if paths else map(hosts.archive, found.wanted):
        for folder in filter(os.path.isdir, archive.default_folders()):
            found.add_folder(folder, archive.KEPT)
    ordered = sorted(found.sessions.values(), key=lambda session: (session.ended, session.path))
    assign(ordered)
    return ordered


def host_of(path: str) -> str | None:
    """The agent that wrote a file; None if it is blank. Raises OSError if no known agent did."""
    if path.endswith(_COMPRESSED):
        raise OSError("compressed, and so not read; `zstd -d` unpacks it")
    lines = files.lines_forward(path, limits.TRANSCRIPT_BYTES)
    if all(line is not None and not line.strip() for line in lines):
        return None
    lines = files.lines_forward(path, limits.TRANSCRIPT_BYTES)
    rows = (parse_row(line) for line in lines if line and b"\r" not in line.strip())
    for row in document_rows(path) or filter(None, rows):
        for name in hosts.TITLES:
            if hosts.archive(name).recognises(row):
                return name
        if host := _OTHER_STREAMS.get(text_at(row, "type")):
            raise OSError(
                f"{hosts.TITLES[host]}'s printed output, which lacks part of the record: "
                f"name the session's own file, or use `--host {host} --last 1`"
            )
    raise OSError(
        "not a transcript of any agent that backcheck knows: "
        "those are UTF-8, with one JSON object on each line, or one JSON document named *.json"
    )


def _names(host: str) -> list[str]:
    return list(hosts.TITLES) if host == hosts.ALL else [host]


class _Found:
    def __init__(self, wanted: list[str], on_bad: OnBad) -> None:
        self.wanted, self._on_bad = wanted, on_bad
        self.sessions: dict[str, Session] = {}
        self._met: set[str] = set()

    def add_folder(self, folder: str, pattern: str = "*") -> bool:
        paths = sorted(path for path in self._below(folder) if fnmatch(path, pattern))
        for path in paths:
            self.add(path)
        return bool(paths)

    def add(self, path: str, *, named: bool = False) -> None:
        """A session that is named outright brings its subagents."""
        if (real := os.path.realpath(path)) in self._met:
            return
        self._met.add(real)
        try:
            host = host_of(path)
            if host in self.wanted:
                self._file_under(host, path, named=named)
            elif named:
                why = f"a {hosts.TITLES[host]} transcript, which --host leaves out" if host else ""
                self._on_bad(path, why or "the file is empty")
        except OSError as error:
            self._on_bad(path, error.strerror or str(error))

    def _file_under(self, host: str, path: str, *, named: bool) -> None:
        archive = hosts.archive(host)
        if (seen := archive.session(path)) is None:
            return
        session = self.sessions.setdefault(os.path.realpath(seen.path), seen)
        session.host, session.ended = host, max(session.ended, _ended(path))
        if seen.path == path:
            session.cwd, session.branch = seen.cwd, seen.branch
            session.transcripts.insert(0, path)
        else:
            session.transcripts.append(path)
        for other in archive.subagent_transcripts(path) if named else ():
            if os.path.isdir(other):
                self.add_folder(other)
            elif os.path.exists(other):
                self.add(other)

    def _below(self, folder: str) -> Iterator[str]:
        walk = os.walk(folder, onerror=lambda e: self._on_bad(e.filename, str(e.strerror)))
        for parent, _, names in walk:
            yield from (os.path.join(parent, n) for n in names if _TRANSCRIPT_NAME.fullmatch(n))


def _ended(path: str) -> datetime:
    """By the last timestamp, since copying a file changes its own time."""
    try:
        for row in rows_backward(path):
            if time := max(seconds_at(text_at(row, key)) for key in _TIME_KEYS):
                return datetime.fromtimestamp(time, timezone.utc)
    except (files.TooLargeError, ValueError):
        pass
    return datetime.fromtimestamp(os.path.getmtime(path), timezone.utc)
