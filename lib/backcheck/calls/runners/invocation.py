"""What a command is meant to check, going by its words alone."""

from __future__ import annotations

from collections.abc import Sequence

from backcheck.calls.programs import READERS
from backcheck.calls.runners import tasks
from backcheck.calls.runners.bystanders import HARMLESS, INTERPRETERS, is_log
from backcheck.calls.runners.run import TESTS
from backcheck.calls.runners.table import BY_NAME, BY_PROGRAM, Runner
from backcheck.calls.shell import Command, parse
from backcheck.core.patterns import words

TOOL = "tool"  # an entry of the table
TASK = "task"  # a task or script whose name says what it checks
SCRIPT = "script"  # could run anything
HOOKS = "hooks"  # may set off git hooks
LOG = "log"  # shows the output of something that ran elsewhere

_ONLY_ASKS = words(
    "--version --help -h --collect-only --co --list --listTests -list --list-tests --fixtures "
    "--markers --show-only --showConfig --print-config --show-settings --show-files --dry-run "
    "--init --no-run --explain"
)
_VALUED = words("-c -C --config --configuration --reporter --timeout --workers -j --color --root")
_MODES = words("run discover related analyse analyze")
_WHOLE = words(". ./ ./... ... all")
_HOOKED = words("commit push merge rebase")
_HOOK_RUNNERS = words("pre-commit prek lefthook lint-staged")
_SCRIPT_NAMES = words("test tests lint build typecheck")
_STARTS_PROGRAMS = words("go cargo dotnet docker docker-compose kubectl")
_IDLE = HARMLESS - READERS - _STARTS_PROGRAMS - {"git", "gh", "glab", *BY_PROGRAM}
_RUNS_CODE = ("subprocess", "os.system", "child_process", "pytest", "unittest")
_CMDLET_VERBS = words("Get Set Add New Remove Copy Move Out Write Select Where Sort Test Format")


class Invocation:
    def __init__(self, role: str, kinds: Sequence[str] = (), tool: Runner | None = None) -> None:
        self.role, self.kinds, self.tool = role, kinds, tool
        self.targets: list[str] = []
        self.filtered = False
        self.format_only = tool is not None and tool.format_only


def kinds_of(command_line: str) -> frozenset[str]:
    """The kinds that a command line sets out to check."""
    found = (invocation_of(command) for command in parse(command_line))
    return frozenset(kind for invocation in found if invocation for kind in invocation.kinds)


def invocation_of(command: Command, test_commands: Sequence[str] = ()) -> Invocation | None:
    """None for a command that can neither run a check nor show one."""
    if test_commands and command.argv and _is_configured(command, test_commands):
        return Invocation(TASK, [TESTS])
    if not command.argv:
        return None
    if "/" in command.argv[0] and command.program in _SCRIPT_NAMES:
        return Invocation(TASK, [tasks.kind_of_name(command.program)])  # `bin/test`
    if command.program in _IDLE:
        return None
    return _identify(command.program, command.argv[1:], command.stdin)


def _is_configured(command: Command, prefixes: Sequence[str]) -> bool:
    argv = [command.program, *command.argv[1:]]
    for prefix in prefixes:
        for wanted in parse(prefix)[-1:]:
            if argv[: len(wanted.argv)] == [wanted.program, *wanted.argv[1:]]:
                return True
    return False


def _identify(program: str, arguments: list[str], stdin: str = "") -> Invocation | None:
    if program in HARMLESS and program not in BY_PROGRAM:
        return _bystander(program, arguments)
    if not _ONLY_ASKS.isdisjoint(arguments):
        return None
    program = program.partition("@")[0]
    if found := _tool(program, arguments):
        return found
    if program in tasks.RUNNERS:
        return _task(program, arguments)
    if program.rstrip("0123456789.") in INTERPRETERS:
        return _interpreted(arguments, stdin)
    if program in _HOOK_RUNNERS:
        return Invocation(HOOKS)
    if program in BY_PROGRAM and (program in HARMLESS or _is_only_a_tool(program)):
        return _bystander(program, arguments)
    if not (program[:1].isalnum() or program[:1] in ("$", "_")) or "+" in program:
        return None  # a piece of arithmetic, or a `case` pattern
    if program.partition("-")[0] in _CMDLET_VERBS:
        return None
    kind = tasks.kind_of_name(program) if program.endswith((".sh", ".ps1")) else ""
    return Invocation(TASK, [kind]) if kind else Invocation(SCRIPT)


def _is_only_a_tool(program: str) -> bool:
    """`black .` and `ruff format` check nothing, while `gradle anything` might."""
    return all(tool.kind != TESTS for _, tool in BY_PROGRAM[program])


def _bystander(program: str, arguments: list[str]) -> Invocation | None:
    if program == "git":
        return None if _HOOKED.isdisjoint(arguments[:5]) else Invocation(HOOKS)
    if program in READERS:
        shows_log = any(is_log(word) for word in arguments[-3:] if word[:1] != "-")
    elif program in ("gh", "glab"):
        shows_log = any(word.endswith(("--log", "--log-failed", "/logs")) for word in arguments)
    elif program in _STARTS_PROGRAMS:
        starts = not {"run", "exec", "up", "xtask", "make"}.isdisjoint(arguments[:6])
        if starts and "-d" not in arguments:
            return Invocation(SCRIPT)
        shows_log = "logs" in arguments
    else:
        return None
    return Invocation(LOG) if shows_log else None


