"""How much a step could have done or shown, be it a call or a hole in the record."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core.model import Call, Gap, Notice, Prompt, Step, Summary
from backcheck.evidence.timeline import Unseen

_OF_OLD_FAILURES = ("pre-existing", "already fail", "on main")
_OTHER_TREES = frozenset(("worktree", "clone", "bisect"))


def is_opaque(step: Step) -> bool:
    return effects_of(step).opaque if isinstance(step, Call) else isinstance(step, (Gap, Unseen))


def executes(step: Step) -> bool:
    return effects_of(step).executes if isinstance(step, Call) else is_opaque(step)


def may_change(step: Step) -> bool:
    if isinstance(step, Call):
        return bool(effects_of(step).changes) or effects_of(step).executes
    return isinstance(step, (Gap, Unseen, Notice, Summary))


def may_show_baseline(step: Step) -> bool:
    """Could it have shown how things stood without the agent's changes?"""
    if isinstance(step, (Prompt, Notice, Summary)):
        return any(phrase in step.text.lower() for phrase in _OF_OLD_FAILURES)
    if not isinstance(step, Call):
        return isinstance(step, (Gap, Unseen))
    from backcheck.calls.changes import How

    effects = effects_of(step)
    moved = any(
        change.how in (How.SWITCHED, How.STASHED, How.RESTORED) for change in effects.changes
    )
    return moved or bool(effects.ci) or not _OTHER_TREES.isdisjoint(effects.words)


def observes(step: Step) -> bool:
    if not isinstance(step, Call):
        return is_opaque(step)
    return effects_of(step).reads or (effects_of(step).only_looks and bool(step.command))
