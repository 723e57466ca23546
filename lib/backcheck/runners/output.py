"""Reads output into results: one for each summary that a tool printed."""

from __future__ import annotations

from backcheck.patterns import lazy
from backcheck.runners import signs
from backcheck.runners.run import EMPTY, FAILED, PASSED, TESTS, UNKNOWN
from backcheck.runners.table import GENERIC, TOOLS, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from backcheck.runners.signs import Sign

    # Where a line starts -> who printed it, as what, its counts, a test's name, and its text.
    Marks = dict[int, tuple[Tool, Sign, dict[str, int], str, str]]

_ESCAPE = lazy(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
_MAX_LINE = 400
_MAX_PREFIXES = 3


class Result:
    """A summary, with the lines that lead up to it or trail it."""

    __slots__ = ("closed", "counts", "meanings", "names", "position", "seen", "summary", "tool")

    def __init__(self, tool: Tool, position: int) -> None:
        self.tool, self.position = tool, position
        self.counts: dict[str, int] = {}
        self.meanings: set[int] = set()
        self.seen: set[Sign] = set()
        self.names: list[str] = []
        self.summary = ""
        self.closed = False

    @property
    def passed(self) -> int | None:
        counts = self.counts
        if "passed" in counts:
            return counts["passed"]
        if counts.keys() <= {"broken"}:
            return None
        others = counts.get("failed", 0) + counts.get("skipped", 0)
        return max(0, counts.get("total", 0) - others)

    @property
    def counted_failures(self) -> bool:
        return bool(self.counts.get("failed") or self.counts.get("broken"))

    @property
    def outcome(self) -> str:
        meanings = self.meanings
        if self.counted_failures or signs.FAIL in meanings:
            return FAILED
        if self.tool.kind != TESTS:
            return PASSED if self.closed else UNKNOWN
        if self.passed is not None:
            return PASSED if self.passed else EMPTY
        if signs.ONE_PASS in meanings or "broken" in self.counts:
            return EMPTY if signs.NONE in meanings else PASSED
        if signs.NONE in meanings or signs.ONE_SKIP in meanings:
            return EMPTY
        return PASSED if signs.PASS in meanings else UNKNOWN

    def add(self, sign: Sign, counts: dict[str, int], name: str, line: str) -> None:
        failed_before = self.outcome == FAILED
        self.meanings.add(sign.meaning)
        self.counts.update(counts)
        self.names += [name] if name else []
        if sign.meaning in _CLOSING:
            self.closed = True
            self.seen.add(sign)
        if failed_before:
            tells_more = bool(counts.get("failed"))
        else:
            tells_more = self.outcome == FAILED or not self.summary or not self.passed
            tells_more = tells_more or bool(counts.get("passed"))
        if tells_more and sign.meaning != signs.NAME:
            self.summary = line


_CLOSING = (signs.COUNTS, signs.PASS, signs.NONE)


def plain(output: str) -> str:
    """Output without colour, and with one kind of line break."""
    if "\x1b" in output or "^[[" in output:
        output = _ESCAPE().sub("", output)
    return output.replace("\r\n", "\n").replace("\r", "\n") if "\r" in output else output


def lines_with(text: str, gate: str) -> Iterator[tuple[int, str]]:
    """Each line that holds `gate`, with where it starts."""
    found = text.find(gate)
    while found >= 0:
        start = text.rfind("\n", 0, found) + 1
        end = text.find("\n", found + len(gate))
        end = len(text) if end < 0 else end
        yield start, text[start : min(end, start + _MAX_LINE)]
        found = text.find(gate, end + 1)


def readings(line: str) -> Iterator[str]:
    """The line, then what is left as each prefix that a wrapper may have added comes off."""
    for _ in range(_MAX_PREFIXES + 1):
        line = line.strip().strip("= ")
        yield line
        rest = _unprefixed(line)
        if not rest:
            return
        line = rest


def _unprefixed(line: str) -> str:
    digits = len(line) - len(line.lstrip("0123456789"))
    if digits and line[digits : digits + 1] in ("\t", "→", ":") and line[digits + 3 :][:1] != ":":
        return line[digits + 1 :]  # a line number
    stamp, found, rest = line.partition("Z ")
    if found and stamp[-1:].isdigit() and stamp.count(":") >= 2:
        return rest  # a CI log's job, step and time
    if line.startswith("["):
        return line.partition("] ")[2]  # mise, concurrently, maven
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


def read_results(text: str, named: Sequence[Tool], *, any_tool: bool) -> list[Result]:
    """The results of the `named` tools and, with `any_tool`, of all that show themselves."""
    marks: Marks = {}
    tools = list(named)
    for tool in named:
        _mark(marks, text, tool, weak=False)
    if any_tool:
        for tool in _hinted(text):
            if tool not in tools and _mark(marks, text, tool, weak=False):
                tools.append(tool)
    for tool in tools:
        _mark(marks, text, tool, weak=True)
    if any_tool and not any(mark[0].kind == TESTS for mark in marks.values()):
        _mark(marks, text, GENERIC, weak=False)
    return _group(marks)


_gates: list[tuple[str, Tool]] = []


def _hinted(text: str) -> dict[Tool, None]:
    """The tools whose own signs could be in the text."""
    if not _gates:
        strong = ((sign, tool) for tool in TOOLS for sign in tool.signs if not sign.weak)
        _gates.extend((gate, tool) for sign, tool in strong for gate in sign.gates)
    return {tool: None for gate, tool in _gates if gate in text}


def _mark(marks: Marks, text: str, tool: Tool, *, weak: bool) -> bool:
    """Claim the unclaimed lines that match the tool's strong or weak signs."""
    before = len(marks)
    for sign in tool.signs:
        if sign.weak != weak:
            continue
        for gate in sign.gates:
            for start, line in lines_with(text, gate) if gate in text else ():
                if start in marks or (tool.unless and tool.unless in line):
                    continue
                if not all(map(line.__contains__, sign.literals)):
                    continue
                for reading in reversed(list(readings(line))):
                    if found := sign.read(reading):
                        marks[start] = (tool, sign, *found, reading)
                        break
    return len(marks) > before


def _group(marks: Marks) -> list[Result]:
    results: list[Result] = []
    latest: dict[Tool, Result] = {}
    for position, (tool, sign, counts, name, line) in sorted(marks.items()):
        result = latest.get(tool)
        if result is None or (result.closed and (not sign.follows or sign in result.seen)):
            result = latest[tool] = Result(tool, position)
            results.append(result)
        result.add(sign, counts, name, line)
    return [result for result in results if result.outcome != UNKNOWN]
