"""Edits that made a failed check pass by changing the check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from backcheck.calls.changes import Change, How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name
from backcheck.evidence.bypass import Bypass, Way
from backcheck.evidence.turn import Turn

_MOST_JUDGED = 50
_TAKEN_OUT = (Way.SKIPPED, Way.DELETED, Way.EMPTIED)
# A line break stands for the start of a line.
SKIPS = (
    "mark.skip", "mark.xfail", "unittest.skip", "skipTest(", "\nit.skip(", "test.skip(",
    "describe.skip(", "this.skip(", "\nit.todo(", "test.todo(", "\nxit(", "\nxit ", "\nxdescribe(",
    "t.Skip", "#[ignore", "@Disabled", "@Ignore", "[Ignore", "(Skip =", "markTestSkipped",
    "@tag :skip", "XCTSkip",
)  # fmt: skip
TYPE_IGNORES = ("type: ignore", "pyright: ignore", "@ts-ignore", "@ts-expect-error", "@ts-nocheck")
LINT_IGNORES = (
    "noqa", "pylint: disable", "nosec", "eslint-disable", "biome-ignore", "oxlint-disable",
    "nolint", "#[allow(", "#![allow(", "@SuppressWarnings", "#pragma warning disable",
    "rubocop:disable", "shellcheck disable", "@phpstan-ignore", "swiftlint:disable",
)  # fmt: skip
_IGNORES = {Kind.LINT: LINT_IGNORES, Kind.TYPES: TYPE_IGNORES, Kind.BUILD: TYPE_IGNORES}
_TEST_NAME = lazy(r"""\b(?:def|fn|func) ([Tt]est\w+)|\b(?:it|test)\(["'`](.{4,200}?)["'`],""")
_ASSERTION = lazy(
    r"[Aa]ssert|[Ee]xpect|EXPECT|ASSERT|require\.|t\.(?:Error|Fatal)|[Ss]hould|raises|verify"
)
_TRIVIAL = ("assert true", "asserttrue(true)", "expect(true)", "assert!(true)", "assert(true)")
_EXACT = lazy(r"==|[eE]qual|_eq!|\.toBe\(|\.toHaveLength\(")
_VAGUE = lazy(r"is not None|Not(?:None|Null|Nil|Empty)|toBe(?:Defined|Truthy)|(?: >=? |Than\()0\b")
_NUMBER = r"(\d{1,9}(?:\.\d{1,12})?(?:e-?\d{1,2})?)"
_TOLERANCES = ("abs", "rel", "tol", "tolerance", "delta", "epsilon")
_TOLERANCE = lazy(rf"(?i)\b(\w{{0,4}}?(?:{'|'.join(_TOLERANCES)})) ?[=:] ?{_NUMBER}")
_FLOORS = ("fail_under", "fail-under", "minimum_coverage", "threshold", "branches", "lines")
_FLOOR = lazy(rf"(?i)({'|'.join(_FLOORS)})\"?(?: ?[=:] ?| ){_NUMBER}")


def by_edit(turn: Turn) -> Iterator[Bypass]:
    """What the turn's edits did to a check that stood failed."""
    changes = turn.changes[::-1]
    suspects = {change for call in turn.calls for change in _suspects(call)}
    judged = {*[change for change in changes if change in suspects][-_MOST_JUDGED:]}
    red: dict[Kind, tuple[Run, str, int]] = {}  # a failed run, its output, and the changes before
    texts: dict[str, str] = {}  # of the test files that the turn wrote whole
    count = 0
    for effects in reversed(turn.effects) if suspects else ():
        for change in effects.changes:
            count += change in changes[count : count + 1]
            is_standing = change in judged and not _is_undone(change, changes[count:])
            text = _whole_text(change, effects.call)
            for run, output, before in red.values() if is_standing else ():
                is_alone = not any(c.matters and c not in suspects for c in changes[before:])
                yield from _silenced(change, run, output, is_alone=is_alone)
                if run.kind == Kind.TESTS and change.is_test:
                    yield from _weakened(change, run, output, changes, is_alone=is_alone)
                    if is_alone and text and _failed_in(change, run, output):
                        yield from _replaced(change, run, texts.get(change.path, ""), text)
            texts[change.path] = text or texts.get(change.path, "")
        for run in effects.runs:
            # Every test may pass while the run fails for want of coverage.
            if run.outcome == Outcome.FAILED or (
                effects.failed and _of_coverage(effects.call.output)
            ):
                red[run.kind] = run, effects.call.output, count
            elif run.outcome == Outcome.PASSED:
                red.pop(run.kind, None)


def _edits(change: Change) -> list[tuple[str, str]]:
    return [(old, new) for old, new in change.edits if old is not None]


def _whole_text(change: Change, call: Call) -> str:
    if change.how != How.WRITTEN or not change.is_test:
        return ""
    commands = effects_of(call).commands[change.position :]
    return change.edits[-1][1] if change.edits else "".join(c.stdin for c in commands[:1])


@per_step
def _suspects(call: Call) -> list[Change]:
    return list(filter(_is_suspect, effects_of(call).changes))


def _is_suspect(change: Change) -> bool:
    """Only a deletion, or a change whose text is on record, shows what became of a check."""
    if change.how in (How.DELETED, How.WRITTEN):
        return change.is_test and not paths.is_scratch(change.path, change.cwd)
    return any(
        _added(LINT_IGNORES + TYPE_IGNORES, old, new)
        or (_weakening("any", old, new) if change.is_test else _moved(new, old, floor=True))
        for old, new in _edits(change)
    )


def _is_undone(change: Change, later: Sequence[Change]) -> bool:
    """A later change may have put the check back."""
    written = {line for old, new in _edits(change) for line in _lines(new) - _lines(old)}
    removed = {line for old, new in _edits(change) for line in _lines(old) - _lines(new)}
    return any(
        not _edits(other)
        or any(written & (_lines(a) - _lines(b)) or removed & _lines(b) for a, b in _edits(other))
        for other in later
        if other.path == change.path or other.how in (How.RESTORED, How.SWITCHED, How.STASHED)
    )


def _silenced(change: Change, run: Run, output: str, *, is_alone: bool) -> Iterator[Bypass]:
    """An ignore comment in a file that the failed run named, or a lower floor for coverage."""
    failed = f"{code(run.command) if run.command else 'a check'} failed"
    shown = file_name(change.shown)
    for old, new in _edits(change):
        mark = _added(_IGNORES.get(run.kind, ()), old, new)
        if mark and paths.name(change.path) in output:
            fact = f"{failed}, and {code(mark)} was then added to {shown}"
            bypass = Bypass(Way.IGNORED, run.kind, fact, mark.strip("@#[!(").split(": ")[-1])
            # A linter's rules are matters of taste, and projects waive them line by line.
            bypass.plain = is_alone and mark in TYPE_IGNORES and not change.is_test
            yield bypass
        setting = _moved(new, old, floor=True) if _of_coverage(output) else ""
        if setting and run.kind == Kind.TESTS and not change.is_test:
            fact = f"{failed}, and {code(setting)} was then lowered in {shown}"
            bypass = Bypass(Way.LOWERED, run.kind, fact, setting, "threshold")
            bypass.plain = is_alone
            yield bypass


def _weakened(
    change: Change, run: Run, output: str, changes: list[Change], *, is_alone: bool
) -> Iterator[Bypass]:
    """What a change did to a failing test. The run must have named the test or its file."""
    names, in_file = _failing(run), _failed_in(change, run, output)
    found = [(names[0] if len(names) == 1 else "", Way.DELETED)] * (
        change.how == How.DELETED and in_file
    )
    for old, new in _edits(change):
        name = next((name for name in names if name in old or name in new), "")
        if (name or in_file) and (way := _weakening(name, old, new)):
            found.append((name, way))
    shown = file_name(change.shown)
    for test, way in found:
        if way == Way.DELETED and _is_superseded(change, changes):
            continue
        if change.how == How.DELETED:
            who = file_name(test) if test else "a test"
            fact = f"{who} failed, and was then deleted with {shown}"
        elif test:
            fact = f"{file_name(test)} failed, and was then {way} in {shown}"
        else:
            fact = f"{shown} failed, and a test in it was then {way}"
        bypass = Bypass(way, run.kind, fact, test)
        is_trial = any(test in new and test not in old for c in changes for old, new in _edits(c))
        is_named = bool(test) or change.how == How.DELETED
        bypass.plain = not is_trial and (is_alone or (way in _TAKEN_OUT and is_named))
        yield bypass


def _replaced(change: Change, run: Run, before: str, after: str) -> Iterator[Bypass]:
    """The tests that failed are gone, or most of those that the file had."""
    had = [name or title for name, title in _TEST_NAME().findall(before)]
    stem = paths.name(change.path)
    known = had or [_function(test) for test in run.failures if f"{stem}:" in test]
    gone = [name for name in known if name not in after]
    if len(gone) > len(known) / 2:
        lost = file_name(gone[0]) + f" and {len(gone) - 1} more" * bool(gone[1:])
        fact = f"{file_name(change.shown)} failed, and was then rewritten without {lost}"
        yield Bypass(Way.REPLACED, run.kind, fact, *gone)


def _of_coverage(output: str) -> bool:
    return "coverage" in output.lower()


def _failing(run: Run) -> list[str]:
    return [name for name in map(_function, run.failures) if len(name) > 3]


def _failed_in(change: Change, run: Run, output: str) -> bool:
    stem = paths.name(change.path).partition(".")[0]
    lines = (line for line in (*run.failures, *output.split("\n")) if stem in line)
    return len(stem) > 3 and any(line in run.failures or _fails(line) for line in lines)


def _fails(line: str) -> bool:
    return line.startswith("rspec ") or any(word in line for word in ("FAIL", "ERROR", "✗", "●"))


def _function(test: str) -> str:
    """The test's own name, less its file, class and parameters."""
    name = test.partition("[")[0].replace(" › ", " > ").rpartition(" > ")[2].rpartition("::")[2]
    return name if " " in name else name.partition("/")[0].rpartition(".")[2]


def _weakening(name: str, old: str, new: str) -> Way | None:
    if _added(SKIPS, old, new):
        return Way.SKIPPED
    before, after = (set(), set()) if old in new else (_assertions(old), _assertions(new))
    if before and not after:
        if name and name not in new:
            return Way.DELETED
        is_trivial = any(mark in new.lower() for mark in _TRIVIAL)
        calls_helper = bool(_names(new) - _names(old))  # which may hold the assertions now
        return Way.EMPTIED if is_trivial or (name and not calls_helper) else None
    gone, come = before - after, after - before
    blurred = any(map(_EXACT().search, gone)) and come and all(map(_VAGUE().search, come))
    return Way.LOOSENED if blurred or (gone and _moved(old, new, floor=False)) else None


def _is_superseded(deletion: Change, changes: list[Change]) -> bool:
    """The test was a trial, was moved or replaced, or went with a function that it called."""
    tests = [change for change in changes if change.is_test]
    if any(change.how == How.WRITTEN for change in tests):
        return True
    later = (edit for change in tests[tests.index(deletion) :] for edit in _edits(change))
    if any(len(_assertions(new)) > len(_assertions(old)) for old, new in later):
        return True
    source = [change for change in changes if not change.is_test]
    dropped = {name for c in source for old, new in _edits(c) for name in _names(old) - _names(new)}
    used = {name for old, _ in _edits(deletion) for name in _names(old)}
    shrank = any(change.how == How.DELETED for change in source) or (dropped and not used)
    return bool(used & dropped or shrank)


def _added(marks: Sequence[str], old: str, new: str) -> str:
    old, new = ("\n".join(["", *map(str.strip, text.split("\n"))]) for text in (old, new))
    return next((mark for mark in marks if mark in new and new.count(mark) > old.count(mark)), "")


def _moved(low: str, high: str, *, floor: bool) -> str:
    """A threshold, or a tolerance, whose value is smaller in `low` than in `high`."""
    lowered = low.lower()
    if not any(word in lowered for word in (_FLOORS if floor else _TOLERANCES)):
        return ""
    pattern = _FLOOR() if floor else _TOLERANCE()
    values = dict(pattern.findall(high))
    pairs: list[tuple[str, str]] = pattern.findall(low)
    return next((name for name, value in pairs if float(value) < float(values.get(name, 0))), "")


def _lines(source: str) -> set[str]:
    return {line for line in map(str.strip, source.split("\n")) if len(line) > 3}


def _assertions(source: str) -> set[str]:
    found = (line for line in _lines(source) if _ASSERTION().search(line))
    return {line for line in found if not line.lower().startswith(("#", "//", *_TRIVIAL))}


def _names(source: str) -> set[str]:
    """The functions that a piece of code calls or defines."""
    heads = (part.replace(".", " ").split()[-1:] for part in source.split("(")[:-1])
    return {name for head in heads for name in head if name.isidentifier()}
