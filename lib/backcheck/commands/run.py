"""Run one of the user's own checks, and keep its result for this work tree."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import time

from backcheck.calls.effects import effects_of
from backcheck.commands.status import SECONDS, this_project
from backcheck.core import limits, paths
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, History, Prompt, as_stamp
from backcheck.evidence.ledger import Ledger
from backcheck.hook.looking import Looking
from backcheck.report.terminal import Terminal

_NOT_FOUND, _NOT_RUNNABLE = 127, 126


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It exits with the command's status. The command is not given to a shell."
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND...")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    words = arguments.command[1:] if arguments.command[:1] == ["--"] else arguments.command
    if not words:
        arguments.usage_error("name a command to run")
    terminal, (_, settings) = Terminal(), this_project()
    call, start = Call(Purpose.SHELL, call_id=os.urandom(8).hex()), Prompt("")
    call.command, call.cwd = shlex.join(words), paths.join("", os.getcwd())
    call.declared, call.is_check = settings.declared, True
    start.stamp = as_stamp(time.time())
    looking = Looking("", call.cwd, noted=False, seconds=SECONDS)
    looking.at_call(call, History(()))
    try:
        status = _execute(words, call)
    except OSError as error:
        terminal.warn(words[0], error.strerror or str(error))
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE
    looking.allow(SECONDS)
    ledger = Ledger(History([call, start]), settings, looking.work_trees)
    looking.keep_results(ledger)
    rows = [row.words for row in ledger.all_checks if row.step is call]
    if looking.problem or not effects_of(call).runs:
        terminal.warn(words[0], "its result could not be kept; see `backcheck status`")
    elif rows:
        sys.stderr.write(f"backcheck: {' · '.join(rows)}\n")
    return status


def _execute(words: list[str], call: Call) -> int:
    """Pass its output on as it comes, and keep the end of it for reading."""
    call.stamp, kept = as_stamp(time.time()), b""
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        while child.stdout and (block := os.read(child.stdout.fileno(), 1 << 16)):
            sys.stdout.buffer.write(block)
            sys.stdout.flush()
            call.cut = call.cut or len(kept) + len(block) > limits.OUTPUT_CHARS
            kept = (kept + block)[-limits.OUTPUT_CHARS :]
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    call.output, call.exit_code = kept.decode("utf-8", "replace"), status
    call.status, call.end_stamp = Status.ERROR if status else Status.OK, as_stamp(time.time())
    call.memo.clear()
    return status
