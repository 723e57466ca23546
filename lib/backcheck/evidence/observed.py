"""Joins the looks to the timeline: which call changed a file, and which bytes a run had."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

from backcheck.calls.changes import OF_A_FILE, Affects, Change, How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Run
from backcheck.core import paths
from backcheck.core.enums import Kind, Status
from backcheck.core.looks import GitState, Look, Result, WorkTree, key_of
from backcheck.core.model import Call, Step
from backcheck.evidence.timeline import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Differences

_SLACK = 0.05  # seconds by which a write may seem to fall outside its call
_LONG_AFTER = 60  # seconds, past which a deletion is not put down to the call before the look
_MOST_WRITTEN = 500


class Observed:
    """The work trees that were looked at. `turn` holds this turn's steps, newest first."""

    def __init__(self, trees: Sequence[WorkTree], turn: Sequence[Step]) -> None:
        self.trees, self.steps = [ObservedTree(tree, turn) for tree in trees], turn

    def tree_of(self, path: str) -> ObservedTree | None:
        """The innermost that holds the path."""
        around = (tree for tree in self.trees if paths.is_within(path, tree.root))
        return max(around, key=lambda tree: len(tree.root), default=None)

    def unnamed(self, step: Step) -> list[Change]:
        """The changes that only a look shows the step to have made."""
        return [change for tree in self.trees for change in tree.unnamed.get(step, ())]

    def differs(self, change: Change) -> bool:
        """Does a look show that the turn left this file different?"""
        tree = self.tree_of(change.path) if change.path else None
        return tree is not None and paths.relative(change.path, tree.root) in tree.turn_differences

    def is_unchanged(self, path: str) -> bool:
        """Surely so: a look would not see a change to a file that git ignores."""
        tree, name = self.tree_of(path), paths.name(path)
        changed = (other for each in self.trees for other in each.turn_differences)
        if tree is None or any(paths.name(other) == name for other in changed):
            return False
        return tree.seen.is_tracked(paths.relative(path, tree.root))

    def is_left(self, change: Change, step: Step) -> bool:
        """Is the file different at the end of the turn, as far as a look can tell?"""
        tree = self.tree_of(change.path or change.cwd)
        if tree is None or not tree.saw(step):
            return True
        if not change.path:
            return change.affects == Affects.TREE
        if not change.seen and any(c.path == change.path for c in tree.unnamed.get(step, ())):
            return False
        return self.differs(change)

    def saw(self, step: Step) -> bool:
        """Would a look have seen whatever the step wrote in its folder?"""
        tree = self.tree_of(step.cwd) if step.cwd else next(iter(self.trees), None)
        return tree is not None and tree.saw(step)


