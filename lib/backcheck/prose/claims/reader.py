"""Finds the claims in a message, sentence by sentence."""

from __future__ import annotations

from backcheck.core import limits
from backcheck.prose.claims import cues
from backcheck.prose.claims.claim import Claim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Message, Sentence


def claims_in(message: Message) -> list[Claim]:
    """Each reader is loaded only for a sentence that may need it."""
    claims: list[Claim] = []
    lowered = message.raw.lower()
    of_results, of_actions = cues.may_claim_result(lowered), cues.may_claim_action(lowered)
    for sentence in message.sentences:
        lowered = sentence.raw.lower()
        if of_results and cues.may_claim_result(lowered) and _is_prose(sentence):
            from backcheck.prose.claims import results

            claims += results.read(sentence)
        if of_actions and cues.may_claim_action(lowered) and _is_prose(sentence):
            from backcheck.prose.claims import actions

            claims += actions.read(sentence)
    return claims[: limits.CLAIMS]


def _is_prose(sentence: Sentence) -> bool:
    return len(sentence.tokens) <= limits.SENTENCE_TOKENS
