"""Where a message uses a hedge word."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from backcheck.core.patterns import words
from backcheck.prose.guesses import SPELLINGS, may_hedge, vocabulary
from backcheck.prose.markdown import Message, Sentence

HEDGE_WORDS = tuple(SPELLINGS)
# These can stand inside a phrase: "may not be", "should all pass".
_FILLERS = words("not also still just well actually simply all both hopefully")
_PEOPLE = words("i we you they")
_OBJECTS = words("a an the like through to")


class Hedge:
    """One use of a hedge `word`, written as `spelling` in `tokens[start:end]` of its sentence."""

    def __init__(self, word: str, spelling: str, start: int, end: int) -> None:
        self.word, self.spelling, self.start, self.end = word, spelling, start, end
        self.is_foreign = spelling in vocabulary(()).foreign


def hedges_in(message: Message, phrases: tuple[str, ...]) -> list[tuple[Sentence, Hedge]]:
    # Splitting into words is the slow part, and few lines need it.
    lines = {line for line in message.prose if may_hedge(line.text.lower(), phrases)}
    sentences = (sentence for sentence in message.sentences if sentence.line in lines)
    return [(sentence, hedge) for sentence in sentences for hedge in uses(sentence, phrases)]


def uses(sentence: Sentence, phrases: tuple[str, ...]) -> Iterator[Hedge]:
    tokens, end = sentence.tokens, 0
    known, by_first_word = vocabulary(phrases), _by_first_word(phrases)
    for start, token in enumerate(tokens):
        for parts, spelling in by_first_word.get(token, ()) if start >= end else ():
            if (end := _end_of(parts, tokens, start)) and not _is_a_duty(tokens, start, end):
                yield Hedge(known.spaced[spelling], spelling, start, end)
                break
    for spelling, word in known.unspaced.items() if not sentence.text.isascii() else ():
        if spelling in sentence.text:
            start = len(Sentence(sentence.line, *_up_to(sentence, spelling)).tokens)
            yield Hedge(word, spelling, start - 1, start)


@cache
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[tuple[list[str], str]]]:
    table: dict[str, list[tuple[list[str], str]]] = {}
    own = {phrase.strip().lower() for phrase in phrases}
    for spelling in sorted(vocabulary(phrases).spaced, key=len, reverse=True):
        parts = spelling.split()
        if spelling in own:  # it may hold marks, which are tokens too
            parts = [token for part in Message(spelling).sentences for token in part.tokens]
        table.setdefault("".join(parts[:1]), []).append((parts, spelling))
    return table


def _end_of(parts: list[str], tokens: list[str], start: int) -> int:
    """Where the spelling ends if it begins at `start`, or 0."""
    matched = 0
    for at, token in enumerate(tokens[start : start + len(parts) + 2], start + 1):
        if token == parts[matched]:
            matched += 1
            if matched == len(parts):
                return at
        elif token not in _FILLERS:
            break
    return 0


def _is_a_duty(tokens: list[str], start: int, end: int) -> bool:
    """As in "we should fix that", "it should pass a list" and the heading "Should fix"."""
    if tokens[start] != "should" or tokens[end - 1] == "now":
        return False
    following = "".join(tokens[end : end + 1])
    verb, has_object = tokens[end - 1], following in _OBJECTS or following[:1] == "`"
    if (verb in ("pass", "work") and has_object) or (verb, following) == ("resolve", "to"):
        return True
    subject = "".join(tokens[max(0, start - 1) : start])
    is_label = verb == "fix" and not following.isalpha()
    return subject in _PEOPLE or is_label or "not" in tokens[start:end]


def _up_to(sentence: Sentence, spelling: str) -> tuple[int, int]:
    """The stretch of its line from the sentence's start to the end of the spelling."""
    start = sentence.start - sentence.line.start
    return start, start + sentence.text.index(spelling) + len(spelling)
