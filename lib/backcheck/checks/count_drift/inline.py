"""A count against what follows it in the same sentence: names, or a breakdown."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import leads, parts
from backcheck.checks.count_drift.counts import (
    DASHES,
    PREPOSITIONS,
    counts,
    drift,
    is_reported,
    is_slip,
    number,
    numbers,
)
from backcheck.checks.count_drift.names import FILE, NAMED, kind_of_noun, names
from backcheck.core.model import Finding
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Sentence

_REMEDY = "Count again, then correct the number or the list."
_OPENERS = DASHES | words(": (")
_CLOSERS = DASHES | words(". ; | ! :")
_SEPARATORS = words(", and + ·")
_NOT_IN_A_NAME = PREPOSITIONS | words(
    """all both each no not none or but so then plus is are was were which it they i we now only
    too etc more others"""
)
_OCCURRENCES = leads.POINTS | words(
    "errors warnings failures violations occurrences matches hits calls uses sites places"
)
_FARTHEST_OPENER = 4  # tokens after the count
_LONGEST_NAME = 3  # words


def miscounted(sentence: Sentence) -> Iterator[Finding]:
    if not is_reported(sentence):
        for count in counts(sentence.tokens):
            yield from _judge(sentence, count)


def _judge(sentence: Sentence, count: Count) -> Iterator[Finding]:
    tokens = sentence.tokens
    between = tokens[count.end : count.end + _FARTHEST_OPENER + 1]
    gap = next((at for at, token in enumerate(between) if token in _OPENERS), None)
    if gap is None or not all(word[0].isalpha() or word == ")" for word in between[:gap]):
        return
    opener = count.end + gap
    enclosed = _enclosed(tokens[opener + 1 :])
    if "..." in sentence.text or not leads.SAMPLES.isdisjoint(tokens[: opener + 1] + enclosed):
        return
    listed = leads.without_asides(enclosed)
    items = _split(listed)
    if len(items) < 2:
        return
    if number(items[0][0]) is not None:
        yield from parts.misadded(sentence, count, items, added="+" in listed and "," not in listed)
    elif is_slip(count.value, len(items)) and len(items) not in numbers(tokens[:opener]):
        by_name = _are_named(count, items, tokens[opener:])
        if by_name or _are_announced(count, listed, tokens[: opener + 1]):
            evidence = f"it goes on to name {len(items)}, not {count.value}"
            yield drift("inline", sentence, evidence, _REMEDY)


def _enclosed(tokens: list[str]) -> list[str]:
    """The tokens up to the end of the clause or bracket."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token == "(") - (token == ")")
        if depth < 0 or (depth == 0 and token in _CLOSERS):
            return tokens[:at]
    return tokens


def _split(tokens: list[str]) -> list[list[str]]:
    items: list[list[str]] = [[]]
    for token in tokens:
        if token in _SEPARATORS:
            items.append([])
        elif token not in ("[", "]"):
            items[-1].append(token)
    return [item for item in items if item]


def _are_named(count: Count, items: list[list[str]], rest: list[str]) -> bool:
    """Is each item one file, commit, ticket or test, as counted, with no others in an aside?"""
    kind = kind_of_noun(count.noun)
    if not kind or not all(_is_one_name(item) and names(item, kind) for item in items):
        return False
    return len(items) > count.value or len(names(rest, kind)) == len(items)


def _are_announced(count: Count, listed: list[str], lead: list[str]) -> bool:
    """Does the lead announce a plain run of names, which cannot be groups of what it counts?"""
    *said, opener = lead
    if len(said) == count.end:  # straight after its noun, a list spells out even "all three"
        said = ["just" if word in ("all", "the") else word for word in said]
    if count.noun in NAMED or not leads.announces(said, count):
        return False
    closing = listed[listed.index("and") + 1 :] if "and" in listed else []
    if "+" in listed or "and" in closing or "," in closing:
        return False
    items = _split(listed)
    if not all(_is_one_name(item) and item[0][0] == "`" for item in items):
        return opener == ":" and len(items) > count.value and all(map(_is_phrase, items))
    # A file or an error code can stand for several occurrences.
    one_short = opener == ":" and len(items) == count.value - 1 > 2
    single = count.noun not in _OCCURRENCES and not names(listed, FILE)
    return len(items) > count.value or (one_short and single)


def _is_one_name(item: list[str]) -> bool:
    return len(item) == 1 + (item[0] == "#") and "*" not in item[0] and "{" not in item[0]


def _is_phrase(item: list[str]) -> bool:
    plain = all(word[0].isalpha() or word[0] == "`" for word in item)
    return plain and len(item) <= _LONGEST_NAME and _NOT_IN_A_NAME.isdisjoint(item)
