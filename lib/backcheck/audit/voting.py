"""Puts past findings to the veto's model, so that users can see what it would strike out."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.audit.rows import Account, JudgedStep, Vote
from backcheck.core.settings import Settings
from backcheck.hook import nested, veto

MOST_FAILURES = 3  # in a row; the rest would fail as well, and each can take a minute


def due(accounts: list[Account]) -> list[JudgedStep]:
    """Each takes one call to the model."""
    steps = (step for account in accounts for step in account.steps)
    return [step for step in steps if any(listed in step.listed for listed in step.asked)]


def vote(steps: list[JudgedStep], settings: Settings) -> Iterator[tuple[JudgedStep, str]]:
    """Yield each step once its call is over, with why the model gave no answer, if it gave none."""
    for step in steps:
        for listed in step.asked:
            listed.vote = Vote.NO_ANSWER
    failures = 0
    for step in steps:
        try:
            places = veto.struck(step.question, len(step.asked), settings)
        except nested.NoAnswerError as error:
            yield step, error.reason
            if (failures := failures + 1) == MOST_FAILURES:
                return
        else:
            failures = 0
            for place, listed in enumerate(step.asked):
                listed.vote = Vote.STRUCK if place in places else Vote.UPHELD
            yield step, ""
