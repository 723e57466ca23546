"""Show what the last turn changed, ran and shipped."""

from __future__ import annotations

import argparse
import json
import os

from backcheck import hosts
from backcheck.audit.rows import local_time
from backcheck.commands import status_line
from backcheck.commands.last_turn import last_receipt
from backcheck.core import limits, paths
from backcheck.core.model import Step
from backcheck.core.quoting import inert, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import Part, Receipt, Tone
from backcheck.hook.looking import Looking
from backcheck.hosts import discovery
from backcheck.report.terminal import BOLD, DIM, RED, YELLOW, Terminal
from backcheck.store import config

_STYLES = {Tone.BAD: RED, Tone.UNSETTLED: YELLOW, Tone.FINE: ""}
_NOTHING = f"The last {limits.STEPS} steps show no changed file, check, commit or push."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Turns of talk are passed over. Exit status: 0, or 2 for bad input."
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "path", nargs="?", metavar="PATH", help="a transcript (default: this project's latest)"
    )
    which.add_argument("--session", metavar="ID", help="the session with this id")
    which.add_argument(
        "--status-line",
        action="store_true",
        help="read a status line's JSON on stdin, and print only the one line",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    terminal = Terminal()
    if arguments.status_line and arguments.json:
        terminal.warn("--json", "not allowed with --status-line, which prints only the one line")
        return 2
    if arguments.status_line:
        return status_line.show()
    try:
        path = os.path.expanduser(arguments.path or _latest(arguments.session))
        receipt, evidence = _last_receipt(path) or (None, None)
    except OSError as error:
        terminal.warn(arguments.path or arguments.session or ".", error.strerror or str(error))
        return 2
    if arguments.json:
        parts = list(map(_fields, receipt.parts)) if receipt else []
        line = receipt.line() if receipt else ""
        terminal.line(json.dumps({"file": path, "line": line, "parts": parts}))
    elif receipt and evidence:
        _show(terminal, receipt, evidence)
    else:
        terminal.line(_NOTHING)
    return 0


def _latest(session: str | None) -> str:
    sessions = discovery.sessions(hosts.ALL, [], lambda _path, _problem: None)
    here = paths.join("", os.getcwd())
    if session:
        chosen = [s for s in sessions if s.name == session]
    else:
        chosen = [s for s in sessions if paths.is_within(s.cwd, here)]
        chosen = chosen or [s for s in sessions if s.cwd and paths.is_within(here, s.cwd)]
    if not chosen:
        why = "no session has this id" if session else "no session has run in this folder"
        raise OSError(f"{why}; name a transcript")
    return chosen[-1].path


def _last_receipt(path: str) -> tuple[Receipt, Evidence] | None:
    """Where the hooks looked at the session's tree, the receipt is of that tree as it is now."""
    host = discovery.host_of(path)
    archive = hosts.archive(host) if host else None
    if archive is None:
        return None
    session = archive.session(path)
    name, project = (session.name, session.cwd) if session else ("", "")
    settings, looking = config.load(project), Looking(name, project, noted=False)
    look = looking.work_trees if settings.working_tree and looking.knows_session else None
    return last_receipt(archive.read(path), settings, look, in_full=True)


def _show(terminal: Terminal, receipt: Receipt, evidence: Evidence) -> None:
    terminal.line((receipt.line(), BOLD))
    for prompt in evidence.ledger.turn.prompts[-1:]:
        terminal.line(
            (f"{_clock(prompt, '%Y-%m-%d %H:%M')}  {quoted(prompt.text, 76)}".strip(), DIM)
        )
    for part in receipt.parts:
        terminal.line()
        terminal.line((part.text, _STYLES[part.tone]), (f"  {_clock(part.step)}".rstrip(), DIM))
        for detail in part.details:
            terminal.paragraph(inert(detail, 400), "  ")


def _clock(step: Step | None, form: str = "%H:%M:%S") -> str:
    time = local_time(step.time) if step else None
    return time.strftime(form) if time else ""


def _fields(part: Part) -> dict[str, object]:
    time = local_time(part.step.time) if part.step else None
    return {
        "about": part.about,
        "text": part.text,
        "tone": part.tone,
        "time": time.isoformat(timespec="seconds") if time else None,
        "details": [inert(detail, 400) for detail in part.details],
    }
