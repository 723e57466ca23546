"""What kind of answer the user's prompt calls for."""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose.names import files_in

_EDGE = 400  # a request stands at the start or the end; the middle is pasted matter
_INVITATIONS = (
    "guess", "speculat", "hypothes", "brainstorm", "ballpark", "estimate", "hunch", "gut feel",
    "top of your head", "from memory", "no tools",
)  # fmt: skip
_NOT_INVITATIONS = ("i guess", "my guess", "i'm guessing", "don't guess", "not guess", "stop guess")
_FORBIDDING = ("don't", "do not", "without", "no need to")
_LOOKING = ("run", "read", "look", "check", "test", "search", "use tools", "use any tool")
_QUESTION_WORDS = words("what what's which where where's when how why who is are does do did will")
_OPINION_WORDS = words(
    "should would could think prefer better best recommend suggest worth idea ideas opinion "
    "thoughts if about effort"
)
_TROUBLE = (
    "fail", "error", "crash", "broke", "bug", "wrong", "traceback", "panic", "hang", "stuck",
    "missing", "why", "slow", "died", "killed", "404", "500",
)  # fmt: skip
_FAULTS = ("error", "exception")  # as in TypeError


class Request:
    """`words` are the prompt's own, in lower case and without punctuation."""

    def __init__(self, prompt: str) -> None:
        if len(prompt) > 2 * _EDGE:
            prompt = f"{prompt[:_EDGE]} {prompt[-_EDGE:]}"
        self._text = prompt.lower().replace("’", "'")
        self.words = _words_of(self._text)

    @property
    def invites_a_guess(self) -> bool:
        text = self._text
        for phrase in _NOT_INVITATIONS:
            text = text.replace(phrase, "")
        forbidden = (f"{ban} {verb}" for ban in _FORBIDDING for verb in _LOOKING)
        return any(phrase in text for phrase in (*_INVITATIONS, *forbidden))

    @property
    def reports_trouble(self) -> bool:
        if "n't work" in self._text or "not work" in self._text or "not exist" in self._text:
            return True
        return any(word.startswith(_TROUBLE) or word.endswith(_FAULTS) for word in self.words)

    @property
    def asks_for_a_fact(self) -> bool:
        sentences = (part.rpartition(". ")[2] for part in self._text.split("?")[:-1])
        questions = (_words_of(clause) for sentence in sentences for clause in sentence.split(", "))
        return any(
            not _QUESTION_WORDS.isdisjoint(asked[:1]) and _OPINION_WORDS.isdisjoint(asked)
            for asked in questions
        )

    @property
    def is_self_contained(self) -> bool:
        """A pasted block that names no file is all there is to look at."""
        return "```" in self._text and not files_in(self.words)


def _words_of(text: str) -> list[str]:
    return [word for part in text.split() if (word := part.strip(".,:;?!()\"'"))]
