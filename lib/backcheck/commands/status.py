"""Show how each check stands for this work tree as it is now, and git's state."""

from __future__ import annotations

import argparse
import json
import os
import time

from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.model import History
from backcheck.core.quoting import inert
from backcheck.core.settings import Settings
from backcheck.evidence.check_rows import CheckRow
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.receipt import NO_CHECK
from backcheck.evidence.runs import State
from backcheck.hook.looking import Looking
from backcheck.report.terminal import DIM, GREEN, RED, YELLOW, Terminal
from backcheck.repository import root_of
from backcheck.store import config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SECONDS = 60  # that a command may spend on looking
_STYLES = {State.PASSED: GREEN, State.FAILED: RED}
_MOST_NAMED = 3
_PROBLEMS = {
    "look-no-git": "git is missing, or will not read this repository",
    "look-too-slow": "too many files differ from git's index; commit or ignore them",
    "look-damaged-store": "the store of results cannot be read or written; see `backcheck doctor`",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 1 if a check has failed, or a kind in `require` has not passed; "
        "2 outside a repository."
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--markdown", action="store_true", help="print a table for a pull request")


def run(arguments: argparse.Namespace) -> int:
    terminal, (root, settings) = Terminal(), this_project()
    looking = Looking("", root, noted=False, seconds=SECONDS)
    ledger = Ledger(History(()), settings, looking.work_trees)
    if not ledger.trees:
        raise OSError(_PROBLEMS[looking.problem])
    checks = [_fields(row, root) for row in ledger.all_checks]
    unmet = [kind for kind in settings.require if not _has_passed(ledger, kind)]
    git = _git_fields(ledger)
    if arguments.json:
        terminal.line(json.dumps({"root": root, "checks": checks, "unmet": unmet, "git": git}))
    elif arguments.markdown:
        _print_table(terminal, checks, unmet, git)
    else:
        _show(terminal, checks, unmet, git)
    return int(bool(unmet) or any(check["state"] == State.FAILED for check in checks))


def this_project() -> tuple[str, Settings]:
    """The work tree around the working folder, and its settings. A broken config is an error."""
    root = root_of(paths.join("", os.getcwd()))
    if not root:
        raise OSError("this folder is not in a git repository")

    def refuse(problem: Any) -> None:
        if problem.key in ("", "require"):
            raise OSError(f"{problem.path}: {problem.key} {problem.text}".replace(":  ", ": "))

    return root, config.load(root, refuse)


def _has_passed(ledger: Ledger, kind: Kind) -> bool:
    row = ledger.worst(kind)
    return row is not None and row.state == State.PASSED


def _fields(row: CheckRow, root: str) -> dict[str, Any]:
    past = row.past
    return {
        "kind": row.kind,
        "state": row.state,
        "text": row.words,
        "command": inert(past.command, 200),
        "folder": inert(paths.relative(past.folder, root), 200),
        "part": past.is_part,
        "passed": past.run.passed,
        "failed": past.run.failed,
        "skipped": past.run.skipped,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(row.step.time)),
        "seconds_ago": max(0, int(time.time() - row.step.time)),
        "changed": [inert(change.shown, 200) for change in row.changes if change.path],
    }


def _git_fields(ledger: Ledger) -> dict[str, Any]:
    tree = ledger.trees[0]
    state = tree.git
    if state is None:
        raise OSError(_PROBLEMS["look-no-git"])
    return {
        "branch": inert(state.branch),
        "commit": state.tip,
        "uncommitted": len(state.uncommitted),
        "unpushed": state.unpushed,
        "in_progress": tree.seen.operation,
        "conflict_markers": [*map(inert, tree.seen.with_conflict_markers(state.uncommitted))],
    }


def _git_words(git: dict[str, Any]) -> str:
    words = [" at ".join(filter(None, (git["branch"], git["commit"][:7]))) or "no commit yet"]
    if git["in_progress"]:
        words.append(f"{git['in_progress']} in progress")
    if git["conflict_markers"]:
        words.append("conflict marker")
    if git["uncommitted"]:
        words.append(f"{git['uncommitted']} uncommitted")
    if git["unpushed"] is not None:
        words.append(f"{git['unpushed']} not pushed" if git["unpushed"] else "pushed")
    return " · ".join(words)


def _since(check: dict[str, Any]) -> str:
    named, rest = check["changed"][:_MOST_NAMED], len(check["changed"]) - _MOST_NAMED
    return ", ".join(named) + (f" and {rest} more" if rest > 0 else "")


def _command(check: dict[str, Any]) -> str:
    return str(
        f"cd {check['folder']} && {check['command']}" if check["folder"] else check["command"]
    )


def _ago(seconds: int) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length} {unit} ago"
    return "just now"


def _show(terminal: Terminal, checks: list[Any], unmet: list[Kind], git: dict[str, Any]) -> None:
    width = max((len(check["text"]) for check in checks), default=0)
    for check in checks:
        since = f", before {_since(check)} changed" if check["changed"] else ""
        terminal.line(
            (check["text"].ljust(width), _STYLES.get(check["state"], YELLOW)),
            (f"  {inert(_command(check), 60)}, {_ago(check['seconds_ago'])}{since}", DIM),
        )
    if not checks:
        terminal.line((NO_CHECK, YELLOW))
    if unmet:
        terminal.line((f"required, and not passed: {', '.join(unmet)}", RED))
    terminal.line(_git_words(git))


def _print_table(
    terminal: Terminal, checks: list[Any], unmet: list[Kind], git: dict[str, Any]
) -> None:
    terminal.line("| Check | Result | Command | Changed since |")
    terminal.line("|---|---|---|---|")
    for check in checks:
        cells = map(_literal, (check["text"], _command(check), _since(check)))
        terminal.line(f"| {check['kind']} | {' | '.join(cells)} |")
    for kind in (kind for kind in unmet if all(check["kind"] != kind for check in checks)):
        terminal.line(f"| {kind} | required, and not passed | | |")
    if not (checks or unmet):
        terminal.line(f"| | {NO_CHECK} | | |")
    terminal.line()
    terminal.line(_literal(_git_words(git)))


def _literal(text: str) -> str:
    """Markdown in which a session's text makes no link, mention, tag or further cell."""
    return "`" + text.replace("`", "'").replace("|", "\\|") + "`" if text else ""
