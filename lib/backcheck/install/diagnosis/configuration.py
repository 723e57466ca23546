"""The settings in force, and what was left out of the config files."""

from __future__ import annotations

import difflib
import json
import os
from collections.abc import Iterator, Sequence

from backcheck import engine
from backcheck.core.quoting import code, inert
from backcheck.core.settings import Doubts, Settings
from backcheck.hook import nested
from backcheck.hosts.setups.terms import Diagnosis, Health, shown
from backcheck.store import config
from backcheck.store.overlay import Problem

MOST_SHOWN = 20


def in_force() -> Iterator[Diagnosis]:
    problems: list[Problem] = []
    settings = config.load(os.getcwd(), problems.append)
    sources = ", then ".join(map(shown, config.paths(os.getcwd())))
    unset = f"the defaults; {shown(config.user_path())} would change them"
    yield Diagnosis(Health.INFO, f"from {sources or unset}")
    for key in vars(Settings()):
        value = json.dumps(getattr(settings, key), ensure_ascii=False)
        yield Diagnosis(Health.INFO, f"{key:24} {inert(value, 400)}")
    rules = list(engine.rules())
    mistakes = [*map(_explained, problems)] + [
        Diagnosis(Health.WARN, f"rules_off: {code(rule)} is not a rule", _suggestion(rule, rules))
        for rule in settings.rules_off
        if rule not in rules
    ]
    yield from sorted(mistakes, key=lambda mistake: mistake.health != Health.FAIL)[:MOST_SHOWN]
    if len(mistakes) > MOST_SHOWN:
        yield Diagnosis(Health.INFO, f"and {len(mistakes) - MOST_SHOWN:,} more")
    if settings.veto or settings.doubts == Doubts.VETO:
        try:
            nested.locate(settings.veto_program)
        except nested.NoAnswerError:
            text = f"the veto is on, but {code(settings.veto_program)} cannot be found"
            yield Diagnosis(Health.FAIL, text, "set veto_program to the full path of Claude Code.")


def _explained(problem: Problem) -> Diagnosis:
    path, text = shown(problem.path), inert(problem.text, 300)
    if not problem.key:
        fix = "correct it; until then the whole file is ignored."
        return Diagnosis(Health.FAIL, f"{path}, {text}", fix)
    fix = "correct or remove it; until then it is ignored."
    if problem.choices:
        fix = _suggestion(problem.key.removeprefix("checks."), problem.choices)
    return Diagnosis(Health.WARN, f"{path}: {code(problem.key)} {text}", fix)


def _suggestion(name: str, choices: Sequence[str]) -> str:
    """A rule that lacks only its check's name comes before a near spelling."""
    close = [choice for choice in choices if choice.endswith(f"/{name}")]
    close += difflib.get_close_matches(name[:100], choices, 1, cutoff=0.5)
    if close:
        return f'did you mean "{close[0]}"?'
    return f"use one of {', '.join(choices[:MOST_SHOWN])}{', ...' if choices[MOST_SHOWN:] else '.'}"
