"""The files that a shell command line changes."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.calls.changes import scripts
from backcheck.calls.changes.change import Change, How
from backcheck.calls.programs import edits_in_place
from backcheck.calls.shell import Command, commands_of
from backcheck.core import paths
from backcheck.core.enums import Status
from backcheck.core.model import Call
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    Targets = list[tuple[str, How]]

_FORMATTERS = words("black isort prettier gofmt gofumpt goimports rustfmt clang-format autopep8")
_FORMAT_WORDS = words("fmt format --fix --write fix lint:fix")
_CHECK_ONLY = words("--check -l --diff --verify-no-changes")
_BACKUPS = (".bak", ".orig", ".backup", ".save")
_SWITCHING = words("merge rebase pull cherry-pick revert stash switch am bisect")


def shell_changes(call: Call) -> list[Change]:
    commands = commands_of(call)
    changes = []
    for position, command in enumerate(commands):
        patched = _patched(call.output) if command.program == "patch" else []
        for path, how in patched or _targets(command):
            change = Change(path and paths.join(command.directory, path), how, call.cwd)
            change.position, change.script = position, scripts.inline(command)
            change.done = _ran(call, commands, position)
            changes.append(change)
    return changes


def _ran(call: Call, commands: list[Command], position: int) -> bool:
    """In a line that failed, only a command that the line went on from is sure to have worked."""
    if call.status != Status.ERROR:
        return call.status not in (Status.DENIED, Status.PENDING)
    command = commands[position]
    went_on = any(later.after == ";" for later in commands[position:])
    # An edit at the head of a chain is rarely the link that broke it.
    leads = command.after == "&&" and all(c.program == "cd" for c in commands[:position])
    complained = f"{command.program}:" in call.output
    return call.exit_code is not None and (went_on or leads) and not complained


def _targets(command: Command) -> Targets:
    # Redirecting what version control prints puts an old version back.
    how = How.RESTORED if command.program == "git" else How.WRITTEN
    targets = [(path, how) for path in command.writes]
    reader = _READERS.get(command.program)
    if reader:
        return targets + reader(command)
    targets += [(path, How.EDITED) for path in scripts.written_by(scripts.inline(command))]
    if _formats(command):
        targets.append(("", How.FORMATTED))
    return targets


def _formats(command: Command) -> bool:
    if command.program in ("echo", "grep", "rg", "gh") or not _CHECK_ONLY.isdisjoint(command.argv):
        return False
    return command.program in _FORMATTERS or not _FORMAT_WORDS.isdisjoint(command.argv[1:])


def _in_place(command: Command) -> Targets:
    """sed and perl: the operands after the script, given `-i`."""
    if not edits_in_place(command):
        return []
    files = [word for word in command.operands if word][1:]
    files = [word for word in files if " " not in word and not word.startswith(("s/", "s|"))]
    return [(path, How.EDITED) for path in files or [""]]


def _copy(command: Command) -> Targets:
    if len(command.operands) < 2:
        return []
    source, target = command.operands[-2:]
    if source.endswith(_BACKUPS) or paths.is_scratch(source, ""):
        return [(target, How.RESTORED)]
    if command.program == "cp":
        return [(target, How.WRITTEN)]
    return [(source, How.DELETED), (target, How.WRITTEN)]


def _each(how: How, most: int = 1000) -> Callable[[Command], Targets]:
    return lambda command: [(path, how) for path in command.operands[:most]]


def _patch(command: Command) -> Targets:
    if not _CHECK_ONLY.isdisjoint(command.argv) or "--dry-run" in command.argv:
        return []
    headers = (line.split() for line in command.stdin.split("\n") if line.startswith("+++ "))
    named = [header[1].removeprefix("b/") for header in headers if len(header) > 1]
    return [(path, How.EDITED) for path in named] or [("", How.PATCHED)]


def _patched(output: str) -> Targets:
    lines = (line.partition("patching file ") for line in output.split("\n"))
    return [(path.strip("'"), How.EDITED) for _, _, path in lines if path]


def _git(command: Command) -> Targets:
    action, arguments = command.git_action()
    operands = [word for word in arguments if not word.startswith("-")]
    if action == "apply":
        return _patch(command)
    if action in ("rm", "mv") and "--cached" not in arguments:
        hows = [How.DELETED] * len(operands) if action == "rm" else [How.DELETED, How.WRITTEN]
        return list(zip(operands, hows))
    if action == "restore" or (action == "checkout" and "--" in arguments):
        return [] if "--staged" in arguments else [(path, How.RESTORED) for path in operands]
    if action in ("checkout", "switch") and {"-b", "-B", "-c"} & set(arguments):
        return [("", How.SWITCHED)] if len(operands) > 1 else []
    if action == "stash" and operands[:1] in (["list"], ["show"]):
        return []
    moves = action in _SWITCHING or action == "checkout" or "--hard" in arguments
    return [("", How.SWITCHED)] if moves else []


_READERS: dict[str, Callable[[Command], Targets]] = {
    **dict.fromkeys(("sed", "gsed", "perl"), _in_place),
    **dict.fromkeys(("cp", "mv", "Copy-Item", "Move-Item"), _copy),
    **dict.fromkeys(("rm", "unlink", "Remove-Item"), _each(How.DELETED)),
    **dict.fromkeys(("Set-Content", "Add-Content", "Out-File"), _each(How.WRITTEN, most=1)),
    "tee": _each(How.WRITTEN),
    "patch": _patch,
    "git": _git,
}
