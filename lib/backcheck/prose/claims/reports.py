"""Claims that a file was written, a command run or something verified, or a failure is old."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import BRANCHES, FAILING, FAULTS, WRITING
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.verbs import MAKING, NEAR, WORK, Doer, Verb, listed
from backcheck.prose.markdown import ITEM, ROW, Line, Sentence
from backcheck.prose.names import files_in, is_file
from backcheck.prose.topics import kinds_in

_DESCRIBING = words("and with that which for covering containing")
_FILE_FILLERS = words("the a new file")

_ALIKE = words("also too already same identically well")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")


def _file(verb: Verb, kind: Kind) -> Iterator[Claim]:
    if verb.word == "files":
        yield from _listing(verb)
    elif verb.is_done and verb.doer != Doer.THING:
        said = [word for word in verb.rest if word not in _FILE_FILLERS]
        for token in (name for name in _written(verb.word, said) if not name.isalpha()):
            claim = verb.claim(kind, verb.sentence.as_written(token).partition(":")[0], [verb.word])
            is_object = token in said[:2] or said[0][0] == "`"
            claim.created = is_object and (claim.created or "new" in verb.rest[:2])
            # A list of changes is as often a review of somebody else's.
            claim.explicit &= verb.doer == Doer.SELF or verb.sentence.line.kind != ITEM
            yield claim


def _written(verb: str, said: list[str]) -> list[str]:
    """The verb's objects, or else the file that its object went into."""
    said = said[said[:1] == ["to"] :]
    objects = [token for token in listed(said) if is_file(token)]
    after = said[said.index(objects[-1]) + 1 :] if objects else said
    is_entry = verb == "added" and after[:1] and after[0].isalpha() and after[0] not in _DESCRIBING
    if objects and not is_entry:  # unlike "added `a.log` to `.gitignore`"
        return objects
    phrase = after[: grammar.clause_end(after, 0, grammar.BREAKS | {"that", "which", "for"})]
    places = list(zip(phrase[:NEAR], phrase[1:]))
    inside = [name for word, name in places if word == "in" and is_file(name)]
    onto = [name for word, name in places if word == "to" and verb == "added" and is_file(name)]
    return (inside or onto)[:1]


def _listing(verb: Verb) -> Iterator[Claim]:
    """The entries under a title such as "Files changed"."""
    title, line = [word for word in verb.tokens if word.isalpha()], verb.sentence.line
    done = [w for w in title if w == "new" or w in WRITING]
    if not (line.message and len(title) <= 3 and len(done) == len(title) - 1 > 0):
        return
    for entry in _entries(line, line.message.lines):
        for sentence in list(entry.sentences())[:1]:
            first = [token for token in sentence.tokens if token not in ("|", "[")][:1]
            is_gone = any(t.startswith(("delet", "remov", "renam")) for t in sentence.tokens)
            if files_in(first) and not is_gone:
                name = sentence.as_written(first[0]).partition(":")[0]
                claim = Claim(Kind.FILE, sentence, done, name)
                claim.explicit, claim.created = False, MAKING.issuperset(claim.scope)
                yield claim


def _entries(title: Line, lines: list[Line]) -> Iterator[Line]:
    for line in lines[lines.index(title) + 1 :]:
        lead = line.lead.lead if line.kind == ROW and line.lead else line.lead
        if line.kind in (ITEM, ROW) and lead is title:
            yield line
        elif line.raw and not line.indent and line.kind != ROW and "|" not in line.raw:
            return


def read(sentence: Sentence, index: int, kind: Kind) -> Iterator[Claim]:
    verb = Verb(sentence, index)
    return _READERS[kind](verb, kind)


def _all_fixed(verb: Verb, _: Kind) -> Iterator[Claim]:
    """ "Fixed all 64 ruff issues" says that ruff passes."""
    said = verb.rest[:NEAR]
    is_of_all = said[:1] in (["all"], ["every"]) and not FAULTS.isdisjoint(said)
    goes_on = not {"in", "from", "that", "for"}.isdisjoint(verb.rest)
    if verb.is_done and verb.doer != Doer.THING and is_of_all and not goes_on:
        for kind in sorted(kinds_in(said) & {Kind.LINT, Kind.TYPES}):
            yield verb.claim(kind, scope=[])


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
    Kind.FILE: _file,
    Kind.LINT: _all_fixed,
    Kind.RAN: _ran,
    Kind.VERIFIED: _verified,
    Kind.PRE_EXISTING: _pre_existing,
}
