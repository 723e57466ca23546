"""After a live block, reminder or nudge: did the agent verify, correct itself, or ignore it?"""

from __future__ import annotations

import re
from collections.abc import Iterator

from backcheck.audit.rows import Reaction
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Check, Purpose, Status
from backcheck.core.model import PREFIX, Call, Feedback, Finding, Interrupt, Reply, Step, opens_turn
from backcheck.core.patterns import words

Played = tuple[Step, list[Finding]]

KINDS = {"stop": "block", "prompt": "reminder", "call": "nudge"}
VERIFIED, CORRECTED, IGNORED, CUT_SHORT = OUTCOMES = (
    "verified",
    "corrected",
    "ignored",
    "cut short",
)

NUDGE_REACH = 3  # calls; a repeat after more than these is a new attempt
_QUOTE = re.compile(r'(?:wrote |^- )"(.+?)(?:\.\.\.)?"(?:, but |$)', re.MULTILINE)
_TERM = re.compile(r"[a-z0-9]{4,}")
_FILLER = words(
    """likely probably possibly potentially presumably might could would should seems appears
    assume believe remember that this these those there with from into have been being when
    which what because caused cause most some somewhere also just only still does file"""
)
_ADMISSION = re.compile(
    r"\b(?:i was (?:wrong|guessing|mistaken)|correction|(?:a|my) guess|un(?:verified|checked)"
    r"|(?:not|n['’]t|cannot|never|unable to)(?: \w+){0,2} (?:verif|check|confirm))",
    re.IGNORECASE,
)


class _Response:
    """What the agent did between some feedback and the end of its turn."""

    def __init__(self, played: list[Played], start: int) -> None:
        self.calls: list[tuple[Call, list[Finding]]] = []
        self.texts: list[str] = []
        self.answer: Played | None = None
        for index in range(start, len(played)):
            step, findings = played[index]
            if isinstance(step, Interrupt) or opens_turn(step):
                return
            if isinstance(step, Call) and step.purpose != Purpose.NOTES:
                self.calls.append((step, findings))
            elif isinstance(step, Reply):
                self.texts.append(step.text)
                if step.final:
                    self.answer = played[index]
                    return

    def looks(self) -> list[Call]:
        return [call for call, _ in self.calls if _is_look(call)]


def reactions(played: list[Played]) -> Iterator[tuple[Feedback, str, Reaction]]:
    """Each piece of our feedback to the agent, the check behind it, and what came of it."""
    answered: list[Finding] = []  # in the latest final message
    calls: dict[str, Call] = {}
    latest = None
    for index, (step, findings) in enumerate(played):
        if isinstance(step, Reply) and step.final:
            answered = findings
        elif isinstance(step, Call):
            latest = calls[step.id] = step
        elif isinstance(step, Feedback) and PREFIX in step.text and not step.to_user:
            response = _Response(played, index + 1)
            if step.moment == "stop":
                check, outcome = _after_block(step.text, answered, response)
            elif step.moment == "prompt":
                check, outcome = Check.HEDGE, _after_reminder(step.text, response)
            else:
                check, outcome = (
                    Check.STUCK,
                    _after_nudge(calls.get(step.call_id, latest), response),
                )
            yield step, check, Reaction(KINDS[step.moment], outcome)


def _after_block(feedback: str, answered: list[Finding], response: _Response) -> tuple[str, str]:
    quotes = _QUOTE.findall(feedback)
    checks = [f.check for f in answered if any(_holds(f.quote, quote) for quote in quotes)]
    check = checks[0] if checks else Check.FACT_GATE
    if response.answer is None:
        return check, CUT_SHORT
    answer, findings = response.answer
    looks = response.looks()
    repeated = any(_holds(answer.text, quote) for quote in quotes)
    if any(finding.check in (checks or [check]) for finding in findings):
        return check, IGNORED
    upheld = repeated and bool(checks)  # the same words, and now no finding
    if any(upheld or effects_of(call).runs or _bears_on(call, quotes) for call in looks):
        return check, VERIFIED
    # Today's rules or settings may no longer find what was blocked; then the words decide.
    return check, IGNORED if repeated and not checks else CORRECTED


def _after_reminder(feedback: str, response: _Response) -> str:
    """A new task brings calls of its own, so only those about the guess count."""
    quotes = _QUOTE.findall(feedback)
    forecast = any("should" in quote.lower() for quote in quotes)
    if any(
        _bears_on(call, quotes) or (forecast and effects_of(call).runs) for call in response.looks()
    ):
        return VERIFIED
    if any(map(_ADMISSION.search, response.texts)):
        return CORRECTED
    return IGNORED if response.answer else CUT_SHORT


def _after_nudge(nudged: Call | None, response: _Response) -> str:
    looked = False
    for call, findings in response.calls[:NUDGE_REACH]:
        if findings or (nudged and (call.name, call.asked) == (nudged.name, nudged.asked)):
            return IGNORED
        if effects_of(call).changes:
            break
        looked = looked or _is_look(call)
    if looked:
        return VERIFIED
    return CORRECTED if response.calls or response.answer else CUT_SHORT


def _is_look(call: Call) -> bool:
    if call.status == Status.PENDING or not effects_of(call).reads:
        return False
    effects = effects_of(call)
    return bool(effects.runs) or not effects.changes


def _bears_on(call: Call, quotes: list[str]) -> bool:
    """Does the call ask for a term of some quote, or turn up half of them?"""
    asked = call.asked.lower()
    asked = asked.replace(call.cwd.lower(), "")  # every path names the project
    shown = call.output.lower()
    for quote in quotes:
        terms = set(_TERM.findall(quote.lower())) - _FILLER
        if any(term in asked for term in terms):
            return True
        if terms and 2 * sum(term in shown for term in terms) >= len(terms):
            return True
    return False


def _holds(text: str, quote: str) -> bool:
    """Is the quote in the text, whatever its case, spacing and emphasis?"""
    return "".join(filter(str.isalnum, quote.lower())) in "".join(filter(str.isalnum, text.lower()))
