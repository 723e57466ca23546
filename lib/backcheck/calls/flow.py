"""Which part of the output, and which exit status, belongs to each pipeline of a command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from backcheck.calls import programs
from backcheck.calls.shell import ECHOES, Command, commands_of
from backcheck.core.enums import Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy, words
from backcheck.core.quoting import without_colour

_CANNOT_FAIL = ECHOES | words("cd export set true sleep")
_KEEP_ALL = words("tee cat sort tr nl column")
_WINDOWS = words("head tail")
_PASS_ON = _KEEP_ALL | _WINDOWS | words("cut wc")
_FAILURE_WORDS = ("fail", "err", "✗", "✖", "×", "not ok")
_FIRST_OF_PIPE = ("${PIPESTATUS[0]}", "${pipestatus[1]}", "$pipestatus[1]")
_LAST_STATUS = ("$?", "$LASTEXITCODE")
_FORCED_STATUS = words("--exit-zero --issues-exit-code=0 --exit-code=0 --fail-never")
_NUMBER_LINE = lazy(r"(?m)^\d{1,3}$")
_CMDLET = lazy(r"(?:Select|Where|ForEach|Sort|Tee|Measure|Format|Out|Write)-[A-Z]|(?:echo|select)$")
_SOME_FAILURE = 1
_FEW_LINES = 3
_MAX_LOOKALIKES = 2000
_MAX_LINE = 400


class Link:
    """A pipeline, such as `pytest | tail`, as one link of a chain."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.before, self.after = command.before, command.after
        self.filters: list[Command] = []  # what its output went through
        self.piped = command.after == "|"  # so the status that follows it is not its own
        self.relays = False  # it only shows a file that an earlier link wrote
        self.span = (0, 0)  # the part of the output that holds its own
        self.lines = 0  # how many that is
        self.ran: bool | None = None
        self.status: int | None = None  # of `command` itself
        self.then: int | None = None  # `$?` once the link is over

    @property
    def cannot_fail(self) -> bool:
        if self.piped and self.filters:
            return self.filters[-1].program in _PASS_ON
        return self.command.program in _CANNOT_FAIL

    @property
    def unshown(self) -> bool:
        """Its output was thrown away, or left in a file."""
        return "1" in self.command.dropped or bool(self.command.writes and not self.filters)

    @property
    def clipped(self) -> bool:
        """May a filter or a redirection have hidden some of its output?"""
        return self.unshown or any(map(self._hides, self.filters))

    @property
    def lost_end(self) -> bool:
        return any(command.program == "head" and self._hides(command) for command in self.filters)

    @property
    def shows_end(self) -> bool:
        """Are its last few lines sure to show?"""
        narrow = any(c.program == "tail" and c.window < _FEW_LINES for c in self.filters)
        return self.only_windowed and not (self.unshown or self.lost_end or narrow)

    @property
    def only_windowed(self) -> bool:
        """No filter chose its lines by what they say."""
        return all(command.program in _KEEP_ALL | _WINDOWS for command in self.filters)

    @property
    def drops_failures(self) -> bool:
        """Did a search pick its lines, such that one about a failure would not have shown?"""
        for command in (c for c in self.filters if c.program in programs.SEARCHERS):
            flags = "".join(w for w in command.argv if w[:1] == "-" and w[:2] != "--")
            pattern = " ".join(command.operands).lower()
            if any(word in pattern for word in _FAILURE_WORDS) == ("v" in flags):
                return not {"A", "C"} & set(flags)
        return False

    def _hides(self, command: Command) -> bool:
        if command.program not in _WINDOWS:
            return command.program not in _KEEP_ALL
        # Blank lines at either end are trimmed from a result.
        return any(word[:2] == "-c" for word in command.argv) or self.lines + 2 >= command.window


