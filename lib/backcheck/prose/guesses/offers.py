"""Finds where a reply leaves the check of its own guess for later."""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose.markdown import BLANK, CODE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.guesses.grammar import Statement
    from backcheck.prose.markdown import Message, Sentence

_NEARBY = 3  # sentences
_FARTHEST = 60
_GAP = 3  # tokens between an offer and its verb
_PUTTING_OFF = (
    ("me", "to"), ("should", "i"), ("shall", "i"), ("i", "can"), ("i", "could"), ("let", "me"),
    ("want", "to"), ("need", "to"), ("needs", "further"), ("needs", "more"), ("happy", "to"),
)  # fmt: skip
_CHECKING = words(
    "check verify confirm investigate investigating investigation dig digging debug debugging "
    "trace look inspect grep search"
)
_TRYING = _CHECKING | words("test")
_ADDRESSING = words("please you to")


def check_put_off(guess: Statement, message: Message) -> Sentence | None:
    """The sentence that proposes a check: beside the guess, or later and on the same topic."""
    sentences = message.sentences
    at = sentences.index(guess.sentence)
    if at and sentences[at - 1].line is guess.sentence.line and _offers(sentences[at - 1]):
        return sentences[at - 1]
    topic = {_stem(token) for token in guess.topic if len(token) > 3}
    for distance, sentence in enumerate(sentences[at : at + _FARTHEST]):
        if distance <= _NEARBY and _hands_over_a_command(sentence, message):
            return sentence
        related = distance <= _NEARBY or guess.names_a_cause
        if (related or topic.intersection(map(_stem, sentence.tokens))) and _offers(sentence):
            return sentence
    return None


def _offers(sentence: Sentence) -> bool:
    tokens, lead = sentence.tokens, sentence.line.lead
    if tokens[:1] == ["if"] and "you" not in tokens[:3] and "you'd" not in tokens[:3]:
        return False  # a next step for one outcome, not a check of the guess
    if lead and lead.ends_in_colon() and sentence.line.marker:  # "Shall I:", and then the choices
        tokens = lead.text[-20:].lower().strip("*_: ").split() + tokens
    return any(
        pair in _PUTTING_OFF
        and tokens[at - 1 : at] != ["you"]
        and not _CHECKING.isdisjoint(tokens[at + 2 : at + 2 + _GAP])
        for at, pair in enumerate(zip(tokens, tokens[1:]))
    )


def _hands_over_a_command(sentence: Sentence, message: Message) -> bool:
    """As in "You can check with:", and then a block that the agent could have run itself."""
    tokens = sentence.tokens
    if tokens[-1:] != [":"] or tokens[0] not in _ADDRESSING or _TRYING.isdisjoint(tokens[:5]):
        return False
    following = message.lines[message.lines.index(sentence.line) + 1 :][:2]
    return next((line.kind for line in following if line.kind != BLANK), "") == CODE


def _stem(token: str) -> str:
    return token.strip("`").partition("'")[0].lower()
