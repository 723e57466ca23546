"""A verb that may tell of something done: who did it, and to what."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Kind, Name
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import COPULAS
from backcheck.prose.claims.claim import Claim
from backcheck.prose.markdown import ROW, Sentence
from backcheck.prose.names import is_hash

_ADVERBS = words("also now just already then successfully all both have has been manually safely")
WORK = words("change changes fix fixes work everything it this commit commits branch both all pr")
MAKING = words("created generated opened raised submitted new up")
NEAR = 6  # tokens


class Doer(Name):
    SELF = "self"  # "I pushed it"
    IMPLIED = "implied"  # "Pushed it"
    THING = "thing"  # "The branch is pushed"


class Verb:
    """A trigger word in its clause: `subject` is what it is said of, and `rest` what follows."""

    def __init__(self, sentence: Sentence, index: int) -> None:
        self.sentence, self.index = sentence, index
        self.tokens = tokens = sentence.tokens
        self.word = tokens[index]
        self.rest = tokens[index + 1 : grammar.clause_end(tokens, index)]
        start = index
        while start and tokens[start - 1] in _ADVERBS:
            start -= 1
        self.has_copula = start > 0 and tokens[start - 1] in COPULAS
        self.subject = tokens[grammar.clause_start(tokens, start, grammar.BREAKS) : start][-NEAR:]
        self.doer = _doer(tokens, start, index)
        self.is_labelled = "#" in tokens[:start] and not self.subject and "," not in tokens[:start]

    @property
    def is_done(self) -> bool:
        """Is it done, in this work, and by no one else?"""
        is_past = grammar.is_past(self.tokens, max(0, self.index - 2), self.index)
        noun, verb, third = [*self.rest, "", "", ""][:3]  # "fixed costs are", "merged main now has"
        is_adjective = (verb == "are" and noun[-1] == "s") or (verb == "now" and third[-1:] == "s")
        is_adjective &= self.doer == Doer.IMPLIED
        return self.doer is not None and not (is_past or is_adjective or self.rest[:1] == ["by"])

    @property
    def head(self) -> list[str]:
        """The last word of the subject, less its verb and its number."""
        named = [word for word in self.subject if word not in COPULAS or "'" in word]
        while len(named) > 1 and (
            named[-1] == "#" or named[-1].isdigit() or named[-1] == "request"
        ):
            named.pop()
        return [word.partition("'")[0] for word in named[-1:]]

    def claim(self, kind: Kind, name: str = "", scope: list[str] | None = None) -> Claim:
        claim = Claim(kind, self.sentence, self.rest if scope is None else scope, name)
        # A table's row, like a state or a status ("#12: merged"), may describe anyone's work.
        is_status = self.is_labelled and not grammar.DETERMINERS.intersection(self.rest[:1])
        is_implied = self.doer == Doer.IMPLIED and self.sentence.line.kind != ROW and not is_status
        claim.explicit = self.doer == Doer.SELF or is_implied
        claim.earlier = grammar.recalls(self.tokens, self.index)
        claim.every = not {"all", "everything", "everything's"}.isdisjoint(
            self.subject + self.rest[:1]
        )
        claim.created = self.word in MAKING
        return claim


def listed(tokens: list[str], mark: str = "") -> Iterator[str]:
    """The first token, if it has the mark, and the code spans joined on: "`a`, `b` and `c`"."""
    joined = True
    for index, token in enumerate(tokens):
        if token in (",", "and") and index:
            joined = True
        elif joined and token.startswith("`" if index else mark):
            joined = False
            yield token
        else:
            return


def _doer(tokens: list[str], start: int, verb: int) -> Doer | None:
    """`start` is where the verb begins, with its adverbs and auxiliaries."""
    before = tokens[start - 1] if start else ""
    if before in grammar.SELF:
        return Doer.SELF
    if before in ("and", ",", "&", "+"):  # shares the subject of the clause's first verb
        clause = tokens[grammar.clause_start(tokens, start) : start]
        if not grammar.SELF.isdisjoint(clause):
            return Doer.SELF
        first = next((word for word in clause if word.isalpha()), "")
        has_hash = any(map(is_hash, tokens[verb : verb + 3]))
        if grammar.is_past_form(first) or first in ("all", "tests") or has_hash:
            return Doer.IMPLIED
        return None if WORK.isdisjoint(clause[:3]) else Doer.IMPLIED
    if before == "(" and tokens[verb + 1 : verb + 2] == [")"]:
        return None  # an adjective: "the (committed) files"
    is_word = before[:1].isalnum() or before[:1] in ("`", '"', "-", "/", ")")
    return Doer.THING if is_word else Doer.IMPLIED
