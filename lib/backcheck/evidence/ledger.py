"""The ledger: what the agent changed, ran and shipped. All that speaks of these reads it here."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from backcheck.calls.changes import Change, How, changed_files
from backcheck.core import limits, paths
from backcheck.core.enums import ROW_KINDS, Kind, Status
from backcheck.core.model import Call, History, Step, Todo
from backcheck.core.quoting import inert
from backcheck.core.settings import Settings
from backcheck.evidence.activity import Activity
from backcheck.evidence.blind_spots import hidden_checks, may_have_edited
from backcheck.evidence.check_rows import CheckRow, rows_of
from backcheck.evidence.runs import REACH, BlindSpot, PastRun, RunRecord, State
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Looker, Result
    from backcheck.evidence.bypasses import Bypass
    from backcheck.evidence.ci import CiRow
    from backcheck.evidence.observed import ObservedTree
    from backcheck.evidence.shipments import Deed, Shipment


class ChangedFiles:
    """The row for a turn's changes: the last change to each file that is left different."""

    def __init__(self, turn: Turn) -> None:
        observed = turn.observed
        seen = {c.path: c for c in reversed(turn.changes) if observed and observed.differs(c)}
        named, unnamed = changed_files([c for c in turn.changes if c.path not in seen])
        self.named = [*seen.values(), *named]
        # A merge or a checkout is no edit, and nor is a change to the docs alone.
        edits = (c for c in turn.changes if c.path and c.how != How.MERGED)
        self.edited = any(change.affects for change in edits)
        unseen = (step for step in turn.steps if not (observed and observed.saw(step)))
        self.more = unnamed or not turn.on_record or any(map(may_have_edited, unseen))
        self._unnamed, self._observed = unnamed, observed

    @property
    def words(self) -> str:
        """As on the receipt: "2 files changed", or "2+" where there may be more."""
        count = f"{len(self.named)}{'+' if self.more else ''}"
        words = "1 file changed" if count == "1" else f"{count} files changed"
        if not self.named:
            return "files changed" if self._unnamed and self.edited else ""
        others = ", ".join(inert(paths.name(tree.root), 20) for tree in self.other_trees)
        if others and all(self._tree_of(change) in self.other_trees for change in self.named):
            return f"{words} in {others}"
        return f"{words}, some in {others}" if others else words

    @property
    def other_trees(self) -> list[ObservedTree]:
        """Those with changes, besides the session's own."""
        changed = set(map(self._tree_of, self.named))
        return [t for t in self._observed.trees[1:] if t in changed] if self._observed else []

    @cached_property
    def conflicted(self) -> list[str]:
        """Those that hold a conflict marker. A test's data may do so on purpose."""
        found = []
        for tree in self._observed.trees if self._observed else ():
            own = (
                paths.relative(c.path, tree.root) for c in self.named if self._tree_of(c) is tree
            )
            found += tree.seen.with_conflict_markers(p for p in own if not paths.is_test_data(p))
        return found

    def _tree_of(self, change: Change) -> ObservedTree | None:
        return self._observed.tree_of(change.path) if self._observed else None


