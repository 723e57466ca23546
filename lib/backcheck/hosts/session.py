"""A conversation that an agent has kept, and the project that it belongs to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import PurePath

OnBad = Callable[[str, str], None]  # a path, and what is wrong with it

_LONG_AGO = datetime(1970, 1, 2, tzinfo=timezone.utc)


@dataclass
class Session:
    """A conversation. `transcripts` are those asked for, of its own and its subagents'."""

    path: str
    cwd: str
    ended: datetime = _LONG_AGO
    transcripts: list[str] = field(default_factory=list)
    host: str = "claude"
    name: str = ""  # the id that the agent knows it by
    branch: str = ""  # where the agent records it
    project: str = ""  # the folder that it worked in, or that its worktree was made from

    def __post_init__(self) -> None:
        self.name = self.name or PurePath(self.path).stem
