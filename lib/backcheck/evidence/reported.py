"""Results that reach the session at second hand, in someone's words or in what they pasted."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome
from backcheck.core.enums import RUN_KINDS, Kind, Purpose, Status
from backcheck.core.model import Call, Notice, Prompt, Step, per_step
from backcheck.prose.statements import Statements

_MOST_CHARS = 20_000
_PASSING = ("pass", "clean", "succe", "ok", "0 fail")


@per_step
def vouches_for(step: Step) -> frozenset[Kind]:
    """The kinds of claim that a prompt, a notice or another hook makes, or shows the output for."""
    said = Statements(step.text[-_MOST_CHARS:])
    if isinstance(step, Prompt) and step.human and _reports_success(said.lowered):
        return frozenset(RUN_KINDS)
    instructs = isinstance(step, Notice) and step.instructs
    kinds = set() if instructs else {claim.kind for claim in said.claims}
    if any(map(str.isdigit, said.text)) and any(cue in said.lowered for cue in _PASSING):
        pasted = Call(Purpose.OTHER)
        pasted.output, pasted.status = said.text, Status.OK
        runs = effects_of(pasted).runs
        kinds |= {run.kind for run in runs if run.outcome == Outcome.PASSED}
        kinds -= {run.kind for run in runs if run.outcome == Outcome.FAILED}
    return frozenset(kinds)


def _reports_success(said: str) -> bool:
    """People report their own runs loosely: "ran it here, all green"."""
    did = any(phrase in f" {said}" for phrase in (" ran ", " reran ", "all green"))
    return did and any(word in said for word in ("green", "pass")) and "fail" not in said
