"""A command line as the simple commands that it runs. Nothing here runs anything."""

from __future__ import annotations

from functools import cache, lru_cache

from backcheck.calls.shell.syntax import ECHOES, Command, split, subcommand_at
from backcheck.core import paths
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy, words

__all__ = ["ECHOES", "Command", "commands_of", "parse", "subcommand_at"]

_CONTAINER = "-e -v -w -u -p --env --volume --workdir --user --name --network --platform --env-file"
_UV = "-p --python --with --extra --group --project --directory --package --from --env-file"
# These set up an environment, and take any number of arguments of their own before a `--`.
_UP_TO_DASHES = (
    "mise exec", "mise x", "fnm exec", "dotenv", "dotenvx run", "doppler run", "op run",
    "infisical run", "aws-vault exec",
)  # fmt: skip
# Programs that only start another. Leading words -> (its options that take a value, operands of
# its own before the command).
_WRAPPERS: dict[str, tuple[str, int]] = {
    **dict.fromkeys(
        ("time", "nohup", "exec", "command", "stdbuf", "caffeinate", "xvfb-run", "cross-env", "rtk",
         "corepack", "rtk test", "rtk err", "rtk proxy", "bundle exec", "poetry run", "pipenv run",
         "pdm run", "hatch run", "rye run", "pixi run", "pipx run", "yarn dlx", "yarn exec",
         "pnpm dlx", "npm exec", "bun x", "coverage run", "nix develop", "devbox run", "asdf exec",
         "composer exec", "xcrun", "go tool", *_UP_TO_DASHES),
        ("", 0),
    ),
    "env": ("-u -C", 0),
    "sudo": ("-u -g", 0),
    "nice": ("-n", 0),
    "xargs": ("-I -n -P -L -d", 0),
    **dict.fromkeys(("timeout", "gtimeout"), ("-s -k", 1)),
    **dict.fromkeys(("direnv exec", "rustup run"), ("", 1)),
    **dict.fromkeys(("npx", "bunx"), ("-p --package --prefix", 0)),
    **dict.fromkeys(("uvx", "uv run", "uv tool run"), (_UV, 0)),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), ("-n -p", 0)),
    **dict.fromkeys(
        ("docker run", "docker exec", "podman run", "docker compose run", "docker compose exec",
         "docker-compose run", "docker-compose exec"),
        (_CONTAINER, 1),
    ),
}  # fmt: skip
_FIRST_WORDS = frozenset(name.partition(" ")[0] for name in _WRAPPERS)
_SHELLS = words("sh bash zsh dash pwsh powershell")
_KEYWORDS = words("if then else elif fi do done while until ! { } esac")
_MOVES = words("cd pushd popd Set-Location Push-Location Pop-Location")
# A loop's values cannot be passed to these all together.
_ONE_AT_A_TIME = _MOVES | ECHOES | words("cp mv git gh")
_VARIABLE = lazy(r"\$\{(\w+)\}|\$(\w+)")
_MAX_DEPTH = 3
_MAX_WRAPPERS = 8
_MAX_VALUE = 1000
_MAX_LOOP = 30


@per_step
def commands_of(call: Call) -> list[Command]:
    return parse(call.command) if call.command else []


@lru_cache(maxsize=64)  # a line is read before it runs and after, and often runs again
def parse(line: str) -> list[Command]:
    """The simple commands of a line, in order, with those inside `sh -c` in its place."""
    commands = _Shell().follow(split(line), "", 0)
    for position, command in enumerate(commands):
        command.position = position
        for part in command.inner:
            part.position = position
    return commands


