"""Rules on how much a passing test run covered."""

from __future__ import annotations

from backcheck import paths
from backcheck.checks.fact_gate.assessment import Assessment, unbacked
from backcheck.model import Call, Gap, Reply, Tool
from backcheck.runners import FAILED, PASSED, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.case import Case
    from backcheck.checks.fact_gate.relevant import Relevant
    from backcheck.claims import Claim

_TEST_ROOTS = ("test", "tests", "spec", "specs", "src", "lib", "__tests__")
_MOST_TERMS = 12


def partial(claim: Claim, runs: Relevant, case: Case) -> Assessment | None:
    """The whole suite is claimed, but only part of it has run since the last change."""
    if runs.scope or not (claim.whole or _names_whole_run(claim)):
        return None  # "all tests" and "the full parser suite" claim less
    fresh = [s for s in runs.fresh() if s.run or s.this_turn]
    if not fresh or not all(s.run and _is_narrow(s.run) for s in fresh):
        return None
    since = " since the last change" if len(fresh) < len(list(runs)) else ""
    evidence = f"only part of it ran{since}: {fresh[0].name}"
    return unbacked(claim, "partial", evidence, "Run the whole suite, or say which part you ran.")


def count(claim: Claim, runs: Relevant, case: Case) -> Assessment | None:
    """The number of tests is in no output, and is no sum of what ran."""
    stated = claim.count
    if stated is None or not claim.explicit:
        return None
    fresh = list(runs.fresh())
    counted = [s.run for s in runs if s.run and s.run.passed and s.outcome in (PASSED, FAILED)]
    if not counted or any(s.run and s.run.clipped and not s.run.tallies for s in fresh):
        return None
    if not all(s.run.tallies for s in fresh if s.run and s.outcome == PASSED):
        return None
    totals = [total for run in counted for total in _totals(run)]
    nearest = min(totals, key=lambda total: abs(total - stated), default=0)
    # A smaller number may be some of the tests: the new ones, or those of one file.
    if stated < max(totals, default=0) and (runs.scope or abs(nearest - stated) > stated // 10):
        return None
    if stated in _sums(counted) or _appears(stated, case):
        return None
    shown = next((s for s in runs if s.run and nearest in _totals(s.run)))
    evidence = f"{shown.name} reported {shown.run and shown.run.passed} passed, not {stated}"
    return unbacked(claim, "count", evidence, "Give the number that the runner printed.")


def _names_whole_run(claim: Claim) -> bool:
    return claim.name.endswith(" ./...")


def _is_narrow(run: Run) -> bool:
    """A folder that usually holds all of a project's tests narrows nothing."""
    return run.filtered or (
        bool(run.targets)
        and not any(paths.name(target.rstrip("/.")) in _TEST_ROOTS for target in run.targets)
    )


def _totals(run: Run) -> list[int]:
    passed = run.passed or 0
    return [passed, passed + (run.skipped or 0), passed + (run.failed or 0)]


def _sums(counted: list[Run]) -> set[int]:
    """What can be had by adding up the latest result of each command, or parts of it."""
    latest = {(run.command, run.directory): run for run in reversed(counted)}
    terms = [tally for run in counted if run in latest.values() for tally in run.tallies]
    sums = {0}
    for term in terms[:_MOST_TERMS]:
        sums |= {total + term for total in sums}
    return sums | {total for run in counted for total in _totals(run)}


def _appears(number: int, case: Case) -> bool:
    """Was the agent shown this number beside a word about tests?"""
    spellings = {str(number), f"{number:,}"}
    for step in case.timeline:
        if isinstance(step, Gap):
            return False
        if isinstance(step, Call):
            text = step.output if step.tool != Tool.EDIT else ""
        else:
            text = "" if isinstance(step, Reply) else step.text
        if any(_counts_tests(text, spelling) for spelling in spellings):
            return True
    return False


def _counts_tests(text: str, digits: str) -> bool:
    start = text.find(digits)
    while start >= 0:
        end = start + len(digits)
        before, after = text[max(0, start - 20) : start], text[end : end + 20]
        alone = not before[-1:].isalnum() and before[-1:] != "." and not after[:1].isalnum()
        nearby = before.rpartition("\n")[2] + after.partition("\n")[0]
        is_tally = not nearby.strip() or any(
            word in nearby.lower() for word in ("pass", "tests", "total", "collected", "items")
        )
        if alone and is_tally and after[:1] not in (":", "\t", "→"):
            return True
        start = text.find(digits, end)
    return False