def _interpreted(arguments: list[str], stdin: str) -> Invocation | None:
    script = next((word for word in arguments if not word.startswith("-")), "")
    if stdin or not script or not {"-c", "-e", "-p", "-pe", "-ne"}.isdisjoint(arguments[:3]):
        code = " ".join([stdin, *arguments])
        if "testthat::" in code or "devtools::test" in code:
            return Invocation(TOOL, [TESTS], BY_NAME["testthat"])
        return Invocation(SCRIPT) if any(word in code for word in _RUNS_CODE) else None
    if "-n" in arguments[:1] or "--check" in arguments[:1]:
        return None  # only parses the script
    name = script.rpartition("/")[2]
    if name in BY_PROGRAM or name.endswith((".sh", ".ps1")):
        return _identify(name, arguments[arguments.index(script) + 1 :])
    return Invocation(SCRIPT)


def _tool(program: str, arguments: list[str]) -> Invocation | None:
    """Of a program's tools, the one that the arguments select most exactly."""
    best: tuple[int, Runner, list[str]] | None = None
    for wanted, tool in BY_PROGRAM.get(program, ()):
        rest = _after(wanted, arguments, anywhere=program.startswith(("mvn", "gradle")))
        exactness = len(wanted) + sum(word[0] == "-" for word in wanted)
        if rest is not None and (best is None or exactness > best[0]):
            best = exactness, tool, rest
    if best is None:
        return None
    found = Invocation(TOOL, [best[1].kind], best[1])
    _read_scope(found, best[1], best[2])
    return found


def _after(wanted: list[str], arguments: list[str], *, anywhere: bool) -> list[str] | None:
    """The arguments less the wanted words; None if one is missing."""
    rest = arguments.copy()
    for word in wanted:
        if word[0] == "-":
            found = [given for given in rest if given in (word, word + "=true")]
        elif anywhere:
            found = [given for given in rest if _is_goal(given, word)]
        else:
            found = [given for given in rest if given[:1] not in "-+"][:1]
            found = found if found == [word] else []
        if not found:
            return None
        # A module's goal, `:app:test`, also limits the run.
        rest[rest.index(found[0])] = found[0].rpartition(":")[0]
    if anywhere:
        rest = [word for word in rest if word not in ("clean", "package", "install")]
    return [word for word in rest if word]


def _is_goal(given: str, goal: str) -> bool:
    """`test` stands for `:app:test`, `testDebugUnitTest` and `jvmTest`, but not `testClasses`."""
    name = given.rpartition(":")[2]
    if goal == "test":
        return name == goal or (name.endswith("Test") and name[0].islower() and "-" not in name)
    return name.startswith(goal) and not name[len(goal) :][:1].islower()


def _read_scope(found: Invocation, tool: Runner, arguments: list[str]) -> None:
    filters, scopes = tool.filters.split(), tool.scopes.split()
    valued = {*_VALUED, *tool.valued.split(), *filters, *scopes}
    previous = ""
    for word in arguments:
        option, _, value = word.partition("=")
        if word.startswith("-"):
            found.filtered = found.filtered or option in filters
            found.targets += [value] if value and option in scopes else []
        elif previous in scopes:
            found.targets.append(word)
        elif previous not in valued and not value and _is_operand(word):
            if tool.words_filter:
                found.filtered = True
            else:
                found.targets.append(word)
        previous = word
    if not _WHOLE.isdisjoint(found.targets):
        found.targets = []
    found.filtered = found.filtered or any("::" in target for target in found.targets)


def _is_operand(word: str) -> bool:
    """Not a mode (`vitest run`), a toolchain (`+nightly`) or an option's number (`30s`)."""
    return word[:1] not in "+" and word not in _MODES and not word.rstrip("smh").isdigit()


def _task(program: str, arguments: list[str]) -> Invocation | None:
    split = tasks.split_task(program, arguments)
    if split is None:
        return None
    argv, scopes = split
    if program in ("make", "just") and "-n" in arguments:
        return None
    if argv[:1] == ["exec"] and argv[1:]:
        found = _identify(argv[1], argv[2:])
    elif program in ("pnpm", "yarn", "bun") and argv and argv[0] in BY_PROGRAM:
        found = _identify(argv[0], argv[1:])
    elif program in ("tox", "nox") and (not argv or argv[0].startswith("py3")):
        found = Invocation(TASK, [TESTS])
    elif not argv:
        found = Invocation(SCRIPT)
    else:
        found = _named_task(program, argv)
    if found and not found.targets:
        found.targets = scopes
    return found


def _named_task(program: str, argv: list[str]) -> Invocation | None:
    takes_many = program in ("make", "gmake", "just", "task", "turbo", "rake")
    names = [word for word in argv if word[:1].isalpha() and "=" not in word and "." not in word]
    names = names if takes_many else argv[:1]
    if argv[0].endswith((".ts", ".js", ".mjs")):
        return Invocation(SCRIPT)
    kinds = list(dict.fromkeys(filter(None, map(tasks.kind_of_name, names))))
    if not kinds:
        return None if names and all(map(tasks.is_chore, names)) else Invocation(SCRIPT)
    found = Invocation(TASK, kinds)
    found.format_only = all(map(tasks.checks_format, names))
    _read_scope(found, _ANY_TOOL, [word for word in argv[1:] if word not in names])
    return found


# Arguments that a task passes on could be meant for any runner.
_ANY_TOOL = Runner(
    "",
    TESTS,
    "",
    filters="-k -m -t -g -run --grep --testNamePattern",
    scopes="--filter -w --workspace --project --testPathPattern --testPathPatterns",
)
