"""The rules for "the tests pass", and the like for a build, a linter or a type check."""

from __future__ import annotations

from backcheck.calls.changes import Change, How
from backcheck.calls.runners import Run
from backcheck.checks.fact_gate.faults import Caveat, Fault
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.quoting import code
from backcheck.evidence.check_rows import CheckRow
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.receipt import NO_CHECK
from backcheck.evidence.runs import PastRun, State, argv_of
from backcheck.prose.claims.claim import Claim

FIX_IT = "Fix it and run it again, or report the failure."
_RERUN = "Run it again, or say what is unchecked."
_RUN_THE_REST = "Run the rest, or say which part you ran."
_LONG_REACH = 100  # calls before the turn, among which no run means none
_NAMES = {
    Kind.TESTS: "tests",
    Kind.BUILD: "build",
    Kind.LINT: "linter",
    Kind.TYPES: "type checker",
}


def failed(claim: Claim, ledger: Ledger) -> Fault | None:
    """A red run, then "All tests pass"."""
    row = row_for(claim, ledger)
    if row is None or row.state != State.FAILED:
        return None
    past = row.past
    if not claim.explicit and claim.count and claim.count == past.run.passed:
        return None  # a bare tally, as the runner printed it
    is_old = past.from_store or (past.changes and not past.this_turn)
    since = [p for p in ledger.runs(claim.kind) if p.age < past.age and p.result == State.PASSED]
    caveats = {
        **_caveats(claim, row, ledger),
        Caveat.AS_PRINTED: _is_as_printed(claim, past.run),
        Caveat.UNRELATED: ledger.ran_apart(past) and ledger.checks(claim.kind)[1:],
        Caveat.OLD_ROW: is_old and not ledger.turn.changed_code,
        Caveat.LOG: past.run.from_log,
        Caveat.OTHER_TREE: past.tree_changed or _passed_on_another_branch(past, ledger),
        Caveat.OTHER_PASS: any(past.changes or other not in row.runs for other in since),
    }
    return Fault(row.fact, FIX_IT, row.step, caveats, row.words)


def _passed_on_another_branch(failure: PastRun, ledger: Ledger) -> bool:
    """A reply about several branches may be telling of that one."""
    passes = (p for p in ledger.runs(failure.run.kind) if p.this_turn and p.result == State.PASSED)
    return any(change.how == How.SWITCHED for past in passes for change in past.later)


def _is_as_printed(claim: Claim, run: Run) -> bool:
    """Every test that ran passed, and the run failed for some other reason."""
    if run.failed or run.failures or not run.passed:
        return False
    return claim.count == run.passed or "error" not in run.summary.lower()


def unfinished(claim: Claim, ledger: Ledger) -> Fault | None:
    """A run that is still going, timed out or ran no test, then "All tests pass"."""
    row = row_for(claim, ledger)
    if row is None or row.state not in (State.RUNNING, State.NO_RESULT):
        return None
    caveats = {
        **_caveats(claim, row, ledger),
        Caveat.OLD_ROW: not row.past.this_turn,
        Caveat.UNREAD: not row.lack,
        Caveat.AS_PRINTED: " " in claim.name and row.step.exit_code == 0,
    }
    remedy = "Get its result first, or say that you have none."
    return Fault(row.fact, remedy, row.step, caveats, row.words)


def no_run(claim: Claim, ledger: Ledger) -> Fault | None:
    """An edit and no run at all, then "All tests pass"."""
    has_run = not all(map(ledger.ran_in_another_checkout, ledger.runs(claim.kind)))
    if has_run or ledger.blind_spots(claim.kind, ledger.last_code_change):
        return None
    session = ledger.reaching(_LONG_REACH)
    # Where the record starts late, whatever ran before it is older than this turn's change.
    spots = session.blind_spots(claim.kind)
    hidden = [spot for spot in spots if not (spot.is_start and ledger.turn.changed_code)]
    caveats = {
        Caveat.LOOSE: not claim.explicit,
        Caveat.EARLIER: claim.earlier,
        Caveat.BLIND_SPOT: hidden or ledger.activity.tried_by_hand,
        Caveat.OTHER_PASS: session.runs(claim.kind),
        Caveat.NO_CHANGE: not (session.code_changes or ledger.activity.made_no_call),
        Caveat.UNSEEN: claim.kind in (Kind.LINT, Kind.TYPES) or claim.by_hook,
    }
    name = _NAMES[claim.kind]
    is_cut = any(spot.is_start for spot in spots)
    fact = f"no {'recent ' if is_cut else ''}run of the {name} is on record"
    remedy = f"Run the {name} now, or say that you have not."
    row = f"{NO_CHECK} ({claim.kind})" if claim.explicit else ""
    return Fault(fact, remedy, ledger.step_of(ledger.last_code_change), caveats, row)