class Flow:
    """A call's links. `text` is its output without colour, and with what the line echoed blanked:
    `echo "3 passed"` is no result. Call `trace` to learn what ran, and with what status.
    """

    def __init__(self, call: Call, commands: list[Command] | None = None, output: str = "") -> None:
        self.finished = call.status not in (Status.BACKGROUND, Status.TIMEOUT, Status.PENDING)
        self._exit_code = call.exit_code if self.finished else None
        self.links = _links_of(commands_of(call) if commands is None else commands)
        self._reports_native = call.name == "PowerShell"  # the status of its last real program
        self.text = plain(output or call.output)
        self._divide(whole=self.finished and not call.cut)
        self._follow_files()
        counts = {span: self.text.count("\n", *span) + 1 for span in {k.span for k in self.links}}
        for link in self.links:
            link.lines = counts[link.span]

    @property
    def owners(self) -> dict[Command, Link]:
        """Each command's link. One that shows a file belongs to itself, not to the writer."""
        return {command: link for link in self.links for command in (link.command, *link.filters)}

    def output_of(self, link: Link) -> str:
        """It may hold that of the links beside it too."""
        return self.text[slice(*link.span)]

    def trace(self, seen: Iterable[Link] = ()) -> list[Link]:
        """Work back from the line's exit status, and from the links `seen` to have run."""
        links = self.links
        for link in seen:
            link.ran = True if link.ran is None else link.ran
        self._place_exit_code()
        for link, previous in zip(links[:0:-1], links[-2::-1]):
            if link.before == "&&" and link.then == 0:
                link.ran = True
            if previous.then is None and link.before in ("&&", "||"):
                previous.then = _status_before(link)
        pipefail = any("pipefail" in link.command.argv for link in links)
        ran: dict[Command | None, bool | None] = {}
        for link, earlier in zip(links, [None, *links]):
            if link.ran is None:
                link.ran = _starts(link, earlier) and ran.get(link.command.opener, True)
            ran[link.command] = link.ran
            if link.status is None and link.ran and _owns_status(link, pipefail=pipefail):
                link.status = link.then
        return links

    def _place_exit_code(self) -> None:
        links, code = self.links, self._exit_code
        left_early = code and any(link.command.program == "exit" for link in links[:-1])
        if not links or links[-1].after == "&" or code is None or left_early:
            return
        links[-1].then = code
        if self._reports_native and (native := _last_native(links)):
            native.status = code

    def _divide(self, *, whole: bool) -> None:
        """Find what the line echoed, and give each link the output between the echoes around it."""
        text, kept = self.text, []
        owners = self.owners
        start, waiting = 0, []
        for previous, link in zip([None, *self.links], self.links):
            waiting.append(link)
            if (label := _label(link)) is None:
                continue
            fixed, rest = label
            if (found := _find_echo(text, start, fixed, rest)) is None:
                # A conditional echo that is missing from the whole output did not run.
                if whole and link.before in ("&&", "||") and fixed and fixed not in text:
                    link.ran = False
                continue
            position, line = found
            link.ran = True
            if told_of := owners.get(link.command.recalls) if link.command.recalls else previous:
                _read_echoed_status(told_of, rest, line.strip()[len(fixed) :])
            for earlier in waiting:
                earlier.span = (start, position)
            echoed = len(fixed if _shows_run(link.command) else line)
            kept += [text[start:position], " " * echoed]
            start, waiting = position + echoed, []
        for link in waiting:
            link.span = (start, len(text))
        self.text = "".join([*kept, text[start:]])

    def _follow_files(self) -> None:
        """After `pytest > out; tail out`, what `tail` shows is pytest's output."""
        writers: dict[str, Link] = {}
        for link in self.links:
            if link.command.program in programs.READERS:
                for writer in [writers.pop(w) for w in link.command.argv[1:] if w in writers]:
                    writer.span, link.relays = link.span, True
                    writer.filters = [*writer.filters, link.command, *link.filters]
            elif link.command.program not in programs.PLAIN:
                writers.update(dict.fromkeys(link.command.writes, link))


def plain(output: str) -> str:
    """Output without colour, and with one kind of line break."""
    output = without_colour(output)
    return output.replace("\r\n", "\n").replace("\r", "\n") if "\r" in output else output


