"""Splits a POSIX or PowerShell command line into words and operators, as far as reading needs."""

from __future__ import annotations

from collections.abc import Container

from backcheck.core import limits
from backcheck.core.patterns import lazy, words

_PLAIN = lazy(r"""[^\n;&|()<>'"\\$#]*""")  # any number of words, with nothing special
_IN_QUOTES = lazy(r'[^"\\$]*')
_IN_A_WORD = "'\"\\$#"
_ENDS = "\n;|)"
_REDIRECTS = words("<<< <<- &>> << >> >& >| &> <& < >")
_NOWHERE = words("/dev/null $null NUL nul")
_GIT_VALUED = words("-C -c --git-dir --work-tree --namespace --config-env")
ECHOES = words("echo printf Write-Host Write-Output")
_IDLE = ECHOES | {"true", ":"}
_DEFAULT_WINDOW = 10
_MAX_NESTING = 8
_MAX_BRACKETED = 400
_UNREAD = "too-long-to-read"  # an unknown program, which may have done anything


class Command:
    """One simple command."""

    program = ""  # its first word, without folder or `.exe`
    text = ""  # as it was written
    before = after = ""  # `&&`, `||`, `|`, `;` or `&`; empty at the line's ends
    position = 0  # its index in the line
    directory = ""  # where the line's `cd`s have led
    stdin = ""  # its here-document
    appends = False  # what it `writes` adds to what the files hold already
    joined = False  # its errors go where its output goes
    dropped = ""  # the streams that it throws away: "1", "2" or both
    hides_status = False  # as `!` does
    opener: Command | None = None  # the first of its `{ ...; }` or `( ... )`, if another
    recalls: Command | None = None  # whose saved `$?` it mentions

    def __init__(self) -> None:
        self.argv: list[str] = []  # unquoted, without redirections, assignments or wrappers
        self.words: list[str] = []  # the same with them all, but for where its output goes
        self.assignments: list[str] = []  # `CI=1`
        self.wrappers: list[str] = []  # `uv run`, `timeout`
        self.writes: list[str] = []  # the files that it redirects output to
        self.inner: list[Command] = []  # those of the `$(...)` in its words

    @property
    def operands(self) -> list[str]:
        """The arguments that are not options. An option's separate value is among them."""
        return [word for word in self.argv[1:] if not word.startswith("-")]

    @property
    def window(self) -> int:
        """How many lines it lets through, if it is `head` or `tail`; otherwise 0."""
        if self.program not in ("head", "tail"):
            return 0
        sizes = (word.lstrip("-nc") for word in self.argv[1:])
        return next((int(s) for s in sizes if s.isdecimal() and len(s) < 9), _DEFAULT_WINDOW)

    @property
    def does_nothing(self) -> bool:
        """It prints only words of its own, or nothing at all."""
        stands_alone = not self.writes and "|" not in (self.before, self.after)
        return self.program in _IDLE and stands_alone and "$" not in self.text

    def arguments_after(self, *subcommands: str) -> list[str] | None:
        """What follows these subcommands, past any options before each; None if they are absent."""
        end = 0
        for subcommand in subcommands:
            end = subcommand_at(self.argv, (subcommand,), end + 1)
            if not end:
                return None
        return self.argv[end + 1 :]

    def git_action(self) -> tuple[str, list[str]]:
        """Git's subcommand and its arguments, past global options such as `-C dir`."""
        if self.program != "git":
            return "", []
        index = 1
        while index < len(self.argv) and self.argv[index].startswith("-"):
            index += 2 if self.argv[index] in _GIT_VALUED else 1
        return "".join(self.argv[index : index + 1]), self.argv[index + 1 :]


def subcommand_at(argv: list[str], known: Container[str], start: int = 1) -> int:
    """Where a known subcommand stands, past any options; 0 if some other operand comes first.

    Which options take a value need not be known: any word that follows one may be its value.
    """
    may_be_value = False
    for index in range(start, len(argv)):
        word = argv[index]
        if word in known and not (may_be_value and "".join(argv[index + 1 : index + 2]) in known):
            return index
        is_option = word.startswith(("-", "+"))
        if word == "--" or not (is_option or may_be_value) or word == "run":
            break
        may_be_value = word.startswith("-") and "=" not in word
    return 0


