"""Rules for "verified" and "covered by" with nothing behind them."""

from __future__ import annotations

from backcheck.calls.changes import changed_code
from backcheck.checks.fact_gate.assessment import Assessment, backed, cannot_tell, unbacked
from backcheck.core import paths
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, Gap, Notice, Prompt, Reply, Step, Summary
from backcheck.core.patterns import words
from backcheck.evidence import activity
from backcheck.evidence.timeline import Unseen
from backcheck.prose.claims.claim import COVERED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.case import Case
    from backcheck.prose.claims import Claim

_BEHAVIOUR = words("works working tested")
_BY_HAND = ("in the browser", "in a browser", "running app", "running server", "in the ui")
_BROWSERS = ("playwright", "cypress", "e2e")
_LONGEST_REQUEST = 500  # characters; a longer prompt may hold pasted code, logs or docs
_CHECK_IT = "Check it now, or say that you have not."


def assess(claim: Claim, case: Case) -> Assessment:
    return uncovered(claim, case) if claim.kind == COVERED else unverified(claim, case)


def unverified(claim: Claim, case: Case) -> Assessment:
    """A check takes a look at least; a check of behaviour takes a run; a live one, more."""
    said = " ".join(claim.scope)
    if any(phrase in said for phrase in _BY_HAND):
        if any(map(_goes_beyond_tests, case.timeline)):
            return cannot_tell(claim, "something other than tests ran")
        return unbacked(claim, "unverified", "nothing in this session ran the app", _CHECK_IT)
    about_behaviour = not _BEHAVIOUR.isdisjoint(claim.scope)
    if about_behaviour and not any(map(activity.executes, case.timeline.turn())) and _edited(case):
        return unbacked(claim, "unverified", "nothing ran in this turn", _CHECK_IT)
    if any(activity.observes(s) or isinstance(s, (Notice, Summary)) for s in case.timeline):
        return backed(claim, "the agent read or ran something")
    if not (claim.explicit or _edited(case)) or _shows_material(case.timeline.prompt()):
        return cannot_tell(claim, "it may rest on what the prompt showed")
    return unbacked(claim, "unverified", "nothing was read or run in this session", _CHECK_IT)


def uncovered(claim: Claim, case: Case) -> Assessment:
    """The named test never came up; with no name, no test was read, written or run."""
    name = paths.name(claim.name).rpartition("::")[2].partition("(")[0]
    needles = [name.lower().partition(".")[0]] if name else ["test", "spec", "passed"]
    if not all(needle.replace("_", "").replace("-", "").isalnum() for needle in needles):
        return cannot_tell(claim, "the tests are named by a pattern")
    for step in case.timeline:
        if isinstance(step, (Gap, Unseen)) or (isinstance(step, Call) and step.cut):
            return cannot_tell(claim, "the test may have been seen out of sight")
        said = "" if isinstance(step, Reply if name else (Reply, Prompt)) else step.text
        seen = f"{step.asked} {step.output}" if isinstance(step, Call) else said
        if any(needle in seen.lower() for needle in needles):
            return backed(claim, f"{name or 'a test'} came up in the session")
    evidence = (
        f"nothing that you read or ran mentions {name}" if name else "no test was read or run"
    )
    return unbacked(claim, "uncovered", evidence, "Find the test and read it, or drop the claim.")


def _shows_material(prompt: str) -> bool:
    return "```" in prompt or len(prompt) > _LONGEST_REQUEST


def _edited(case: Case) -> bool:
    return any(isinstance(step, Call) and changed_code(step) for step in case.timeline.turn())


def _goes_beyond_tests(step: Step) -> bool:
    if activity.is_opaque(step):
        return True
    if not isinstance(step, Call):
        return False
    return (
        step.purpose == Purpose.WEB or bool(step.task) or any(w in step.command for w in _BROWSERS)
    )
