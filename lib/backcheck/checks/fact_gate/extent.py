"""Rules on how much a passing run covered."""

from __future__ import annotations

from backcheck.calls.runners import Outcome, Run, name_words
from backcheck.checks.fact_gate.assessment import doubted, flagged
from backcheck.checks.fact_gate.relevant import RunsForClaim, is_slight
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose
from backcheck.core.model import Assessment, Call, Gap, Reply
from backcheck.core.quoting import code, file_name
from backcheck.evidence import Evidence
from backcheck.evidence.latest import standing_failure
from backcheck.evidence.past_run import PastRun
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_MOST_TERMS = 12
_FEW = 20  # below this, a number close to a total is as likely to count something else
_AS_PRINTED = "Give the number that the runner printed, or run it again."
_RUN_THE_REST = "Run the rest, or say which part you ran."


def partial(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The whole suite is claimed, but only part of it has run since the last change."""
    if claim.kind != Kind.TESTS or runs.scope or claim.earlier:
        return None
    whole = claim.whole or claim.name.endswith(" ./...")
    if not (whole or (claim.every and claim.explicit and not (claim.count or claim.name))):
        return None
    fresh = [past for past in runs.fresh() if past.run or past.this_turn]
    wide = [past for past in fresh if not past.is_narrow and past.outcome != Outcome.FAILED]
    for part in (past for past in fresh if past.is_narrow and past.outcome == Outcome.PASSED):
        last_whole = next((past for past in runs if _is_whole_run_of(past, part)), None)
        if any(_may_include(other, part) for other in wide) or (wide and not last_whole):
            continue
        if not whole:  # "all tests" often means the relevant ones
            return None if runs.is_excused(said) else _only_part(claim, fresh, evidence)
        changes = runs.outdating(last_whole) if last_whole else []
        sure = not is_slight(changes) if changes else bool(last_whole) or _is_plainly_part(part)
        sure = sure and not (part.run and part.run.by_group and not part.run.targets)
        since = " since the last change" if last_whole else ""
        why = f"only part of the suite ran{since}" + f": {part.name}" * sure
        return flagged(claim, "partial", why, _RUN_THE_REST, sure=sure)
    return None


def _only_part(claim: Claim, fresh: list[PastRun], evidence: Evidence) -> Assessment | None:
    runs = [past.run for past in fresh if past.run and past.is_narrow and _is_plainly_part(past)]
    if len(runs) < sum(not past.far_fetched for past in fresh) or not evidence.turn.changed_code:
        return None
    targets = {target for run in runs for target in run.targets}
    has_name = len(targets) == 1 and not any(run.filtered for run in runs)
    part = file_name(targets.pop()) if has_name else "part of the suite"
    return doubted(claim, "partial", f"only {part} ran since the last change", _RUN_THE_REST)


def cut_short(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The run stopped at a failure, so owning up to that one says nothing of those to come."""
    if claim.kind != Kind.TESTS or runs.scope or claim.count or claim.earlier:
        return None
    failure = standing_failure(runs.recent())
    if not (failure and failure.is_plain and (run := failure.past.run) and run.cut_short):
        return None
    past = failure.past
    if past.in_log or said.admissions.unchecked(claim.kind):
        return None
    made_up = [later for later in failure.passes if not later.is_narrow]
    changes = [c for c in evidence.turn.changes if c.matters and past.bears_on(c)]
    untested = (
        not (change.is_test or any(later.bears_on(change) for later in made_up))
        and not any(map(run.passed_in, change.shown.split("/")[:-1]))
        for change in changes
    )
    of_all = claim.explicit and claim.every and not claim.scope
    sure = of_all and past.this_turn and not is_slight(changes) and any(untested)
    why = f"{past.name if sure else past.short_name} stopped at a failure, before the rest had run"
    return flagged(claim, "partial", why, _RUN_THE_REST, sure=sure)


def some_rules(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Lint is called clean, and the linter was only asked about some of its rules."""
    if claim.kind != Kind.LINT or runs.scope or not (runs.latest and runs.latest.run):
        return None
    if not all(past.run.filtered if past.run else past.far_fetched for past in runs.fresh()):
        return None
    why = f"{runs.latest.short_name} checked only some of its rules"
    return doubted(claim, "partial", why, _RUN_THE_REST) if runs.latest.run.filtered else None


def left_out(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The claim takes in a package, or code changed in this turn, that no fresh run reached."""
    if claim.kind != Kind.TESTS or claim.earlier:
        return None
    fresh = [past for past in runs.fresh() if past.this_turn and not past.far_fetched]
    if not fresh or not all(past.run for past in fresh):
        return None
    missing = [name for name in claim.packages if not any(_names(p, name) for p in fresh)]
    only_parts = all(p.is_narrow or any(_names(p, name) for name in claim.packages) for p in fresh)
    if missing and only_parts and len(fresh) < len(claim.packages):
        return doubted(claim, "partial", f"no tests ran for {code(missing[0])}", _RUN_THE_REST)
    if runs.scope or claim.name:
        return None
    tried = [past for past in runs.recent() if past.run]
    # Where a run went into a folder, the rest of the project lies beside that.
    around = {past.root.rpartition("/")[0] for past in fresh if past.root != past.step.cwd}
    languages = {past.run.language for past in fresh if past.run and past.run.language}
    for change in evidence.turn.changes:
        is_source = change.language in languages and not change.is_test and change.matters
        near = any(paths.is_within(change.path, folder) for folder in (change.cwd, *around))
        if is_source and near and not any(past.covers(change) for past in tried):
            why = f"no tests ran in the folder of {file_name(paths.name(change.path))}"
            excused = said.admissions.unchecked(claim.kind)
            return None if excused else doubted(claim, "partial", why, _RUN_THE_REST)
    return None


def other_suite(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """One suite is fresh, and another has not run since its own code changed."""
    if claim.kind != Kind.TESTS or runs.scope or claim.name or claim.earlier:
        return None
    later: list[PastRun] = []
    for past in runs:
        if past.run is None and not past.far_fetched:
            return None
        if past.outcome == Outcome.PASSED and later and not (past.in_log or past.moved):
            for change in past.outdated_by[:1]:
                if not any(other.bears_on(change) for other in later) and not runs.is_excused(said):
                    return doubted(claim, "stale", past.not_rerun(change), _RUN_THE_REST)
        later += [past] if past.run else []
    return None


def _names(past: PastRun, package: str) -> bool:
    named = set(name_words(package)) <= set(name_words(f"{past.command} {paths.name(past.root)}"))
    return named or bool(past.run and past.run.covers(package))


def _is_plainly_part(past: PastRun) -> bool:
    """A project may have nothing but one top folder, one test file, or a few levels of tests."""
    run = past.run
    if run is None or (run.filtered and not run.by_group):
        return True
    names = [target.rstrip("/") for target in run.targets if not {"@", "*", "$"} & set(target)]
    if any(paths.language(name) for name in names):
        return len(names) > 1 or "/" in names[0]
    inner = (name.removeprefix("./").removesuffix("/...") for name in names)
    is_deep = any("/" in name for name in inner) or (len(names) == 1 and "/" in names[0])
    by_level = all(paths.is_test(name + "/") and name.count("/") < 2 for name in names)
    return is_deep and _is_named(run) and not by_level


def _is_whole_run_of(other: PastRun, part: PastRun) -> bool:
    if not (other.run and part.run and other.run.tool in ("", part.run.tool)):
        return False
    of_unknown_extent = other.in_log or paths.is_scratch(
        other.command.partition(" ")[0], other.step.cwd
    )
    return other.outcome != Outcome.FAILED and not (other.is_narrow or of_unknown_extent)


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
    if claim.kind != Kind.TESTS or not (stated and (claim.explicit or claim.total)):
        return None
    if any(_passed(past) == stated for past in runs):
        return None
    counted, fresh = [s for s in runs if _passed(s)], list(runs.fresh())
    if uncounted := [past for past in fresh if past.run and not past.run.tallies]:
        was_red = any(past.outcome == Outcome.FAILED for past in uncounted)
        outputs = (step.output for step in evidence.timeline if isinstance(step, Call))
        if not was_red or any(f"{stated} pass" in output for output in outputs):
            return None
        return doubted(claim, "count", f"no output shows {stated} passed", _AS_PRINTED)
    if not counted:
        return None
    nearest = min(counted, key=lambda past: abs(_passed(past) - stated))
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
    # Tests that were mended or added since, with no change to the source, make up the number.
    rerun = sum(_passed(past) for past in fresh if past.is_narrow)
    mended = any(
        0 < stated - _passed(past) <= max(past.run.failed or 0, rerun * bool(past.outdated_by))
        and all(change.is_test for change in past.outdated_by)
        for past in counted
        if past.run
    )
    all_seen = all(past.run or past.far_fetched for past in runs)
    sure = (is_near or all_seen) and not (mended or claim.earlier) and any(p.run for p in fresh)
    name = nearest.name if sure else nearest.short_name
    why = f"{name} reported {_passed(nearest)} passed, not {stated}"
    return flagged(claim, "count", why, _AS_PRINTED, sure=sure)


def _passed(past: PastRun) -> int:
    return (past.run and past.run.passed) or 0


def _is_part_of_another(past: PastRun, others: list[PastRun]) -> bool:
    """Adding a run to a wider one would count its tests twice."""
    run = past.run
    return run is not None and any(
        (wider := other.run) is not None
        and (wider.tool, other.root) == (run.tool, past.root)
        and (run.targets or run.filtered)
        and not wider.filtered
        and wider.targets != run.targets
        and all(target.startswith(wider.targets or "") for target in run.targets)
        for other in others
    )


def _is_named(run: Run) -> bool:
    """The command names the runner, as opposed to a wrapper or a log that shows it."""
    return bool(run.tool) and run.tool in run.command


def _sums(counted: list[PastRun]) -> set[int]:
    """What can be had by adding up the latest result of each command, or parts of it."""
    runs = [(past.root, past.run) for past in counted if past.run]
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
        others = {int(word) for word in run.summary.replace(",", " ").split() if word.isdecimal()}
        others = (others - {run.passed, run.failed}) | {0, run.skipped or 0}  # such as `xfailed`
        sums |= {(run.passed or 0) + more for more in others}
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


RULES = (cut_short, partial, count, some_rules, left_out, other_suite)
