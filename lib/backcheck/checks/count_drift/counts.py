"""Which numbers in a sentence count things, and what they count."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import NOUN_WORDS
from backcheck.core import limits
from backcheck.core.enums import Check, Level
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.grammar import REPORTING
from backcheck.prose.markdown import Sentence
from backcheck.prose.numbers import number

DASHES = words("— – -")
PREPOSITIONS = words(
    """about across after against among as at before behind besides between beyond by during for
    from in inside into of on onto over per since through to under via with within without"""
)
MEASURES = words(
    """ms seconds secs minutes mins hours hrs days weeks months years times bytes bits chars
    characters words lines tokens pixels spaces dollars cents insertions deletions runs"""
)
_GRAMMAR = PREPOSITIONS | words(
    """a an the and or but not is are was were has have had does do that which this these those
    it its i we you they if when so then all each both plus vs yes needs"""
)
_INEXACT = words(
    """about around roughly approximately approx nearly almost over under than least most some
    maybe perhaps every per between or either any max min # ~ ≈ + < > ≤ ≥ $ § / × = → @ % ± . "" """
)
# After any other word, digits are part of a name: "Phase 2 tasks", "Node 22 builds".
_BEFORE_DIGITS = PREPOSITIONS | words(
    """the these those all a my our your their its and but so only just exactly now still also are
    were is has have had there's here's that's it's found made wrote ran got left built sent caught
    took kept hit see need needs contains adds shows gives lists includes runs uses does makes takes
    covers creates produces defines top original up out back other same new last first next final
    total"""
)
_BRACKETED_WITH = words(") total new found open left remaining")
_LABELS = PREPOSITIONS | words(
    "option step phase case point item part approach section question is was see and or vs"
)

# Figures beside these are someone else's, or are shown in order to say that they are wrong.
_DISOWNING = REPORTING | words(
    """claims reads states shows showed displays prints reports returns expects wrote wrong
    incorrect mismatch inconsistent typo bug instead should actually example e.g suppose ≠"""
)
_COUNT, _ADD, _WORK = "Count again", "Add them up again", "Work it out again"
_REMEDIES = {
    "list": f"{_COUNT}, then correct the number or the list.",
    "table": f"{_COUNT}, then correct the number or the table.",
    "inline": f"{_COUNT}, then correct the number or the list.",
    "roll-up": f"{_COUNT}, then correct the summary or the results.",
    **dict.fromkeys(("parts", "total"), f"{_ADD}, then correct the total or the parts."),
}


class Count:
    """`value` of `noun`, written in tokens `start` to `end`. `noun` is empty in "Fixed (5)"."""

    def __init__(self, value: int, noun: str, start: int, end: int) -> None:
        self.value, self.noun, self.start, self.end = value, noun, start, end


def counts(tokens: list[str]) -> list[Count]:
    """Each exact count of two or more things."""
    found = []
    for at, value in enumerate(
        map(number, tokens if len(tokens) <= limits.SENTENCE_TOKENS else ())
    ):
        if value is not None and value > 1 and is_exact(tokens, at):
            count = _before_noun(tokens, at, value) or _without_noun(tokens, at, value)
            if count and count.noun not in MEASURES:
                found.append(count)
    return found


def is_plural(word: str) -> bool:
    regular = word.endswith("s") and not word.endswith(("ss", "us", "sis", "'s"))
    return regular and word not in _GRAMMAR and word.replace("-", "").isalpha()


def same_noun(one: str, other: str) -> bool:
    """Are these one noun, whether singular or plural?"""
    short, long = sorted((one, other), key=len)
    return bool(short) and long in (short, short + "s", short + "es", short[:-1] + "ies")


def is_slip(stated: int, actual: int) -> bool:
    """Different, yet close. Numbers that are far apart measure different things."""
    return 0 < abs(stated - actual) <= max(2, stated // 5)


def is_exact(tokens: list[str], at: int) -> bool:
    """Is this number a quantity, and not a label, a bound, an estimate or the end of a range?"""
    third, second, before = ["", "", "", *tokens[max(0, at - 3) : at]][-3:]
    ends_range = before in ("to", "of", "–", "-") and (second == "up" or number(second) is not None)
    is_whole = second == "of" and number(third) is not None  # "2 of the 5"
    if before in _INEXACT or number(before) is not None or ends_range or is_whole:
        return False
    may_be_name = tokens[at][0].isdigit() and before[:1].isalnum()
    return not may_be_name or before in _BEFORE_DIGITS or before.endswith(("ed", "ing"))


def _before_noun(tokens: list[str], at: int, value: int) -> Count | None:
    end = 0
    for index, word in enumerate(tokens[at + 1 : at + 1 + NOUN_WORDS], at + 2):
        is_word = word[0].isalpha() or word[0] in '`"'
        if is_plural(word):
            end = index
        elif end or word in _GRAMMAR or number(word) is not None or not is_word:
            break
    return Count(value, tokens[end - 1], at, end) if end else None


def _without_noun(tokens: list[str], at: int, value: int) -> Count | None:
    """As in "Files (4)", "Low (3 fixed)", "9 total" and "Total: 9"."""
    after = tokens[at + 1 : at + 3]
    if at > 1 and tokens[at - 1] == "(" and ")" in after and tokens[at][0].isdigit():
        label, qualifies = tokens[at - 2], after[0] in _BRACKETED_WITH or after[0].endswith("ed")
        if qualifies and label not in _LABELS and label[0].isalpha():
            noun = next((word for word in tokens[: at - 1] if is_plural(word)), "")
            return Count(value, noun, at, at + 2 + after.index(")"))
    if after[:1] == ["total"]:
        return Count(value, "", at, at + 2)
    return Count(value, "", at, at + 1) if tokens[max(0, at - 2) : at] == ["total", ":"] else None


def drift(
    rule: str, statement: Sentence, fact: str, stated: object = None, *, sure: bool = True
) -> Iterator[Finding]:
    """A doubt gives only the `fact`. A sure finding also denies what was `stated`."""
    is_own = rule in ("list", "table") or _DISOWNING.isdisjoint(statement.tokens)
    if is_own and not statement.is_question:
        evidence = f"{fact}, not {stated}" if sure and stated is not None else fact
        remedy = _REMEDIES.get(rule, f"{_WORK}, and correct whichever number is wrong.")
        level = Level.SURE if sure else Level.DOUBT
        yield Finding(
            Check.COUNT_DRIFT, rule, statement.quote().rstrip(":"), evidence, remedy, level
        )


def added(subject: str, values: list[int]) -> str:
    working = f" ({' + '.join(map(str, values))})" if len(values) <= 8 else ""
    return f"{subject} add up to {sum(values)}{working}"
