"""The words in which an agent describes its setup to `install`, `uninstall` and `doctor`."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import NamedTuple

from backcheck.core import quoting
from backcheck.core.enums import Name
from backcheck.hosts.setups import entries
from backcheck.store import folders


class Scope(Name):
    """Where hooks are registered."""

    USER = "user"
    PROJECT = "project"  # in files that a team shares
    LOCAL = "local"
    MANAGED = "managed"  # by an organisation
    PLUGIN = "plugin"


INSTALL_SCOPES = (Scope.USER, Scope.PROJECT, Scope.LOCAL)


class Duty(Name):
    """What a working hook does, given its known case."""

    CLAIM = "sends back a false claim"
    SUBAGENT = "sends back a subagent's false claim"
    REMINDER = "delivers a reminder"
    LOOP = "nudges a loop"
    REJECTED = "nudges a run of rejected edits"


class Hook(NamedTuple):
    """What we register for one event."""

    duty: Duty
    matcher: str = ""

    @property
    def script(self) -> str:
        if self.duty in (Duty.CLAIM, Duty.SUBAGENT):
            return entries.STOP
        return entries.PROMPT if self.duty == Duty.REMINDER else entries.CALL

    @property
    def seconds(self) -> int:
        return 75 if self.script == entries.STOP else 10  # a stop may wait for the veto


class Dialect(NamedTuple):
    """What an agent accepts in a settings file."""

    title: str
    comments: bool = False
    boms: bool = False  # UTF-8 or little-endian UTF-16, after a byte order mark
    legacy_bytes: bool = True  # that are not UTF-8
    trusts_by_position: bool = False  # a hook that moves in its list is no longer run
    blank: str = "{}\n"  # the least that it takes


class Files(NamedTuple):
    settings: Path
    rule_files: list[Path]  # where our rule may be; a new one goes in the first


class Health(Enum):
    OK = "ok"
    INFO = ""
    WARN = "warn"
    FAIL = "FAIL"


class Diagnosis(NamedTuple):
    """One line of `doctor`. One that is not well has a fix."""

    health: Health
    text: str
    fix: str = ""

    def __str__(self) -> str:
        fix = f"\n        Fix: {self.fix}" if self.fix else ""
        return f"  {self.health.value:4}  {self.text}{fix}"


def switched_off(setting: str, path: Path, health: Health = Health.FAIL) -> Diagnosis:
    return Diagnosis(health, f"{setting} in {shown(path)}", "remove that line.")


def shown(path: Path | str) -> str:
    """A path for the screen. A project chooses the names of its own files."""
    return quoting.inert(folders.with_tilde(str(path)), 500)
