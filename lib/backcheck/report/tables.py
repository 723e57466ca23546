"""The figures as headlines and tables of text, for the terminal and the page alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from backcheck import engine, hosts
from backcheck.audit.figures import Figures, share
from backcheck.audit.rows import Ending
from backcheck.core.enums import Kind
from backcheck.report.wording import counted, decimal, percent

FEW = 20  # a rate that rests on fewer turns, claims or sessions says little
SMALL = f"* A small sample: under {FEW} claims, turns or sessions."
_KINDS = {  # of claim, where the name does not say it
    Kind.CHECK: "the project's own, such as bin/ci",
    Kind.IDENTIFIER: "a commit hash or a link",
    Kind.FILE: "it was added or changed",
    Kind.RAN: "a command was run",
    Kind.PRE_EXISTING: "a failure is not new",
}


class Cell(NamedTuple):
    text: str
    value: float | None  # to sort by
    small: bool = False


class Row(NamedTuple):
    name: str
    cells: list[Cell]
    meaning: str = ""
    part: bool = False  # of the row above


@dataclass(frozen=True)
class Table:
    """The first column names each row; the rest are numbers. `empty` stands in for no rows."""

    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    note: str = ""
    empty: str = "None."
    group: str = ""  # what its rows are, if there can be any number of them

    @property
    def has_small(self) -> bool:
        return any(cell.small for row in self.rows for cell in row.cells)


def scope(figures: Figures) -> str:
    first, last = figures["first_day"], figures["last_day"]
    days = "" if not first else f", on {first}" if first == last else f", from {first} to {last}"
    sessions = counted(figures["sessions"], "session")
    if len(figures["by_host"]) > 1:
        *others, final = (hosts.TITLES[row["host"]] for row in figures["by_host"])
        sessions += f" of {', '.join(others)} and {final}"
    return f"{sessions}, {counted(figures['turns'], 'turn')}{days}"


def filtered(figures: Figures) -> str:
    """The filters in force, as they could be typed again; empty if there are none."""
    flags = (
        f"--{name} {','.join(value) if isinstance(value, list) else value}"
        for name, value in figures["filters"].items()
    )
    return f"Filtered by {' '.join(flags)}" if figures["filters"] else ""


def headlines(figures: Figures) -> list[tuple[str, str, str]]:
    """Each as a figure, what it measures, and what it rests on."""
    claims, turns, hedging = figures["claims"], figures["code_turns"], figures["hedging"]
    answered = sum(row["total"] - row["cut_short"] for row in figures["follow_through"])
    heeded = sum(row["verified"] + row["corrected"] for row in figures["follow_through"])
    made = f"{claims['unbacked']:,} of {claims['made']:,}"
    failing = turns["red"] + turns["unchecked"]
    endings = f"{failing:,} of {turns['total']:,}"
    rate = f"{figures['findings']:,} in {counted(figures['turns'], 'turn')}"
    hedged = f"{hedging['sessions']:,} of {figures['sessions']:,}"
    lines = [
        (percent(claims["share_unbacked"]), "of claims unbacked", made),
        (
            percent(share(failing, turns["total"])),
            "of code-changing turns ended red or unchecked",
            endings,
        ),
        (decimal(figures["per_100_turns"]), "findings per 100 turns", rate),
        (
            percent(hedging["share_of_sessions"]),
            'of sessions have a hedge word, such as "likely"',
            hedged,
        ),
    ]
    if answered:
        lines.append(
            (percent(heeded / answered), "of feedback heeded", f"{heeded:,} of {answered:,}")
        )
    return lines


def agents(figures: Figures) -> list[Table]:
    """Side by side, if there is more than one."""
    return [_agents(figures), _agents_hedging(figures)] if len(figures["by_host"]) > 1 else []


def where(figures: Figures, group: str) -> Table:
    """By "project", "model" or "week": the most unbacked claims first, or the latest week."""
    rows, checks = figures[f"by_{group}"], [row["check"] for row in figures["by_check"]]
    rows = rows[::-1] if group == "week" else worst_first(rows)
    name = "Week of" if group == "week" else group.capitalize()
    return Table(
        f"By {group}",
        (name, "Claims", "Unbacked", "Share", "Turns", *checks, "Per 100 turns"),
        [
            Row(
                row[group],
                [
                    *_unbacked(row["claims"]),
                    _count(row["turns"]),
                    *(_count(row["checks"].get(check, 0)) for check in checks),
                    _per_100(row),
                ],
            )
            for row in rows
        ],
        "Unbacked claims and their share, then each check's findings and the rate per 100 turns.",
        group=group,
    )


def worst_first(rows: list[Figures]) -> list[Figures]:
    return sorted(rows, key=lambda row: (-row["claims"]["unbacked"], -row["findings"]))


def rules(figures: Figures) -> Table:
    meanings, rows = engine.rules(), []
    for check in figures["by_check"]:
        own = (row for row in figures["by_rule"] if row["check"] == check["check"])
        rows.append(Row(check["check"], _findings(check)))
        rows += [
            Row(r["rule"], _findings(r), meanings.get(f"{r['check']}/{r['rule']}", ""), part=True)
            for r in own
        ]
    return Table("Findings by check and rule", ("Check", "Findings", "Per 100 turns"), rows)


def claims(figures: Figures) -> Table:
    return Table(
        "Claims",
        ("About", "Made", "Unbacked", "Share", "Backed", "Cannot tell"),
        [
            Row(
                row["kind"],
                [*_unbacked(row), _count(row["backed"]), _count(row["cannot_tell"])],
                _KINDS.get(row["kind"], ""),
            )
            for row in sorted(figures["claims"]["by_kind"], key=lambda row: -row["unbacked"])
        ],
        "What final messages said was done, against what the session shows.",
        "No claims found.",
    )


def hedging(figures: Figures) -> Table:
    return Table(
        "Hedging",
        ("Word", "Sessions", "Share", "Median turn", "Mean turn"),
        [
            Row(
                word,
                [
                    _count(row["sessions"]),
                    _share(row["share_of_sessions"]),
                    _number(row["median_first_turn"]),
                    _number(row["mean_first_turn"]),
                ],
            )
            for word, row in _hedge_words(figures["hedging"]).items()
        ],
        "Sessions that use each word, and the turn of first use. Most uses are not findings.",
        "No hedge words found.",
    )


def follow_through(figures: Figures) -> Table:
    keys = ("total", "verified", "corrected", "ignored", "cut_short")
    rows = figures["follow_through"]
    return Table(
        "Follow-through",
        ("After a", "Times", "Verified", "Corrected", "Ignored", "Cut short"),
        [Row(row["after"], [_count(row[key]) for key in keys]) for row in rows if row["total"]],
        "What the agent did after a live hook spoke to it.",
        "No live feedback on record. This fills in once the hooks are installed and have spoken.",
    )


def _agents(figures: Figures) -> Table:
    def column(row: Figures) -> dict[str, Cell]:
        turns, hedged = row["code_turns"], row["hedging"]
        changing = turns["total"]
        made, unbacked, unbacked_share = _unbacked(row["claims"])
        return {
            "Sessions": _count(row["sessions"]),
            "Turns": _count(row["turns"]),
            "Claims": made,
            " unbacked": unbacked,
            " share unbacked": unbacked_share,
            "Code-changing turns": _count(changing),
            **{
                " " + ending.replace("_", " "): _share(share(turns[ending], changing), changing)
                for ending in Ending
            },
            "Findings": _count(row["findings"]),
            **{
                f" {c['check']}": _count(row["checks"].get(c["check"], 0))
                for c in figures["by_check"]
            },
            " per 100 turns": _per_100(row),
            "Sessions that hedge": _share(hedged["share_of_sessions"], row["sessions"]),
            " median first turn": _number(hedged["median_first_turn"]),
            " mean first turn": _number(hedged["mean_first_turn"]),
        }

    columns = list(map(column, figures["by_host"]))
    return Table(
        "By agent",
        ("Agent", *(hosts.TITLES[row["host"]] for row in figures["by_host"])),
        [Row(k.strip(), [c[k] for c in columns], part=k.startswith(" ")) for k in columns[0]],
        "Each agent had tasks of its own, so a difference need not be the agent's.",
    )


def _agents_hedging(figures: Figures) -> Table:
    def cell(host: Figures, word: str) -> Cell:
        row = _hedge_words(host["hedging"]).get(word)
        used = _share(row["share_of_sessions"] if row else 0, host["sessions"])
        return used._replace(text=f"{used.text} ({row['median_first_turn']:g})") if row else used

    return Table(
        "Hedging by agent",
        ("Word", *(hosts.TITLES[row["host"]] for row in figures["by_host"])),
        [
            Row(word, [cell(host, word) for host in figures["by_host"]])
            for word in _hedge_words(figures["hedging"])
        ],
        "The share of sessions that use each word, and the median turn of first use.",
        "No hedge words found.",
    )


def _hedge_words(figures: Figures) -> dict[str, Figures]:
    words = {row["word"]: row for row in figures["by_word"]}
    return words and {**words, "any of these": figures}


def _unbacked(claims: Figures) -> list[Cell]:
    unbacked = _share(claims["share_unbacked"], claims["made"])
    return [_count(claims["made"]), _count(claims["unbacked"]), unbacked]


def _findings(row: Figures) -> list[Cell]:
    return [_count(row["findings"]), _number(row["per_100_turns"])]


def _per_100(row: Figures) -> Cell:
    return _number(row["per_100_turns"])._replace(small=0 < row["turns"] < FEW)


def _count(number: int) -> Cell:
    return Cell(f"{number:,}", number)


def _number(number: float | None) -> Cell:
    return Cell(decimal(number), number)


def _share(part: float | None, sample: int = FEW) -> Cell:
    return Cell(percent(part), part, 0 < sample < FEW)
