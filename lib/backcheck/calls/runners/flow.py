"""Which part of the output, and which exit status, belongs to each pipeline of a command line."""

from __future__ import annotations

from itertools import islice

from backcheck.calls.flow import lines_with
from backcheck.core.patterns import lazy, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners.invocation import Invocation
    from backcheck.calls.shell import Command

_ECHOES = words("echo printf Write-Host Write-Output")
_CANNOT_FAIL = _ECHOES | words("cd export set true sleep")
_PASSES_ON = words("head tail tee cat sort cut tr wc")
_FIRST_OF_PIPE = ("${PIPESTATUS[0]}", "${pipestatus[1]}", "$pipestatus[1]")
_LAST_STATUS = ("$?", "$LASTEXITCODE")
_NUMBER_LINE = lazy(r"(?m)^\d{1,3}$")
_SOME_FAILURE = 1
_MAX_LOOKALIKES = 2000


class Link:
    """A pipeline, such as `pytest | tail`, as one link of a chain."""

    def __init__(self, command: Command, invocation: Invocation | None) -> None:
        self.command, self.invocation = command, invocation
        self.before, self.after = command.before, command.after
        self.filters: list[Command] = []  # what its output went through
        self.span = (0, 0)  # the part of the output that holds its own
        self.ran: bool | None = None
        self.status: int | None = None  # of `command` itself
        self.then: int | None = None  # `$?` once the link is over

    @property
    def cannot_fail(self) -> bool:
        if self.command.after == "|" and self.filters:
            return self.filters[-1].program in _PASSES_ON
        return self.command.program in _CANNOT_FAIL


def links_of(commands: list[Command], invocations: list[Invocation | None]) -> list[Link]:
    links: list[Link] = []
    stops_on_error = False
    for command, invocation in zip(commands, invocations):
        if links and command.before == "|" and not (invocation and invocation.kinds):
            links[-1].filters.append(command)
            links[-1].after = command.after
            continue
        links.append(Link(command, invocation))
        if stops_on_error and command.before == ";" and links[-2].command.before in (";", ""):
            links[-1].before = "&&"
        if command.program == "set" and command.argv[1:2]:
            stops_on_error = command.argv[1].startswith("-e")
    return links


def split_output(links: list[Link], source: str, text: str, *, whole: bool) -> str:
    """Find what the line echoed, and give each link the output between the echoes around it.

    Returns the text with those echoes blanked: `echo "3 passed"` is no result.
    """
    start, waiting = 0, []
    for index, link in enumerate(links):
        waiting.append(link)
        label = _label(link, source)
        if label is None:
            continue
        found = _find_echo(text, start, *label)
        if found is None:
            # A conditional echo that is missing from the whole output did not run.
            if whole and link.before in ("&&", "||") and label[0] and label[0] not in text:
                link.ran = False
            continue
        position, line = found
        link.ran = True
        if index:
            _read_echoed_status(links[index - 1], label[1], line.strip()[len(label[0]) :])
        for earlier in waiting:
            earlier.span = (start, position)
        start, waiting = position + len(line), []
        text = text[:position] + " " * len(line) + text[start:]
    for link in waiting:
        link.span = (start, len(text))
    return text


def _label(link: Link, source: str) -> tuple[str, str] | None:
    """What an echo prints for certain, and the part that the shell fills in after that."""
    command = link.command
    if command.program not in _ECHOES or link.filters or command.writes:
        return None
    said = [word for word in command.argv[1:] if word not in ("-e", "-n")]
    line = " ".join(said).replace("\\n", "\n").strip().partition("\n")[0]
    fixed = line.replace("`", "$").replace("%", "$").partition("$")[0]
    rest = line[len(fixed) :]
    if rest and rest.strip("${}") + "=$?" in source:
        rest = "$?"
    return (fixed, rest) if fixed.strip() or rest in _LAST_STATUS else None


