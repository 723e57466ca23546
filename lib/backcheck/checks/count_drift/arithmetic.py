"""Arithmetic inside one sentence: a percentage, and a written sum."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift.counts import MEASURES, drift, is_exact, is_slip
from backcheck.core import limits
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import Message
from backcheck.prose.numbers import digits

_OPERATORS = words("- − – × x / ÷ ^ ~ ≈ $ # % + =")
_NOT_A_LEVEL = _OPERATORS | words("by up down about around roughly nearly over under > <")
_LONGEST_LABEL = 3  # words beside a number


def findings(message: Message) -> Iterator[Finding]:
    for sentence in message.sentences:
        tokens = sentence.tokens if any(sign in sentence.text for sign in _RULES) else []
        for at, token in enumerate(tokens if len(tokens) <= limits.SENTENCE_TOKENS else ()):
            if token in _RULES and at and (evidence := _RULES[token][1](tokens, at)):
                yield from drift(_RULES[token][0], sentence, evidence)


def _percent(tokens: list[str], at: int) -> str:
    """A percentage that restates a fraction is more than a rounding away from it."""
    whole_part, _, decimals = tokens[at - 1].partition(".")
    fraction = _fraction_before(tokens, at) or _fraction_after(tokens, at)
    stated = digits((whole_part + decimals).lstrip("0") or "0")
    if fraction is None or stated is None or len(decimals) > 6:
        return ""
    part, whole = fraction
    if not 0 < part < whole or stated > 100 * 10 ** len(decimals):
        return ""
    scale = 100 * 10 ** len(decimals)
    if any(abs(share * scale - stated * whole) < whole for share in (part, whole - part)):
        return ""
    actual = f"{100 * part / whole:.{max(1, len(decimals))}f}".removesuffix(".0")
    return f"{part} of {whole} is {actual}%, not {tokens[at - 1]}%"


def _fraction_before(tokens: list[str], at: int) -> tuple[int, int] | None:
    """As in "18/24 files (75%)" and "18/24 = 75%"."""
    opener, closer = tokens[max(0, at - 2)], tokens[at + 1 : at + 2]
    if at < 3 or not (opener == "=" or (opener == "(" and closer == [")"])):
        return None
    end = at - 2
    while at - 2 - end < 2 and end > 1 and tokens[end - 1].isalpha():
        end -= 1
    for start in range(max(0, end - 4), end):
        fraction = _fraction(tokens[start:end])
        if fraction and not (start and tokens[start - 1] in _OPERATORS - {"-", "="}):
            return fraction
    return None


def _fraction_after(tokens: list[str], at: int) -> tuple[int, int] | None:
    """As in "75% (18/24)" and "75% (18/24 files)"."""
    ahead = tokens[at + 1 : at + 7]
    if ahead[:1] != ["("] or ")" not in ahead or not _NOT_A_LEVEL.isdisjoint(tokens[: at - 1][-1:]):
        return None
    inside = ahead[1 : ahead.index(")")]
    return _fraction(inside[:-1] if inside and inside[-1].isalpha() else inside)


def _fraction(tokens: list[str]) -> tuple[int, int] | None:
    if len(tokens) == 1:
        tokens = list(tokens[0].partition("/"))
    if tokens[1:-1] not in (["/"], ["of"], ["out", "of"]):
        return None
    part, whole = digits(tokens[0]), digits(tokens[-1])
    return None if part is None or whole is None else (part, whole)


def _sum(tokens: list[str], at: int) -> str:
    """Whole numbers joined by plus signs do not come to what follows the equals sign."""
    after = tokens[at + 1 : at + 6]
    stated = digits(after[0]) if after else None
    if stated is None or not _OPERATORS.isdisjoint(after[1:]) or _has_unit(after[:2]):
        return ""
    terms = _terms(tokens[:at])
    if len(terms) < 2 or stated <= max(terms) or not is_slip(stated, sum(terms)):
        return ""
    return f"{' + '.join(map(str, terms))} is {sum(terms)}, not {stated}"


def _terms(tokens: list[str]) -> list[int]:
    """The terms of the sum that ends these tokens, or none if any of it is in doubt."""
    terms: list[int] = []
    end = len(tokens)
    while True:
        near = range(end - 1, max(-1, end - 2 - _LONGEST_LABEL), -1)
        at = next((index for index in near if not _is_word(tokens[index])), None)
        value = None if at is None else digits(tokens[at])
        if at is None or value is None or _has_unit(tokens[at:end]):
            return []
        terms.insert(0, value)
        if tokens[at - 1 : at] != ["+"]:
            earlier = tokens[max(0, at - 1 - _LONGEST_LABEL) : at]
            continued = not _OPERATORS.isdisjoint(earlier)
            return terms if is_exact(tokens, at) and not continued else []
        end = at - 1


def _is_word(token: str) -> bool:
    return token[0] == "`" or token.replace("-", "").isalpha()


def _has_unit(tokens: list[str]) -> bool:
    return any(token.rstrip("s") + "s" in MEASURES - {"lines"} for token in tokens)


_RULES = {"%": ("percent", _percent), "=": ("sum", _sum)}
