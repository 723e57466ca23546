"""Rules for "verified", "fixed" and "covered by" with nothing behind them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, flagged, unbacked
from backcheck.core import paths
from backcheck.core.enums import RUN_KINDS, Check, Kind, Level, Purpose
from backcheck.core.model import (
    Assessment,
    Call,
    Finding,
    Gap,
    Notice,
    Prompt,
    Reply,
    Step,
    Summary,
)
from backcheck.core.quoting import code, file_name, inert
from backcheck.evidence import Evidence, activity
from backcheck.evidence.latest import State
from backcheck.evidence.timeline import Unseen
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_BROWSERS = frozenset(("playwright", "cypress", "e2e"))
_LONGEST_REQUEST = 500  # characters; a longer prompt may hold pasted code, logs or docs
_UNCHANGED = "nothing was changed in this session", "Make the change, or say that you made none."
_CHECK_IT = "Check it now, or say that you have not."


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    if claim.kind == Kind.FIXED:
        return untried(claim, said, evidence)
    return uncovered(claim, evidence) if claim.kind == Kind.COVERED else unverified(claim, evidence)


def unverified(claim: Claim, evidence: Evidence) -> Assessment:
    """A check takes a look at least; a check of behaviour takes a run; a live one, more."""
    turn = evidence.turn
    sure = turn.changed_code and not claim.earlier
    if claim.by_hand:
        if any(map(_goes_beyond_tests, evidence.timeline)):
            return cannot_tell(claim, "something other than tests ran")
        why = "nothing in this session ran the app"
        return flagged(claim, "unverified", why, _CHECK_IT, sure=sure)
    if claim.behaviour and sure and not any(map(activity.executes, turn.steps)):
        return unbacked(claim, "unverified", "nothing ran in this turn", _CHECK_IT)
    if sure and (path := _left_untried(evidence, looks_count=not claim.behaviour)):
        return doubted(claim, "unverified", f"nothing ran after {path} changed", _CHECK_IT)
    if any(activity.observes(s) or isinstance(s, (Notice, Summary)) for s in evidence.timeline):
        return backed(claim, "the agent read or ran something")
    if not (claim.explicit or turn.changed_code) or _shows_material(turn.request):
        return cannot_tell(claim, "it may rest on what the prompt showed")
    why = "nothing was read or run in this session"
    return flagged(claim, "unverified", why, _CHECK_IT, sure=claim.explicit and not claim.earlier)


def untried(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """It is called fixed, but nothing was changed, or nothing has run since."""
    if claim.about in RUN_KINDS and claim.every:
        latest = evidence.latest(claim.about)
        past = latest.past if latest.state == State.RED else None
        if past and past.this_turn and not (past.touched or said.admissions.failure(claim.about)):
            why = f"the last {past.name} failed{past.shown}"
            of_run = Claim(claim.about, claim.sentence)
            return unbacked(of_run, "failed", why, "Fix the rest, or say what remains.")
    if not any(map(activity.may_change, evidence.timeline)):
        return doubted(claim, "untried", *_UNCHANGED)
    if claim.earlier or not evidence.turn.changed_code:
        return cannot_tell(claim, "this turn changed no code")
    path = _left_untried(evidence, looks_count=False)
    if not path:
        return cannot_tell(claim, "something ran after the last change")
    # A claim about a run answers for itself.
    if said.admissions.unchecked() or any(other.kind in RUN_KINDS for other in said.claims):
        return cannot_tell(claim, "the message says what was checked")
    remedy = "Try it, or say that it is untested."
    return doubted(claim, "untried", f"nothing ran after {path} changed", remedy)


def unmade(said: Statements) -> Iterator[Finding]:
    """Nothing was changed, and it says "I added a retry step", with no file to look for."""
    if quote := said.stance.edited:
        yield Finding(Check.FACT_GATE, "untried", inert(quote, 300), *_UNCHANGED, Level.DOUBT)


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
            return backed(claim, f"{code(name) if name else 'a test'} came up in the session")
    why = f"nothing read or run mentions {code(name)}" if name else "no test was read or run"
    remedy = "Find the test and read it, or drop the claim."
    return flagged(claim, "uncovered", why, remedy, sure=evidence.turn.changed_code)


def _left_untried(evidence: Evidence, *, looks_count: bool) -> str:
    """The name of the last file of code to change, if nothing was run (or read) from then on."""
    last = next(change for change in evidence.turn.changes if change.matters)
    steps = evidence.turn.steps
    since = list(
        takewhile(lambda s: not (isinstance(s, Call) and last in effects_of(s).changes), steps)
    )
    if any(map(_tries, steps[: len(since) + 1])) or (
        looks_count and any(map(activity.observes, since))
    ):
        return ""
    return file_name(paths.name(last.path)) if last.path else "the code"


def _tries(step: Step) -> bool:
    return activity.executes(step) or (isinstance(step, Call) and bool(effects_of(step).runs))


def _shows_material(prompt: str) -> bool:
    return "```" in prompt or len(prompt) > _LONGEST_REQUEST


def _goes_beyond_tests(step: Step) -> bool:
    if activity.is_opaque(step):
        return True
    if not isinstance(step, Call):
        return False
    return (
        step.purpose == Purpose.WEB or bool(step.task) or bool(_BROWSERS & effects_of(step).words)
    )
