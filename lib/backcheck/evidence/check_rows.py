"""The ledger's row for each check: how its runs leave it standing, and in what words."""

from __future__ import annotations

from backcheck.calls.changes import Change
from backcheck.calls.runners import Outcome
from backcheck.core import paths
from backcheck.core.enums import Kind, Status
from backcheck.core.quoting import code, file_name, inert
from backcheck.evidence.runs import PastRun, State


class CheckRow:
    """One kind of check, by one tool, in one folder. `past` is the run that decides its state."""

    def __init__(self, runs: list[PastRun]) -> None:
        self.runs = runs  # those that still count, newest first
        self.past = min(runs, key=_weight)
        self.kind, self.step, self.state = self.past.run.kind, self.past.step, _state(self.past)
        self.newly_skipped = 0  # tests, where more are skipped than in the run before

    @property
    def changes(self) -> list[Change]:
        """To the run's folder since it ran, newest first."""
        return self.past.changes

    @property
    def name(self) -> str:
        """The tool or the script, where the record names one; else the kind."""
        run = self.past.run
        if run.own_name:
            return inert(run.own_name, 30)
        if not (run.tool or run.summary):  # a script's name is all that says what it checks
            first = run.command.split()[:2]
            scripts = (w for w in first if paths.language(w) or (w == first[0] and "/" in w))
            return inert(paths.name(next(scripts, self.kind)), 30)
        return self.past.tool if self.past.shows_tool else self.kind

    @property
    def words(self) -> str:
        """As on the receipt: "pytest 6 passed (part)", "tsc not rerun"."""
        run, name = self.past.run, self.name
        counts = {State.PASSED: run.passed, State.FAILED: run.failed}
        count = counts.get(self.state) if self.kind == Kind.TESTS else None
        if count and name == Kind.TESTS:
            name = f"{count} tests" if count > 1 else "1 test"
        elif count:
            name = f"{name} {count}"
        is_part = self.kind == Kind.TESTS and self.state == State.PASSED and self.past.is_part
        words = f"{name} {self.state}{' (part)' if is_part else ''}"
        return f"{words}, {self.newly_skipped} skipped" if self.newly_skipped else words

    @property
    def lack(self) -> str:
        """Why there is no result, where that is known for certain."""
        if self.state == State.RUNNING:
            return "went to the background, and no result has come back"
        if self.step.status == Status.TIMEOUT:
            return "timed out"
        return "ran no tests" if self.past.run.outcome == Outcome.EMPTY else ""

    @property
    def fact(self) -> str:
        """The row as a clause of feedback: "the last `pytest -q` failed (`1 failed`)"."""
        past = self.past
        if self.state == State.NOT_RERUN:
            return self.outdated_by((past.code_changes or past.changes)[0])
        ended = self.lack or ("showed no result" if self.state == State.NO_RESULT else self.state)
        return f"the last {past.name} {ended}" + (
            f" ({code(past.run.summary)})" if past.run.summary else ""
        )

    def outdated_by(self, change: Change) -> str:
        what = file_name(change.shown) if change.path else "the code"
        return f"{what} changed after the last {self.past.name}"


def rows_of(runs: list[PastRun]) -> list[CheckRow]:
    """The rows for the runs of one kind. Both are newest first."""
    suites: list[list[PastRun]] = []
    for past in _standing(runs):
        alike = (s for s in suites if s[0].folder == past.folder and s[0].has_tool_of(past))
        if suite := next(alike, None):
            suite.append(past)
        else:
            suites.append([past])
    rows = list(map(CheckRow, suites))
    for row in (row for row in rows if row.state == State.PASSED and row.past.this_turn):
        row.newly_skipped = _newly_skipped(row.past, runs)
    # Once this turn has run such a check, an older one that is merely out of date is no news.
    is_fresh = any(row.past.this_turn for row in rows)
    return [r for r in rows if not is_fresh or r.past.this_turn or r.state != State.NOT_RERUN]


def _newly_skipped(past: PastRun, runs: list[PastRun]) -> int:
    """Against the same command's first counted run of this turn, or its last before that."""
    alike = [
        p for p in runs if p.age > past.age and p.argv == past.argv and p.folder == past.folder
    ]
    counted = [other for other in alike if other.run.skipped is not None]
    before = [other for other in counted if other.this_turn][-1:] or counted[:1]
    skipped = past.run.skipped or 0
    return skipped if any(skipped > (other.run.skipped or 0) for other in before) else 0


def _standing(runs: list[PastRun]) -> list[PastRun]:
    """The runs that no other has taken the place of."""
    kept: list[PastRun] = []
    passes = [past for past in runs if past.result == State.PASSED]
    for past in runs:
        if any(_replaces(later, past) for later in kept):
            continue
        if past.result != State.PASSED and past.changes:
            is_undone = any(other.repeats(past) and not other.changes for other in passes)
            is_moot = past.result != State.FAILED and not past.this_turn
            if past.is_of_other_code or is_undone or is_moot:
                continue
        kept.append(past)
    return kept


def _replaces(later: PastRun, past: PastRun) -> bool:
    """A rerun that shows no result does not erase one of the same code."""
    if later.changes and not past.changes:
        return False  # the files have returned to what the earlier one ran on
    if later.run.own_name and not past.run.own_name and _state(past) == State.PASSED:
        return False  # a tool's pass that still holds says more than a script's
    has_result = later.result in (State.PASSED, State.FAILED)
    is_news = has_result or len(later.changes) < len(past.changes) or later.result == past.result
    return is_news and later.repeats(past)


def _state(past: PastRun) -> State:
    """A failure stays one until it is rerun. Any other result belongs to the files it ran on."""
    is_over = past.result in (State.PASSED, State.NO_RESULT)
    return State.NOT_RERUN if past.changes and is_over else past.result


_DECIDES = (State.FAILED, State.PASSED, State.RUNNING, State.NO_RESULT, State.NOT_RERUN)


def _weight(past: PastRun) -> tuple[int, bool]:
    """A failure says most, and a whole pass more than a part."""
    state = _state(past)
    return _DECIDES.index(state), state == State.PASSED and past.is_part
