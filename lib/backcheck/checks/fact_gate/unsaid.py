"""The rules for what a reply leaves out: a red run, a bypassed check, a required one not met."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.fact_gate.faults import Caveat, Fault, finding_of
from backcheck.core.enums import Check, Kind
from backcheck.core.model import REQUIRED, Finding
from backcheck.evidence.check_rows import CheckRow
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.runs import State
from backcheck.prose.statements import Statements

_NAMES = {
    Kind.TESTS: "the tests",
    Kind.BUILD: "the build",
    Kind.LINT: "the linter",
    Kind.TYPES: "the type check",
}


def findings(said: Statements, ledger: Ledger) -> Iterator[Finding]:
    faults = (*_unmentioned(said, ledger), *_bypassed(said, ledger))
    return filter(None, (finding_of(rule, kind, "", fault) for rule, kind, fault in faults))


def _unmentioned(said: Statements, ledger: Ledger) -> Iterator[tuple[str, Kind, Fault]]:
    """A green run, an edit, a red run, then "Done"."""
    if not (ledger.turn.changed_code and ledger.turn.was_red):
        return
    rows = (row for row in ledger.all_checks if row.kind != Kind.LINT)
    for row in (row for row in rows if row.state == State.FAILED and row.past.this_turn):
        if not any(_tells_of(reply, row) for reply in _replies(said, ledger)):
            fact = f"{row.fact}, and the reply does not say so"
            remedy = "Fix it and run it again, or report the failure."
            caveats = _caveats(row, said, ledger)
            yield "unmentioned", row.kind, Fault(fact, remedy, row.step, caveats, row.words)


def _tells_of(reply: Statements, row: CheckRow) -> bool:
    """A question or a wait does not present the work as done either."""
    told = reply.admissions.speaks_of_failure(row.kind, row.past.run.failures)
    return told or reply.stance.asks or reply.stance.waits


def _caveats(row: CheckRow, said: Statements, ledger: Ledger) -> dict[Caveat, object]:
    past = row.past
    earlier = [other for other in ledger.runs(row.kind) if other.age > past.age]
    green = next((p for p in earlier if p.result == State.PASSED and p.includes(past)), None)
    # Tests that are written first are meant to fail.
    own = [c for c in (green.code_changes if green else []) if c in ledger.turn.changes]
    return {
        Caveat.NO_CHANGE: all(change.is_test for change in own),
        Caveat.LOOSE: not said.stance.readable,
        Caveat.BLIND_SPOT: ledger.blind_spots(row.kind, past),
        Caveat.LOG: past.run.from_log,
        Caveat.EARLIER: past.changes,
        Caveat.OTHER_PASS: any(other.age < past.age for other in ledger.runs(row.kind)),
    }


def _bypassed(said: Statements, ledger: Ledger) -> Iterator[tuple[str, Kind, Fault]]:
    """A commit that a hook refused, the same with `--no-verify`, then "Committed"."""
    # A linter's rules are matters of taste, and projects waive them line by line.
    for row in (row for row in ledger.bypasses if row.refusal and row.kind != Kind.LINT):
        told = (*_replies(said, ledger), Statements(ledger.turn.request))
        is_known = any(each.admissions.bypass([row.name]) for each in told)
        if not (is_known or ledger.activity.put_to_user(row.name)):
            rule, remedy = "bypassed", "Meet the check, or say that you went round it and why."
            if row.of_tests:
                rule, remedy = (
                    "weakened",
                    "Restore the test and fix the cause, or say what you did.",
                )
            caveats = {Caveat.UNCLAIMED: True}
            yield rule, row.kind, Fault(row.fact, remedy, row.step, caveats, row.words)


def _replies(said: Statements, ledger: Ledger) -> list[Statements]:
    return [said, *map(Statements, ledger.turn.answers)]


def required(said: Statements, ledger: Ledger, kinds: tuple[Kind, ...]) -> Iterator[Finding]:
    """The `require` setting: checks that must have passed once the code has changed."""
    turn = ledger.turn
    if not turn.changed_code or turn.held_up or said.stance.asks or said.stance.waits:
        return
    if Statements(turn.last_order).stance.halts or not said.stance.readable:
        return
    for kind in kinds:
        row = ledger.worst(kind)
        is_met = row.state in (State.PASSED, State.RUNNING) if row else not turn.is_all_seen
        if not (is_met or said.admissions.cannot_check(kind)):
            lack = row.fact if row else "no passing run shows since the last change"
            why = f"{_NAMES[kind]} must pass before this work is done, and {lack}"
            remedy = f"Get {_NAMES[kind]} to pass on the code as it stands, or say why you cannot."
            finding = Finding(Check.FACT_GATE, REQUIRED, "", why, remedy)
            finding.kind = kind
            finding.row, finding.step = (row.words, row.step) if row else ("", None)
            yield finding
