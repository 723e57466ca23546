"""Replay past sessions, and report what the hooks would have said."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from backcheck.audit import selection, voting
from backcheck.audit.redaction import Redactor
from backcheck.audit.replay import Detail
from backcheck.audit.rows import Account
from backcheck.audit.scan import BAD_INPUT, Scan
from backcheck.core.quoting import code
from backcheck.report import listing, wording
from backcheck.report.listing import Format
from backcheck.report.terminal import Terminal
from backcheck.store import config

_NOTHING_CHECKED = (
    "the agent did nothing in these transcripts, so nothing was checked. "
    "From `claude -p`, it takes `--output-format stream-json --verbose`"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no findings, 1 findings, 2 bad input or an unjudged run."
    parser.set_defaults(format=Format.TEXT, refuse=parser.error)
    selection.add_arguments(parser)
    flags = {
        "findings": {
            "--doubts": "also list doubts, which never change the exit status",
            "--standing": "a gate: only what the agent did not put right, or what cannot be judged",
            "--veto": "see which findings and doubts your model strikes out; asks before it calls",
            "--yes": "with --veto, do not ask",
        },
        "output": {"--redact": "hide paths, addresses and names, for reporting a false alarm"},
    }
    for title, helps in flags.items():
        group = parser.add_argument_group(title)
        for flag, text in helps.items():
            group.add_argument(flag, action="store_true", help=text)
    output = group.add_mutually_exclusive_group()
    output.add_argument(
        "--explain",
        action="store_true",
        help="show the claims in each final message, and the evidence matched to each",
    )
    output.add_argument(
        "--json",
        dest="format",
        action="store_const",
        const=Format.JSON,
        help="print one JSON object per finding",
    )
    output.add_argument(
        "--format", choices=list(map(str, Format)), help="github prints annotations for Actions"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.yes and not arguments.veto:
        arguments.refuse("--yes only answers the question that --veto asks")
    chosen, terminal = selection.Selection.of(arguments), Terminal()
    explain = arguments.explain or arguments.redact
    singled_out = explain and bool(chosen.places)
    chosen = replace(chosen, doubts=arguments.doubts or arguments.veto or singled_out)
    scan = Scan(chosen, terminal)
    detail = Detail(
        claims=explain,
        excerpts=explain,
        messages=singled_out,
        paths=arguments.redact,
        gate=arguments.standing,
        veto=arguments.veto,
    )
    with closing(scan.accounts(detail)) as scanned:
        accounts: Iterable[Account] = map(_standing, scanned) if arguments.standing else scanned
        if arguments.veto:
            accounts = list(accounts)
            if not _may_call(terminal, accounts, arguments):
                return BAD_INPUT
            scan.failed |= not _vote(terminal, accounts)
        if arguments.redact:
            accounts = map(Redactor().without_names, accounts)
        shown = listing.show(terminal, accounts, Format(arguments.format), explain=explain)
    if arguments.format != Format.JSON:
        if shown:
            listing.show_total(terminal, shown, arguments.standing, redacted=arguments.redact)
        elif not scan.failed:
            terminal.line(chosen.why_empty())
    if arguments.standing and not (shown or scan.failed):
        terminal.warn("audit", _NOTHING_CHECKED if chosen.paths else "nothing was checked")
        return BAD_INPUT  # a gate must not open because it saw nothing
    if scan.failed:
        return BAD_INPUT
    if any(account.findings() for account in shown):
        return 1
    return BAD_INPUT if scan.unjudged else 0


def _standing(account: Account) -> Account:
    steps = (replace(s, listed=[x for x in s.listed if not x.resolved]) for s in account.steps)
    return replace(account, steps=[step for step in steps if step.listed])


def _may_call(terminal: Terminal, accounts: list[Account], arguments: argparse.Namespace) -> bool:
    if not (count := len(voting.due(accounts))):
        return True
    plan = (
        f"The veto will make {wording.counted(count, 'call')} through "
        f"{code(config.load().veto_program)}, on your account. Each sends one message and a digest "
        "of its steps to the model."
    )
    print(plan, file=sys.stderr)
    if arguments.yes:
        return True
    if not sys.stdin.isatty() or selection.STDIN in arguments.paths:
        terminal.warn("--veto", "there is no terminal to ask on; add --yes to make the calls")
        return False
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    if not (agreed := sys.stdin.readline().strip().lower() in ("y", "yes")):
        terminal.warn("--veto", "no call was made")
    return agreed


def _vote(terminal: Terminal, accounts: list[Account]) -> bool:
    """Did the model answer every call?"""
    steps, answered = voting.due(accounts), 0
    terminal.progress("Asking the model")
    for number, (step, problem) in enumerate(voting.vote(steps, config.load()), 1):
        answered += not problem
        if problem:
            terminal.warn(wording.place(step.file, step.line), f"the veto {problem}")
        terminal.progress(f"Asked the model {number:,} of {len(steps):,} times")
    terminal.progress("")
    return answered == len(steps)
