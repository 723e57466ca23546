"""Tells a guess at what is or was so from advice, a forecast, a risk or a report."""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose.guesses.words import ADVERB, BELIEF, MODAL, OPINION, PROMISE
from backcheck.prose.markdown import HEADING, ROW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.guesses.words import Hedge
    from backcheck.prose.markdown import Line, Sentence

_REACH = 30  # tokens read on each side of a hedge
_BREAKS = words("; : , ( ) | — – - → . ! but so because since though although while whereas")
_LINKS = words(", : - — is was that correctly right rightly")

_AUXILIARIES = words(
    "is are was were be been being has have had does do did isn't aren't wasn't weren't hasn't "
    "haven't doesn't don't didn't not also still already just it's that's most more very quite "
    "actually"
)
_ARTICLES = words("a an the this that these those it its their your our my one two some and or")
_DEGREES = words("most more less least very")
_UNREAL = words(
    "will won't would wouldn't should shouldn't could couldn't can can't cannot may might must "
    "shall ought going"
)
_CONDITIONS = words("if when whenever once unless until whether suppose imagine assuming say")
_FRAMES = words("e.g example instance suggest recommend propose")
_REPORTING = words(
    "said says told wrote thought claimed claims flagged flags reported noted mentioned "
    "suggested warned warns guessed called"
)
_PEOPLE = words(
    "i i'm i've we we're we've you you're you've user users people someone somebody reviewer "
    "reviewers author maintainer maintainers team teams he she"
)
_USING = words("running using hitting missing")
_JUDGEMENTS = words(
    "fine ok okay good better best bad worse worst worth worthwhile enough sufficient acceptable "
    "overkill over-engineering premature unnecessary necessary needed useful helpful valuable "
    "important reasonable sensible appropriate preferable ideal harmless negligible minor rare "
    "common typical simple simpler simplest easy easier easiest hard harder cleaner cleanest "
    "clearer safer safest cheaper cheapest fastest quickest nicer confusing right wise least "
    "intentional deliberate intended design sense belongs deserves needs need want wants prefer "
    "mean meant yes approach option choice move idea way excessive interesting surprising "
    "misleading annoying matter matters descriptive readable helps depends goes touches "
    "requires fit mistake"
)
_EFFORT = words("takes hour hours day days week weeks minutes effort small big bigger quick")
_STEPS = words("fix solution step plan answer design proposal")
_CAUSES = words(
    "cause causes culprit culprits issue problem reason explanation bug failure failures error "
    "errors crash discrepancy difference mismatch"
)
_BECAUSE = words("because due caused causing why related coming")
_STATES = words(
    "set unset defined configured installed enabled disabled registered loaded running missing "
    "stale outdated pre-existing preexisting unrelated unused stuck broken overridden"
)
# Under these headings, statements are about what might happen.
_SPECULATIVE = words(
    "risk risks option options alternative alternatives pros cons con pro trade-offs tradeoffs "
    "example examples scenario scenarios proposal proposed suggestion suggestions recommendation "
    "recommendations ideas future plan estimate estimates"
)


class Statement:
    """The clause around a hedge: its `subject` comes before, and its `predicate` after."""

    def __init__(self, sentence: Sentence, hedge: Hedge) -> None:
        self.sentence, self.hedge = sentence, hedge
        self.before = sentence.tokens[max(0, hedge.start - _REACH) : hedge.start]
        self.subject = _first_clause(self.before[::-1])[::-1]
        after = sentence.tokens[hedge.end : hedge.end + _REACH]
        if hedge.kind in (BELIEF, OPINION) or not _content(self.subject):
            after = _without_leading(after, _LINKS)
        self.predicate = after[:1] + _first_clause(after[1:]) if _goes_on(after) else []

    @property
    def topic(self) -> list[str]:
        """The words that name what the guess is about, wherever the hedge stands."""
        return _content(self.subject)[-4:] or _content(self.predicate)[:2]

    @property
    def is_clause(self) -> bool:
        """Does it have a subject or open the sentence, unlike a remark such as ", likely X"?"""
        if self.subject or self.hedge.kind != ADVERB or _BECAUSE.intersection(self.predicate[:1]):
            return True
        return not self.before and (self.names_a_cause or not self.sentence.start)

    @property
    def names_a_cause(self) -> bool:
        near = _content(self.subject)[-3:] + self.predicate[:3]
        return not (_CAUSES.isdisjoint(near) and _BECAUSE.isdisjoint(self.predicate[:3]))


def is_guess(statement: Statement) -> bool:
    """A hedged statement of fact, or a promise with no condition on it."""
    if not _is_asserted(statement) or _is_aside(statement):
        return False
    if statement.hedge.kind == PROMISE:
        return _CONDITIONS.isdisjoint(statement.predicate)
    return _states_a_fact(statement)


def _is_aside(statement: Statement) -> bool:
    """Nothing rests on a heading, a remark in brackets, or a table cell that names no cause."""
    before, kind = statement.before, statement.sentence.line.kind
    in_cell = kind == ROW and not statement.names_a_cause
    return kind == HEADING or in_cell or before.count("(") > before.count(")")


