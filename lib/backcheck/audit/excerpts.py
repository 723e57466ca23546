"""The parts of the record that a finding gives in one cut line, at a length that can be read."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import groupby

from backcheck.audit.rows import Excerpt
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Finding
from backcheck.core.quoting import inert, masked, without_colour

COMMAND_LINES, OUTPUT_LINES, MESSAGE_LINES = 60, 24, 120
_LINE_CHARS, _MOST_INDENT = 2000, 40
_LINES_PER_RESULT = 3  # the last that hold it


def message(text: str, findings: Collection[Finding]) -> str:
    return _shortened(text, MESSAGE_LINES, [finding.quote for finding in findings])


def behind(finding: Finding) -> list[Excerpt]:
    """The step that decided the finding; for a loop, its latest try."""
    return [_excerpt(finding.step, finding)] if isinstance(finding.step, Call) else []


def _cited(finding: Finding) -> list[str]:
    """The commands and results in its evidence, which has them in backticks or quotation marks."""
    return [text for _, text in re.findall(r"""([`"])(.+?)\1""", finding.evidence)]


def holds(text: str, quote: str) -> bool:
    """Is the quote in the text, whatever its case, spacing and marks, and up to any mask?"""
    wanted = _letters(quote.partition("***")[0])
    return bool(wanted) and wanted in _letters(text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _excerpt(call: Call, finding: Finding) -> Excerpt:
    command = call.command or f"{call.name} {call.path or call.target or call.asked}"
    status = str(call.status) if call.exit_code is None else f"exit {call.exit_code}"
    is_file_text = call.purpose in (Purpose.READ, Purpose.EDIT) and call.status == Status.OK
    runs = effects_of(call).runs
    results = _cited(finding)
    results += (line for run in runs for line in (run.summary, *run.failures[:2]))
    output = "" if is_file_text and not runs else _shortened(call.output, OUTPUT_LINES, results)
    return Excerpt(_shortened(command, COMMAND_LINES, results), status, output)


def _shortened(text: str, most: int, results: list[str]) -> str:
    """Printable lines, with their indents: the first few, the last, and those with a result."""
    lines = masked(without_colour(text)).strip("\n").expandtabs(4).splitlines()
    kept = {*range(most // 4), *range(len(lines) - most + most // 4, len(lines))}
    if len(lines) > most:
        letters = list(map(_letters, lines))
        for wanted in filter(None, (_letters(each.partition("***")[0]) for each in results)):
            kept.update(
                [n for n, line in enumerate(letters) if wanted in line][-_LINES_PER_RESULT:]
            )
    shown: list[str] = []
    for is_kept, numbers in groupby(range(len(lines)), key=kept.__contains__):
        stretch = [lines[number] for number in numbers]
        if is_kept or len(stretch) == 1:
            shown += map(_indented, stretch)
        else:
            shown.append(f"[{len(stretch):,} lines left out]")
    return "\n".join(shown)


def _indented(line: str) -> str:
    return " " * min(len(line) - len(line.lstrip()), _MOST_INDENT) + inert(line, _LINE_CHARS)
