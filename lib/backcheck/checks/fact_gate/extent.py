"""Rules on how much a passing test run covered."""

from __future__ import annotations

from backcheck import paths
from backcheck.checks.fact_gate.assessment import Assessment, unbacked
from backcheck.model import Call, Gap, Reply, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.case import Case
    from backcheck.checks.fact_gate.relevant import Relevant
    from backcheck.claims import Claim
    from backcheck.evidence.trail import Sighting
    from backcheck.runners import Run

_TEST_ROOTS = ("test", "tests", "spec", "specs", "src", "lib", "__tests__")
_MOST_TERMS = 12
_FEW = 20  # below this, a number close to a total is as likely to count something else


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
    counted = [s for s in runs if s.run and s.run.passed] if stated and claim.explicit else []
    fresh = list(runs.fresh())
    if stated is None or not counted or any(s.run and not s.run.tallies for s in fresh):
        return None
    nearest = min(counted, key=lambda sighting: abs(_passed(sighting) - stated))
    is_near = abs(_passed(nearest) - stated) <= max(2, stated // 10)
    is_most = stated > max(map(_passed, counted))
    if is_most:  # unless some of the tests ran out of sight, nothing holds that many
        doubtful = not is_near and any(s.run is None or s.run.clipped for s in fresh)
    else:  # it may be some of the tests: the new ones, or those of one file
        doubtful = bool(runs.scope) or not is_near or stated < _FEW
    terms = [s for s in counted if runs.mentions(s)] or counted
    terms = [s for s in terms if not (is_most and _is_part_of_another(s, counted))]
    if doubtful or stated in _sums(terms) or _appears(stated, case):
        return None
    evidence = f"{nearest.name} reported {_passed(nearest)} passed, not {stated}"
    return unbacked(claim, "count", evidence, "Give the number that the runner printed.")


def _passed(sighting: Sighting) -> int:
    return (sighting.run and sighting.run.passed) or 0


def _is_part_of_another(sighting: Sighting, others: list[Sighting]) -> bool:
    """Adding a run to a wider one would count its tests twice."""
    run = sighting.run
    return run is not None and any(
        (wider := other.run) is not None
        and (wider.tool, other.root) == (run.tool, sighting.root)
        and (run.targets or run.filtered)
        and not wider.filtered
        and wider.targets != run.targets
        and all(target.startswith(wider.targets or "") for target in run.targets)
        for other in others
    )


def _names_whole_run(claim: Claim) -> bool:
    return claim.name.endswith(" ./...")


def _is_narrow(run: Run) -> bool:
    """A folder that usually holds all of a project's tests narrows nothing."""
    return run.filtered or (
        bool(run.targets)
        and not any(paths.name(target.rstrip("/.")) in _TEST_ROOTS for target in run.targets)
    )


def _sums(counted: list[Sighting]) -> set[int]:
    """What can be had by adding up the latest result of each command, or parts of it."""
    runs = [(sighting.root, sighting.run) for sighting in counted if sighting.run]
    latest = {
        (root, run.tool, run.targets, run.filtered and run.command): run
        for root, run in reversed(runs)
    }
    wrapped = {run.command: run for _, run in reversed(runs) if run.tool not in run.command}
    kept = [run for _, run in runs if run in latest.values() or run in wrapped.values()]
    sums = {0}
    for term in [tally for run in kept for tally in run.tallies][:_MOST_TERMS]:
        sums |= {total + term for total in sums}
    for _, run in runs:
        sums |= {(run.passed or 0) + (more or 0) for more in (0, run.skipped, run.failed)}
    return sums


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
