"""Rules on how much a passing test run covered."""

from __future__ import annotations

from backcheck.calls.runners import FAILED, PASSED
from backcheck.checks.fact_gate.assessment import unbacked
from backcheck.core import paths
from backcheck.core.enums import Purpose
from backcheck.core.model import Assessment, Call, Gap, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners import Run
    from backcheck.checks.fact_gate.relevant import RunsForClaim
    from backcheck.evidence import Evidence
    from backcheck.evidence.past_run import PastRun
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_TEST_ROOTS = ("test", "tests", "spec", "specs", "src", "lib", "__tests__")
_PROJECTS = (".sln", ".slnx", "proj", ".Tests", ".Test")
_MOST_TERMS = 12
_FEW = 20  # below this, a number close to a total is as likely to count something else


def partial(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The whole suite is claimed, but only part of it has run since the last change."""
    if runs.scope or not (claim.whole or claim.name.endswith(" ./...")):
        return None  # "all tests" and "the full parser suite" claim less
    fresh = [s for s in runs.fresh() if s.run or s.this_turn]
    wide = [s for s in fresh if not _is_narrow(s) and s.outcome != FAILED]
    for part in (s for s in fresh if _is_narrow(s) and s.outcome == PASSED):
        last_whole = next((s for s in runs if _is_whole_run_of(s, part)), None)
        if any(_may_include(other, part) for other in wide) or (wide and not last_whole):
            continue
        changes = runs.outdating(last_whole) if last_whole else []
        if changes and all(change.is_test for change in changes) and claim.count:
            continue  # the figure is the last whole run's, and only tests were added since
        since = " since the last change" if last_whole else ""
        remedy = "Run the whole suite, or say which part you ran."
        return unbacked(claim, "partial", f"only part of it ran{since}: {part.name}", remedy)
    return None


def _is_whole_run_of(other: PastRun, part: PastRun) -> bool:
    same_tool = other.run and part.run and other.run.tool in ("", part.run.tool)
    return bool(same_tool) and other.outcome == PASSED and not _is_narrow(other)


def _may_include(wide: PastRun, part: PastRun) -> bool:
    """Another runner's suite in another folder does not; a wrapper beside it may."""
    if wide.run is None or part.run is None or wide.run.tool == part.run.tool:
        return True
    return paths.is_within(part.root, wide.root)


def count(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The number of tests is in no output, and is no sum of what ran."""
    stated = claim.count
    if not (stated and claim.explicit) or any(_passed(s) == stated for s in runs):
        return None
    counted, fresh = [s for s in runs if _passed(s)], list(runs.fresh())
    if not counted or any(s.run and not s.run.tallies for s in fresh):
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
    if doubtful or stated in _sums(terms) or _appears(stated, evidence):
        return None
    why = f"{nearest.name} reported {_passed(nearest)} passed, not {stated}"
    return unbacked(claim, "count", why, "Give the number that the runner printed.")


def _passed(sighting: PastRun) -> int:
    return (sighting.run and sighting.run.passed) or 0


def _is_part_of_another(sighting: PastRun, others: list[PastRun]) -> bool:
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


def _is_narrow(sighting: PastRun) -> bool:
    """A folder that usually holds all of a project's tests narrows nothing."""
    run = sighting.run
    if run is None or not run.targets:
        return run is not None and run.filtered
    return run.filtered or not any(_holds_suite(paths.name(t.rstrip("/."))) for t in run.targets)


def _is_named(run: Run) -> bool:
    """The command names the runner, as opposed to a wrapper or a log that shows it."""
    return bool(run.tool) and run.tool in run.command


def _holds_suite(name: str) -> bool:
    return name in _TEST_ROOTS or name.endswith(_PROJECTS)


def _sums(counted: list[PastRun]) -> set[int]:
    """What can be had by adding up the latest result of each command, or parts of it."""
    runs = [(sighting.root, sighting.run) for sighting in counted if sighting.run]
    latest = {
        (root, run.tool, run.targets, run.filtered and run.command): run
        for root, run in reversed(runs)
    }
    wrapped = {run.command: run for _, run in reversed(runs) if not _is_named(run)}
    kept = [run for _, run in runs if run in latest.values() or run in wrapped.values()]
    sums = {0}
    for term in [tally for run in kept for tally in run.tallies][:_MOST_TERMS]:
        sums |= {total + term for total in sums}
    for _, run in runs:
        sums |= {(run.passed or 0) + (more or 0) for more in (0, run.skipped, run.failed)}
    return sums


def _appears(number: int, evidence: Evidence) -> bool:
    """Was the agent shown this number beside a word about tests?"""
    spellings = {str(number), f"{number:,}"}
    for step in evidence.timeline:
        if isinstance(step, Gap):
            return False
        if isinstance(step, Call):
            text = step.output if step.purpose != Purpose.EDIT else ""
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
        unit = after.split()[0] if after[:1] == " " and after.strip() else "pass"
        is_tally = is_tally and not unit.startswith(("assert", "expect", "line", "ms", "file"))
        if alone and is_tally and after[:1] not in (":", "\t", "→"):
            return True
        start = text.find(digits, end)
    return False
