"""The page's findings: one card for each, and the controls that filter them."""

from __future__ import annotations

from backcheck import engine, hosts
from backcheck.audit.figures import UNKNOWN, Figures
from backcheck.audit.rows import Account, JudgedStep, Listed
from backcheck.core.quoting import inert
from backcheck.hosts.session import Session
from backcheck.report import charts, wording
from backcheck.report.markup import Markup, joined, lines, section, tag

ANCHOR = "to-findings"


def findings(figures: Figures, accounts: list[Account], names: dict[str, str]) -> Markup:
    found = [(account.session, *pair) for account in accounts for pair in account.listed()]
    if not found:
        turns = wording.counted(figures["turns"], "turn")
        none = charts.nothing(f"No findings in {turns}.")
        return section("Findings", "", none, id=ANCHOR, tabindex=-1)
    found.sort(key=lambda item: -item[1].time.timestamp() if item[1].time else 0)
    meanings = engine.rules()
    facets = [
        {
            "check": listed.finding.check,
            "rule": listed.rule,
            "project": names[session.project],
            "model": step.turn.model or UNKNOWN,
            **({"agent": hosts.TITLES[session.host]} if len(figures["by_host"]) > 1 else {}),
        }
        for session, step, listed in found
    ]
    cards = (
        _card(session, step, listed, facet, meanings.get(listed.rule, ""))
        for (session, step, listed), facet in zip(found, facets)
    )
    return section(
        "Findings",
        "The agent's words, and what it would be told. Newest first.",
        _filters(facets),
        tag("p", id="tally", class_="note", role="status"),
        tag("ol", *cards, id="findings"),
        tag("button", "Show more", id="more", type="button", hidden=""),
        id=ANCHOR,
        tabindex=-1,
    )


def _filters(facets: list[dict[str, str]]) -> Markup:
    def menu(name: str) -> Markup:
        values = sorted({facet[name] for facet in facets}, key=str.lower)
        options = (tag("option", value, value=value) for value in values)
        every = tag("option", f"All {name}s", value="")
        return tag("select", every, *options, name=name, aria_label=name.capitalize())

    return tag(
        "form",
        tag("input", type="search", name="text", placeholder="Search", aria_label="Search"),
        *map(menu, facets[0]),
        tag("button", "Clear", id="clear", type="button"),
        id="filters",
        autocomplete="off",  # the address holds the filters, and the browser must not disagree
        hidden="",  # until the script shows it
    )


def _card(
    session: Session, step: JudgedStep, listed: Listed, facets: dict[str, str], meaning: str
) -> Markup:
    finding = listed.finding
    when, name = wording.minute(step.time), f"session {inert(session.name)}"
    about = (facets["project"], facets.get("agent"), step.turn.model, when, name)
    return tag(
        "li",
        tag(
            "p",
            tag("b", listed.rule),
            tag("span", meaning, class_="meaning"),
            tag("em", "put right afterwards") if listed.resolved else "",
            tag("span", " · ".join(filter(None, about)), class_="about"),
            class_="context",
        ),
        finding.quote and tag("blockquote", _with_code(finding.quote)),
        finding.evidence and tag("p", _with_code(finding.evidence), class_="evidence"),
        step.file and _record(step, listed),
        class_=finding.check,
        **{f"data_{name}": value for name, value in facets.items()},
    )


def _record(step: JudgedStep, listed: Listed) -> Markup:
    calls = (
        joined(
            tag("h3", f"The step that decided it ({excerpt.status})"),
            tag("pre", lines(excerpt.command), class_="command"),
            excerpt.output and tag("pre", lines(excerpt.output)),
        )
        for excerpt in listed.excerpts
    )
    reasons = listed.finding.reasons
    heading = tag("h3", wording.reasons_heading(listed.finding))
    return tag(
        "details",
        tag("summary", "The record"),
        *calls,
        joined(heading, tag("pre", lines("\n".join(reasons)))) if reasons else "",
        step.message and joined(tag("h3", "The message"), tag("pre", lines(step.message))),
        tag("p", wording.place(step.file, step.line), class_="place"),
    )


def _with_code(text: str) -> Markup:
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return joined(text)
    return joined(*(tag("code", piece) if odd % 2 else piece for odd, piece in enumerate(pieces)))
