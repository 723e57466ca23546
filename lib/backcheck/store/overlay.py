"""Lays one config file over the settings, key by key, and says what it had to leave out."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from backcheck.core import jsontext, limits
from backcheck.core.enums import RUN_KINDS, Check
from backcheck.core.settings import ACTIONS, Doubts, Receipts, Settings
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Choice = TypeVar("Choice", bound=str)

RANGES = {"signal_lifetime_seconds": (1, 7 * 24 * 3600), "stuck_threshold": (2, 100)}
CHOICES: dict[str, Sequence[str]] = {
    "doubts": list(Doubts),
    "receipt": list(Receipts),
    "require": RUN_KINDS,
}


class Problem:
    """Something that was left out: one `key`, or with no key, the whole file."""

    def __init__(self, path: str, key: str, text: str, choices: Iterable[str] = ()) -> None:
        self.path, self.key, self.text = path, key, text
        self.choices = tuple(choices)  # the valid names, when the key is not one of them


class _UnfitError(Exception):
    def __init__(self, wanted: str, value: object) -> None:
        kinds: dict[type, str] = {list: "a list", dict: "an object"}
        given = kinds.get(type(value)) or json.dumps(value)[:60]
        super().__init__(f"must be {wanted}, not {given}")


def overlay(settings: Settings, path: str, *, trusted: bool) -> list[Problem]:
    """A file that is not `trusted` came with a project, and must not stall a hook or get a
    program run."""
    try:
        fields = jsontext.load(files.read_whole(path, limits.SETTINGS_BYTES))
    except OSError as error:
        return [Problem(path, "", error.strerror or str(error))]
    except jsontext.MalformedError as error:
        return [Problem(path, "", str(error))]
    problems = []
    for key, value in fields.items():
        try:
            problems += _set(settings, key, value, path, trusted=trusted)
        except _UnfitError as error:
            problems.append(Problem(path, key, str(error)))
    if not trusted and fields.get("veto") is False and settings.doubts == Doubts.VETO:
        settings.doubts = Doubts.TELL  # the project keeps its text from the model either way
    return problems


def _set(settings: Settings, key: str, value: Any, path: str, *, trusted: bool) -> list[Problem]:
    if key not in vars(settings):
        return [Problem(path, key, "is not a setting", vars(settings))]
    current = getattr(settings, key)
    if isinstance(current, dict):
        return list(_set_actions(settings, value, path))
    if isinstance(current, tuple):
        return [Problem(path, key, text) for text in _extend(settings, key, value, trusted=trusted)]
    value = _checked(key, value, current)
    runs_a_program = key == "veto_program" or (key, value) in (("veto", True), ("doubts", "veto"))
    if runs_a_program and not trusted:
        how = '"veto"' if key == "doubts" else "set"
        return [Problem(path, key, f"can be {how} only in your own config.json")]
    setattr(settings, key, value)
    return []


def _set_actions(settings: Settings, chosen: Any, path: str) -> Iterator[Problem]:
    if not isinstance(chosen, dict):
        raise _UnfitError('an object, such as {"hedge": "off"}', chosen)
    for check, action in chosen.items():
        try:
            if check in ACTIONS:
                settings.checks[Check(check)] = _one_of(ACTIONS[check], action)
            else:
                yield Problem(path, f"checks.{check}", "is not a check", ACTIONS)
        except _UnfitError as error:
            yield Problem(path, f"checks.{check}", str(error))


def _extend(settings: Settings, key: str, items: Any, *, trusted: bool) -> Iterator[str]:
    if not isinstance(items, list):
        raise _UnfitError("a list of strings, in [ ]", items)
    if not trusted and len(items) > limits.SETTING_ITEMS:
        first = json.dumps(items[limits.SETTING_ITEMS])[:60]
        yield f"has more than {limits.SETTING_ITEMS:,} items; those from {first} on are left out"
        items = items[: limits.SETTING_ITEMS]
    kept = list(getattr(settings, key))
    room = limits.SETTING_LIST_CHARS
    for item in items:
        if not trusted and room <= 0:
            first = json.dumps(item)[:60]
            yield f"holds too much text; the items from {first} on are left out"
            break
        try:
            if not trusted and isinstance(item, str) and len(item) > limits.SETTING_CHARS:
                raise _UnfitError(f"at most {limits.SETTING_CHARS} characters long", item)
            kept.append(_checked(key, item, ""))
            room -= len(item)
        except _UnfitError as error:
            yield f"has an item that {error}"
    setattr(settings, key, tuple(dict.fromkeys(kept)))


def _checked(key: str, value: Any, like: object) -> object:
    """The value, as the setting holds it."""
    if key in CHOICES:
        return _one_of(CHOICES[key], value)
    if key in RANGES:
        low, high = RANGES[key]
        if not (type(value) in (int, float) and low <= value <= high and value == int(value)):
            raise _UnfitError(f"a whole number from {low} to {high}", value)
        return int(value)
    if isinstance(like, bool):
        if not isinstance(value, bool):
            raise _UnfitError("true or false", value)
        return value
    if not (isinstance(value, str) and value.strip()):
        raise _UnfitError("some text", value)
    return value.strip()


def _one_of(choices: Sequence[Choice], value: object) -> Choice:
    written = value.strip().lower() if isinstance(value, str) else value
    for choice in choices:
        if choice == written:
            return choice
    raise _UnfitError("one of " + ", ".join(choices), written)
