"""Where the Gemini CLI looks for hooks and instructions, and what turns hooks off."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from backcheck import hosts
from backcheck.hosts.gemini.script import Script
from backcheck.hosts.setups.protocol import Setup, home_folder
from backcheck.hosts.setups.survey import Survey
from backcheck.hosts.setups.terms import (
    Diagnosis,
    Dialect,
    Duty,
    Files,
    Health,
    Hook,
    Scope,
    shown,
    switched_off,
)

_HOOKS = {
    "AfterAgent": Hook(Duty.CLAIM),
    "BeforeTool": Hook(Duty.SUBAGENT, "complete_task"),
    "BeforeAgent": Hook(Duty.REMINDER),
    "AfterTool": Hook(Duty.LOOP, "*"),
}
_HOOK_NAME = "backcheck"  # shown beside each note, where the command would otherwise be
_INSTRUCTIONS = "GEMINI.md"


class Gemini(Setup):
    name = "gemini"
    dialect = Dialect(hosts.TITLES[name], comments=True)
    hooks = _HOOKS
    stand_in = Script
    trusts_folders = (Scope.USER, Scope.PROJECT)
    personal_settings = '"${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json"'

    def folder(self) -> Path:
        return home_folder("GEMINI_CLI_HOME", "~") / ".gemini"

    def files(self, scope: Scope, folder: Path) -> Files:
        settings = folder / ("settings.json" if scope == Scope.USER else ".gemini/settings.json")
        layers = [(Scope.USER, self.folder() / "settings.json"), (scope, settings)]
        chosen, _ = Survey(self.dialect, layers).value("context", "fileName")
        # A project sets this too, so only a plain name is taken.
        listed = chosen if isinstance(chosen, list) else [chosen]
        names = [n for n in listed if isinstance(n, str) and re.fullmatch(r"[\w.-]+\.md", n)]
        names.sort(key=lambda name: name != _INSTRUCTIONS)
        return Files(settings, [folder / name for name in dict.fromkeys([*names, _INSTRUCTIONS])])

    def entry(self, hook: Hook, command: str) -> dict[str, Any]:
        milliseconds = hook.seconds * 1000
        return {"name": _HOOK_NAME, "type": "command", "command": command, "timeout": milliseconds}

    def survey(self, plugin_dir: Path | None = None) -> Survey:
        folder = {
            "darwin": "/Library/Application Support/GeminiCli",
            "win32": "C:/ProgramData/gemini-cli",
        }.get(sys.platform, "/etc/gemini-cli")
        system = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{folder}/settings.json"
        return Survey(self.dialect, [*self.layers(), (Scope.MANAGED, Path(system))])

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        enabled, path = survey.value("hooksConfig", "enabled")
        if enabled is False:
            yield switched_off("hooksConfig.enabled is false", path)
        for names, path in survey.values("hooksConfig", "disabled"):
            if isinstance(names, list) and _HOOK_NAME in names:
                text = f"hooksConfig.disabled names {_HOOK_NAME} in {shown(path)}"
                yield Diagnosis(Health.FAIL, text, f"run `/hooks enable {_HOOK_NAME}` in Gemini.")


SETUP = Gemini()