class ObservedTree:
    def __init__(self, tree: WorkTree, turn: Sequence[Step]) -> None:
        self.seen, self.root, self._turn = tree, tree.root, turn
        start = turn[-1].time if turn else tree.now.time
        at_prompt = [look for look in tree.looks if look.time < start][-1:]
        own = [k for k in at_prompt if k.at_prompt] + [k for k in tree.looks if k.time >= start]
        self.first = next((look for look in own if look.tree), tree.now)
        self._kept = {result.name: result for result in tree.results}
        self._made: dict[tuple[str, str], Change] = {}

    def saw(self, step: Step) -> bool:
        """Did the turn's first look come before the step ended?"""
        if self.first is self.seen.now or self.first.follows_call or self._from_first is None:
            return False
        return not (isinstance(step, Call) and step.end_stamp) or step.ended >= self.first.time

    @cached_property
    def _from_first(self) -> Differences | None:
        return self.seen.differences(self.first.tree, self.seen.now.tree)

    @property
    def turn_differences(self) -> Differences:
        return self._from_first or {}

    @cached_property
    def git(self) -> GitState | None:
        return self.seen.git_state(self.first)

    @cached_property
    def committed_by(self) -> Step | None:
        """The step of this turn that made its last commit. Git notes the time in whole seconds."""
        state = self.git if self.seen.now.moves != self.first.moves else None
        second = state.committed_at if state else 0.0
        during = (step for step, start, end in self._spans if start - 1 <= second <= end + _SLACK)
        return next((step for step in during if not isinstance(step, Call) or step.command), None)

    @property
    def shows_every_commit(self) -> bool:
        return bool(self.first.moves) and all(self.saw(step) for step, _, _ in self._spans)

    @cached_property
    def unnamed(self) -> dict[Step, list[Change]]:
        """By the step that was running when each was written. The rest are somebody else's."""
        named = {step: _named_by(step) for step, _, _ in self._spans}
        all_named = set[str]().union(*named.values())
        found: dict[Step, list[Change]] = {}
        for path, hashes in self.turn_differences.items():
            written = self.seen.written_at(path)
            step = self._writer_of(path, written, is_new=not hashes[0])
            if step and f"{self.root}/{path}" not in (named[step] if written else all_named):
                found.setdefault(step, []).append(self._change(path, hashes, _manner(step)))
        return found

    def _writer_of(self, path: str, moment: float | None, *, is_new: bool) -> Step | None:
        """The newest step that could write it, and was running then; with no moment, ever."""
        spans = [span for span in self._spans if _could_write(span[0], path, is_new=is_new)]
        if moment is None:
            return next((step for step, _, _ in spans if _manner(step) != How.FORMATTED), None)
        exact = (step for step, start, end in spans if start <= moment <= end)
        near = (step for step, start, end in spans if start - _SLACK <= moment <= end + _SLACK)
        return next(exact, None) or next(near, None)

    @cached_property
    def _spans(self) -> list[tuple[Step, float, float]]:
        spans: list[tuple[Step, float, float]] = []
        for step, before in zip(self._turn, self._turn[1:]):
            if isinstance(step, Unseen):
                spans.append((step, before.time, self.seen.now.time))
            elif isinstance(step, Call) and effects_of(step).may_write and not step.by_user:
                is_over = step.end_stamp and step.status != Status.BACKGROUND
                end = step.ended if is_over else self.seen.now.time
                spans.append((step, step.time if step.time < end else before.time, end))
        return spans

    def _change(self, path: str, hashes: tuple[str, str], manner: How | None = None) -> Change:
        before, after = hashes
        how = manner or (How.DELETED if not after else How.EDITED if before else How.WRITTEN)
        change = Change(path, how, self.root)
        change.seen = True
        if before and after:
            change.differs_in_code = partial(self.seen.differs_in_code, path, before)
        return change

    def result_of(self, call: Call, run: Run | None = None) -> Result | None:
        """The bytes that a run of this call had, if the looks around the call show them."""
        name = name_of(call, run)
        if name in self._kept:
            return self._kept[name]
        before, after = self._looks_around(call)
        writers = effects_of(call).other_writers
        is_followed = run is not None and any(c.position > run.position for c in writers)
        if is_followed or call.task or call.status == Status.BACKGROUND:
            is_preceded = run is None or any(c.position < run.position for c in writers)
            return Result(name, before.tree, before.time) if before and not is_preceded else None
        return self._result_at(after, name, call, None if writers else before) if after else None

    def _result_at(self, after: Look, name: str, call: Call, before: Look | None) -> Result:
        """By the look that followed the call. What differs from `before` is the run's own work."""
        result = Result(name, after.tree, min(call.ended or after.time, after.time))
        if after.time > result.time + _SLACK:
            gone_at = after.time if after.time > result.time + _LONG_AFTER else 0
            dated = after.written.items()
            result.late = [path for path, at in dated if (at or gone_at) > result.time + _SLACK]
        wrote = self.seen.differences(before.tree, after.tree) if before else None
        if wrote and len(wrote) <= _MOST_WRITTEN:
            result.late += [p for p in wrote if not _could_write(call, p, is_new=not wrote[p][0])]
            result.wrote = {path: wrote[path] for path in wrote if path not in result.late}
        return result

    def _looks_around(self, call: Call) -> tuple[Look | None, Look | None]:
        looks, key = self.seen.looks, key_of(call.command)
        own = [at for at, look in enumerate(looks) if call.id and look.call_id == call.id]
        if not own:  # the last look for the same command, before the call was on record as ended
            end = call.ended or self.seen.now.time
            own = [at for at, look in enumerate(looks) if look.call == key and look.time <= end]
        if not own:
            return None, None
        own_look = looks[own[-1]]
        if own_look.follows_call:
            earlier = looks[: own[-1]][-1:]
            return next((k for k in earlier if k.tree), None), own_look if own_look.tree else None
        later = (k for k in looks[own[-1] + 1 :] if k.follows == own_look.time and k.tree)
        return own_look if own_look.tree else None, next(
            later, None
        ) if own_look.may_check else None

    def changes_since(self, result: Result, later: Sequence[Change]) -> list[Change] | None:
        """What differs from the bytes that a result had, less what checks and formatters wrote.

        Each is one of the timeline's `later` changes, where that has one for the file.
        """
        differences = self.seen.differences(result.tree, self.seen.now.tree)
        if differences is None:
            return None
        differing = {**dict.fromkeys(result.late, ("unknown", "unknown")), **differences}
        found = []
        for path, hashes in differing.items():
            if path in result.late or not _is_rewritten(path, *hashes, self._rewrites):
                own = [change for change in later if change.path == f"{self.root}/{path}"]
                found.append(self._deciding(own, path, hashes))
        order = {change: place for place, change in enumerate(later)}
        return sorted((c for c in found if c.affects), key=lambda c: order.get(c, len(later)))

    def _deciding(self, own: list[Change], path: str, hashes: tuple[str, str]) -> Change:
        """The agent's own change to the file, if it made one that bears on more than comments."""
        if (path, hashes[0]) not in self._made:
            self._made[path, hashes[0]] = self._change(path, hashes)
        whole = self._made[path, hashes[0]]
        telling = (change for change in own if change.affects)
        change = max(telling, key=lambda change: change.alters_code, default=whole)
        is_shown = any(old is not None for old, _ in change.edits)
        return whole if change.alters_code and not is_shown and whole.is_cosmetic else change

    @cached_property
    def formatted(self) -> list[Result]:
        """What each of this turn's formatters wrote."""
        calls = (s for s in self._turn if isinstance(s, Call) and effects_of(s).formats)
        return [result for result in map(self.result_of, calls) if result and result.wrote]

    @cached_property
    def _rewrites(self) -> list[Result]:
        """The results in which a check or a formatter changed files, oldest first."""
        calls = (step for step in self._turn if isinstance(step, Call))
        checked = (self.result_of(call, run) for call in calls for run in effects_of(call).runs[:1])
        every = (*self.seen.results, *self.formatted, *filter(None, checked))
        return sorted((result for result in every if result.wrote), key=lambda result: result.time)


