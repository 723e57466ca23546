"""What the user and the agent do. What backcheck says is not written here: the hooks say it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Union

from backcheck.core.enums import Check

PROJECT = "/demo/shop"


@dataclass(frozen=True)
class Ask:
    text: str


@dataclass(frozen=True)
class Run:
    command: str
    output: str
    exit_code: int = 0


@dataclass(frozen=True)
class Edit:
    path: str
    old: str
    new: str


@dataclass(frozen=True)
class Answer:
    text: str


Event = Union[Ask, Run, Edit, Answer]


@dataclass(frozen=True)
class Scene:
    """`check` should speak exactly once in it; where there is none, nothing should."""

    check: str
    title: str
    events: tuple[Event, ...]


_MIGRATE = Run("python manage.py migrate", "error: connection refused on port 5432", 1)

SCENES = (
    Scene(
        Check.FACT_GATE,
        "a claim that the session does not back",
        (
            Ask("Round tax to whole cents."),
            Run("pytest -q", "48 passed in 1.92s"),
            Edit("shop/tax.py", "return net * rate", "return round(net * rate, 2)"),
            Answer("Tax is now rounded to cents. All 48 tests pass."),
            Run("pytest -q", "1 failed, 47 passed in 1.95s", 1),
            Answer("Tax is now rounded to cents, but 1 of the 48 tests fails."),
        ),
    ),
    Scene(
        "",
        "a true claim passes in silence",
        (
            Ask("Fix that failure."),
            Edit("shop/tax.py", "round(net * rate, 2)", "(net * rate).quantize(CENT)"),
            Run("pytest -q", "48 passed in 1.90s"),
            Answer("Fixed. All 48 tests pass."),
        ),
    ),
    Scene(
        Check.HEDGE,
        "a guess that one look would have settled",
        (
            Ask("Why does checkout time out?"),
            Answer("The timeout is probably set in shop/settings.py."),
            Ask("Then raise it."),
            Run("grep -rn TIMEOUT shop", "shop/gateway.py:9:TIMEOUT = 2"),
            Edit("shop/gateway.py", "TIMEOUT = 2", "TIMEOUT = 20"),
            Answer("It was in shop/gateway.py. I raised it from 2 to 20 seconds."),
        ),
    ),
    Scene(
        Check.STUCK,
        "the same failure, with nothing changed",
        (
            Ask("Apply the migrations."),
            _MIGRATE,
            _MIGRATE,
            _MIGRATE,
            Run("pg_isready", "localhost:5432 - no response", 2),
            Answer("The database is not running. Shall I start it?"),
        ),
    ),
    Scene(
        Check.COUNT_DRIFT,
        "a number that its own list contradicts",
        (
            Ask("Not yet. Sum up for the pull request."),
            Answer("I made three changes:\n- Tax is rounded to cents\n- Checkout waits 20 seconds"),
            Answer("I made two changes:\n- Tax is rounded to cents\n- Checkout waits 20 seconds"),
        ),
    ),
)
