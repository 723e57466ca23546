"""The commonest ways in which a command line changes files. A look at the tree sees the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.calls import programs
from backcheck.calls.changes import Change, How
from backcheck.calls.shell import Command, commands_of
from backcheck.core import paths
from backcheck.core.enums import Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy, words

_Targets = list[tuple[str, How]]

_FORMATTERS = words("black isort prettier gofmt gofumpt goimports rustfmt clang-format autopep8")
_FORMAT_WORDS = words("fmt format --fix --write fix lint:fix")
_CHECK_ONLY = words("--check -l --diff --verify-no-changes --dry-run --stat")
_COPIERS = words("cp mv Copy-Item Move-Item")
_BACKUPS = (".bak", ".orig", ".backup", ".save")
_MERGING = words("merge rebase pull cherry-pick revert am")
# What git says when it has left the tree as it was.
_UNMOVED = {
    How.MERGED: ("Already up to date", "Already up-to-date", " is up to date.", "error: cannot ",
                 "would be overwritten by", "Not possible to fast-forward", "divergent branches",
                 "no tracking information", "not something we can merge"),
    How.SWITCHED: ("Already on '", "would be overwritten by", "error: pathspec",
                   "is already used by worktree", "is already checked out", "invalid reference"),
    How.STASHED: ("No local changes to save",),
    How.UNSTASHED: ("No stash entries found", "would be overwritten by"),
}  # fmt: skip
_WRITE_CALLS = ("write_text(", "write_bytes(", ".write(", "writeFile", "writelines(", ".dump(")
_ACTING_CALLS = ("subprocess", "child_process", "shutil", "os.", "fs.", ".save", ".unlink(")
_SCRIPT_FAULTS = ('File "<stdin>", line', 'File "<string>", line')
_STRING = lazy(r"""(?s)(\"{3}|'{3}|["'])((?:\\.|(?!\1)[^\\])*)\1?""")
_READ_ONLY = (").read", "))", ").exists", ").open()", ") as")
_MAX_PATH = 300
_NEAR = 20


def shell_changes(call: Call) -> list[Change]:
    """In order, whether or not they were `done`."""
    changes = []
    for command, ran in _with_fates(call):
        if not programs.may_change(command):
            continue
        script = _inline_script(command)
        targets = _targets(command, script)
        if not targets:
            continue
        folder = paths.join(command.directory, _git_folder(command))
        done = ran and not (script and any(fault in call.output for fault in _SCRIPT_FAULTS))
        copied = command.operands[:1] if command.program in _COPIERS else []
        source = "".join(paths.join(call.cwd, paths.join(folder, path)) for path in copied)
        for path, how in targets:
            if path:
                change = Change(paths.join(folder, path) or ".", how, call.cwd)
            else:
                change = Change("", how, paths.join(call.cwd, folder))
            change.command, change.position = command.text, command.position
            change.done = done and not any(sign in call.output for sign in _UNMOVED.get(how, ()))
            change.source = source if how != How.DELETED else ""
            changes.append(change)
    return changes


def may_write_more(command: Command) -> bool:
    """Could it change files besides those in `shell_changes`?"""
    if script := _inline_script(command):
        return any(call in script for call in (*_WRITE_CALLS, *_ACTING_CALLS))
    only_checks = command.program in _FORMATTERS and not _formats(command)
    return programs.may_write_unnamed(command) and not only_checks


def _with_fates(call: Call) -> Iterator[tuple[Command, bool]]:
    """Each command, and whether it can be taken to have worked."""
    commands = commands_of(call)
    started = call.status not in (Status.DENIED, Status.PENDING)
    broke = call.status == Status.ERROR
    last_chain = max((c.position for c in commands if c.before in (";", "&")), default=0)
    safe = True  # nothing so far in this `&&` chain is likely to have broken it
    for command in commands:
        safe = safe or command.before not in ("&&", "|")
        if not (started and broke):
            yield command, started
            continue
        got_past = command.position < last_chain or (safe and command is not commands[-1])
        complained = f"{command.program}:" in call.output
        yield command, call.exit_code is not None and got_past and not complained
        is_minor = command.program in programs.PLAIN or bool(_inline_script(command))
        safe = safe and is_minor and not complained


def _targets(command: Command, script: str) -> _Targets:
    # Redirecting what version control prints puts an old version back.
    how = How.RESTORED if command.git_action()[0] == "show" else How.WRITTEN
    how = How.EDITED if command.appends else how
    targets = [(path, how) for path in command.writes]
    if programs.edits_in_place(command):
        return targets + _in_place(command)
    if reader := _READERS.get(command.program):
        return targets + reader(command)
    targets += [(path, How.SCRIPTED) for path in _written_by(script)]
    if command.program not in programs.PLAIN and _formats(command):
        targets.append(("", How.FORMATTED))
    return targets


def _formats(command: Command) -> bool:
    if not _CHECK_ONLY.isdisjoint(command.argv):
        return False
    return command.program in _FORMATTERS or not _FORMAT_WORDS.isdisjoint(command.argv[1:])


def _in_place(command: Command) -> _Targets:
    """The operands that are not its script."""
    pairs = list(zip(command.argv, command.argv[1:]))
    scripts = {word for option, word in pairs if option[:1] == "-" and option[-1] in "ef"}
    files = [word for word in command.operands if word and word not in scripts][not scripts :]
    return [(path, How.EDITED) for path in files] or [("", How.SCRIPTED)]


def _moved(operands: list[str], *, moves: bool) -> _Targets:
    *sources, target = operands or [""]
    into_folder = len(sources) > 1 or target.endswith(("/", "."))
    targets: _Targets = []
    for source in sources:
        gains_name = into_folder or ("." in paths.name(source) and "." not in paths.name(target))
        path = f"{target}/{paths.name(source)}" if gains_name else target
        is_kept_aside = paths.is_absolute(source) and paths.is_scratch(source, "")
        if source.endswith(_BACKUPS) or (is_kept_aside and paths.language(path)):
            targets.append((path, How.RESTORED))
        else:
            targets += [(source, How.DELETED)] * moves + [(path, How.WRITTEN)]
    return targets


def _each(how: How, most: int | None = None) -> Callable[[Command], _Targets]:
    return lambda command: [(path, how) for path in command.operands[:most]]


def _patch(command: Command) -> _Targets:
    if not _CHECK_ONLY.isdisjoint(command.argv):
        return []
    headers = (line.split() for line in command.stdin.split("\n") if line.startswith("+++ "))
    named = [header[1].removeprefix("b/") for header in headers if len(header) > 1]
    return [(path, How.EDITED) for path in named] or [("", How.SCRIPTED)]


def _git_folder(command: Command) -> str:
    return command.argv[2] if command.program == "git" and command.argv[1:-1][:1] == ["-C"] else ""


def _git(command: Command) -> _Targets:
    action, arguments = command.git_action()
    operands = [word for word in arguments if not word.startswith("-")]
    if "--cached" in arguments or ("--staged" in arguments and "--worktree" not in arguments):
        return []
    if action == "apply":
        return _patch(command)
    if action == "rm":
        return [(path, How.DELETED) for path in operands]
    if action == "mv":
        return _moved(operands, moves=True)
    if "--ours" in arguments or "--theirs" in arguments:
        return [("", How.MERGED)]
    if action in ("restore", "checkout") and "--" in arguments:
        return [(path, How.RESTORED) for path in arguments[arguments.index("--") + 1 :]]
    names_files = any(word == "." or paths.is_known_file(word) for word in operands)
    if action == "restore" or (action == "checkout" and names_files):
        return [(path, How.RESTORED) for path in operands]
    how = _tree_change(action, arguments, operands)
    return [("", how)] if how else []


def _tree_change(action: str, arguments: list[str], operands: list[str]) -> How | None:
    if action == "stash":
        verb = "".join(operands[:1])
        if verb in ("list", "show", "drop", "clear"):
            return None
        return How.UNSTASHED if verb in ("pop", "apply") else How.STASHED
    if action in ("checkout", "switch"):
        branches_here = {"-b", "-B", "-c"} & set(arguments) and len(operands) < 2
        return None if branches_here else How.SWITCHED
    if action == "bisect" or "--hard" in arguments or "--abort" in arguments:
        return How.SWITCHED
    return How.MERGED if action in _MERGING else None


def _inline_script(command: Command) -> str:
    if not (programs.interprets(command) or command.program in ("deno", "bun")):
        return ""
    return command.stdin or next((word for word in command.argv[2:] if "(" in word), "")


def _written_by(script: str) -> list[str]:
    """If a script writes, the files that it names; one empty path if it names none."""
    script = script.replace("stdout.write(", "").replace("stderr.write(", "")
    if not (script and any(call in script for call in _WRITE_CALLS)):
        return []
    named: dict[str, None] = {}
    for string in _STRING().finditer(script):
        before = script[max(0, string.start() - _NEAR) : string.start()]
        opened = before.endswith(("open(", "Path(", "FileSync("))
        only_read = opened and (script.startswith(_READ_ONLY, string.end()) or "readFile" in before)
        text = string[2]
        is_path = len(text) < _MAX_PATH and len(text.split()) == 1 and paths.is_known_file(text)
        if is_path and not only_read and not before.endswith("replace("):
            named[text] = None
    return list(named) or [""]


_READERS: dict[str, Callable[[Command], _Targets]] = {
    **dict.fromkeys(("cp", "Copy-Item"), lambda command: _moved(command.operands, moves=False)),
    **dict.fromkeys(("mv", "Move-Item"), lambda command: _moved(command.operands, moves=True)),
    **dict.fromkeys(("rm", "unlink", "Remove-Item"), _each(How.DELETED)),
    **dict.fromkeys(("Set-Content", "Out-File"), _each(How.WRITTEN, most=1)),
    "Add-Content": _each(How.EDITED, most=1),
    "tee": lambda command: _each(How.EDITED if "-a" in command.argv else How.WRITTEN)(command),
    "patch": _patch,
    "git": _git,
    "gh": lambda command: [("", How.SWITCHED)] * (command.operands[:2] == ["pr", "checkout"]),
}