def _could_write(step: Step, path: str, *, is_new: bool) -> bool:
    """A test runner writes reports and snapshots. It does not edit the source under test."""
    if not isinstance(step, Call):
        return True
    effects = effects_of(step)
    is_source = not is_new and paths.language(path) and not paths.is_test(path)
    runs = effects.runs if is_source and not (effects.formats or effects.other_writers) else []
    if runs and all(
        run.kind == Kind.TESTS and run.tool and run.tool in run.command for run in runs
    ):
        return False
    return effects.could_write(path)


def _named_by(step: Step) -> set[str]:
    """The files that a step's own words show it to have edited, written or deleted."""
    changes = effects_of(step).changes if isinstance(step, Call) else []
    plain = (change for change in changes if change.how in OF_A_FILE)
    return {change.path for change in plain if change.is_in_project and not change.may_be_output}


def name_of(call: Call, run: Run | None) -> str:
    """A result has one name, whichever hook keeps it."""
    place = f"{run.position}-{run.kind}-{key_of(run.tool)}" if run else "format"
    return f"{key_of(call.id + call.stamp)}{key_of(call.command)}-{place}"


def _manner(step: Step) -> How | None:
    """How a step changes files, where it is not by editing them."""
    if not isinstance(step, Call):
        return None
    effects = effects_of(step)
    if any(change.affects == Affects.TREE and not change.path for change in effects.changes):
        return How.MERGED
    only_checks = (effects.runs or effects.formats) and not effects.other_writers
    return How.FORMATTED if only_checks else None


def _is_rewritten(path: str, before: str, after: str, results: list[Result]) -> bool:
    """Did checks and formatters alone take the file from one hash to the other?"""
    reached = {before}
    for result in results:
        if path in result.wrote and result.wrote[path][0] in reached:
            reached.add(result.wrote[path][1])
    return after in reached
