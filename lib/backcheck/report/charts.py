"""Inline SVG charts. Widths are percentages, so that text keeps its size on any screen."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate

from backcheck.audit.figures import UNKNOWN, Figures
from backcheck.core.enums import Check
from backcheck.report.markup import Markup, joined, tag
from backcheck.report.tables import FEW
from backcheck.report.wording import counted, decimal, percent

MOST_WEEKS = 52
_TOP, _FLOOR, _HEIGHT = 20, 190, 214  # pixels
_BAR_HEIGHT = 22
_MOST_LABELS, _MOST_FIGURES = 4, 10  # that fit across a phone
_CATCHES = {
    Check.FACT_GATE: "unbacked claims",
    Check.HEDGE: "unchecked guesses",
    Check.COUNT_DRIFT: "wrong counts",
    Check.STUCK: "loops",
}
_TURN_BANDS = ((1, 1), (2, 2), (3, 3), (4, 5), (6, 10), (11, 20), (21, math.inf))


@dataclass(frozen=True)
class Column:
    label: str
    parts: dict[str, float]  # by style, from the bottom up
    figure: str = ""
    tip: str = ""
    faint: bool = False

    @property
    def total(self) -> float:
        return sum(self.parts.values())


def trend(figures: Figures) -> Markup:
    weeks = {row["week"]: row for row in figures["by_week"] if row["week"] != UNKNOWN}
    if not weeks:
        return nothing("No dated turns to chart.")
    first, last = date.fromisoformat(min(weeks)), date.fromisoformat(max(weeks))
    count = min((last - first).days // 7 + 1, MOST_WEEKS)
    mondays = [last - timedelta(weeks=back) for back in reversed(range(count))]
    spacing = math.ceil(count / _MOST_LABELS)
    fade = any(row["turns"] >= FEW for row in weeks.values())
    columns = []
    for index, monday in enumerate(mondays):
        label = f"{monday:%b %Y}" if spacing > 6 else f"{monday.day} {monday:%b}"
        has_room = index % spacing == spacing // 2 and index + spacing // 3 < count
        label = label if has_room else ""
        columns.append(_week(monday, weeks.get(monday.isoformat()), label, fade))
    keys = []
    if any(column.faint and column.total for column in columns):
        keys.append(tag("li", f"pale: under {FEW} turns, and ↑ if off the scale", class_="pale"))
    return joined(_columns(columns, "Findings per 100 turns, week by week"), legend(figures, *keys))


def legend(figures: Figures, *more: Markup) -> Markup:
    checks = (row["check"] for row in figures["by_check"])
    keys = (tag("li", tag("b", check), f" {_CATCHES[check]}", class_=check) for check in checks)
    return tag("ul", *keys, *more, class_="legend")


def split(shares: dict[str, float]) -> Markup:
    """One bar, in parts by style."""
    starts = accumulate(shares.values(), initial=0.0)
    marks = [
        tag("rect", x=f"{start:.2%}", width=f"{share:.2%}", height=_BAR_HEIGHT, class_=style)
        for start, (style, share) in zip(starts, shares.items())
    ]
    parts = (f"{style.replace('_', ' ')} {percent(share)}" for style, share in shares.items())
    return _svg(marks, _BAR_HEIGHT, ", ".join(parts))


def onset(figures: Figures) -> Markup:
    firsts = figures["hedging"]["by_first_turn"]
    if not firsts:
        return nothing("No hedge words found.")
    columns = []
    for low, high in _TURN_BANDS:
        label = f"{low}" if low == high else f"{low}+" if high == math.inf else f"{low}–{high}"
        sessions = sum(row["sessions"] for row in firsts if low <= row["turn"] <= high)
        share = sessions / figures["sessions"]
        tip = f"Turn {label}: {counted(sessions, 'session')}"
        columns.append(Column(label, {"hedge": 100 * share}, percent(share) if share else "", tip))
    return _columns(columns, "Share of sessions by the turn of their first hedge word", "%")


def nothing(reason: str) -> Markup:
    return tag("p", reason, class_="nothing")


def _week(monday: date, row: Figures | None, label: str, fade: bool) -> Column:
    if not (row and row["turns"]):
        return Column(label, {})
    parts = {str(check): 100 * row["checks"].get(check, 0) / row["turns"] for check in Check}
    counts = f"{counted(row['findings'], 'finding')} in {counted(row['turns'], 'turn')}"
    faint = fade and row["turns"] < FEW
    return Column(label, parts, decimal(row["per_100_turns"]), f"Week of {monday}: {counts}", faint)


def _columns(columns: list[Column], description: str, unit: str = "") -> Markup:
    # Faint columns do not set the scale: one finding in two turns would flatten the rest.
    tallest = max((c.total for c in columns if not c.faint), default=0)
    tallest = tallest or max(c.total for c in columns) or 1
    step = _round_step(tallest / 4)
    lines = math.ceil(tallest / step)
    marks = []
    for line in range(lines + 1):
        y = round(_FLOOR - (_FLOOR - _TOP) * line / lines)
        marks.append(tag("line", x1=0, x2="100%", y1=y, y2=y))
        marks.append(tag("text", f"{line * step:g}{unit}", x=-8, y=y + 4, class_="end"))
    marks += [_column(c, index, len(columns), step * lines) for index, c in enumerate(columns)]
    return tag("div", _svg(marks, _HEIGHT, description), class_="axis")


def _column(column: Column, index: int, count: int, ceiling: float) -> Markup:
    middle, width = 100 * (index + 0.5) / count, min(72 / count, 11)
    across = {"x": f"{middle - width / 2:.2f}%", "width": f"{width:.2f}%"}
    scale = (_FLOOR - _TOP) / max(ceiling, column.total)
    bars, y = [], float(_FLOOR)
    for style, value in column.parts.items():
        if height := value * scale:
            y -= height
            bars.append(tag("rect", **across, y=f"{y:.1f}", height=f"{height:.1f}", class_=style))
    if column.parts and not bars:  # a zero, which is not the same as no sessions
        bars.append(tag("rect", **across, y=y - 2, height=2, class_="zero"))
    figure = column.figure if count <= _MOST_FIGURES else ""
    if column.total > ceiling:
        figure += "↑"
    return tag(
        "g",
        tag("title", column.tip),
        tag("g", *bars, class_="pale" if column.faint else "solid"),
        tag("text", figure, x=f"{middle:.2f}%", y=f"{y - 6:.1f}", class_="middle strong"),
        tag("text", column.label, x=f"{middle:.2f}%", y=_FLOOR + 19, class_="middle"),
    )


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _svg(marks: list[Markup], height: int, description: str) -> Markup:
    return tag("svg", *marks, width="100%", height=height, role="img", aria_label=description)
