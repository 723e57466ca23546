"""Which sessions, steps and checks the user asked about."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from backcheck import hosts
from backcheck.core.enums import Check, Level
from backcheck.core.model import Finding, Step
from backcheck.core.quoting import inert
from backcheck.hosts import discovery
from backcheck.hosts.session import OnBad, Session

STDIN = "-"
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a transcript, a folder of them, FILE:LINE for one message, or - for standard input "
        "(default: all of your sessions)",
    )
    filters = parser.add_argument_group("filters")
    filters.add_argument(
        "--host",
        choices=[*hosts.TITLES, hosts.ALL],
        metavar="NAME",
        help=f"whose sessions: {', '.join(hosts.TITLES)} or {hosts.ALL} "
        f"(default: {hosts.DEFAULT}, or any agent's among the paths)",
    )
    filters.add_argument(
        "--check",
        type=_checks,
        action="extend",
        metavar="NAME",
        help=f"only these checks: {', '.join(Check)}",
    )
    filters.add_argument(
        "--since", type=_since, metavar="WHEN", help="a date (2026-03-01) or an age (12h, 7d, 4w)"
    )
    filters.add_argument(
        "--project", metavar="NAME", help="part of a project's path, or a folder such as ."
    )
    filters.add_argument(
        "--last",
        type=_count,
        nargs="?",
        const=1,
        metavar="N",
        help="only the latest session, or the latest N",
    )


@dataclass(frozen=True)
class Selection:
    paths: tuple[str, ...] = ()
    host: str | None = None
    checks: tuple[Check, ...] = tuple(Check)
    since: datetime | None = None
    project: str | None = None
    last: int | None = None
    places: tuple[tuple[str, int], ...] = ()  # a real path, and a line of it
    doubts: bool = False

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> Selection:
        # Windows shells leave ~ alone.
        named = [_place(os.path.expanduser(path)) for path in arguments.paths]
        return cls(
            tuple(path for path, _ in named),
            arguments.host,
            tuple(check for check in Check if check in (arguments.check or list(Check))),
            arguments.since,
            arguments.project,
            arguments.last,
            tuple((os.path.realpath(path), line) for path, line in named if line),
        )

    def sessions(self, on_bad: OnBad) -> list[Session]:
        chosen = discovery.sessions(self.host, self.paths, on_bad)
        if self.project:
            chosen = _in_project(chosen, os.path.expanduser(self.project))
        chosen = [session for session in chosen if not self.since or session.ended >= self.since]
        return chosen[-self.last :] if self.last else chosen

    def covers(self, step: Step) -> bool:
        return self.since is None or step.time >= self.since.timestamp()

    def wants(self, finding: Finding) -> bool:
        return finding.check in self.checks and (self.doubts or finding.level == Level.SURE)

    def lines_in(self, transcript: str, session: Session) -> set[int] | None:
        """The lines that were asked about; None for all, if none was in the whole session."""
        if not any(
            os.path.realpath(other) == path
            for path, _ in self.places
            for other in session.transcripts
        ):
            return None
        return {line for path, line in self.places if path == os.path.realpath(transcript)}

    def filters(self) -> dict[str, object]:
        """Those in force, by their flags' names."""
        values = {
            "host": self.host if self.host != hosts.ALL else None,
            "check": list(self.checks) if len(self.checks) < len(Check) else None,
            "since": self.since and self.since.isoformat(timespec="minutes"),
            "project": self.project and inert(self.project),
            "last": self.last,
        }
        return {name: value for name, value in values.items() if value}

    def why_empty(self) -> str:
        if self.since or self.project or (self.paths and self.host):
            return "No sessions match these filters."
        if self.paths:
            return "No sessions to read."
        folders = ", ".join(discovery.default_folders(self.host))
        return f"No sessions in {folders} yet. `backcheck demo` plays one."


def _place(text: str) -> tuple[str, int]:
    """`FILE:LINE`, as the listing prints it, unless a file has that very name."""
    place = re.fullmatch(r"(.+):([1-9][0-9]{0,9})", text)
    return (place[1], int(place[2])) if place and not os.path.exists(text) else (text, 0)


def _in_project(sessions: list[Session], wanted: str) -> list[Session]:
    def folders(session: Session) -> tuple[str, str]:
        return _folded(session.cwd), _folded(session.project)

    if not (os.path.isabs(wanted) or re.match(r"\.\.?($|[/\\])", wanted)):
        part = _folded(wanted).rstrip("/")
        return [s for s in sessions if any(part in folder for folder in folders(s))]
    spellings = tuple(map(_folded, (wanted, os.path.abspath(wanted), os.path.realpath(wanted))))
    found = [s for s in sessions if any(f.startswith(spellings) for f in folders(s))]
    if found or wanted != ".":
        return found
    # From a subfolder, "." means the project around it.
    for parent in Path.cwd().parents:
        if parent == Path.home():
            break
        if found := [s for s in sessions if _folded(s.project) == _folded(str(parent))]:
            break
    return found


def _folded(folder: str) -> str:
    return folder.replace("\\", "/").lower().rstrip("/") + "/"


def _checks(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in list(Check):
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(Check)}")
    return names


def _since(text: str) -> datetime:
    if age := re.fullmatch(r"([0-9]{1,4})([hdw])", text):
        return datetime.now().astimezone() - int(age[1]) * _UNITS[age[2]]
    with contextlib.suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(text.replace("Z", "+00:00")).astimezone()
    raise argparse.ArgumentTypeError(
        f"{text!r} is neither a date (2026-03-01, 2026-03-01T14:30) nor an age (12h, 7d, 4w)"
    )


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of sessions, such as 1 or 10")
    return int(text)
