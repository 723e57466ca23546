"""Regular expressions that cost nothing until they are used."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def lazy(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """`WORD = lazy(r"\\w+")`, then `WORD().search(text)`. Compiling is most of a hook's time."""
    compiled: list[re.Pattern[str]] = []

    def pattern() -> re.Pattern[str]:
        if not compiled:
            compiled.append(re.compile(source, flags))
        return compiled[0]

    return pattern


def words(text: str) -> frozenset[str]:
    """A word list, written as plain text."""
    return frozenset(text.split())
