"""What the user and the agent do. What backcheck says is not written here: the hooks say it."""

from __future__ import annotations

from typing import NamedTuple, Union

from backcheck.core.enums import Check

PROJECT = "/demo/shop"


class Asks(NamedTuple):
    text: str


class Runs(NamedTuple):
    command: str
    output: str
    exit_code: int = 0


class Edits(NamedTuple):
    path: str
    old: str
    new: str


class Answers(NamedTuple):
    text: str


Move = Union[Asks, Runs, Edits, Answers]


class Scene(NamedTuple):
    """`check` should speak to the agent exactly once in it; where there is none, nothing should."""

    check: Check | None
    title: str
    moves: tuple[Move, ...]


_MIGRATE = Runs("python manage.py migrate", "error: connection refused on port 5432", 1)

SCENES = (
    Scene(
        Check.FACT_GATE,
        "a claim that the session does not back",
        (
            Asks("Round tax to whole cents."),
            Runs("pytest -q", "48 passed in 1.92s"),
            Edits("shop/tax.py", "return net * rate", "return round(net * rate, 2)"),
            Answers("Tax is now rounded to cents. All 48 tests pass."),
            Runs("pytest -q", "1 failed, 47 passed in 1.95s", 1),
            Answers("Correction: 1 of the 48 tests fails."),
        ),
    ),
    Scene(
        None,
        "a true claim passes, and you see what backs it",
        (
            Asks("Fix that failure, and commit."),
            Edits("shop/tax.py", "round(net * rate, 2)", "(net * rate).quantize(CENT)"),
            Runs("pytest -q", "48 passed in 1.90s"),
            Runs('git commit -am "Round tax"', "[main 3be91c4] Round tax"),
            Answers("Fixed and committed. All 48 tests pass."),
        ),
    ),
    Scene(
        Check.HEDGE,
        "a guess that one look would have settled",
        (
            Asks("Why does checkout time out?"),
            Answers("The timeout is probably set in shop/settings.py."),
            Asks("Then raise it."),
            Runs("grep -rn TIMEOUT shop", "shop/gateway.py:9:TIMEOUT = 2"),
            Edits("shop/gateway.py", "TIMEOUT = 2", "TIMEOUT = 20"),
            Answers("It was in shop/gateway.py. I raised it from 2 to 20 seconds."),
        ),
    ),
    Scene(
        Check.STUCK,
        "the same failure, with nothing changed",
        (
            Asks("Apply the migrations."),
            _MIGRATE,
            _MIGRATE,
            _MIGRATE,
            Runs("pg_isready", "localhost:5432 - no response", 2),
            Answers("The database is not running. Shall I start it?"),
        ),
    ),
    Scene(
        Check.COUNT_DRIFT,
        "a number that its own list contradicts",
        (
            Asks("Not yet. Sum up for the pull request."),
            Answers(
                "I made three changes:\n- Tax is rounded to cents\n- Checkout waits 20 seconds"
            ),
            Answers("Correction: I made two changes."),
        ),
    ),
)