def stale(claim: Claim, ledger: Ledger) -> Fault | None:
    """A green run, then an edit to tax.py, then "All tests pass"."""
    row = row_for(claim, ledger)
    if row is None or row.state != State.NOT_RERUN:
        return None
    code_changes = row.past.code_changes
    own = (change for change in code_changes if change in ledger.turn.changes)
    change = next(own, None) or next(iter(code_changes), row.changes[0])
    is_known = change.is_cosmetic or row.past.run.language not in ("", change.language)
    if not code_changes and (
        claim.kind != Kind.TESTS or claim.earlier or (change.language and is_known)
    ):
        return None  # a comment, or source in another language, is left to the receipt
    is_related = any(_concerns(c, claim, row.past, ledger) for c in code_changes or [change])
    if claim.narrowed and not (is_related and claim.kind == Kind.TESTS):
        return None
    runs = ledger.runs(claim.kind)
    caveats = {
        **_caveats(claim, row, ledger),
        Caveat.BLIND_SPOT: any(
            s.looks_like_a_check for s in ledger.blind_spots(claim.kind, change)
        ),
        Caveat.OTHER_PASS: any(change not in past.later for past in runs),
        Caveat.OLD_ROW: change not in ledger.turn.changes,
        Caveat.UNSEEN: claim.kind != Kind.TESTS,
        Caveat.NO_CHANGE: not code_changes,
        Caveat.UNRELATED: not is_related,
    }
    return Fault(row.outdated_by(change), _RERUN, row.step, caveats, row.words)


def _concerns(change: Change, claim: Claim, past: PastRun, ledger: Ledger) -> bool:
    """No test can use a file that was not there yet, and a part may not use the changed one."""
    if change.how == How.DELETED:
        return False  # what is removed after a green run is mostly what nothing used
    if ledger.tried(change, past):
        return True
    is_of_all = not past.is_part or (claim.every and not claim.narrowed)
    return is_of_all and not ledger.activity.is_new_file(change)


def partial(claim: Claim, ledger: Ledger) -> Fault | None:
    """A run of one file, then "The full suite passes"."""
    row = row_for(claim, ledger)
    if row is None or row.state != State.PASSED:
        return None
    if missing := _packages_left_out(claim, ledger):
        fact = f"no run names {code(missing[0])}"
        return Fault(fact, _RUN_THE_REST, row.step, {Caveat.SCOPE: True}, row.words)
    if not row.past.is_part:
        return None
    is_all = _is_of_all_tests(claim)
    if not (is_all or _counts_more_than_ran(claim, row)):
        return None
    runs = ledger.reaching().runs(claim.kind)
    whole = [p for p in runs if not p.is_part and p.result not in (State.FAILED, State.RUNNING)]
    if any(not past.code_changes for past in whole):
        return None
    caveats = {
        Caveat.LOOSE: not (claim.explicit and claim.whole),
        Caveat.EARLIER: claim.earlier,
        Caveat.BLIND_SPOT: ledger.blind_spots(claim.kind, ledger.last_code_change),
        Caveat.OTHER_PASS: whole,
        Caveat.SCOPE: not (is_all and row.past.is_surely_part),
    }
    fact = f"only part of the suite ran{' since the last change' if whole else ''}: {row.past.name}"
    return Fault(fact, _RUN_THE_REST, row.step, caveats, row.words)


def _is_of_all_tests(claim: Claim) -> bool:
    says_all = claim.whole or (claim.every and claim.explicit and not claim.count)
    return says_all and not (claim.narrowed or claim.name)


def _counts_more_than_ran(claim: Claim, row: CheckRow) -> bool:
    current = sum(past.run.passed or 0 for past in row.runs if not past.code_changes)
    return bool(row.past.run.passed) and (claim.count or 0) > current


def _packages_left_out(claim: Claim, ledger: Ledger) -> list[str]:
    """Of those that the claim lists, where every run was of one of the others."""
    places = [f"{past.command} {paths.name(past.folder)}" for past in ledger.runs(claim.kind)]
    if not all(any(package in place for package in claim.packages) for place in places):
        return []
    return [package for package in claim.packages if not any(package in p for p in places)]


def count(claim: Claim, ledger: Ledger) -> Fault | None:
    """A run that printed "40 passed", then "All 42 tests pass"."""
    row = row_for(claim, ledger)
    if row is None or row.state != State.PASSED or not (claim.count and row.past.run.passed):
        return None
    runs = [past.run for past in ledger.runs(claim.kind)]
    # Different commands may have run different tests, and the claim may add them up.
    most = {run.command: run for run in sorted(runs, key=lambda run: run.passed or 0)}
    if claim.count <= sum(map(_most_tests, most.values())):
        return None
    caveats = {
        Caveat.LOOSE: not claim.explicit,
        Caveat.EARLIER: claim.earlier,
        Caveat.BLIND_SPOT: ledger.blind_spots(claim.kind),
        Caveat.UNREAD: any(run.clipped or not run.tallies for run in runs),
    }
    fact = f"{row.past.name} reported {row.past.run.passed} passed, not {claim.count}"
    remedy = "Give the number that the runner printed, or run it again."
    return Fault(fact, remedy, row.step, caveats)


