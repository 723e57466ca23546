"""What `doctor` says of the settings in force, and of what the hooks have logged."""

from __future__ import annotations

import difflib
import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from backcheck import engine
from backcheck.core.quoting import code, inert
from backcheck.core.settings import Doubts, Settings
from backcheck.hook import nested
from backcheck.hosts.setups.terms import Diagnosis, Health, shown
from backcheck.install import own
from backcheck.store import config, log
from backcheck.store.overlay import Problem

MOST_SHOWN = 20
DAYS = 7

# By their labels in the log: why a hook did not look at the repository.
_FALLBACKS = {
    "look-no-git": "git was missing, or would not read the repository",
    "look-too-slow": "looking at the repository took too long",
    "look-damaged-store": "the store of results could not be read or written",
}


def settings_in_force() -> Iterator[Diagnosis]:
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
        Diagnosis(Health.WARN, f"rules_off: {code(rule)} is not a rule", _rule_fix(rule, rules))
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


def _rule_fix(name: str, rules: Sequence[str]) -> str:
    """Rules' names look alike, so only a missing check or a slip of the finger gets a guess."""
    check, _, rule = name[:100].rpartition("/")
    named = {known.partition("/")[2]: known for known in rules if known.startswith(check)}
    if close := difflib.get_close_matches(rule, named, 1, cutoff=0.85):
        return f'did you mean "{named[close[0]]}"?'
    return "remove it; it switches nothing off."


def _suggestion(name: str, choices: Sequence[str]) -> str:
    close = difflib.get_close_matches(name[:100], choices, 1, cutoff=0.5)
    if close:
        return f'did you mean "{close[0]}"?'
    return f"use one of {', '.join(choices[:MOST_SHOWN])}{', ...' if choices[MOST_SHOWN:] else '.'}"


def recent_log() -> Iterator[Diagnosis]:
    """One line for each kind of entry, the latest first."""
    now = time.time()
    times: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for entry in reversed(log.entries()):
        if -1 < (now - entry["time"]) / 86400 < DAYS:
            key = tuple(inert(str(entry.get(name, ""))) for name in ("kind", "what", "where", "at"))
            times[key].append(entry["time"])
    if not any(kind == "fault" for kind, *_ in times):
        yield Diagnosis(Health.OK, f"no faults in the last {DAYS} days")
    faults_first = sorted(times.items(), key=lambda item: item[0][0] != "fault")
    for (kind, what, where, at), seen in faults_first[:MOST_SHOWN]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(max(seen)))
        often = f"once, on {when}" if len(seen) == 1 else f"{len(seen)} times, last on {when}"
        if kind == "fault":
            text = f"{what} in {where} at {at}: {often}; the turn went on"
            yield Diagnosis(Health.WARN, text, _fix(what, where))
        elif what in _FALLBACKS:
            text = f"a hook fell back on the transcript, because {_FALLBACKS[what]}: {often}"
            yield Diagnosis(Health.INFO, text)
        else:
            yield Diagnosis(Health.INFO, f"could not tell, and kept quiet ({what}): {often}")


def _fix(what: str, where: str) -> str:
    if where == "veto":
        return "see that `claude -p hello` answers, or turn the veto off."
    if where == "signal" or what in ("PermissionError", "OSError"):
        return f"see that {shown(own())} is writable, and that the disk is not full."
    if what in ("ImportError", "ModuleNotFoundError", "SyntaxError"):
        return "install backcheck again, from a fresh download."
    return "upgrade backcheck; if it comes back, report this line as a bug."
