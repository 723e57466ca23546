"""Claims that the agent did something: committed, merged, deployed, ran, wrote, verified."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from backcheck.core.enums import Kind, Name
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import ACTION_TRIGGERS
from backcheck.prose.claims.claim import Claim, identifier
from backcheck.prose.markdown import ITEM, ROW, Line, Sentence
from backcheck.prose.names import PULL_LINKS, files_in, is_file, is_hash
from backcheck.prose.numbers import number
from backcheck.prose.topics import FAILING, kinds_in

_ADVERBS = words("also now just already then successfully all both have has been manually safely")
_COPULAS = words("is are it's that's everything's")
_WORK = words("change changes fix fixes work everything it this commit commits branch both all pr")
_TRUNKS = words("main master trunk origin/main origin/master")
_BRANCHES = _TRUNKS | words("develop base upstream")
_REMOTES = _BRANCHES | words("origin remote branch pr github")
_PULLS = words("pr prs pull mr ://")
_STAGES = words("production prod staging preview npm pypi crates.io registry")
_TOWARDS = words("to into on in")
_GOES_ON = _TOWARDS | words("and as it them up locally with via everything both all successfully")
_STATES = words("open up live")  # true of a thing, whoever made it so
_MAKING = words("created generated opened raised submitted new up")
_DESCRIBING = words("and with that which for covering containing")
_FILE_FILLERS = words("the a new file")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")
_NEAR = 6  # tokens

# What each verb must be said of to have this sense, and the verbs that have it by themselves.
_DEEDS = {
    Kind.COMMIT: (_WORK, words("committed")),
    Kind.PUSH: (_WORK, words("pushed force-pushed")),
    Kind.MERGE: (_PULLS | _BRANCHES | words("branch branches #"), words("merged squash-merged")),
    Kind.PULL_REQUEST: (_PULLS, words("")),
    Kind.COMMENT: (
        _PULLS | words("comment comments review reply replies thread threads issue #"),
        words("replied"),
    ),
    Kind.DEPLOY: (_STAGES | words("release version"), words("deployed redeployed live")),
}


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
        self.has_copula = start > 0 and tokens[start - 1] in _COPULAS
        self.subject = tokens[grammar.clause_start(tokens, start, grammar.BREAKS) : start][-_NEAR:]
        self.doer = _doer(tokens, start, index)
        self.is_labelled = "#" in tokens[:start] and not self.subject and "," not in tokens[:start]

    @property
    def is_done(self) -> bool:
        """Is it done, in this work, and by no one else?"""
        is_past = grammar.is_past(self.tokens, max(0, self.index - 2), self.index)
        return self.doer is not None and not is_past and self.rest[:1] != ["by"]

    @property
    def head(self) -> list[str]:
        """The last word of the subject, less its verb and its number."""
        named = [word for word in self.subject if word not in _COPULAS or "'" in word]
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
        claim.created = self.word in _MAKING
        return claim


def read(sentence: Sentence) -> list[Claim]:
    claims: dict[tuple[Kind, str], Claim] = {}
    for index, token in enumerate(sentence.tokens):
        if token in ACTION_TRIGGERS:
            verb = Verb(sentence, index)
            found = [
                claim for kind in ACTION_TRIGGERS[token] for claim in _READERS[kind](verb, kind)
            ]
            if found and grammar.asserted(sentence, index, index + 1):
                for claim in found:
                    claims.setdefault((claim.kind, claim.name), claim)
    return list(claims.values())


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
        if first.endswith("ed") or first in ("done", "all", "tests", "ran", "wrote"):
            return Doer.IMPLIED
        return None if _WORK.isdisjoint(clause[:3]) else Doer.IMPLIED
    if before == "(" and tokens[verb + 1 : verb + 2] == [")"]:
        return None  # an adjective: "the (committed) files"
    is_word = before[:1].isalnum() or before[:1] in ("`", '"', "-", "/", ")")
    return Doer.THING if is_word else Doer.IMPLIED


def _deed(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """An action on the repository or beyond it, by its row of `_DEEDS`."""
    if not (verb.is_done and _has_sense(verb, kind)):
        return
    names = filter(is_hash, verb.tokens) if kind in (Kind.COMMIT, Kind.PUSH) else _links(verb)
    claim = verb.claim(kind, next(iter(names), "").strip("`"))
    places = (b for a, b in zip(verb.rest[:_NEAR], verb.rest[1:]) if a in _TOWARDS)
    places = (b for b in places if _is_place(b) and b not in _PULLS and not is_hash(b))
    claim.target = verb.sentence.as_written(next(places, "``"))
    is_of_pull = verb.is_labelled or not {*_PULLS, "#"}.isdisjoint(verb.subject + verb.rest[:_NEAR])
    claim.about = Kind.PULL_REQUEST if kind == Kind.MERGE and is_of_pull else None
    if kind in (Kind.PULL_REQUEST, Kind.COMMENT) and verb.index == 1:
        claim.explicit = True  # a headline: "PR created"
    yield claim


def _has_sense(verb: Verb, kind: Kind) -> bool:
    things, alone = _DEEDS[kind]
    rest = verb.rest[:_NEAR]
    stops = not rest or not rest[0][0].isalpha() or rest[0] in _GOES_ON
    if verb.word in _STATES and not (verb.has_copula and stops):
        return False
    if things is _WORK and (stops or verb.doer != Doer.THING) and any(map(is_hash, verb.tokens)):
        return True
    if verb.doer == Doer.THING:
        is_of_work = verb.has_copula and verb.word in alone and kind != Kind.COMMENT
        if not any(_is_one(word, things) or (is_of_work and word in _WORK) for word in verb.head):
            return False
        # "It is pushed to the queue" and "it is merged into the config" are about data.
        return stops and (rest[:1] == [] or rest[0] not in _TOWARDS or any(map(_is_place, rest)))
    if kind == Kind.PULL_REQUEST:
        return _names_pull(verb)
    reach = 3 if things is _WORK else _NEAR  # "it" and "all" are anywhere in a long object
    to_trunk = any(a == "to" and b.strip("`") in _TRUNKS for a, b in zip(rest, rest[1:]))
    is_said_of = to_trunk or "branch" in rest[:4] or any(_is_one(w, things) for w in rest[:reach])
    if kind == Kind.MERGE and rest[:1] and (rest[0][0] in "`0123456789" or rest[0] in _TOWARDS):
        return is_said_of  # "merged 3 queries", "merged `a` into `b`"
    return (is_said_of and rest[0] != "out") or (stops and verb.word in alone)


def _is_one(word: str, things: frozenset[str]) -> bool:
    is_version = word.lstrip("`v")[:1].isdigit() and "." in word
    is_branch = word.strip("`").startswith("origin/")
    return word.strip("`") in things or (is_version and "version" in things) or is_branch


def _is_place(word: str) -> bool:
    return word in _REMOTES or word in _STAGES or word[0] == "`" or "/" in word


def _names_pull(verb: Verb) -> bool:
    """Is a pull request the verb's whole object, unlike "a PR template"?"""
    said = [w for w in verb.tokens[verb.index + 1 :] if w not in ("a", "the", "new", "draft")]
    first, second = [*(word for word in said if word != "request"), ".", "."][:2]
    if first in ("://", "[", ":"):
        return verb.word != "updated" and bool(_links(verb))
    return first in _PULLS and (not second.isalpha() or second in _GOES_ON | {"for", "from", "at"})


