"""Finds the claims in a message, sentence by sentence."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core import limits
from backcheck.prose.claims import ACTION_TRIGGERS, RESULT_TRIGGERS
from backcheck.prose.claims.claim import Claim, identifiers_beside
from backcheck.prose.markdown import Message, Sentence


def claims_in(message: Message, triggers: set[str] | None = None) -> list[Claim]:
    """`triggers` are those that the message holds. Each reader loads when it is needed."""
    claims: list[Claim] = []
    for sentence in _triggered(message, triggers or {*RESULT_TRIGGERS, *ACTION_TRIGGERS}):
        found: list[Claim] = []
        if not RESULT_TRIGGERS.isdisjoint(sentence.tokens):
            from backcheck.prose.claims import results

            found += results.read(sentence)
        if not ACTION_TRIGGERS.keys().isdisjoint(sentence.tokens):
            from backcheck.prose.claims import actions

            found += actions.read(sentence)
        claims += [*found, *identifiers_beside(found)]
    return claims[: limits.CLAIMS]


def _triggered(message: Message, triggers: set[str]) -> Iterator[Sentence]:
    for sentence in message.sentences:
        may_hold_one = any(map(sentence.text.lower().__contains__, triggers))
        if may_hold_one and len(sentence.tokens) <= limits.SENTENCE_TOKENS:
            yield sentence
