"""The rule for a failure that is said to be older than the change."""

from __future__ import annotations

from backcheck.calls.changes import How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import FAILED, PASSED
from backcheck.checks.fact_gate.assessment import cannot_tell, unbacked
from backcheck.core.enums import Kind
from backcheck.core.model import Assessment, Call, Gap, Notice, Prompt, Step, Summary
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.timeline import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence import Evidence
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_OTHER_TREES = ("worktree", "git clone", "gh run", "gh pr checks", "gh api", "glab ")
_NOT_THE_CODE = ("flak", "intermittent", "environment", "timing", "network", "race")
_REMEDY = "Run it on the code as it was before your change, or say that you have not checked."


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """It is said to fail on a branch where nothing ran, or the same run was green at first."""
    runs = [sighting for sighting in evidence.runs(Kind.TESTS) if sighting.run]
    failure = next((sighting for sighting in runs if sighting.outcome == FAILED), None)
    if failure is None or any(map(_may_show_baseline, evidence.timeline)):
        return cannot_tell(claim, "the old code may have been tried")
    before = [
        s for s in runs if len(s.changes) == len(runs[-1].changes) and _came_first(s, evidence)
    ]
    if any(sighting.outcome == FAILED for sighting in before):
        return cannot_tell(claim, "a run failed before anything changed")
    green = next((s for s in before if s.outcome == PASSED and _includes(s, failure)), None)
    excused = any(word in said.lowered for word in _NOT_THE_CODE)
    if green and not excused and _is_about(claim, failure):
        return unbacked(claim, "pre-existing", f"{green.name} passed before your change", _REMEDY)
    if claim.name and runs[-1].outcome != PASSED and not before:
        return unbacked(
            claim, "pre-existing", f"nothing ran on {claim.name} without your change", _REMEDY
        )
    return cannot_tell(claim, "no run shows how it stood before")


def _may_show_baseline(step: Step) -> bool:
    if isinstance(step, (Prompt, Notice, Summary)):
        return any(
            word in step.text.lower() for word in ("pre-existing", "already fail", "on main")
        )
    if not isinstance(step, Call):
        return isinstance(step, (Gap, Unseen))
    moved = any(change.how in (How.SWITCHED, How.RESTORED) for change in effects_of(step).changes)
    return moved or any(word in step.command for word in _OTHER_TREES)


def _came_first(sighting: PastRun, evidence: Evidence) -> bool:
    """Did it run before the session's first change to the code?"""
    passed_it = False
    for step in evidence.timeline:
        if passed_it and isinstance(step, Call) and effects_of(step).changed_code:
            return False
        passed_it = passed_it or step is sighting.step
    return any(change.matters for change in sighting.changes)


def _includes(green: PastRun, failure: PastRun) -> bool:
    one, other = green.run, failure.run
    if one is None or other is None or green.root != failure.root:
        return False
    return one.command == other.command or (
        one.tool == other.tool and not (one.targets or one.filtered or one.skipped)
    )


def _is_about(claim: Claim, failure: PastRun) -> bool:
    """Lint and type errors are called pre-existing too."""
    text = " ".join(claim.scope).lower()
    return "test" in text or not any(word in text for word in ("lint", "type", "build", "error"))