def lines_with(text: str, gate: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line that holds `gate`, with where it starts."""
    found = text.find(gate, start)
    while found >= 0:
        start = max(start, text.rfind("\n", 0, found) + 1)
        end = text.find("\n", found + len(gate))
        end = len(text) if end < 0 else end
        yield start, text[start : min(end, start + _MAX_LINE)]
        found = text.find(gate, end + 1)


def _last_native(links: list[Link]) -> Link | None:
    """The link that surely ran, and that only cmdlets follow. `-First` stops it, with no status."""
    for link in reversed(links):
        stops_early = any("-First" in c.argv for c in (link.command, *link.filters))
        if stops_early or not all(_CMDLET().match(c.program) for c in link.filters):
            return None
        if not _CMDLET().match(link.command.program):
            return link if link.before in ("", ";") and not link.command.opener else None
    return None


def _links_of(commands: list[Command]) -> list[Link]:
    links: list[Link] = []
    stops_on_error = False
    for command in commands:
        if links and command.before == "|" and not _takes_over(command, links[-1].command):
            links[-1].filters.append(command)
            links[-1].after = command.after
            continue
        links.append(Link(command))
        if stops_on_error and command.before == ";" and links[-2].command.before in (";", ""):
            links[-1].before = "&&"
        if command.program == "set" and command.argv[1:2]:
            stops_on_error = command.argv[1].startswith("-e")
        if _shows_run(command):
            links += _captured(command)
    return links


def _takes_over(piped: Command, first: Command) -> bool:
    """In `yes | pytest`, the work is at the far end of the pipe."""
    feeds = not programs.executes(first) or "xargs" in piped.wrappers
    is_one_liner = programs.interprets(piped) and not {"-c", "-e", "-ne", "-pe"}.isdisjoint(
        piped.argv
    )
    return feeds and piped.program not in programs.PLAIN and not is_one_liner


def _shows_run(command: Command) -> bool:
    return any(part.program not in programs.NO_CHECKS for part in programs.echoed(command))


def _captured(echo: Command) -> list[Link]:
    """`echo "lint: $(ruff check)"` prints a label, and then what ruff said, without its status."""
    links = _links_of(echo.inner)
    links[0].before, links[-1].after, links[-1].piped = "&&", echo.after, True
    links[-1].filters.append(cat := Command())
    cat.program = "cat"
    return links


def _label(link: Link) -> tuple[str, str] | None:
    """What an echo prints for certain, and the part that the shell fills in after that."""
    command = link.command
    if command.program not in ECHOES or link.filters or command.writes:
        return None
    said = [word for word in command.argv[1:] if word not in ("-e", "-n")]
    line = " ".join(said).replace("\\n", "\n").strip().partition("\n")[0]
    fixed = line.replace("`", "$").replace("%", "$").partition("$")[0]
    rest = line[len(fixed) :]
    return (fixed, rest) if fixed.strip() or rest in _LAST_STATUS else None


def _find_echo(text: str, start: int, fixed: str, rest: str) -> tuple[int, str] | None:
    if not fixed:
        number = _NUMBER_LINE().search(text, start)
        return (number.start(), number[0]) if number else None
    for position, line in islice(lines_with(text, fixed, start), _MAX_LOOKALIKES):
        if line.startswith(fixed) if rest else line.strip() == fixed:
            return position, line
    return None


def _read_echoed_status(link: Link, template: str, printed: str) -> None:
    digits = printed[: len(printed) - len(printed.lstrip("0123456789"))][:3]
    if digits and template.startswith(_LAST_STATUS):
        link.then = int(digits)
    elif digits and template.startswith(_FIRST_OF_PIPE):
        link.status = int(digits)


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
    command = link.command
    if link.after == "&" or command.hides_status or not _FORCED_STATUS.isdisjoint(command.argv):
        return False
    return not link.piped or (pipefail and link.then == 0)