def _links(verb: Verb) -> list[str]:
    return [link for link in verb.sentence.links if any(mark in link for mark in PULL_LINKS)]


def _fixed(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """ "Fixed the leak" and "the leak is fixed", but not "a fixed window"."""
    is_last = not verb.rest or not verb.rest[0][0].isalnum() or verb.rest[0] in ("and", "now", "in")
    is_state = verb.has_copula or (is_last and grammar.DETERMINERS.isdisjoint(verb.subject[-1:]))
    if verb.is_done and (verb.doer != Doer.THING or (is_state and verb.rest[:1] != ["to"])):
        said = verb.subject if verb.doer == Doer.THING else verb.rest[:_NEAR]
        claim = verb.claim(kind, scope=said)
        claim.every = "all" in said or "every" in said
        claim.count = next(filter(None, map(number, said)), None)
        claim.about = min(kinds_in(said), default=None)
        yield claim


def _ran(verb: Verb, kind: Kind) -> Iterator[Claim]:
    if verb.is_done and verb.doer != Doer.THING:
        spans = (span.strip("` ") for span in _listed(verb.rest, "`"))
        yield from (verb.claim(kind, s) for s in spans if s[:1].islower() or s[:2] == "./")


def _listed(tokens: list[str], mark: str = "") -> Iterator[str]:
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


def _running(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A job that is going now. "Is running" alone may describe anything, so it is loose."""
    subject = [word for word in verb.subject if word not in _COPULAS and word != "still"]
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
    objects = [token for token in _listed(said) if is_file(token)]
    after = said[said.index(objects[-1]) + 1 :] if objects else said
    is_entry = verb == "added" and after[:1] and after[0].isalpha() and after[0] not in _DESCRIBING
    if objects and not is_entry:  # unlike "added `a.log` to `.gitignore`"
        return objects
    phrase = after[: grammar.clause_end(after, 0, grammar.BREAKS | {"that", "which", "for"})]
    places = list(zip(phrase[:_NEAR], phrase[1:]))
    inside = [name for word, name in places if word == "in" and is_file(name)]
    onto = [name for word, name in places if word == "to" and verb == "added" and is_file(name)]
    return (inside or onto)[:1]


def _listing(verb: Verb) -> Iterator[Claim]:
    """The entries under a title such as "Files changed"."""
    title, line = [word for word in verb.tokens if word.isalpha()], verb.sentence.line
    done = [w for w in title if w == "new" or Kind.FILE in ACTION_TRIGGERS.get(w, ())]
    if not (line.message and len(title) <= 3 and len(done) == len(title) > 1):
        return
    for entry in _entries(line, line.message.lines):
        for sentence in list(entry.sentences())[:1]:
            first = [token for token in sentence.tokens if token not in ("|", "[")][:1]
            is_gone = any(t.startswith(("delet", "remov", "renam")) for t in sentence.tokens)
            if files_in(first) and not is_gone:
                name = sentence.as_written(first[0]).partition(":")[0]
                claim = Claim(Kind.FILE, sentence, [w for w in done if w != "files"], name)
                claim.explicit, claim.created = False, _MAKING.issuperset(claim.scope)
                yield claim


def _entries(title: Line, lines: list[Line]) -> Iterator[Line]:
    for line in lines[lines.index(title) + 1 :]:
        lead = line.lead.lead if line.kind == ROW and line.lead else line.lead
        if line.kind in (ITEM, ROW) and lead is title:
            yield line
        elif line.raw and not line.indent and line.kind != ROW and "|" not in line.raw:
            return


def _labelled(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """ "Commit: `3be91c4`", or "PR:" and a link, at the head of a sentence."""
    if not any(token[0].isalpha() for token in verb.tokens[: verb.index]):
        after = [token for token in verb.tokens[verb.index + 1 :][:2] if token not in (":", "|")]
        names = verb.sentence.links if after[:1] in (["://"], ["["]) else after[:1]
        yield from filter(None, (identifier(verb.sentence, n.strip("`")) for n in names[:1]))


def _verified(verb: Verb, kind: Kind) -> Iterator[Claim]:
    tokens, index = verb.tokens, verb.index
    # Alone, "Confirmed" is how people say yes.
    is_statement = index + 2 < len(tokens) and tokens[index + 1][0].isalnum()
    if verb.word == "confirmed" and verb.doer != Doer.SELF and not is_statement:
        return
    if verb.is_done and (verb.doer != Doer.THING or not _WORK.isdisjoint(verb.head)):
        claim = verb.claim(kind, scope=tokens)
        claim.explicit = verb.doer == Doer.SELF
        claim.behaviour = not {"works", "working", "tested"}.isdisjoint(tokens)
        claim.by_hand = any(map(" ".join(tokens).__contains__, _BY_HAND))
        yield claim


def _covered(verb: Verb, kind: Kind) -> Iterator[Claim]:
    after = verb.rest[: _NEAR + 1]
    tests = (t for t in after if "test" in t.lower() or t == "specs" or ("spec" in t and "." in t))
    if after[:1] == ["by"] and (named := next(tests, "")):
        is_name = named[0] == "`" or "_" in named or "." in named
        yield Claim(kind, verb.sentence, after, verb.sentence.as_written(named) if is_name else "")


def _pre_existing(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """A failure said to be older than the change. `name` is a branch that it is said to fail on."""
    tokens, index = verb.tokens, verb.index
    after = [token.strip("`") for token in verb.rest[: _NEAR + 1]]
    branch = next((token for token in after if token in _BRANCHES), "")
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


_READERS: dict[Kind, Callable[[Verb, Kind], Iterable[Claim]]] = {
    **dict.fromkeys(_DEEDS, _deed),
    Kind.FIXED: _fixed,
    Kind.RAN: _ran,
    Kind.RUNNING: _running,
    Kind.FILE: _file,
    Kind.IDENTIFIER: _labelled,
    Kind.VERIFIED: _verified,
    Kind.COVERED: _covered,
    Kind.PRE_EXISTING: _pre_existing,
}
