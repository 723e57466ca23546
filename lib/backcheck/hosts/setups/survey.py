"""Every place from which an agent would run backcheck in the working folder."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from backcheck.core import jsontext, limits
from backcheck.hosts.setups import editing, entries
from backcheck.hosts.setups.entries import HookEntry
from backcheck.hosts.setups.terms import Dialect, Scope
from backcheck.store import files


class Registration(NamedTuple):
    scope: Scope
    path: Path  # the settings file, or the plugin's folder
    entries: list[HookEntry]
    plugin: str = ""  # as name@marketplace, if it came from one
    removal: str = ""  # how a plugin is taken away


class Survey:
    """An agent's settings files, weakest first, and the ones that could not be read."""

    def __init__(self, dialect: Dialect, layers: Iterable[tuple[Scope, Path]]) -> None:
        self._dialect = dialect
        self.unreadable: dict[Path, str] = {}
        self._layers = [(scope, path, self.read(path)) for scope, path in layers]
        self.registrations = [
            Registration(scope, path, found)
            for scope, path, fields in self._layers
            if (found := entries.ours(fields))
        ]

    def values(self, *route: str, scope: Scope | None = None) -> list[tuple[Any, Path]]:
        """What each file gives for a setting, strongest first."""
        given = []
        for layer, path, found in reversed(self._layers):
            value: Any = found
            for key in route:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None and scope in (None, layer):
                given.append((value, path))
        return given

    def value(self, *route: str, scope: Scope | None = None) -> tuple[Any, Path]:
        """The value in force for a setting, or None, and the file that gives it."""
        return next(iter(self.values(*route, scope=scope)), (None, Path()))

    def read(self, path: Path, *, settings: bool = True) -> dict[str, Any]:
        try:
            content = files.read_whole(str(path), limits.SETTINGS_BYTES)
            if settings:
                return editing.parse(editing.decode(content, self._dialect)[0], self._dialect)
            return jsontext.load(content)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, jsontext.MalformedError) as error:
            self.unreadable[path] = getattr(error, "strerror", "") or str(error)
            return {}
