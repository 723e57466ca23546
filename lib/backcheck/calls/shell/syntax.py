"""Splits a POSIX or PowerShell command line, as far as reading it needs."""

from __future__ import annotations

from backcheck.calls.shell.wrappers import inner_script, program_name, unwrap
from backcheck.core import limits, paths
from backcheck.core.patterns import lazy, words

_TOKEN = lazy(
    r"""(?P<comment>(?<![^\s;])\#.*)|(?P<redirect>\d?(?:<<<|<<-?|&?>[>|&]?|<&?))"""
    r"""|(?P<operator>&&|\|[|&]?|[;&\n()])|\\\n"""
    r"""|(?P<word>(?:[^\s;&|()<>'"\\$]+|\\.|'[^']*'?|"(?:[^"\\]+|\\[\s\S])*"?"""
    r"""|\$\((?:[^()]|\([^()]{0,400}\)){0,800}\)|\$)+)"""
)
_QUOTED = lazy(r"""'([^']*)'?|"((?:[^"\\]+|\\[\s\S])*)"?|\\([^\w.])""")
_HEREDOC = lazy(r"""(?<!<)<<-? ?['"\\]?([A-Za-z_][\w-]{0,60})['"]?""")
_HERE_STRING = lazy(r"""@['"]\n(?:[\s\S]*?\n['"]@|[\s\S]*)""")  # PowerShell's
_KEYWORDS = words("if then else elif fi do done while until ! { } esac")
_MAX_DEPTH = 3
_UNREAD = "too-long-to-read"  # an unknown program, which may have done anything


class Command:
    """One simple command.

    `argv` is unquoted, without redirections, assignments or wrappers (`uv run`, `timeout 60`).
    `program` is its first word, without folder or `.exe`. `before` and `after` are the
    operators around it (`&&`, `||`, `|`, `;`, `&`), empty at the ends of the line.
    `directory` is where the line's `cd`s have led. `writes` are the files that it redirects
    output to, and `stdin` is its here-document.
    """

    def __init__(self) -> None:
        self.argv: list[str] = []
        self.wrappers: list[str] = []
        self.writes: list[str] = []
        self.program = self.text = self.before = self.after = self.directory = self.stdin = ""

    @property
    def operands(self) -> list[str]:
        """The arguments that are not options. An option's separate value is among them."""
        return [word for word in self.argv[1:] if not word.startswith("-")]

    def git_action(self) -> tuple[str, list[str]]:
        """Git's subcommand and its arguments, past global options such as `-C dir`."""
        index = 1
        while index < len(self.argv) and self.argv[index].startswith("-"):
            index += 2 if self.argv[index] in ("-C", "-c") else 1
        if self.program != "git" or index >= len(self.argv):
            return "", []
        return self.argv[index], self.argv[index + 1 :]


def parse(line: str) -> list[Command]:
    """The simple commands of a line, in order, with those inside `sh -c` in its place."""
    return _parse(line, "", 0)


def _parse(line: str, directory: str, depth: int) -> list[Command]:
    commands: list[Command] = []
    outer: list[str] = []  # the directories to return to when subshells close
    variables: dict[str, str] = {}
    for command, operator in _split(line):
        found = _resolve(command, directory, variables, depth)
        if found and commands:
            found[0].before = commands[-1].after = commands[-1].after or ";"
        commands += found
        if command.program in ("cd", "pushd", "Set-Location"):
            directory = paths.join(directory, (command.operands or ["~"])[0])[:1000]
        if operator == "(":
            outer.append(directory)
        elif operator == ")":
            directory = outer.pop() if outer else directory
        elif commands and not commands[-1].after and operator != "\n":
            commands[-1].after = operator[:1] if operator == "|&" else operator
    if commands and commands[-1].after == ";":
        commands[-1].after = ""
    return commands


def _resolve(
    command: Command, directory: str, variables: dict[str, str], depth: int
) -> list[Command]:
    """Expand and unwrap a command. Bare keywords and assignments come to nothing."""
    argv = command.argv
    start = next((i for i, word in enumerate(argv) if word not in _KEYWORDS), len(argv))
    for keyword in (word for word in argv[:start] if word != "!"):
        command.text = command.text.removeprefix(keyword).lstrip()
    argv = [_expand(word, variables) for word in argv[start:]]
    command.writes = [_expand(word, variables) for word in command.writes]
    command.argv, command.wrappers = unwrap(argv)
    command.directory = directory
    if not command.argv:
        for name, _, value in (word.partition("=") for word in argv):
            if value.startswith("$(") and depth < _MAX_DEPTH and "mktemp" not in value:
                return _parse(value[2:-1], directory, depth + 1)
            variables[name] = value[:1000]
        return [command] if command.writes else []
    command.program = program_name(command.argv[0])
    script = inner_script(command.program, command.argv, command.stdin)
    if script and depth < _MAX_DEPTH and (inner := _parse(script, directory, depth + 1)):
        for part in inner:
            part.wrappers = [*command.wrappers, command.program, *part.wrappers]
        inner[-1].writes += command.writes
        return inner
    return [command]


def _expand(word: str, variables: dict[str, str]) -> str:
    """Fill in a leading variable that the line itself has set."""
    if not (variables and word.startswith("$")):
        return word
    name, slash, rest = word[1:].partition("/")
    value = variables.get(name.strip("{}"))
    return word if value is None else value + slash + rest


def _split(line: str) -> list[tuple[Command, str]]:
    """Raw commands, each with the operator that ends it."""
    if "@'\n" in line or '@"\n' in line:
        line = _HERE_STRING().sub("''", line)
    line, documents = _lift_heredocs(line) if "<<" in line else (line, {})
    pairs: list[tuple[Command, str]] = []
    command, start, redirect = Command(), 0, ""
    for token in _TOKEN().finditer(line + "\n"):
        kind, text = token.lastgroup, token[0]
        if kind == "word":
            word = _unquote(text)
            if not redirect:
                command.argv.append(word)
            elif "<<" in redirect:
                command.stdin = documents.get(word, word)
            elif ">" in redirect and redirect[-1] != "&" and word not in ("/dev/null", "$null"):
                command.writes.append(word)
            redirect = ""
        elif kind == "redirect":
            redirect = text
        elif kind == "operator":
            if len(pairs) == limits.COMMAND_PARTS:
                command.argv = [_UNREAD]
                return [(command, "")]
            command.text = line[start : token.start()].strip()
            pairs.append((command, text))
            command, start, redirect = Command(), token.end(), ""
    if command.argv:  # an open quote swallowed the last newline
        command.text = line[start:].strip()
        pairs.append((command, ""))
    return pairs


def _unquote(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return _QUOTED().sub(lambda m: m[1] or m[3] or (m[2] or "").replace('\\"', '"'), word)
    return word


def _lift_heredocs(line: str) -> tuple[str, dict[str, str]]:
    """Take here-documents out of the line, leaving a numbered name for each."""
    kept: list[str] = []
    documents: dict[str, str] = {}
    rows = iter(line.split("\n"))
    for row in rows:
        opening = _HEREDOC().search(row) if "<<" in row else None
        if opening is None:
            kept.append(row)
            continue
        name, body = f"EOF{len(documents)}", []
        for text in rows:
            if text.strip() == opening[1]:
                break
            body.append(text)
        documents[name] = "\n".join(body)
        kept.append(f"{row[: opening.start()]}<<{name}{row[opening.end() :]}")
    return "\n".join(kept), documents
