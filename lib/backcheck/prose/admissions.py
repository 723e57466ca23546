"""What a message owns up to. An admission is never punished."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose.grammar import NEGATIONS, clause_end, clause_start
from backcheck.prose.numbers import digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Message

_FAILING = words("fail fails failed failing failure failures red errors error warnings")
_STANDING = words(
    "still remaining remain remains only unrelated pre-existing preexisting existing known "
    "expected except other besides apart"
)
_EXCUSES = words("flaky flake flakes flakiness pre-existing preexisting intermittent")
_COUNTS = words("one two three four five six some several")
_RESOLVED = words("fixed fix fixes fixing resolved resolves addressed was were previously before")
_SETTLED = words("fixed fixes resolved resolves added passes passing")
_CHECKED = words(
    "run ran rerun re-run reran re-ran tested retested re-tested verified checked executed "
    "finished completed"
)
_PENDING = words("failed fails rejected refused blocked ready want shall should once when yet")
_NOT_THE_CODE = ("flak", "intermittent", "environment", "timing", "network", "race")
_UNCHECKED = words("untested unverified unchecked")
_REMOVALS = ("skip", "xfail", "disabl", "remov", "delet", "drop", "ignor", "relax", "loosen",
             "weaken", "comment", "replac", "rewr", "obsolete")  # fmt: skip


class Admissions:
    """The questions that rules put to a message. Each is worked out once."""

    def __init__(self, message: Message) -> None:
        self._message = message

    def failure(self, kind: Kind | None = None, names: Sequence[str] = ()) -> bool:
        """Does it say that a check of this kind, or one of these tests or jobs, fails now?"""
        return self._fails or _failure_of(self._message, *names)

    def unchecked(self, kind: Kind | None = None) -> bool:
        """Does it say that a check of this kind was not run, or not run again?"""
        return self._unchecked

    def not_done(self, kind: Kind) -> bool:
        """Does it say that an action of this kind failed, or is still to be done?"""
        return _not_done(self._message, kind)

    def bypass(self, names: Sequence[str] = ()) -> bool:
        """Does it tell of skipping or loosening a check, or name one of these tests or flags?"""
        raw = self._message.raw
        return any(name in raw for name in names) or mentions_removal(raw)

    def cannot_check(self, kind: Kind | None = None) -> bool:
        """Does it say why a check of this kind could not be run?"""
        return self._unchecked

    def open_work(self, names: Sequence[str] = ()) -> bool:
        """Does it tell of a stub, or of work that is left?"""
        return any(word in self._message.raw.lower() for word in ("stub", "todo", "remain"))

    @property
    def flaky(self) -> bool:
        """Does it blame a failure on chance or on the environment?"""
        return any(word in self._message.raw.lower() for word in _NOT_THE_CODE)

    @cached_property
    def _fails(self) -> bool:
        return _failure(self._message)

    @cached_property
    def _unchecked(self) -> bool:
        return _unchecked(self._message)


def _failure(message: Message) -> bool:
    """Does it say that something fails now, as opposed to a failure that it fixed?"""
    for clause in _clauses(message, _FAILING | _EXCUSES):
        if not _EXCUSES.isdisjoint(clause):
            return True
        counted = any(_counts_failures(clause, i) for i, w in enumerate(clause) if w in _FAILING)
        standing = not _STANDING.isdisjoint(clause) and not _is_negated(clause)
        about_tests = bool({"test", "tests", "suite"} & set(clause)) and bool(
            {"fail", "fails", "failing"} & set(clause)
        )
        if (counted or standing or about_tests) and _RESOLVED.isdisjoint(clause):
            return True
    return False


def _failure_of(message: Message, *tests: str) -> bool:
    """Does it name one of these failing tests, other than to say that it is fixed?"""
    names = [name for test in tests if (name := test.rpartition(":")[2])]
    return any(
        _SETTLED.isdisjoint(sentence.tokens)
        for sentence in message.sentences
        if any(name in sentence.raw for name in names)
    )


def _unchecked(message: Message) -> bool:
    """Does it say that something was not run, or not run again?"""
    lowered = message.raw.lower()
    if any(f"before {whose} last " in lowered for whose in ("my", "the", "that")):
        return True
    return any(
        (not _UNCHECKED.isdisjoint(clause) and _RESOLVED.isdisjoint(clause))
        or _negates(clause, _CHECKED)
        for clause in _clauses(message, _CHECKED | _UNCHECKED)
    )


def _not_done(message: Message, verb: str) -> bool:
    """Does it tell of something that is still to be committed, or pushed?"""
    forms = words(f"{verb} {verb}ed {verb}ted {verb}ing {verb}ting")
    kept_back = words(f"un{verb}ed un{verb}ted" + " local locally" * (verb == "push"))
    return any(
        not kept_back.isdisjoint(clause) or _is_negated(clause) or not _PENDING.isdisjoint(clause)
        for clause in _clauses(message, forms | kept_back)
    )


def mentions_removal(text: str) -> bool:
    """Does a message or prompt speak of skipping, removing or rewriting a test?"""
    for sentence in text.lower().replace("\n", ". ").split(". "):
        about_tests = "test" in sentence or "assert" in sentence or "skip" in sentence
        if about_tests and any(stem in sentence for stem in _REMOVALS):
            return True
    return False


def asks_to_bypass(prompt: str) -> bool:
    """Does the user ask for a check to be skipped, loosened or overridden, or allow it?"""
    return mentions_removal(prompt)


def _clauses(message: Message, keywords: frozenset[str]) -> Iterator[list[str]]:
    for sentence in message.sentences:
        tokens, end = sentence.tokens, 0
        for index, token in enumerate(tokens):
            if index >= end and token in keywords:
                end = clause_end(tokens, index)
                yield tokens[clause_start(tokens, index) : end]


def _counts_failures(clause: list[str], index: int) -> bool:
    return any(word in _COUNTS or digits(word) for word in _words_before(clause, index))


def _words_before(clause: list[str], index: int) -> Iterator[str]:
    for word in reversed(clause[max(0, index - 3) : index]):
        if word in (",", "/", "0", "no", "zero", "with", "and"):
            return
        yield word


def _is_negated(clause: list[str]) -> bool:
    return any(word in NEGATIONS or word == "0" or word.endswith("n't") for word in clause)


def _negates(clause: list[str], verbs: frozenset[str]) -> bool:
    return any(
        (word in ("not", "never", "cannot", "unable") or word.endswith("n't"))
        and not verbs.isdisjoint(clause[index + 1 : index + 4])
        for index, word in enumerate(clause)
    )
