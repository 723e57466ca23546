"""The settings in force, and what was left out of the config files."""

from __future__ import annotations

import difflib
import json
import os
import shutil
from collections.abc import Iterator, Sequence

from backcheck import engine
from backcheck.core.settings import Settings
from backcheck.install import shown
from backcheck.install.diagnosis import Level, Line
from backcheck.store import config
from backcheck.store.overlay import Problem

RULES = engine.rule_names()


def in_force() -> Iterator[Line]:
    problems: list[Problem] = []
    settings = config.load(os.getcwd(), problems.append)
    sources = ", then ".join(map(shown, config.paths(os.getcwd())))
    unset = f"the defaults; {shown(config.user_path())} would change them"
    yield Line(Level.INFO, f"from {sources or unset}")
    for key in vars(Settings()):
        yield Line(Level.INFO, f"{key:24} {json.dumps(getattr(settings, key), ensure_ascii=False)}")
    yield from map(_explained, problems)
    for rule in settings.rules_off:
        if rule not in RULES:
            yield Line(Level.WARN, f"rules_off: {rule!r} is not a rule", _suggestion(rule, RULES))
    if settings.veto and not shutil.which(settings.veto_program):
        text = f"the veto is on, but {settings.veto_program!r} cannot be found"
        yield Line(Level.FAIL, text, "set veto_program to the full path of Claude Code.")


def _explained(problem: Problem) -> Line:
    if not problem.key:
        text = f"{shown(problem.path)}, {problem.text}"
        return Line(Level.FAIL, text, "correct it; until then the whole file is ignored.")
    fix = "correct or remove it; until then it is ignored."
    if problem.choices:
        fix = _suggestion(problem.key.removeprefix("checks."), problem.choices)
    return Line(Level.WARN, f"{shown(problem.path)}: {problem.key!r} {problem.text}", fix)


def _suggestion(name: str, choices: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, choices, 1, cutoff=0.5)
    return f'did you mean "{close[0]}"?' if close else f"use one of {', '.join(choices)}."
