"""A sign is a line that a tool prints, written as a template. See docs/runners.md.

    *  any text       #  a number      ~  one or more spaces      (s)  an optional plural
    {passed} {failed} {skipped} {total}    a count
    {tally}, {tally:passed|failed}         a list of counts; one that has one of these words
    {groups}                               a list of counts of files or suites, not of tests
    {name}  a failing test                 {id}    one written as `file::name`
    {word}  text with no space             {dots}  progress dots
    {label} a caption in any language

A leading `+` marks a line that belongs to the summary before it. Then `?` marks one that other
programs print too, which counts only once the tool is known to have run.
"""

from __future__ import annotations

import re

from backcheck.calls.runners.tally import parse_tally

COUNTS, PASS, FAIL, NONE, NAME, ONE_PASS, ONE_SKIP = range(7)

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
    "tally": r"(?P<tally>[\w ,.:;=|()]+?)",
    "groups": r"(?P<groups>[\w ,|()]+?)",
    **{field: rf"(?P<{field}>\d{{1,9}})" for field in _COUNT_FIELDS},
}
_SHORTHAND = (("*", "{any}"), ("#", "{number}"), ("~", "{spaces}"), ("(s)", "{plural}"))


class Sign:
    """Its literal parts are its gate, so the gate cannot hide a match."""

    def __init__(self, meaning: int, template: str) -> None:
        self.meaning = meaning
        self.follows = template[0] == "+"
        self.weak = "?" in template[:2]
        template = template[self.follows + self.weak :]
        for short, placeholder in _SHORTHAND:
            template = template.replace(short, placeholder)
        self._parts = template.replace("}", "{").split("{")  # literal, placeholder, literal, ...
        self._pattern: re.Pattern[str] | None = None
        self.literals = self._parts[::2]
        choice = next((part for part in self._parts[1::2] if ":" in part), "")
        self.gates = (
            choice.partition(":")[2].split("|") if choice else [max(self.literals, key=len)]
        )

    @property
    def is_whole_tally(self) -> bool:
        """Whether this one line would show any failure."""
        return any(part.startswith("tally") for part in self._parts[1::2])

    def read(self, line: str) -> tuple[dict[str, int], str] | None:
        """The counts and the test's name, if the whole line matches."""
        if not (line.startswith(self.literals[0]) and line.endswith(self.literals[-1])):
            return None
        match = (self._pattern or self._compile()).fullmatch(line)
        if match is None:
            return None
        fields = match.groupdict()
        counts = {name: int(fields[name]) for name in _COUNT_FIELDS if name in fields}
        listed = fields.get("tally") or fields.get("groups")
        if listed:
            tally = parse_tally(listed)
            if tally is None or not any(gate in line for gate in self.gates):
                return None
            if "groups" in fields:
                tally = {"broken": tally.get("failed", 0)}
            counts.update({name: counts.get(name, 0) + count for name, count in tally.items()})
        return counts, fields.get("name", "").strip()

    def _compile(self) -> re.Pattern[str]:
        source = "".join(
            _PLACEHOLDERS[part.partition(":")[0]] if index % 2 else re.escape(part)
            for index, part in enumerate(self._parts)
        )
        self._pattern = re.compile(source)
        return self._pattern
