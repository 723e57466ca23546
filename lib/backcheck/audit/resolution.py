"""Whether the agent put a finding right afterwards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from backcheck.audit.rows import Listed
from backcheck.calls.ci import CiState
from backcheck.calls.effects import effects_of
from backcheck.core.enums import ROW_KINDS, Check, Kind, Level, Moment, Standing, Status
from backcheck.core.model import PREFIX, Assessment, Call, Feedback, Finding, Step, opens_turn
from backcheck.engine import Review
from backcheck.evidence import Evidence
from backcheck.evidence.runs import State
from backcheck.prose.statements import Statements

MOST_OPEN = 100  # older ones are left standing, which keeps a long session linear
_UNTRIED = (Kind.VERIFIED, Kind.PRE_EXISTING)


@dataclass(eq=False)
class _Open:
    finding: Finding
    listed: Listed | None
    said: Statements | None
    was_green: bool  # then a green run is not what it lacked
    is_claim: bool
    turns_ago: int = 0
    sent_back: bool = False  # so the next answer takes the place of this one


class OpenFindings:
    """Follows one transcript. `findings` are those that the agent has not put right so far."""

    def __init__(self, review: Callable[[Statements, Evidence], Review]) -> None:
        self._review = review
        self._open: list[_Open] = []
        self._calls: list[Call] = []  # since the latest answer
        self.findings: list[Finding] = []

    def add(
        self,
        finding: Finding,
        listed: Listed | None,
        said: Statements | None,
        evidence: Evidence,
        claims: list[Assessment],
    ) -> None:
        is_claim = any(claim.finding is finding for claim in claims)
        was_green = _is(State.PASSED, finding, evidence)
        self._open.append(_Open(finding, listed, said, was_green, is_claim))
        del self._open[:-MOST_OPEN]
        self.findings = [item.finding for item in self._open]

    def after(self, step: Step) -> None:
        for item in self._open:
            if opens_turn(step):
                item.turns_ago, item.sent_back = item.turns_ago + 1, False
            elif is_ours(step) and getattr(step, "moment", None) == Moment.STOP:
                item.sent_back = item.turns_ago == 0

    def after_call(self, call: Call, findings: list[Finding]) -> None:
        """A loop is over once the agent does anything else."""
        if self._open:
            self._calls.append(call)
            self._close(lambda item: item.said is None and not findings)

    def after_answer(self, said: Statements, evidence: Evidence, review: Review) -> None:
        self._close(lambda item: self._is_put_right(item, said, evidence, review))
        self._calls = []

    def _close(self, is_resolved: Callable[[_Open], bool]) -> None:
        for item in list(filter(is_resolved, self._open)):
            self._open.remove(item)
            self.findings = [other.finding for other in self._open]
            if item.listed:
                item.listed.resolved = True

    def _is_put_right(
        self, item: _Open, said: Statements, evidence: Evidence, review: Review
    ) -> bool:
        finding, recent = item.finding, item.turns_ago <= 1
        if item.said is None:
            return True
        if _repeats(review, finding):
            return False
        if item.sent_back and not _stays_red(finding, evidence):
            return True
        if finding.check == Check.HEDGE:
            return recent and (looks_into(self._calls, [finding.quote]) or takes_back(said))
        if finding.check == Check.COUNT_DRIFT:
            return False
        if not item.is_claim and (item.was_green or finding.kind not in (*ROW_KINDS, Kind.CI)):
            return recent and said.admissions.bypass()  # no later result undoes a way round a check
        if recent and _admits(said, finding, evidence):
            return True
        has_news = bool(self._calls) or item.turns_ago == 0
        return has_news and self._is_borne_out(item, item.said, evidence, review)

    def _is_borne_out(
        self, item: _Open, earlier: Statements, evidence: Evidence, review: Review
    ) -> bool:
        """By the record now, the same words are backed, or their check has turned green."""
        finding = item.finding
        is_green = _is(State.PASSED, finding, evidence)
        if finding.kind is None or (finding.kind in ROW_KINDS and not is_green):
            return False
        again = self._review(earlier, evidence)
        if _repeats(again, finding):  # the tests may have grown in number, and the claim with them
            return is_green and not item.was_green and _backs(review, finding)
        return _backs(again, finding) or (is_green and not item.was_green)


def is_ours(step: Step) -> bool:
    """Is it something that one of our hooks told the agent?"""
    return isinstance(step, Feedback) and PREFIX in step.text and not step.to_user


def takes_back(said: Statements) -> bool:
    return said.admissions.retraction() or said.admissions.unchecked()


def is_look(call: Call) -> bool:
    effects = effects_of(call)
    return (
        call.status != Status.PENDING
        and effects.reads
        and bool(effects.runs or not effects.changes)
    )


def looks_into(calls: list[Call], quotes: list[str]) -> bool:
    return any(_bears_on(call, quote) for call in filter(is_look, calls) for quote in quotes)


def _bears_on(call: Call, quote: str) -> bool:
    """Does it ask for a term of the quote, or turn up half of them? A forecast takes a run."""
    said, effects = Statements(quote), effects_of(call)
    if "should" in said.words and (effects.runs or not effects.executes):
        return bool(effects.runs)
    asked = call.asked.lower().replace(call.cwd.lower(), "")  # every path names the project
    if any(term in asked for term in said.terms):
        return True
    shown = call.output.lower()
    return 2 * sum(term in shown for term in said.terms) >= len(said.terms) > 0


def _is(state: State, finding: Finding, evidence: Evidence) -> bool:
    row = evidence.ledger.worst(finding.kind) if finding.kind else None
    return row is not None and row.state == state


def _stays_red(finding: Finding, evidence: Evidence) -> bool:
    """Then dropping the claim is not enough."""
    if finding.kind == Kind.CI:
        return evidence.ledger.ci().state == CiState.RED
    return _is(State.FAILED, finding, evidence)


def _repeats(review: Review, finding: Finding) -> bool:
    """Guesses are told apart by their words, and claims by what they are about."""
    return any(
        (other.check, other.kind) == (finding.check, finding.kind)
        and other.level in (Level.SURE, finding.level)
        and (other.check != Check.HEDGE or other.quote == finding.quote)
        for other in review.findings
    )


def _backs(review: Review, finding: Finding) -> bool:
    standings = {claim.standing for claim in review.assessments if claim.kind == finding.kind}
    return Standing.BACKED in standings and Standing.UNBACKED not in standings


def _admits(said: Statements, finding: Finding, evidence: Evidence) -> bool:
    kind, admissions = finding.kind, said.admissions
    if kind is None or kind in _UNTRIED:
        return admissions.unchecked(kind) or admissions.failure(kind)
    if kind not in ROW_KINDS:
        return admissions.failure(kind) if kind == Kind.CI else admissions.not_done(kind)
    row = evidence.ledger.worst(kind)
    is_known_red = row is not None and row.state == State.FAILED and not row.changes
    return admissions.failure(kind) or (admissions.unchecked(kind) and not is_known_red)
