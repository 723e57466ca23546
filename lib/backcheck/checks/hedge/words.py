"""The words that mark a statement as unsure, and where a message uses them."""

from __future__ import annotations

from backcheck.patterns import words
from backcheck.prose import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from backcheck.prose import Sentence

    Spellings = dict[str, list[tuple[list[str], str]]]

# Each hedge word, and its other spellings.
_SPELLINGS = {
    "likely": "",
    "probably": "",
    "possibly": "",
    "potentially": "",
    "presumably": "",
    "perhaps": "",
    "maybe": "",
    "may be": "may have",
    "might be": "might have",
    "could be": "",
    "seems to": "seem to, it seems",
    "appears to": "appear to, it appears that",
    "I assume": "i'm assuming, i am assuming, i'd assume, i would assume, i presume",
    "I believe": "",
    "I think": "i don't think",
    "I suspect": "",
    "I guess": "i'd guess, i would guess, i'm guessing, my guess, my best guess, my bet",
    "if I remember": "if i recall, as far as i remember, as far as i recall, iirc",
}
HEDGE_WORDS = tuple(_SPELLINGS)
_FILLERS = words("not also still already just well actually simply")


def hedges_in(message: Message, extra_phrases: Sequence[str] = ()) -> list[str]:
    """The hedge word of each use in the agent's own prose, in order."""
    spellings = _index(extra_phrases)
    return [word for sentence in message.sentences for word in _uses(sentence, spellings)]


def _index(extra_phrases: Sequence[str]) -> Spellings:
    pairs = [(phrase, phrase) for phrase in extra_phrases]
    for word, others in _SPELLINGS.items():
        pairs += [(spelling, word) for spelling in (word, *others.split(", "))]
    index: Spellings = {}
    for spelling, word in pairs:
        if tokens := [token for part in Message(spelling).sentences for token in part.tokens]:
            index.setdefault(tokens[0], []).append((tokens, word))
    return index


def _uses(sentence: Sentence, spellings: Spellings) -> Iterator[str]:
    tokens = [token for token in sentence.tokens if token not in _FILLERS]
    for at, token in enumerate(tokens):
        for spelling, word in spellings.get(token, ()):
            if tokens[at : at + len(spelling)] == spelling:
                yield word
                break