class _Shell:
    """What a line has set so far."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}  # a loop's variable has several
        self._statuses: dict[str, Command] = {}  # after `rc=$?`, whose status `rc` holds
        self._last: Command | None = None

    def follow(self, raw: list[Command], directory: str, depth: int) -> list[Command]:
        commands: list[Command] = []
        outer: list[str] = []  # the directories to return to when subshells close
        groups: list[int] = []  # where each open bracket's commands start
        previous = directory
        for command in raw:
            operator, command.after = command.after, ""
            if command.argv and command.argv[0] in ("{", "}"):
                groups = groups[:-1] if command.argv[0] == "}" else [*groups, len(commands)]
            if groups and groups[-1] < len(commands):
                command.opener = commands[groups[-1]]
            if found := self._resolve(command, directory, depth):
                if commands:
                    found[0].before = commands[-1].after = commands[-1].after or ";"
                commands += found
            self._last = commands[-1] if commands else self._last
            if command.program in _MOVES:
                previous, directory = directory, _destination(command, directory, previous)
            if operator == "(":
                outer.append(directory)
                groups.append(len(commands))
            elif operator == ")":
                directory, groups = outer.pop() if outer else directory, groups[:-1]
            elif commands and not commands[-1].after and operator != "\n":
                commands[-1].after = "|" if operator == "|&" else operator
        if commands and commands[-1].after == ";":
            commands[-1].after = ""
        return commands

    def _resolve(self, command: Command, directory: str, depth: int) -> list[Command]:
        """Expand and unwrap a command. Bare keywords and assignments come to nothing."""
        argv = _without_keywords(command)
        if self._values and "$" in command.text:
            argv = self._expanded(argv, command)
        command.directory, command.words = directory, argv + command.words
        if command.inner:
            command.inner = self.follow(command.inner, directory, depth + 1)
        command.argv = argv
        if argv and _may_wrap(argv[0]):
            _unwrap(command)
        if not command.argv or command.argv[0] in ("export", "for"):
            self._set(argv)
        if not command.argv:  # an assignment has the status of the command that it captures
            return command.inner or ([command] if command.writes else [])
        command.program = _program_name(command.argv[0])
        if command.program in _SHELLS and depth < _MAX_DEPTH:
            return self._run_by(command, depth) or [command]
        return [command]

    def _run_by(self, shell: Command, depth: int) -> list[Command]:
        """The commands of the script that a shell is given on the line."""
        script = _script_of(shell)
        inner = self.follow(split(script), shell.directory, depth + 1)
        for part in inner:
            part.wrappers = [*shell.wrappers, shell.program, *part.wrappers]
            part.words = [word for word in shell.words if word != script] + part.words
            part.joined = part.joined or shell.joined
        for part in inner[-1:]:
            part.writes += shell.writes
        return inner

    def _set(self, argv: list[str]) -> None:
        if argv[:1] == ["for"]:
            if argv[2:3] == ["in"] and 0 < len(argv[3:]) <= _MAX_LOOP:
                self._values[argv[1]] = [value[:_MAX_VALUE] for value in argv[3:]]
            return
        for name, _, value in (word.partition("=") for word in argv if _assigns(word)):
            is_status = value.startswith(("$?", "${PIPESTATUS"))
            self._values[name] = [value[:_MAX_VALUE]] if is_status or "$(" not in value else []
            if is_status and self._last:
                self._statuses[name] = self._last

    def _expanded(self, argv: list[str], command: Command) -> list[str]:
        """Fill in the variables that the line itself has set."""
        loops = not argv or argv[0] not in _ONE_AT_A_TIME

        def expand(word: str) -> list[str]:
            for match in _VARIABLE().finditer(word[:_MAX_VALUE]) if "$" in word else ():
                name = match[1] or match[2]
                values = self._values.get(name, [])
                if len(values) == 1 or (values and loops):
                    command.recalls = self._statuses.get(name, command.recalls)
                    return [word[: match.start()] + v + word[match.end() :] for v in values]
            return [word]

        command.writes = [path for word in command.writes for path in expand(word)]
        program = expand(argv[0])[0].split() if argv and argv[0][:1] == "$" else argv[:1]
        return program + [value for word in argv[1:] for value in expand(word)]


def _destination(move: Command, directory: str, previous: str) -> str:
    if move.program in ("popd", "Pop-Location") or "-" in move.argv:
        return previous
    return paths.join(directory, (move.operands or "~")[0])[:_MAX_VALUE]


def _without_keywords(command: Command) -> list[str]:
    """Its words after any `if`, `do` or `!`, which also come off its text."""
    argv = command.argv
    if not argv or argv[0] not in _KEYWORDS:
        return argv
    start = next((i for i, word in enumerate(argv) if word not in _KEYWORDS), len(argv))
    command.hides_status = "!" in argv[:start]
    for keyword in (word for word in argv[:start] if word != "!"):
        command.text = command.text.removeprefix(keyword).lstrip()
    return argv[start:]


@lru_cache(maxsize=256)
def _program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2]
    return name[:-4] if name.lower().endswith((".exe", ".cmd", ".bat")) else name


def _assigns(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _script_of(shell: Command) -> str:
    for word, script in zip(shell.argv[1:], shell.argv[2:]):
        if word == "-Command" or (word[:1] == "-" and word[1:].isalpha() and word[-1] == "c"):
            return script
    return shell.stdin if len(shell.argv) == 1 else ""


def _may_wrap(word: str) -> bool:
    program = _program_name(word)
    return program in _FIRST_WORDS or program.startswith(("py", "find")) or "=" in word


def _unwrap(command: Command) -> None:
    """Find the command that really runs, inside its wrappers. `python -m` is one."""
    argv = command.argv
    while argv and len(command.wrappers) < _MAX_WRAPPERS:
        if "=" in argv[0]:
            start = next((i for i, word in enumerate(argv) if not _assigns(word)), len(argv))
            command.assignments += argv[:start]
            argv = argv[start:]
        if argv[:1] == ["find"] and "-exec" in argv[:-1]:
            command.hides_status = command.hides_status or "+" not in argv
            name, argv = "find", _executed_by_find(argv)
        else:
            name, start = _wrapper(argv) if argv else ("", 0)
            if not 0 < start < len(argv):
                break
            if "--directory" in argv[: start - 1]:
                folder = argv[argv.index("--directory") + 1]
                command.directory = paths.join(command.directory, folder)
            argv = argv[start:]
        command.wrappers.append(name)
    command.argv = argv


def _executed_by_find(argv: list[str]) -> list[str]:
    """With a pattern for the files found in place of `{}`."""
    start = argv.index("-exec") + 1
    end = next((i for i in range(start, len(argv)) if argv[i] in (";", "+")), len(argv))
    name = argv[argv.index("-name") + 1] if "-name" in argv[:start] else "*"
    found = paths.join("" if argv[1][:1] == "-" else argv[1], f"**/{name}")[:_MAX_VALUE]
    return [found if word == "{}" else word for word in argv[start:end]]


def _wrapper(argv: list[str]) -> tuple[str, int]:
    """A leading wrapper's name, and where the command inside it starts."""
    program = _program_name(argv[0])
    if (program.startswith("python") or program == "py") and "-m" in argv[1:4]:
        return "python -m", argv.index("-m") + 1
    if program not in _FIRST_WORDS or (program == "command" and argv[1:2] in (["-v"], ["-V"])):
        return "", 0
    name, end = program, 0
    while found := subcommand_at(argv, _next_words(name), end + 1):
        name, end = f"{name} {argv[found]}", found
    if name not in _WRAPPERS:
        return "", 0
    if name in _UP_TO_DASHES and "--" in argv:
        return name, argv.index("--") + 1
    valued, own = _WRAPPERS[name]
    start = end + 1
    while start < len(argv) and argv[start].startswith("-"):
        start += 2 if argv[start] in valued.split() else 1
    start += own
    return name, start + (argv[start : start + 1] == ["--"])


@cache
def _next_words(name: str) -> frozenset[str]:
    longer = (known[len(name) :] for known in _WRAPPERS if known.startswith(name + " "))
    return frozenset(rest.split()[0] for rest in longer)
