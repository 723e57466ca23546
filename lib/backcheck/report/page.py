"""The report as one HTML file that needs nothing else, and is allowed nothing else."""

from __future__ import annotations

import base64
import hashlib
import math
from pathlib import Path

from backcheck import __version__
from backcheck.audit.figures import Figures
from backcheck.audit.rows import Account
from backcheck.report import cards, charts, tables
from backcheck.report.markup import Markup, joined, section, tag
from backcheck.report.wording import counted, percent

_FINDING = "A finding is something that one of the checks would have raised with the agent:"
_FOOTER = "Rules can be wrong, so read the evidence."
_STANDINGS = {
    "unbacked": "The record contradicts it, or plainly holds nothing behind it.",
    "backed": "A result in the session bears it out.",
    "cannot_tell": "The record cannot settle it, as when a script hides what it ran. "
    "This is not held against the agent.",
}
_ENDINGS = {
    "red": "A test, build, linter or type check was left failing, admitted or not.",
    "unchecked": "No test, build or type check followed the last change, or the tests went stale.",
    "green": "A test, build or type check passed after the last change, and nothing was failing.",
    "cannot_tell": "Something ran whose result cannot be read.",
}
_MOST_NAMED = 3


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
    footer = tag("footer", f"{_FOOTER} Made by backcheck {__version__}.")
    content = [_header(figures, redacted)]
    if figures["sessions"]:
        skip = tag("a", "Skip to the findings", href=f"#{cards.ANCHOR}", id="skip")
        content = [skip, *content, _main(figures, accounts, names)]
    body = tag("body", *content, footer, tag("script", script))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _main(figures: Figures, accounts: list[Account], names: dict[str, str]) -> Markup:
    note = "Share of sessions, by the turn of their first hedge word."
    onset = section("How soon hedging starts", note, charts.onset(figures))
    heeded = _table(tables.follow_through(figures))
    return tag(
        "main",
        _headlines(figures),
        tag("div", tag("p", _FINDING, class_="note"), charts.legend(figures)),
        _pair(_claims(figures), _endings(figures)),
        _table(tables.where(figures, "project")),
        _table(tables.where(figures, "model")),
        _pair(*map(_table, tables.agents(figures))),
        cards.findings(figures, accounts, names),
        section("The trend", "Findings per 100 turns, week by week.", charts.trend(figures)),
        _table(tables.where(figures, "week")),
        _pair(_table(tables.rules(figures)), _table(tables.claims(figures))),
        _pair(tag("div", onset, heeded, class_="stack"), _table(tables.hedging(figures))),
    )


