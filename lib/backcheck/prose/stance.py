"""How a message leaves things: finished, or with a question, a wait or a problem."""

from __future__ import annotations

from functools import cached_property

from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import EDITING
from backcheck.prose.languages import ENGLISH, reading_of
from backcheck.prose.markdown import HEADING, ROW, TEXT, Message, Sentence
from backcheck.prose.numbers import NUMBERED, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.languages.reader import ForeignReading

_DONE = words("done complete completed finished implemented ready production-ready set")
_WHOLE = words(
    "all everything everything's it it's that's this work task tasks implementation feature fix "
    "fixes change changes migration refactor refactoring"
)
_AROUND_DONE = grammar.SELF | words("is are now fully has have been the and successfully")
_SHIPPING = words("merge review production ship commit release use go deploy")
_RESULTS = _DONE - {"set"} | words("fixed resolved addressed committed pushed summary")
_PASSING = words("pass passes passed passing green succeeded succeeds works")
_ORDERING = words("please just ok okay now let's lets no can we")
_FORBIDDING = words("don't dont not skip stop no")
_IN_A_BAN = _FORBIDDING | words("please and just do the any need to bother with run running")
_SERVICES = words("server app service container")
_WAITING = words("waiting awaiting watching monitoring holding standing polling")
_GOING = words("running re-running rerunning underway progress flight")
_LATER = words("once when soon after until then back")
_STUCK = words("stuck blocked stopped stopping paused pausing unable couldn't can't cannot wip")
_GOING_ON = (["let", "me"], ["now", "let"], ["now", "i'll"], ["next", "i'll"], ["i'll", "now"])
_OFFERS = words("want shall like anything ready should proceed next ahead")
_CHOOSING = words("which what how or where who")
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

    @cached_property
    def declared(self) -> str:
        """The words that call the whole work done, if any do."""
        said = [place[0] for place in self._message.places(_DONE) if _is_declaration(*place)]
        if self._foreign:  # which work is meant is not known, so only a short opening will do
            short = _SHORT // (2 if self._foreign.language.verb_last else 1)
            opening = [s for s in self._sentences[:2] if len(s.text) <= short]
            said += [sentence for sentence in self._foreign.done if sentence in opening]
        return said[0].quote() if said else ""

    @property
    def edited(self) -> str:
        """The words in which the agent says that it changed something, if there are any."""
        for sentence, index in self._message.places(EDITING):
            is_own = not grammar.SELF.isdisjoint(sentence.tokens[max(0, index - 2) : index])
            if is_own and grammar.asserted(sentence, index, index + 1):
                return sentence.quote()
        return ""

    @cached_property
    def finished(self) -> bool:
        """Does it present work as done, with no wait, obstacle or decision in the way?"""
        if self.waits or self._stops_short():
            return False
        if self.declared:
            return True
        if self._foreign:
            return not self.asks and bool(self._foreign.done or self._foreign.with_claims([]))
        return all(map(_is_offer, self._questions)) and self._reports_work()

    @cached_property
    def _questions(self) -> list[Sentence]:
        """The options that follow a question do not count against its being last."""
        closing = [s for s in self._sentences if s.line.kind == TEXT][-_CLOSING:]
        closing += [s for s in self._sentences[-_CLOSING:] if s not in closing]
        return [s for s in closing if s.is_question or any(r in s.text.lower() for r in _REQUESTS)]

    def _stops_short(self) -> bool:
        """Is it blocked or unfinished by its own account, or about to go on?"""
        last = self._sentences[-1].tokens if self._sentences else []
        if last[:2] in _GOING_ON and last[2:3] != ["know"]:
            return True
        for sentence, index in self._message.places(_STUCK | _DONE | {"far"}):
            tokens = sentence.tokens
            before, _ = grammar.sides(tokens, index)
            is_own = all(w in _AROUND_DONE or w in _WHOLE or _is_not(w) for w in before)
            if tokens[index] in _DONE:
                is_short = is_own and any(map(_is_not, before))
            else:  # what could not be checked may still be called finished
                is_own &= bool(grammar.SELF.intersection(tokens[:index])) or index == len(before)
                is_own |= tokens[index - 1 : index + 1] == ["so", "far"]
                is_check = not {"run", "test", "verify", "check"}.isdisjoint(tokens[index:][:4])
                is_short = is_own and not is_check and sentence.line.kind in (TEXT, HEADING)
            if is_short:
                return True
        return False

    def _reports_work(self) -> bool:
        """A verdict on the work, or an account of it in the past tense."""
        if any(
            grammar.asserted(sentence, index, index + 1) and not _is_of_part(sentence.tokens, index)
            for sentence, index in self._message.places(_RESULTS | _PASSING)
        ):
            return True
        return any(map(_tells_of_change, self._sentences[: 2 * _CLOSING]))


