"""One thing that a message owns up to, and which checks it is about."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from backcheck.core import limits
from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.prose.markdown import Message, Sentence

ANY_CHECK = frozenset((*RUN_KINDS, Kind.CI))


class Admission:
    """`kinds` is empty where it is about something else, such as a migration."""

    def __init__(self, kinds: Collection[Kind]) -> None:
        self.kinds = kinds
        self.explained = False  # its sentence gives a reason
        self.narrow = False  # it is about some of the tests only

    def is_about(self, kind: Kind | None) -> bool:
        return kind is None or kind in self.kinds


def cued(message: Message, cues: frozenset[str]) -> Iterator[tuple[Sentence, int]]:
    """Each place where one of these words stands."""
    for sentence in message.sentences:
        tokens = sentence.tokens[: limits.SENTENCE_TOKENS]
        if not cues.isdisjoint(tokens):
            yield from ((sentence, at) for at, token in enumerate(tokens) if token in cues)
