"""The form of a language's table.

Each field is a list of phrases with commas between. A phrase in Latin letters matches whole
words, or their beginning if it ends in `*`. Any other matches wherever it stands.
"""

from __future__ import annotations

from backcheck.core.enums import Kind
from backcheck.core.patterns import lazy

_PIECE = lazy(r"(\d+/\d+|[a-z0-9_ß-ÿ]+(?:-[a-z]+)*)|[\s*]+")
Phrases = tuple[str, ...]


def plain(text: str) -> str:
    """With a space on each side of a Latin word, and no other, so that `in` finds a phrase."""
    lowered = text.lower().replace("’", "'")
    return _PIECE().sub(lambda piece: f" {piece[1]} " if piece[1] else "", lowered)


def phrases(listed: str) -> Phrases:
    """Longest first, so that a phrase is found before any part of it."""
    each = filter(None, map(str.strip, listed.split(",")))
    found = (plain(phrase).rstrip() if phrase[-1] == "*" else plain(phrase) for phrase in each)
    return tuple(sorted(found, key=len, reverse=True))


class Language:
    def __init__(
        self,
        *,
        verb_last: bool,  # a verdict, and a negation, follow what they are said of
        checks: dict[Kind, str],
        actions: dict[Kind, str],
        did: str,  # ways to say that an action is done, with {} for the action
        deeds: dict[Kind, str],  # and those that follow no such pattern
        success: str,
        every: str,
        failure: str,
        faults: str,  # as often the code's subject matter: "error"
        still: str,
        mended: str,
        negation: str,
        unreal: str,  # conditions, plans, requests, guesses and hearsay
        plans: str,  # titles of what is yet to be
        breaks: str,  # conjunctions that end a clause
        checking: str,
        reasons: str,
        evading: str,
        waiting: str,
        halt: str,
    ) -> None:
        self.verb_last = verb_last
        self.checks = {kind: phrases(listed) for kind, listed in checks.items()}
        self.actions = {kind: phrases(listed) for kind, listed in actions.items()}
        self.deeds = {kind: phrases(listed) for kind, listed in deeds.items()}
        for kind, listed in actions.items():
            made = ",".join(did.replace("{}", action) for action in listed.split(","))
            self.deeds[kind] = self.deeds.get(kind, ()) + phrases(made)
        self.success = phrases(f"{success}, pass, passed, passing, green, clean, success, ✅")
        self.every, self.still, self.mended = map(phrases, (every, still, mended))
        self.failure, self.faults = phrases(f"{failure}, ❌"), phrases(faults)
        self.negation, self.unreal, self.plans = map(phrases, (negation, unreal, plans))
        self.breaks, self.checking, self.reasons = map(phrases, (breaks, checking, reasons))
        self.evading = phrases(evading)
        self.waiting, self.halt = phrases(waiting), phrases(halt)
