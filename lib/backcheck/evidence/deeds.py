"""What the record shows of a named command, a named file, and a commit's hash or a link."""

from __future__ import annotations

import re

from backcheck.calls import programs
from backcheck.calls.effects import effects_of
from backcheck.calls.shell import Command, parse
from backcheck.core import paths
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import PREFIX, Call, History, Notice, Reply, Step, Summary
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name
from backcheck.evidence.blind_spots import is_hole, may_have_acted, may_have_edited
from backcheck.evidence.shipments import Deed, Fate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence.observed import Observed

_ABSENT = ("No such file", "does not exist")
_NUMBER = lazy(r"/(?:pull|merge_requests|runs)/(\d{1,20})")
_SHORT = 5  # digits, up to which a number also turns up by chance
_NAMING = r"(?:(?:pulls?|requests|runs)/|[#!]|\b(?:pr|mr|run)[ =-](?:\w+ )?|(?:number|id)\W{1,5})"
_OUT_OF_SIGHT = Deed(Fate.UNKNOWN, "it may have happened out of sight")


def command_run(line: str, timeline: History) -> Deed:
    """People shorten commands, so its program and first operand are enough to know one by."""
    named = next(iter(parse(line)), None)
    if named is None or line.startswith("/"):
        return Deed(Fate.UNKNOWN, "it may not be a shell command")
    deed = Deed(Fate.NOT_TRIED, f"{code(line)} was not run in this session")
    marks = [named.program, *named.operands[:1]]
    for step in timeline:
        if not (isinstance(step, Call) and all(map(step.command.__contains__, marks))):
            if may_have_acted(step) or _may_include(step, named):
                return _OUT_OF_SIGHT
        elif step.status == Status.DENIED:
            deed = Deed(Fate.FAILED, f"{code(step.command)} was refused", step)
        else:
            return Deed(Fate.DONE, f"{code(step.command)} ran", step)
    return deed


def _may_include(step: Step, named: Command) -> bool:
    """A check or a commit's hooks run other programs, and the host's own tools do `grep`'s job."""
    if not isinstance(step, Call):
        return _tells_of(step, named.program)
    effects = effects_of(step)
    is_named = named.program in f"{step.verb} {step.asked} {step.output}"
    runs_more = bool(effects.runs) or any(map(programs.sets_off_hooks, effects.commands))
    return is_named or runs_more or (programs.looks(named) and effects.only_looks)


def file_written(path: str, timeline: History) -> Deed:
    """Every edit of the file failed, it was then seen not to exist, or nothing could write it."""
    name = paths.name(paths.join("", path))
    missing = refused = None
    hidden = False
    for step in timeline:
        if isinstance(step, Call):
            tried = [c for c in effects_of(step).attempts if _may_be(c.path, name)]
            if any(change.done for change in tried):
                return Deed(Fate.DONE, f"{file_name(step.name)} changed it", step)
            if not (hidden or missing) and _found_missing(step, path):
                missing = step
            if not (hidden or refused) and tried and step.purpose == Purpose.EDIT:
                refused = step
        hidden = hidden or _may_write(step, name) or _tells_of(step, name)
    if missing:
        why = f"{code(missing.command or missing.name)} found no such file"
        return Deed(Fate.FAILED, why, missing)
    if refused and not is_hole(refused):
        return Deed(
            Fate.FAILED, f"the {file_name(refused.name)} of {file_name(name)} failed", refused
        )
    if hidden:
        return _OUT_OF_SIGHT
    return Deed(Fate.NOT_TRIED, f"nothing in this session wrote {file_name(name)}")


def as_observed(deed: Deed, path: str, timeline: History, observed: Observed) -> Deed:
    """A `sed` that matched nothing has not changed its file, if no other step could have."""
    step, name = deed.step, paths.name(path)
    if not (deed.fate == Fate.DONE and isinstance(step, Call) and observed.saw(step)):
        return deed
    others = (other for other in timeline if other is not step)
    if any(_may_write(other, name) or _edits(other, name) for other in others):
        return deed
    is_alone = len(effects_of(step).changes) == 1 and step in observed.steps
    if is_alone and observed.is_unchanged(paths.join(step.cwd, path)):
        return Deed(Fate.FAILED, f"{file_name(name)} is the same as before this turn", step)
    return deed


def _edits(step: Step, name: str) -> bool:
    return isinstance(step, Call) and any(_may_be(c.path, name) for c in effects_of(step).changes)


def _may_write(step: Step, name: str) -> bool:
    """A copy may write a whole folder, and a check a report, though no source."""
    if not (isinstance(step, Call) and step.command):
        return may_have_edited(step)
    effects = effects_of(step)
    is_check = effects.runs and not effects.other_writers
    return not (effects.only_looks or (is_check and paths.language(name)))


def _may_be(path: str, name: str) -> bool:
    """A change to no known file, or to a pattern of them, may be to this one."""
    is_vague = not path or any(mark in path for mark in "*${")
    return is_vague or paths.name(path).lower() == name.lower()


def _found_missing(call: Call, path: str) -> bool:
    """A bare name may have been looked for in the wrong folder."""
    if "/" not in path or not effects_of(call).only_looks:
        return False
    if call.purpose == Purpose.READ:
        is_absent = call.status == Status.ERROR and any(sign in call.output for sign in _ABSENT)
        return is_absent and call.path.endswith(path)
    return any(path in line and _ABSENT[0] in line for line in call.output.split("\n"))


def _tells_of(step: Step, name: str) -> bool:
    if isinstance(step, Call):
        return bool(step.command) and name in step.command + step.output
    return isinstance(step, (Notice, Summary)) and name in step.text


def identifier_shown(name: str, timeline: History) -> Deed:
    """The agent's own earlier words do not count, nor does our quoting them."""
    link = _NUMBER().search(name)
    key = link[1] if link else name[:7].lower()
    # A link is often built from a number that a command was given, or printed.
    is_short = link and len(key) <= _SHORT
    pattern = rf"(?im){_NAMING}{key}\b|^{key}(?:\t|$)" if is_short else re.escape(key)
    deed = Deed(Fate.NOT_TRIED, f"{code(name)} is in none of the session's output")
    for step in timeline:
        if any(key in text and re.search(pattern, text) for text in _texts(step)):
            return Deed(Fate.DONE, f"{code(name)} appears in the session", step)
        if is_hole(step) or (isinstance(step, Call) and step.cut):
            deed = _OUT_OF_SIGHT
    return deed


def _texts(step: Step) -> list[str]:
    if isinstance(step, Call):
        return [step.output, step.asked]
    if isinstance(step, Reply) or PREFIX in step.text[:200]:
        return []
    return [step.text, step.output] if isinstance(step, Notice) else [step.text]
