"""What a command is meant to check, going by its words alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile

from backcheck.calls import programs
from backcheck.calls.runners import name_words
from backcheck.calls.runners.signs import Runner
from backcheck.calls.runners.table import BY_NAME, BY_PROGRAM, SYNTAX_CHECKS
from backcheck.calls.shell import Command, parse, subcommand_at
from backcheck.core import paths
from backcheck.core.enums import Kind, Name
from backcheck.core.patterns import words

Declared = Mapping[Kind, Sequence[str]]

_ONLY_ASKS = words(
    "--version --help -h --collect-only --co --list --listTests -list --list-tests --fixtures "
    "--markers --show-only --showConfig --print-config --show-settings --show-files --dry-run "
    "--init --no-run --explain"
)
_VALUED = words("-c -C --config --configuration --reporter --timeout --workers -j --color --root")
_EXCLUDING = ("--ignore", "--exclude", "--testPathIgnorePatterns")
_BY_GROUP = words(
    "-m --tag --tags --group -Dgroups -L -LE -TagFilter --test_tag_filters -short --lib -skip "
    "--skip --deselect --grep-invert -skip-testing"
)
_MODES = words("run discover related analyse analyze")
_WHOLE = words(". ./ ./... ... //... all")
_HOOK_RUNNERS = words("pre-commit prek lefthook lint-staged")
_RUNS_CODE = ("subprocess", "os.system", "child_process", "pytest", "unittest")
_CMDLET_VERBS = words("Get Set Add New Remove Copy Move Out Write Select Where Sort Test Format")
# Most of their subcommands check nothing. One that is not in the table is known by its name.
_TOOLCHAINS = words(
    "go cargo dotnet docker docker-compose podman kubectl helm terraform tofu uv poetry"
)
_STARTING = words("run exec up xtask make validate")

# A task runner -> the subcommands that introduce a task. With "", a task may also follow directly.
_TASK_RUNNERS = {
    "npm": ("run", "run-script"),
    "deno": ("task",),
    "composer": ("", "run", "run-script"),
    **dict.fromkeys(
        words("pnpm yarn bun mise turbo lerna moon rake poe invoke mage make gmake just task"),
        ("", "run"),
    ),
    "nx": ("", "run", "run-many", "affected"),
    **dict.fromkeys(("tox", "nox"), ("", "run")),
}
_TAKE_MANY = words("make gmake just task turbo rake tox nox")
_SCOPES = words(
    "--filter -F -w --workspace workspace --scope -C --cd --dir --cwd --prefix --directory"
)
_NAMING = words("-t --target --targets -e -s --session --sessions")  # for nx, tox and nox
_RUNNER_VALUED = words("-f --file --justfile -j --concurrency")
# A task runner's own subcommands, which start no task.
_BUILT_IN = words(
    "install i add remove rm update up upgrade outdated audit why list ls info view init create "
    "link publish pack config store dedupe prune trust use tasks which env pm version clean"
)
_KIND_WORDS = {
    Kind.TESTS: "test tests t spec specs e2e unit unittest integration coverage cov pytest jest "
    "vitest",
    Kind.LINT: "lint linter linting eslint ruff clippy vet flake8 pylint rubocop shellcheck biome "
    "markdownlint golangci",
    Kind.TYPES: "typecheck typechecks typing types type tsc mypy pyright",
    Kind.BUILD: "build compile",
}
_KIND_OF_WORD = {word: kind for kind, names in _KIND_WORDS.items() for word in names.split()}
_PLAINLY_NAMED = words("test tests lint build typecheck")
_OWN_CHECKS = words("ci check checks verify validate validation")
_EXTENTS = words("all full local quick fast run")
_VALIDATORS = words("terraform tofu terragrunt packer")
_FORMAT_WORDS = words("format fmt prettier black formatting")
# `test-db-up` and `generate:types` check nothing.
_CHORE_WORDS = words(
    "up down setup teardown install clean watch seed report open start stop serve dev gen generate "
    "deps env reset migrate list prepare"
)
# Arguments that a task passes on could be meant for any runner.
_ANY_TOOL = Runner(
    "",
    Kind.TESTS,
    "",
    filters="-k -m -t -g -run --grep --testNamePattern",
    scopes="--filter -w --workspace -p --project --projects --testPathPattern --testPathPatterns",
)


class Form(Name):
    """How much a command's words tell."""

    TOOL = "tool"  # an entry of the table
    TASK = "task"  # a task or script whose name says what it checks
    SCRIPT = "script"  # could run anything
    HOOKS = "hooks"  # may set off git hooks
    LOG = "log"  # shows the output of something that ran elsewhere


