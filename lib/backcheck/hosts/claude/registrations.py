"""Every place from which Claude Code would run backcheck in the working folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backcheck.core import jsontext, limits
from backcheck.hosts.claude import scopes, settings_file
from backcheck.hosts.claude.settings_file import Entry
from backcheck.store import files, folders

PLUGIN = "plugin"


@dataclass
class Registration:
    scope: str  # a settings scope, or PLUGIN
    path: Path  # the settings file, or the plugin's folder
    entries: list[Entry]
    plugin: str = ""  # as name@marketplace, if it came from one


class Setup:
    """Claude Code's settings files, weakest first, and the ones that could not be read."""

    def __init__(self) -> None:
        self.unreadable: dict[Path, str] = {}
        places = dict.fromkeys(map(scopes.here, scopes.SCOPES))
        self.places = {place: self._read(place.settings) for place in places}
        self.managed = self._read(scopes.managed_settings())

    def value(self, *route: str) -> tuple[Any, Path | None]:
        """The value in force for a setting, and the file that gives it."""
        layers = [(place.settings, fields) for place, fields in self.places.items()]
        for path, fields in reversed([*layers, (scopes.managed_settings(), self.managed)]):
            found: Any = fields
            for key in route:
                found = found.get(key) if isinstance(found, dict) else None
            if found is not None:
                return found, path
        return None, None

    def in_settings(self) -> Iterator[Registration]:
        for place, fields in self.places.items():
            if entries := settings_file.our_entries(fields):
                yield Registration(place.scope, place.settings, entries)

    def installed_plugins(self) -> Iterator[Registration]:
        """The copies from a marketplace that are switched on here."""
        index = self._read(Path(folders.config_folder(), "plugins", "installed_plugins.json"))
        listed = index.get("plugins")
        for name, copies in listed.items() if isinstance(listed, dict) else ():
            if name.startswith("backcheck@") and self.value("enabledPlugins", name)[0]:
                root = _root_here(copies if isinstance(copies, list) else [copies])
                if root:
                    yield self.plugin_at(Path(root), name)

    def plugin_at(self, root: Path, name: str = "") -> Registration:
        named = self._read(manifest(root), hooks=False).get("hooks")
        entries: list[Entry] = []
        for file in named if isinstance(named, list) else [named]:
            if isinstance(file, str):
                entries += settings_file.entries(self._read(root / file))
        return Registration(PLUGIN, root, entries, name)

    def _read(self, path: Path, *, hooks: bool = True) -> dict[str, Any]:
        try:
            text = settings_file.decode(files.read_whole(str(path), limits.SETTINGS_BYTES))
            return settings_file.parse(text) if hooks else jsontext.parse(text)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, jsontext.MalformedError) as error:
            self.unreadable[path] = getattr(error, "strerror", "") or str(error)
            return {}


def manifest(root: Path) -> Path:
    return root / ".claude-plugin" / "plugin.json"


def loaded_from_folder() -> bool:
    """Has Claude Code been started with --plugin-dir for backcheck? It leaves only this trace."""
    return Path(folders.config_folder(), "plugins", "data", "backcheck-inline").is_dir()


def _root_here(copies: list[Any]) -> str:
    """Of a plugin's installed copies, this project's comes before the user's."""
    roots = {c.get("projectPath"): c.get("installPath") for c in copies if isinstance(c, dict)}
    return str(roots.get(os.getcwd()) or next(iter(roots.values()), None) or "")
