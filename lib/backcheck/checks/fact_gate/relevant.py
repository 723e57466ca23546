"""Which runs a claim is about."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from backcheck.calls.changes import Change, How
from backcheck.calls.runners import Outcome
from backcheck.calls.runners.table import BY_NAME
from backcheck.calls.shell import parse
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.evidence import Evidence
from backcheck.evidence.latest import MOST_RUNS, Failure, standing_failure
from backcheck.evidence.past_run import PastRun
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

# Words beside "tests" that narrow nothing.
_GENERAL = words("existing local automated project own unit workspace ci the")
_BEYOND_UNITS = ("integration", "e2e", "playwright", "system", "smoke")
_TOUCH_UP = 10  # lines


def is_slight(changes: list[Change]) -> bool:
    """A touch-up, work on tests alone, or a file's removal seldom upsets what passed before."""
    edits = (change for change in changes if not (change.is_test or change.how == How.DELETED))
    return sum(change.size for change in edits) <= _TOUCH_UP


def may_be_old(failure: PastRun, evidence: Evidence) -> bool:
    """As many tests failed without this turn's changes, or the errors name no file of them."""
    run, changed = failure.run, [change for change in evidence.turn.changes if change.matters]
    if run is None or not changed:
        return True
    if run.kind != Kind.TESTS:
        return not any(change.path and paths.name(change.path) in run.output for change in changed)
    runs = (past for past in evidence.runs(run.kind) if past.run)
    old = next((past.run for past in runs if past.is_baseline or changed[-1] in past.changes), None)
    return bool(old and old.failed and run.passed and old.failed >= (run.failed or 0))


def _argv(past: PastRun) -> list[str]:
    """Its command, apart from wrappers, variables and quoting."""
    commands = parse(past.run.command) if past.run else []
    return commands[0].argv if commands else []


def _is_beside(other: PastRun, past: PastRun) -> bool:
    """Is it another task, or another selection, of the same program?"""
    ours, theirs = _argv(past), _argv(other)
    operands = {word for word in ours if not word.startswith("-")} - {"run"}
    is_alike = ours[0] in theirs[:1] and past.is_narrow == other.is_narrow
    return is_alike and not operands.issubset(theirs)


