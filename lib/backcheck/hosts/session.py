"""A conversation that an agent has kept."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import PurePath

OnBad = Callable[[str, str], None]  # a path, and what is wrong with it

_WORKTREES = "/.claude/worktrees/"
_LONG_AGO = datetime(1970, 1, 2, tzinfo=timezone.utc)


@dataclass
class Session:
    """A conversation. `transcripts` are those asked for, of its own and its subagents'."""

    path: str
    cwd: str
    ended: datetime = _LONG_AGO
    transcripts: list[str] = field(default_factory=list)
    host: str = "claude"

    @property
    def name(self) -> str:
        return PurePath(self.path).stem

    @property
    def project(self) -> str:
        return self.cwd.partition(_WORKTREES)[0].rstrip("/") or self.cwd
