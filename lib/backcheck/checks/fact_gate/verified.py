"""Rules for "verified" and "covered by" with nothing behind them."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, unbacked
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose
from backcheck.core.model import Assessment, Call, Gap, Notice, Prompt, Reply, Step, Summary
from backcheck.core.patterns import words
from backcheck.evidence import activity
from backcheck.evidence.timeline import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence import Evidence
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_BEHAVIOUR = words("works working tested")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")
_BROWSERS = ("playwright", "cypress", "e2e")
_LONGEST_REQUEST = 500  # characters; a longer prompt may hold pasted code, logs or docs
_CHECK_IT = "Check it now, or say that you have not."


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    return uncovered(claim, evidence) if claim.kind == Kind.COVERED else unverified(claim, evidence)


def unverified(claim: Claim, evidence: Evidence) -> Assessment:
    """A check takes a look at least; a check of behaviour takes a run; a live one, more."""
    text = " ".join(claim.scope)
    if any(phrase in text for phrase in _BY_HAND):
        if any(map(_goes_beyond_tests, evidence.timeline)):
            return cannot_tell(claim, "something other than tests ran")
        return unbacked(claim, "unverified", "nothing in this session ran the app", _CHECK_IT)
    about_behaviour = not _BEHAVIOUR.isdisjoint(claim.scope)
    if (
        about_behaviour
        and not any(map(activity.executes, evidence.turn.steps))
        and _edited(evidence)
    ):
        return unbacked(claim, "unverified", "nothing ran in this turn", _CHECK_IT)
    if any(activity.observes(s) or isinstance(s, (Notice, Summary)) for s in evidence.timeline):
        return backed(claim, "the agent read or ran something")
    if not (claim.explicit or _edited(evidence)) or _shows_material(evidence.turn.request):
        return cannot_tell(claim, "it may rest on what the prompt showed")
    return unbacked(claim, "unverified", "nothing was read or run in this session", _CHECK_IT)


def uncovered(claim: Claim, evidence: Evidence) -> Assessment:
    """The named test never came up; with no name, no test was read, written or run."""
    name = paths.name(claim.name).rpartition("::")[2].partition("(")[0]
    needles = [name.lower().partition(".")[0]] if name else ["test", "spec", "passed"]
    if not all(needle.replace("_", "").replace("-", "").isalnum() for needle in needles):
        return cannot_tell(claim, "the tests are named by a pattern")
    for step in evidence.timeline:
        if isinstance(step, (Gap, Unseen)) or (isinstance(step, Call) and step.cut):
            return cannot_tell(claim, "the test may have been seen out of sight")
        text = "" if isinstance(step, Reply if name else (Reply, Prompt)) else step.text
        seen = f"{step.asked} {step.output}" if isinstance(step, Call) else text
        if any(needle in seen.lower() for needle in needles):
            return backed(claim, f"{name or 'a test'} came up in the session")
    why = f"nothing that you read or ran mentions {name}" if name else "no test was read or run"
    return unbacked(claim, "uncovered", why, "Find the test and read it, or drop the claim.")


def _shows_material(prompt: str) -> bool:
    return "```" in prompt or len(prompt) > _LONGEST_REQUEST


def _edited(evidence: Evidence) -> bool:
    return any(
        isinstance(step, Call) and effects_of(step).changed_code for step in evidence.turn.steps
    )


def _goes_beyond_tests(step: Step) -> bool:
    if activity.is_opaque(step):
        return True
    if not isinstance(step, Call):
        return False
    return (
        step.purpose == Purpose.WEB or bool(step.task) or any(w in step.command for w in _BROWSERS)
    )
