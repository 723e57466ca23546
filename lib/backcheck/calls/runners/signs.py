"""How a tool is described. A sign is a line that it prints, written as a template.

    *  any text       #  a number      ~  one or more spaces      (s)  an optional plural
    {passed} {failed} {skipped} {total}    a count
    {tally}, {tally:passed|failed}         a list of counts; one that has one of these words
    {groups}                               a list of counts of files or suites, not of tests
    {name}  a failing test                 {id}    one written as `file::name`
    {word}  text with no space             {dots}  progress dots
    {label} a caption in any language      {hash}, {star}    a literal `#` or `*`

A leading `+` marks a line that belongs to the summary before it. Then `?` marks one that other
programs print too, which counts only once the tool is known to have run.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from backcheck.core.enums import Kind, Name

_COUNT_FIELDS = ("passed", "failed", "skipped", "total")
_PLACEHOLDERS = {
    "any": ".*?",
    "number": r"\d[\d.]{0,12}",
    "spaces": r"\s+",
    "plural": "s?",
    "star": r"\*",
    "hash": "#",
    "word": r"\S+",
    "label": r"[^\d:,!]{1,40}",
    "dots": r"s*\.[.sxX]*",
    "name": "(?P<name>.+?)",
    "id": r"(?P<name>[^\s:]+(?:::.+?|\.py))",
    "tally": r"(?P<tally>[\w ,.:;=|/()]+?)",
    "groups": r"(?P<groups>[\w ,|()]+?)",
    **{field: rf"(?P<{field}>\d{{1,9}})" for field in _COUNT_FIELDS},
}
_SHORTHAND = (("*", "{any}"), ("#", "{number}"), ("~", "{spaces}"), ("(s)", "{plural}"))
# An item of a tally counts towards the first field that has one of its words.
_LABELS = {
    "other": "xfailed xpassed expected deselected filtered subtest subtests flaky warning warnings "
    "warn assertion assertions measured rerun risky deprecations notices notrun",
    "failed": "failed fail failing failure failures error errors errored invalid timed",
    "skipped": "skipped skip skips pending ignored todo excluded incomplete inconclusive",
    "passed": "passed pass passing passes succeeded success successes successful ok",
    "total": "total test tests example examples run runs doctest doctests property properties "
    "spec specs",
}
_FIELD_OF = {word: field for field, names in _LABELS.items() for word in names.split()}
_PUNCTUATION = str.maketrans("|;/():=", ",,,,,  ", ".")
_MAX_LABEL_WORDS = 2


class Meaning(Name):
    """What a line says. Signs are tried on a line in this order."""

    EMPTY = "empties"  # no test ran
    COUNTS = "counts"  # a summary, whose numbers decide the outcome
    PASS = "passes"
    FAIL = "fails"
    ABORT = "aborts"  # the run broke off, whatever its summary counts
    NAME = "names"  # names a failing test, and decides nothing
    START = "starts"  # the run has begun, in a form that ends with a summary
    ONE_SKIP = "each_skip"  # these two are for single tests, where there is no summary
    ONE_PASS = "each_pass"


class Runner:
    """How a tool is started, and what it prints: its signs, under the name of each `Meaning`."""

    def __init__(
        self,
        name: str,
        kind: Kind,
        commands: str,  # comma-separated: a program, subcommands, then options that must be given
        *,
        unless: str = "",  # text that makes a line somebody else's
        filters: str = "",  # options that pick tests by name, or pick rules
        scopes: str = "",  # options that pick packages
        valued: str = "",  # other options whose value could be taken for a target
        covers: Sequence[Kind] = (),  # other kinds that a run checks on the way
        language: str = "",  # the source (see `paths`) whose changes outdate a run; empty for any
        goals: bool = False,  # it takes several subcommands, in any place
        in_parts: bool = False,  # it prints a result for each package, and no total
        nested: bool = False,  # each summary includes the ones before it
        words_filter: bool = False,  # its operands are names of tests, not paths
        format_only: bool = False,  # it checks formatting and nothing else
        mute: bool = False,  # it prints nothing when it passes, and its signs when it fails
        **templates: Sequence[str],
    ) -> None:
        self.name, self.kind, self.commands, self.language = name, kind, commands, language
        self.unless, self.covers, self.goals, self.in_parts = unless, covers, goals, in_parts
        self.filters, self.scopes, self.valued = filters, scopes, valued
        self.nested, self.words_filter, self.format_only = nested, words_filter, format_only
        self.mute, self.templates = mute, templates

    @cached_property
    def signs(self) -> list[Sign]:
        return [Sign(means, text) for means in Meaning for text in self.templates.get(means, ())]


def by_status(
    kind: Kind, commands: str, covers: Sequence[Kind] = (), language: str = ""
) -> list[Runner]:
    """Tools with no signs, known by their exit status and by other tools' signs."""
    names = commands.split(", ")
    return [Runner(name, kind, name, covers=covers, language=language) for name in names]


class Sign:
    """Its literal parts are its gate, so the gate cannot hide a match."""

    def __init__(self, meaning: Meaning, template: str) -> None:
        self.meaning, self.template = meaning, template
        self.follows = template[0] == "+"
        self.weak = "?" in template[:2]
        template = template[self.follows + self.weak :]
        for short, placeholder in _SHORTHAND:
            template = template.replace(short, placeholder)
        self._parts = template.replace("}", "{").split("{")  # literal, placeholder, literal, ...
        self.literals = self._parts[::2]
        self.is_whole_tally = "{tally" in template  # this one line would show any failure
        choice = template.partition("{tally:")[2].partition("}")[0]
        self.gates = choice.split("|") if choice else [max(self.literals, key=len)]

    def read(self, line: str) -> tuple[dict[str, int], str] | None:
        """The counts and the test's name, if the whole line matches."""
        if not (line.startswith(self.literals[0]) and line.endswith(self.literals[-1])):
            return None
        match = self._pattern.fullmatch(line)
        if match is None:
            return None
        fields = match.groupdict()
        counts = {name: int(fields[name]) for name in _COUNT_FIELDS if name in fields}
        if listed := fields.get("tally") or fields.get("groups"):
            tally = _parse_tally(listed)
            if tally is None or not any(gate in line for gate in self.gates):
                return None
            if "groups" in fields:
                tally = {"broken": tally.get("failed", 0)}
            counts.update({name: counts.get(name, 0) + count for name, count in tally.items()})
        return counts, fields.get("name", "").strip()

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        parts = (
            _PLACEHOLDERS[part.partition(":")[0]] if index % 2 else re.escape(part)
            for index, part in enumerate(self._parts)
        )
        return re.compile("".join(parts))


def _parse_tally(text: str) -> dict[str, int] | None:
    """`2 passed, 1 failed` or `FAIL 0 | PASS 3` by field; None if it is not just such a list."""
    counts: dict[str, int] = {}
    for item in text.lower().translate(_PUNCTUATION).split(","):
        parts = item.split()
        numbers = [part for part in parts if part.isdecimal()]
        if not numbers and (not parts or counts):
            continue
        if len(numbers) != 1 or len(parts) > _MAX_LABEL_WORDS + 1:
            return None
        fields = {_FIELD_OF.get(part) for part in parts}
        if field := next((name for name in _LABELS if name in fields), None):
            counts[field] = counts.get(field, 0) + int(numbers[0])
    return counts or None
