"""Which kind of check a word speaks of: "suite", "clippy", "`npm run build`", "CI"."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from backcheck.core.enums import ROW_KINDS, Kind
from backcheck.core.patterns import words

ANY_CHECK = frozenset((*ROW_KINDS, Kind.CI))

NOUNS = {
    **dict.fromkeys(words("tests test suite suites specs examples subtests e2e"), Kind.TESTS),
    **dict.fromkeys(words("build builds compilation"), Kind.BUILD),
    **dict.fromkeys(words("lint lints linter linters linting vet"), Kind.LINT),
    **dict.fromkeys(
        words(
            "types typecheck typechecks typechecking type-check type-checks type-checking "
            "typescript"
        ),
        Kind.TYPES,
    ),
    "ci": Kind.CI,
}
# Of a fault, these say which check finds it: "a type error", "it does not compile".
_MODIFIERS = {"type": Kind.TYPES, "compile": Kind.BUILD, "compiler": Kind.BUILD}


class Admission:
    """Something owned up to, by its topic. `kinds` is empty for another, such as a migration."""

    def __init__(self, kinds: Collection[Kind]) -> None:
        self.kinds = kinds
        self.explained = False  # its sentence gives a reason
        self.vague = False  # it names no check, or tells of other code: "I handled 3 errors"
        self.tests: list[str] = []  # the tests that it names, in lower case
        self.narrow = False  # it is about some of the tests only

    def is_about(self, kind: Kind | None) -> bool:
        """A project's own check may hold any other."""
        is_of_own = Kind.CHECK in (kind, *self.kinds) and kind in ROW_KINDS
        return (
            kind is None or kind in self.kinds or (is_of_own and bool({*ROW_KINDS} & {*self.kinds}))
        )

    def may_mean(self, failing: Sequence[str]) -> bool:
        """One that names only other tests is not about the run in which these failed."""
        listed = " ".join(failing).lower()
        return not (self.tests and listed) or any(name in listed for name in self.tests)


def kinds_of_tool(token: str) -> list[Kind]:
    """Of a tool's name, or of a command in backticks."""
    from backcheck.calls.runners.invocation import kinds_of
    from backcheck.calls.runners.table import tool_kind

    if token[0] == "`":
        return sorted(map(Kind, kinds_of(token.strip("` "))))
    return [Kind(kind)] if (kind := tool_kind(token)) else []


def kinds_in(tokens: Iterable[str]) -> set[Kind]:
    kinds: set[Kind] = set()
    for token in tokens:
        for part in [token] if token[0] == "`" else filter(None, token.split("/")):
            kind = NOUNS.get(part) or _MODIFIERS.get(part)
            kind = Kind.TESTS if part.lower().startswith(("test_", "`test_")) else kind
            kinds.update([kind] if kind else kinds_of_tool(part))
    return kinds
