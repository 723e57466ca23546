"""A conversation that an agent has kept, and the project that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import PurePath

OnBad = Callable[[str, str], None]  # a path, and what is wrong with it

_LONG_AGO = datetime(1970, 1, 2, tzinfo=timezone.utc)
_HOME = r"(?:[A-Za-z]:)?/(?:root|(?:home|Users)/[^/]+)"
# One folder in the home holds every project's worktrees. Codex puts an id before the name.
_POOLED = re.compile(
    rf"({_HOME}/(?:\.codex/worktrees|(?:\.[\w-]+[/-]|\.)?worktrees|conductor/workspaces))"
    r"(?:(?<=/\.codex/worktrees)/[^/]+)?/([^/]+)"
)
# They lie in the project (.worktrees, .claude/worktrees) or beside it (NAME-worktrees).
_ATTACHED = re.compile(r"(.+?)(?:/\.[\w-]+/|/\.|(?<!/)[-._])(?:git-)?worktrees?/[^/]")
_PUBLIC_MODEL = re.compile(
    r"(?:claude|gpt|gemini|codex|o\d|grok|openai-gpt)(?:[-.](?:[a-z]{1,12}|\d{1,4}[a-z]?|20\d{6}))*"
)


@dataclass
class Session:
    """A conversation. `transcripts` are those asked for, of its own and its subagents'."""

    path: str
    cwd: str
    ended: datetime = _LONG_AGO
    transcripts: list[str] = field(default_factory=list)
    host: str = "claude"
    name: str = ""  # the id that the agent knows it by
    project: str = ""  # the folder that it worked in, or that its worktree was made from

    def __post_init__(self) -> None:
        self.name = self.name or PurePath(self.path).stem
        self.project = self.project or project_of(self.cwd)


def project_of(cwd: str) -> str:
    """By the path alone, since a worktree is usually gone by the time that it is asked about."""
    if pooled := _POOLED.match(cwd):
        return f"{pooled[1]}/{pooled[2]}"
    attached = _ATTACHED.match(cwd)
    return attached[1] if attached else cwd.rstrip("/") or cwd


def gather_worktrees(sessions: list[Session]) -> None:
    """A pooled worktree gives only its project's name. Join it to the one project so named."""
    named: dict[str, set[str]] = {}
    for session in sessions:
        if not _POOLED.match(session.cwd):
            named.setdefault(PurePath(session.project).name, set()).add(session.project)
    for session in sessions:
        candidates = named.get(PurePath(session.project).name, set())
        if _POOLED.match(session.cwd) and len(candidates) == 1:
            (session.project,) = candidates


def is_public_model(name: str) -> bool:
    """Is this a vendor's own name for a model? A gateway's can hold an account number."""
    return bool(_PUBLIC_MODEL.fullmatch(name))
