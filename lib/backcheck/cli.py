"""The `backcheck` command."""

from __future__ import annotations

import importlib
import os
import signal
import sys
from collections.abc import Sequence

from backcheck import __version__
from backcheck.core.quoting import inert

# Each is a module in `commands`, loaded only when it is asked for.
COMMANDS = {
    "audit": "replay past sessions and list what the hooks would have said",
    "stats": "sum up past sessions: claims, findings, hedging and follow-through",
    "receipt": "show what the last turn changed, ran and shipped",
    "status": "show how each check stands for this work tree, and git's state",
    "run": "run a check of your own, and keep its result",
    "demo": "watch each check catch something, and see receipts, in a scripted session",
    "install": "register the hooks with Claude Code, or another agent",
    "uninstall": "remove what install added",
    "doctor": "prove that the hooks work, or say what to fix",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # transcripts hold text that no locale can print
            stream.reconfigure(errors="backslashreplace")
    # Leave by way of each `finally`, which ends workers and removes drafts.
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            status = _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _give_up(error)
    except Exception as error:  # Python's own status would be 1, which means "findings"
        return _give_up(OSError(_described(error)))
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return status


def _run(words: list[str]) -> int:
    if words == ["receipt", "--status-line"]:  # it runs every few seconds, and needs no parser
        from backcheck.commands import status_line

        return status_line.show()
    import argparse

    parser = argparse.ArgumentParser(
        prog="backcheck", description="Holds a coding agent to its evidence.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"backcheck {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        subparser = subparsers.add_parser(
            name, help=summary, description=sentence, allow_abbrev=False
        )
        if words[:1] == [name]:
            command = importlib.import_module(f"backcheck.commands.{name}")
            command.configure(subparser)
            subparser.set_defaults(run=command.run)
    arguments = parser.parse_args(words or ["--help"])
    return int(arguments.run(arguments))


def _described(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    import traceback  # slow to load, and the status line starts here

    source = traceback.extract_tb(error.__traceback__)[-1]
    return f"internal error: {error!r} at {os.path.basename(source.filename)}:{source.lineno}"


def _give_up(error: OSError) -> int:
    """A closed pipe, a full disk or the like."""
    is_pipe = isinstance(error, BrokenPipeError)
    place = f"{error.filename}: " if error.filename else ""
    problem = (
        "" if is_pipe else f"backcheck: {inert(place + (error.strerror or str(error)), 500)}\n"
    )
    for stream, text in ((sys.stdout, ""), (sys.stderr, problem)):
        try:
            stream.write(text)
            stream.flush()
        except OSError:  # Python flushes again on exit, and would complain there
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return 141 if is_pipe else 2
