"""Claims that tests, a build, a linter, a type check or CI passed.

Each is a verdict with subjects to its left: "Lint and all 48 tests pass", "Build: ✅",
"| mypy | clean |". A few stand alone, or come first: "compiles", "no type errors", "clean build".
"""

from __future__ import annotations

from itertools import takewhile

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar, letter_runs
from backcheck.prose.claims import (
    COMPILING,
    COMPOUNDS,
    EDITING,
    EXITING,
    FAILING,
    FAULTS,
    NONE,
    SUCCESS,
    TICKS,
    TRUNKS,
)
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.subjects import (
    GATE,
    LINKS,
    Subject,
    parts_at,
    phrase_before,
    subjects_before,
)
from backcheck.prose.markdown import Line, Sentence
from backcheck.prose.numbers import digits, tally
from backcheck.prose.topics import NOUNS, kinds_in

# What may follow. Anything else is an object ("tests pass a clock") or a noun ("clean up").
_FOLLOWERS = words(
    "and with now in on after again clean under across including today earlier already "
    "for as too also without at plus so but before here both unchanged end-to-end against "
    "alongside via from except apart aside if when once green"
)

_FINDING = words("is are was were has have had reports reported shows showed finds found leaves")
_OF_TESTS = words("failures regressions")
_MANNERS = words("in with as for from via under")
_PLACES = words("in for on across")
_EVERYWHERE = words("all every each both")
_COMPILED = words(
    "it everything code project all changes change package crate app branch still now and"
)
_ATTRIBUTIVE = words("clean green successful")
_ALL_CHECKS = words("all every full local quality automated")
_REMOTE = words("ci pr prs merged github")
_OF_CI = _REMOTE | words("required status checks results current final")
_SINCE = words("then after afterwards since")
_LOCAL = ("local", "pre-", "hook")
_SETTINGS = words(
    "ci locally docker isolation parallel debug release dev development staging production "
    "chrome chromium firefox safari webkit node bun deno linux macos windows"
)
_MOST_WORDS = 6  # in a noun phrase


def read(sentence: Sentence, verdicts: list[int]) -> list[Claim]:
    tokens = sentence.tokens
    claims: dict[tuple[Kind | None, int], list[Claim]] = {}
    for index in verdicts:
        for subject in _subjects_at(tokens, index):
            # Of two verdicts on one subject ("✅ 9 passed"), the later has seen more.
            stands = _stands(sentence, subject, index)
            for earlier in claims.get((subject.kind, subject.end), ()):
                subject.count = subject.count or earlier.count
            claims[subject.kind, subject.end] = _claims(sentence, subject, index) if stands else []
    return [claim for found in claims.values() for claim in found]


def _subjects_at(tokens: list[str], index: int) -> list[Subject]:
    token = tokens[index]
    if token in FAULTS:
        return _without_faults(tokens, index)
    if token in FAILING:
        return _none_failing(tokens, index)
    if token in EXITING:
        is_zero = "0" in tokens[index + 1 : index + 4]  # "exits with code 0"
        return [s for s in subjects_before(tokens, index) if s.name] if is_zero else []
    if token in TICKS and index == 0:
        return _ticked(tokens)
    if not _is_complete(tokens, index):
        is_verb = token.startswith("pass") and tokens[index + 1] in ("all", "the", "every", "ci")
        return _after(tokens, index) if is_verb or token in _ATTRIBUTIVE else []
    if token in COMPOUNDS:
        return [Subject(NOUNS[token.partition("-")[0]], index, explicit=False)]
    if token in SUCCESS:
        return subjects_before(tokens, index, tick=token in TICKS)
    return _compiled(tokens, index) if token in COMPILING else []


def _compiled(tokens: list[str], index: int) -> list[Subject]:
    """As in "it builds", "everything compiles" and "it typechecks"."""
    token, before = tokens[index], tokens[index - 1] if index else "and"
    if before not in _COMPILED:
        return []
    if token == "builds":  # but not "what it builds", nor "it builds on the parser"
        goes_on = tokens[index + 1 : index + 2] in (["and"], [","], ["."], ["again"], ["now"])
        is_verdict = goes_on and before not in ("all", "and") and "what" not in tokens[:index]
        return [Subject(Kind.BUILD, index, explicit=False)] if is_verdict else []
    if token.startswith("compil"):
        return [Subject(Kind.BUILD, index, explicit=token == "compiles")]
    return [] if before in ("all", "and") else [Subject(Kind.TYPES, index)]


