"""Lays one config file over the settings, key by key, and says what it had to leave out."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from backcheck.core import jsontext, limits
from backcheck.core.enums import Action, Check
from backcheck.core.settings import ACTIONS, Settings
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RANGES = {"signal_lifetime_seconds": (1, 7 * 24 * 3600), "stuck_threshold": (2, 100)}


class Problem:
    """Something that was left out: one `key`, or with no key, the whole file."""

    def __init__(self, path: str, key: str, text: str, choices: Iterable[str] = ()) -> None:
        self.path, self.key, self.text = path, key, text
        self.choices = tuple(choices)  # the valid names, when the key is not one of them


def overlay(settings: Settings, path: str, *, trusted: bool) -> list[Problem]:
    """A file that is not `trusted` came with a project, and must not get a program run."""
    try:
        fields = jsontext.parse(jsontext.decode(files.read_whole(path, limits.SETTINGS_BYTES)))
    except OSError as error:
        return [Problem(path, "", error.strerror or str(error))]
    except jsontext.MalformedError as error:
        return [Problem(path, "", str(error))]
    problems = []
    for key, value in fields.items():
        if key not in vars(settings):
            problems.append(Problem(path, key, "is not a setting", vars(settings)))
        elif not trusted and (key == "veto_program" or (key == "veto" and value is True)):
            problems.append(Problem(path, key, "can be set only in your own config.json"))
        elif key == "checks":
            problems += _set_actions(settings, value, path)
        elif isinstance(getattr(settings, key), tuple):
            problems += (Problem(path, key, text) for text in _extend(settings, key, value))
        elif wanted := _unmet(key, value, getattr(settings, key)):
            problems.append(Problem(path, key, _must_be(wanted, value)))
        else:
            setattr(settings, key, type(getattr(settings, key))(value))
    return problems


def _set_actions(settings: Settings, chosen: Any, path: str) -> Iterator[Problem]:
    if not isinstance(chosen, dict):
        yield Problem(path, "checks", _must_be('an object, such as {"hedge": "off"}', chosen))
        return
    for check, written in chosen.items():
        action = written.strip().lower() if isinstance(written, str) else written
        if check not in ACTIONS:
            yield Problem(path, f"checks.{check}", "is not a check", ACTIONS)
        elif action not in ACTIONS[check]:
            wanted = "one of " + ", ".join(ACTIONS[check])
            yield Problem(path, f"checks.{check}", _must_be(wanted, action))
        else:
            settings.checks[Check(check)] = Action(action)


def _extend(settings: Settings, key: str, items: Any) -> Iterator[str]:
    if not isinstance(items, list):
        yield _must_be("a list of strings, in [ ]", items)
        return
    kept = list(getattr(settings, key))
    for item in items:
        if _is_text(item):
            kept.append(item.strip())
        else:
            yield "has an item that " + _must_be("some text", item)
    setattr(settings, key, tuple(dict.fromkeys(kept)))


def _unmet(key: str, value: Any, current: object) -> str:
    """What the value should have been, or nothing if it will do."""
    if isinstance(current, bool):
        return "" if isinstance(value, bool) else "true or false"
    if isinstance(current, str):
        return "" if _is_text(value) else "some text"
    low, high = RANGES[key]
    fits = type(value) in (int, float) and low <= value <= high and value == int(value)
    return "" if fits else f"a whole number from {low} to {high}"


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _must_be(wanted: str, value: object) -> str:
    if isinstance(value, (dict, list)):
        return f"must be {wanted}, not {'a list' if isinstance(value, list) else 'an object'}"
    return f"must be {wanted}, not {json.dumps(value)[:60]}"
