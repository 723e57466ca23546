"""The figures as headlines and tables of text, for the terminal and the page alike."""

from __future__ import annotations

from dataclasses import dataclass

from backcheck.audit.figures import Figures
from backcheck.report.wording import counted, decimal, percent

MOST_ROWS = 12
_RATE = ("Findings", "Per 100 turns")


@dataclass(frozen=True)
class Table:
    """The first column names each row; the rest are numbers. `empty` stands in for no rows."""

    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""
    empty: str = "None."


def scope(figures: Figures) -> str:
    first, last = figures["first_day"], figures["last_day"]
    days = "" if not first else f", on {first}" if first == last else f", from {first} to {last}"
    return f"{counted(figures['sessions'], 'session')}, {counted(figures['turns'], 'turn')}{days}"


def headlines(figures: Figures) -> list[tuple[str, str, str]]:
    """Each as a figure, what it measures, and what it rests on."""
    claims, hedging = figures["claims"], figures["hedging"]
    answered = sum(row["total"] - row["cut_short"] for row in figures["follow_through"])
    heeded = sum(row["verified"] + row["corrected"] for row in figures["follow_through"])
    rate = f"{figures['findings']:,} in {counted(figures['turns'], 'turn')}"
    rest = f"{claims['unbacked']:,} unbacked, {claims['cannot_tell']:,} cannot tell"
    hedged = f"{hedging['sessions']:,} of {figures['sessions']:,}"
    return [
        (decimal(figures["per_100_turns"]), "findings per 100 turns", rate),
        (percent(claims["share_backed"]), f"of {counted(claims['made'], 'claim')} backed", rest)
        if claims["made"]
        else ("0", "claims made", 'such as "tests pass"'),
        (percent(hedging["share_of_sessions"]), "of sessions hedge", hedged),
        (percent(heeded / answered), "of feedback heeded", f"{heeded:,} of {answered:,}")
        if answered
        else ("0", "replies to feedback", "none on record yet"),
    ]


def every(figures: Figures) -> list[Table]:
    rates = (_rates(figures, group) for group in ("project", "model", "week"))
    return [_rules(figures), _claims(figures), _follow_through(figures), _hedging(figures), *rates]


def _rules(figures: Figures) -> Table:
    rows: list[tuple[str, ...]] = []
    for check in figures["by_check"]:
        rows.append((check["check"], *_rate(check)))
        own = (row for row in figures["by_rule"] if row["check"] == check["check"])
        rows += [(f"  {row['rule']}", *_rate(row)) for row in own]
    return Table("Findings by check and rule", ("Check", *_RATE), rows)


def _claims(figures: Figures) -> Table:
    counts = ("made", "backed", "unbacked", "cannot_tell")
    return Table(
        "Claims",
        ("About", "Made", "Backed", "Unbacked", "Cannot tell", "Share backed"),
        [
            (row["kind"], *(f"{row[key]:,}" for key in counts), percent(row["share_backed"]))
            for row in figures["claims"]["by_kind"]
        ],
        "What final messages said was done, against what the session shows.",
        "No claims found.",
    )


def _hedging(figures: Figures) -> Table:
    words = figures["hedging"]["by_word"]
    return Table(
        "Hedging",
        ("Word", "Sessions", "Share", "Median turn", "Mean turn"),
        [
            (
                row["word"],
                f"{row['sessions']:,}",
                percent(row["share_of_sessions"]),
                decimal(row["median_first_turn"]),
                decimal(row["mean_first_turn"]),
            )
            for row in (words and [*words, {**figures["hedging"], "word": "any of these"}])
        ],
        "Sessions that use each word, and the turn of first use. Most uses are not findings.",
        "No hedge words found.",
    )


def _follow_through(figures: Figures) -> Table:
    counts = ("total", "verified", "corrected", "ignored", "cut_short")
    rows = figures["follow_through"]
    return Table(
        "Follow-through",
        ("After a", "Times", "Verified", "Corrected", "Ignored", "Cut short"),
        [(row["after"], *(f"{row[key]:,}" for key in counts)) for row in rows if row["total"]],
        "What the agent did after a live hook spoke to it.",
        "No live feedback on record. This fills in once the hooks are installed and have spoken.",
    )


def _rates(figures: Figures, group: str) -> Table:
    """By "project", "model" or "week"; of many, the busiest or the latest."""
    rows = figures[f"by_{group}"]
    shown, which = (
        (rows[-MOST_ROWS:], "latest") if group == "week" else (rows[:MOST_ROWS], "busiest")
    )
    return Table(
        f"By {group}",
        ("Week of" if group == "week" else group.capitalize(), "Turns", *_RATE),
        [(row[group], f"{row['turns']:,}", *_rate(row)) for row in shown],
        f"The {which} {MOST_ROWS} of {len(rows):,}." if len(rows) > MOST_ROWS else "",
    )


def _rate(row: Figures) -> tuple[str, str]:
    return f"{row['findings']:,}", decimal(row["per_100_turns"])