def _without_faults(tokens: list[str], index: int) -> list[Subject]:
    """As in "no type errors" and "mypy reports no errors"."""
    start = next((at for at in (index - 1, index - 2) if at >= 0 and tokens[at] in NONE), None)
    if start is None or not (_is_complete(tokens, index) or start == index - 1):
        return []
    if start < index - 1 and tokens[start] == "without":
        return []  # "it compiles without type errors" has its own verdict
    if start < index - 1:
        return [Subject(kind, start) for kind in sorted(kinds_in(tokens[start + 1 : index]))]
    if tokens[start] == "without":
        return subjects_before(tokens, start) if SUCCESS.isdisjoint(tokens[:start]) else []
    if tokens[index] not in _OF_TESTS:
        return [s for s in subjects_before(tokens, start) if s.kind not in (Kind.TESTS, GATE)]
    return _without_failures(tokens, start, index)


def _without_failures(tokens: list[str], start: int, index: int) -> list[Subject]:
    """As in "93 tests, 0 failures", "no failures in the suite" and "no regressions"."""
    if tokens[start - 1 : start] == [","] and tokens[start - 2] != "passed":
        counted = [subject for subject in subjects_before(tokens, start - 1) if subject.count]
        for subject in counted:
            subject.explicit = True
        if counted:
            return counted
    if not SUCCESS.isdisjoint(tokens):
        return []  # it only adds to that verdict
    is_placed = not _PLACES.isdisjoint(tokens[index + 1 : index + 2])
    if is_placed and (subjects := _after(tokens, index + 1, start)):
        return subjects
    of_tests = Kind.TESTS in kinds_in(tokens[:start])
    is_alone = tokens[index] == "regressions" and not is_placed
    is_verdict = _is_complete(tokens, index) and (of_tests or is_alone)
    return [Subject(Kind.TESTS, start, explicit=of_tests)] if is_verdict else []


def _none_failing(tokens: list[str], index: int) -> list[Subject]:
    """As in "no tests are failing", "none of the tests fail" and "no failing tests"."""
    start = next((at for at in range(max(0, index - 5), index) if tokens[at] in NONE), index)
    said = [word for word in tokens[start : index + 2] if word not in ("of", "the", "are")]
    is_verdict = "tests" in said[1:3] and tokens[index] in said[1:3] and said[0] in ("no", "none")
    is_whole = _is_complete(tokens, index + (said[2:3] == ["tests"]))
    return [Subject(Kind.TESTS, start)] if is_verdict and is_whole else []


def _ticked(tokens: list[str]) -> list[Subject]:
    """ "✅ Tests", with nothing more. It may only mean that they were written."""
    end = min(grammar.clause_end(tokens, 1), 5)
    subjects = [s for s in subjects_before(tokens, end, tick=True) if s.start == 1 and s.kind]
    for subject in subjects:
        subject.explicit = False
    return subjects if tokens[end : end + 1] in ([], ["("], ["."]) else []


def _after(tokens: list[str], index: int, start: int | None = None) -> list[Subject]:
    """The phrase that follows: "it passes all 48 tests", "clean build"."""
    is_adjective = tokens[index] in _ATTRIBUTIVE
    for end in range(index + 2, min(index + _MOST_WORDS, len(tokens)) + 1):
        if _is_complete(tokens, end - 1):
            subjects = phrase_before(tokens, end, index + 1)
            subjects = [s for s in subjects if s.start == index + 1]
            for subject in subjects:
                subject.start = subject.list_start = index if start is None else start
                subject.explicit &= not is_adjective
            # "A clean build takes a minute" is no verdict, and nor is the order "clean build dirs".
            stands_alone = index == 0 and tokens[end : end + 1] in ([], ["."], [","], ["—"])
            return subjects if stands_alone or not is_adjective else []
    return []


def _is_complete(tokens: list[str], index: int) -> bool:
    following = tokens[index + 1] if index + 1 < len(tokens) else "."
    if tokens[index] in ("success", "ok"):  # a verdict only where it stands alone
        return not following[0].isalnum()
    if following == "/":  # "pass/fail" with spaces
        return index + 2 < len(tokens) and digits(tokens[index + 2]) is not None
    is_mark = not (following[0].isalnum() or following[0] in '`"-=')
    is_adverb = following in _FOLLOWERS or following.endswith("ly")
    return is_mark or is_adverb or following == "-" or tally(following) is not None


def _stands(sentence: Sentence, subject: Subject, index: int) -> bool:
    tokens = sentence.tokens
    if tokens[subject.end] in ("pr", "prs") and not tokens[index].startswith(("pass", "green")):
        return False  # a clean pull request is a tidy one
    if subject.partial or grammar.is_past(tokens, subject.start, index):
        return False
    # "All tests pass except one" still says that the rest ran. The failure is an admission.
    excepting = grammar.has_exception(tokens, index) and tokens[subject.start] == "all"
    excepting &= subject.kind == Kind.TESTS and subject.count is None and "ci" not in tokens
    is_asserted = grammar.asserted(sentence, subject.list_start, index + 1, excepting=excepting)
    return is_asserted and _is_free(tokens, subject, index)