def _is_asserted(statement: Statement) -> bool:
    """Is the agent saying this itself, of the world as it is?"""
    before, sentence = statement.before, statement.sentence
    return not (
        sentence.is_question
        or _CONDITIONS.intersection(before)
        or _FRAMES.intersection(before)
        or _REPORTING.intersection(before[-8:])
        or _is_speculative(sentence.line)
    )


def _states_a_fact(statement: Statement) -> bool:
    """Is this about what is or was so, as against what will be, can be or ought to be?"""
    kind = statement.hedge.kind
    if _is_unreal(statement) or _is_about_people(statement):
        return False
    if _is_judgement(statement) or _is_proposal(statement) or _is_estimate(statement):
        return False
    if kind == MODAL:
        return _doubts_the_present(statement)
    if statement.hedge.word == "potentially":
        return statement.names_a_cause
    if kind == ADVERB and _is_adjective(statement):
        return not _CAUSES.isdisjoint(statement.predicate[:2])
    return bool(_content(statement.predicate))


def _is_speculative(line: Line) -> bool:
    label, colon, _ = line.text[:30].partition(":")
    titles = [label] if colon else []
    if line.lead:
        titles.append(line.lead.text[-80:])
    return any(word.strip("*_:") in _SPECULATIVE for t in titles for word in t.lower().split())


def _is_unreal(statement: Statement) -> bool:
    embeds = statement.hedge.kind in (BELIEF, OPINION)
    near = statement.subject[-3:] + statement.predicate[: None if embeds else 3]
    if any(token in _UNREAL or token.endswith(("'ll", "'d")) for token in near):
        return True
    return statement.hedge.word == "likely" and statement.predicate[:1] == ["to"]


def _is_about_people(statement: Statement) -> bool:
    """What people did or want is not on disk, but the build that they are running is."""
    subject = _content(statement.subject)[-1:] or _content(statement.predicate)[:1]
    if _PEOPLE.isdisjoint(subject):
        return False
    return _USING.isdisjoint(statement.predicate[:3])


def _is_judgement(statement: Statement) -> bool:
    span = None if statement.hedge.kind == OPINION else 3
    near = _content(statement.subject)[-1:] + _content(statement.predicate)[:span]
    return not _JUDGEMENTS.isdisjoint(near) or "too" in statement.predicate[:-1][:3]


def _doubts_the_present(statement: Statement) -> bool:
    """Most modals give a capability or a risk. Aspect, existence or a cause makes one a doubt."""
    verb = statement.sentence.tokens[statement.hedge.end - 1]
    following = (statement.predicate or [""])[0]
    if statement.subject[-1:] in (["which"], ["that"]) and len(statement.before) > 1:
        return False
    if verb in ("exist", "already") or statement.subject[-1:] == ["there"]:
        return True
    if following == "that" and statement.subject[-1:] == ["it"]:
        return True
    if verb == "have":
        return following != "to"
    return following.endswith("ing") or following in _STATES or statement.names_a_cause


def _is_adjective(statement: Statement) -> bool:
    """As in "the likely cause", or "the most likely place"."""
    if statement.hedge.word != "likely":
        return False
    before = _without_leading(statement.subject[::-1], _DEGREES)
    if not before:
        return not _CAUSES.isdisjoint(statement.predicate[:1])
    return before[0] in ("a", "an", "the", "one", "two", "three", "how") or before[0].isdigit()


def _is_estimate(statement: Statement) -> bool:
    """Of effort or size. A number is a fact only where the subject says what it is the value of."""
    content = _content(statement.predicate)
    first = "".join(content[:1])[:1]
    if not _EFFORT.isdisjoint(content[:4]) or first in ("~", "$", "−"):
        return True
    return first.isdigit() and not _content(statement.subject)


def _is_proposal(statement: Statement) -> bool:
    """About a step not yet taken: "adding a lock", "the fix", or an order such as "maybe add"."""
    subject = _content(statement.subject)
    if not statement.subject:
        opener = "".join(statement.predicate[:1])
        is_subject = opener in _ARTICLES or opener.startswith(("`", "it'", "there", "that'"))
        return statement.hedge.word in ("maybe", "perhaps") and not (is_subject or statement.before)
    first = statement.subject[0] if statement.subject == statement.before else ""
    is_gerund = first.endswith("ing") and not first.endswith("thing")
    return is_gerund or not _STEPS.isdisjoint(subject[-1:])


def _goes_on(after: list[str]) -> bool:
    return bool(after) and (after[0] == "because" or after[0] not in _BREAKS)


def _first_clause(tokens: list[str]) -> list[str]:
    return next((tokens[:at] for at, token in enumerate(tokens) if token in _BREAKS), tokens)


def _without_leading(tokens: list[str], skipped: frozenset[str]) -> list[str]:
    return next((tokens[at:] for at, token in enumerate(tokens) if token not in skipped), [])


def _content(tokens: list[str]) -> list[str]:
    return [token for token in tokens if token not in _AUXILIARIES and token not in _ARTICLES]
