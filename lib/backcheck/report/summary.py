"""The figures in a terminal."""

from __future__ import annotations

import unicodedata
from dataclasses import replace

from backcheck.audit.figures import Figures
from backcheck.core.quoting import inert
from backcheck.report import tables
from backcheck.report.terminal import BOLD, DIM, Terminal

MOST_ROWS, NAME_CHARS = 12, 26


def show_headlines(terminal: Terminal, figures: Figures) -> None:
    terminal.line((tables.scope(figures), BOLD))
    if figures["filters"]:
        terminal.line(tables.filtered(figures))
    for figure, meaning, basis in tables.headlines(figures):
        terminal.line((f"{figure:>7}", BOLD), f" {meaning} ", (f"({basis})", DIM))


def show_tables(terminal: Terminal, figures: Figures) -> None:
    details = (tables.rules, tables.claims, tables.follow_through, tables.hedging)
    groups = (_narrowed(tables.where(figures, group)) for group in ("project", "model", "week"))
    for table in (*tables.agents(figures), *(table(figures) for table in details), *groups):
        _show(terminal, table)


def _narrowed(table: tables.Table) -> tables.Table:
    """To fit 100 columns, it does without the number of claims."""
    name, _, *columns, _ = table.columns
    rows = [row._replace(cells=row.cells[1:]) for row in table.rows]
    return replace(table, columns=(name, *columns, "Per 100"), rows=rows)


def _show(terminal: Terminal, table: tables.Table) -> None:
    terminal.line()
    terminal.line((table.title, BOLD))
    if not table.rows:
        terminal.paragraph(table.empty, "  ", DIM)
        return
    if table.note:
        terminal.paragraph(table.note, "  ", DIM)
    rows = table.rows[:MOST_ROWS] if table.group else table.rows
    marked = {index for row in rows for index, cell in enumerate(row.cells) if cell.small}
    head = [table.columns[0], *(t + " " * (i in marked) for i, t in enumerate(table.columns[1:]))]
    lines = [head, *(_texts(row, marked) for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*lines)]
    for line, meaning in zip(lines, ("", *(row.meaning for row in rows))):
        name = line[0] + " " * (widths[0] - _width(line[0]))
        numbers = (cell.rjust(width) for cell, width in zip(line[1:], widths[1:]))
        text = "  ".join(("", name, *numbers)).rstrip()
        terminal.line((text, DIM if line is head else ""), (meaning and f"  {meaning}", DIM))
    notes = [tables.SMALL] if marked else []
    if more := len(table.rows) - len(rows):
        notes.append(f"--html and --json have the other {more:,}.")
    if notes:
        terminal.paragraph(" ".join(notes), "  ", DIM)


def _texts(row: tables.Row, marked: set[int]) -> list[str]:
    cells = (c.text + ("*" if c.small else " " * (i in marked)) for i, c in enumerate(row.cells))
    # A project's name ends in what tells it from the rest.
    name = row.name if len(row.name) <= NAME_CHARS else "..." + row.name[3 - NAME_CHARS :]
    return ["  " * row.part + inert(name), *cells]


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )
