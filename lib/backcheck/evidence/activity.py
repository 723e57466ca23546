"""How much a step could have done or shown."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Gap, Step
from backcheck.evidence.timeline import Unseen

_PLAIN = programs.PLAIN | {"git", "perl"}  # `changes` reads what these two do


def is_opaque(step: Step) -> bool:
    """Could it have done things that its record does not show, other than by a known check?"""
    if not isinstance(step, Call):
        return isinstance(step, (Gap, Unseen))
    if step.status == Status.DENIED:
        return False
    return step.purpose in (Purpose.OTHER, Purpose.AGENT) or bool(_other_programs(step))


def executes(step: Step) -> bool:
    """Did it run anything, as opposed to reading and editing?"""
    if not isinstance(step, Call) or step.purpose != Purpose.SHELL:
        return is_opaque(step) or (
            isinstance(step, Call) and step.purpose in (Purpose.WEB, Purpose.POLL)
        )
    ran = step.status != Status.DENIED
    return ran and any(command.program not in _PLAIN for command in commands_of(step))


def observes(step: Step) -> bool:
    """Could the agent have learned anything about the project from it?"""
    if not isinstance(step, Call):
        return is_opaque(step)
    return step.purpose not in (Purpose.EDIT, Purpose.NOTES) and step.status != Status.DENIED


def _other_programs(call: Call) -> list[Command]:
    unknown = [command for command in commands_of(call) if command.program not in _PLAIN]
    if not unknown:
        return []
    from backcheck.calls import runners

    checks = {run.command for run in runners.runs_of(call)}
    return [command for command in unknown if command.text not in checks]
