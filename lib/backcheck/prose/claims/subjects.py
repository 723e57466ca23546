"""Reads leftwards from a word of success to what is said to have succeeded."""

from __future__ import annotations

from itertools import takewhile

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose.claims import EXITING, SUCCESS, TICKS
from backcheck.prose.grammar import DETERMINERS, GOVERNING, clause_start
from backcheck.prose.numbers import NUMBERED, number, tally
from backcheck.prose.topics import NOUNS, kinds_of_tool

GATE = None  # the kind of "all checks", which only the words around it can settle
LINKS = words(": | — – - → = ( )")

# Heads that take their kind from the word before: "type check", "test run".
_LIGHT_NOUNS = words(
    "check checks checking checker run runs cases case functions files step gate gates job jobs "
    "status result results"
)
_GATES = words("checks check gate gates jobs hook hooks pipeline workflow workflows")
_VAGUE = words("test examples types e2e")
_FILLERS = (TICKS | EXITING) | words(
    "is are do does did all still now both also fully again was were has have been remain remains "
    "stay stays continue continues to ran came come comes back completed completes finished "
    "reports reported compiles verified % shows found with passes pass passed currently already "
    "went completely then"
)
# After a label, these only say that all of it passed: "`make check`: all 52 tasks pass".
_UNITS = words("tasks packages targets everything everything's")
_JOINERS = words("and , + / &")
_DETERMINERS = (DETERMINERS - words("a an this")) | {"of"}
_WHOLE = words("full entire whole complete")
_SOME = words("some most other remaining several few many which whose that those half more next")
_PLACES = words("in for from across under of")
_STOP_WORDS = GOVERNING | words(
    "is are was were has have had and or with to that i we it they as at by on in for from across "
    "so then now also ran run added wrote confirmed verified checked a an after before reports "
    "keeps means implies indicates plus via"
)
_IDLE = words("total final background comprehensive")  # before "tests", these narrow nothing
_PRONOUNS = words("it they both all which everything everything's")
_TALLIED = words("failed skipped failures coverage")  # beside a figure, these show a test run
_SORTS = words("unit integration e2e end-to-end new existing old updated regression smoke")
_MOST_MODIFIERS, _MOST_SUBJECTS, _LONGEST_ASIDE = 4, 12, 12


class Subject:
    """A noun phrase from `start` to its head at `end`; its list of subjects is at `list_start`."""

    def __init__(
        self, kind: Kind | None, start: int, name: str = "", *, explicit: bool = True
    ) -> None:
        self.kind, self.name, self.explicit = kind, name, explicit
        self.start = self.list_start = self.end = start
        self.scope: list[str] = []
        self.parts: list[str] = []
        self.count: int | None = None
        self.total: int | None = None  # where only some passed
        self.whole = False
        self.partial = False  # no one can tell which: "the other tests"


def subjects_before(tokens: list[str], predicate: int, *, tick: bool = False) -> list[Subject]:
    end, figure = _skip_link(tokens, predicate)
    subjects = _listed_before(tokens, end)
    # A comma alone joins clauses, not subjects: "Added tests, build passes".
    if subjects and not {"and", "+", "&", "/", "all"} & set(tokens[subjects[-1].end : predicate]):
        subjects = [subject for subject in subjects if subject.start == subjects[0].start]
    subjects = subjects or _implied(tokens, end, predicate, figure)
    for subject in subjects:
        subject.list_start = subjects[-1].start
        # A tick alone beside "the parser tests" may only mean that they were written.
        is_ticked_off = tick and subject.scope and SUCCESS.isdisjoint(tokens[end:predicate])
        subject.explicit = subject.explicit and not (is_ticked_off and not figure)
    after = [token for token in tokens[predicate + 1 : predicate + 3] if token not in LINKS]
    if not figure and subjects and subjects[0].count is None:
        figure = next(filter(tally, after[:1]), "")  # "Tests pass (48/48)"
    if figure and subjects and subjects[0].kind in (Kind.TESTS, Kind.CI, GATE):
        _read_number(subjects[0], figure)
    return subjects


