"""Claims that tests, a build, a linter or a type check passed.

Each is a word of success with subjects to its left: "Lint and all 48 tests pass",
"Build: ✅", "| mypy | clean |". A few phrases stand alone: "compiles", "no type errors".
"""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.runners import BUILD, LINT, TESTS, TYPES
from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.subjects import LINKS, Subject, subjects_before
from backcheck.prose.numbers import digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Sentence

_TICKS = words("✓ ✅ ✔")
_SUCCESS = _TICKS | words(
    "pass passes passed passing green clean cleanly succeed succeeds succeeded successful "
    "successfully success"
)
# What may follow. Anything else is an object ("tests pass a clock") or a noun ("clean up").
_FOLLOWERS = words(
    "and with now in on after again clean under across including today "
    "for as too also without at plus so but before here both unchanged end-to-end against "
    "alongside via from except if when once green"
)
_NONE = words("no 0 zero")
_FINDING = words("is are was were has have had reports reported shows showed finds found leaves")
_FAULTS = words("errors error issues warnings violations problems offenses failures")
_FAULT_KINDS = {
    "test": TESTS,
    "type": TYPES,
    "lint": LINT,
    "linter": LINT,
    "linting": LINT,
    "build": BUILD,
}
_MANNERS = words("in with as for from via under")
_EVERYWHERE = words("all every each both")
_COMPILED = words("it everything code project all changes change package crate app still now and")


def read(sentence: Sentence) -> list[Claim]:
    tokens = sentence.tokens
    claims: dict[tuple[str, int], Claim | None] = {}
    for index in range(len(tokens)):
        for subject in _subjects_at(tokens, index):
            # Of two words of success for one subject ("✅ 9 passed"), the later has seen more.
            stands = _stands(sentence, subject, index)
            claims[subject.kind, subject.end] = _claim(sentence, subject, index) if stands else None
    return list(filter(None, claims.values()))


def _subjects_at(tokens: list[str], index: int) -> Iterator[Subject]:
    token = tokens[index]
    if token in _TICKS and index == 0:
        yield from _ticked(tokens)
    elif token in _SUCCESS and _is_complete(tokens, index):
        yield from subjects_before(tokens, index, tick=token in _TICKS)
    elif token in ("passes", "passed", "passing"):
        yield from _object_of(tokens, index)
    elif token in ("compiles", "compile") and _is_complete(tokens, index):
        if index == 0 or tokens[index - 1] in _COMPILED:
            yield Subject(BUILD, index, explicit=token == "compiles")
    elif token in _NONE and not _FAULTS.isdisjoint(tokens[index + 1 : index + 3]):
        yield from _without_faults(tokens, index)


def _without_faults(tokens: list[str], index: int) -> list[Subject]:
    """As in "no type errors", "mypy reports no errors" and "93 tests, 0 failures"."""
    following = tokens[index + 1]
    if following in _FAULT_KINDS and _is_complete(tokens, index + 2):
        return [Subject(_FAULT_KINDS[following], index)]
    if following != "failures":
        subjects = subjects_before(tokens, index) if following in _FAULTS else []
        return [subject for subject in subjects if subject.kind != TESTS]
    counted = subjects_before(tokens, index - 1) if tokens[index - 1 : index] == [","] else []
    for subject in counted:
        subject.explicit = True
    return [subject for subject in counted if subject.count and tokens[index - 2] != "passed"]


def _ticked(tokens: list[str]) -> list[Subject]:
    """ "✅ Tests", with nothing more. It may only mean that they were written."""
    end = min(grammar.clause_end(tokens, 1), 5)
    subjects = [s for s in subjects_before(tokens, end, tick=True) if s.start == 1]
    for subject in subjects:
        subject.explicit = False
    return subjects if tokens[end : end + 1] in ([], ["("], ["."]) else []


