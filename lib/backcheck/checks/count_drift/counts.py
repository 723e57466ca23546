"""Which numbers in a sentence count things, and what they count."""

from __future__ import annotations

from backcheck.core import limits
from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.numbers import NUMBER_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Sentence

DASHES = words("— – -")
PREPOSITIONS = words(
    """about across after against among as at before behind besides between beyond by during for
    from in inside into of on onto over per since through to under via with within without"""
)
MEASURES = words(
    """ms seconds secs minutes mins hours hrs days weeks months years times bytes bits chars
    characters words lines tokens pixels spaces dollars cents insertions deletions runs"""
)
_VALUES = {word: value for value, word in enumerate(NUMBER_WORDS)}
_LONGEST_NUMBER = 15
_LONGEST_NOUN_PHRASE = 4
_GRAMMAR = PREPOSITIONS | words(
    """a an the and or but not is are was were has have had does do that which this these those
    it its i we you they if when so then all each both plus vs yes needs"""
)
_INEXACT = words(
    """about around roughly approximately approx nearly almost over under than least most some
    maybe perhaps every per between or either any max min"""
)
# After any other word, digits are part of a name: "Phase 2 tasks", "Node 22 builds".
_BEFORE_DIGITS = PREPOSITIONS | words(
    """the these those all a my our your their its and but so only just exactly now still also are
    were is has have had there's here's that's it's found made wrote ran got left built sent caught
    took kept hit see need needs contains adds shows gives lists includes runs uses does makes takes
    covers creates produces defines top original up out back other same new last first next final
    total"""
)
_BINDS_TO_NUMBER = words('# ~ ≈ + < > ≤ ≥ $ § / × = → @ % ± . ""')
_REPORTING = words(
    """says said claims claimed reads states stated shows showed displays displayed prints printed
    reports reported returns returned expects asserts wrote wrong wrongly incorrect incorrectly
    mismatch inconsistent typo bug instead should actually example e.g suppose ❌ ≠"""
)
_BRACKETED_WITH = words(") total new found open left remaining")
_LABELS = words(
    "option step phase case point item part approach section question is was see and or vs"
)


class Count:
    """`value` of `noun`, written in tokens `start` to `end`. `noun` is empty in "Fixed (5)"."""

    def __init__(self, value: int, noun: str, start: int, end: int) -> None:
        self.value, self.noun, self.start, self.end = value, noun, start, end


def digits(token: str) -> int | None:
    """The value of a whole number in figures. One with a leading zero is a name or a date."""
    if not token[:1].isdigit():
        return None
    bare = token.replace(",", "")
    plain = bare.isascii() and bare.isdigit() and len(bare) <= _LONGEST_NUMBER
    return int(bare) if plain and (bare[0] != "0" or bare == "0") else None


def number(token: str) -> int | None:
    return digits(token) if token[:1].isdigit() else _VALUES.get(token)


def numbers(tokens: list[str]) -> list[int]:
    """The numbers among these tokens, less references such as #12."""
    found = (number(t) for before, t in zip(["", *tokens], tokens) if before != "#")
    return [value for value in found if value is not None]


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
    if at == 0:
        return True
    before, earlier = tokens[at - 1], tokens[at - 2] if at > 1 else ""
    if before in _INEXACT or before in _BINDS_TO_NUMBER or number(before) is not None:
        return False
    if before in ("to", "of", "–", "-") and (earlier == "up" or number(earlier) is not None):
        return False
    if at > 2 and earlier == "of" and number(tokens[at - 3]) is not None:  # "2 of the 5"
        return False
    if not (tokens[at][0].isdigit() and before[0].isalnum()):
        return True
    return before in _BEFORE_DIGITS or before.endswith(("ed", "ing"))


def counts(tokens: list[str]) -> list[Count]:
    """Each exact count of two or more things: "three small fixes", "Files (6)"."""
    found = []
    for at, token in enumerate(tokens if len(tokens) <= limits.SENTENCE_TOKENS else ()):
        value = number(token)
        if value is not None and value > 1 and is_exact(tokens, at):
            count = _before_noun(tokens, at, value) or _in_brackets(tokens, at, value)
            count = count or _as_total(tokens, at, value)
            if count and count.noun not in MEASURES:
                found.append(count)
    return found


def is_reported(sentence: Sentence) -> bool:
    """Are the numbers someone else's, or shown in order to say that they are wrong?"""
    return sentence.is_question or not _REPORTING.isdisjoint(sentence.tokens)


def drift(rule: str, statement: Sentence, evidence: str, remedy: str) -> Finding:
    return Finding(Check.COUNT_DRIFT, rule, statement.quote().rstrip(":"), evidence, remedy)


def _before_noun(tokens: list[str], at: int, value: int) -> Count | None:
    end = 0
    for index, word in enumerate(tokens[at + 1 : at + 1 + _LONGEST_NOUN_PHRASE], at + 2):
        if is_plural(word):
            end = index
        elif (
            end
            or word in _GRAMMAR
            or number(word) is not None
            or not (word[0].isalpha() or word[0] in '`"')
        ):
            break
    return Count(value, tokens[end - 1], at, end) if end else None


def _as_total(tokens: list[str], at: int, value: int) -> Count | None:
    if tokens[at + 1 : at + 2] == ["total"]:
        return Count(value, "", at, at + 2)
    return Count(value, "", at, at + 1) if tokens[max(0, at - 2) : at] == ["total", ":"] else None


def _in_brackets(tokens: list[str], at: int, value: int) -> Count | None:
    after = tokens[at + 1 : at + 3]
    if at < 2 or tokens[at - 1] != "(" or ")" not in after or not tokens[at][0].isdigit():
        return None
    label, word = tokens[at - 2], after[0]
    qualifies = word in _BRACKETED_WITH or word.endswith("ed")
    if not qualifies or label in _LABELS or label in PREPOSITIONS or not label[0].isalpha():
        return None
    noun = next((word for word in tokens[: at - 1] if is_plural(word)), "")
    return Count(value, noun, at, at + 2 + after.index(")"))