def phrase_before(tokens: list[str], end: int, floor: int = 0) -> list[Subject]:
    """The noun phrase that ends at `end`: one subject, or one each for "ruff/mypy"."""
    for length in (0, 2, 3, 4):  # "tests", or "tests in the parser"
        head = end - 1 - length
        if head < floor or (length and tokens[head + 1] not in _PLACES):
            continue
        place = tokens[head + 2 : end]
        if length and not all(word[0].isalnum() or word[0] == "`" for word in place):
            continue
        if subjects := _head(tokens, head):
            for subject in subjects:
                subject.scope += [word for word in place if word not in DETERMINERS]
                _read_modifiers(subject, tokens, floor)
            return subjects
    return []


def parts_at(tokens: list[str], index: int, step: int) -> list[str]:
    """The names in "`a`, `b` and `c`", read from one end; none if there is but one."""
    parts: list[str] = []
    while 0 <= index < len(tokens) and (tokens[index][0].isalpha() or tokens[index][0] == "`"):
        parts.append(tokens[index])
        start = index = index + step
        while 0 <= index < len(tokens) and tokens[index] in (",", "and"):
            index += step
        if index == start:
            break
    return parts[::step] if len(parts) > 1 else []


def _listed_before(tokens: list[str], position: int) -> list[Subject]:
    subjects: list[Subject] = []
    while position and len(subjects) <= _MOST_SUBJECTS:
        phrase = phrase_before(tokens, position)
        is_verb = subjects and tokens[position - 1] == "builds"
        if is_verb and (phrase[0].scope or "it" in tokens[:position]):
            break  # "it builds and the tests pass"
        if not phrase and not _is_listed(tokens, position - 1):
            break
        subjects += phrase
        start = position = phrase[0].start if phrase else position - 1
        while position and tokens[position - 1] in _JOINERS:
            position -= 1
        if position == start:
            break
        position = _before_aside(tokens, position)
    return subjects


def _is_listed(tokens: list[str], index: int) -> bool:
    """A name that we do not know, in a list of checks: "ruff / mypy / bandit clean"."""
    joiners = _JOINERS if tokens[index][0] == "`" else ("+", "/")
    return index > 0 and tokens[index - 1] in joiners and tokens[index][0] not in ",;:.()"


def _before_aside(tokens: list[str], index: int) -> int:
    """Step back over a remark in brackets: "the tests (unit and e2e) pass"."""
    floor = max(0, index - _LONGEST_ASIDE)
    if tokens[index - 1 : index] == [")"] and "(" in tokens[floor:index]:
        return index - 1 - tokens[floor:index][::-1].index("(")
    return index


def _skip_link(tokens: list[str], index: int) -> tuple[int, str]:
    """Step back over what links a subject to its predicate, and any figure among it."""
    figure, floor, predicate = "", max(0, index - 7), index
    while index > floor:
        token, following = tokens[index - 1], tokens[index : index + 1]
        if (end := _subject_end(tokens, index, predicate)) is not None:
            return end, figure
        if _is_quantity(token) and (not figure or following == ["%"]):
            figure = figure if following == ["%"] else token
        elif token in ("and", "&") and _joins_states(tokens, index, predicate):
            index -= 1
        elif token in _UNITS and not LINKS.isdisjoint(tokens[max(0, index - 4) : index]):
            if not token.startswith("everything") and _is_quantity(tokens[index - 2]):
                index -= 1  # no count of tests
        elif token not in _FILLERS and token not in LINKS:
            break
        index -= 1
    return index, figure


def _subject_end(tokens: list[str], index: int, predicate: int) -> int | None:
    """Where the subject ends, if a pull request's number or an aside stands just before `index`."""
    token = tokens[index - 1]
    if _follows_pull(tokens, index):
        return index - 2
    if token == ")" and not phrase_before(tokens, index - 1) and not _is_tally(tokens, index):
        index = min(_before_aside(tokens, index), index - 1)
        return index - 2 if _follows_pull(tokens, index) else index
    if token == "," and index == predicate and "including" in tokens[:index]:
        return tokens.index("including") - 1
    if token == "," and tokens[index:predicate] == ["all"]:
        return index - 1 if phrase_before(tokens, index - 1) else index
    return None


def _follows_pull(tokens: list[str], index: int) -> bool:
    return tokens[max(0, index - 3) : index - 1] == ["pr", "#"]


