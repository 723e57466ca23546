"""Sum up past sessions: claims, findings, hedging and follow-through."""

from __future__ import annotations

import argparse
import json
import os

from backcheck.audit import figures, selection
from backcheck.audit.redaction import Redactor
from backcheck.audit.replay import Detail
from backcheck.audit.scan import BAD_INPUT, Scan
from backcheck.report import page, summary
from backcheck.report.terminal import Terminal
from backcheck.store import files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0, or 2 for bad input."
    selection.add_arguments(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    output.add_argument(
        "--html", type=_page_path, metavar="FILE", help="write a page with charts and the findings"
    )
    output.add_argument(
        "--redact", action="store_true", help="leave out quotes, commands and paths, for sharing"
    )


def run(arguments: argparse.Namespace) -> int:
    chosen, terminal = selection.Selection.of(arguments), Terminal()
    scan, filters = Scan(chosen, terminal), chosen.filters()
    in_full = bool(arguments.html) and not arguments.redact
    accounts = list(
        scan.accounts(Detail(claims=True, habits=True, excerpts=in_full, messages=in_full))
    )
    if scan.failed and not accounts:
        return BAD_INPUT
    if arguments.html and not accounts and (filters or os.path.exists(arguments.html)):
        terminal.warn(arguments.html, f"not written. {chosen.why_empty()}")
        return BAD_INPUT
    if arguments.redact:
        accounts = list(map(Redactor().without_text, accounts))
        filters.update({"project": "(left out)"} if chosen.project else {})
    names = figures.project_names(accounts)
    totals = {"filters": filters, **figures.summarise(accounts, chosen.checks, names)}
    if arguments.html:  # first, so that a closed pipe cannot cost the page
        text = page.render(totals, accounts, names, redacted=arguments.redact)
        try:
            files.write_atomic(os.path.realpath(arguments.html), text.encode())
        except OSError as error:
            terminal.warn(arguments.html, f"could not write the page: {error.strerror}")
            return BAD_INPUT
    if arguments.json:
        print(json.dumps(figures.rounded(totals), indent=2))
    else:
        _show(terminal, totals, arguments.html, chosen.why_empty())
    return BAD_INPUT if scan.failed else 0


def _show(terminal: Terminal, totals: figures.Figures, written: str | None, why_empty: str) -> None:
    if totals["sessions"]:
        summary.show_headlines(terminal, totals)
    else:
        terminal.line(why_empty)
    if written:
        terminal.line(f"Wrote {os.path.abspath(written)}")
    elif totals["sessions"]:
        summary.show_tables(terminal, totals)


def _page_path(text: str) -> str:
    """Refuse at once what would fail, or do harm, after a long read."""
    path = os.path.expanduser(text)
    if path.lower().endswith(".jsonl"):
        problem = "looks like a transcript; name the page first, as in --html report.html"
    elif not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        problem = "is not a file; name one, as in --html report.html"
    elif not os.path.isdir(os.path.dirname(path) or "."):
        problem = "is in a folder that does not exist"
    else:
        return path
    raise argparse.ArgumentTypeError(f"{text!r} {problem}")
