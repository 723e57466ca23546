"""The machinery of `install`, `uninstall` and `doctor`."""

from __future__ import annotations

import argparse
import errno
import sys
from collections.abc import Callable
from pathlib import Path

from backcheck import hosts
from backcheck.hosts.setups.terms import Scope, shown
from backcheck.store import folders


class InstallError(Exception):
    """A reason to stop, in words for the user."""


def own(*names: str) -> Path:
    return Path(folders.own_path(*names))


def add_host_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        choices=hosts.HOOKED,
        default=hosts.DEFAULT,
        help=f"the coding agent (default: {hosts.DEFAULT})",
    )


def invocation(command: str, host: str, scope: Scope | None = None) -> str:
    """One of our commands, as the user would type it."""
    options = f" --host {host}" * (host != hosts.DEFAULT) + f" --scope {scope}" * bool(scope)
    return f"`backcheck {command}{options}`"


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
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = "the disk is full. Your files are whole: free some space, and run this again."
    sys.stdout.flush()
    print(f"backcheck: {message}", file=sys.stderr)
    return 1
