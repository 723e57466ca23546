"""Does a sentence announce how many things follow, and are they known by their names?"""

from __future__ import annotations

from backcheck.checks.count_drift.counts import DASHES, PREPOSITIONS, Count, is_plural
from backcheck.core.enums import Name
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.names import is_file, is_hash
from backcheck.prose.numbers import numbers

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
_MODIFIERS = PREPOSITIONS | words("that which worth i we you")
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


def names(tokens: list[str], thing: Thing | None) -> list[str]:
    """The names of this kind. A link's address repeats its text, and is passed over."""
    return [
        token.strip("`").partition(":")[0]
        for earlier, before, token in zip(["", "", *tokens], ["", *tokens], tokens)
        if thing and (earlier, before) != ("]", "(") and _thing_named(token, before) == thing
    ]


def may_announce(tokens: list[str], count: Count) -> bool:
    """False where the entries are a sample, a consequence, or the end of the sentence."""
    rest = tail(tokens, count)
    points_back = tokens[count.start - 1] in ("these", "those")
    if rest and (points_back or rest[-1] in _OPEN_ENDS or not _POINTERS.isdisjoint(rest[-2:])):
        return False
    is_main_clause = tokens[0] not in _CIRCUMSTANCES or "," in tokens[: count.start]
    return is_main_clause and SAMPLES.isdisjoint(tokens)


def announces(tokens: list[str], count: Count, *, numbered: bool = False) -> bool:
    """Does the wording alone show that the entries are the things counted?"""
    before = tokens[grammar.clause_start(tokens, count.start, _CLAUSE_MARKS) : count.start]
    rest = tail(tokens, count)
    end = grammar.clause_end(rest, 0, _CLAUSE_MARKS)
    if not _SPEAKS_OF_EACH.isdisjoint(rest[end + 1 : end + 2]):  # "two risks, both small"
        rest = rest[:end]
    governor = governor_of(before)
    if governor in _SETTINGS or numbers(before) or _is_acted_on(before):
        return False
    if numbered and count.noun in POINTS:
        return not (governor and rest and governor != "of")
    # What follows "all three bugs are fixed" is as often how they were fixed.
    if not _KNOWN_ALREADY.isdisjoint(before[-2:] + tokens[count.start : count.end]):
        return False
    if numbers(rest) or not _CLAUSE_MARKS.isdisjoint(rest):
        return False
    if not rest or (len(rest) == 1 and rest[0].endswith(("ed", "found", "left", "remain"))):
        return True
    if tokens[: count.start][-1:] == ["("] or governor:
        return False
    modified = rest[0].partition("'")[0] in _MODIFIERS
    if count.noun in POINTS:
        return modified or not is_plural(rest[-1])
    stands_alone = before in ([], ["the"], ["there", "are"], ["here", "are"])
    return modified and (stands_alone or (numbered and rest[0] in ("that", "which")))


def governor_of(before: list[str]) -> str:
    return next((word for word in reversed(before[-2:]) if word in PREPOSITIONS), "")


def tail(tokens: list[str], count: Count) -> list[str]:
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
