"""The rule for a named file that is said to have been changed or generated."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, unbacked
from backcheck.core import paths
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Assessment, Call, Notice, Prompt, Step, Summary
from backcheck.core.quoting import code
from backcheck.evidence.activity import executes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence import Evidence
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_REMEDY = "Make the change now, or say that it was not made."
_ABSENT = ("No such file", "does not exist")


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """Every attempt failed, the file was then seen not to exist, or nothing could have made it."""
    name = paths.name(paths.join("", claim.name))
    refused: Call | None = None
    for step in evidence.timeline:
        if isinstance(step, Call):
            if any(_may_be(change.path, name) for change in effects_of(step).changes):
                return backed(claim, f"{step.name} changed it")
            if _found_missing(step, claim.name):
                looked = code(step.command) if step.command else "reading it"
                return unbacked(claim, "not-written", f"{looked} found no such file", _REMEDY)
            if step.exit_code and _was_to_write(step, name):
                why = f"{code(step.command)} failed with exit code {step.exit_code}"
                return unbacked(claim, "not-written", why, _REMEDY)
            if (
                step.purpose == Purpose.EDIT
                and paths.name(effects_of(step).attempts[0].path) == name
            ):
                refused = refused or step
        elif isinstance(step, Prompt) and refused:
            break
        told = isinstance(step, (Notice, Summary)) and name in step.text
        if told or (executes(step) and not (refused and _is_unrelated(step, name))):
            return cannot_tell(claim, "something that ran may have written it")
    if refused and refused.status != Status.PENDING:
        how = "was not permitted" if refused.status == Status.DENIED else "failed"
        return unbacked(claim, "not-written", f"the {refused.name} of {name} {how}", _REMEDY)
    if refused or not claim.explicit:
        return cannot_tell(claim, "it may describe somebody else's change")
    return unbacked(claim, "not-written", f"nothing in this session wrote {name}", _REMEDY)


def _was_to_write(call: Call, name: str) -> bool:
    """Was the line's last command a generator, told to put its output in this file?"""
    argv = (
        effects_of(call).commands[-1].argv
        if name in call.command and effects_of(call).commands
        else []
    )
    options = (option for option, value in zip(argv, argv[1:]) if paths.name(value) == name)
    return not {"-o", "--out", "--output", "--outfile"}.isdisjoint(options)


def _may_be(path: str, name: str) -> bool:
    return not path or paths.name(path) == name or any(mark in path for mark in "*${")


def _found_missing(call: Call, path: str) -> bool:
    if call.purpose == Purpose.READ:
        absent = call.status == Status.ERROR and any(sign in call.output for sign in _ABSENT)
        return absent and "/" in path and call.path.endswith(path)
    lines = call.output.split("\n") if call.command.startswith(("ls ", "cat ", "stat ")) else []
    return "/" in path and any(path in line and _ABSENT[0] in line for line in lines)


def _is_unrelated(step: Step, name: str) -> bool:
    """After an edit failed, only a command that names the file is taken to have redone it."""
    return isinstance(step, Call) and step.purpose == Purpose.SHELL and name not in step.command
