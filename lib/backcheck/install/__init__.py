"""The machinery of `install`, `uninstall` and `doctor`."""

from __future__ import annotations

import argparse
import errno
import subprocess
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from backcheck import hosts
from backcheck.hosts.setups.terms import INSTALL_SCOPES, Scope, shown
from backcheck.store import folders

Command = Callable[[argparse.Namespace], int]
DRY_RUN = "This was a dry run: nothing was changed."


class InstallError(Exception):
    """A reason to stop, in words for the user."""


def own(*names: str) -> Path:
    return Path(folders.own_path(*names))


def ask_git(folder: Path, *words: str) -> bytes:
    """What git prints. With no git or no repository, that is nothing."""
    command = ["git", "-C", str(folder), *words]
    try:
        return subprocess.run(command, input=b"", capture_output=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return b""


def add_place_options(parser: argparse.ArgumentParser, scope_help: str) -> None:
    parser.add_argument(
        "--host",
        choices=hosts.HOOKED,
        default=hosts.DEFAULT,
        help=f"the coding agent (default: {hosts.DEFAULT})",
    )
    parser.add_argument("--scope", choices=list(map(str, INSTALL_SCOPES)), help=scope_help)
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def invocation(
    command: str, host: str, scope: Scope | None = None, program: str = "backcheck"
) -> str:
    """One of our commands, as the user would type it."""
    words = [program, command]
    if host != hosts.DEFAULT:
        words += ["--host", host]
    if scope:
        words += ["--scope", scope]
    return f"`{' '.join(words)}`"


def explaining_failure(command: Command) -> Command:
    """A refusal or a file error becomes a message, and exit status 1."""

    @wraps(command)
    def run(arguments: argparse.Namespace) -> int:
        try:
            return command(arguments)
        except BrokenPipeError:
            raise
        except (InstallError, OSError) as error:
            sys.stdout.flush()
            print(f"backcheck: {_explained(error)}", file=sys.stderr)
            return 1

    return run


def _explained(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Your files are whole: free some space, and run this again."
    return f"{shown(error.filename)}: {error.strerror}" if error.filename else str(error)
