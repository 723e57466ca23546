"""Finds the claims in a message, sentence by sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.core import limits
from backcheck.core.enums import Kind
from backcheck.prose import grammar
from backcheck.prose.claims import Triggers, deeds, listed, reports, results
from backcheck.prose.claims.claim import Claim, identifiers_beside
from backcheck.prose.markdown import Message, Sentence

_READERS: dict[str, Callable[[Sentence, int, Kind], Iterator[Claim]]] = {
    "deeds": deeds.read,
    "listed": listed.read,
    "reports": reports.read,
}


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
            found = list(_READERS[module](sentence, index, kind))
            if found and grammar.asserted(sentence, index, index + 1):
                for claim in found:
                    actions.setdefault((claim.kind, claim.name), claim)
    return [*results.read(sentence, verdicts), *actions.values()]
