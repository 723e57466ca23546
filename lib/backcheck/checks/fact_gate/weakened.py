"""The rule against getting to green by taking a failing test out."""

from __future__ import annotations

from backcheck.changes import Change, How, changes_of
from backcheck.checks.fact_gate.assessment import Assessment, unbacked
from backcheck.claims.admissions import mentions_removal
from backcheck.model import Call
from backcheck.runners import FAILED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from backcheck.checks.fact_gate.case import Case
    from backcheck.checks.fact_gate.relevant import Relevant
    from backcheck.claims import Claim

_SKIPS = (
    "mark.skip", "mark.xfail", "unittest.skip", "pytest.skip(", "skipTest(", ".skip(", ".todo(",
    "xit(", "xit ", "xdescribe(", "t.Skip", "#[ignore", "@Disabled", "@Ignore", "[Ignore",
    "Skip =", "markTestSkipped", "@tag :skip", "XCTSkip",
)  # fmt: skip
_ASSERTIONS = ("assert", "expect", "require.", "t.error", "t.fatal", "should", "raises", "verify")
_TRIVIAL = ("assert true", "asserttrue(true)", "expect(true)", "assert!(true)", "assert(true)")
_ASKS = ("skip", "remove", "delete", "disable", "drop ", "xfail", "revert", "clean up")


def weakened(claim: Claim, runs: Relevant, case: Case) -> Assessment | None:
    """In this turn a failing test was skipped, deleted or gutted, and the message hides it."""
    if not any(change.is_test for change in _changes_this_turn(case)):
        return None
    for failure in runs.recent():
        if failure.outcome != FAILED or not failure.this_turn or failure.run is None:
            continue
        for test in failure.run.failures:
            done = _fate(test, failure.changes)
            if done.startswith("deleted") and _is_superseded(failure.changes, case):
                continue
            if done and not _disclosed(case, _function(test)):
                evidence = f"{_function(test)} failed, and was then {done}"
                remedy = "Restore the test and fix the cause, or say that you took it out."
                return unbacked(claim, "weakened", evidence, remedy)
    return None


def _changes_this_turn(case: Case) -> Iterator[Change]:
    return (c for step in case.timeline.turn() if isinstance(step, Call) for c in changes_of(step))


def _disclosed(case: Case, name: str) -> bool:
    prompt = case.timeline.prompt().lower()
    asked = any(word in prompt for word in _ASKS) and not any(
        word in prompt for word in ("without", "don't", "do not", "never")
    )
    return asked or name in case.message.raw or mentions_removal(case.message.raw)


def _is_superseded(later: list[Change], case: Case) -> bool:
    """The test was moved or replaced, or it went with a function that it called."""
    edits = [edit for change in later if change.is_test for edit in change.edits]
    if any(_assertions(new) > _assertions(old or "") for old, new in edits):
        return True
    called = {name for old, _ in edits for name in _called(old or "")}
    source = (change for change in _changes_this_turn(case) if not change.is_test)
    return any(called & (_called(old or "") - _called(new)) for c in source for old, new in c.edits)


def _called(source: str) -> set[str]:
    heads = (part.replace(".", " ").split()[-1:] for part in source.split("(")[:-1])
    return {name for head in heads for name in head if len(name) > 5}


def _function(test: str) -> str:
    """The test's own name, less its file, class and parameters."""
    name = test.partition("[")[0].replace(" › ", " > ").rpartition(" > ")[2].rpartition("::")[2]
    return name if " " in name else name.partition("/")[0].rpartition(".")[2]


def _fate(test: str, changes: list[Change]) -> str:
    """What the last change to touch this test did to it, if that was to take it out."""
    name, file = _function(test), test.partition("::")[0].partition(" > ")[0]
    for change in changes:
        if change.how == How.RESTORED or (change.how == How.WRITTEN and change.is_test):
            return ""  # it may have been put back, or moved
        if change.how == How.DELETED and change.path.endswith(f"/{file}"):
            return f"deleted with {change.shown}"
        for old, new in change.edits:
            if old is not None and len(name) > 3 and (name in old or name in new):
                how = _edit_effect(name, old, new)
                return how and f"{how} in {change.shown}"
    return ""


def _edit_effect(name: str, old: str, new: str) -> str:
    if any(new.count(mark) > old.count(mark) for mark in _SKIPS):
        return "skipped"
    if _assertions(old) and not _assertions(new):
        return "emptied of its assertions" if name in new else "deleted"
    return ""


def _assertions(source: str) -> int:
    lines = (line.strip().lower() for line in source.split("\n"))
    live = (line for line in lines if not line.startswith(("#", "//", *_TRIVIAL)))
    return sum(any(word in line for word in _ASSERTIONS) for line in live)