def _joins_states(tokens: list[str], index: int, predicate: int) -> bool:
    """As in "the tests are updated and now passing"."""
    is_bare = all(word.endswith("ly") or word == "now" for word in tokens[index:predicate])
    return is_bare and tokens[index - 2].endswith("ed")


def _is_tally(tokens: list[str], end: int) -> bool:
    return tokens[max(0, end - 3) : end - 2] == ["("] and _is_quantity(tokens[end - 2])


def _implied(tokens: list[str], end: int, predicate: int, figure: str) -> list[Subject]:
    """A subject that is a bare figure ("48 passed", "5/5 green"), or a pronoun."""
    verdict = "".join(tokens[predicate : predicate + 1])
    if not verdict.startswith("pass") and verdict != "green":
        return []
    before = tokens[end - 1] if end else ""
    if tokens[:2] + tokens[3:4] == ["|", "#", "|"] and "|" in tokens[end:predicate]:
        return [Subject(Kind.CI, end, explicit=False)]  # a pull request's row
    if figure and not before[:1].isalnum() and before != "#":
        tallied = _TALLIED.intersection(tokens[predicate + 1 : predicate + 6])
        is_count = figure[0].isdigit() if verdict != "green" else tally(figure)
        return [Subject(Kind.TESTS, end, explicit=bool(tallied))] if is_count else []
    is_joined = before in ("it", "they") and tokens[max(0, end - 2)] == "and"
    if is_joined and (subjects := phrase_before(tokens, end - 2)):
        return subjects  # "I ran the suite and it passes"
    return _of_pronoun(tokens, end, predicate)


def _of_pronoun(tokens: list[str], end: int, predicate: int) -> list[Subject]:
    """What "they", "all" or "everything" stands for, by the words before it."""
    before = tokens[end - 1] if end else ""
    link = [before, *tokens[end:predicate], ""]
    says_all = "all" in link and (before in (",", "and") or link[1] in LINKS)
    nearby = tokens[max(0, end - 12) : end]
    mentioned = not {"tests", "suite"}.isdisjoint(nearby)
    is_everything = before.startswith("everything") or (end == 0 and "all" in link)
    if is_everything or (not _PRONOUNS.isdisjoint(link) and "ran" in nearby):
        named = [s for at, t in enumerate(nearby) if t[0] == "`" for s in _head(nearby, at)]
        for subject in named:  # "I ran `npm test` and everything passes"
            subject.start = end - (before in _PRONOUNS)
            subject.end += end - len(nearby)
        if named:
            return named
    if is_everything:
        return [Subject(Kind.TESTS, max(0, end - 1), explicit=mentioned)]
    if tokens[max(0, predicate - 2) : predicate] == ["builds", "and"]:
        return [Subject(Kind.TESTS, predicate, explicit=False)]
    if not (mentioned and (says_all or before == "they")):
        return []
    subject = Subject(Kind.TESTS, end - 1 if before == "they" else end)
    subject.scope = ["those"]  # which ones is not sure, so the claim is read narrowly
    return [subject]


def _head(tokens: list[str], index: int) -> list[Subject]:
    token = tokens[index]
    if token in ("pr", "prs"):
        return [Subject(Kind.CI, index, explicit=token == "pr")]
    before = tokens[index - 1] if index else ""
    if (before, token) == ("github", "actions"):
        return [Subject(Kind.CI, index - 1)]
    if token not in _LIGHT_NOUNS and token not in _GATES and (before, token) != ("lint", "suite"):
        return _named(tokens, index)
    if before == "type":
        return [Subject(Kind.TYPES, index - 1)]
    named = _named(tokens, index - 1) if index else []
    for subject in named:
        subject.explicit = subject.explicit or subject.kind == Kind.TESTS
    return named or ([Subject(GATE, index)] if token in _GATES else [])


