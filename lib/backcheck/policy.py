"""Turns findings and settings into one verdict, and words it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from backcheck.core.enums import Action, Check, Level
from backcheck.core.model import PREFIX, REQUIRED, Finding
from backcheck.core.patterns import lazy
from backcheck.core.quoting import inert, quoted
from backcheck.core.settings import Settings

MOST_QUOTED = 6
FIRM_FROM = 3  # guesses
NO_TRANSCRIPT = f"{PREFIX}this session has no transcript, so its claims cannot be checked."

_QUOTE_CHARS, _POINT_CHARS = 240, 600
# Transcripts keep our feedback, so this must go on reading what every release wrote.
_QUOTE = lazy(r'(?m)(?:wrote |^- )"(.+?)(?:\.\.\.)?"(?:, but |$)')


class Verdict:
    """`block` sends the agent back, `context` reaches it beside a result or a prompt, `note` is
    for the user alone, `doubts` join the receipt, and `remind` waits for the next human prompt."""

    def __init__(self, *, context: str = "") -> None:
        self.block, self.context, self.note = "", context, ""
        self.doubts: list[Finding] = []
        self.remind: list[Finding] = []

    def tell(self, line: str) -> None:
        self.note = "\n".join(filter(None, (self.note, line)))


def decide(
    findings: list[Finding], settings: Settings, *, retry: bool = False, interactive: bool = False
) -> Verdict:
    """A turn is blocked at most once: on the `retry`, what still stands goes to the user."""
    verdict = Verdict()
    chosen: dict[Action, list[Finding]] = {action: [] for action in Action}
    for finding in findings:
        action = Action.BLOCK if finding.rule == REQUIRED else settings.checks[finding.check]
        if finding.level == Level.SURE:
            chosen[action].append(finding)
        elif finding.check == Check.HEDGE and action != Action.NOTE:
            chosen[Action.REMIND].append(finding)
        else:
            verdict.doubts.append(finding)
    blocking, noted, verdict.remind = (
        chosen[a] for a in (Action.BLOCK, Action.NOTE, Action.REMIND)
    )
    if blocking and retry:
        unmet = all(finding.rule == REQUIRED for finding in blocking)
        verdict.note = note(blocking + noted, "still unmet: " if unmet else "still unbacked: ")
    else:
        verdict.block = _block(blocking, interactive=interactive) if blocking else ""
        verdict.note = note(noted) if noted else ""
    if nudges := chosen[Action.NUDGE]:
        verdict.context = PREFIX + " ".join(f"{_fact(f)}. {f.remedy}" for f in nudges)
    return verdict


def unconfirmed(findings: list[Finding], reason: str) -> str:
    """One line for the user, when the veto's failure lets a finding through."""
    return note(findings, f"not blocked, as the veto {reason}: ")


def note(findings: Sequence[Finding], lead: str = "") -> str:
    """One line for the user."""
    first, others = findings[0], len(findings) - 1
    has_words = first.quote and first.check != Check.STUCK
    said = f"the agent wrote {quoted(first.quote, 80)}, but " if has_words else ""
    more = f" (and {others} more)" if others else ""
    return f"{PREFIX}{lead}{said}{_fact(first)}{more}."


def reminder(guesses: Mapping[str, Level]) -> str:
    """What the agent is told, at the next prompt, about the guesses in its last answer."""
    quotes = sorted(guesses, key=lambda quote: guesses[quote] != Level.SURE)
    listed = "".join(f"\n- {quoted(quote, _QUOTE_CHARS)}" for quote in quotes[:MOST_QUOTED])
    listed += _rest(len(quotes))
    them = "it" if len(quotes) == 1 else "them"
    if len(quotes) >= FIRM_FROM:
        return (
            f"{PREFIX}your last answer rested on {len(quotes)} unchecked guesses:{listed}\n"
            "Before you build on any of them, you must verify each with your tools and state what "
            "you found. If one cannot be checked, say so plainly."
        )
    if Level.SURE in guesses.values():
        return (
            f"{PREFIX}your last answer guessed at something that you could have checked:{listed}\n"
            f"Verify {them} with your tools, and state what you found."
        )
    return (
        f"{PREFIX}your last answer left something as a guess:{listed}\n"
        "If this still matters and you can check it, do so and say what you found."
    )


def quotes_in(feedback: str) -> list[str]:
    """The agent's words that a block or a reminder quoted."""
    return _QUOTE().findall(feedback)


def _block(findings: list[Finding], *, interactive: bool) -> str:
    # The flagged reply stays on a person's screen. Other callers get only the last reply.
    then = "Then give your full answer again."
    if interactive:
        then = "Then give only a short correction: your answer is still on the screen."
    shown = findings[:MOST_QUOTED]
    rules = dict.fromkeys(f"{finding.check}/{finding.rule}" for finding in shown)
    then += f" (Rule{'s' * (len(rules) > 1)}: {', '.join(rules)})"
    if len(findings) == 1:
        return f"{PREFIX}{_point(shown[0])}.\n{shown[0].remedy} {then}"
    points = (f"{_point(finding)}. {finding.remedy}" for finding in shown)
    listed = "".join(f"\n- {point[0].upper()}{point[1:]}" for point in points)
    what = "statements in your answer do not hold up"
    if not all(finding.quote for finding in findings):
        what = "things need your attention"
    return f"{PREFIX}{len(findings)} {what}.{listed}{_rest(len(findings))}\n{then}"


def _point(finding: Finding) -> str:
    said = f"you wrote {quoted(finding.quote, _QUOTE_CHARS)}, but " if finding.quote else ""
    return said + _fact(finding)


def _fact(finding: Finding) -> str:
    """A rule quotes each part of its evidence. This keeps the whole to a line, whatever it did."""
    return inert(finding.evidence, _POINT_CHARS)


def _rest(count: int) -> str:
    return f"\n- ... and {count - MOST_QUOTED} more." if count > MOST_QUOTED else ""
