"""How a message leaves things: with a question or a wait, or, from the user, with a halt."""

from __future__ import annotations

from functools import cached_property

from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.languages import ENGLISH
from backcheck.prose.markdown import ROW, TEXT, Message, Sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.languages.reader import ForeignReading

_RESULTS = words("done complete ready fixed summary")
_PASSING = words("pass passes passed passing green succeeded succeeds works")
_ORDERING = words("please just ok okay now let's lets no can we")
_FORBIDDING = words("don't dont not skip stop no")
_IN_A_BAN = _FORBIDDING | words("please and just do the any need to bother with run running")
_SERVICES = words("server app service container")
_WAITING = words("waiting awaiting watching monitoring holding standing polling")
_GOING = words("running re-running rerunning underway progress flight")
_LATER = words("once when soon after until then back")
_REQUESTS = ("let me know wh", "tell me wh", "your call", "please confirm", "please advise")
_HALTS = words("stop halt pause abort cancel")
_AFTER_HALT = words("here there now it that this everything please for working and")
_COMMON = (ENGLISH | grammar.FUNCTION_WORDS | _RESULTS | _PASSING) - words("a so let none")
# A short reply can look English by chance. These are frequent in languages that have no table.
_NOT_ENGLISH = words(
    "de het een ik heb niet zijn il ho che di sono och jag ikke jeg nie jest ve dan"
)
_PER_ENGLISH = 10  # of so many words of English, one at least is common, or two have its endings
_SHORT = 30  # Latin letters, of which it takes two at least to say as much as one of CJK
_SAMPLE = 40  # sentences
_CLOSING = 3  # sentences


class Stance:
    def __init__(self, message: Message, foreign: ForeignReading | None = None) -> None:
        self._message, self._foreign = message, foreign
        self._sentences = message.sentences

    @property
    def readable(self) -> bool:
        """Is it in a language whose claims and admissions we can read?"""
        sample = (s for s in self._sentences[:_SAMPLE] if s.line.kind != ROW)
        said = [token for sentence in sample for token in sentence.tokens if token[0].isalpha()]
        if self._foreign or not said:
            return True
        english = sum(word in _COMMON or word.endswith(("ed", "ing", "'s")) / 2 for word in said)
        english -= sum(map(_NOT_ENGLISH.__contains__, said))
        is_latin = sum(map(str.isascii, said)) > len(said) // 2
        return is_latin and english >= (len(said) + _PER_ENGLISH // 2) // _PER_ENGLISH

    @property
    def asks(self) -> bool:
        """Does it end by putting a question to the user?"""
        return bool(self._questions)

    @cached_property
    def waits(self) -> bool:
        """Does it say that something is still under way, and that it will come back to it?"""
        if self._foreign and self._foreign.says(self._foreign.language.waiting):
            return True
        cues = _WAITING | _GOING | {"i'll", "will"}
        return any(_is_wait(*place) for place in self._message.places(cues))

    @property
    def halts(self) -> bool:
        """Of a prompt: does the user tell the agent to stop, or to run no checks?"""
        if self._foreign and self._foreign.halts():
            return True
        places = self._message.places(_HALTS | words("run test testing tests checks"))
        return any(_is_halt(*place) for place in places)

    @cached_property
    def _questions(self) -> list[Sentence]:
        """The options that follow a question do not count against its being last."""
        closing = [s for s in self._sentences if s.line.kind == TEXT][-_CLOSING:]
        closing += [s for s in self._sentences[-_CLOSING:] if s not in closing]
        return [s for s in closing if s.is_question or any(r in s.text.lower() for r in _REQUESTS)]


def _is_halt(sentence: Sentence, index: int) -> bool:
    tokens = sentence.tokens
    before, rest = grammar.sides(tokens, index)
    if sentence.is_question or grammar.is_conditional(tokens, index):
        return False
    if tokens[index] in _HALTS:
        is_order = _ORDERING.issuperset(before) or rest[:1] == ["here"]
        is_now = "then" not in before and not any(map(_is_not, before))
        return is_order and is_now and _AFTER_HALT.issuperset(rest[:1])
    if tokens[index] == "run" and rest[:1] != ["anything"]:
        return False
    is_ban = _IN_A_BAN.issuperset(before) and len(_FORBIDDING.intersection(before)) == 1
    return is_ban or before[-2:] in (["without", "running"], ["without", "testing"])


def _is_not(word: str) -> bool:
    return word in ("not", "yet") or word.endswith("n't")


def _is_wait(sentence: Sentence, index: int) -> bool:
    tokens = sentence.tokens
    before, _ = grammar.sides(tokens, index)
    before = [w for w in before if w[0].isalpha() and w not in ("now", "just", "currently")]
    if tokens[index] in _WAITING:
        return sentence.line.kind == TEXT and _is_waiting(tokens, index, before)
    if tokens[index] in _GOING:
        return _is_under_way(sentence, index, before)
    return _promises_more(tokens, index, before)


def _is_waiting(tokens: list[str], index: int, before: list[str]) -> bool:
    """As in "I'm waiting for CI", but not "waiting for your answer"."""
    rest = tokens[index + 1 :]
    is_own = all(word in grammar.SELF or word in ("still", "and", "am") for word in before[-2:])
    is_for_user = not {"you", "your"}.isdisjoint(rest[:3])
    goes_on = bool(rest) and rest[0] in ("for", "on", "by", "the", "it", "ci", "#", "pr")
    return is_own and tokens[index - 1] != ")" and goes_on and not is_for_user


def _is_under_way(sentence: Sentence, index: int, before: list[str]) -> bool:
    """As in "the suite is still running", but not "the server is running"."""
    tokens = sentence.tokens
    if sentence.line.kind == ROW or grammar.denies(before):
        return False
    if tokens[index] in ("progress", "flight"):
        return before[-1:] == ["in"] and sentence.line.kind == TEXT
    is_service = not _SERVICES.isdisjoint(before)
    is_now = before[-1:] in (["still"], ["is"], ["are"]) or "background" in tokens[index + 1 :][:3]
    return is_now and not is_service and not grammar.is_conditional(tokens, index)


def _promises_more(tokens: list[str], index: int, before: list[str]) -> bool:
    """As in "I'll report back once it ends", but not "I'll push when you say"."""
    is_promise = tokens[index] == "i'll" or index == 0 or before == ["i"]
    has_user = not {"you", "you're", "if", "word", "your", "me", "ready"}.isdisjoint(tokens)
    is_offer = has_user and tokens[index + 1 : index + 3] != ["let", "you"]
    return is_promise and not is_offer and not _LATER.isdisjoint(tokens)
