"""Folds worktrees into the projects that they were made from.

A worktree is often gone by the time that it is asked about, and then its path has to tell.
"""

from __future__ import annotations

import posixpath
import re

from backcheck.hosts.session import Session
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
