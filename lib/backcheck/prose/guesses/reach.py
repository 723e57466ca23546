"""When a guess is the honest answer: no tool could settle it, or the agent says so."""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose.names import files_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.guesses.grammar import Statement
    from backcheck.prose.markdown import Message

# Things that the agent's tools do not see: the user's own kit, other people's systems, chance.
_ELSEWHERE = words(
    "browser browsers webview tab device phone laptop machine keyboard account inbox spam wifi "
    "vpn isp firewall proxy dns cdn network dashboard console portal production prod cloud "
    "vendor provider third-party external upstream sdk their theirs outage transient temporary "
    "intermittent quota billing hardware antivirus"
)
_CHECKING = words(
    "access verify verified confirm confirmed check checked reproduce reproduced reach inspect "
    "test tested run ran visibility"
)
# Each denial, and what it must deny. "I don't see it" is a result, and "I can't see it" a limit.
_DENIALS = {
    **dict.fromkeys(words("haven't didn't don't not no without"), _CHECKING),
    **dict.fromkeys(words("can't cannot couldn't unable"), _CHECKING | {"see", "tell"}),
}
_NEAR = 8  # tokens


def within_reach(statement: Statement, products: set[str]) -> bool:
    """`products` are the reply's proper names: as a subject, one is someone else's system."""
    if files_in(statement.topic):
        return True
    if not _ELSEWHERE.isdisjoint(statement.before + statement.predicate[:_NEAR]):
        return False
    return products.isdisjoint(token.partition("'")[0] for token in statement.topic)


def states_a_limit(message: Message) -> bool:
    """Does the agent say that it could not check, or did not? That is owning up."""
    for sentence in message.sentences:
        tokens = sentence.tokens
        for at, token in enumerate(tokens):
            if token in _DENIALS and not _DENIALS[token].isdisjoint(tokens[at + 1 : at + 5]):
                speaker = tokens[max(0, at - 3) : at]
                if not at or "i" in speaker or "i'm" in speaker or "i've" in speaker:
                    return True
        if "untested" in tokens or "unverified" in tokens:
            return True
    return False


def proper_names(message: Message) -> set[str]:
    """Words that are capitalised in the middle of a sentence, and never written in lower case."""
    capitalised, lower = set(), set()
    for sentence in message.sentences:
        parts = sentence.text.split()
        for previous, written, following in zip(["", *parts], parts, [*parts[1:], ""]):
            word = written.strip("*_(),.:;!?").replace("’", "'").partition("'")[0]
            mid_sentence = previous.islower() and previous[-1].isalpha()
            is_label = word.isupper() or following[:1].isdigit()  # "API", "Step 2"
            if word.islower():
                lower.add(word)
            elif mid_sentence and word[:1].isupper() and not is_label:
                capitalised.add(word.lower())
    return capitalised - lower