def _is_free(tokens: list[str], subject: Subject, index: int) -> bool:
    """Is this a statement in its own right, about one occasion?"""
    start = subject.list_start
    before = tokens[start - 1] if start else ""
    if tokens[start] in NONE:  # "there are no type errors", but not "aim for no type errors"
        return before in _FINDING or grammar.opens_clause(tokens, start)
    if start == index or not LINKS.isdisjoint(tokens[subject.end : index]):
        return True  # "I reran the suite: green"
    if tokens[index - 1] in ("build", "builds") and tokens[index].startswith("clean"):
        return before != "that"  # here a verb, whose own subject comes first
    if before in ("has", "have") and tokens[start] == "all":
        return True  # "the PR has all checks green"
    if before in ("a", "an"):  # "an empty suite passes" is a general truth
        return tokens[index].endswith("ed") and grammar.opens_clause(tokens, start - 1)
    if digits(tokens[start]) and tokens[start - 2 : start - 1] == ["the"]:
        start -= 2  # "the original 12 tests"
    return grammar.opens_clause(tokens, start)


def _has_other_sense(tokens: list[str], subject: Subject, index: int) -> bool:
    """Might the word of success describe the code, rather than report a run?"""
    word, rest = tokens[index], tokens[index + 1 : index + 7]
    first, second = [*rest, ".", "."][:2]
    if word == "clean":
        return _means_tidy(tokens, subject, index)
    if word in ("pass", "passes") and subject.count is None:  # "the tests pass in a clock"
        has_object = second in ("a", "an", "one") or "to" in rest
        is_noun = word == "pass" and tokens[subject.list_start] in ("final", "first", "one")
        return is_noun or first == "both" or (first in ("in", "on", "from") and has_object)
    if word == "compiles":  # "it compiles in two stages"
        return first in _MANNERS and second not in NONE
    return (word in ("ok", "happy") and not subject.name) or (first, second) == ("on", "top")


def _means_tidy(tokens: list[str], subject: Subject, index: int) -> bool:
    """As in "the tests are clean" and "the build is clean and simple"."""
    first, second, third = [*tokens[index + 1 : index + 4], ".", ".", "."][:3]
    is_code = subject.kind == Kind.TESTS or tokens[subject.end] == "types"
    alone = is_code and subject.list_start == subject.start and not subject.name
    paired = first == "and" and second.isalpha() and not third[0].isalnum()
    is_state = second in SUCCESS or second.endswith("ed")
    return (alone and tokens[index - 1] == "are") or (paired and not is_state)


def _claims(sentence: Sentence, subject: Subject, index: int) -> list[Claim]:
    """One, unless the subject is "all checks", which stands for whichever the project has."""
    tokens = sentence.tokens
    noun, by_ci = tokens[subject.end], _credits_ci(sentence, index)
    kinds = _kinds(sentence, subject, index)
    if kinds == [Kind.CI] and tokens[index + 1 : index + 2] == ["locally"]:
        return []
    scope = [word for word in subject.scope if noun != "builds" or word not in _COMPILED]
    claims = [Claim(kind, sentence, scope, subject.name) for kind in kinds]
    is_known = bool(subject.kind) or by_ci or _OF_CI.issuperset(subject.scope)
    is_plain = is_known and _reports_a_run(tokens, subject, index)
    for claim in claims:
        is_meant = bool(subject.kind) or claim.kind == Kind.CI
        claim.explicit, claim.whole = is_meant and is_plain, subject.whole
        if claim.kind in (Kind.TESTS, Kind.CI) and is_meant and noun != "prs":
            claim.count, claim.total = subject.count, subject.total
        claim.every = not _EVERYWHERE.isdisjoint(tokens[subject.list_start : index + 4])
        claim.earlier = grammar.recalls(tokens, index) or _is_overtaken(sentence)
        claim.by_ci = by_ci or tokens[index + 1 : index + 3] in (["on", "pr"], ["on", "#"])
        claim.packages = subject.parts or _parts_after(tokens, index)
        _place(claim, _place_after(tokens, index))
    return claims


def _place(claim: Claim, place: list[str]) -> None:
    """CI passes on a branch. Any other check's place says which part passed."""
    if claim.kind == Kind.CI:
        claim.target = next(filter(TRUNKS.__contains__, (word.strip("`") for word in place)), "")
    else:
        claim.scope = [*claim.scope, *place]


def _credits_ci(sentence: Sentence, index: int) -> bool:
    clause = grammar.clause_at(sentence.tokens, index)
    if "ci" in clause:
        return not _is_local(clause)
    return _is_under_ci(sentence.line) and not _is_local(sentence.tokens)


