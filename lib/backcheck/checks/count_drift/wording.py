"""How a mismatch is put, once it is known to be the agent's own."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Check, Level
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.grammar import REPORTING
from backcheck.prose.markdown import Sentence

# Figures beside these are someone else's, or are shown in order to say that they are wrong.
_DISOWNING = REPORTING | words(
    """claims reads states shows showed displays prints reports returns expects wrote wrong
    incorrect mismatch inconsistent typo bug instead should actually example e.g suppose ≠"""
)
_COUNT, _ADD, _WORK = "Count again", "Add them up again", "Work it out again"
_REMEDIES = {
    "list": f"{_COUNT}, then correct the number or the list.",
    "table": f"{_COUNT}, then correct the number or the table.",
    "inline": f"{_COUNT}, then correct the number or the list.",
    "roll-up": f"{_COUNT}, then correct the summary or the results.",
    **dict.fromkeys(("parts", "total"), f"{_ADD}, then correct the total or the parts."),
}


def drift(
    rule: str, statement: Sentence, fact: str, stated: object = None, *, sure: bool = True
) -> Iterator[Finding]:
    """A doubt gives only the `fact`. A sure finding also denies what was `stated`."""
    is_own = rule in ("list", "table") or _DISOWNING.isdisjoint(statement.tokens)
    if is_own and not statement.is_question:
        evidence = f"{fact}, not {stated}" if sure and stated is not None else fact
        remedy = _REMEDIES.get(rule, f"{_WORK}, and correct whichever number is wrong.")
        level = Level.SURE if sure else Level.DOUBT
        yield Finding(
            Check.COUNT_DRIFT, rule, statement.quote().rstrip(":"), evidence, remedy, level
        )


def added(subject: str, values: list[int]) -> str:
    working = f" ({' + '.join(map(str, values))})" if len(values) <= 8 else ""
    return f"{subject} add up to {sum(values)}{working}"
