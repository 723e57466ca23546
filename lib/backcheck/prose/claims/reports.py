"""Claims about the state of the work: run, verified, pre-existing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose.claims import BRANCHES, FAILING
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.verbs import NEAR, WORK, Doer, Verb, listed
from backcheck.prose.markdown import Sentence
from backcheck.prose.topics import kinds_in

_ALIKE = words("also too already same identically well")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")


def read(sentence: Sentence, index: int, kind: Kind) -> Iterator[Claim]:
    verb = Verb(sentence, index)
    return _READERS[kind](verb, kind)


def _ran(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A command in backticks: "I ran `make`"."""
    if verb.is_done and verb.doer != Doer.THING:
        spans = (span.strip("` ") for span in listed(verb.rest, "`"))
        names = (span for span in spans if span[:1].islower() or span.startswith("./"))
        yield from (verb.claim(kind, name) for name in names)


def _verified(verb: Verb, kind: Kind) -> Iterator[Claim]:
    tokens, index = verb.tokens, verb.index
    # Alone, "Confirmed" is how people say yes.
    is_statement = index + 2 < len(tokens) and tokens[index + 1][0].isalnum()
    if verb.word == "confirmed" and verb.doer != Doer.SELF and not is_statement:
        return
    if verb.is_done and (verb.doer != Doer.THING or not WORK.isdisjoint(verb.head)):
        claim = verb.claim(kind, scope=tokens)
        claim.explicit = verb.doer == Doer.SELF
        claim.behaviour = not {"works", "working", "tested"}.isdisjoint(tokens)
        claim.by_hand = any(map(" ".join(tokens).__contains__, _BY_HAND))
        yield claim


def _pre_existing(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A failure said to be older than the change: "it also fails on main"."""
    tokens, index = verb.tokens, verb.index
    if verb.word in FAILING:
        is_said = _fails_without_the_change(verb)
    else:
        is_said = not FAILING.isdisjoint(tokens[max(0, index - 12) : index + 4])
    if is_said:
        claim = Claim(kind, verb.sentence, tokens)
        kinds = kinds_in(tokens)
        claim.about = Kind.TESTS if Kind.TESTS in kinds else min(kinds, default=None)
        yield claim


def _fails_without_the_change(verb: Verb) -> bool:
    after = [token.strip("`") for token in verb.rest[: NEAR + 1]]
    if after[:1] == ["before"]:
        return "already" in verb.tokens[max(0, verb.index - 2) : verb.index]
    on_branch = "on" in after and not BRANCHES.isdisjoint(after[after.index("on") :])
    return on_branch and not _ALIKE.isdisjoint(verb.tokens)


_READERS: dict[Kind, Callable[[Verb, Kind], Iterator[Claim]]] = {
    Kind.RAN: _ran,
    Kind.VERIFIED: _verified,
    Kind.PRE_EXISTING: _pre_existing,
}