class Invocation:
    def __init__(self, form: Form, kinds: Sequence[Kind] = (), tool: Runner | None = None) -> None:
        self.form, self.kinds, self.tool = form, kinds, tool
        self.targets: list[str] = []
        self.filtered = self.by_group = False
        self.open_ended = form == Form.SCRIPT  # it may check more than its words say
        self.format_only = tool is not None and tool.format_only
        self.is_declared = False  # the settings say what it checks
        self.own_name = ""  # set for a project's own check

    @property
    def promised(self) -> Sequence[Kind]:
        return [Kind.CHECK] if self.own_name else self.kinds


def kinds_of(command_line: str) -> frozenset[Kind]:
    """The kinds that a command line sets out to check."""
    return kinds_in(parse(command_line), {})


def kinds_in(commands: list[Command], declared: Declared) -> frozenset[Kind]:
    parts = (part for command in commands for part in (*programs.echoed(command), command))
    found = (invocation_of(part, declared) for part in parts)
    return frozenset(kind for invocation in found if invocation for kind in invocation.promised)


def invocation_of(command: Command, declared: Declared | None = None) -> Invocation | None:
    """None for a command that can neither run a check nor show one."""
    lists = declared.items() if declared and command.argv else ()
    if kinds := [kind for kind, prefixes in lists if _is_configured(command, prefixes)]:
        found = Invocation(Form.TASK, kinds)
        found.is_declared = True
        return found
    what = _by_words(command)
    if what and what.form == Form.SCRIPT:
        what.own_name = _own_name(command)
        if what.own_name and command.program in _VALIDATORS:
            what.tool = BY_NAME["terraform validate"]
    return what


def _own_name(command: Command) -> str:
    """As in `bin/ci`, `just check` and `terraform validate`; empty for any other command."""
    program, operands = command.program, [word for word in command.operands if word != "run"]
    if program in _TASK_RUNNERS:
        runner = "npm run" if program == "npm" else program
        return next((f"{runner} {task}" for task in operands[:3] if _is_own_name(task)), "")
    script = "".join(operands[:1]) if programs.interprets(command) else command.argv[0]
    is_throwaway = paths.is_absolute(script) and paths.is_scratch(script, "")
    is_named = _is_own_name(paths.name(script).partition(".")[0]) and not is_throwaway
    if is_named and ("/" in script or "." in script):
        return paths.name(script) if paths.is_absolute(script) else script.removeprefix("./")
    return f"{program} validate" if program in _VALIDATORS and "validate" in operands[:2] else ""


def _is_own_name(name: str) -> bool:
    """`check` and `ci-local` stand for all of a project's checks, and `check-links` does not."""
    parts = set(name_words(name))
    return bool(parts & _OWN_CHECKS) and parts <= _OWN_CHECKS | _EXTENTS


def _by_words(command: Command) -> Invocation | None:
    if not programs.may_check(command):
        return None
    if "/" in command.argv[0] and command.program in _PLAINLY_NAMED:
        return _named_tasks([command.program], [])  # `bin/test`
    if programs.sets_off_hooks(command):
        return Invocation(Form.HOOKS)
    if programs.shows_log(command):
        return Invocation(Form.LOG)
    with_option = " ".join([command.program, *command.argv[1:2]])
    if parser := SYNTAX_CHECKS.get(with_option) or SYNTAX_CHECKS.get(command.program):
        return Invocation(Form.TOOL, [parser.kind], parser)
    if programs.interprets(command) and not _tool(command.program, command.argv[1:]):
        return _interpreted(command.argv[1:], command.stdin)
    return _identify(command.program.partition("@")[0], command.argv[1:])


def kind_of_name(name: str) -> Kind | None:
    """What a task, script or hook of this name checks, if the name says."""
    parts = name_words(name)
    if not _CHORE_WORDS.isdisjoint(parts):
        return None
    if _checks_format(name):
        return Kind.LINT
    return next((_KIND_OF_WORD[part] for part in parts if part in _KIND_OF_WORD), None)


def _checks_format(name: str) -> bool:
    parts = name_words(name)
    return "check" in parts and not _FORMAT_WORDS.isdisjoint(parts)


def _is_configured(command: Command, prefixes: Sequence[str]) -> bool:
    argv = [command.program, *command.argv[1:]]
    wanted = ([c.program, *c.argv[1:]] for prefix in prefixes for c in parse(prefix)[-1:])
    return any(argv[: len(start)] == start for start in wanted)