def calls_a_halt(prompt: str) -> bool:
    """Does the user tell the agent to stop, or to run no checks?"""
    message = Message(prompt[:2000])
    if (foreign := reading_of(message)) and foreign.halts():
        return True
    places = message.places(_HALTS | words("run test testing tests checks"))
    return any(_is_halt(*place) for place in places)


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
    tokens, word = sentence.tokens, sentence.tokens[index]
    before, _ = grammar.sides(tokens, index)
    before = [w for w in before if w[0].isalpha() and w not in ("now", "just", "currently")]
    rest = tokens[index + 1 :]
    if word in _WAITING:
        is_own = all(w in grammar.SELF or w in ("still", "and", "am") for w in before[-2:])
        is_own &= tokens[index - 1] != ")"
        is_for_user = not {"you", "your"}.isdisjoint(rest[:3])
        goes_on = bool(rest) and rest[0] in ("for", "on", "by", "the", "it", "ci", "#", "pr")
        return is_own and goes_on and not is_for_user and sentence.line.kind == TEXT
    if word in _GOING:
        if sentence.line.kind == ROW or grammar.denies(before):
            return False
        if word in ("progress", "flight"):
            return before[-1:] == ["in"] and sentence.line.kind == TEXT
        is_service = not _SERVICES.isdisjoint(before)
        is_now = before[-1:] in (["still"], ["is"], ["are"]) or "background" in rest[:3]
        return is_now and not is_service and not grammar.is_conditional(tokens, index)
    is_promise = word == "i'll" or index == 0 or before == ["i"]
    is_offer = not {"you", "you're", "if", "word", "your", "me", "ready"}.isdisjoint(tokens)
    is_offer &= rest[:2] != ["let", "you"]
    return is_promise and not is_offer and not _LATER.isdisjoint(tokens)


def _is_declaration(sentence: Sentence, index: int) -> bool:
    tokens, word = sentence.tokens, sentence.tokens[index]
    before, rest = grammar.sides(tokens, index)
    subject = [w for w in before if w[0].isalnum() and w not in _AROUND_DONE]
    if sentence.line.kind not in (TEXT, HEADING) or _is_of_part(tokens, index):
        return False
    is_opening = not any(token[0].isalnum() for token in tokens[: index - len(before)])
    is_whole = subject[-1] in _WHOLE if subject else is_opening
    if word == "ready":
        is_said = not _SHIPPING.isdisjoint(rest[:3]) and rest[0] in ("to", "for")
    elif word == "set":
        is_said = subject == ["all"]
    elif word == "production-ready" or tokens[index - 1 : index] == ["fully"]:
        is_said = True
    else:
        is_said = is_whole and (not rest or not rest[0].isalpha() or rest[0] == "and")
    return is_said and grammar.asserted(sentence, index, index + 1)


def _is_of_part(tokens: list[str], index: int) -> bool:
    """ "Phase 1 is complete" and "3 of 5 done" report progress."""
    before = tokens[:index]
    is_numbered = any(
        (a in NUMBERED or a == "of") and (number(b) or len(b) == 1 or b[0].isdigit())
        for a, b in zip(before, before[1:])
    )
    return is_numbered and tokens[index] in _DONE


def _is_offer(question: Sentence) -> bool:
    """ "Want me to commit?" waits on no decision about the work itself."""
    is_choice = not _CHOOSING.isdisjoint(question.tokens[:2]) and "next" not in question.tokens
    return not (is_choice or _OFFERS.isdisjoint(question.tokens))


def _tells_of_change(sentence: Sentence) -> bool:
    """ "Added a retry", "I've renamed it", "totals now round"."""
    said = [t for t in sentence.tokens if t[0].isalpha() and t not in _AROUND_DONE - {"now"}]
    is_said = any(map(grammar.is_past_form, said[:2])) or "clean" in said[:2] or "now" in said
    return is_said and not sentence.is_question and not grammar.is_prospective(sentence)
