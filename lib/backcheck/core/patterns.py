"""Word lists, and regular expressions that cost nothing until they are used."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial


def lazy(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """`WORD = lazy(r"\\w+")`, then `WORD().search(text)`."""
    return cache(partial(re.compile, source, flags))


def words(text: str) -> frozenset[str]:
    """A word list, written as plain text."""
    return frozenset(text.split())