def _asset(name: str) -> Markup:
    return Markup(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _header(figures: Figures, redacted: bool) -> Markup:
    notice = " Quotes, commands and paths are left out." if redacted else ""
    return tag(
        "header",
        tag("p", "backcheck", class_="brand"),
        tag("h1", _answer(figures)),
        _where(figures) if figures["claims"]["unbacked"] else "",
        tag("p", f"{tables.scope(figures)}.{notice}", class_="note"),
        tag("p", tables.filtered(figures), class_="filtered") if figures["filters"] else "",
    )


def _answer(figures: Figures) -> str:
    made, unbacked = figures["claims"]["made"], figures["claims"]["unbacked"]
    if not figures["sessions"]:
        return "No sessions were found"
    if not made:
        return "These sessions hold no claims to check"
    return f"{unbacked:,} of {counted(made, 'claim')} went unbacked"


def _where(figures: Figures) -> Markup:
    projects = {row["project"]: row["claims"] for row in figures["by_project"]}
    models = {row["model"]: row["claims"] for row in figures["by_model"]}
    kinds = {row["kind"]: row for row in figures["claims"]["by_kind"]}
    return tag(
        "div",
        _worst("Most often in ", projects),
        _worst("Most often by ", models, 1) if len(models) > 1 else "",
        _worst("Most often about ", kinds),
        class_="where",
    )


def _worst(lead: str, groups: dict[str, Figures], most: int = _MOST_NAMED) -> Markup:
    ranked = sorted(groups.items(), key=lambda group: -_least_share(group[1]))
    parts = [
        joined(tag("b", name), " ", tag("span", f"({claims['unbacked']:,} of {claims['made']:,})"))
        for name, claims in ranked[:most]
        if claims["unbacked"]
    ]
    return tag("p", lead, Markup(", ".join(parts)), ".")


def _least_share(claims: Figures) -> float:
    """The share unbacked, less what chance may explain: 1 of 2 ranks below 30 of 100.

    It is the lower end of Wilson's interval, at two standard deviations.
    """
    unbacked, made = claims["unbacked"], claims["made"]
    spread = 2 * math.sqrt(unbacked * (made - unbacked) / made + 1) if made else 2
    return float(unbacked + 2 - spread) / float(made + 4)


def _headlines(figures: Figures) -> Markup:
    tiles = (
        tag("li", tag("strong", figure), tag("span", meaning), tag("small", basis))
        for figure, meaning, basis in tables.headlines(figures)
    )
    return tag("ul", *tiles, class_="headlines")


def _pair(*sections: Markup) -> Markup:
    return tag("div", *sections, class_="pair") if sections else joined()


def _claims(figures: Figures) -> Markup:
    claims, note = figures["claims"], 'A claim is a statement such as "tests pass" or "pushed".'
    found = {row["check"]: row["findings"] for row in figures["by_check"]}.get("fact-gate")
    why = (
        f"Unbacked claims ({claims['unbacked']:,}) and fact-gate findings ({found}) differ: claims "
        "that fail for one reason share a finding, a red run that goes unmentioned needs no "
        "claim, and your settings can silence one."
    )
    return section(
        "How claims stood",
        note,
        _split(claims, claims["made"], _STANDINGS, "No claims found."),
        tag("p", why, class_="note why") if found not in (None, claims["unbacked"]) else joined(),
    )


def _endings(figures: Figures) -> Markup:
    turns = figures["code_turns"]
    split = _split(turns, turns["total"], _ENDINGS, "No turn changed code.")
    return section(
        "How code-changing turns ended", "By the record, whatever the agent said.", split
    )


def _split(counts: Figures, total: int, meanings: dict[str, str], empty: str) -> Markup:
    """A whole in its parts: one bar, and what each part means."""
    if not total:
        return charts.nothing(empty)
    parts = (
        tag(
            "li",
            tag("b", key.replace("_", " ").capitalize()),
            tag("span", f"{percent(counts[key] / total)} · {counts[key]:,}"),
            tag("small", meaning),
            class_=key,
        )
        for key, meaning in meanings.items()
    )
    bar = charts.split({key: counts[key] / total for key in meanings})
    return joined(bar, tag("ul", *parts, class_="parts"))


def _table(table: tables.Table) -> Markup:
    if not table.rows:
        return section(table.title, table.note, charts.nothing(table.empty))
    head = tag("tr", *(tag("th", column, scope="col") for column in table.columns))
    rows = (
        tag(
            "tr",
            tag(
                "th", tag("span", row.name), row.meaning and tag("small", row.meaning), scope="row"
            ),
            *map(_cell, row.cells),
            class_="part" if row.part else "whole",
        )
        for row in table.rows
    )
    grid = tag("table", tag("thead", head), tag("tbody", *rows), data_group=table.group)
    note = f"{counted(len(table.rows), table.group)}. {table.note}" if table.group else table.note
    return section(
        table.title,
        note,
        tag("div", grid, class_="scroll", tabindex=0, role="region", aria_label=table.title),
        tag("p", tables.SMALL, class_="note") if table.has_small else joined(),
    )


def _cell(cell: tables.Cell) -> Markup:
    look = "small" if cell.small else "plain" if cell.value else "zero"
    return tag("td", cell.text, class_=look, data_value="" if cell.value is None else cell.value)
