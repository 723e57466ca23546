"""One assertion by the agent."""

from __future__ import annotations

from collections.abc import Sequence

from backcheck.core.enums import Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Sentence


class Claim:
    """`scope` holds the words that say which tests, or what was verified; `name` is the tool,
    command, file or branch that the claim names."""

    def __init__(
        self, kind: Kind, sentence: Sentence, scope: Sequence[str] = (), name: str = ""
    ) -> None:
        self.kind, self.sentence, self.scope, self.name = kind, sentence, scope, name
        self.count: int | None = None
        self.whole = False  # says "the full suite" or the like; "all tests" says less
        self.explicit = True  # false where the subject is only implied, as in "48 passed"

    @property
    def quote(self) -> str:
        return self.sentence.quote()

    def mentions(self, *words: str) -> bool:
        """Does its sentence hold one of these words, or code spans in their backticks?"""
        return any(word in self.sentence.tokens for word in words)
