"""The figures in a terminal."""

from __future__ import annotations

import unicodedata

from backcheck.audit.figures import Figures
from backcheck.report import tables
from backcheck.report.terminal import BOLD, DIM, Terminal
from backcheck.report.wording import visible


def show_headlines(terminal: Terminal, figures: Figures) -> None:
    terminal.line((tables.scope(figures), BOLD))
    for figure, meaning, basis in tables.headlines(figures):
        terminal.line((f"{figure:>7}", BOLD), f" {meaning} ", (f"({basis})", DIM))


def show_tables(terminal: Terminal, figures: Figures) -> None:
    for table in tables.every(figures):
        _show(terminal, table)


def _show(terminal: Terminal, table: tables.Table) -> None:
    terminal.line()
    terminal.line((table.title, BOLD))
    if not table.rows:
        terminal.paragraph(table.empty, "  ", DIM)
        return
    if table.note:
        terminal.paragraph(table.note, "  ", DIM)
    widths = [max(map(_width, column)) for column in zip(table.columns, *table.rows)]
    for row in (table.columns, *table.rows):
        name = row[0] + " " * (widths[0] - _width(row[0]))
        numbers = (cell.rjust(width) for cell, width in zip(row[1:], widths[1:]))
        terminal.line(("  ".join(("", name, *numbers)), DIM if row is table.columns else ""))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in visible(text)
    )
