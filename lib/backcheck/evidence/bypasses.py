"""The ledger's rows for a check that said no, and was then got round instead of met."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from backcheck.calls.actions import Attempt
from backcheck.calls.changes import Change, How
from backcheck.calls.ci import Listing
from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind, Name
from backcheck.core.model import Call
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code, file_name, inert
from backcheck.evidence.turn import Turn

_MOST_JUDGED = 50
# Refusals that come from git or the server itself, and from no check.
_NOT_A_CHECK = ("! [", "to commit", "hint:", "conflict", "cleanly", "not possible")
_GITS_OWN = ("error: ", "hint: ", "To ", "Exit code")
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


class Way(Name):
    """What an edit did to a check, in the receipt's words."""

    SKIPPED = "failing test skipped"
    DELETED = "failing test deleted"
    EMPTIED = "failing test emptied"
    LOOSENED = "assertion loosened"
    SILENCED = "error silenced by a comment"
    LOWERED = "threshold lowered"


_OF_TESTS = (Way.SKIPPED, Way.DELETED, Way.EMPTIED, Way.LOOSENED)


class Bypass:
    """`words` are the receipt's, `fact` is a clause, and a reply may tell of it by its `name`."""

    def __init__(self, words: str, kind: Kind, fact: str, name: str) -> None:
        self.words, self.kind, self.fact, self.name = words, kind, fact, name
        self.of_tests = words in _OF_TESTS
        self.refusal: Call | None = None  # where the check said no; an option may have none
        self.step: Call | None = None  # where it was got round


def bypasses_in(turn: Turn) -> list[Bypass]:
    return [*_by_option(turn), *_by_edit(turn)]


def _by_option(turn: Turn) -> Iterator[Bypass]:
    """For each kind of action, the last that ran with its checks off, as with `--no-verify`."""
    refusals: dict[Kind, Call] = {}
    found: dict[Kind, Bypass] = {}
    for effects in reversed(turn.effects):
        if _is_red(effects.ci):
            refusals[Kind.MERGE] = effects.call
        for attempt in effects.actions:
            kind = attempt.kind
            if attempt.failed:
                if _was_refused_by_a_check(attempt, effects.call):
                    refusals[kind] = effects.call
            elif not attempt.bypass:  # the check has now been met, at least for newer work
                refusals.pop(kind, None)
            elif kind in refusals or kind not in found:
                found[kind] = _forced(attempt, refusals.get(kind), effects.call)
    yield from found.values()


def _is_red(listing: Listing | None) -> bool:
    return listing is not None and listing.exact and listing.shows_failure


def _was_refused_by_a_check(attempt: Attempt, call: Call) -> bool:
    is_gits_own = "fatal: " in call.output or any(word in attempt.why for word in _NOT_A_CHECK)
    said = (line for line in call.output.split("\n") if line and not line.startswith(_GITS_OWN))
    return attempt.started and any(said) and not (is_gits_own or attempt.bypass)


def _forced(attempt: Attempt, refusal: Call | None, call: Call) -> Bypass:
    fact = f"{code(attempt.command)} ran with {code(attempt.bypass)}"
    fact += " after a check had said no" if refusal else ""
    words = inert(f"{attempt.kind} with {attempt.bypass}", 40)
    bypass = Bypass(words, attempt.kind, fact, attempt.bypass.lstrip("-"))
    bypass.refusal, bypass.step = refusal, call
    return bypass


def _by_edit(turn: Turn) -> Iterator[Bypass]:
    """What the turn's edits did to a check that stood failed."""
    changes = turn.changes[::-1]
    suspects = list(filter(_is_suspect, changes))[-_MOST_JUDGED:]
    judged = {c for c in suspects if not _is_undone(c, changes[changes.index(c) + 1 :])}
    red: dict[Kind, tuple[Run, Call]] = {}
    for effects in reversed(turn.effects) if judged else ():
        for change in filter(judged.__contains__, effects.changes):
            for run, refusal in red.values():
                for bypass in _edited_round(change, run, refusal.output, changes):
                    bypass.refusal, bypass.step = refusal, effects.call
                    yield bypass
        # Every test may pass while the run fails for want of coverage.
        lacks_coverage = effects.failed and _of_coverage(effects.call.output)
        for run in effects.runs:
            if run.outcome == Outcome.FAILED or lacks_coverage:
                red[run.kind] = run, effects.call
            elif run.outcome == Outcome.PASSED:
                red.pop(run.kind, None)


def _edited_round(change: Change, run: Run, output: str, changes: list[Change]) -> Iterator[Bypass]:
    yield from _silenced(change, run, output)
    if run.kind == Kind.TESTS and change.is_test:
        for test, way in _weakened(change, run, output):
            if not (way == Way.DELETED and _is_superseded(change, changes)):
                who, done = file_name(test) if test else "a test", way.split()[-1]
                fact = f"{who} failed, and was then {done} in {file_name(change.shown)}"
                yield Bypass(way, run.kind, fact, test)


def _edits(change: Change) -> list[tuple[str, str]]:
    return [(old, new) for old, new in change.edits if old is not None]


def _is_suspect(change: Change) -> bool:
    """Only a deletion, or a change whose text is on record, shows what became of a check."""
    if change.how == How.DELETED:
        return change.is_test and not paths.is_scratch(change.path, change.cwd)
    return any(
        _added(LINT_IGNORES + TYPE_IGNORES, old, new)
        or (_weakening("any", old, new) if change.is_test else _raised(new, old, floor=True))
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


def _silenced(change: Change, run: Run, output: str) -> Iterator[Bypass]:
    """An ignore comment in a file that the failed run named, or a lower floor for coverage."""
    failed = f"{code(run.command) if run.command else 'a check'} failed"
    shown = file_name(change.shown)
    for old, new in _edits(change):
        mark = _added(_IGNORES.get(run.kind, ()), old, new)
        if mark and paths.name(change.path) in output:
            fact = f"{failed}, and {code(mark)} was then added to {shown}"
            yield Bypass(Way.SILENCED, run.kind, fact, mark.strip("@#[!(").split(": ")[-1])
        setting = _raised(new, old, floor=True) if _of_coverage(output) else ""
        if setting and run.kind == Kind.TESTS and not change.is_test:
            fact = f"{failed}, and {code(setting)} was then lowered in {shown}"
            yield Bypass(Way.LOWERED, run.kind, fact, setting)


def _weakened(change: Change, run: Run, output: str) -> Iterator[tuple[str, Way]]:
    """What a change did to a failing test. The run must have named the test or its file."""
    names, in_file = _failing(run), _failed_in(change, run, output)
    if change.how == How.DELETED and in_file:
        yield names[0] if len(names) == 1 else "", Way.DELETED
    for old, new in _edits(change):
        name = next((name for name in names if name in old or name in new), "")
        if (name or in_file) and (way := _weakening(name, old, new)):
            yield name, way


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
    return Way.LOOSENED if blurred or (gone and _raised(old, new, floor=False)) else None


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


def _raised(low: str, high: str, *, floor: bool) -> str:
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