def _find_echo(text: str, start: int, fixed: str, rest: str) -> tuple[int, str] | None:
    if not fixed:
        number = _NUMBER_LINE().search(text, start)
        return (number.start(), number[0]) if number else None
    for position, line in islice(lines_with(text[start:], fixed), _MAX_LOOKALIKES):
        if line.startswith(fixed) if rest else line.strip() == fixed:
            return start + position, line
    return None


def _read_echoed_status(previous: Link, template: str, printed: str) -> None:
    digits = printed[: len(printed) - len(printed.lstrip("0123456789"))][:3]
    if digits and template.startswith(_LAST_STATUS):
        previous.then = int(digits)
    elif digits and template.startswith(_FIRST_OF_PIPE):
        previous.status = int(digits)


def follow_files(links: list[Link]) -> None:
    """After `pytest > out; tail out`, what `tail` shows is pytest's output."""
    writers: dict[str, Link] = {}
    for link in links:
        shown = [writers.pop(word) for word in link.command.argv[1:] if word in writers]
        if shown and link.command.program in ("cat", "tail", "head", "grep", "sed"):
            for writer in shown:
                writer.span = link.span
                writer.filters = [*writer.filters, link.command, *link.filters]
            link.invocation = None
        elif link.invocation:
            writers.update(dict.fromkeys(link.command.writes, link))


def trace_statuses(links: list[Link], exit_code: int | None) -> None:
    """Work back from the line's exit status, and from what visibly ran."""
    left_early = exit_code and any(link.command.program == "exit" for link in links[:-1])
    if links[-1].after != "&" and exit_code is not None and not left_early:
        links[-1].then = exit_code
    for link, previous in zip(links[:0:-1], links[-2::-1]):
        if link.before == "&&" and link.then == 0:
            link.ran = True
        if previous.then is None and link.before in ("&&", "||"):
            previous.then = _status_before(link)
    pipefail = any("pipefail" in link.command.argv for link in links)
    for link, earlier in zip(links, [None, *links]):
        if link.ran is None:
            link.ran = _starts(link, earlier)
        if link.status is None and link.ran and _owns_status(link, pipefail=pipefail):
            link.status = link.then


def _status_before(link: Link) -> int | None:
    if link.ran is None:
        # An `&&` link that cannot fail passes a failure on from further up the chain.
        return link.then if link.before == "&&" and link.cannot_fail else None
    return 0 if link.ran == (link.before == "&&") else _SOME_FAILURE


def _starts(link: Link, previous: Link | None) -> bool | None:
    if previous is None or link.before not in ("&&", "||"):
        return True
    succeeded = None if previous.then is None else previous.then == 0
    if previous.ran and previous.cannot_fail:
        succeeded = True
    if link.before == "&&" and previous.ran is False and previous.before == "&&":
        succeeded = False
    return None if succeeded is None else succeeded == (link.before == "&&")


def _owns_status(link: Link, *, pipefail: bool) -> bool:
    if link.after == "&" or link.command.text.startswith("!"):
        return False
    return link.command.after != "|" or (pipefail and link.then == 0)


def is_clipped(link: Link, text: str) -> bool:
    """Whether a filter or a redirection may have hidden some of the link's output."""
    shown = text.count("\n", *link.span) + 1
    if link.command.writes and not link.filters:
        return True
    if ">/dev/null" in link.command.text.replace("> ", ">").replace("2>/", ""):
        return True
    return any(_hides(command, shown) for command in link.filters)


def _hides(command: Command, lines_shown: int) -> bool:
    if command.program in ("head", "tail"):
        sizes = [word.lstrip("-n") for word in command.argv[1:]]
        limit = next((int(size) for size in sizes if size.isdecimal() and len(size) < 9), 10)
        # Blank lines at either end are trimmed from a result.
        return "-c" in command.argv or lines_shown + 2 >= limit
    return command.program not in ("tee", "cat")
