"""The running copy of backcheck, and the Python under it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import backcheck

PACKAGE = Path(backcheck.__file__).resolve().parent
ROOT = PACKAGE.parent.parent  # of a checkout, a plugin or an installed release


def hooks_folder() -> Path:
    """A wheel carries the hook scripts inside the package."""
    return PACKAGE / "hooks" if (PACKAGE / "hooks").is_dir() else ROOT / "hooks"


def contents() -> dict[str, Path]:
    """Every file that a release needs, by its path in a checkout."""
    found = {f"hooks/{name}": path for name, path in tree(hooks_folder()).items()}
    for name, path in tree(PACKAGE).items():
        if not name.startswith(("hooks/", "lib/")):
            found[f"lib/backcheck/{name}"] = path
    return found


def tree(folder: Path) -> dict[str, Path]:
    """The files under a folder, apart from bytecode."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        prefix = Path(parent).relative_to(folder)
        found.update({(prefix / name).as_posix(): Path(parent, name) for name in names})
    return found


def python() -> str:
    """This interpreter, outside any virtual environment: those get rebuilt and deleted."""
    path = sys.executable
    if sys.prefix == sys.base_prefix:
        return path
    # Go no further than needed: a package manager's own links outlive its upgrades.
    while Path(path).is_relative_to(sys.prefix) and os.path.islink(path):
        path = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    if not Path(path).is_relative_to(sys.prefix) and os.path.isfile(path):
        return path
    name = "python.exe" if os.name == "nt" else "bin/python{}.{}".format(*sys.version_info)
    base = Path(sys.base_prefix, name)
    return str(base) if base.is_file() else sys.executable
