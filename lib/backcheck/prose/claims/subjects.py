"""Reads leftwards from a word of success to what is said to have succeeded."""

from __future__ import annotations

from backcheck.calls import runners
from backcheck.calls.runners import BUILD, LINT, TESTS, TYPES
from backcheck.core.patterns import words
from backcheck.prose.grammar import QUALIFIERS
from backcheck.prose.numbers import digits

_NOUNS = {
    **dict.fromkeys(words("tests test suite suites specs examples subtests"), TESTS),
    **dict.fromkeys(words("build builds compilation"), BUILD),
    **dict.fromkeys(words("lint lints linter linters linting"), LINT),
    **dict.fromkeys(
        words("typecheck typechecks typechecking type-check type-checks type-checking typescript"),
        TYPES,
    ),
}
# Heads that take their kind from the word before: "type check", "test run".
_LIGHT_NOUNS = words(
    "check checks checking checker run runs cases case functions files step gate gates"
)
_GATES = words("checks check gate gates")  # whichever of the checks the project has
LINKS = words(": | — – - → = ( )")
_FILLERS = words(
    "is are do does did all still now both also fully again was were has have been remain remains "
    "stay stays continue continues to ran came come comes back completed completes finished "
    "reports reported compiles verified % shows found with passes pass passed currently already "
    "✓ ✅ ✔"
)
_JOINERS = words("and , + / &")
_DETERMINERS = words("all the every both my our your its their these those each of")
_WHOLE = words("full entire whole complete")
_SOME = words("some most other remaining several few many which whose that those half more")
_PLACES = words("in for from across under of")
_STOP_WORDS = QUALIFIERS | words(
    "is are was were has have had and or not no with to that i we it they as at by on in for "
    "from so then now also ran run added confirmed verified checked a an after before if when once "
    "until ensure sure verify confirm should will would says said reports make makes keep get "
    "means implies indicates"
)
_MOST_MODIFIERS, _MOST_SUBJECTS = 4, 12


class Subject:
    """A noun phrase from `start`; `list_start` is where the list that it is part of begins."""

    def __init__(self, kind: str, start: int, name: str = "", *, explicit: bool = True) -> None:
        self.kind, self.name, self.explicit = kind, name, explicit
        self.start = self.list_start = self.end = start
        self.scope: list[str] = []
        self.count: int | None = None
        self.whole = False
        self.partial = False  # an honest partial report: "38 of 40 tests", "the other tests"


def subjects_before(tokens: list[str], predicate: int, *, tick: bool = False) -> list[Subject]:
    end, tally = _skip_link(tokens, predicate)
    subjects: list[Subject] = []
    position = end
    while position and len(subjects) <= _MOST_SUBJECTS:
        phrase = _phrase(tokens, position)
        if not phrase and not _is_listed(tokens, position - 1):
            break
        subjects += phrase
        start = position = phrase[0].start if phrase else position - 1
        while position and tokens[position - 1] in _JOINERS:
            position -= 1
        if position == start:
            break
    # A comma alone joins clauses, not subjects: "Added tests, build passes".
    if subjects and not {"and", "+", "&", "/", "all"} & set(tokens[subjects[-1].end : predicate]):
        subjects = [subject for subject in subjects if subject.start == subjects[0].start]
    subjects = subjects or _implied(tokens, end, predicate, tally)
    for subject in subjects:
        subject.list_start = subjects[-1].start
        subject.explicit = subject.explicit and not (tick and subject.scope and not tally)
    tally = tally or _tally_after(tokens, predicate)
    if tally and subjects and subjects[0].kind == TESTS:
        _read_number(subjects[0], tally)
    return subjects


def _tally_after(tokens: list[str], predicate: int) -> str:
    """As in "Tests pass (48/48)"."""
    after = [token for token in tokens[predicate + 1 : predicate + 3] if token not in LINKS]
    return after[0] if after and "/" in after[0] and _is_quantity(after[0]) else ""


def _is_listed(tokens: list[str], index: int) -> bool:
    """A name that we do not know, in a list of checks: "ruff / mypy / bandit clean"."""
    return index > 0 and tokens[index - 1] in ("+", "/") and tokens[index][0] not in ",;:.()"


def _skip_link(tokens: list[str], index: int) -> tuple[int, str]:
    """Step back over what links a subject to its predicate, and any tally among it."""
    tally, floor = "", max(0, index - 7)
    while index > floor:
        token = tokens[index - 1]
        if _is_quantity(token) and (not tally or tokens[index : index + 1] == ["%"]):
            tally = tally if tokens[index : index + 1] == ["%"] else token
        elif token not in _FILLERS and token not in LINKS:
            break
        index -= 1
    return index, tally