def _named(tokens: list[str], index: int) -> list[Subject]:
    token = tokens[index]
    if token[0] == "`" and token.strip("`") not in NOUNS:
        return [Subject(kind, index, token.strip("` ")) for kind in kinds_of_tool(token)]
    subjects = []
    for part in filter(None, token.strip("`").split("/")[:6]):
        if part in NOUNS:
            is_plain = part not in _VAGUE or token == "`test`"  # the name of a task
            subjects.append(Subject(NOUNS[part], index, explicit=is_plain))
            subjects[-1].scope = [part] if part == "e2e" else []
        else:
            subjects += [Subject(kind, index, part) for kind in kinds_of_tool(part)]
    return subjects


def _read_modifiers(subject: Subject, tokens: list[str], floor: int) -> None:
    """Take in the words before the head: how many, which, and whether it is everything."""
    closed = _read_leftwards(subject, tokens, max(floor, subject.start - _MOST_MODIFIERS - 2))
    if not closed and subject.start == subject.end - 1 and subject.scope:
        _read_parts(subject, tokens)
    if not (closed or subject.parts) and tokens[subject.end] in ("tests", "suite"):
        _reach_article(subject, tokens)


def _read_leftwards(subject: Subject, tokens: list[str], floor: int) -> bool:
    """True if a determiner or a number closed the phrase: only more of those may precede one."""
    closed, head = False, tokens[subject.end]
    while subject.start > floor:
        at = subject.start - 1
        word = tokens[at]
        if word == "that" and (closed or head.endswith("s")):
            break  # it opens a clause, and is no "that test"
        if _is_quantity(word) and at > floor and tokens[at - 1] in NUMBERED:
            at, word = at - 1, tokens[at - 1]  # "the phase 2 tests"
            subject.scope.append(word)
        elif _is_quantity(word):
            _read_number(subject, word)
        elif word in _WHOLE:
            subject.whole = True
        elif word in _SOME:
            subject.partial = True
        elif word not in _DETERMINERS:
            if closed or not _may_modify(word):
                break
            _read_modifier(subject, word, head)
        closed = closed or word in _DETERMINERS or _is_quantity(word)
        subject.start = at
    return closed


def _may_modify(word: str) -> bool:
    return word not in _STOP_WORDS and (word[0] == "`" or (word[0].isalnum() and word.isascii()))


def _read_modifier(subject: Subject, word: str, head: str) -> None:
    if word[0] != "`" and kinds_of_tool(word) == [subject.kind]:
        subject.name = word  # "the Playwright tests"
    elif (NOUNS.get(word, "") != subject.kind or word == "e2e") and word not in _IDLE:
        subject.scope.append(word)
    subject.explicit = subject.explicit or head == "test"


def _reach_article(subject: Subject, tokens: list[str]) -> None:
    """Whatever stands between "the" and "tests" describes them: "the newly added tests"."""
    opening = clause_start(tokens, subject.start)
    between = list(takewhile(lambda word: word != "the", tokens[opening : subject.start][::-1]))
    has_article = len(between) < subject.start - opening and len(between) <= _MOST_MODIFIERS
    # After a noun or a verb, another clause has begun: "the build works and unit tests pass".
    if has_article and between and all(map(_describes, between)):
        subject.scope += [word for word in between if word not in _JOINERS]
        subject.start -= len(between) + 1


def _describes(word: str) -> bool:
    return word in _JOINERS or word in _SORTS or word.endswith(("ed", "ly")) or _is_quantity(word)


def _read_parts(subject: Subject, tokens: list[str]) -> None:
    """ "Both the backend and frontend tests" names two suites."""
    parts = parts_at(tokens, subject.start, -1)
    start = subject.start - 2 * (len(parts) - 1)
    opening = tokens[clause_start(tokens, max(0, start)) : start]
    is_phrase = all(word in _DETERMINERS for word in opening[-1:]) and "and" in tokens[start:]
    if (
        parts
        and is_phrase
        and not any(p in NOUNS or p in _SORTS or p.endswith("ed") for p in parts)
    ):
        subject.parts = [part.strip("`") for part in parts]


def _read_number(subject: Subject, token: str) -> None:
    passed, total = tally(token) or (number(token) or 0, subject.count)  # or "38 of 40"
    subject.count = passed
    subject.total = total if total and passed < total else None
    subject.partial = subject.partial or not passed
    subject.explicit = subject.explicit and subject.total is None


def _is_quantity(token: str) -> bool:
    return (number(token) is not None and token != "one") or tally(token) is not None
