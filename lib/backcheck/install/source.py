"""The running copy of backcheck, and the Python under it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import backcheck

PACKAGE = Path(backcheck.__file__).resolve().parent
ROOT = PACKAGE.parent.parent  # of a checkout, a plugin or an installed release
_BYTECODE = f".{sys.implementation.cache_tag}.pyc"


def hooks_folder() -> Path:
    """A wheel carries the hook scripts inside the package."""
    return PACKAGE / "hooks" if (PACKAGE / "hooks").is_dir() else ROOT / "hooks"


def contents(package: Path = PACKAGE, hooks: Path | None = None) -> dict[str, str]:
    """Every file that a release needs, with any bytecode for this Python, by its path there."""
    found = {}
    for place, folder in (("lib/backcheck", package), ("hooks", hooks or hooks_folder())):
        for parent, folders, names in os.walk(folder):
            inner = parent.removeprefix(str(folder))
            if not inner:
                folders[:] = set(folders) - {"hooks", "lib"}  # which a wheel has there
            for name in names:
                if not inner.endswith("__pycache__") or name.endswith(_BYTECODE):
                    found[f"{place}{inner}/{name}"] = os.path.join(parent, name)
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
