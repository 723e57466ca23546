"""Which hedges are guesses, and what each is about."""

from __future__ import annotations

import json

from backcheck.core import limits
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.guesses.features import expects_success, features, stem
from backcheck.prose.guesses.occasion import Occasion
from backcheck.prose.guesses.words import Hedge
from backcheck.prose.markdown import Sentence
from backcheck.prose.names import symbols_in

# The model is part of the package, so its loader reads it: `importlib.resources` is slow to import.
MODEL = __file__.removesuffix("reader.py") + "weights.json"
WEIGHTS: dict[str, int] = json.loads(__loader__.get_data(MODEL))  # type: ignore[name-defined]

_MOST_HEDGES = 60
_MOST_REASONS = 5
_CI = words("ci pipeline workflow job checks")
_FAILURES = ("fail", "error", "test")
_NOT_MINE = ("pre-existing", "preexisting", "unrelated", "flaky", "before my", "related to my")
# As stems. "Nothing else calls it" takes one word from each list.
_USES = words("use uses used call import referenc depend rely defin declar has have exist")
_ANYWHERE = words("noth anyth anywhere elsewher somewher else other already")
_UNUSED = words("unus unreferenc caller dead")


class Guess:
    """`odds` are the model's, as a logarithm; `reasons` are the features that weighed most."""

    def __init__(self, sentence: Sentence, hedge: Hedge, odds: float, reasons: list[str]) -> None:
        self.sentence, self.hedge, self.odds, self.reasons = sentence, hedge, odds, reasons
        self.expects_success = expects_success(sentence, hedge)
        self.symbols = symbols_in(sentence.tokens)
        self._clause = grammar.clause_at(sentence.tokens, hedge.start, grammar.BREAKS)

    @property
    def is_conditional(self) -> bool:
        after = self.sentence.tokens[self.hedge.end :] if self.expects_success else []
        has_proviso = not grammar.CONDITIONS.isdisjoint(after[:6])
        return has_proviso or grammar.is_conditional(self.sentence.tokens, self.hedge.start)

    @property
    def is_about_ci(self) -> bool:
        return not _CI.isdisjoint(self.sentence.tokens)

    @property
    def dismisses_a_failure(self) -> bool:
        line, clause = self.sentence.line.text.lower(), " ".join(self._clause)
        return any(word in line for word in _FAILURES) and any(p in clause for p in _NOT_MINE)

    @property
    def is_searchable(self) -> bool:
        """Is it about where something is, what uses it or what else exists?"""
        stems = set(map(stem, self._clause))
        return bool(stems & _UNUSED or (stems & _USES and stems & _ANYWHERE))


def guesses_among(uses: list[tuple[Sentence, Hedge]], occasion: Occasion) -> list[Guess]:
    """Each sentence's likeliest guess comes before its others."""
    readable = [use for use in uses if len(use[0].tokens) <= limits.SENTENCE_TOKENS]
    judged = (as_guess(sentence, hedge, occasion) for sentence, hedge in readable[:_MOST_HEDGES])
    return sorted(filter(None, judged), key=lambda guess: (guess.sentence.start, -guess.odds))


def as_guess(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> Guess | None:
    """Is this a guess? A linear model says, from weights in hundredths."""
    phrase, _ = grammar.sides(sentence.tokens, hedge.start)
    # In "this suggests that it is probably X" the agent infers, and reports no one.
    if sentence.is_question or (
        "suggests" not in phrase and grammar.is_reported(phrase, len(phrase))
    ):
        return None
    weighed = [(WEIGHTS.get(name, 0), name) for name in features(sentence, hedge, occasion)]
    total = sum(weight for weight, _ in weighed)
    if total <= 0:
        return None
    heaviest = sorted(weighed, key=lambda item: (-abs(item[0]), item))[:_MOST_REASONS]
    reasons = [f"{weight / 100:+.2f} {name}" for weight, name in heaviest if weight]
    return Guess(sentence, hedge, total / 100, reasons)
