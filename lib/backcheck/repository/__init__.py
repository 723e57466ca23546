"""Looks at a work tree, and at git's state. Nothing here writes into a project."""

import os
from collections.abc import Iterable

from backcheck.core import paths

_MOST_TREES = 4  # that one hook looks at


def root_of(folder: str) -> str:
    """The work tree that holds a folder, spelled as the folder is; empty if there is none."""
    is_plain = (
        paths.is_absolute(folder) and not folder.startswith(("~", "$")) and "\0" not in folder
    )
    above = paths.lineage(folder) if is_plain else ()
    return next((place for place in above if os.path.lexists(f"{place}/.git")), "")


def roots_of(folders: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(root_of, dict.fromkeys(folders)))))[:_MOST_TREES]
