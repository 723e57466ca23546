"""Where Codex looks for hooks and instructions, and which hooks the user has trusted."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from backcheck import hosts
from backcheck.core import limits, quoting
from backcheck.hosts.codex.script import Script
from backcheck.hosts.fields import object_at
from backcheck.hosts.setups.entries import HookEntry
from backcheck.hosts.setups.protocol import Setup, home_folder
from backcheck.hosts.setups.survey import Registration, Survey
from backcheck.hosts.setups.terms import (
    Diagnosis,
    Dialect,
    Files,
    Health,
    Scope,
    shown,
    switched_off,
)
from backcheck.store import files

_REVIEW = "start `codex`, and trust them when it asks, or under /hooks. Only you can do that."
_FALLBACKS, _BUDGET = "project_doc_fallback_filenames", "project_doc_max_bytes"
_DEFAULT_BUDGET = 32 * 1024


class _NoParserError(ValueError):
    """This Python reads no TOML."""


class Codex(Setup):
    name = "codex"
    dialect = Dialect(hosts.TITLES[name], legacy_bytes=False, trusts_by_position=True)
    stand_in = Script
    trusts_commands = True
    personal_settings = '"${CODEX_HOME:-$HOME/.codex}/hooks.json"'

    def folder(self) -> Path:
        return home_folder("CODEX_HOME", "~/.codex")

    def files(self, scope: Scope, folder: Path) -> Files:
        """Of a folder's files of instructions, Codex reads only the first that is there."""
        usual, override = folder / "AGENTS.md", folder / "AGENTS.override.md"
        names = [] if scope == Scope.USER else self._setting(_FALLBACKS, folder, [])
        # A project sets this too, so only a file inside it is taken.
        inside = [n for n in names if isinstance(n, str) and not os.path.isabs(n) and ".." not in n]
        ranked = [usual, *(folder / name for name in inside)]
        if os.path.isfile(override) and override.stat().st_size:
            ranked.insert(0, override)
        rule_files = dict.fromkeys([*filter(os.path.isfile, ranked), usual, override])
        settings = folder / ("hooks.json" if scope == Scope.USER else ".codex/hooks.json")
        return Files(settings, list(rule_files))

    def rule_refusal(self, scope: Scope) -> str:
        if scope == Scope.USER or self.files(scope, Path.cwd()).rule_files[0].exists():
            return ""
        for path in self._configs(Path.cwd()):
            try:
                _config(path)
            except ValueError as error:
                if _FALLBACKS in _text(path):
                    return (
                        f"a new AGENTS.md could hide the files that {_FALLBACKS} names, and "
                        f"{shown(path)} cannot be read: {quoting.inert(str(error))}. Mend that"
                    )
        return ""

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        path = self.folder() / "config.toml"
        try:
            if object_at(_config(path), "features").get("hooks") is False:
                yield switched_off("features.hooks is false", path)
        except _NoParserError as error:
            text = f"cannot tell whether Codex has hooks on, and trusts ours: {error}"
            yield Diagnosis(Health.WARN, text, "start `codex`, and look under /hooks.")
        except ValueError as error:
            text = f"{shown(path)}, {quoting.inert(str(error))}"
            yield Diagnosis(Health.FAIL, text, "correct it: Codex cannot use it.")
        yield from self._unread_rule()
        for found in survey.registrations:
            if key := min(survey.read(found.path).keys() - {"hooks", "description"}, default=""):
                text = f"Codex skips {shown(found.path)}, as it does not know {quoting.code(key)}"
                yield Diagnosis(Health.FAIL, text, "remove that key.")

    def approvals(self, survey: Survey) -> Iterator[Diagnosis]:
        yield from super().approvals(survey)
        try:
            state = object_at(object_at(_config(self.folder() / "config.toml"), "hooks"), "state")
        except ValueError:
            return  # it is among the obstacles
        personal = any(found.scope == Scope.USER for found in survey.registrations)
        for found in survey.registrations:
            if found.scope == Scope.USER or not personal:
                yield _trust(found, state)

    def _unread_rule(self) -> Iterator[Diagnosis]:
        """Codex reads the instructions from the repository's root down, until its budget ends."""
        folders = [Path.cwd(), *Path.cwd().parents]
        depth = next((n for n, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
        path, *above = (self.files(Scope.PROJECT, f).rule_files[0] for f in folders[: depth + 1])
        before, marker, _ = _text(path).partition("backcheck:end")
        needed = len(before.encode()) + sum(map(os.path.getsize, filter(os.path.isfile, above)))
        budget = self._setting(_BUDGET, Path.cwd(), _DEFAULT_BUDGET)
        if marker and needed > budget:
            text = f"Codex reads {budget:,} bytes, and so misses our rule in {shown(path)}"
            fix = f"move the rule and its markers up, or raise {_BUDGET} in config.toml."
            yield Diagnosis(Health.WARN, text, fix)

    def _configs(self, project: Path) -> list[Path]:
        """Strongest first."""
        return [project / ".codex" / "config.toml", self.folder() / "config.toml"]

    def _setting(self, key: str, project: Path, default: Any) -> Any:
        for path in self._configs(project):
            with suppress(ValueError):
                if isinstance(value := _config(path).get(key), type(default)):
                    return value
        return default


SETUP = Codex()


def _trust(registration: Registration, state: dict[str, Any]) -> Diagnosis:
    untrusted, disabled = [], []
    sources = (registration.path, Path(os.path.realpath(registration.path.parent), "hooks.json"))
    for entry in registration.entries:
        keys = [f"{path}:{label(entry)}:{entry.group}:{entry.position}" for path in sources]
        stored = [object_at(state, key) for key in keys]
        if all(found.get("trusted_hash") != trust_hash(entry) for found in stored):
            untrusted.append(entry.event)
        elif any(found.get("enabled") is False for found in stored):
            disabled.append(entry.event)
    if events := ", ".join(event for event in SETUP.hooks if event in untrusted):
        text = f"Codex silently skips hooks that you have not trusted, or that changed: {events}"
        return Diagnosis(Health.FAIL, text, _REVIEW)
    if events := ", ".join(event for event in SETUP.hooks if event in disabled):
        return Diagnosis(
            Health.FAIL, f"switched off in Codex: {events}", "enable them under /hooks."
        )
    return Diagnosis(Health.OK, f"you have trusted the hooks in {shown(registration.path)}")


def label(entry: HookEntry) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", entry.event).lower()


def trust_hash(entry: HookEntry) -> str:
    """What Codex stores when the user trusts this entry. It is compared, and never written."""
    matcher = {"matcher": entry.matcher} if entry.matcher else {}
    hook = {"async": False, "timeout": 600, **entry.hook}
    identity = {"event_name": label(entry), "hooks": [hook], **matcher}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _config(path: Path) -> dict[str, Any]:
    """A config.toml, which may be missing. Raises ValueError if it cannot be parsed."""
    if not (text := _text(path)):
        return {}
    if sys.version_info < (3, 11):
        raise _NoParserError("reading TOML takes Python 3.11 or newer")
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("a value too deep to read") from None


def _text(path: Path) -> str:
    try:
        return files.read_whole(str(path), limits.SETTINGS_BYTES).decode("utf-8-sig", "replace")
    except OSError:
        return ""
