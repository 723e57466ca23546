"""Writing to a terminal or a pipe. Only this module emits escape codes."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from typing import TextIO

from backcheck.core.enums import Check
from backcheck.core.quoting import inert
from backcheck.report.wording import LONG, visible

BOLD, DIM, RED, GREEN, YELLOW, MAGENTA, CYAN = "1", "2", "31", "32", "33", "35", "36"
CHECK_COLOURS: dict[str, str] = {
    Check.FACT_GATE: RED,
    Check.HEDGE: YELLOW,
    Check.COUNT_DRIFT: CYAN,
    Check.STUCK: MAGENTA,
}
WIDEST = 100


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    # The old Windows console prints the codes as text, and sets none of these.
    capable = os.name != "nt" or any(map(os.environ.get, ("WT_SESSION", "TERM", "TERM_PROGRAM")))
    return capable and _is_terminal(stream)


class Terminal:
    """Every piece of text is made visible on its way out, whoever wrote it."""

    def __init__(self) -> None:
        self._colour = _wants_colour(sys.stdout)
        self._progress = 0  # characters on the progress line
        self._warned: set[tuple[str, str]] = set()
        self.width = min(shutil.get_terminal_size((WIDEST, 0)).columns or WIDEST, WIDEST)

    def line(self, *pieces: str | tuple[str, str]) -> None:
        """Print pieces of text, each plain or with its style."""
        self.progress("")
        text = "".join(self._painted(*((p, "") if isinstance(p, str) else p)) for p in pieces)
        # GitHub Actions obeys a line that starts with two colons, whatever its indent.
        print(text.replace("::", ": :", 1) if text.lstrip().startswith("::") else text)

    def annotate(self, command: str) -> None:
        """Print a workflow command of our own."""
        self.progress("")
        print(visible(command))

    def paragraph(self, text: str, lead: str | tuple[str, str] = "", style: str = "") -> None:
        """Print text beside `lead`. It is wrapped on a terminal, and left whole for grep."""
        indent = len(lead if isinstance(lead, str) else lead[0])
        lines = [text]
        if sys.stdout.isatty():
            room = max(self.width - indent, 20)
            lines = textwrap.wrap(visible(text), room, break_on_hyphens=False) or lines
        for number, line in enumerate(lines):
            self.line(" " * indent if number else lead, (line, style))

    def warn(self, place: str, problem: str) -> None:
        """Say what is wrong, once."""
        if (place, problem) not in self._warned:
            self._warned.add((place, problem))
            self.progress("")
            print(f"backcheck: {inert(place, LONG)}: {inert(problem, LONG)}", file=sys.stderr)

    def progress(self, text: str) -> None:
        """Show a line that the next one replaces; an empty one clears it."""
        if (text or self._progress) and _is_terminal(sys.stderr):
            text = text[: self.width - 1]
            print(f"\r{text:{self._progress or 1}}\r", end="", file=sys.stderr, flush=True)
            self._progress = len(text)

    def _painted(self, text: str, style: str) -> str:
        text = visible(text)
        return f"\x1b[{style}m{text}\x1b[0m" if style and text and self._colour else text
