"""The `backcheck` command."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from backcheck import __version__

# Each is a module in `commands`, loaded only when it is asked for.
COMMANDS = {
    "audit": "replay past sessions and list what the hooks would have said",
    "stats": "sum up past sessions: claims, findings, hedging and follow-through",
    "receipt": "show what the last turn changed, ran and shipped",
    "demo": "watch each check catch something in a short bundled session",
    "install": "register the hooks with Claude Code",
    "uninstall": "remove what install added",
    "doctor": "prove that the hooks work, or say what to fix",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="backcheck", description="Holds a coding agent to its evidence.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"backcheck {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False
        )
        if words[:1] == [name]:
            command = importlib.import_module(f"backcheck.commands.{name}")
            command.configure(subparser)
            subparser.set_defaults(run=command.run)
    return _run(parser.parse_args(words or ["--help"]))


def _run(arguments: argparse.Namespace) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # transcripts hold text that no locale can print
            stream.reconfigure(errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status
