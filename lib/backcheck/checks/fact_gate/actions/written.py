"""The rule for a named file that is said to have been changed or generated."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.actions import shows_done
from backcheck.calls.changes import Change
from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, flagged, unbacked
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.model import Assessment, Call, Notice, Prompt, Step, Summary
from backcheck.core.patterns import words
from backcheck.core.quoting import code, file_name
from backcheck.evidence import Evidence
from backcheck.evidence.indirect import may_have_acted
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_REMEDY = "Make the change now, or say that it was not made."
_ABSENT = ("No such file", "does not exist")
_SAVING = words("commit stash checkout switch cd")  # after which a clean tree says nothing


def assess(claim: Claim, _said: Statements, evidence: Evidence) -> Assessment:
    """Every attempt failed, the file was then seen not to exist, or nothing could have made it."""
    name = paths.name(paths.join("", claim.name))
    refused: Call | None = None
    seen = False
    for step in evidence.timeline:
        if isinstance(step, Call):
            effects = effects_of(step)
            if change := next((c for c in effects.changes if _may_be(c.path, name)), None):
                return _on_change(claim, change, step, evidence)
            if why := _contradiction(step, claim.name):
                # If it was written before, it may have been looked for in another place.
                is_sure = not any(_may_be(c.path, name) for c in _changes(evidence))
                return flagged(claim, "not-written", why, _REMEDY, sure=is_sure)
            if step.purpose == Purpose.EDIT:
                tried = any(paths.name(change.path) == name for change in effects.attempts)
                refused = refused or (step if tried else None)
            seen = seen or name in step.output or name in step.command
        elif isinstance(step, Prompt) and refused:
            break
        told = isinstance(step, (Notice, Summary)) and name in step.text
        if told or (may_have_acted(step) and not (refused and _is_unrelated(step, name))):
            return cannot_tell(claim, "something that ran may have written it")
    if refused and refused.status != Status.PENDING:
        how = "was not permitted" if refused.status == Status.DENIED else "failed"
        why = f"the {file_name(refused.name)} of {file_name(name)} {how}"
        return unbacked(claim, "not-written", why, _REMEDY)
    if refused or seen or claim.earlier or not (claim.explicit or evidence.turn.changes):
        return cannot_tell(claim, "it may describe somebody else's change")
    why = f"nothing in this session wrote {file_name(name)}"
    return flagged(claim, "not-written", why, _REMEDY, sure=_is_unwritable(claim, evidence))


def _is_unwritable(claim: Claim, evidence: Evidence) -> bool:
    """Any command may write files, though a check writes no tests. A document may be a link."""
    effects = [effects_of(step) for step in evidence.timeline if isinstance(step, Call)]
    is_source = bool(paths.language(claim.name))
    is_test = is_source and paths.is_test(claim.name)
    ran = any(e.commands and not (e.only_looks or (is_test and e.runs)) for e in effects)
    may_be_link = not (is_source or claim.created) and any(e.changes for e in effects)
    return claim.explicit and not (ran or may_be_link)


def _changes(evidence: Evidence) -> Iterator[Change]:
    calls = (step for step in evidence.timeline if isinstance(step, Call))
    return (change for call in calls for change in effects_of(call).changes)


def _on_change(claim: Claim, change: Change, call: Call, evidence: Evidence) -> Assessment:
    """A script that replaces text says nothing when it finds none, but git does."""
    calls = evidence.turn.calls
    later = calls[: calls.index(call)] if call in calls and call.command else []
    is_unsaved = all(_SAVING.isdisjoint(effects_of(other).words) for other in (call, *later))
    is_clean = is_unsaved and any(shows_done(other, Kind.COMMIT) for other in later)
    if is_clean and change.matters and paths.is_within(change.path, call.cwd):
        why = f"git showed a clean tree after the command that edits {file_name(change.shown)}"
        return doubted(claim, "not-written", why, _REMEDY)
    return backed(claim, f"{file_name(call.name)} changed it")


def _contradiction(call: Call, path: str) -> str:
    if _found_missing(call, path):
        return f"{code(call.command or call.name)} found no such file"
    if call.exit_code and _was_to_write(call, paths.name(path)):
        return f"{code(call.command)} failed with exit code {call.exit_code}"
    return ""


def _was_to_write(call: Call, name: str) -> bool:
    """Was the line's last command a generator, told to put its output in this file?"""
    commands = effects_of(call).commands if name in call.command else []
    argv = commands[-1].argv if commands else []
    options = (option for option, value in zip(argv, argv[1:]) if paths.name(value) == name)
    return not {"-o", "--out", "--output", "--outfile"}.isdisjoint(options)


def _may_be(path: str, name: str) -> bool:
    """A change to no known file, or to a pattern of them, may be to this one."""
    is_vague = not path or any(mark in path for mark in "*${")
    return is_vague or paths.name(path).lower() == name.lower()


def _found_missing(call: Call, path: str) -> bool:
    if call.purpose == Purpose.READ:
        absent = call.status == Status.ERROR and any(sign in call.output for sign in _ABSENT)
        return absent and "/" in path and call.path.endswith(path)
    lines = call.output.split("\n") if effects_of(call).only_looks else []
    return "/" in path and any(path in line and _ABSENT[0] in line for line in lines)


def _is_unrelated(step: Step, name: str) -> bool:
    """After an edit failed, only a command that names the file is taken to have redone it."""
    return isinstance(step, Call) and step.purpose == Purpose.SHELL and name not in step.command