class RunsForClaim:
    """The runs that could back a claim, newest first."""

    def __init__(self, claim: Claim, evidence: Evidence) -> None:
        self.claim, self._history, self._turn = claim, evidence.run_history, evidence.turn
        self.scope = [word.strip("`").lower() for word in claim.scope if word not in _GENERAL]
        named = parse(claim.name) if claim.name else []
        self._program = named[0].program if named else claim.name
        self.argv = next((c.argv for c in named if c.program != "cd"), [])  # as it spells it out
        self.latest = next(iter(self), None)

    def __iter__(self) -> Iterator[PastRun]:
        return islice(filter(self._bears, self._history.of(self.claim.kind)), MOST_RUNS)

    @property
    def latest_run(self) -> PastRun | None:
        return next((past for past in self if past.run), None)

    def recent(self) -> Iterator[PastRun]:
        """The latest, and the rest of this turn's."""
        this_turn = filter(self._bears, self._history.in_turn(self.claim.kind))
        return chain(islice(self, 1), islice(this_turn, 1, MOST_RUNS))

    def fresh(self) -> Iterator[PastRun]:
        """Those that came after the last change to what the latest run covers."""
        for past in self:
            if not self.outdating(past):
                yield past
                continue
            anchor = self.latest_run or past
            if past.run is None and past.calls_ago < anchor.calls_ago:
                if not any(change in past.changes for change in self.outdating(anchor)[:1]):
                    yield past  # what changed after it is nothing to that run
            elif past.run is None or (past.has_tool_of(anchor) and past.outcome != Outcome.FAILED):
                return  # but the change after a failure may only have undone a deliberate break

    def outdating(self, past: PastRun) -> list[Change]:
        changes = [change for change in past.outdated_by if change not in self._restaged]
        return [c for c in changes if not c.is_test] if self.claim.kind == Kind.BUILD else changes

    @cached_property
    def failure(self) -> Failure | None:
        """A failed run that still stands, and that the claim answers for."""
        if self.own_failure:
            return self.own_failure
        failure = standing_failure(self.recent())
        if failure is None or failure.past.run is None:
            return None
        run, claim = failure.past.run, self.claim
        if not (self.scope or claim.name or "unit" in claim.scope) or claim.packages:
            return None if self._counts_another_run(failure) else failure
        # A claim about some of the tests can rest on another run, or on the part that passed.
        other = next((past for past in self.fresh() if past.outcome == Outcome.PASSED), None)
        if failure.passes or (other and not other.has_command_of(failure.past)):
            return None
        shown = " ".join([run.command, *run.failures]).lower()
        units_only = "unit" in claim.scope and any(word in shown for word in _BEYOND_UNITS)
        elsewhere = (self.scope or units_only) and run.passed and not self.mentions(failure.past)
        return None if elsewhere and not other else failure

    def is_excused(self, said: Statements) -> bool:
        """Does the message say that these were not run, as opposed to some others?"""
        return said.admissions.unchecked(self.claim.kind, wholly=not self.scope)

    def started(self) -> Iterator[PastRun]:
        """Those that may be what is meant, whatever it is called."""
        runs = self._history.of(self.claim.kind)
        return (p for p in runs if p.outcome != Outcome.NOT_STARTED and not self._is_foreign(p))

    def mentions(self, past: PastRun) -> bool:
        """Does the run's command, folder or a failing test hold a word of the claim's scope?"""
        run = past.run
        parts = [run.command, paths.name(past.root), *run.failures] if run else []
        return any(word in " ".join(parts).lower() for word in self.scope)

    @cached_property
    def own_failure(self) -> Failure | None:
        """The command that it spells out failed when it last ran. Others do not make up for it."""
        recent = list(self.recent()) if self.argv[1:] else []
        own = next((past for past in recent if _argv(past) == self.argv), None)
        if own is None or own.outcome != Outcome.FAILED:
            return None
        beside = [past for past in recent[: recent.index(own)] if _is_beside(past, own)]
        failure = standing_failure(past for past in recent if past not in beside)
        if failure is None or failure.past is not own:
            return None
        if own.touched:  # it may have been mended, and tried another way
            failure.passes += [past for past in beside if past.outcome == Outcome.PASSED]
        return failure

    def _counts_another_run(self, failure: Failure) -> bool:
        """Its number says which run it means: a later one, or that of a part that did not fail."""
        if not self.claim.count:
            return False
        red = failure.past
        parts = (past for past in self.recent() if past.is_narrow and not past.outdated_by)
        parts = (p for p in parts if p.outcome == Outcome.PASSED and not red.is_narrow)
        runs = (past.run for past in chain(failure.passes, parts) if past.run)
        return any(self.claim.count in (run.passed, *run.tallies) for run in runs)

    @cached_property
    def _restaged(self) -> set[Change]:
        """`git rm` may only stage a deletion that was made before."""
        last: dict[str, How] = {}
        again = set()
        for change in reversed(self._turn.changes):
            if change.how == last.get(change.path) == How.DELETED:
                again.add(change)
            last[change.path] = change.how
        return again

    def _bears(self, past: PastRun) -> bool:
        run = past.run
        if run is None:
            return True
        if run.outcome == Outcome.NOT_STARTED:
            return False
        if run.format_only and (run.outcome == Outcome.FAILED or not self._program):
            return False
        is_wrapped = run.tool.partition(" ")[0] not in run.command or not run.tool
        return self._program in run.tool or self._program in run.command or is_wrapped

    def _is_foreign(self, past: PastRun) -> bool:
        """Agents name tools loosely, so only a tool for another language is sure not to be it."""
        run, name = past.run, self.claim.name
        if not (name and run and run.tool and run.tool in run.command):
            return False
        named = BY_NAME.get(name)
        return named is not None and "" != named.language != run.language != ""
