"""Replay past sessions, and report what the hooks would have said."""

from __future__ import annotations

import argparse
import json

from backcheck.audit import selection
from backcheck.audit.scan import BAD_INPUT, Reading
from backcheck.report import listing
from backcheck.report.terminal import Terminal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no findings, 1 findings, 2 bad input."
    selection.add_arguments(parser)
    parser.add_argument(
        "--doubts", action="store_true", help="also list doubts, which never change the exit status"
    )
    output = parser.add_argument_group("output").add_mutually_exclusive_group()
    output.add_argument(
        "--explain",
        action="store_true",
        help="show the claims in each final message, and the evidence matched to each",
    )
    output.add_argument("--json", action="store_true", help="print one JSON object per finding")


def run(arguments: argparse.Namespace) -> int:
    chosen, terminal = selection.Selection.of(arguments), Terminal()
    reading, accounts = Reading(chosen, terminal), []
    for account in reading.accounts(claims=arguments.explain):
        accounts.append(account)
        if arguments.json:
            for entry in account.entries:
                for finding in entry.findings:
                    terminal.line(json.dumps(listing.fields(account, entry, finding)))
        else:
            listing.show_session(terminal, account, explain=arguments.explain)
    if accounts and not arguments.json:
        listing.show_total(terminal, accounts)
    elif not (arguments.json or reading.failed):
        terminal.line(chosen.why_empty())
    return BAD_INPUT if reading.failed else int(any(account.findings() for account in accounts))
