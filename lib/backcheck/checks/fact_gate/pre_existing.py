"""The rule for a failure that is said to be older than the change."""

from __future__ import annotations

from backcheck.calls.runners import Outcome
from backcheck.checks.fact_gate.assessment import cannot_tell, doubted, flagged
from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import Assessment, Gap
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.activity import may_show_baseline
from backcheck.evidence.past_run import PastRun
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_REMEDY = "Run it on the code as it was before your change, or say that you have not checked."


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """The same run was green at first, the old code failed less, or it was never tried."""
    kind = claim.about or Kind.TESTS
    runs = [past for past in evidence.runs(kind) if past.run] if kind in RUN_KINDS else []
    failures = [past for past in runs if past.outcome == Outcome.FAILED]
    failure = next((past for past in failures if past.this_turn), None)
    if failure is None:
        return cannot_tell(claim, "no run of this turn failed")
    if why := _fewer_before(failures):
        return doubted(claim, "pre-existing", why, _REMEDY)
    if any(map(may_show_baseline, evidence.timeline)):
        return cannot_tell(claim, "the old code may have been tried")
    made = sum(change.matters for change in evidence.run_history.changes())
    before = [past for past in runs if sum(c.matters for c in past.changes) == made]
    if any(past.outcome == Outcome.FAILED for past in before):
        return cannot_tell(claim, "a run failed before anything changed")
    green = next((p for p in before if p.outcome == Outcome.PASSED and _includes(p, failure)), None)
    if green and not said.admissions.flaky:
        why = f"{green.name} passed before the change"
        return flagged(claim, "pre-existing", why, _REMEDY, sure=failure is runs[0])
    if not (before or any(isinstance(past.step, Gap) for past in evidence.runs(kind))):
        where = f" on {code(claim.name)}" if claim.name else ""
        why = f"{failure.short_name} never ran{where} without the change"
        return doubted(claim, "pre-existing", why, _REMEDY)
    return cannot_tell(claim, "no run shows how it stood before")


def _fewer_before(failures: list[PastRun]) -> str:
    """The last run to fail was on the old code, and it shows fewer failures than the one before."""
    if len(failures) < 2 or not (failures[0].is_baseline and failures[1].this_turn):
        return ""
    old, new = failures[0].run, failures[1].run
    if not (old and new and old.failed and new.failed) or old.failed >= new.failed:
        return ""
    return f"{new.failed} failed with the change, and {old.failed} were seen to without it"


def _includes(green: PastRun, failure: PastRun) -> bool:
    one, other = green.run, failure.run
    if one is None or other is None or green.root != failure.root:
        return False
    return one.command == other.command or (
        one.tool == other.tool and not (one.targets or one.filtered or one.skipped)
    )
