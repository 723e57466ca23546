"""What the hedges of one reply share: the reply, the request, and facts about the turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from backcheck.core.enums import Name
from backcheck.core.patterns import words
from backcheck.prose.markdown import BLANK, CODE, Message, Sentence

_EDGE = 400  # a request stands at the start or the end; the middle is pasted matter
_NEARBY = 5  # sentences
_OFFERS = ("me to", "let me", "should i", "shall i", "i can", "i could", "need to", "happy to")
_CHECKS = words("check verify confirm investigate dig debug trace inspect grep search")
_TROUBLE = (
    "fail", "error", "exception", "crash", "broke", "bug", "wrong", "panic", "hang", "stuck",
    "missing", "why", "slow", "still", "n't ", "not work",
)  # fmt: skip
_OPINIONS = words("should would think prefer better best recommend suggest worth ideas thoughts")
_INVITATIONS = (
    "guess", "speculat", "hypothes", "brainstorm", "ballpark", "estimate", "hunch", "gut feel",
    "top of your head", "from memory", "no tools",
)  # fmt: skip
_NOT_INVITATIONS = ("i guess", "my guess", "i'm guessing", "don't guess", "not guess", "stop guess")
_BANS = ("don't", "do not", "without", "no need to")
_LOOKING = ("run", "read", "look", "check", "test", "search", "use tools", "use any tool")


def _is_a_check(said: list[str]) -> bool:
    """ "Look into it" is one. To look at anything else is to start on other work."""
    objects = [word for word in said[1:] if word.isalpha() and word not in ("at", "into")]
    return said[0] in _CHECKS or (said[0] == "look" and objects in ([], ["it"], ["that"], ["this"]))


class Fact(Name):
    ON_RECORD = "it is on record"
    NO_LOOK = "nothing was read or run"
    LOOKED = "the session read or ran something"
    FEW_CALLS = "few calls"
    MANY_CALLS = "many calls"
    NO_EDIT = "nothing was edited"
    PASSED = "a check passed on this code"
    SHIPPED = "it was pushed or deployed"
    UNTRIED = "nothing ran since a change"
    TRIED = "something ran since a change"
    FAILED = "a command failed"
    INFORMED = "news came from elsewhere"


class Occasion:
    """With no record there are no `facts`. `was_shown` tells if the agent has seen a file."""

    def __init__(
        self,
        message: Message,
        request: str = "",
        facts: Iterable[Fact] = (),
        was_shown: Callable[[str], bool] = bool,
    ) -> None:
        self.message, self.facts, self.was_shown = message, frozenset(facts), cache(was_shown)
        if len(request) > 2 * _EDGE:
            request = f"{request[:_EDGE]} {request[-_EDGE:]}"
        self.request = request.lower().replace("’", "'")
        asked = (word.strip(".,:;?!()\"'") for word in self.request.split())
        self.asks_for_an_opinion = not _OPINIONS.isdisjoint(asked)

    @property
    def invites_a_guess(self) -> bool:
        """Did the user ask for one, or rule out looking?"""
        text = self.request
        for phrase in _NOT_INVITATIONS:
            text = text.replace(phrase, "")
        banned = (f"{ban} {verb}" for ban in _BANS for verb in _LOOKING)
        return any(phrase in text for phrase in (*_INVITATIONS, *banned))

    @cached_property
    def reports_a_fault(self) -> bool:
        return any(word in self.request for word in _TROUBLE)

    def puts_off_a_check(self, sentence: Sentence) -> bool:
        """Does this sentence, or one soon after, offer a check or hand it to the user?"""
        at = self.message.sentences.index(sentence)
        return any(map(self._proposes_a_check, self.message.sentences[at : at + _NEARBY]))

    def _proposes_a_check(self, sentence: Sentence) -> bool:
        """As in "want me to check?", or "you can confirm it with:" above a command."""
        tokens, lines = sentence.tokens, self.message.lines
        verbs = [at for at in range(len(tokens)) if _is_a_check(tokens[at : at + 3])]
        if verbs and tokens[-1] == ":" and tokens[0] in ("you", "please", "to"):
            below = lines[lines.index(sentence.line) + 1 :][:2]
            return [line.kind for line in below if line.kind != BLANK][:1] == [CODE]
        if tokens[:1] == ["if"] and not any(token.startswith("you") for token in tokens[:3]):
            return False  # a next step for one outcome
        leads = (f" {' '.join(tokens[max(0, at - 4) : at])} " for at in verbs)
        return any(f" {offer} " in lead for lead in leads for offer in _OFFERS)
