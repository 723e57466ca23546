"""Findings as a linter would list them."""

from __future__ import annotations

from collections import Counter

from backcheck.audit.rows import Account, Entry
from backcheck.core.enums import Check, Level, Standing
from backcheck.core.model import Finding
from backcheck.report import wording
from backcheck.report.terminal import BOLD, CHECK_COLOURS, DIM, GREEN, RED, Terminal
from backcheck.report.wording import counted

_STATE_COLOURS = {Standing.BACKED: GREEN, Standing.UNBACKED: RED}


def fields(account: Account, entry: Entry, finding: Finding) -> dict[str, object]:
    """One line of `audit --json`."""
    return {
        "file": entry.file,
        "line": entry.line,
        "uuid": entry.uuid,
        "time": entry.time.isoformat(timespec="seconds") if entry.time else None,
        "session": account.session.name,
        "project": account.session.project,
        "model": entry.turn.model,
        **finding.fields(),
        "level": finding.level,
    }


def show_session(terminal: Terminal, account: Account, *, explain: bool) -> None:
    entries = [entry for entry in account.entries if explain or entry.findings]
    if not entries:
        return
    session = account.session
    terminal.line((session.project or "(no folder)", BOLD), (f"  session {session.name}", DIM))
    for entry in entries:
        if explain and entry.opening:
            _show_claims(terminal, entry)
        for findings in entry.faults():
            _show_fault(terminal, entry, findings, explain)
    terminal.line()


def show_total(terminal: Terminal, accounts: list[Account]) -> None:
    checks = Counter(finding.check for account in accounts for _, finding in account.findings())
    turns = counted(sum(len(account.turns) for account in accounts), "turn")
    read = f" in {counted(len(accounts), 'session')} ({turns})"
    if not checks:
        terminal.line(("No findings", GREEN), read + ".")
        return
    parts = ", ".join(f"{checks[check]:,} {check}" for check in Check if checks[check])
    terminal.line((counted(sum(checks.values()), "finding"), BOLD), f"{read}: {parts}.")


def _show_heading(terminal: Terminal, entry: Entry, title: tuple[str, str]) -> None:
    place = wording.place(entry.file, entry.line)
    terminal.line(f"  {wording.minute(entry.time)}  ", title, "  ", (place, DIM))


def _show_fault(terminal: Terminal, entry: Entry, findings: list[Finding], explain: bool) -> None:
    first = findings[0]
    doubt = " (doubt)" if first.level == Level.DOUBT else ""
    _show_heading(
        terminal, entry, (f"{first.check}/{first.rule}{doubt}", CHECK_COLOURS[first.check])
    )
    terminal.paragraph(
        first.quote if first.check == Check.STUCK else f'"{first.quote}"', "    ", BOLD
    )
    for finding in findings:
        terminal.paragraph(finding.evidence, "    ")
        for reason in finding.reasons if explain else ():
            terminal.paragraph(reason, "    - ", DIM)


def _show_claims(terminal: Terminal, entry: Entry) -> None:
    claims = counted(len(entry.claims), "claim") if entry.claims else "no claims"
    _show_heading(terminal, entry, (f"message, {claims}", ""))
    terminal.paragraph(entry.opening, "    > ", DIM)
    for claim in entry.claims:
        state = (f"    {claim.state:13}", _STATE_COLOURS.get(claim.state, DIM))
        terminal.paragraph(f'{claim.kind}: "{claim.quote}"', state)
        if claim.evidence:
            terminal.paragraph(claim.evidence, " " * len(state[0]))