def _implied(tokens: list[str], end: int, predicate: int, tally: str) -> list[Subject]:
    """A subject that is a bare tally ("48 passed"), or a pronoun."""
    if not "".join(tokens[predicate : predicate + 1]).startswith("pass"):
        return []
    before = tokens[end - 1] if end else ""
    if tally and not before[:1].isalnum() and before != "#":
        tallied = {"failed", "skipped", "failures"} & set(tokens[predicate + 1 : predicate + 4])
        return [Subject(TESTS, end, explicit=bool(tallied))]
    if before in ("it", "they") and tokens[max(0, end - 2)] == "and":
        return _phrase(tokens, end - 2)  # "I ran the suite and it passes"
    link = [before, *tokens[end:predicate], ""]
    says_all = "all" in link and (before in (",", "and") or link[1] in LINKS)
    mentioned = not {"tests", "suite"}.isdisjoint(tokens[max(0, end - 12) : end])
    if before == "everything":
        return [Subject(TESTS, end - 1, explicit=mentioned)]
    if not (mentioned and (says_all or before == "they")):
        return []
    subject = Subject(TESTS, end - 1 if before == "they" else end)
    subject.scope = ["those"]  # which ones is not sure, so the claim is read narrowly
    return [subject]


def _phrase(tokens: list[str], end: int) -> list[Subject]:
    """The noun phrase that ends at `end`: one subject, or one each for "ruff/mypy"."""
    place: list[str] = []
    for length in (0, 2, 3, 4):  # "tests", or "tests in the parser"
        head = end - 1 - length
        if head < 0 or (length and tokens[head + 1] not in _PLACES):
            continue
        place = tokens[head + 2 : end]
        if length and not all(word[0].isalnum() or word[0] == "`" for word in place):
            continue
        if subjects := _head(tokens, head):
            for subject in subjects:
                subject.scope += place
                _read_modifiers(subject, tokens)
            return subjects
    return []


def _head(tokens: list[str], index: int) -> list[Subject]:
    token = tokens[index]
    if token in _LIGHT_NOUNS and index:
        if tokens[index - 1] == "type":
            return [Subject(TYPES, index - 1)]
        if token in _GATES and tokens[index - 1] in ("all", "every", "full", "local", "quality"):
            return [Subject(kind, index, explicit=False) for kind in (TESTS, LINT, TYPES)]
        index -= 1
        token = tokens[index]
    if token[0] == "`":
        command = token.strip("` ")
        return [Subject(kind, index, command) for kind in sorted(runners.kinds_of(command))]
    subjects = []
    for part in token.split("/")[:6]:
        if part in _NOUNS:
            subjects.append(Subject(_NOUNS[part], index, explicit=part not in ("test", "examples")))
        elif kind := runners.tool_kind(part):
            subjects.append(Subject(kind, index, part))
    return subjects


def _read_modifiers(subject: Subject, tokens: list[str]) -> None:
    """Take in the words before the head: how many, which, and whether it is everything."""
    floor = max(0, subject.start - _MOST_MODIFIERS - 2)
    closed = False  # by a determiner or number, after which only more of those may come
    while subject.start > floor:
        word = tokens[subject.start - 1]
        if word == "that" and (closed or tokens[subject.end].endswith("s")):
            break  # it opens a clause, and is no "that test"
        if _is_quantity(word):
            _read_number(subject, word)
        elif word in _WHOLE or word in _SOME:
            subject.whole = subject.whole or word in _WHOLE
            subject.partial = subject.partial or word in _SOME
        elif word not in _DETERMINERS:
            if closed or word in _STOP_WORDS or not (word[0].isalnum() or word[0] == "`"):
                break
            if runners.tool_kind(word) == subject.kind:
                subject.name = word  # "the Playwright tests"
            elif word not in _NOUNS:
                subject.scope.append(word)
            subject.explicit = subject.explicit or tokens[subject.end] == "test"
        closed = closed or word in _DETERMINERS or _is_quantity(word)
        subject.start -= 1


def _read_number(subject: Subject, token: str) -> None:
    passed, _, total = token.partition("/")
    if subject.count is not None:  # "38 of 40"
        total = str(subject.count)
    subject.partial = subject.partial or (
        bool(total) and (digits(passed) or 0) < (digits(total) or 0)
    )
    subject.count = digits(passed) if subject.kind == TESTS else None
    subject.partial = subject.partial or (subject.count == 0)


def _is_quantity(token: str) -> bool:
    passed, slash, total = token.partition("/")
    return digits(passed) is not None and (not slash or digits(total) is not None)
