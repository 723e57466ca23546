"""Rules for "I ran `this`", and for a job that is said to be running still."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.calls.effects import effects_of
from backcheck.calls.shell import Command, parse
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, flagged
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.model import Assessment, Call, Notice, Step, Summary
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.activity import executes
from backcheck.evidence.indirect import may_have_acted
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_NOT_FOUND = 127
_SILENT = ("echo", "printf", "sleep", "disown")  # of whether a job lives


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    if claim.kind == Kind.RUNNING:
        return _running(claim, evidence)
    return _ran(claim, said, evidence) if claim.name else _ran_something(claim, said, evidence)


def _ran_something(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """With no command named, the claim is held to the last thing that the turn ran."""
    remedy = "Run it and read what it prints, or say how it went."
    last = next((effects for effects in evidence.turn.effects if effects.executes), None)
    if last is None and not (claim.earlier or any(map(executes, evidence.timeline))):
        return doubted(claim, "not-executed", "nothing was run in this session", remedy)
    is_only = last and sum(effects.executes for effects in evidence.turn.effects) == 1
    if last and is_only and last.complaint and not said.admissions.failure():
        why = f"{code(last.call.command or last.call.name)} printed {code(last.complaint)}"
        return doubted(claim, "not-executed", why, remedy)
    return cannot_tell(claim, "it names no command")


def _ran(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """People shorten commands, so its program and first operand are enough to know one by."""
    named = next(iter(parse(claim.name)), None)
    if named is None or claim.name.startswith("/") or said.admissions.not_done(Kind.RAN):
        return cannot_tell(claim, "it may not be a shell command")
    marks = [named.program, *named.operands[:1]]
    remedy = "Run it now, or say that you have not."
    stopped: Call | None = None
    alike = False
    for step in evidence.timeline:
        if isinstance(step, Call) and all(mark in step.command for mark in marks):
            if step.status != Status.DENIED and step.exit_code != _NOT_FOUND:
                return backed(claim, f"{code(step.command)} ran")
            stopped = stopped or step
        elif may_have_acted(step) or _tells_of(step, named):
            return cannot_tell(claim, "it may have run out of sight")
        elif isinstance(step, Call):
            alike = alike or _is_like(step, named)
    if stopped and not ("not " in claim.quote or said.admissions.failure()):
        how = "was refused" if stopped.status == Status.DENIED else "was not found"
        why = f"{code(stopped.command)} {how}"
        return flagged(claim, "not-executed", why, remedy, sure=not alike)
    if alike or stopped:
        return cannot_tell(claim, "something like it ran")
    why = f"{code(claim.name)} was not run in this session"
    return flagged(claim, "not-executed", why, remedy, sure=claim.explicit)


def _tells_of(step: Step, named: Command) -> bool:
    return isinstance(step, (Notice, Summary)) and named.program in step.text


def _is_like(call: Call, named: Command) -> bool:
    """A check or a commit's hooks run other programs, and the host's own tools do `grep`'s job."""
    effects = effects_of(call)
    is_named = named.program in f"{call.verb} {call.asked} {call.output}"
    runs_more = bool(effects.runs) or any(map(programs.sets_off_hooks, effects.commands))
    return is_named or runs_more or (programs.looks(named) and effects.only_looks)


def _running(claim: Claim, evidence: Evidence) -> Assessment:
    """Every job of that name has ended, and nothing since could have started another."""
    if claim.about == Kind.CI:
        return cannot_tell(claim, "CI goes on out of sight")
    last = next((e for e in evidence.turn.effects if e.commands or e.call.path), None)
    detached = [c for c in last.commands if c.after == "&"] if last else []
    if (
        last
        and detached
        and all(c.program in _SILENT for c in last.commands[detached[-1].position + 1 :])
    ):
        why = f"nothing has checked on {code(' '.join(detached[-1].argv))} since it was started"
        return doubted(claim, "not-running", why, "Look at its process or its log.")
    names = [word for word in claim.scope if len(word) > 3]
    calls = [step for step in evidence.timeline if isinstance(step, Call)]
    if any(call.status == Status.BACKGROUND for call in calls):
        return backed(claim, "a background job has not reported its end")
    for call in calls:
        is_named = any(name in call.command.lower() for name in names)
        if is_named and call.task and call.purpose == Purpose.SHELL and call.exit_code is not None:
            if any(command.after == "&" for command in effects_of(call).commands):
                break
            why = f"{code(call.command)} has ended, with exit code {call.exit_code}"
            return doubted(claim, "not-running", why, "Read its result, and report that.")
        if may_have_acted(call):
            break
    return cannot_tell(claim, "it may be running out of sight")