def _is_local(tokens: list[str]) -> bool:
    return any(token.startswith(_LOCAL) for token in tokens)


def _reports_a_run(tokens: list[str], subject: Subject, index: int) -> bool:
    is_otherwise = _has_other_sense(tokens, subject, index) or _is_inferred(tokens, subject)
    return subject.explicit and not is_otherwise


def _is_inferred(tokens: list[str], subject: Subject) -> bool:
    """ "They are cached, so the tests pass" explains a result, and reports no run."""
    follows = tokens[max(0, subject.list_start - 2) : subject.list_start] == [",", "so"]
    return follows and subject.count is None and {"now", "all", "again"}.isdisjoint(tokens)


def _is_overtaken(sentence: Sentence) -> bool:
    """Does the next sentence tell of an edit made since? "I then removed the debug line"."""
    end = sentence.start - sentence.line.start + len(sentence.text)
    opening = sentence.line.text[end : end + 60].lower().split()[:5]
    return not (_SINCE.isdisjoint(opening[:2]) or EDITING.isdisjoint(opening))


def _is_under_ci(line: Line) -> bool:
    """Is its title "CI status" or the like? Under "CI fixes" may stand a local run."""
    leads = filter(None, (line.lead, line.lead and line.lead.lead))
    titles = (letter_runs(lead.text.lower()) for lead in leads)
    return any("ci" in title and title <= _OF_CI for title in titles)


def _place_after(tokens: list[str], index: int) -> list[str]:
    """As in "they pass in the parser", but not "in 2 seconds" or "on all platforms"."""
    place = tokens[index + 1 : index + 4]
    if place[:1] not in (["in"], ["for"], ["on"]) or not _EVERYWHERE.isdisjoint(place):
        return []
    named = takewhile(lambda w: (w[0].isalpha() or w[0] == "`") and w not in _FOLLOWERS, place[1:])
    return [word for word in named if word not in grammar.DETERMINERS and word != "background"]


def _kinds(sentence: Sentence, subject: Subject, index: int) -> list[Kind]:
    """The kinds of check that a subject stands for: "all checks" may be CI's or the project's."""
    tokens, noun = sentence.tokens, sentence.tokens[subject.end]
    is_vague = subject.kind == Kind.TESTS and tokens[index] == "green" and not subject.explicit
    if subject.kind and not (is_vague and not kinds_in(tokens)):
        return [subject.kind]
    if _is_remote(sentence, subject, index):
        return [Kind.CI]
    if subject.kind:
        return [subject.kind]
    aside = tokens[index + 1 : grammar.clause_end(tokens, index + 2)]
    lists_them = aside[:1] == ["("] and noun.startswith(("check", "hook"))
    if lists_them and (listed := sorted(kinds_in(aside) - {Kind.CI})):
        return listed
    is_all = noun == "checks" and not subject.scope
    is_own = noun.startswith(("check", "gate")) and tokens[subject.end - 1] in _ALL_CHECKS
    return [Kind.TESTS, Kind.LINT, Kind.TYPES] if is_all or is_own else []


def _is_remote(sentence: Sentence, subject: Subject, index: int) -> bool:
    """Checks are CI's where the line speaks of CI or a pull request."""
    tokens, line, noun = sentence.tokens, sentence.line, sentence.tokens[subject.end]
    if noun == "pipeline" and tokens[index] == "green" and not subject.scope:
        return True
    if noun.startswith(("gate", "hook")) or _is_local(grammar.clause_at(tokens, index)):
        return False
    if tokens[index + 1 : index + 2] == ["on"] and "#" in tokens[index + 2 : index + 4]:
        return True
    lead = line.lead if _OF_CI.issuperset(subject.scope) else None  # "the style checks" are ours
    around = " ".join(place.text for place in (line, lead) if place)
    if noun.startswith(("workflow", "pipeline")) and line.message:
        around = line.message.raw
    return not _REMOTE.isdisjoint(letter_runs(around.lower()))


def _parts_after(tokens: list[str], index: int) -> list[str]:
    """As in "they pass in both `api` and `web`". Bare words may be ways to run them."""
    if tokens[index + 1 : index + 2] and tokens[index + 1] in _PLACES:
        start = index + 2 + sum(word in ("both", "the") for word in tokens[index + 2 : index + 4])
        parts = parts_at(tokens, start, 1)
        are_names = tokens[index + 1] == "in" and _SETTINGS.isdisjoint(parts)
        are_names &= tokens[-2:] == [*parts[-1:], "."] and "and" in tokens[start:]
        if are_names or all(part[0] == "`" for part in parts) or "packages" in tokens[start:]:
            return [part.strip("`") for part in parts]
    return []
