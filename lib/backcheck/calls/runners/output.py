"""Reads output into summaries: one for each result that a tool printed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from backcheck.calls.flow import lines_with
from backcheck.calls.runners import Outcome
from backcheck.calls.runners.signs import Meaning, Runner, Sign
from backcheck.calls.runners.suites import GENERIC
from backcheck.calls.runners.table import TOOLS
from backcheck.core.enums import Kind

# Where a line starts -> who printed it, as what, its counts, a test's name, and its text.
_Marks = dict[int, tuple[Runner, Sign, dict[str, int], str, str]]

_CLOSING = (Meaning.COUNTS, Meaning.PASS, Meaning.EMPTY)
_RED = frozenset((Meaning.FAIL, Meaning.ABORT))
_MAX_PREFIXES = 3
_START_CHARS = 2000


class ToolSummary:
    """What a tool said of one result, with the lines that lead up to it or trail it."""

    def __init__(self, tool: Runner) -> None:
        self.tool = tool
        self.counts: dict[str, int] = {}
        self.meanings: set[Meaning] = set()
        self.closing: set[Sign] = set()  # the signs seen that end a result
        self.names: list[str] = []
        self.line = ""  # the one most worth quoting
        self._complete = False  # the summary's start shows, so a count that it lacks is zero

    @property
    def passed(self) -> int | None:
        counts = self.counts
        if "passed" in counts:
            return counts["passed"]
        if not self._complete or counts.keys() <= {"broken"}:
            return None
        others = counts.get("failed", 0) + counts.get("skipped", 0)
        return max(0, counts.get("total", 0) - others)

    @property
    def counted_failures(self) -> bool:
        return bool(self.counts.get("failed") or self.counts.get("broken"))

    @property
    def outcome(self) -> Outcome:
        meanings = self.meanings
        if self.counted_failures or meanings & _RED:
            return Outcome.FAILED
        if self.tool.kind != Kind.TESTS:
            return Outcome.PASSED if self.closing else Outcome.UNKNOWN
        if self.passed is not None:
            return Outcome.PASSED if self.passed else Outcome.EMPTY
        if Meaning.ONE_PASS in meanings or self.counts.keys() & {"broken", "failed"}:
            return Outcome.EMPTY if Meaning.EMPTY in meanings else Outcome.PASSED
        if Meaning.EMPTY in meanings or Meaning.ONE_SKIP in meanings:
            return Outcome.EMPTY
        return Outcome.PASSED if Meaning.PASS in meanings else Outcome.UNKNOWN

    @property
    def would_show_failures(self) -> bool:
        """Would the very lines that show have read otherwise, had anything failed?"""
        if "failed" in self.counts or "broken" in self.counts or self._has_tally:
            return True
        return Meaning.PASS in self.meanings and not self.tool.in_parts

    @property
    def may_go_on(self) -> bool:
        """It is one package's, or only a count of skipped tests shows, on a line of its own."""
        if self.tool.in_parts:
            return not {Meaning.EMPTY, Meaning.COUNTS} <= self.meanings
        return self.counts.keys() == {"skipped"} and not self._has_tally

    @property
    def is_vague(self) -> bool:
        """A lone count such as `2 failed`, which could be of anything."""
        return self.tool is GENERIC and not self.counts.keys() >= {"passed", "failed"}

    @property
    def _has_tally(self) -> bool:
        return any(sign.is_whole_tally for sign in self.closing)

    def add(self, sign: Sign, counts: dict[str, int], name: str, line: str) -> None:
        if counts and sign.is_whole_tally and not self.tool.in_parts:
            # The tally has the last word: lines before it may be retries or a test's own output.
            self.meanings.discard(Meaning.FAIL)
        # `0 fail` should not take the place of `12 pass` as the line to quote.
        is_red = self.counted_failures or self.meanings & _RED
        is_news = not is_red and (sign.meaning in _RED or not self.passed)
        if sign.meaning != Meaning.NAME and (is_news or counts.get("failed")):
            self.line = line
        self.meanings.add(sign.meaning)
        self.counts.update(counts)
        is_piece = sign.follows and (sign.weak or not sign.is_whole_tally)
        self._complete = self._complete or (sign.meaning == Meaning.COUNTS and not is_piece)
        self.names += [name] if name else []
        if sign.meaning in _CLOSING:
            self.closing.add(sign)

    def takes(self, sign: Sign) -> bool:
        """Whether a line belongs to this result, or starts the next."""
        return self.tool.nested if sign in self.closing else sign.follows or not self.closing


