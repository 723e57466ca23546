"""When two calls are the same call, and when they came to the same result."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.checks.stuck.tries import IDLE, aim, asks_the_same, plainly, same_aim
from backcheck.core import paths
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.shell import Command

_TIME = lazy(
    r"\d{1,4}[:_]\d\d[:_]\d\d(?:[.,_]\d{1,9})?|\b\d{1,9}(?:\.\d{1,9})? ?(?:[mµn]?s|m|sec\w{0,4})\b"
    r"|(?<=\dm)\d[\d.]{0,9}s"
)
_ID = lazy(
    r"\b(?:0x)?(?=[a-f-]{0,8}\d)[\da-f][\da-f-]{6,63}\b"  # an address, a hash or a UUID
    r"|(?i:(?:pid|seed)[ :=]{1,2}|node:)\d{1,9}"
    r"|/(?:tmp\.?\w{6,10}|pytest-\d{1,9})\b"  # a temporary folder
)
_UNFINISHED = (Status.PENDING, Status.BACKGROUND)
_CANNOT_START = (126, 127)
_SPECIAL = frozenset("*?[{~$`")  # where quotes are more than cosmetic


class Spelling:
    """A command line, less what is cosmetic: comments, labels, and how flags are ordered."""

    def __init__(self, call: Call) -> None:
        commands = effects_of(call).commands
        self.commands = [c for c in commands if c.program != "cd" and not c.does_nothing]
        self.window = sum(c.window for c in self.commands[-1:] if c.before == "|")
        acting = self.commands[: -1 if self.window else None]
        self.stages = [_stage(command, call.cwd) for command in acting]
        self.pipe = next((i for i, c in enumerate(self.commands) if c.before == "|"), len(acting))


spelling = per_step(Spelling)


def same_call(call: Call, earlier: Call) -> bool:
    if not (same_aim(call, earlier) and asks_the_same(call, earlier)):
        return False
    if _may_be_mended(call, earlier):
        return False
    if call.command == earlier.command:
        return True
    opening = earlier.output[:200]
    if earlier.exit_code in _CANNOT_START or "not found" in opening or "No such file" in opening:
        return False  # another name or a `cd` may be the cure
    this, that = spelling(call), spelling(earlier)
    return bool(this.stages) and this.stages == that.stages and not _shows_more(this, that, earlier)


def same_operation(call: Call, earlier: Call) -> bool:
    """The same program and subcommand inside any wrappers, whatever arguments follow."""

    def operation(one: Call) -> list[object]:
        return [(first.program, first.operands[:1]) for first in spelling(one).commands[:1]]

    if not same_aim(call, earlier) or _may_be_mended(call, earlier):
        return False
    return operation(call) == operation(earlier)


def same_source(call: Call, earlier: Call) -> bool:
    """Do both command lines start with the same command, whatever they pipe it into?"""
    if not same_aim(call, earlier):
        return False
    this, that = spelling(call), spelling(earlier)
    return this.stages[: this.pipe] == that.stages[: that.pipe]


def both_idle(call: Call, earlier: Call) -> bool:
    """Do both only print words of their own, or nothing?"""
    return all(aim(c) == IDLE and not spelling(c).commands for c in (call, earlier))


def same_result(call: Call, earlier: Call) -> bool:
    """Times never count as a difference, nor do the ids in a failure. Counts do."""
    if not (_is_known(call) and _is_known(earlier)):
        return False
    if call.remark == Remark.UNCHANGED:
        return earlier.status == Status.OK
    if call.output == earlier.output:
        return bool(call.output) or call.exit_code == earlier.exit_code
    same_length = call.output.count("\n") == earlier.output.count("\n")
    return same_length and _masked(call) == _masked(earlier)


def went_wrong(call: Call) -> bool:
    """CI that is still pending is an answer, whatever exit status reports it."""
    effects = effects_of(call)
    if not (effects.failed and effects.ci) or effects.ci.shows_failure:
        return effects.failed
    return "pending" not in (effects.ci.overall, *(job.state for job in effects.ci.jobs))


def _may_be_mended(call: Call, earlier: Call) -> bool:
    """Could a parameter that is not compared, such as a time limit, cure what stopped it?"""
    if call.purpose not in (Purpose.SHELL, Purpose.POLL):
        return False
    was_refused = earlier.remark == Remark.REJECTED and call.remark != Remark.REJECTED
    return was_refused or earlier.status == Status.TIMEOUT or call.background != earlier.background


def _is_known(call: Call) -> bool:
    """An image comes back as no text, and the lost part of a long output may be what is new."""
    if call.status in _UNFINISHED or (call.cut and call.status == Status.OK):
        return False
    return bool(call.output) or call.purpose == Purpose.SHELL


@per_step
def _masked(call: Call) -> str:
    effects, text = effects_of(call), call.output
    if any(command.does_nothing for command in effects.commands):
        text = " ".join(effects.flow.text.split())  # less its own labels
    text = _TIME().sub("#", text)
    return _ID().sub("#", text) if effects.failed else text


def _shows_more(this: Spelling, that: Spelling, earlier: Call) -> bool:
    """The earlier window hid something, and this is no window, the other end, or twice as wide."""
    if not (that.window and effects_of(earlier).flow.links[-1].clipped):
        return False
    same_end = this.window and this.commands[-1].program == that.commands[-1].program
    return not same_end or this.window >= 2 * that.window


def _stage(command: Command, cwd: str) -> tuple[object, ...]:
    """Its operands in order, and its flags in any."""
    directory = paths.join(cwd, command.directory)
    operands: list[str] = []
    flags: list[str] = []
    for word in command.words:
        if word == "--":  # it only says whose flags follow
            continue
        if word.startswith("--"):
            flag, _, value = word.partition("=")
            flags.append(flag)
            operands += [plainly(value, directory)] if value else []
        elif word.startswith("-"):
            flags += word[1:] if word[1:].isalpha() else [word]
        else:
            operands.append(plainly(word, directory))
    quotes = [] if _SPECIAL.isdisjoint(command.text) else [command.text.count(q) for q in "'\""]
    streams = (command.stdin, command.writes, command.appends, command.dropped)
    return directory, operands, sorted(flags), quotes, streams, command.before == "|"
