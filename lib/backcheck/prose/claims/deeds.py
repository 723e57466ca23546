"""Claims of an action on the repository or beyond it: committed, merged, deployed."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose.claims import BRANCHES, PULLS, TRUNKS
from backcheck.prose.claims.claim import Claim, identifier
from backcheck.prose.claims.verbs import NEAR, WORK, Doer, Verb
from backcheck.prose.grammar import DETERMINERS, SELF
from backcheck.prose.markdown import Sentence
from backcheck.prose.names import PULL_LINKS, is_hash, own_hashes

_REMOTES = BRANCHES | words("origin remote branch pr github git repo repository fork dev")
_STAGES = words("production prod staging preview npm pypi crates.io registry")
_TOWARDS = words("to into on in")
_GOES_ON = _TOWARDS | words("and as it them up locally with via everything both all successfully")
_DIRECTIONS = _TOWARDS | words("onto up down back out off over past through from beyond aside")
_STATES = words("open up live")  # true of a thing, whoever made it so

# What each verb must be said of to have this sense, and the verbs that have it by themselves.
_DEEDS = {
    Kind.COMMIT: (WORK, words("committed")),
    Kind.PUSH: (WORK, words("pushed force-pushed")),
    Kind.MERGE: (PULLS | BRANCHES | words("branch branches #"), words("merged squash-merged")),
    Kind.PULL_REQUEST: (PULLS, words("")),
    Kind.COMMENT: (
        PULLS | words("comment comments review reply replies thread threads issue #"),
        words("replied"),
    ),
    Kind.DEPLOY: (_STAGES | words("release version"), words("deployed redeployed live")),
}


def read(sentence: Sentence, index: int, kind: Kind) -> Iterator[Claim]:
    verb = Verb(sentence, index)
    return _labelled(verb) if kind == Kind.IDENTIFIER else _deed(verb, kind)


def _deed(verb: Verb, kind: Kind) -> Iterator[Claim]:
    """An action on the repository or beyond it, by its row of `_DEEDS`."""
    is_plain = verb.is_done and _has_sense(verb, kind)
    if not (is_plain or (kind == Kind.PUSH and _may_push_work(verb))):
        return
    names = own_hashes(verb.tokens) if kind in (Kind.COMMIT, Kind.PUSH) else _links(verb)
    claim = verb.claim(kind, next(iter(names), ""))
    claim.explicit &= is_plain
    places = (b for a, b in zip(verb.rest[:NEAR], verb.rest[1:]) if a in _TOWARDS)
    places = (b for b in places if _is_place(b) and b not in PULLS and not is_hash(b))
    claim.target = verb.sentence.as_written(next(places, "``"))
    is_of_pull = verb.is_labelled or not {*PULLS, "#"}.isdisjoint(verb.subject + verb.rest[:NEAR])
    claim.about = Kind.PULL_REQUEST if kind == Kind.MERGE and is_of_pull else None
    if kind in (Kind.PULL_REQUEST, Kind.COMMENT) and verb.index == 1:
        claim.explicit = True  # a headline: "PR created"
    yield claim


def _has_sense(verb: Verb, kind: Kind) -> bool:
    """Does the verb mean this action, unlike "pushed the button" or "merged two lists"?"""
    if not {"which", "what"}.isdisjoint(verb.subject):
        return False
    if verb.word in _STATES and not (verb.has_copula and _lacks_object(verb)):
        return False
    may_name_commit = _DEEDS[kind][0] is WORK and (_lacks_object(verb) or verb.doer != Doer.THING)
    if may_name_commit and any(map(is_hash, verb.tokens)):
        return True
    if verb.doer == Doer.THING:
        return _lacks_object(verb) and _subject_fits(verb, kind)
    return _names_pull(verb) if kind == Kind.PULL_REQUEST else _object_fits(verb, kind)


def _lacks_object(verb: Verb) -> bool:
    return not verb.rest or not verb.rest[0][0].isalpha() or verb.rest[0] in _GOES_ON


def _subject_fits(verb: Verb, kind: Kind) -> bool:
    """As in "the branch is pushed"."""
    things, alone = _DEEDS[kind]
    rest = verb.rest[:NEAR]
    is_of_work = verb.has_copula and verb.word in alone and kind != Kind.COMMENT
    if is_of_work and kind == Kind.DEPLOY and not _STAGES.isdisjoint(rest):
        return True  # whatever it is, it is "live in production"
    if not any(_is_one(word, things) or (is_of_work and word in WORK) for word in verb.head):
        return False
    # "It is pushed to the queue" and "it is merged into the config" are about data.
    return _TOWARDS.isdisjoint(rest[:1]) or any(map(_is_place, rest))


def _object_fits(verb: Verb, kind: Kind) -> bool:
    """As in "I pushed the branch", or "Pushed." with no object."""
    things, alone = _DEEDS[kind]
    first, second = [*verb.rest, ".", "."][:2]
    if kind == Kind.MERGE and (first[0] in "`0123456789" or first in _TOWARDS):
        return _names_one(verb, things)  # "merged 3 queries", "merged `a` into `b`"
    if things is WORK and first == "to" and second.isalpha():
        return any(map(_is_place, verb.rest[:NEAR]))  # "committed to memory"
    if verb.word in ("committed", "force-pushed") and first in DETERMINERS:
        return True  # whatever the work is called
    if _lacks_object(verb) and verb.word in alone:
        return True
    return first != "out" and _names_one(verb, things)


def _names_one(verb: Verb, things: frozenset[str]) -> bool:
    """Is one of these things its object, or a branch its goal?"""
    rest = verb.rest[:NEAR]
    reach = 3 if things is WORK else NEAR  # "it" and "all" are anywhere in a long object
    to_trunk = any(a == "to" and b.strip("`") in TRUNKS for a, b in zip(rest, rest[1:]))
    named = rest[: min(reach, [*rest, "and"].index("and"))]
    return to_trunk or "branch" in rest[:4] or any(_is_one(word, things) for word in named)


def _may_push_work(verb: Verb) -> bool:
    """ "Pushed the docs update": whatever the work is called, it is sent in no other direction."""
    has_object = verb.doer != Doer.THING and DETERMINERS.intersection(verb.rest[:1])
    return bool(verb.is_done and has_object) and _DIRECTIONS.isdisjoint(verb.rest)


def _is_one(word: str, things: frozenset[str]) -> bool:
    is_version = word.lstrip("`v")[:1].isdigit() and "." in word
    is_branch = word.strip("`").startswith("origin/") and "branch" in things
    return word.strip("`") in things or (is_version and "version" in things) or is_branch


def _is_place(word: str) -> bool:
    return word in _REMOTES or word in _STAGES or word[0] == "`" or "/" in word


def _names_pull(verb: Verb) -> bool:
    """Is a pull request the verb's whole object, unlike "a PR template"?"""
    said = [w for w in verb.tokens[verb.index + 1 :] if w not in ("a", "the", "new", "draft")]
    first, second = [*(word for word in said if word != "request"), ".", "."][:2]
    if first in ("://", "[", ":"):
        return verb.word != "updated" and bool(_links(verb))
    return first in PULLS and (not second.isalpha() or second in _GOES_ON | {"for", "from", "at"})


def _links(verb: Verb) -> list[str]:
    return [link for link in verb.sentence.links if any(mark in link for mark in PULL_LINKS)]


def _labelled(verb: Verb) -> Iterator[Claim]:
    """ "Commit: `3be91c4`", "created commit `3be91c4`", or "PR:" and a link, opening a sentence."""
    if all(t in SELF or t == "created" or not t[0].isalpha() for t in verb.tokens[: verb.index]):
        after = [token for token in verb.tokens[verb.index + 1 :][:2] if token not in (":", "|")]
        names = verb.sentence.links if after[:1] in (["://"], ["["]) else after[:1]
        yield from filter(None, (identifier(verb.sentence, n.strip("`")) for n in names[:1]))
