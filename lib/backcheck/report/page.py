"""The report as one HTML file that needs nothing else, and is allowed nothing else."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from backcheck import __version__
from backcheck.audit.figures import Figures
from backcheck.audit.rows import Account, Entry
from backcheck.core.model import Finding
from backcheck.report import charts, tables, wording
from backcheck.report.markup import Markup, joined, tag

_FOOTER = "A finding is what the hooks would have said. Rules can be wrong, so read the evidence."


def render(
    figures: Figures, accounts: list[Account], names: dict[str, str], *, redacted: bool
) -> str:
    style, script = _asset("page.css"), _asset("page.js")
    allowed = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=allowed),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "backcheck report"),
        tag("style", style),
    )
    details = tag("div", *map(_table, tables.every(figures)), class_="tables")
    body = tag(
        "body",
        _header(figures, redacted),
        tag("main", _overview(figures), _findings(figures, accounts, names), details),
        tag("footer", f"{_FOOTER} Made by backcheck {__version__}."),
        tag("script", script),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _asset(name: str) -> Markup:
    return Markup(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _header(figures: Figures, redacted: bool) -> Markup:
    notice = " Quotes, commands and paths are left out." if redacted else ""
    return tag(
        "header",
        tag("p", "backcheck", class_="brand"),
        tag("h1", "What the agent said, and what it did"),
        tag("p", f"{tables.scope(figures)}.{notice}", class_="note"),
    )


def _overview(figures: Figures) -> Markup:
    tiles = (
        tag("li", tag("strong", figure), tag("span", meaning), tag("small", basis))
        for figure, meaning, basis in tables.headlines(figures)
    )
    onset = "Share of sessions, by the turn of their first hedge word."
    return joined(
        tag("ul", *tiles, class_="headlines"),
        _card("The trend", "Findings per 100 turns, week by week.", charts.trend(figures)),
        tag(
            "div",
            _card("Findings by rule", "The rules that spoke most often.", charts.rules(figures)),
            _card("How soon hedging starts", onset, charts.onset(figures)),
            class_="pair",
        ),
    )


def _card(title: str, note: str, *content: Markup) -> Markup:
    return tag("section", tag("h2", title), note and tag("p", note, class_="note"), *content)


def _table(table: tables.Table) -> Markup:
    if not table.rows:
        return _card(table.title, table.note, charts.nothing(table.empty))
    head = tag("tr", *(tag("th", column, scope="col") for column in table.columns))
    rows = (
        tag(
            "tr",
            tag("th", name.strip(), scope="row"),
            *(tag("td", number) for number in numbers),
            class_="part" if name.startswith(" ") else "whole",
        )
        for name, *numbers in table.rows
    )
    grid = tag("table", tag("thead", head), tag("tbody", *rows))
    return _card(table.title, table.note, tag("div", grid, class_="scroll"))


def _findings(figures: Figures, accounts: list[Account], names: dict[str, str]) -> Markup:
    found = [
        (names[account.session.project], entry, findings)
        for account in accounts
        for entry in account.entries
        for findings in entry.faults()
    ]
    if not found:
        turns = wording.counted(figures["turns"], "turn")
        return _card("Findings", "", charts.nothing(f"No findings in {turns}."))
    found.sort(key=lambda item: -item[1].time.timestamp() if item[1].time else 0)
    return _card(
        "Findings",
        "The agent's words, and what it would be told. Newest first.",
        _filters(figures, sorted({project for project, _, _ in found}, key=str.lower)),
        tag("ol", *(_fault(*item) for item in found), id="findings"),
        tag("p", id="tally", class_="note", role="status"),
        tag("button", "Show more", id="more", type="button", hidden=""),
    )


def _filters(figures: Figures, projects: list[str]) -> Markup:
    def menu(name: str, values: list[str]) -> Markup:
        options = (tag("option", value, value=value) for value in values)
        every = tag("option", f"All {name}s", value="")
        return tag("select", every, *options, name=name, aria_label=name.capitalize())

    return tag(
        "form",
        tag("input", type="search", name="text", placeholder="Search", aria_label="Search"),
        menu("check", [row["check"] for row in figures["by_check"] if row["findings"]]),
        menu("rule", sorted(f"{row['check']}/{row['rule']}" for row in figures["by_rule"])),
        menu("project", projects),
        id="filters",
        hidden="",  # until the script shows it
    )


def _fault(project: str, entry: Entry, findings: list[Finding]) -> Markup:
    finding = findings[0]
    rule = f"{finding.check}/{finding.rule}"
    context = " · ".join(filter(None, (project, wording.minute(entry.time), entry.turn.model)))
    return tag(
        "li",
        tag("p", tag("b", rule), " ", tag("span", context), class_="context"),
        finding.quote and tag("blockquote", _with_code(finding.quote)),
        *(tag("p", _with_code(f.evidence), class_="evidence") for f in findings if f.evidence),
        entry.file and tag("p", wording.place(entry.file, entry.line), class_="place"),
        class_=finding.check,
        data_check=finding.check,
        data_rule=rule,
        data_project=project,
        data_count=len(findings),
    )


def _with_code(text: str) -> Markup:
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return joined(text)
    return joined(*(tag("code", piece) if odd % 2 else piece for odd, piece in enumerate(pieces)))
