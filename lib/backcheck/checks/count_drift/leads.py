"""Does a sentence announce how many entries follow, or just mention a number?"""

from __future__ import annotations

from backcheck.checks.count_drift.counts import DASHES, PREPOSITIONS, is_plural, numbers
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.counts import Count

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
_CONDITIONS = words("if when whenever unless once because since while suppose after before")
_SETTINGS = PREPOSITIONS - words("in into with for of")  # "across 4 batches", "over 8 runs"
_KNOWN_ALREADY = words("all these those both other same")
_POINTERS = words("these following follows how why what")
_OPEN_ENDS = (PREPOSITIONS - words("about on")) | words("because when if that covering")
_MODIFIERS = PREPOSITIONS | words("that which worth i we you")
_PRESENTS = words("of are is covering covers listing lists describing describes showing shows")
_SPEAKS_OF_EACH = words("all both each neither none in")


def may_announce(tokens: list[str], count: Count) -> bool:
    """False where the entries are a sample, a consequence, or the end of the sentence."""
    rest = _tail(tokens, count)
    if rest and (rest[-1] in _OPEN_ENDS or not _POINTERS.isdisjoint(rest[-2:])):
        return False
    if rest and tokens[count.start - 1] in ("these", "those"):  # points back, not on
        return False
    return SAMPLES.isdisjoint(tokens) and (
        tokens[0] not in _CONDITIONS or "," in tokens[: count.start]
    )


def announces(tokens: list[str], count: Count, *, numbered: bool = False) -> bool:
    """Does the wording alone show that the entries are the things counted?"""
    before, rest = _last_clause(tokens[: count.start]), _own_clause(_tail(tokens, count))
    governor = next((word for word in reversed(before[-2:]) if word in PREPOSITIONS), "")
    if governor in _SETTINGS or numbers(before) or _is_acted_on(before):
        return False
    if numbered and count.noun in POINTS:
        return not (governor and rest and governor != "of")
    # What follows "all three bugs are fixed" is as often how they were fixed.
    if not _KNOWN_ALREADY.isdisjoint(before[-2:] + tokens[count.start : count.end]):
        return False
    if numbers(rest) or any(word in _CLAUSE_MARKS for word in rest):
        return False
    if not rest or _is_participle(rest):
        return True
    if tokens[: count.start][-1:] == ["("] or governor:
        return False
    modified = rest[0].partition("'")[0] in _MODIFIERS
    if count.noun in POINTS:
        return modified or not is_plural(rest[-1])
    stands_alone = before in ([], ["the"], ["there", "are"], ["here", "are"])
    return modified and (stands_alone or (numbered and rest[0] in ("that", "which")))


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
    for verb, article in zip(before[-3:], before[-3:][1:]):
        if article in ("all", "the"):
            return verb[0].isalpha() and verb not in _PRESENTS
    return False


def _tail(tokens: list[str], count: Count) -> list[str]:
    """What follows the count, less asides in brackets and closing marks."""
    rest = without_asides(tokens[count.end :])
    while rest and not rest[-1][0].isalnum() and rest[-1][0] not in '`"':
        rest.pop()
    return rest


def _own_clause(rest: list[str]) -> list[str]:
    """Drop a closing remark on the same things: "two risks, both small"."""
    for at, token in enumerate(rest[:-1]):
        if token in _CLAUSE_MARKS:
            return rest[:at] if rest[at + 1] in _SPEAKS_OF_EACH else rest
    return rest


def _last_clause(tokens: list[str]) -> list[str]:
    marks = [at for at, token in enumerate(tokens) if token in _CLAUSE_MARKS]
    return tokens[marks[-1] + 1 :] if marks else tokens


def _is_participle(rest: list[str]) -> bool:
    return len(rest) == 1 and (rest[0].endswith("ed") or rest[0] in ("found", "left", "remain"))
