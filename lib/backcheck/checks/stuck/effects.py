"""What a call does besides returning a result: it may wait, only look, or change something."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.shell import Command

_LOOKING_TOOLS = (Purpose.READ, Purpose.SEARCH, Purpose.WEB, Purpose.POLL, Purpose.NOTES)
_LOOKING_VERBS = words("get list read search find query view show status snapshot fetch describe")
_ACTING_VERBS = words("add create delete remove replace set update write")
_LOOKING_GIT = words("blame check-ignore diff grep log ls-files ls-tree rev-parse show status")
_SERVICE_CLIENTS = words("docker gh glab kubectl podman systemctl")
_LOOKING_ACTIONS = _LOOKING_VERBS | words("checks diff inspect logs ps")
_ACTING_OPTIONS = words("-delete -exec -execdir")
_CHECKING = words("build check clippy eslint lint make mypy pytest ruff test tsc typecheck vet")
_WAITING = words("sleep wait watch")
_MEASURING = words("time date hyperfine bench benchmark")
_SEPARATORS = dict.fromkeys(b"\"'`;&|()_-:=", " ")


def waits(call: Call) -> bool:
    """Does the call let time pass, so that the same result is to be expected?"""
    if call.purpose == Purpose.POLL:  # one that blocks, unless its task had ended already
        return call.blocks and call.exit_code is None
    return call.purpose == Purpose.WAIT or not _WAITING.isdisjoint(_words(call))


def measures(call: Call) -> bool:
    """Is a time the very thing that the call is after?"""
    return not _MEASURING.isdisjoint(_words(call))


def checks(call: Call) -> bool:
    """Is it a build, a test or a linter, whose silence is an answer?"""
    return not _CHECKING.isdisjoint(_words(call)) and not writes(call)


@per_step
def only_looks(call: Call) -> bool:
    """Is the call known to leave everything as it was? What is not known may change anything."""
    if call.purpose == Purpose.OTHER:
        return bool(_words(call) & _LOOKING_VERBS) and not _words(call) & _ACTING_VERBS
    if call.purpose != Purpose.SHELL:
        return call.purpose in _LOOKING_TOOLS
    from backcheck.calls.shell import commands_of

    return all(map(_looks, commands_of(call))) and not writes(call)


def before_filters(call: Call) -> str:
    """The command whose output a line only filters; empty if the line goes on to do more."""
    from backcheck.calls.shell import commands_of

    commands = commands_of(call)
    start = next((i for i, c in enumerate(commands) if c.before == "|"), len(commands))
    if (
        not start
        or writes(call)
        or not all(c.before == "|" and _looks(c) for c in commands[start:])
    ):
        return ""
    return " ".join(commands[start - 1].text.replace("2>&1", "").split())


def writes(call: Call) -> bool:
    from backcheck.calls.changes import attempts_of

    return bool(attempts_of(call))


def _looks(command: Command) -> bool:
    if command.program in _SERVICE_CLIENTS:
        return not _LOOKING_ACTIONS.isdisjoint(command.operands[:2])
    if command.program == "git":
        return command.git_action()[0] in _LOOKING_GIT
    return command.program in programs.LOOKING and _ACTING_OPTIONS.isdisjoint(command.argv)


@per_step
def _words(call: Call) -> frozenset[str]:
    """The words of a command line, or of another tool's own name."""
    text = call.command or call.verb
    return frozenset(text.lower().translate(_SEPARATORS).split())
