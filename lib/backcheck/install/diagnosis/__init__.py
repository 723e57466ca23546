"""What `doctor` looks at. Each check yields lines, and a line that is not well has a fix."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Level(Enum):
    OK = "ok"
    INFO = ""
    WARN = "warn"
    FAIL = "FAIL"


class Line(NamedTuple):
    level: Level
    text: str
    fix: str = ""

    def __str__(self) -> str:
        fix = f"\n        Fix: {self.fix}" if self.fix else ""
        return f"  {self.level.value:4}  {self.text}{fix}"
