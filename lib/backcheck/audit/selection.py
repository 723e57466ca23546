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
from backcheck.audit.rows import local_time
from backcheck.core.enums import Check
from backcheck.core.model import Step
from backcheck.hosts.session import OnBad, Session

_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a transcript, or a folder of them (default: all of your sessions)",
    )
    filters = parser.add_argument_group("filters")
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
    checks: tuple[Check, ...] = tuple(Check)
    since: datetime | None = None
    project: str | None = None
    last: int | None = None
    doubts: bool = False

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> Selection:
        checks = tuple(check for check in Check if check in (arguments.check or list(Check)))
        paths = tuple(map(os.path.expanduser, arguments.paths))  # Windows shells leave ~ alone
        doubts = getattr(arguments, "doubts", False)
        return cls(paths, checks, arguments.since, arguments.project, arguments.last, doubts)

    def sessions(self, on_bad: OnBad) -> list[Session]:
        paths = self.paths or tuple(
            filter(os.path.exists, [hosts.archive(hosts.DEFAULT).default_folder()])
        )
        chosen = hosts.archive(hosts.DEFAULT).sessions(paths, on_bad)
        if self.project:
            chosen = _in_project(chosen, os.path.expanduser(self.project))
        chosen = [session for session in chosen if not self.since or session.ended >= self.since]
        return chosen[-self.last :] if self.last else chosen

    def covers(self, step: Step) -> bool:
        if self.since is None:
            return True
        time = local_time(step.time)
        return time is not None and time >= self.since

    def why_empty(self) -> str:
        if self.since or self.project:
            return "No sessions match these filters."
        if self.paths:
            return "No sessions to read."
        folder = hosts.archive(hosts.DEFAULT).default_folder()
        return f"No sessions in {folder} yet. `backcheck demo` plays one."


def _in_project(sessions: list[Session], wanted: str) -> list[Session]:
    if not (os.path.isabs(wanted) or re.match(r"\.\.?($|[/\\])", wanted)):
        return [s for s in sessions if _folded(wanted).rstrip("/") in _folded(s.cwd)]
    spellings = tuple(map(_folded, (wanted, os.path.abspath(wanted), os.path.realpath(wanted))))
    found = [s for s in sessions if _folded(s.cwd).startswith(spellings)]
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