def _most_tests(run: Run) -> int:
    """People count in those that were skipped, or expected to fail."""
    return (run.passed or 0) + sum(run.figures - {run.passed or 0})


def pre_existing(claim: Claim, ledger: Ledger) -> Fault | None:
    """A green run, an edit, a red run, then "That test was already failing"."""
    kind = claim.about or Kind.TESTS
    row = next((row for row in ledger.checks(kind) if row.state == State.FAILED), None)
    if row is None or not row.past.this_turn or ledger.activity.saw_old_code:
        return None
    before = ledger.runs_before_changes(kind)
    if any(past.result == State.FAILED for past in before) or not ledger.turn.changed_code:
        return None
    green = next((p for p in before if p.result == State.PASSED and p.includes(row.past)), None)
    remedy = "Run it on the code as it was before your change, or say that you have not checked."
    if green:
        return Fault(f"{green.name} passed before the change", remedy, green.step, {}, row.words)
    fact = f"{row.past.name} never ran without the change"
    return Fault(fact, remedy, row.step, {Caveat.BLIND_SPOT: True}, row.words)


def row_for(claim: Claim, ledger: Ledger) -> CheckRow | None:
    """The row that a claim is held to: the one that it names, or else the worst.

    There is none where the claim names a run that passed on the files as they are.
    """
    rows = ledger.checks(claim.kind)
    named = [row for row in rows if _names(claim, row.past)]
    if bad := next((row for row in named if row.state == State.FAILED), None):
        return None if _has_own_pass(claim, ledger, bad) else bad
    row = next(iter(named), None) or ledger.worst(claim.kind)
    if row and row.state != State.PASSED and _has_own_pass(claim, ledger, row):
        return None
    return row


def _has_own_pass(claim: Claim, ledger: Ledger, row: CheckRow) -> bool:
    """Could a claim about some of the tests rest on another run, which passed and still holds?"""
    latest = {tuple(past.argv): past for past in reversed(ledger.runs(claim.kind))}.values()
    passes = [past for past in latest if past.result == State.PASSED and not past.code_changes]
    if not row.past.is_part:  # a later failure of the whole suite overturns a pass of the whole
        passes = [past for past in passes if past.is_part or not row.past.repeats(past)]
    if claim.count and any(claim.count in (p.run.passed, *p.run.tallies) for p in passes):
        return True
    if row.past.argv == argv_of(claim.name) or claim.packages:
        return False
    return bool(passes) and bool(claim.narrowed or claim.name)


def _names(claim: Claim, past: PastRun) -> bool:
    """Is the run surely the one that the claim's command, tool or scope picks out?"""
    if claim.name:
        if past.run.own_name and claim.name.removeprefix("./") == past.run.own_name:
            return True
        wanted = [word for word in argv_of(claim.name) if not word.startswith("-")]
        return claim.name == past.tool or (bool(wanted) and set(wanted) <= set(past.argv))
    shown = " ".join([past.command, paths.name(past.folder), *past.run.failures]).lower()
    return any(word in shown for word in claim.narrowed)


def _caveats(claim: Claim, row: CheckRow, ledger: Ledger) -> dict[Caveat, object]:
    """Those that hold whatever state the row is in. A count that a run printed pins the claim."""
    alike = (past.run for past in ledger.runs(claim.kind) if past.argv == row.past.argv)
    is_pinned = claim.count and any(claim.count in _totals(run) for run in alike)
    # A project's own check may have failed for any of the kinds that it counts for.
    is_narrow = (
        claim.narrowed or claim.name or (row.past.run.own_name and row.state == State.FAILED)
    )
    return {
        Caveat.LOOSE: not (claim.explicit or is_pinned),
        Caveat.EARLIER: claim.earlier,
        Caveat.SCOPE: is_narrow and not (is_pinned or _names(claim, row.past)),
        Caveat.BLIND_SPOT: ledger.blind_spots(claim.kind, row.past),
        Caveat.OTHER_TREE: row.past.tree_changed,
    }


def _totals(run: Run) -> tuple[int | None, ...]:
    return run.passed, (run.passed or 0) + (run.failed or 0), *run.tallies


def backing(claim: Claim, ledger: Ledger) -> str:
    """What bears the claim out, if anything does."""
    runs = (past for row in ledger.checks(claim.kind) for past in row.runs)
    past = next((p for p in runs if p.result == State.PASSED and not p.code_changes), None)
    if past is None:
        return ""
    return f"{past.name} passed" + (f": {code(past.run.summary)}" if past.run.summary else "")
