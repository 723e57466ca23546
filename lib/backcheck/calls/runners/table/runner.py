"""One entry of the table."""

from __future__ import annotations

from collections.abc import Sequence

from backcheck.calls.runners import signs
from backcheck.calls.runners.signs import Sign


class Runner:
    """How a tool is started, and what it prints.

    commands  comma-separated: a program, then subcommands, then options that must be given
    counts    summary lines, whose numbers decide the outcome
    passes, fails, empties    lines that decide it without numbers
    names     lines that name a failing test, and decide nothing
    each_pass, each_skip      the line for a single test, where there is no summary
    unless    text that makes a line somebody else's
    filters   options that pick tests by name;  scopes: options that pick packages
    valued    other options whose value could be taken for a target
    covers    other kinds that a run checks on the way
    in_parts  it prints a result for each package, and no total
    nested    each summary includes the ones before it
    words_filter              its operands are names of tests, not paths
    language                  the source (see `paths`) whose changes outdate a run; empty for any
    format_only               it checks formatting and nothing else
    """

    def __init__(
        self,
        name: str,
        kind: str,
        commands: str,
        *,
        counts: Sequence[str] = (),
        passes: Sequence[str] = (),
        fails: Sequence[str] = (),
        empties: Sequence[str] = (),
        names: Sequence[str] = (),
        each_pass: Sequence[str] = (),
        each_skip: Sequence[str] = (),
        unless: str = "",
        filters: str = "",
        scopes: str = "",
        valued: str = "",
        covers: Sequence[str] = (),
        language: str = "",
        in_parts: bool = False,
        nested: bool = False,
        words_filter: bool = False,
        format_only: bool = False,
    ) -> None:
        self.name, self.kind, self.commands, self.language = name, kind, commands, language
        self.unless, self.covers, self.in_parts = unless, covers, in_parts
        self.filters, self.scopes, self.valued = filters, scopes, valued
        self.nested, self.words_filter, self.format_only = nested, words_filter, format_only
        self._templates = (
            (signs.NONE, empties),
            (signs.COUNTS, counts),
            (signs.PASS, passes),
            (signs.FAIL, fails),
            (signs.NAME, names),
            (signs.ONE_SKIP, each_skip),
            (signs.ONE_PASS, each_pass),
        )
        self._signs: list[Sign] | None = None

    @property
    def signs(self) -> list[Sign]:
        """In the order in which they are tried on a line."""
        if self._signs is None:
            self._signs = [Sign(means, text) for means, texts in self._templates for text in texts]
        return self._signs


def by_status(kind: str, commands: str) -> list[Runner]:
    """Tools with no signs, known by their exit status and by other tools' signs."""
    return [Runner(command, kind, command) for command in commands.split(", ")]