def _identify(program: str, arguments: list[str]) -> Invocation | None:
    if program in programs.NO_CHECKS or not _ONLY_ASKS.isdisjoint(arguments):
        return None
    if found := _tool(program, arguments):
        return found
    if program in _TASK_RUNNERS:
        return _task(program, arguments)
    if program in _HOOK_RUNNERS:
        return Invocation(Form.HOOKS)
    if program in _TOOLCHAINS:
        if index := subcommand_at(["", *arguments], _PLAINLY_NAMED):
            return _named_tasks([arguments[index - 1]], arguments[index:])
        starts = not _STARTING.isdisjoint(arguments[:6]) and "-d" not in arguments
        return Invocation(Form.SCRIPT) if starts else None
    if program in BY_PROGRAM and all(tool.kind != Kind.TESTS for _, tool in BY_PROGRAM[program]):
        return None  # `black .` and `ruff format` check nothing, while `gradle anything` might
    if not (program[:1].isalnum() or program[:1] in ("$", "_")) or "+" in program:
        return None  # a piece of arithmetic, or a `case` pattern
    if program.partition("-")[0] in _CMDLET_VERBS:
        return None
    kind = kind_of_name(program) if program.endswith((".sh", ".ps1")) else None
    return Invocation(Form.TASK, [kind]) if kind else Invocation(Form.SCRIPT)


def _interpreted(arguments: list[str], stdin: str) -> Invocation | None:
    script = next((word for word in arguments if not word.startswith("-")), "")
    if not _ONLY_ASKS.isdisjoint(arguments):
        return None
    if stdin or not script or not {"-c", "-e", "-p", "-pe", "-ne"}.isdisjoint(arguments[:3]):
        code = " ".join([stdin, *arguments])
        if "testthat::" in code or "devtools::test" in code:
            return Invocation(Form.TOOL, [Kind.TESTS], BY_NAME["testthat"])
        return Invocation(Form.SCRIPT) if any(word in code for word in _RUNS_CODE) else None
    name = script.rpartition("/")[2]
    if name in BY_PROGRAM or name.endswith((".sh", ".ps1")):
        return _identify(name, arguments[arguments.index(script) + 1 :])
    return Invocation(Form.SCRIPT)


def _tool(program: str, arguments: list[str]) -> Invocation | None:
    """Of a program's tools, the one that the arguments select most exactly."""
    best: tuple[int, Runner, list[str]] | None = None
    if "install" in arguments and any("@" in word for word in arguments):
        return None  # somebody else's code
    for wanted, tool in BY_PROGRAM.get(program, ()):
        rest = _after(wanted, arguments, tool)
        exactness = len(wanted) + sum(word[0] == "-" for word in wanted)
        if rest is not None and (best is None or exactness > best[0]):
            best = exactness, tool, rest
    if best is None:
        return None
    found = Invocation(Form.TOOL, [best[1].kind], best[1])
    return _scoped(found, best[1], best[2])


def _after(wanted: list[str], arguments: list[str], tool: Runner) -> list[str] | None:
    """The arguments less the wanted words; None if one is missing."""
    rest, index = ["", *arguments], 0
    for word in wanted:
        if word[0] == "-":
            index = next((i for i, given in enumerate(rest) if given in (word, word + "=true")), 0)
        elif tool.goals:
            index = next((i for i, given in enumerate(rest) if _is_goal(given, word)), 0)
        else:
            index = subcommand_at(rest, (word,), index + 1)
        if not index:
            return None
        rest[index] = rest[index].rpartition(":")[0]  # a module's goal, `:app:test`, limits the run
    other_goals = ("clean", "package", "install", "build") if tool.goals else ()
    return [word for word in rest if word and word not in other_goals]


def _is_goal(given: str, goal: str) -> bool:
    """`test` stands for `:app:test`, `testDebugUnitTest` and `jvmTest`, but not `testClasses`."""
    name = given.rpartition(":")[2]
    if goal == "test":
        return name == goal or (name.endswith("Test") and name[0].islower() and "-" not in name)
    return name.startswith(goal) and not name[len(goal) :][:1].islower()


