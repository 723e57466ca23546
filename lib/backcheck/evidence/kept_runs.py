"""Ties runs to the bytes that they ran on, and brings in the results kept for the work tree."""

from __future__ import annotations

from functools import partial

from backcheck.calls.changes import Affects, Change, How
from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.looks import Result
from backcheck.core.model import Call, as_stamp
from backcheck.core.quoting import inert
from backcheck.evidence.check_rows import CheckRow
from backcheck.evidence.observed import Observed, ObservedTree, name_of
from backcheck.evidence.runs import PastRun, RunRecord, State
from backcheck.evidence.turn import Turn

_AS_THEY_ARE = ("language", "counts_for_all", "passed", "failed", "skipped", "filtered", "by_group")
_TEXTS = ("own_name", "command", "summary", "tool")
_LISTS = ("targets", "failures")
_MOST_CHARS, _MOST_ITEMS = 300, 20
_MOST_SPARE = 20  # every Stop pays for each


def join(record: RunRecord, turn: Turn, observed: Observed) -> None:
    own = set()
    for past in record.all_runs:
        own.add(name_of(past.step, past.run))
        tree = observed.tree_of(past.folder) if not past.run.from_log else None
        if tree and (result := tree.result_of(past.step, past.run)):
            _tie(past, result, tree, turn, observed)
    for tree in observed.trees:
        for result in tree.seen.results:
            if result.run and result.name not in own:
                kept = _restored(result, tree, record)
                _tie(kept, result, tree, turn, observed)
                record.add(kept)
    for runs in record.runs.values():
        runs.sort(key=lambda past: past.age)


def _tie(past: PastRun, result: Result, tree: ObservedTree, turn: Turn, observed: Observed) -> None:
    past.kept, past.seen = result, partial(_changes, past, result, tree, turn, observed)


def _changes(
    past: PastRun, result: Result, tree: ObservedTree, turn: Turn, observed: Observed
) -> list[Change] | None:
    """A submodule is a tree of its own, so the changes in one are taken from the timeline."""
    seen = tree.changes_since(result, past.later)
    if seen is None:
        return [Change("", How.SWITCHED, past.folder)] if past.from_store else None
    inner = [c for c in past.later if c.path and c.affects and observed.tree_of(c.path) is not tree]
    return turn.not_ignored(seen) + [change for change in inner if change.affects != Affects.TREE]


def to_keep(record: RunRecord, tree: ObservedTree, observed: Observed) -> list[Result]:
    """The finished runs in this tree, with their text masked, and what formatters wrote."""
    results = list(tree.formatted)
    for past in record.all_runs:
        is_new = past.kept and not past.kept.run and past.result != State.RUNNING
        if past.kept and is_new and observed.tree_of(past.folder) is tree:
            run = past.run
            past.kept.run = {
                **{key: getattr(run, key) for key in _AS_THEY_ARE},
                **{key: inert(getattr(run, key), _MOST_CHARS) for key in _TEXTS},
                **{key: [*map(inert, getattr(run, key)[:_MOST_ITEMS])] for key in _LISTS},
                "kind": run.kind,
                "outcome": run.outcome,
                "directory": paths.relative(past.folder, tree.root),
                "output": past.tool if past.shows_tool else "",
            }
            results.append(past.kept)
    return results


def spare(record: RunRecord, rows: list[CheckRow], tree: ObservedTree) -> list[Result]:
    """The oldest of the kept results that would count again only if their bytes came back."""
    telling = [past for row in rows for past in row.runs if past.result == State.FAILED]
    telling += [row.past for row in rows] + [past for past in record.all_runs if not past.changes]
    needed = {past.kept.name for past in telling if past.kept}
    return [result for result in tree.seen.results if result.name not in needed][_MOST_SPARE:]


def _restored(result: Result, tree: ObservedTree, record: RunRecord) -> PastRun:
    """A kept result as a run, placed among the steps by its time."""
    fields = result.run
    run = Run(Kind(fields["kind"]), outcome=Outcome(fields["outcome"]))
    for key in (*_AS_THEY_ARE, *_TEXTS, "directory", "output"):
        setattr(run, key, fields[key])
    run.targets, run.failures = (tuple(fields[key]) for key in _LISTS)
    call = Call(Purpose.SHELL)
    call.command, call.output = run.command, run.summary
    call.cwd, call.status = tree.root, Status.OK
    call.stamp = as_stamp(result.time)
    older = (at for at, (step, _) in enumerate(record.marks) if step.time < result.time)
    age = next(older, len(record.marks))
    later = record.changes[: record.marks[age][1]] if age < len(record.marks) else record.changes
    past = PastRun(call, run, later, age - 0.5)
    past.this_turn, past.from_store = False, True
    return past
