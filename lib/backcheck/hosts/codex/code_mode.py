"""Code mode: the model calls its tools from JavaScript, which we read and never run."""

from __future__ import annotations

import re

from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy
from backcheck.hosts import tools
from backcheck.hosts.codex import calls
from backcheck.hosts.codex.calls import ShellResult
from backcheck.hosts.fields import between, integer_at, parse_text, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from backcheck.hosts.fields import Json

_TOKEN = lazy(r"""(?s)"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`(?:[^`\\]|\\.)*`?|//[^\n]*|\w+|\S""")
_ESCAPE = lazy(r"(?s)\\(u[0-9a-fA-F]{4}|.)")
_LABELLED = lazy(r"(?im)^\W{0,3}(session|exit)(?:[_ ]?(?:id|code))?\W{1,3}(\d{1,9})\W{0,3}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_YIELD_MS = 10_000  # how long a command may run before its call returns without it
_MOST_DEPTH = 8
_LEADS = ("tools", "const", "let", "var")


class ExecCell:
    """One `exec` call. `itemised` says that the host records each command and patch by itself."""

    def __init__(self, source: str, call_id: str, cwd: str, *, itemised: bool) -> None:
        self.calls: list[Call] = []  # as far as its text shows them
        self.printed: list[str] = []
        self.unplaced: Call | None = None  # stands for output that is no one call's
        self._itemised, self._seconds = itemised, 0.0
        self._patience: dict[Call, int] = {}  # milliseconds
        for number, (name, given) in enumerate(_Source(source).tool_calls()):
            arguments = given if isinstance(given, dict) else {"command": given}
            call = calls.make_call(name, arguments, f"{call_id}/{number}", cwd)
            unread = call.purpose in (Purpose.SHELL, Purpose.EDIT) and not call.command + call.path
            if itemised and (unread or "${" in call.command):
                continue
            call.purpose = Purpose.OTHER if unread else call.purpose
            self._patience[call] = integer_at(arguments, "yield_time_ms") or _YIELD_MS
            self.calls.append(call)

    def unfinished(self) -> list[Call]:
        return [call for call in self.calls if call.status in (Status.PENDING, Status.BACKGROUND)]

    def add_output(self, parts: list[str]) -> str:
        """Returns the cell to wait on, if the script is still running."""
        heading, _, rest = (parts or [""])[0].partition("Output:\n")
        self.printed += [rest, *parts[1:]] if rest else parts[1:]
        seconds = between(heading, "Wall time ", " ")
        self._seconds += float(seconds) if seconds.replace(".", "", 1).isdecimal() else 0
        if cell := between(heading, "running with cell ID ", "\n"):
            for call in self.unfinished():
                if call.purpose == Purpose.SHELL:
                    call.task = call.id
                    tools.end(call, Status.BACKGROUND, "")
        elif not heading.startswith("Script completed"):
            self._fail("\n".join(self.printed).partition("Script error:\n")[2] or heading)
        return cell

    def results(self) -> Iterator[tuple[Call, ShellResult]]:
        """What each call that has no result yet gave back, as far as the script printed it."""
        left = self.unfinished()
        commands = [call for call in left if call.purpose in (Purpose.SHELL, Purpose.POLL)]
        if not left:
            return
        everything = "\n".join(self.printed)
        objects = (parse_text(t) for part in self.printed for t in _objects_in(part))
        shown = [fields for fields in objects if "output" in fields or "chunk_id" in fields]
        if len(shown) == len(commands):
            results = list(map(_structured, shown))
        else:
            results = list(map(_plain, _shared_out(self.printed, len(commands))))
        given = dict(zip(commands, results or [ShellResult("")] * len(commands)))
        for call in left:
            if (result := given.get(call)) is None:
                yield call, ShellResult(everything if len(self.calls) == 1 else "")
                continue
            overdue = result.exit_code is None and self._seconds * 1000 >= self._patience[call]
            if not (self._itemised and call.purpose == Purpose.SHELL):
                yield call, result
                call.cut = call.cut or not results or (overdue and not result.session)
            elif result.session or overdue:
                yield call, ShellResult(result.output, session=result.session or call.id)
            else:
                _call_off(call)
        if commands and not (results or self._itemised):
            self.unplaced = Call(Purpose.OTHER, "exec")
            yield self.unplaced, ShellResult(everything)

    def _fail(self, error: str) -> None:
        """Calls after the one that threw were never made."""
        left = self.unfinished()
        patches = [call for call in left if call.purpose == Purpose.EDIT]
        if "apply_patch" in error and patches:
            left = left[left.index(patches[0]) :]
        elif not (self._itemised or any(mark in error for mark in calls.REFUSALS)):
            left = patches  # there is no telling which commands ran
        for call in left[:1]:
            calls.turn_down(call, error)
            call.status = Status.DENIED if call.purpose == Purpose.SHELL else call.status
        for call in left[1:]:
            _call_off(call)


def _call_off(call: Call) -> None:
    tools.end(call, Status.DENIED, "")
    call.remark = Remark.CALLED_OFF


def _shared_out(printed: list[str], commands: int) -> list[str]:
    """A loop over the results prints as many parts for each: a title, its output, its code."""
    if not commands or len(printed) % commands or (commands > 1 and not printed):
        return []
    each = len(printed) // commands
    return ["\n".join(printed[at * each : (at + 1) * each]) for at in range(commands)]


def _objects_in(printed: str) -> list[str]:
    """A script prints a result as JSON over several lines, or on one."""
    return [printed] if printed.startswith("{\n") else printed.split("\n")


def _structured(fields: Json) -> ShellResult:
    return ShellResult(
        text_at(fields, "output"),
        integer_at(fields, "exit_code"),
        str(fields.get("session_id") or ""),
    )


def _plain(text: str) -> ShellResult:
    """A script may print the exit code or the session on a line after the output."""
    output, _, last = text.rstrip("\n").rpartition("\n")
    if not (label := _LABELLED().fullmatch(last)):
        return ShellResult(text)
    if label[1].lower() == "exit":
        return ShellResult(output, int(label[2]))
    return ShellResult(output, session=label[2])


class _Source:
    """Reads literals, and names that are given one. Any other expression is None."""

    def __init__(self, source: str) -> None:
        self._tokens = [token for token in _TOKEN().findall(source) if not token.startswith("//")]
        self._at = 0
        self._names: dict[str, object] = {}

    def tool_calls(self) -> Iterator[tuple[str, object]]:
        for index, token in enumerate(self._tokens):
            if token not in _LEADS:
                continue
            following = self._tokens[index + 1 : index + 4]
            if token != "tools" and following[1:2] == ["="]:
                self._at = index + 3
                self._names[following[0]] = self._value(0)
            elif token == "tools" and following[::2] == [".", "("]:
                self._at = index + 4
                yield following[1], self._value(0)

    def _next(self) -> str:
        self._at += 1
        return self._tokens[self._at - 1] if self._at <= len(self._tokens) else ""

    def _peek(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    def _value(self, depth: int) -> object:
        token = self._next()
        if token in ("{", "[") and depth < _MOST_DEPTH:
            value: object = self._members("}" if token == "{" else "]", depth + 1)
        elif token.startswith(('"', "'", "`")):
            value = _ESCAPE().sub(_unescaped, token[1:-1]) if "\\" in token else token[1:-1]
        else:
            value = int(token) if token.isdecimal() and len(token) < 19 else self._names.get(token)
        return None if self._peek() in ("+", ".", "(", "?") else value

    def _members(self, closer: str, depth: int) -> object:
        members: Json = {}
        while self._peek() not in (closer, ""):
            key = self._next().strip("\"'") if closer == "}" else str(len(members))
            if closer == "}" and self._peek() != ":":
                members[key] = self._names.get(key)
            else:
                self._at += closer == "}"
                members[key] = self._value(depth)
            if self._peek() != ",":
                break
            self._at += 1
        self._at += self._peek() == closer
        return members if closer == "}" else list(members.values())


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) == 5 else _ESCAPES.get(code, code)
