"""Where Codex looks for hooks and instructions, and which hooks the user has trusted."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from backcheck import hosts
from backcheck.core import limits, quoting
from backcheck.hosts.codex.script import Script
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

# Python 3.9 reads no TOML. Codex writes these values itself, each on a line under its table.
_TABLE = re.compile(r"\s*\[+\s*(.*?)\s*\]+\s*(?:#.*)?")
_VALUE = re.compile(r"""\s*([\w.]+)\s*=\s*["']?([\w:]+)""")
_KEY = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+""")


class Codex(Setup):
    name = "codex"
    dialect = Dialect(hosts.TITLES[name], legacy_bytes=False)
    stand_in = Script
    trusts_commands = True
    personal_settings = '"${CODEX_HOME:-$HOME/.codex}/hooks.json"'

    def folder(self) -> Path:
        return home_folder("CODEX_HOME", "~/.codex")

    def files(self, scope: Scope, folder: Path) -> Files:
        rule_files = [folder / "AGENTS.md", override := folder / "AGENTS.override.md"]
        if os.path.isfile(override) and override.stat().st_size:  # it is read instead
            rule_files.reverse()
        settings = folder / ("hooks.json" if scope == Scope.USER else ".codex/hooks.json")
        return Files(settings, rule_files)

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        path = self.folder() / "config.toml"
        config = _config(path)
        for feature in ("hooks", "codex_hooks"):
            if config.get(("features", feature)) == "false":
                yield switched_off(f"features.{feature} is false", path)
        for found in survey.registrations:
            if key := min(survey.read(found.path).keys() - {"hooks", "description"}, default=""):
                text = f"Codex skips {shown(found.path)}, as it does not know {quoting.code(key)}"
                yield Diagnosis(Health.FAIL, text, "remove that key.")

    def approvals(self, survey: Survey) -> Iterator[Diagnosis]:
        config = _config(self.folder() / "config.toml")
        personal = any(found.scope == Scope.USER for found in survey.registrations)
        for found in survey.registrations:
            if found.scope == Scope.USER or not personal:
                yield _trust(found, config)
        yield from super().approvals(survey)


SETUP = Codex()


def _trust(registration: Registration, config: dict[tuple[str, ...], str]) -> Diagnosis:
    untrusted, disabled = [], []
    sources = (registration.path, Path(os.path.realpath(registration.path.parent), "hooks.json"))
    for entry in registration.entries:
        keys = [f"{path}:{label(entry)}:{entry.group}:{entry.position}" for path in sources]
        if all(
            config.get(("hooks", "state", k, "trusted_hash")) != trust_hash(entry) for k in keys
        ):
            untrusted.append(entry.event)
        elif any(config.get(("hooks", "state", key, "enabled")) == "false" for key in keys):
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


def _config(path: Path) -> dict[tuple[str, ...], str]:
    """The one-word values in config.toml, by their full keys."""
    try:
        text = files.read_whole(str(path), limits.SETTINGS_BYTES).decode(errors="replace")
    except OSError:
        return {}
    values: dict[tuple[str, ...], str] = {}
    table: tuple[str, ...] = ()
    for line in text.split("\n"):
        if heading := _TABLE.fullmatch(line.strip()):
            table = tuple(map(_unquoted, _KEY.findall(heading[1])))
        elif value := _VALUE.match(line):
            values[(*table, *value[1].split("."))] = value[2]
    return values


def _unquoted(key: str) -> str:
    if key[0] == '"':
        return re.sub(r'\\(["\\])', r"\1", key[1:-1])
    return key.strip("'")
