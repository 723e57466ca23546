"""Results that reach the session at second hand, in someone's words or in what they pasted."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core.enums import RUN_KINDS, Kind, Purpose, Status
from backcheck.core.model import Call, Notice, Prompt, Step, per_step
from backcheck.prose.statements import Statements

_MOST_CHARS = 20_000
_RESULTS = ("pass", "clean", "succe", "ok", "fail", "error")


@per_step
def vouches_for(step: Step) -> frozenset[Kind]:
    """The kinds of claim that a prompt, a notice or another hook makes, or shows the output for."""
    said = Statements(step.text[-_MOST_CHARS:])
    if isinstance(step, Prompt) and step.human and _reports_success(said.lowered):
        return frozenset(RUN_KINDS)
    instructs = isinstance(step, Notice) and step.instructs
    kinds = set() if instructs else {claim.kind for claim in said.claims}
    kinds |= {run.kind for run in pasted_runs(step) if run.outcome == Outcome.PASSED}
    kinds -= {run.kind for run in pasted_runs(step) if run.outcome == Outcome.FAILED}
    return frozenset(kinds)


@per_step
def pasted_runs(step: Step) -> list[Run]:
    """Those whose output its text holds."""
    pasted = Call(Purpose.OTHER)
    pasted.output, pasted.status = step.text[-_MOST_CHARS:], Status.OK
    has_result = any(map(pasted.output.lower().__contains__, _RESULTS))
    return effects_of(pasted).runs if has_result and any(map(str.isdigit, pasted.output)) else []


def _reports_success(said: str) -> bool:
    """People report their own runs loosely: "ran it here, all green"."""
    did = any(phrase in f" {said}" for phrase in (" ran ", " reran ", "all green"))
    return did and any(word in said for word in ("green", "pass")) and "fail" not in said
