"""How much a step could have done or shown, be it a call or a hole in the record."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core.model import Call, Gap, Notice, Step, Summary
from backcheck.evidence.timeline import Unseen


def is_opaque(step: Step) -> bool:
    return effects_of(step).opaque if isinstance(step, Call) else isinstance(step, (Gap, Unseen))


def executes(step: Step) -> bool:
    return effects_of(step).executes if isinstance(step, Call) else is_opaque(step)


def may_change(step: Step) -> bool:
    if isinstance(step, Call):
        return bool(effects_of(step).changes) or effects_of(step).executes
    return isinstance(step, (Gap, Unseen, Notice, Summary))


def observes(step: Step) -> bool:
    if not isinstance(step, Call):
        return is_opaque(step)
    return effects_of(step).reads or (effects_of(step).only_looks and bool(step.command))