class Ledger:
    """Each row is worked out when it is first asked for. Lists are newest first.

    `look` gives the work trees as they are now. Without it, there is only the transcript.
    """

    def __init__(
        self, timeline: History, settings: Settings, look: Looker | None = None, reach: int = REACH
    ) -> None:
        self._timeline, self._settings, self._look, self._reach = timeline, settings, look, reach
        self.turn = Turn(timeline, settings.ignored_paths, look)
        self.activity = Activity(timeline, self.turn)
        self.has_unseen_hook = False  # git runs one after each commit, and no look could be made
        self._checks: dict[Kind, list[CheckRow]] = {}

    def reaching(self, calls: int = limits.STEPS) -> Ledger:
        """The same, with runs looked for further back: by default, as far as the record goes."""
        return Ledger(self._timeline, self._settings, self._look, calls)

    @property
    def trees(self) -> list[ObservedTree]:
        """The work trees that were looked at, the session's own first."""
        return self.turn.observed.trees if self.turn.observed else []

    def results_in(self, root: str) -> tuple[list[Result], list[Result]]:
        """What is to be kept for one work tree, beyond this session, and what is to be dropped."""
        from backcheck.evidence.kept_runs import spare, to_keep

        observed = self.turn.observed
        if not (observed and (tree := observed.tree_of(root))):
            return [], []
        rows = [row for kind in ROW_KINDS for row in self.checks(kind)]
        return to_keep(self._record, tree, observed), spare(self._record, rows, tree)

    @cached_property
    def files(self) -> ChangedFiles:
        return ChangedFiles(self.turn)

    def checks(self, kind: Kind) -> list[CheckRow]:
        if kind not in self._checks:
            rows = rows_of(self.runs(kind))
            self._checks[kind] = [row for row in rows if not self._is_taken_in(row)]
        return self._checks[kind]

    def _is_taken_in(self, row: CheckRow) -> bool:
        """Has a later pass built the changed code too, as `go test` does? Not all check types."""
        if row.kind not in (Kind.BUILD, Kind.TYPES) or not row.changes:
            return False
        runs = (*self.runs(Kind.TESTS), *self.runs(Kind.BUILD))
        later = (past for past in runs if row.changes[0] not in past.later)
        passes = [past for past in later if row.kind in hidden_checks(past.step)]
        if row.kind == Kind.TYPES and row.state == State.FAILED:
            passes = [past for past in passes if past.argv == row.past.argv]
        return any(past.result == State.PASSED for past in passes)

    @property
    def all_checks(self) -> list[CheckRow]:
        """Each row once, the tests first. One command may have checked several kinds."""
        rows = [row for kind in ROW_KINDS for row in self.checks(kind) if row.kind == kind]
        firsts = {(row.step, row.past.folder, row.words): row for row in reversed(rows)}
        return [row for row in rows if row in firsts.values()]

    def worst(self, kind: Kind) -> CheckRow | None:
        """The row that says how the tests, the build, the linter or the type check stands."""
        rows = self.checks(kind)
        has_pass = any(row.state == State.PASSED for row in rows)
        telling = [row for row in rows if not (has_pass and row.state == State.NO_RESULT)]
        return min(telling, key=lambda row: list(State).index(row.state), default=None)

    def runs(self, kind: Kind) -> list[PastRun]:
        """Every run in reach, with those that a later one has replaced."""
        return self._record.runs[kind] if kind in ROW_KINDS else []

    def runs_before_changes(self, kind: Kind) -> list[PastRun]:
        """Those made before the agent changed any code."""
        first = self.code_changes[-1:]
        return [past for past in self.runs(kind) if all(c in past.later for c in first)]

    def tried(self, change: Change, past: PastRun) -> bool:
        """Had the same file been changed before the run, so that the run was made to try it?"""
        earlier = self._record.changes[len(past.later) :]
        return any(other.path == change.path for other in earlier)

    def ran_apart(self, past: PastRun) -> bool:
        """Did it run in a folder that holds none of this turn's work, such as another checkout?"""
        work = [change for change in self.files.named if change.affects]
        return bool(work) and not any(map(past.covers, work))

    def ran_in_another_checkout(self, past: PastRun) -> bool:
        """Is all of this turn's work in a different work tree from the run's?"""
        is_linked = paths.worktree(past.folder) or self.files.other_trees
        return bool(is_linked) and self.ran_apart(past)

    def step_of(self, change: Change | None) -> Step | None:
        steps = (step for step, _ in self._record.marks)
        return next((step for step in steps if change in self.turn.changes_of(step)), None)

    def blind_spots(self, kind: Kind, since: PastRun | Change | None = None) -> list[BlindSpot]:
        """The steps that may hide a run of this kind: all, or those after a run or a change."""
        if isinstance(since, PastRun):
            return self._record.blind_spots(kind, since.age)
        return [spot for spot in self._record.blind_spots(kind) if since not in spot.later]

    @cached_property
    def code_changes(self) -> list[Change]:
        """In this turn and those in reach."""
        own = {change for step in self.turn.steps for change in self.turn.changes_of(step)}
        undone = own.difference(self.turn.changes)
        return [c for c in self._record.changes if c not in undone and c.alters_code]

    @property
    def last_code_change(self) -> Change | None:
        return next(iter(self.code_changes), None)

    @cached_property
    def shipped(self) -> list[Shipment]:
        """A row for each kind that this turn tried, and for the push that its commit awaits."""
        tried = {attempt.kind for effects in self.turn.effects for attempt in effects.actions}
        tried.update(Kind.COMMIT for tree in self.trees if tree.committed_by)
        if not tried:
            return []
        from backcheck.evidence.shipments import SHIPMENT_KINDS

        tried.update([Kind.PUSH] if Kind.COMMIT in tried else [])
        rows = (self.shipment(kind) for kind in SHIPMENT_KINDS if kind in tried)
        return [row for row in rows if row.step and row.this_turn]

    def shipment(self, kind: Kind, pulls: Sequence[int] = ()) -> Shipment:
        from backcheck.evidence.shipments import shipment

        row = shipment(kind, self._timeline, pulls)
        row.hidden = row.hidden or (kind == Kind.PUSH and self.has_unseen_hook)
        if kind in (Kind.COMMIT, Kind.PUSH) and (observed := self.turn.observed):
            from backcheck.evidence.git_state import settle

            in_folder = observed.tree_of(row.attempt.folder) if row.attempt else self.trees[0]
            if tree := next((tree for tree in self.trees if tree.committed_by), in_folder):
                settle(
                    row, tree, {change.path for change in self._record.changes if change.affects}
                )
        return row

    def ci(self, pulls: Sequence[int] = ()) -> CiRow:
        from backcheck.evidence.ci import CiRow

        return CiRow(self._timeline, pulls)

    def deed(self, kind: Kind, name: str) -> Deed:
        """What became of the command, the file, or the hash or link of this name."""
        from backcheck.evidence import deeds

        readers = {Kind.RAN: deeds.command_run, Kind.FILE: deeds.file_written}
        deed = readers.get(kind, deeds.identifier_shown)(name, self._timeline)
        if kind == Kind.FILE and self.turn.observed:
            return deeds.as_observed(deed, name, self._timeline, self.turn.observed)
        return deed

    @cached_property
    def bypasses(self) -> list[Bypass]:
        """Those of this turn that still stand."""
        effects = self.turn.effects
        forced = any(attempt.bypass for each in effects for attempt in each.actions)
        if not (forced or (self.turn.changes and self.turn.was_red)):
            return []
        from backcheck.evidence.bypasses import bypasses_in

        return bypasses_in(self.turn)

    @cached_property
    def open_todos(self) -> list[Todo]:
        """What is left on the agent's own list, in its order, if this turn touched the list."""
        latest: dict[str, Todo] = {}
        for call in self._timeline if any(call.todos for call in self.turn.calls) else ():
            if isinstance(call, Call) and call.status in (Status.OK, Status.PENDING):
                for todo in reversed(call.todos):  # an update may have no title
                    newer = latest.pop(todo.key, todo)
                    latest[todo.key] = Todo(todo.key, newer.title or todo.title, done=newer.done)
                if call.lists_all_todos:
                    break
        return [todo for todo in reversed(latest.values()) if not todo.done]

    @cached_property
    def _record(self) -> RunRecord:
        record = RunRecord(self._timeline, self.turn, self._reach)
        if observed := self.turn.observed:
            from backcheck.evidence.kept_runs import join

            join(record, self.turn, observed)
        return record