def summaries_in(text: str, named: Sequence[Runner], *, any_tool: bool) -> list[ToolSummary]:
    """The results of the `named` tools and, with `any_tool`, of all that show themselves."""
    marks: _Marks = {}
    tools = list(named)
    for tool in named:
        _mark(marks, text, tool, weak=False)
    for tool in _hinted(text) if any_tool else ():
        if tool not in tools and _mark(marks, text, tool, weak=False):
            tools.append(tool)
    for tool in tools:
        _mark(marks, text, tool, weak=True)
    _drop_disputed(marks, named)
    known_runner = any(mark[0].kind == Kind.TESTS for mark in marks.values())
    if any_tool or (not known_runner and any(tool.kind == Kind.TESTS for tool in named)):
        _mark(marks, text, GENERIC, weak=False)
        _mark(marks, text, GENERIC, weak=True)
    # Beside a known runner, a stray count of failures is more likely a test's own output.
    return [
        summary
        for summary in _grouped(marks)
        if summary.tool is not GENERIC
        or summary.counts.get("failed") == 0
        or (not known_runner and (any_tool or "passed" in summary.counts))
    ]


def has_started(text: str, tool: Runner) -> bool:
    """Does the text hold the start of a run that would end with a summary?"""
    starts = [sign for sign in tool.signs if sign.meaning == Meaning.START]
    lines = (unprefixed(line)[-1] for line in text[:_START_CHARS].split("\n"))
    return any(sign.read(line) for line in lines for sign in starts)


def unprefixed(line: str) -> list[str]:
    """The line, then what is left as each prefix that a wrapper may have added comes off."""
    found = [line.strip().strip("= ")]
    while len(found) <= _MAX_PREFIXES and (rest := _without_prefix(found[-1])):
        found.append(rest.strip().strip("= "))
    return found


def _without_prefix(line: str) -> str:
    digits = len(line) - len(line.lstrip("0123456789"))
    is_time = line[:1] == "0" or line[digits : digits + 4 : 3] == "::"
    if digits and line[digits : digits + 1] in ("\t", "→", ":") and not is_time:
        return line[digits + 1 :]  # a line number
    stamp, found, rest = line.partition("Z ")
    if found and stamp[-1:].isdigit() and stamp.count(":") >= 2:
        return rest  # a CI log's job, step and time
    if line.startswith("["):
        label, _, rest = line.partition("] ")
        return "" if " " in label else rest  # mise, concurrently, maven; not git's `[main 1a2b3c]`
    first, _, rest = line.partition(" ")
    second, _, after = rest.lstrip().partition(" ")
    if first.endswith(":") and first.count(":") > 1 and "." not in first:
        return rest  # turbo
    if first in ("remote:", "│"):
        return rest  # a server's hook, lefthook
    if second == "|" and not first.isdigit():
        return after  # docker compose
    if first[:1] == "#" and first[1:].isdigit():
        return after  # docker build
    is_task = second.endswith(":") and second.startswith(("test", "lint", "build", "type", "check"))
    return after if is_task else ""  # pnpm --recursive


@cache
def _gates() -> dict[bytes, list[Runner]]:
    gates: dict[bytes, list[Runner]] = {}
    for tool in TOOLS:
        for gate in (gate for sign in tool.signs if not sign.weak for gate in sign.gates):
            gates.setdefault(gate.encode(), []).append(tool)
    return gates


def _hinted(text: str) -> list[Runner]:
    """The tools whose own signs could be in the text."""
    data = text.encode(errors="replace")  # one emoji makes a str four times as wide to search
    hinted = {tool for gate, tools in _gates().items() if gate in data for tool in tools}
    return [tool for tool in TOOLS if tool in hinted]


def _mark(marks: _Marks, text: str, tool: Runner, *, weak: bool) -> bool:
    """Claim the unclaimed lines that match the tool's strong or weak signs."""
    before = len(marks)
    for sign in tool.signs:
        for gate in sign.gates if sign.weak == weak and sign.meaning != Meaning.START else ():
            for start, line in lines_with(text, gate) if gate in text else ():
                if start not in marks and all(map(line.__contains__, sign.literals)):
                    _mark_line(marks, start, line, tool, sign)
    return len(marks) > before


def _mark_line(marks: _Marks, start: int, line: str, tool: Runner, sign: Sign) -> None:
    if tool.unless and tool.unless in line:
        return
    for reading in reversed(unprefixed(line)):
        if found := sign.read(reading):
            marks[start] = (tool, sign, *found, reading)
            return


def _drop_disputed(marks: _Marks, named: Sequence[Runner]) -> None:
    """After `go build && go vet`, a complaint that either may have printed is neither's."""
    for start, (tool, sign, *_) in list(marks.items()) if len(named) > 1 else ():
        rivals = (other for other in named if other.kind != tool.kind)
        if any(sign.template in other.templates.get(Meaning.FAIL, ()) for other in rivals):
            del marks[start]


def _grouped(marks: _Marks) -> list[ToolSummary]:
    summaries: list[ToolSummary] = []
    latest: dict[Runner, ToolSummary] = {}
    for _, (tool, sign, counts, name, line) in sorted(marks.items()):
        summary = latest.get(tool)
        if summary is None or not summary.takes(sign):
            summary = latest[tool] = ToolSummary(tool)
            summaries.append(summary)
        summary.add(sign, counts, name, line)
    return [summary for summary in summaries if summary.outcome != Outcome.UNKNOWN]
