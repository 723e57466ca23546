"""How text, numbers and places are written, wherever they are shown."""

from __future__ import annotations

import re
from datetime import datetime

from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.core.quoting import inert
from backcheck.store import folders

# Control codes, line separators, direction overrides and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
NOTHING = "-"
LONG = 1000  # characters, for text that should be shown whole


def visible(text: str) -> str:
    """Spell out the characters that would act on a display instead of showing in it."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def decimal(number: float | None) -> str:
    if number is None:
        return NOTHING
    return "<0.1" if 0 < number < 0.05 else f"{number:,.1f}"


def percent(share: float | None) -> str:
    """Never rounds to none or to all."""
    if share is None:
        return NOTHING
    if 0 < share < 0.0995:
        return f"{decimal(100 * share)}%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def reasons_heading(finding: Finding) -> str:
    return (
        "What weighed most, for (+) and against (-)" if finding.check == Check.HEDGE else "Caveats"
    )


def minute(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if time else "undated"


def place(file: str, line: int) -> str:
    return f"{inert(folders.with_tilde(file), LONG)}:{line}" if file else f"line {line}"
