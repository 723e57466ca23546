"""Loads the user's config.json, overlaid by the project's."""

from __future__ import annotations

import os
from collections.abc import Callable

from backcheck.core.settings import Settings
from backcheck.store import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.store.overlay import Problem


def user_path() -> str:
    return folders.own_path("config.json")


def paths(project: str = "") -> list[str]:
    """The config files that exist, the user's first."""
    wanted = [user_path(), folders.project_config(project)] if project else [user_path()]
    return [path for path in wanted if os.path.lexists(path)]


def load(project: str = "", on_problem: Callable[[Problem], None] | None = None) -> Settings:
    """The settings in force; what is wrong in a file is left out. With no file, this costs
    two `stat` calls."""
    settings = Settings()
    for path in paths(project):
        from backcheck.store.overlay import overlay

        for problem in overlay(settings, path, trusted=path == user_path()):
            if on_problem:
                on_problem(problem)
    return settings
