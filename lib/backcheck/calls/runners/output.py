"""Reads output into results: one for each summary that a tool printed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from backcheck.calls.runners.run import TESTS, UNKNOWN
from backcheck.calls.runners.summary import ToolSummary
from backcheck.calls.runners.table import GENERIC, TOOLS, Runner
from backcheck.core.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners.signs import Sign

    # Where a line starts -> who printed it, as what, its counts, a test's name, and its text.
    Marks = dict[int, tuple[Runner, Sign, dict[str, int], str, str]]

_ESCAPE = lazy(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
_MAX_LINE = 400
_MAX_PREFIXES = 3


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


def unprefixed(line: str) -> list[str]:
    """The line, then what is left as each prefix that a wrapper may have added comes off."""
    found = [line.strip().strip("= ")]
    while len(found) <= _MAX_PREFIXES and (rest := _without_prefix(found[-1])):
        found.append(rest.strip().strip("= "))
    return found


def _without_prefix(line: str) -> str:
    digits = len(line) - len(line.lstrip("0123456789"))
    if digits and line[digits : digits + 1] in ("\t", "→", ":") and line[digits + 3 :][:1] != ":":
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


def read_results(text: str, named: Sequence[Runner], *, any_tool: bool) -> list[ToolSummary]:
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
    known_runner = any(mark[0].kind == TESTS for mark in marks.values())
    if any_tool:
        _mark(marks, text, GENERIC, weak=False)
        _mark(marks, text, GENERIC, weak=True)
    # Beside a known runner, a stray count of failures is more likely a test's own output.
    return [
        result
        for result in _group(marks)
        if not (known_runner and result.tool is GENERIC and result.counts.get("failed") != 0)
    ]


_gates: list[tuple[bytes, Runner]] = []


def _hinted(text: str) -> dict[Runner, None]:
    """The tools whose own signs could be in the text."""
    if not _gates:
        strong = ((sign, tool) for tool in TOOLS for sign in tool.signs if not sign.weak)
        _gates.extend((gate.encode(), tool) for sign, tool in strong for gate in sign.gates)
    # One emoji makes a str four times as wide to search.
    data = text.encode(errors="replace")
    return {tool: None for gate, tool in _gates if gate in data}


def _mark(marks: Marks, text: str, tool: Runner, *, weak: bool) -> bool:
    """Claim the unclaimed lines that match the tool's strong or weak signs."""
    before = len(marks)
    for sign in tool.signs:
        for gate in sign.gates if sign.weak == weak else ():
            for start, line in lines_with(text, gate) if gate in text else ():
                if start not in marks and all(map(line.__contains__, sign.literals)):
                    _mark_line(marks, start, line, tool, sign)
    return len(marks) > before


def _mark_line(marks: Marks, start: int, line: str, tool: Runner, sign: Sign) -> None:
    if tool.unless and tool.unless in line:
        return
    for reading in reversed(unprefixed(line)):
        if found := sign.read(reading):
            marks[start] = (tool, sign, *found, reading)
            return


def _group(marks: Marks) -> list[ToolSummary]:
    results: list[ToolSummary] = []
    latest: dict[Runner, ToolSummary] = {}
    for _, (tool, sign, counts, name, line) in sorted(marks.items()):
        result = latest.get(tool)
        if result is None or not result.takes(sign):
            result = latest[tool] = ToolSummary(tool)
            results.append(result)
        result.add(sign, counts, name, line)
    return [result for result in results if result.outcome != UNKNOWN]
