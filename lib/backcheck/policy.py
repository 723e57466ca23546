"""Turns findings and settings into one verdict, and words it."""

from __future__ import annotations

from backcheck.core.enums import Action, Check
from backcheck.core.model import PREFIX, Finding
from backcheck.core.quoting import inert
from backcheck.core.settings import Settings

MOST_QUOTED = 6
FIRM_FROM = 3  # guesses


class Verdict:
    """`block` sends the agent back, `context` reaches it beside a result, `note` is for the
    user alone, and `remind` waits for the next human prompt."""

    def __init__(self) -> None:
        self.block = self.context = self.note = ""
        self.remind: list[Finding] = []


def decide(findings: list[Finding], settings: Settings, *, retry: bool = False) -> Verdict:
    """A turn is blocked at most once: on the `retry`, what still stands goes to the user."""
    chosen = {
        action: [f for f in findings if settings.checks[f.check] == action]
        for action in (Action.BLOCK, Action.NUDGE, Action.NOTE, Action.REMIND)
    }
    verdict = Verdict()
    verdict.remind = chosen[Action.REMIND]
    if chosen[Action.BLOCK] and retry:
        verdict.note = note(chosen[Action.BLOCK] + chosen[Action.NOTE], "still unbacked: ")
    elif chosen[Action.NOTE]:
        verdict.note = note(chosen[Action.NOTE])
    if chosen[Action.BLOCK] and not retry:
        verdict.block = _block(chosen[Action.BLOCK])
    if chosen[Action.NUDGE]:
        verdict.context = PREFIX + " ".join(
            f"{f.evidence}. {f.remedy}" for f in chosen[Action.NUDGE]
        )
    return verdict


def unconfirmed(findings: list[Finding], reason: str) -> str:
    """One line for the user, when the veto's failure lets a finding through."""
    return note(findings, f"not blocked, as the veto {reason}: ")


def note(findings: list[Finding], lead: str = "") -> str:
    """One line for the user."""
    first, others = findings[0], len(findings) - 1
    said = "" if first.check == Check.STUCK else f'the agent wrote "{inert(first.quote, 80)}", but '
    more = f" (and {others} more)" if others else ""
    return f"{PREFIX}{lead}{said}{inert(first.evidence, 200)}{more}."


def reminder(quotes: list[str]) -> str:
    """What the agent is told, at the next prompt, about the guesses in its last answer."""
    listed = "".join(f'\n- "{inert(quote, 240)}"' for quote in quotes[:MOST_QUOTED])
    listed += _rest(len(quotes))
    if len(quotes) < FIRM_FROM:
        them = "it" if len(quotes) == 1 else "them"
        return (
            f"{PREFIX}your last answer guessed at something that you could have checked:{listed}\n"
            f"Verify {them} with your tools, and state what you found."
        )
    return (
        f"{PREFIX}your last answer rested on {len(quotes)} unchecked guesses:{listed}\n"
        "Before you build on any of them, you must verify each with your tools and state what "
        "you found. If one cannot be checked, say so plainly."
    )


def _block(findings: list[Finding]) -> str:
    # Headless callers and parent agents see only the last reply, hence the closing request.
    points = [
        f'wrote "{inert(f.quote, 240)}", but {f.evidence}.\n{f.remedy}'
        for f in findings[:MOST_QUOTED]
    ]
    if len(findings) == 1:
        return f"{PREFIX}you {points[0]} Then give your full answer again."
    listed = "".join("\n- You " + point.replace("\n", " ") for point in points)
    return (
        f"{PREFIX}{len(findings)} statements in your answer do not hold up.{listed}"
        f"{_rest(len(findings))}\nThen give your full answer again."
    )


def _rest(count: int) -> str:
    return f"\n- ... and {count - MOST_QUOTED} more." if count > MOST_QUOTED else ""
