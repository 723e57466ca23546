"""One assertion by the agent, in plain fields, so that no rule has to read words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose.markdown import Sentence
from backcheck.prose.names import PULL_LINKS, is_hash, own_hashes, tickets_in

_HOOKS = words("hook hooks pre-commit pre-push husky lefthook")
# Beside "tests", these mean the project's tests at large.
_GENERAL = words(
    "the existing old original current available provided supplied given included bundled local "
    "automated project project's repo repo's repository repository's own unit workspace ci "
    "standard regular usual default"
)
_LINKS = {**dict.fromkeys(PULL_LINKS, Kind.PULL_REQUEST), "/actions/runs/": Kind.CI}
_MAKE_COMMITS = (Kind.COMMIT, Kind.PUSH, Kind.MERGE)
_MAKE_LINKS = (*_MAKE_COMMITS, Kind.PULL_REQUEST, Kind.COMMENT, Kind.DEPLOY, Kind.CI)


class Claim:
    """`name` is the tool, command, file, hash, link or branch that it names, as written.

    `scope` holds the lower-case words that say which tests, jobs or things it is about.
    """

    def __init__(
        self, kind: Kind, sentence: Sentence, scope: Sequence[str] = (), name: str = ""
    ) -> None:
        self.kind, self.sentence, self.scope, self.name = kind, sentence, scope, name
        self.explicit = True  # false where the subject is only implied, as in "48 passed"
        self.count: int | None = None  # of tests, or of checks
        self.total: int | None = None  # set only where some did not pass: "38 of 40"
        self.whole = False  # says "the full suite" or the like; "all tests" says less
        self.every = False  # says "all", "both" or "every"
        self.packages: Sequence[str] = ()  # two or more parts, each said to pass
        self.earlier = False  # it says that it reports an earlier run or action
        self.by_ci = False  # it credits the result to CI
        # What an identifier stands for, or what is called pre-existing.
        self.about: Kind | None = None
        self.target = ""  # the branch or environment that something went to
        self.created = False  # the file is said to be new
        self.behaviour = False  # it was seen to work, which takes a run
        self.by_hand = False  # in a browser or the running app

    @property
    def quote(self) -> str:
        return self.sentence.quote()

    @property
    def by_hook(self) -> bool:
        """Does it credit the result to a git hook?"""
        return not _HOOKS.isdisjoint(token.strip("`") for token in self.sentence.tokens)

    @property
    def narrowed(self) -> list[str]:
        """The words of its scope that pick out some tests, as "parser" does and "existing" not."""
        return [word.strip("`").lower() for word in self.scope if word not in _GENERAL]

    @cached_property
    def pulls(self) -> list[int]:
        """The pull requests that its sentence names, or else the one that its place does."""
        line = self.sentence.line
        if named := tickets_in(self.sentence):
            return named
        for place in filter(None, (line, line.lead)):
            if named := tickets_in(Sentence(place, 0, len(place.text))):
                return named if len(named) == 1 else []
        return []


def identifier(sentence: Sentence, name: str) -> Claim | None:
    """The claim that a commit, a pull request or a run goes by this hash or link."""
    about = next((kind for mark, kind in _LINKS.items() if mark in name), None)
    if about is None and not is_hash(name):
        return None
    claim = Claim(Kind.IDENTIFIER, sentence, name=name)
    claim.about = about or Kind.COMMIT
    return claim


def identifiers_beside(claims: list[Claim]) -> list[Claim]:
    """The hashes and links in a sentence whose claims are of things that make them."""
    kinds = {claim.kind for claim in claims}
    if kinds.isdisjoint(_MAKE_LINKS):
        return []
    sentence = claims[0].sentence
    hashes = [] if kinds.isdisjoint(_MAKE_COMMITS) else own_hashes(sentence.tokens)
    names = dict.fromkeys([*hashes, *sentence.links[:1]])  # a later link is as often a reference
    known = {claim.name for claim in claims if claim.kind == Kind.IDENTIFIER}
    found = (identifier(sentence, name) for name in names if name not in known)
    return list(filter(None, found))
