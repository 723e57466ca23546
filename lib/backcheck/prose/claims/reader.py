"""Finds the claims in a message, sentence by sentence. Each reader loads when it is needed."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from backcheck.core import limits
from backcheck.core.enums import Kind
from backcheck.prose import grammar
from backcheck.prose.claims import Triggers
from backcheck.prose.claims.claim import Claim, identifiers_beside
from backcheck.prose.markdown import Message, Sentence

_load = cache(import_module)


def claims_in(message: Message, triggers: Triggers) -> list[Claim]:
    claims: list[Claim] = []
    for sentence in message.sentences_with(triggers):
        if len(sentence.tokens) <= limits.SENTENCE_TOKENS and (found := _read(sentence, triggers)):
            claims += [*found, *identifiers_beside(found)]
            if len(claims) >= limits.CLAIMS:
                break
    return claims


def _read(sentence: Sentence, triggers: Triggers) -> list[Claim]:
    verdicts: list[int] = []
    actions: dict[tuple[Kind, str], Claim] = {}
    for index, token in enumerate(sentence.tokens):
        for module, kind in triggers.get(token, ()):
            if kind is None:
                verdicts.append(index)
                continue
            found = list(_load(f"{__package__}.{module}").read(sentence, index, kind))
            if found and grammar.asserted(sentence, index, index + 1):
                for claim in found:
                    actions.setdefault((claim.kind, claim.name), claim)
    results = _load(f"{__package__}.results").read(sentence, verdicts) if verdicts else []
    return [*results, *actions.values()]
