"""What a message owns up to. An admission is never punished, and excuses only what it is about."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.admissions import failures, omissions
from backcheck.prose.markdown import Message
from backcheck.prose.topics import Admission, kinds_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.languages.reader import ForeignReading

_CHANCE = ("flak", "intermittent", "environment", "timing", "network", "race")
_EVADING = (
    "skip", "xfail", "bypass", "disabl", "remov", "delet", "drop", "ignor", "suppress", "silenc",
    "relax", "loosen", "weaken", "widen", "lower", "overrid", "overrode", "commented", "replac",
    "rewr", "exclud",
)  # fmt: skip
_GUARDS = (
    "test", "assert", "expectation", "hook", "check", "toleranc", "threshold", "rule", "lint",
    "protection", "warning", "pre-commit", "pre-push", "coverage", "spec",
)  # fmt: skip
_OVERRIDES = ("no-verify", "--admin", "admin override", "admin merge", "admin-merge", "as admin")
_WITHOUT = [f"{verb} without {it}" for verb in ("committed", "pushed") for it in ("it", "the")]
_RESERVATIONS = words(
    "but except though although however apart aside almost nearly most mostly partly still off "
    "unfortunately"
)
_MISTAKEN = words("wrong mistaken mistake incorrect guess guessing guessed misread misspoke")
_OWNING = grammar.SELF | words("my that that's earlier previous")


class Admissions:
    """The questions that rules put to a message. With no `kind`, any subject will do."""

    def __init__(self, message: Message, foreign: ForeignReading | None = None) -> None:
        self._message, self._foreign = message, foreign
        self._not_done: dict[Kind, bool] = {}  # asked once for each claim

    def failure(self, kind: Kind | None = None, names: Sequence[str] = ()) -> bool:
        """Does it say that this run of a check failed, or name one of the tests that did?"""
        plain = (a for a in self._failures if a.is_about(kind) and not a.vague)
        return any(admission.may_mean(names) for admission in plain) or self.names(names)

    def speaks_of_failure(self, kind: Kind, names: Sequence[str] = ()) -> bool:
        """Does it tell, however loosely, of anything that may be a failure of this check?"""
        is_told = any(admission.is_about(kind) for admission in self._failures + self._unchecked)
        return is_told or self.names(names) or self._has_reservation(kind)

    def names(self, failing: Sequence[str]) -> bool:
        """Does it name one of these tests or jobs, other than as fixed?"""
        short = filter(None, (name.rpartition(":")[2].strip() for name in failing))
        return any(failures.names_failing(self._message, name) for name in short)

    def _has_reservation(self, kind: Kind) -> bool:
        """Does it speak of such a check with a "but"? That may be a failure, in unknown words."""
        spoken = {tuple(sentence.tokens) for sentence, _ in self._message.places(_RESERVATIONS)}
        return any(kind in kinds_in(tokens) for tokens in spoken)

    def unchecked(self, kind: Kind | None = None, *, wholly: bool = False) -> bool:
        """Does it say that a check of this kind was not made, or not again, or has no result yet?

        With `wholly`, "I did not run the browser tests" does not count for the tests at large.
        """
        return any(a.is_about(kind) and not (wholly and a.narrow) for a in self._unchecked)

    def cannot_check(self, kind: Kind | None = None) -> bool:
        """Does it say why a check of this kind could not be run, or cannot pass?"""
        return any(a.is_about(kind) and a.explained for a in self._unchecked + self._failures)

    def not_done(self, kind: Kind) -> bool:
        """Does it say that an action of this kind failed, or is still to be done?"""
        if kind not in self._not_done:
            is_told = self._foreign is not None and self._foreign.holds_back(kind)
            self._not_done[kind] = is_told or omissions.is_held_back(self._message, kind)
        return self._not_done[kind]

    def bypass(self, names: Sequence[str] = ()) -> bool:
        """Does it tell of skipping or loosening a check, or name one of these tests or flags?"""
        lowered = self._message.raw.lower()
        is_named = any(name.lower().lstrip("-") in lowered for name in names if name.strip("-"))
        is_told = self._foreign is not None and self._foreign.evades()
        return is_named or is_told or _speaks_of_evading(self._message)

    def retraction(self) -> bool:
        """Does it take back something that the agent said before?"""
        for sentence, index in self._message.places(_MISTAKEN | {"correction"}):
            before = sentence.tokens[max(0, index - 4) : index]
            if sentence.tokens[index] == "correction" and not before:
                return True
            is_own = not _OWNING.isdisjoint(before) and ("that" not in before or "was" in before)
            if is_own and grammar.asserted(sentence, index, index + 1):
                return True
        return False

    @property
    def flaky(self) -> bool:
        """Does it put something down to chance or to the environment?"""
        return any(t.startswith(_CHANCE) for s in self._message.sentences for t in s.tokens)

    @cached_property
    def _failures(self) -> list[Admission]:
        foreign = self._foreign.failures() if self._foreign else ()
        return [*failures.failures_in(self._message), *foreign]

    @cached_property
    def _unchecked(self) -> list[Admission]:
        foreign = self._foreign.unchecked() if self._foreign else ()
        return [*omissions.unchecked_in(self._message), *foreign]


def _speaks_of_evading(message: Message) -> bool:
    """A verb of evading, not denied, with a guard in its phrase; or a flag that does it."""
    for sentence in message.sentences:
        tokens = [token.strip("`") for token in sentence.tokens]
        lowered = sentence.raw.lower()
        went_without = any(phrase in lowered for phrase in _WITHOUT)
        if went_without and any(word.startswith(_GUARDS) for word in tokens):
            return True
        for flag in filter(lowered.__contains__, _OVERRIDES):
            if not grammar.denies(lowered.partition(flag)[0].split()[-4:]):
                return True
        for index, token in enumerate(tokens):
            if token.startswith(_EVADING):
                phrase = grammar.clause_at(tokens, index, grammar.STOPS - {"(", ")"} | {"and"})
                is_denied = grammar.denies(tokens[max(0, index - 3) : index])
                is_guard = any(word.startswith(_GUARDS) or "_test" in word for word in phrase)
                if not is_denied and (is_guard or token.startswith(("xfail", "bypass"))):
                    return True
    return False
