"""The counts in a sentence: which numbers count things, and whether they announce what follows."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import NOUN_WORDS
from backcheck.core import limits
from backcheck.core.enums import Check, Name
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.markdown import Sentence
from backcheck.prose.names import is_file, is_hash
from backcheck.prose.numbers import number, numbers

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
    total far"""
)
_BRACKETED_WITH = words(") total new found open left remaining")
_LABELS = PREPOSITIONS | words(
    "option step phase case point item part approach section question is was see and or vs"
)

# Figures beside these are someone else's, or are shown in order to say that they are wrong.
_DISOWNING = grammar.REPORTING | words(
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

SAMPLES = words(
    """include includes including incl e.g example examples such like notably especially mainly
    mostly highlights sample notable biggest worst etc … among grouped"""
)
# Nouns whose job is to announce a list, whatever the sentence goes on to say.
POINTS = words(
    """additions alternatives approaches assumptions benefits blockers bugs causes cautions caveats
    changes choices comments concerns considerations constraints corrections decisions defects
    differences edits enhancements factors findings fixes follow-ups gaps ideas improvements
    insights issues items lessons limitations nitpicks nits notes observations options outcomes
    points possibilities problems questions reasons recommendations risks steps suggestions
    takeaways tasks things updates ways"""
)
_CLAUSE_MARKS = DASHES | words(": , ; (")
_CIRCUMSTANCES = grammar.CONDITIONS | words("because since while after before")
_SETTINGS = PREPOSITIONS - words("in into with for of")  # "across 4 batches", "over 8 runs"
_KNOWN_ALREADY = words("all these those both other same")
_POINTERS = words("these following follows how why what")
_OPEN_ENDS = (PREPOSITIONS - words("about on")) | words("because when if that covering")
_PRESENTS = words("of are is covering covers listing lists describing describes showing shows")
_SPEAKS_OF_EACH = words("all both each neither none in")


class Thing(Name):
    FILE = "file"
    COMMIT = "commit"
    TICKET = "ticket"
    TEST = "test"


# A list under one of these nouns that does not name such things says something about them.
NAMED = {
    "files": Thing.FILE,
    "commits": Thing.COMMIT,
    "prs": Thing.TICKET,
    "tests": Thing.TEST,
    "cases": Thing.TEST,
}
THINGS = NAMED | dict.fromkeys(words("issues bugs tickets requests follow-ups"), Thing.TICKET)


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


def names(tokens: list[str], thing: Thing | None) -> list[str]:
    """The names of this kind. A link's address repeats its text, and is passed over."""
    return [
        token.strip("`").partition(":")[0]
        for earlier, before, token in zip(["", "", *tokens], ["", *tokens], tokens)
        if thing and (earlier, before) != ("]", "(") and _thing_named(token, before) == thing
    ]


def may_announce(tokens: list[str], count: Count) -> bool:
    """False where the entries are a sample, a consequence, or the end of the sentence."""
    rest = _tail(tokens, count)
    points_back = tokens[count.start - 1] in ("these", "those")
    if rest and (points_back or rest[-1] in _OPEN_ENDS or not _POINTERS.isdisjoint(rest[-2:])):
        return False
    is_main_clause = tokens[0] not in _CIRCUMSTANCES or "," in tokens[: count.start]
    return is_main_clause and SAMPLES.isdisjoint(tokens)


def announces(tokens: list[str], count: Count, *, numbered: bool = False) -> bool:
    """Does the wording alone show that the entries are the things counted?"""
    before = tokens[grammar.clause_start(tokens, count.start, _CLAUSE_MARKS) : count.start]
    rest = _tail(tokens, count)
    end = grammar.clause_end(rest, 0, _CLAUSE_MARKS)
    if not _SPEAKS_OF_EACH.isdisjoint(rest[end + 1 : end + 2]):  # "two risks, both small"
        rest = rest[:end]
    governor = next((word for word in reversed(before[-2:]) if word in PREPOSITIONS), "")
    if governor in _SETTINGS or numbers(before) or _is_acted_on(before):
        return False
    if numbered and count.noun in POINTS:
        return not (governor and rest and governor != "of")
    # What follows "all three bugs are fixed" is as often how they were fixed.
    if not _KNOWN_ALREADY.isdisjoint(before[-2:] + tokens[count.start : count.end]):
        return False
    if count.noun not in POINTS:  # "in two places" and "two paths that differ" may be asides
        return not governor and (not rest or rest[0].startswith(("i'", "we'")))
    is_one_phrase = not numbers(rest) and _CLAUSE_MARKS.isdisjoint(rest)
    return not rest or (is_one_phrase and not governor and not is_plural(rest[-1]))


def _tail(tokens: list[str], count: Count) -> list[str]:
    """What follows the count, less asides in brackets and closing marks."""
    rest = without_asides(tokens[count.end :])
    while rest and not rest[-1][0].isalnum() and rest[-1][0] not in '`"':
        rest.pop()
    return rest


def without_asides(tokens: list[str]) -> list[str]:
    kept, depth = [], 0
    for token in tokens:
        depth += token == "("
        if not depth and token != ")":
            kept.append(token)
        depth -= token == ")" and depth > 0
    return kept


def _is_acted_on(before: list[str]) -> bool:
    """Under "addresses all five comments" or "replace the two hooks" come actions, not things."""
    pairs = zip(before[-3:], before[-3:][1:])
    verb = next((verb for verb, article in pairs if article in ("all", "the")), "")
    return verb[:1].isalpha() and verb not in _PRESENTS


def _thing_named(token: str, before: str) -> Thing | None:
    name = token.strip("`").lower()
    if (before + name).startswith("#") and name.lstrip("#").isdecimal():
        return Thing.TICKET
    if is_file(token) or is_hash(token):
        return Thing.COMMIT if is_hash(token) else Thing.FILE
    return Thing.TEST if name.startswith("test") and len(name) > len("testing") else None


def drift(rule: str, statement: Sentence, evidence: str) -> Iterator[Finding]:
    """The finding, unless the statement asks, or gives its figures as someone else's."""
    is_own = rule in ("list", "table") or _DISOWNING.isdisjoint(statement.tokens)
    if is_own and not statement.is_question:
        remedy = _REMEDIES.get(rule, f"{_WORK}, and correct whichever number is wrong.")
        yield Finding(Check.COUNT_DRIFT, rule, statement.quote().rstrip(":"), evidence, remedy)


def added(subject: str, values: list[int], stated: int) -> str:
    working = f" ({' + '.join(map(str, values))})" if len(values) <= 8 else ""
    return f"{subject} add up to {sum(values)}{working}, not {stated}"
