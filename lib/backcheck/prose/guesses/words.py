"""The words that mark a statement as unsure, and where a message uses them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from backcheck.core.patterns import words
from backcheck.prose.guesses import may_hedge
from backcheck.prose.guesses.promises import promise_end
from backcheck.prose.markdown import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Sentence

# Kinds of hedge, by the grammar that goes with them.
ADVERB, MODAL, SEEMING, OPINION, BELIEF, PROMISE = (
    "adverb", "modal", "seeming", "opinion", "belief", "promise",
)  # fmt: skip

# Each hedge word, with its kind and its other spellings.
SPELLINGS = {
    "likely": (ADVERB, ""),
    "probably": (ADVERB, "almost certainly"),
    "possibly": (ADVERB, ""),
    "potentially": (ADVERB, ""),
    "presumably": (ADVERB, ""),
    "perhaps": (ADVERB, ""),
    "maybe": (ADVERB, ""),
    "may be": (MODAL, "may have, may exist, may already"),
    "might be": (MODAL, "might have, might exist, might already"),
    "could be": (MODAL, ""),
    "seems to": (SEEMING, "seem to, it seems"),
    "appears to": (SEEMING, "appear to, it appears that"),
    "I think": (OPINION, "i don't think, i do not think"),
    "I believe": (BELIEF, "i don't believe, i'm pretty sure, i'm fairly sure"),
    "I suspect": (BELIEF, ""),
    "I assume": (BELIEF, "i'm assuming, i am assuming, i'd assume, i would assume, i presume"),
    "I guess": (BELIEF, "i'd guess, i would guess, i'm guessing, my guess, my best guess, my bet"),
    "if I remember": (
        BELIEF,
        "if i recall, as far as i remember, as far as i recall, as far as i know, iirc, afaik",
    ),
}
_SHOULD_WORK = "should work"
HEDGE_WORDS = (*SPELLINGS, _SHOULD_WORK)
# These can stand inside a phrase: "may not be", "might still have".
_FILLERS = words("not also still just well actually simply")


class Hedge:
    """One use of a hedge word: `tokens[start:end]` of its sentence."""

    def __init__(self, word: str, kind: str, start: int, end: int) -> None:
        self.word, self.kind, self.start, self.end = word, kind, start, end


class Vocabulary:
    """The built-in hedge words, and the user's own phrases, which are read as adverbs."""

    def __init__(self, extra_phrases: Sequence[str] = ()) -> None:
        self._by_first_token: dict[str, list[tuple[list[str], str, str]]] = {}
        for word, (kind, others) in SPELLINGS.items():
            for spelling in (word.lower(), *others.split(", ")):
                self._add(spelling.split(), word, kind)
        for phrase in extra_phrases:
            tokens = [token for part in Message(phrase).sentences for token in part.tokens]
            self._add(tokens, phrase, ADVERB)

    def _add(self, tokens: list[str], word: str, kind: str) -> None:
        if tokens:
            self._by_first_token.setdefault(tokens[0], []).append((tokens, word, kind))

    def uses(self, sentence: Sentence) -> Iterator[Hedge]:
        tokens, end = sentence.tokens, 0
        for start, token in enumerate(tokens):
            if start < end:  # "it seems to" is one use
                continue
            if token == "should" and (end := promise_end(tokens, start)):
                yield Hedge(_SHOULD_WORK, PROMISE, start, end)
            for spelling, word, kind in self._by_first_token.get(token, ()):
                if end := _end_of(spelling, tokens, start):
                    yield Hedge(word, kind, start, end)
                    break


def hedges_in(message: Message, phrases: tuple[str, ...]) -> list[tuple[Sentence, Hedge]]:
    # Splitting into words is the slow part, and few sentences need it.
    lines = (line for line in message.prose if may_hedge(line.text.lower(), phrases))
    wanted = set(lines)
    sentences = (sentence for sentence in message.sentences if sentence.line in wanted)
    return [(s, hedge) for s in sentences for hedge in _vocabulary(phrases).uses(s)]


_vocabulary = cache(Vocabulary)


def _end_of(spelling: list[str], tokens: list[str], start: int) -> int:
    """Where the spelling ends if it begins at `start`, or 0."""
    matched = 0
    for at, token in enumerate(tokens[start : start + len(spelling) + 2], start + 1):
        if token == spelling[matched]:
            matched += 1
            if matched == len(spelling):
                return at
        elif token not in _FILLERS:
            break
    return 0
