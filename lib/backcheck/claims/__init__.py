"""What a message asserts that the session's record could bear out."""

from __future__ import annotations

from backcheck import limits
from backcheck.claims import actions, results
from backcheck.claims.claim import Claim
from backcheck.cues import ACTION_CUES, RESULT_CUES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose import Message

__all__ = ["Claim", "claims_in"]

_MOST_TOKENS = 300  # in a sentence; anything longer is not prose


def claims_in(message: Message) -> list[Claim]:
    claims: list[Claim] = []
    lowered = message.raw.lower()
    readers = [
        (reader, [cue for cue in cues if cue in lowered])
        for reader, cues in ((results, RESULT_CUES), (actions, ACTION_CUES))
    ]
    for sentence in message.sentences:
        lowered = sentence.text.lower()
        for reader, cues in readers:
            if any(map(lowered.__contains__, cues)) and len(sentence.tokens) <= _MOST_TOKENS:
                claims += reader.read(sentence)
    return claims[: limits.CLAIMS]
