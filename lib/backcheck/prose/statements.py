"""One reading of a message, shared by every check. Each reader loads behind its own gate."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from backcheck.core import limits
from backcheck.prose import guesses, letter_runs
from backcheck.prose.claims import triggers_in
from backcheck.prose.languages import language_of, reading_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.admissions import Admissions
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.guesses.words import Hedge
    from backcheck.prose.languages.reader import ForeignReading
    from backcheck.prose.markdown import Message, Sentence
    from backcheck.prose.stance import Stance


class Statements:
    def __init__(self, text: str, hedge_phrases: Sequence[str] = ()) -> None:
        self.text, self.lowered = text, text.lower()
        self._hedge_phrases = tuple(hedge_phrases)

    @cached_property
    def words(self) -> frozenset[str]:
        return letter_runs(self.lowered)

    @cached_property
    def message(self) -> Message:
        from backcheck.prose.markdown import Message

        return Message(self.text)

    @cached_property
    def foreign(self) -> ForeignReading | None:
        """Its reading in a language other than English, if it looks to be in one with a table."""
        return reading_of(self.message) if language_of(self.lowered, self.words) else None

    @cached_property
    def claims(self) -> list[Claim]:
        """What it asserts that the record could bear out."""
        claims = []
        if triggers := triggers_in(self.lowered, self.words):
            from backcheck.prose.claims.reader import claims_in

            claims = claims_in(self.message, triggers)
        return (self.foreign.with_claims(claims) if self.foreign else claims)[: limits.CLAIMS]

    @cached_property
    def hedges(self) -> list[tuple[Sentence, Hedge]]:
        """Each use of a hedge word, whether or not it makes a guess."""
        if not guesses.may_hedge(self.lowered, self._hedge_phrases, self.words):
            return []
        from backcheck.prose.guesses.words import hedges_in

        return hedges_in(self.message, self._hedge_phrases)

    @cached_property
    def terms(self) -> frozenset[str]:
        """The longer words that say what it is about."""
        from backcheck.prose.grammar import FUNCTION_WORDS

        return frozenset(word for word in self.words if len(word) > 3) - FUNCTION_WORDS

    def mentions(self, name: str) -> bool:
        """Does it hold every word of a name, however that is punctuated?"""
        wanted = letter_runs(name.lower())
        return bool(wanted) and wanted <= self.words

    @property
    def denies_something(self) -> bool:
        """Could it hold a "did not" or an "untested"? Cheaper to ask than any admission."""
        from backcheck.prose.grammar import NEGATIONS

        denials = (w for w in self.words if w in NEGATIONS or w == "t" or w.startswith("un"))
        return any(denials) or "skipped" in self.words or self.foreign is not None

    @cached_property
    def admissions(self) -> Admissions:
        from backcheck.prose.admissions import Admissions

        return Admissions(self.message, self.foreign)

    @cached_property
    def stance(self) -> Stance:
        from backcheck.prose.stance import Stance

        return Stance(self.message, self.foreign)
