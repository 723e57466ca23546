"""When two calls are the same call. This runs before every tool, so it uses str methods alone."""

from __future__ import annotations

from backcheck.core import paths
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, per_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    Stage = tuple[list[str], list[str]]  # operands in order, and flags in any

_ALIASES = {"python3": "python", "py": "python", "pip3": "pip"}
_PLAIN = dict.fromkeys(map(ord, "./-_:=,@"))
_CANNOT_START = (126, 127)
_DEFAULT_LINES = 10


class Spelling:
    """A command line, less what is cosmetic. `window` is a closing `| head` or `| tail`."""

    def __init__(self, call: Call) -> None:
        self.directory, command = _past_cd(call)
        # Further lines are often a script, where every space counts.
        line, _, self.script = command.replace("\\\n", " ").partition("\n")
        stages = [stage.split() for stage in line.replace("2>&1", "").split("|")]
        self.window = stages.pop() if len(stages) > 1 and _is_window(stages[-1]) else []
        self.stages = [_stage(stage, self.directory) for stage in stages]

    def hid_some_of(self, output: str) -> bool:
        """Half full is enough, since the host trims blank lines."""
        if not (self.window and output):
            return False
        size = self.window[-1].lstrip("-n")
        lines = int(size) if size.isdecimal() else _DEFAULT_LINES
        return "-c" in "".join(self.window) or 2 * (output.count("\n") + 1) >= lines


@per_step
def spelling(call: Call) -> Spelling:
    return Spelling(call)


@per_step
def aim(call: Call) -> tuple[str, ...]:
    """What a call is aimed at: a program and its first operand, a file, a task or an address."""
    if call.purpose != Purpose.SHELL:
        return (
            call.path,
            call.task * (call.purpose == Purpose.POLL),
            call.target * (call.purpose != Purpose.SEARCH),
        )
    directory, command = _past_cd(call)
    words = command[:400].partition("|")[0].replace("2>&1", "").split()
    operands = [word for word in words if word[0] != "-"][:2]
    return directory, *_stage(operands, directory)[0]


def same_aim(call: Call, earlier: Call) -> bool:
    return call.name == earlier.name and aim(call) == aim(earlier)


def same_source(call: Call, earlier: Call) -> bool:
    """Do both command lines start with the same command, whatever they pipe it into?"""
    if not same_aim(call, earlier):
        return False
    this, that = spelling(call), spelling(earlier)
    return (this.stages[0], this.script) == (that.stages[0], that.script)


def same_call(call: Call, earlier: Call) -> bool:
    if not same_aim(call, earlier):
        return False
    if call.purpose != Purpose.SHELL:
        return call.purpose == Purpose.POLL or call.fingerprint == earlier.fingerprint
    if call.fingerprint != earlier.fingerprint:
        return False
    opening = earlier.output[:200]
    if earlier.exit_code in _CANNOT_START or "not found" in opening or "No such file" in opening:
        return call.command == earlier.command  # another name or a `cd` may be the cure
    this, that = spelling(call), spelling(earlier)
    if this.window != that.window and that.hid_some_of(earlier.output):
        return False
    return (this.stages, this.script) == (that.stages, that.script)


def _past_cd(call: Call) -> tuple[str, str]:
    """Where a command line runs, and what is left of it after a leading `cd`."""
    command = call.command.strip()
    if command.startswith("cd "):
        target = command[3:400].partition("&&")[0].partition(";")[0].partition("\n")[0]
        rest = command[3 + len(target) :].lstrip("&; \n")
        return paths.join(call.cwd, target.strip(" \"'")), rest
    return call.cwd, command


def _is_window(words: list[str]) -> bool:
    sized = all(word[0] == "-" or word.isdecimal() for word in words[1:])
    return words[:1] in (["head"], ["tail"]) and sized and len("".join(words)) < 20


def _stage(words: list[str], directory: str) -> Stage:
    operands = [_ALIASES.get(word, word) for word in words[:1]]
    flags: list[str] = []
    for word in words[1:]:
        if word.startswith("--"):
            flag, _, value = word.partition("=")
            flags.append(flag)
            operands += [_operand(value, directory)] if value else []
        elif word.startswith("-"):
            flags += word[1:] if word[1:].isalpha() else [word]
        else:
            operands.append(_operand(word, directory))
    return operands, sorted(flags)


def _operand(word: str, directory: str) -> str:
    """Quotes are cosmetic only around a word that the shell would leave alone."""
    if word[0] == word[-1] and word[0] in "\"'" and word[1:-1].translate(_PLAIN).isalnum():
        word = word[1:-1]
    return paths.relative(word, directory).removeprefix("./").removesuffix("/")