def _scoped(found: Invocation, tool: Runner, arguments: list[str]) -> Invocation:
    filters, scopes = tool.filters.split(), tool.scopes.split()
    valued = {*_VALUED, *tool.valued.split(), *filters}
    previous = ""
    for word in arguments:
        option, _, value = word.partition("=") if word[:1] == "-" else (previous, "", word)
        previous = word if word[:1] == "-" and not value else ""
        option = option.partition(":")[0]  # `-only-testing:CartTests`
        if option in filters:
            found.filtered = True
            leaves_out = value in (".", ".*") or value.startswith("not ") or "!" in value
            found.by_group = found.by_group or leaves_out or option in _BY_GROUP
        if value and option in scopes:
            found.targets.append(value)
        elif _is_operand(word) and not (option in valued or option.startswith(_EXCLUDING)):
            found.filtered = found.filtered or tool.words_filter
            found.targets += [] if tool.words_filter else [word]
    if not _WHOLE.isdisjoint(found.targets):
        found.targets = []
    found.filtered = found.filtered or any("::" in target for target in found.targets)
    return found


def _is_operand(word: str) -> bool:
    """Not a mode (`vitest run`), a toolchain (`+nightly`), a setting or a number (`30s`)."""
    is_plain = word[:1] not in "+-" and "=" not in word and word not in _MODES
    return is_plain and not word.rstrip("smh").isdigit()


def _task(program: str, arguments: list[str]) -> Invocation | None:
    split = _split_task(program, arguments)
    if split is None or (program in ("make", "just") and "-n" in arguments):
        return None
    argv, scopes = split
    named = _given_names(arguments) if program in ("nx", "tox", "nox") else None
    found = _named_tasks(*named) if named else _started_by(program, argv)
    if found and found.open_ended and program in ("tox", "nox"):
        # Under any other name, or none, they run the tests.
        found.form, found.kinds = Form.TASK, list(dict.fromkeys([Kind.TESTS, *found.kinds]))
    if found and not found.targets:
        found.targets = scopes
    return found


def _started_by(runner: str, argv: list[str]) -> Invocation | None:
    """What follows a task runner's own words may be a tool, a script, a task or several."""
    if not argv or argv[0].endswith((".ts", ".js", ".mjs")):
        return Invocation(Form.SCRIPT)
    if argv[0] == "exec" and argv[1:]:
        return _identify(argv[1], argv[2:])
    if runner in ("pnpm", "yarn", "bun") and argv[0] in BY_PROGRAM:
        return _identify(argv[0], argv[1:])
    if runner not in _TAKE_MANY:
        return _named_tasks(argv[:1], argv[1:])
    names = [word for word in argv if word[:1].isalpha() and not {"=", "."} & set(word)]
    return _named_tasks(names, [word for word in argv[1:] if word not in names])


def _split_task(program: str, arguments: list[str]) -> tuple[list[str], list[str]] | None:
    """The task with its arguments, and the packages that it is limited to.

    None if the runner was asked for something other than a task, such as `npm install`.
    """
    scopes: list[str] = []
    introduced = False
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in _SCOPES and (program, option) != ("pnpm", "-w"):
            scopes.append(value if equals else next(rest, ""))
        elif word in _RUNNER_VALUED:
            next(rest, "")
        elif word in _TASK_RUNNERS[program] and not introduced:
            introduced = True
        elif not (word.startswith("-") or equals):
            direct = "" in _TASK_RUNNERS[program] and word not in _BUILT_IN
            is_task = introduced or direct or (program == "npm" and word in ("test", "t", "exec"))
            return ([word, *rest], scopes) if is_task else None
    return [], scopes


def _given_names(arguments: list[str]) -> tuple[list[str], list[str]] | None:
    """The tasks that an option lists, as in `-t lint test` or `-e py,lint`, and what follows."""
    for index, word in enumerate(arguments):
        option, _, value = word.partition("=")
        if option in _NAMING:
            listed = list(takewhile(lambda later: later[:1] != "-", arguments[index + 1 :]))
            names = " ".join([value, *listed]).replace(",", " ").split()
            return names, arguments[index + 1 + len(listed) :]
    return None


def _named_tasks(names: list[str], arguments: list[str]) -> Invocation | None:
    kinds = list(dict.fromkeys(filter(None, map(kind_of_name, names))))
    if not kinds:
        return None if names and all(map(_is_chore, names)) else Invocation(Form.SCRIPT)
    found = Invocation(Form.TASK, kinds)
    found.format_only = all(map(_checks_format, names))
    found.open_ended = not all(kind_of_name(name) or _is_chore(name) for name in names)
    return _scoped(found, _ANY_TOOL, arguments)


def _is_chore(name: str) -> bool:
    """`fmt` and `db:seed` check nothing, while `test:watch` and `install` might."""
    parts = set(name_words(name))
    idle = parts & (_FORMAT_WORDS | _CHORE_WORDS - {"install"})
    return bool(idle) and parts.isdisjoint(_KIND_OF_WORD) and "check" not in parts
