"""The places where Claude Code looks for settings and instructions."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import NamedTuple

from backcheck.store import folders

USER, PROJECT, LOCAL = SCOPES = ("user", "project", "local")  # each overrides the one before


class Place(NamedTuple):
    scope: str
    project: str = ""

    @property
    def settings(self) -> Path:
        if self.scope == USER:
            return Path(folders.config_folder(), "settings.json")
        name = "settings.json" if self.scope == PROJECT else "settings.local.json"
        return Path(self.project, ".claude", name)

    @property
    def instructions(self) -> list[Path]:
        """The files that a rule can be in, from the usual one to the last resort."""
        if self.scope == USER:
            return [Path(folders.config_folder(), "CLAUDE.md")]
        names = ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/backcheck.md"]
        if self.scope == LOCAL:
            names = ["CLAUDE.local.md", ".claude/rules/backcheck.local.md"]
        return [Path(self.project, name) for name in names]

    def rule_file(self) -> Path:
        """Claude Code stops reading AGENTS.md once a project has a CLAUDE.md, so add none there."""
        choices = self.instructions
        has_agents = any((folder / "AGENTS.md").exists() for folder in self.settings.parents)
        existing = (path for path in (choices[-1], *choices) if path.exists())
        return next(existing, choices[-1 if has_agents else 0])


def here(scope: str) -> Place:
    """The project is the working folder, as it is for Claude Code."""
    place = Place(scope, os.getcwd()) if scope != USER else Place(USER)
    # In the home folder, the project's settings file is the user's own.
    same = os.path.realpath(place.settings) == os.path.realpath(Place(USER).settings)
    return Place(USER) if same else place


def managed_settings() -> Path:
    """The file through which an organisation overrides every scope."""
    folder = {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
    return Path(os.environ.get("BACKCHECK_MANAGED_SETTINGS") or f"{folder}/managed-settings.json")
