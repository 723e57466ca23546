"""How a message leaves things: finished, or with a question or a wait."""

from __future__ import annotations

from backcheck.prose.markdown import Message


class Stance:
    def __init__(self, message: Message) -> None:
        self._message = message

    @property
    def readable(self) -> bool:
        """Is it in a language whose claims and admissions we can read?"""
        letters = [c for c in self._message.raw[:2000] if c.isalpha()]
        return 2 * sum(map(str.isascii, letters)) >= len(letters)

    @property
    def asks(self) -> bool:
        """Does it end by putting a question to the user?"""
        return any(sentence.is_question for sentence in self._message.sentences[-2:])

    @property
    def waits(self) -> bool:
        """Does it say that the agent is waiting for something to finish?"""
        return any("waiting" in sentence.tokens for sentence in self._message.sentences)

    @property
    def finished(self) -> bool:
        """Does it present the work as done?"""
        return not (self.asks or self.waits)


def calls_a_halt(prompt: str) -> bool:
    """Does the user tell the agent to stop, or to run nothing?"""
    return prompt.lower().strip(" .!").split()[:1] == ["stop"]