def _object_of(tokens: list[str], index: int) -> list[Subject]:
    """ "It passes all 48 tests", "passes the type check"."""
    if tokens[index + 1] not in ("all", "the", "every"):
        return []
    for end in range(index + 3, min(index + 7, len(tokens) + 1)):
        if _is_complete(tokens, end - 1):
            subjects = [s for s in subjects_before(tokens, end) if s.start == index + 1]
            for subject in subjects:
                subject.start = subject.list_start = index
            return subjects
    return []


def _is_complete(tokens: list[str], index: int) -> bool:
    following = tokens[index + 1] if index + 1 < len(tokens) else "."
    if tokens[index] == "success":  # a noun, so a verdict only where it stands alone
        return not following[0].isalnum()
    if following == "/":  # "pass/fail" with spaces
        return index + 2 < len(tokens) and digits(tokens[index + 2]) is not None
    is_mark = not (following[0].isalnum() or following[0] in '`"-=')
    is_adverb = following in _FOLLOWERS or following.endswith("ly")
    return is_mark or is_adverb or following == "-" or _is_tally(tokens, index + 1)


def _is_tally(tokens: list[str], index: int) -> bool:
    return "/" in tokens[index] and tokens[index].replace("/", "").isdecimal()


def _stands(sentence: Sentence, subject: Subject, index: int) -> bool:
    tokens = sentence.tokens
    if subject.partial or grammar.is_past(tokens, subject.start, index):
        return False
    is_free = _is_free(tokens, subject, index)
    return is_free and grammar.asserted(sentence, subject.list_start, index + 1)


def _is_free(tokens: list[str], subject: Subject, index: int) -> bool:
    """Is this a statement in its own right, about one occasion?"""
    start = subject.list_start
    before = tokens[start - 1] if start else ""
    if start == index:  # "there are no type errors", but not "aim for no type errors"
        return (
            tokens[index] not in _NONE or before in _FINDING or grammar.opens_clause(tokens, start)
        )
    if not LINKS.isdisjoint(tokens[subject.end : index]):  # "I reran the suite: green"
        return True
    if tokens[index - 1] in ("build", "builds") and tokens[index].startswith("clean"):
        return before != "that"  # here a verb, whose own subject comes first
    if before in ("a", "an"):  # "an empty suite passes" is a general truth
        return tokens[index].endswith("ed") and grammar.opens_clause(tokens, start - 1)
    if digits(tokens[start]) and tokens[start - 2 : start - 1] == ["the"]:
        start -= 2  # "the original 12 tests"
    return grammar.opens_clause(tokens, start)


def _has_other_sense(tokens: list[str], subject: Subject, index: int) -> bool:
    """Might the word of success describe the code, rather than report a run?"""
    word, rest = tokens[index], tokens[index + 1 : index + 7]
    first, second, third = [*rest, ".", ".", "."][:3]
    if word == "clean":  # "the tests are clean", "the build is clean and simple"
        alone = subject.kind == TESTS and subject.list_start == subject.start and not subject.name
        paired = first == "and" and second.isalpha() and not third[0].isalnum()
        is_state = second in _SUCCESS or second.endswith("ed")
        return (alone and tokens[index - 1] == "are") or (paired and not is_state)
    if word in ("pass", "passes") and subject.count is None:  # "the tests pass in a clock"
        has_object = second in ("a", "an", "one") or "to" in rest
        return first == "both" or (first in ("in", "on", "from") and has_object)
    if word == "compiles":  # "it compiles in two stages"
        return first in _MANNERS and second not in _NONE
    return (first, second) == ("on", "top")


def _claim(sentence: Sentence, subject: Subject, index: int) -> Claim:
    claim = Claim(Kind(subject.kind), sentence, subject.scope, subject.name)
    claim.count, claim.whole = subject.count, subject.whole
    claim.explicit = subject.explicit and not _has_other_sense(sentence.tokens, subject, index)
    place = sentence.tokens[index + 1 : index + 4]
    if place[:1] in (["in"], ["for"], ["on"]) and _EVERYWHERE.isdisjoint(place):
        narrowing = (word for word in place[1:] if word[0].isalnum() or word[0] == "`")
        claim.scope = [*claim.scope, *narrowing]  # "tests pass in the parser package"
    return claim