def split(line: str) -> list[Command]:
    """Raw commands. Each one's `after` is the very operator that ends it, be it a bracket."""
    try:
        return _Scanner(line).commands(0)
    except OverflowError:
        command = Command()
        command.argv = [_UNREAD]
        return [command]


class _Scanner:
    def __init__(self, line: str) -> None:
        self._line = line.replace(" `\n", " \\\n") + "\n"  # PowerShell's way to go on with a line
        self._at = 0
        self._parts = 0
        self._documents: list[tuple[Command, str]] = []  # opened on this row, with the end marker

    def commands(self, depth: int) -> list[Command]:
        """Up to the end of the line or, inside `$(`, to its closing bracket."""
        line, plain = self._line, _PLAIN().match
        found: list[Command] = []
        command, start, redirect, brackets = Command(), self._at, "", 0
        while self._at < len(line) and (match := plain(line, self._at)):
            self._at = at = match.end()
            char, whole = line[at], match[0].split()
            is_open = whole and char not in _ENDS and not line[at - 1].isspace()
            word = whole.pop() if is_open else ""  # which may go on past `char`
            if redirect and whole:
                self._direct(command, redirect, whole.pop(0))
                redirect = ""
            command.argv += whole
            if char == "#" and not word:
                self._at = line.index("\n", at)
                start = start if command.argv else self._at
            elif char == "\\" and not word and line[at + 1] == "\n":
                self._at += 2
            elif char in "<>&" and (operator := self._redirect(word)):
                redirect = operator
            elif char == "(" and self._skips_brackets(word):
                continue
            elif word or char in _IN_A_WORD or char in "<>":
                if char in _IN_A_WORD or not word:
                    word = self._word(word, command, depth)
                if redirect:
                    self._direct(command, redirect, word)
                else:
                    command.argv.append(word)
                redirect = ""
            else:
                command.text = line[start:at].strip()
                command.after = self._operator()
                found.append(command)
                brackets += (char == "(") - (char == ")")
                if depth and brackets < 0:
                    return found
                command, start, redirect = Command(), self._at, ""
        command.text = line[start:].strip()
        return [*found, command] if command.argv else found  # a quote was left open

    def _operator(self) -> str:
        self._parts += 1
        if self._parts > limits.COMMAND_PARTS:
            raise OverflowError
        pair = self._line[self._at : self._at + 2]
        operator = pair if pair in ("&&", "||", "|&") else pair[0]
        self._at += len(operator)
        if operator == "\n":
            for command, marker in self._documents:
                command.stdin = self._document(marker)
            self._documents = []
        return operator

    def _document(self, marker: str) -> str:
        line, start = self._line, self._at
        while (found := line.find(marker, self._at, len(line) - 1)) >= 0:
            row_start, row_end = line.rfind("\n", 0, found) + 1, line.index("\n", found)
            row = line[row_start:row_end].strip()
            if row == marker or row.startswith(marker + ")"):
                self._at = found + len(marker)
                return line[start : max(start, row_start - 1)]
            self._at = row_end + 1
        self._at = len(line)
        return line[start:-1]

    def _redirect(self, stream: str) -> str:
        """The redirection that starts here, with the number of its stream."""
        if (stream and stream not in "0123456789*") or self._line.startswith("(", self._at + 1):
            return ""
        operator = self._line[self._at : self._at + 3]
        while operator and operator not in _REDIRECTS:
            operator = operator[:-1]
        self._at += len(operator)
        return operator and stream + operator

    def _direct(self, command: Command, redirect: str, word: str) -> None:
        if redirect.endswith("<<<"):
            command.stdin = word
        elif "<<" in redirect:
            self._documents += [(command, word)] if word else []
        elif redirect.endswith(">&") and len(word) == 1:
            command.joined = command.joined or (redirect, word) == ("2>&", "1")
            command.dropped += "2" * (command.joined and "1" in command.dropped)
        elif ">" not in redirect:
            command.words += [redirect, word]
        else:
            both = "&" in redirect or redirect[0] == "*"
            command.joined = command.joined or both
            if word in _NOWHERE:
                command.dropped += "12" if both else "2" if redirect[0] == "2" else "1"
            else:
                command.writes.append(word)
                command.appends = command.appends or ">>" in redirect

    def _skips_brackets(self, word: str) -> bool:
        """Arithmetic, an array and a function's `()` hold no command."""
        line, at = self._line, self._at
        if line.startswith("((", at) and not word:
            return bool(self._through("))"))
        return (word.endswith("=") or line.startswith("()", at)) and bool(self._through(")"))

    def _through(self, closer: str) -> str:
        """The text up to and with a closing bracket, if that is near."""
        start = self._at
        end = self._line.find(closer, start, start + _MAX_BRACKETED)
        self._at = start if end < 0 else end + len(closer)
        return self._line[start : self._at]

    def _word(self, opening: str, command: Command, depth: int) -> str:
        """The rest of a word that has quotes, escapes or substitutions."""
        line, parts = self._line, [opening]
        if line[self._at] in "<>":
            return self._substitution(command, depth)
        while self._at < len(line):
            at, char = self._at, line[self._at]
            if char.isspace() or char in ";&|()<>":
                break
            if parts == ["@"] and char in "'\"" and line.startswith("\n", at + 1):
                self._at += 2
                return self._until(f"\n{char}@")  # PowerShell's here-string
            if char == "'":
                self._at += 1
                parts.append(self._until("'"))
            elif char == '"':
                parts.append(self._double_quoted(command, depth))
            elif line.startswith("$'", at):
                parts.append(self._dollar_quoted())
            elif char == "$":
                parts.append(self._dollar(command, depth))
            elif char == "\\":  # before a letter, it is part of a Windows path
                self._at += 2
                escaped = line[at + 1]
                keeps = escaped.isalnum() or escaped in "._"
                parts.append(char + escaped if keeps else escaped.strip("\n"))
            elif match := _PLAIN().match(line, at + 1):
                parts.append((char + match[0]).split(None, 1)[0])
                self._at += len(parts[-1])
        return "".join(parts)

    def _until(self, closer: str) -> str:
        start, end = self._at, self._line.find(closer, self._at)
        self._at = len(self._line) if end < 0 else end + len(closer)
        return self._line[start:end]

    def _dollar_quoted(self) -> str:
        self._at += 2
        parts = [self._until("'")]
        while (len(parts[-1]) - len(parts[-1].rstrip("\\"))) % 2 and self._at < len(self._line):
            parts[-1:] = parts[-1][:-1], self._until("'")
        return "'".join(parts).replace("\\n", "\n")

    def _double_quoted(self, command: Command, depth: int) -> str:
        line, parts = self._line, []
        self._at += 1
        while match := _IN_QUOTES().match(line, self._at):
            at = self._at = match.end()
            parts.append(match[0])
            if line.startswith("$", at):
                parts.append(self._dollar(command, depth))
            elif line.startswith("\\", at):
                self._at += 2
                parts.append(line[at + (line[at + 1] in '"`') : at + 2])
            else:
                self._at = min(at + 1, len(line))
                break
        return "".join(parts)

    def _dollar(self, command: Command, depth: int) -> str:
        line, at = self._line, self._at
        if line.startswith("$(", at) and not line.startswith("$((", at):
            return self._substitution(command, depth)
        self._at += 1
        closer = {"{": "}", "(": "))"}.get(line[at + 1])
        return "$" + (self._through(closer) if closer else "")

    def _substitution(self, command: Command, depth: int) -> str:
        """As it was written. `$(cat <<EOF` only supplies a text, so that text stands for it."""
        if depth == _MAX_NESTING:
            raise OverflowError
        start = self._at
        self._at += 2
        inner = self.commands(depth + 1)
        acting = [part for part in inner if part.argv]
        if len(acting) == 1 and acting[0].argv == ["cat"] and acting[0].stdin:
            return acting[0].stdin
        for last in inner[-1:]:
            last.after = ";"
        command.inner += inner
        return self._line[start : self._at]
