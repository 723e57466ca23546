"""Numbers as prose writes them."""

from __future__ import annotations

from backcheck.core.patterns import words

NUMBER_WORDS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
)  # fmt: skip
# A number after one of these names a part of the work, and counts nothing.
NUMBERED = words("phase step stage batch round wave part iteration sprint milestone task")
_VALUES = {word: value for value, word in enumerate(NUMBER_WORDS)}
_MOST_DIGITS = 15


def digits(token: str) -> int | None:
    """The value of a whole number in figures. One with a leading zero is a name or a date."""
    if not token[:1].isdigit():
        return None
    bare = token.replace(",", "")
    plain = bare.isascii() and bare.isdigit() and len(bare) <= _MOST_DIGITS
    return int(bare) if plain and (bare[0] != "0" or bare == "0") else None


def number(token: str) -> int | None:
    """In figures or as a word."""
    return digits(token) if token[:1].isdigit() else _VALUES.get(token)


def numbers(tokens: list[str]) -> list[int]:
    """The numbers among these tokens, less references such as #12."""
    found = (number(t) for before, t in zip(["", *tokens], tokens) if before != "#")
    return [value for value in found if value is not None]


def tally(token: str) -> tuple[int, int] | None:
    """The part and the whole of "38/40"."""
    part, _, whole = token.partition("/")
    some, total = digits(part), digits(whole)
    return None if some is None or total is None else (some, total)
