"""Show what the last turn changed, ran and shipped."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterator
from itertools import islice

from backcheck import engine, hosts
from backcheck.audit.rows import local_time
from backcheck.core import limits, paths
from backcheck.core.enums import Check, Level
from backcheck.core.model import Call, Finding, History, Reply, Step, this_turn
from backcheck.core.quoting import inert, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.receipt import WIDTH, Part, Receipt, Tone, is_due
from backcheck.hook.looking import Looking
from backcheck.hosts import discovery
from backcheck.hosts.fields import object_at, parse_row, text_at
from backcheck.prose.statements import Statements
from backcheck.report.terminal import BOLD, DIM, RED, YELLOW, Terminal
from backcheck.store import config, log

_STYLES = {Tone.BAD: RED, Tone.UNSETTLED: YELLOW, Tone.FINE: ""}
_NOTHING = "No recent turn of this session changed code, ran a check, committed or pushed."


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
        _status_line()
        return 0
    try:
        path = os.path.expanduser(arguments.path or _latest(arguments.session))
        receipt, evidence = _last_receipt(path, in_full=True) or (None, None)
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


def _status_line() -> None:
    """A session that has no transcript yet is no error here, and gets an empty line."""
    columns = os.environ.get("COLUMNS", "")
    try:
        given = sys.stdin.buffer.read(limits.PAYLOAD_BYTES) if sys.stdin else b""
        fields = parse_row(given.strip()) or {}
        project = text_at(object_at(fields, "workspace"), "project_dir")
        found = _last_receipt(
            text_at(fields, "transcript_path"), project, text_at(fields, "session_id")
        )
    except OSError:
        return
    if found:
        # The host keeps a margin on each side, and reads UTF-8 whatever the locale.
        line = found[0].line(int(columns) - 4 if columns.isdecimal() else WIDTH)
        sys.stdout.buffer.write(f"{line}\n".encode())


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


def _last_receipt(
    path: str, project: str = "", live: str = "", *, in_full: bool = False
) -> tuple[Receipt, Evidence] | None:
    """Of the latest turn that changed code, shipped or ran a check; `live` is its session's id."""
    host = discovery.host_of(path)
    if host is None:
        return None
    archive = hosts.archive(host)
    session = archive.session(path)
    project = project or (session.cwd if session else "")
    settings = config.load(project)
    looking = Looking(live or (session.name if session else ""), project, noted=False)
    look = looking.work_trees if settings.working_tree and (live or looking.knows_session) else None
    for history in _turns(archive.read(path)):
        evidence = Evidence(history, settings, look=look)
        ledger = evidence.ledger.in_full if in_full else evidence.ledger
        if is_due(ledger) or any(effects.runs for effects in ledger.turn.effects):
            return Receipt(ledger, list(_doubts(evidence))), evidence
    return None


def _turns(history: History) -> Iterator[History]:
    """The history at the end of each recent turn, newest first."""
    passed = 0
    while passed < limits.STEPS:
        rest = History(islice(history, passed, None))
        length = sum(1 for _ in islice(this_turn(rest), limits.STEPS))
        if not length:
            return
        yield rest
        passed += length


def _doubts(evidence: Evidence) -> Iterator[Finding]:
    reply = next(
        (step for step in evidence.ledger.turn.steps if isinstance(step, (Reply, Call))), None
    )
    if isinstance(reply, Reply) and reply.final is not False:
        said = Statements(reply.text, evidence.settings.hedge_phrases)
        findings = engine.review(said, evidence.before(reply), log.fault).findings
        yield from (f for f in findings if f.level == Level.DOUBT and f.check != Check.HEDGE)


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
