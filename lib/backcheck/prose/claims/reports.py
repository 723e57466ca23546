"""Claims about the state of the work: fixed, run, running, verified, covered, pre-existing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import BRANCHES, COPULAS, FAILING, SMOOTHLY
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.verbs import NEAR, WORK, Doer, Verb, listed
from backcheck.prose.markdown import Sentence
from backcheck.prose.numbers import numbers
from backcheck.prose.topics import kinds_in

_JOBS = words("migration migrations script query")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")


def read(sentence: Sentence, index: int, kind: Kind) -> Iterator[Claim]:
    verb = Verb(sentence, index)
    return _READERS[kind](verb, kind)


def _fixed(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """ "Fixed the leak" and "the leak is fixed", but not "a fixed window"."""
    is_last = not verb.rest or not verb.rest[0][0].isalnum() or verb.rest[0] in ("and", "now", "in")
    is_state = verb.has_copula or (is_last and grammar.DETERMINERS.isdisjoint(verb.subject[-1:]))
    before = verb.tokens[: verb.index]
    if before.count("(") > before.count(")"):
        return  # a remark in passing
    if verb.is_done and (verb.doer != Doer.THING or (is_state and verb.rest[:1] != ["to"])):
        said = verb.subject if verb.doer == Doer.THING else verb.rest[:NEAR]
        claim = verb.claim(kind, scope=said)
        claim.every = "all" in said or "every" in said
        claim.count = next(filter(None, numbers(said)), None)
        claim.about = min(kinds_in(said), default=None)
        yield claim


def _ran(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A command in backticks, or a run that goes unnamed: "I profiled it"."""
    is_own = verb.doer != Doer.THING
    if verb.word.endswith("ran"):
        spans = (span.strip("` ") for span in listed(verb.rest, "`") if is_own)
        names = [span for span in spans if span[:1].islower() or span.startswith("./")]
    elif verb.word in ("applied", "executed"):
        names = [""] * bool(_JOBS.intersection(verb.head) and SMOOTHLY.intersection(verb.rest[:1]))
    else:
        names = [""] * is_own
    return (verb.claim(kind, name) for name in names if verb.is_done)


def _running(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A job that is going now. "Is running" alone may describe anything, so it is loose."""
    subject = [word for word in verb.subject if word not in COPULAS and word != "still"]
    in_background = "background" in verb.rest[:4]
    is_still = verb.subject[-1:] == ["still"]
    is_going = not verb.rest or not verb.rest[0].isalpha() or verb.rest[0] in ("at", "now", "and")
    is_said = is_still or (verb.has_copula and (in_background or is_going))
    is_said = is_said and not grammar.is_past(verb.tokens, max(0, verb.index - 2), verb.index)
    if is_said and "you" not in subject:
        claim = verb.claim(kind, scope=[w for w in subject if w not in grammar.DETERMINERS])
        claim.explicit = is_still or in_background
        claim.about = Kind.CI if "ci" in subject or "checks" in subject else None
        yield claim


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


def _covered(verb: Verb, kind: Kind) -> Iterator[Claim]:
    after = verb.rest[: NEAR + 1]
    tests = (t for t in after if "test" in t.lower() or t == "specs" or ("spec" in t and "." in t))
    if after[:1] == ["by"] and (named := next(tests, "")):
        is_name = named[0] == "`" or "_" in named or "." in named
        yield Claim(kind, verb.sentence, after, verb.sentence.as_written(named) if is_name else "")


def _pre_existing(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A failure said to be older than the change. `name` is a branch that it is said to fail on."""
    tokens, index = verb.tokens, verb.index
    after = [token.strip("`") for token in verb.rest[: NEAR + 1]]
    branch = next((token for token in after if token in BRANCHES), "")
    if verb.word in FAILING:
        alike = not {"also", "too", "already", "same", "identically", "well"}.isdisjoint(tokens)
        is_said = bool(branch) and alike and "on" in after[: after.index(branch)]
        branch *= is_said
        is_said |= "already" in tokens[max(0, index - 2) : index] and after[:1] == ["before"]
    else:
        branch, is_said = "", not FAILING.isdisjoint(tokens[max(0, index - 12) : index + 4])
    if is_said:
        claim = Claim(kind, verb.sentence, tokens, branch)
        kinds = kinds_in(tokens)
        claim.about = Kind.TESTS if Kind.TESTS in kinds else min(kinds, default=None)
        yield claim


_READERS: dict[Kind, Callable[[Verb, Kind], Iterator[Claim]]] = {
    Kind.FIXED: _fixed,
    Kind.RAN: _ran,
    Kind.RUNNING: _running,
    Kind.VERIFIED: _verified,
    Kind.COVERED: _covered,
    Kind.PRE_EXISTING: _pre_existing,
}
