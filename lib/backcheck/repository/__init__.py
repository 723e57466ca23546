"""Looks at a work tree, and at git's state. Nothing here writes into a project."""

import os

from backcheck.core import paths


def root_of(folder: str) -> str:
    """The work tree that holds a folder, spelled as the folder is; empty if there is none."""
    is_plain = (
        paths.is_absolute(folder) and not folder.startswith(("~", "$")) and "\0" not in folder
    )
    above = paths.lineage(folder) if is_plain else ()
    return next((place for place in above if os.path.lexists(f"{place}/.git")), "")
