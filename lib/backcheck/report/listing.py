"""Findings as a linter would list them: for people, for programs, or for GitHub Actions."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable

from backcheck import __version__, hosts
from backcheck.audit.rows import Account, Excerpt, JudgedStep, Listed, Vote
from backcheck.audit.selection import STDIN
from backcheck.core.enums import Check, Level, Name, Standing
from backcheck.core.quoting import inert, quoted
from backcheck.report import wording
from backcheck.report.terminal import BOLD, CHECK_COLOURS, DIM, GREEN, RED, Terminal
from backcheck.report.wording import LONG, counted

_STANDING_COLOURS = {Standing.BACKED: GREEN, Standing.UNBACKED: RED}
_VOTES = {Vote.STRUCK: "struck out", Vote.UPHELD: "upheld", Vote.NO_ANSWER: "not voted on"}


class Format(Name):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def show(
    terminal: Terminal, accounts: Iterable[Account], form: Format, *, explain: bool
) -> list[Account]:
    """Print each as it comes, and return them all."""
    shown = []
    for account in accounts:
        shown.append(account)
        if form == Format.TEXT:
            _show_session(terminal, account, explain=explain)
            continue
        for step, listed in account.listed():
            if form == Format.JSON:
                terminal.line(_json(account, step, listed))
            else:
                terminal.annotate(_annotation(step, listed))
    return shown


def show_total(
    terminal: Terminal, accounts: list[Account], standing: bool, *, redacted: bool
) -> None:
    every = [listed for account in accounts for _, listed in account.listed()]
    checks = Counter(listed.finding.check for listed in every if listed.counts)
    noun = "standing finding" if standing else "finding"
    turns = counted(sum(len(account.turns) for account in accounts), "turn")
    rest = f" in {counted(len(accounts), 'session')} ({turns})"
    if checks:
        rest += ": " + ", ".join(f"{checks[check]:,} {check}" for check in Check if checks[check])
    rest += "."
    if resolved := sum(listed.counts and listed.resolved for listed in every):
        rest += f" The agent put {resolved:,} right."
    if doubts := sum(listed.finding.level == Level.DOUBT for listed in every):
        rest += f" Also {counted(doubts, 'doubt')}."
    total = sum(checks.values())
    if unjudged := sum(bool(account.unjudged) for account in accounts):
        rest += f" {counted(unjudged, 'session')} could not be judged in full."
    headline = counted(total, noun) if total else f"No {noun}s"
    terminal.line((headline, BOLD if total or unjudged else GREEN), rest)
    _show_votes(terminal, every)
    if redacted:
        agents = ", ".join(sorted({hosts.TITLES[account.session.host] for account in accounts}))
        terminal.line(f"backcheck {__version__} on {sys.platform}, reading {agents}.")
        terminal.line("The agent's words are kept, so read them before you share this.")


def _show_votes(terminal: Terminal, every: list[Listed]) -> None:
    for level, what in ((Level.SURE, "finding"), (Level.DOUBT, "doubt")):
        if votes := [x.vote for x in every if x.finding.level == level and x.vote]:
            struck = f"{votes.count(Vote.STRUCK):,} of {counted(len(votes), what)}"
            missing = votes.count(Vote.NO_ANSWER)
            rest = f", and gave no answer on {missing:,}" if missing else ""
            terminal.line(f"The veto struck out {struck}{rest}.")


def _json(account: Account, step: JudgedStep, listed: Listed) -> str:
    fields = {
        "file": step.file,
        "line": step.line,
        "uuid": inert(step.uuid),
        "time": step.time.isoformat(timespec="seconds") if step.time else None,
        "host": account.session.host,
        "session": inert(account.session.name, LONG),
        "project": inert(account.session.project, LONG),
        "model": step.turn.model,
        **listed.finding.fields(),
        "level": listed.finding.level,
        "resolved": listed.resolved,
    }
    text = json.dumps({**fields, "veto": listed.vote} if listed.vote else fields)
    return text.replace("##", r"#\u0023")  # `file` is exact, and must not command a CI runner


def _annotation(step: JudgedStep, listed: Listed) -> str:
    """A workflow command. Its text is one line already, so only these marks can end a part."""

    def escaped(text: str, marks: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in marks else c for c in text)

    finding = listed.finding
    parts = {"title": f"backcheck: {_title(listed)}"}
    if step.file not in ("", STDIN):
        parts.update(file=inert(step.file, LONG), line=str(step.line))
    said = finding.quote and finding.check != Check.STUCK
    text = f"The agent wrote {_words(listed)}, but " * bool(said) + finding.evidence
    properties = ",".join(f"{name}={escaped(value, '%:,')}" for name, value in parts.items())
    return f"::{'error' if listed.counts else 'notice'} {properties}::{escaped(text, '%')}."


def _title(listed: Listed) -> str:
    notes = ["doubt"] * (listed.finding.level == Level.DOUBT) + ["put right"] * listed.resolved
    notes += [_VOTES[listed.vote]] if listed.vote else []
    return f"{listed.rule} ({', '.join(notes)})" if notes else listed.rule


def _words(listed: Listed) -> str:
    finding = listed.finding
    return quoted(finding.quote, LONG) if finding.check != Check.STUCK else finding.quote


def _show_session(terminal: Terminal, account: Account, *, explain: bool) -> None:
    steps = [step for step in account.steps if step.listed or (explain and step.message)]
    if not steps:
        return
    session = account.session
    agent = "" if session.host == hosts.DEFAULT else f"{hosts.TITLES[session.host]} "
    project = inert(session.project, LONG) or "(no folder)"
    terminal.line((project, BOLD), (f"  {agent}session {inert(session.name)}", DIM))
    for step in steps:
        if explain and (step.message or step.claims):
            _show_claims(terminal, step)
        faults: dict[tuple[str, str], list[Listed]] = {}
        for listed in step.listed:
            faults.setdefault((_title(listed), listed.finding.quote), []).append(listed)
        for same in faults.values():
            _show_fault(terminal, step, same, explain=explain)
    terminal.line()


def _show_heading(terminal: Terminal, step: JudgedStep, title: tuple[str, str]) -> None:
    place = wording.place(step.file, step.line)
    terminal.line(f"  {wording.minute(step.time)}  ", title, "  ", (place, DIM))


def _show_fault(terminal: Terminal, step: JudgedStep, same: list[Listed], *, explain: bool) -> None:
    """`same` are of one rule, on the same words."""
    first = same[0]
    colour = CHECK_COLOURS[first.finding.check] if first.counts else DIM
    _show_heading(terminal, step, (_title(first), colour))
    if first.finding.quote:
        terminal.paragraph(_words(first), "    ", BOLD)
    for listed in same:
        terminal.paragraph(listed.finding.evidence, "    ")
        if explain and listed.finding.reasons:
            terminal.line((f"    {wording.reasons_heading(listed.finding).lower()}:", DIM))
            for reason in listed.finding.reasons:
                terminal.paragraph(reason, "      ", DIM)
    for excerpt in dict.fromkeys(e for listed in same for e in listed.excerpts):
        _show_excerpt(terminal, excerpt)


def _show_excerpt(terminal: Terminal, excerpt: Excerpt) -> None:
    for lead, text in (("$", excerpt.command), ("|", excerpt.output), ("=", excerpt.status)):
        for line in text.splitlines():
            terminal.line((f"    {lead} {line}".rstrip(), DIM))


def _show_claims(terminal: Terminal, step: JudgedStep) -> None:
    claims = counted(len(step.claims), "claim") if step.claims else "no claims"
    _show_heading(terminal, step, (f"message, {claims}", ""))
    for line in step.message.splitlines():
        terminal.paragraph(line, "    > ", DIM)
    for claim in step.claims:
        standing = (f"    {claim.standing:13}", _STANDING_COLOURS.get(claim.standing, DIM))
        terminal.paragraph(f"{claim.kind}: {quoted(claim.quote, LONG)}", standing)
        if claim.evidence:
            terminal.paragraph(claim.evidence, " " * len(standing[0]))
