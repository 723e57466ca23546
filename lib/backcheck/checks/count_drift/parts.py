"""Whether a breakdown, such as "3 high, 4 low", is one that ought to add up to its total."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift.counts import (
    digits,
    drift,
    is_plural,
    is_reported,
    is_slip,
    number,
    same_noun,
)
from backcheck.core.model import Finding
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Message, Sentence

ADD_AGAIN = "Add them up again, then correct the total or the parts."
# A thing has one place on each of these scales, so parts that are named from one cannot overlap.
_SCALES = (
    words("blocker blocking critical high major important medium moderate minor low nit info"),
    words("passed passing pass failed failing fail skipped pending errored xfailed"),
    words("new added created modified changed updated edited deleted removed renamed existing"),
    words("unit integration e2e"),
)
_BETWEEN_PARTS = words(", / ( — – - and")


def misadded(
    sentence: Sentence, count: Count, parts: list[list[str]], *, added: bool = False
) -> Iterator[Finding]:
    """Parts that each open with a number, and are said to make up the count, miss it."""
    values = [number(part[0]) if part else None for part in parts]
    known = [value for value in values if value is not None]
    if len(known) < len(values) or len(known) < 2 or max(known) >= count.value:
        return
    labels = [part[1:] for part in parts]
    if not is_slip(count.value, sum(known)) or any(_is_doubtful(label) for label in labels):
        return
    if any(sum(known) - value == count.value for value in known):  # one part is an extra
        return
    in_total = "total" in sentence.tokens[max(0, count.start - 3) : count.end + 3]
    # Two parts may overlap or leave a remainder; more are unlikely to come so near by chance.
    whole = in_total or added or len(known) > 2 or (_graded(labels) and sum(known) > count.value)
    alike = (in_total and len(known) > 2) or all(_is_of(count.noun, label) for label in labels)
    if whole and alike:
        yield drift("parts", sentence, mismatch("its parts", known, count.value), ADD_AGAIN)


def missummed(message: Message) -> Iterator[Finding]:
    """Grades that close on their total, as in "3 passed, 2 failed, 1 skipped (7 total)"."""
    for sentence in message.sentences:
        lowered = sentence.text.lower()
        if ("total" in lowered or "out of" in lowered) and not is_reported(sentence):
            yield from _closing_total(sentence)


def _closing_total(sentence: Sentence) -> Iterator[Finding]:
    run: list[tuple[int, str]] = []
    tokens = [token for token in sentence.tokens if token not in _BETWEEN_PARTS]
    for at, value in enumerate(map(digits, tokens)):
        if value is None:
            continue
        label = "".join(tokens[at + 1 : at + 2])
        out_of = tokens[max(0, at - 2) : at] == ["out", "of"]
        follows = bool(run) and tokens[at - 1 - 2 * out_of] == run[-1][1]
        if follows and (label == "total" or out_of):
            values = [part for part, _ in run]
            whole = len(run) > 2 or sum(values) > value
            graded = len(run) > 1 and _graded([[grade] for _, grade in run])
            if whole and graded and max(values) < value and is_slip(value, sum(values)):
                yield drift("parts", sentence, mismatch("its parts", values, value), ADD_AGAIN)
            follows = False
        run = run if follows else []
        run.append((value, label))


def mismatch(subject: str, values: list[int], stated: int) -> str:
    working = f" ({' + '.join(map(str, values))})" if len(values) <= 8 else ""
    return f"{subject} add up to {sum(values)}{working}, not {stated}"


def _graded(labels: list[list[str]]) -> bool:
    return any(all(label[0] in scale for label in labels) for scale in _SCALES)


def _is_doubtful(label: list[str]) -> bool:
    inexact = not label or not (label[0][0].isalpha() or label[0][0] == "`")
    return inexact or any(word in ("of", "each", "also") or number(word) for word in label)


def _is_of(noun: str, label: list[str]) -> bool:
    """Does this part count the same things as the total?"""
    return not noun or all(same_noun(word, noun) for word in label if is_plural(word))
