"""Where the Copilot CLI looks for hooks and instructions, and what turns hooks off."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from backcheck import hosts
from backcheck.hosts.copilot.script import Script
from backcheck.hosts.setups.protocol import Setup, home_folder
from backcheck.hosts.setups.survey import Survey
from backcheck.hosts.setups.terms import Diagnosis, Dialect, Files, Health, Scope, switched_off

_PROJECT_FOLDERS = (".claude", ".github/copilot")
_SWITCH = "disableAllHooks"


class Copilot(Setup):
    name = "copilot"
    dialect = Dialect(hosts.TITLES[name], blank='{\n  "version": 1\n}\n')
    stand_in = Script
    personal_settings = '"${COPILOT_HOME:-$HOME/.copilot}/hooks/backcheck.json"'

    def folder(self) -> Path:
        return home_folder("COPILOT_HOME", "~/.copilot")

    def files(self, scope: Scope, folder: Path) -> Files:
        """It reads every file in `hooks`, so ours have one to themselves."""
        folder = folder if scope == Scope.USER else folder / ".github"
        return Files(folder / "hooks" / "backcheck.json", [folder / "copilot-instructions.md"])

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        layers = [(Scope.USER, self.folder() / "settings.json")] + [
            (Scope.PROJECT, Path.cwd() / folder / name)
            for name in ("settings.json", "settings.local.json")
            for folder in _PROJECT_FOLDERS
        ]
        general = Survey(self.dialect._replace(comments=True), layers)
        for disabled, path in (general.value(_SWITCH), *survey.values(_SWITCH)):
            # In the user's settings it is documented, but version 1.0.102 runs the hooks anyway.
            health = Health.WARN if path == layers[0][1] else Health.FAIL
            if disabled is True:
                yield switched_off(f"{_SWITCH} is true", path, health)


SETUP = Copilot()
