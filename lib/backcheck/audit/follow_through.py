"""After a live block, reminder or nudge: did the agent verify, correct itself, or ignore it?"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from backcheck import policy
from backcheck.audit.excerpts import holds
from backcheck.audit.resolution import is_look, is_ours, looks_into, takes_back
from backcheck.audit.rows import Reaction, Response
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Check, Level, Moment, Purpose
from backcheck.core.model import Call, Feedback, Finding, Interrupt, Reply, Step, opens_turn
from backcheck.prose.statements import Statements

NUDGE_REACH = 3  # calls; a repeat after more than these is a new attempt


class Played(NamedTuple):
    step: Step
    findings: list[Finding]
    unresolved: list[Finding]  # these and earlier ones


class _Aftermath:
    """What the agent did between some feedback and the end of its turn."""

    def __init__(self, played: list[Played], start: int) -> None:
        self.calls: dict[Call, list[Finding]] = {}
        self.texts: list[str] = []
        self.answer: Played | None = None
        for index in range(start, len(played)):
            step = played[index].step
            if isinstance(step, Interrupt) or opens_turn(step):
                return
            if isinstance(step, Call) and step.purpose != Purpose.NOTES:
                self.calls[step] = played[index].findings
            elif isinstance(step, Reply):
                self.texts.append(step.text)
                if step.final:
                    self.answer = played[index]
                    return


def reactions(played: list[Played], checks: Collection[Check]) -> Iterator[Reaction]:
    """What came of each piece of feedback that one of these checks gave the agent."""
    answered: list[Finding] = []  # in the latest final message
    calls: dict[str, Call] = {}
    latest = None
    for index, (step, findings, _) in enumerate(played):
        if isinstance(step, Reply) and step.final:
            answered = findings
        elif isinstance(step, Call):
            latest = calls[step.id] = step
        elif isinstance(step, Feedback) and is_ours(step):
            after, quotes = _Aftermath(played, index + 1), policy.quotes_in(step.text)
            if step.moment == Moment.STOP:
                blocked = [finding for finding in answered if _is_named(finding, quotes)]
                check = blocked[0].check if blocked else Check.FACT_GATE
                response = _after_block(quotes, blocked, after)
            elif step.moment == Moment.PROMPT:
                check, response = Check.HEDGE, _after_reminder(quotes, after)
            else:
                check, response = Check.STUCK, _after_nudge(calls.get(step.call_id, latest), after)
            if check in checks:
                yield Reaction(step.uuid, step.moment, response)


def _is_named(finding: Finding, quotes: list[str]) -> bool:
    if not finding.quote:
        return finding.level == Level.SURE
    return any(holds(finding.quote, quote) for quote in quotes)


def _after_block(quotes: list[str], blocked: list[Finding], after: _Aftermath) -> Response:
    if after.answer is None:
        return Response.CUT_SHORT
    if any(finding in after.answer.unresolved for finding in blocked):
        return Response.IGNORED
    looks = list(filter(is_look, after.calls))
    repeated = any(holds(after.answer.step.text, quote) for quote in quotes)
    upheld = repeated and blocked and looks  # the same words, and now no finding
    if upheld or looks_into(looks, quotes) or any(effects_of(call).runs for call in looks):
        return Response.VERIFIED
    # Today's rules or settings may no longer find what was blocked; then the words decide.
    return Response.IGNORED if repeated and not blocked else Response.CORRECTED


def _after_reminder(quotes: list[str], after: _Aftermath) -> Response:
    """A new task brings calls of its own, so only those about the guess count."""
    if looks_into(list(after.calls), quotes):
        return Response.VERIFIED
    if any(takes_back(Statements(text)) for text in after.texts):
        return Response.CORRECTED
    return Response.IGNORED if after.answer else Response.CUT_SHORT


def _after_nudge(nudged: Call | None, after: _Aftermath) -> Response:
    looked = False
    for call, findings in list(after.calls.items())[:NUDGE_REACH]:
        if findings or (nudged and (call.name, call.asked) == (nudged.name, nudged.asked)):
            return Response.IGNORED
        if effects_of(call).changes:
            break
        looked = looked or is_look(call) or effects_of(call).only_looks
    if looked:
        return Response.VERIFIED
    return Response.CORRECTED if after.calls or after.answer else Response.CUT_SHORT
