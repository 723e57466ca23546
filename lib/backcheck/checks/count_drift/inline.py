"""A count against the rest of its sentence: a run of names, or a breakdown."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import NOUN_WORDS, OPENERS, SEPARATORS, enumerates
from backcheck.checks.count_drift.counts import (
    DASHES,
    NAMED,
    PREPOSITIONS,
    SAMPLES,
    THINGS,
    Count,
    added,
    announces,
    counts,
    drift,
    is_plural,
    is_slip,
    names,
    same_noun,
    without_asides,
)
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import Message, Sentence
from backcheck.prose.numbers import number, numbers

_CLOSERS = DASHES | words(". ; | ! :")
_NOT_IN_A_NAME = PREPOSITIONS | words(
    """all both each no not none or but so then plus is are was were which it they i we now only
    too etc more others"""
)
_LONGEST_NAME = 3  # words
# A thing has one place on each of these scales, so parts that are named from one cannot overlap.
_SCALES = (
    words("blocker blocking critical high major important medium moderate minor low nit info"),
    words("passed passing pass failed failing fail skipped pending errored xfailed"),
    words("new added created modified changed updated edited deleted removed renamed existing"),
    words("unit integration e2e"),
)


def findings(message: Message) -> Iterator[Finding]:
    for sentence in message.sentences:
        for count in counts(sentence.tokens) if enumerates(sentence.text.lower()) else ():
            yield from _spelled_out(sentence, count)


def _broken_down(
    sentence: Sentence, count: Count, parts: list[list[str]], *, is_sum: bool
) -> Iterator[Finding]:
    """Parts that each open with a number, and are said to make up the count, miss it."""
    values, labels = numbers([part[0] for part in parts if part]), [part[1:] for part in parts]
    if len(values) < max(2, len(parts)) or max(values) >= count.value:
        return
    has_an_extra = sum(values) - count.value in values
    if not is_slip(count.value, sum(values)) or has_an_extra or not all(map(_is_a_label, labels)):
        return
    in_total = "total" in sentence.tokens[max(0, count.start - 3) : count.end + 3]
    several = len(values) > 2
    if not ((in_total and several) or _are_of_one_noun(labels, count)):
        return
    # Other parts may overlap, or leave a remainder.
    if in_total or is_sum or (_is_graded(labels) and (several or sum(values) > count.value)):
        yield from drift("parts", sentence, added("its parts", values, count.value))


def _are_of_one_noun(labels: list[list[str]], count: Count) -> bool:
    nouns = (word for label in labels for word in label if is_plural(word))
    return not count.noun or all(same_noun(word, count.noun) for word in nouns)


def _spelled_out(sentence: Sentence, count: Count) -> Iterator[Finding]:
    tokens = sentence.tokens
    between = tokens[count.end : count.end + NOUN_WORDS + 1]
    gap = next((at for at, token in enumerate(between) if token in OPENERS), None)
    if gap is None or not all(word[0].isalpha() or word == ")" for word in between[:gap]):
        return
    opener = count.end + gap
    enclosed = _enclosed(tokens[opener + 1 :])
    listed = without_asides(enclosed)
    items = _split(listed)
    is_sample = "..." in sentence.text or not SAMPLES.isdisjoint(tokens[:opener] + enclosed)
    if len(items) < 2 or is_sample:
        return
    if number(items[0][0]) is not None:
        yield from _broken_down(sentence, count, items, is_sum="+" in listed and "," not in listed)
    elif is_slip(count.value, len(items)) and len(items) not in numbers(tokens[:opener]):
        thing = THINGS.get(count.noun)
        by_name = all(_is_one_name(item) and names(item, thing) for item in items)
        is_all = len(items) > count.value or len(names(tokens[opener:], thing)) == len(items)
        if (by_name and is_all) or _are_announced(count, listed, tokens[: opener + 1]):
            yield from drift(
                "inline", sentence, f"it goes on to name {len(items)}, not {count.value}"
            )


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
        if token in SEPARATORS:
            items.append([])
        elif token not in ("[", "]"):
            items[-1].append(token)
    return [item for item in items if item]


def _are_announced(count: Count, listed: list[str], lead: list[str]) -> bool:
    """Does the lead announce a plain run of names, which cannot be groups of what it counts?"""
    *said, opener = lead
    if len(said) == count.end:  # straight after its noun, a list spells out even "all three"
        said = ["just" if word in ("all", "the") else word for word in said]
    closing = listed[listed.index("and") + 1 :] if "and" in listed else []
    is_grouped = "+" in listed or "and" in closing or "," in closing
    if count.noun in NAMED or is_grouped or not announces(said, count):
        return False
    items = _split(listed)
    in_code = all(_is_one_name(item) and item[0][0] == "`" for item in items)
    # With too few, one name could stand for several.
    return len(items) > count.value and (in_code or (opener == ":" and all(map(_is_phrase, items))))


def _is_one_name(item: list[str]) -> bool:
    return len(item) == 1 + (item[0] == "#") and "*" not in item[0] and "{" not in item[0]


def _is_phrase(item: list[str]) -> bool:
    plain = all(word[0].isalpha() or word[0] == "`" for word in item)
    return plain and len(item) <= _LONGEST_NAME and _NOT_IN_A_NAME.isdisjoint(item)


def _is_graded(labels: list[list[str]]) -> bool:
    return any(scale.issuperset(label[0] for label in labels) for scale in _SCALES)


def _is_a_label(label: list[str]) -> bool:
    is_word = bool(label) and (label[0][0].isalpha() or label[0][0] == "`")
    return is_word and not any(word in ("of", "each", "also") or number(word) for word in label)
