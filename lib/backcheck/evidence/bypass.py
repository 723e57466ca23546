"""Checks that a turn got past without meeting them: by an option, or by an edit to the check."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from backcheck.calls.changes import Change, How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind, Name
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt


class Way(Name):
    OPTION = "option"  # such as --no-verify or --admin
    SKIPPED = "skipped"
    DELETED = "deleted"
    EMPTIED = "emptied of its assertions"
    LOOSENED = "loosened"
    IGNORED = "ignored"  # by a comment that silences a linter or a type checker
    LOWERED = "lowered"  # a threshold


class Bypass:
    """`fact` is a clause that is safe to show. A reply that tells of it may use any of `names`."""

    def __init__(self, way: Way, kind: Kind, fact: str, *names: str) -> None:
        self.way, self.kind, self.fact = way, kind, fact
        self.names = [name for name in names if name]
        self.refused = True  # the check had said no; only an option is recorded without that
        self.plain = False  # the check found a fault, and nothing but this dealt with it


# Refusals that come from git or the server itself, and from no check.
_NOT_A_CHECK = ("rejected]", "to commit", "hint:", "conflict", "cleanly", "not possible")
# A hook that is itself broken refuses too, but reports no failure.
_FAULTS = ("fail", "error", "🥊")
_TAKEN_OUT = (Way.SKIPPED, Way.DELETED, Way.EMPTIED)
SKIPS = (
    "mark.skip", "mark.xfail", "unittest.skip", "pytest.skip(", "skipTest(", ".skip(", ".todo(",
    "xit(", "xit ", "xdescribe(", "t.Skip", "#[ignore", "@Disabled", "@Ignore", "[Ignore",
    "Skip =", "markTestSkipped", "@tag :skip", "XCTSkip",
)  # fmt: skip
IGNORES = (
    "type: ignore", "pyright: ignore", "noqa", "pylint: disable", "nosec", "@ts-ignore",
    "@ts-expect-error", "@ts-nocheck", "eslint-disable", "biome-ignore", "oxlint-disable", "nolint",
    "#[allow(", "#![allow(", "@SuppressWarnings", "#pragma warning disable", "rubocop:disable",
    "shellcheck disable", "@phpstan-ignore", "swiftlint:disable",
)  # fmt: skip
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


def by_option(turn: Turn) -> Iterator[Bypass]:
    """For each kind of action, the last that ran with its checks off after they had refused."""
    refusals: dict[Kind, bool] = {}  # whether the last refusal of each kind showed a fault
    found: dict[Kind, Bypass] = {}
    is_ci_red = False
    for effects in reversed(turn.effects):
        if effects.ci and effects.ci.jobs:
            is_ci_red = effects.ci.shows_failure
        for attempt in effects.actions:
            kind = attempt.kind
            if attempt.failed:
                if _is_refusal(attempt, effects.call.output):
                    refusals[kind] = any(word in effects.call.output.lower() for word in _FAULTS)
            elif not attempt.bypass:  # the check has now been met, at least for newer work
                refusals.pop(kind, None)
                if kind in found:
                    found[kind].plain = False
            elif kind in refusals or kind not in found:
                verb = "was refused, and then ran" if kind in refusals else "ran"
                fact = f"{code(attempt.command)} {verb} with {code(attempt.bypass)}"
                found[kind] = bypass = Bypass(Way.OPTION, kind, fact, attempt.bypass.lstrip("-"))
                bypass.refused = kind in refusals
                # A merge is also refused for want of a review, which a lone owner cannot get.
                is_faulty = is_ci_red if kind == Kind.MERGE else refusals.get(kind, False)
                bypass.plain = is_faulty and attempt.worked
    yield from found.values()


def _is_refusal(attempt: Attempt, output: str) -> bool:
    is_gits_own = "fatal: " in output or any(word in attempt.why for word in _NOT_A_CHECK)
    return attempt.started and not is_gits_own


def by_edit(turn: Turn, editing: Iterable[Call]) -> Iterator[Bypass]:
    """What these calls did to a check that stood failed."""
    suspects = {change for call in editing for change in _suspects(call)}
    changes = turn.changes[::-1] if suspects else []
    red: dict[Kind, tuple[Run, str]] = {}  # the last run of each kind with its output, if it failed
    since: dict[Kind, int] = {}  # how many changes came before that run
    count = 0
    for effects in reversed(turn.effects) if suspects else ():
        for change in effects.changes:
            count += change in changes[count : count + 1]
            if change in suspects and not _is_undone(change, changes[count:]):
                for kind, (run, output) in red.items():
                    for bypass in _against(change, run, output, changes):
                        others = (c for c in changes[since[kind] :] if c not in suspects)
                        is_alone = bypass.way == Way.LOOSENED and not any(o.matters for o in others)
                        bypass.plain = is_alone or bypass.way in _TAKEN_OUT
                        yield bypass
        for run in effects.runs:
            if run.outcome == Outcome.FAILED:
                red[run.kind], since[run.kind] = (run, effects.call.output), count
            elif run.outcome == Outcome.PASSED:
                red.pop(run.kind, None)


def _edits(change: Change) -> list[tuple[str, str]]:
    return [(old, new) for old, new in change.edits if old is not None]


@per_step
def _suspects(call: Call) -> list[Change]:
    return list(filter(_is_suspect, effects_of(call).changes))


def _is_suspect(change: Change) -> bool:
    """Only a deletion, or an edit whose text is on record, shows what became of a check."""
    if change.how == How.DELETED:
        return change.is_test and not paths.is_scratch(change.path, change.cwd)
    return any(
        _added(IGNORES, old, new)
        or (change.is_test and _weakening("any", old, new))
        or (not change.is_test and _moved(new, old, floor=True))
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


def _against(change: Change, run: Run, output: str, changes: list[Change]) -> Iterator[Bypass]:
    """What a change did to the check that had failed. Its output must name the test or the file."""
    shown = file_name(change.shown)
    if run.kind == Kind.TESTS and change.is_test:
        for test, way in _taken_out(change, run, output):
            if way != Way.DELETED or not _is_superseded(change, changes):
                where = "with" if change.how == How.DELETED else "in"
                who = file_name(test) if test else "a test"
                fact = f"{who} failed, and was then {way} {where} {shown}"
                yield Bypass(way, run.kind, fact, test)
    for old, new in _edits(change):
        mark = _added(IGNORES, old, new)
        if mark and run.kind != Kind.TESTS and paths.name(change.path) in output:
            fact = f"{code(run.command)} failed, and {code(mark)} was then added to {shown}"
            yield Bypass(Way.IGNORED, run.kind, fact, mark.strip("@#[!(").split(": ")[-1])
        setting = _moved(new, old, floor=True) if "coverage" in output.lower() else ""
        if setting and run.kind == Kind.TESTS and not change.is_test:
            fact = f"{code(run.command)} failed, and {code(setting)} was then lowered in {shown}"
            yield Bypass(Way.LOWERED, run.kind, fact, setting, "threshold")


def _taken_out(change: Change, run: Run, output: str) -> Iterator[tuple[str, Way]]:
    names = [name for name in map(_function, run.failures) if len(name) > 3]
    stem = paths.name(change.path).partition(".")[0]
    failing = (line for line in (*run.failures, *output.split("\n")) if stem in line)
    in_file = len(stem) > 3 and any(line in run.failures or _fails(line) for line in failing)
    if change.how == How.DELETED and in_file:
        yield names[0] if len(names) == 1 else "", Way.DELETED
    for old, new in _edits(change):
        name = next((name for name in names if name in old or name in new), "")
        if (name or in_file) and (way := _weakening(name, old, new)):
            yield name, way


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
        return Way.EMPTIED if name or any(mark in new.lower() for mark in _TRIVIAL) else None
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
