"""The machinery of `install`, `uninstall` and `doctor`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from backcheck.store import folders


class InstallError(Exception):
    """A reason to stop, in words for the user."""


def own(*names: str) -> Path:
    return Path(folders.own_path(*names))


def shown(path: Path | str) -> str:
    return folders.with_tilde(str(path))


def exit_status(work: Callable[[], int]) -> int:
    """Do a command's work, and turn a refusal or a file error into a message."""
    try:
        return work()
    except BrokenPipeError:
        raise
    except InstallError as error:
        message = str(error)
    except OSError as error:
        message = f"{shown(error.filename)}: {error.strerror}" if error.filename else str(error)
    sys.stdout.flush()
    print(f"backcheck: {message}", file=sys.stderr)
    return 1
