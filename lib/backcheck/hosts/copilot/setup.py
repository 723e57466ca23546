"""Where the Copilot CLI looks for hooks and instructions, and what turns hooks off."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from backcheck import hosts
from backcheck.hosts.copilot.script import Script
from backcheck.hosts.setups.protocol import Setup, home_folder
from backcheck.hosts.setups.survey import Survey
from backcheck.hosts.setups.terms import Diagnosis, Dialect, Duty, Files, Health, Hook, Scope, shown

_HOOKS = {
    "Stop": Hook(Duty.CLAIM),
    "SubagentStop": Hook(Duty.SUBAGENT),
    "UserPromptSubmit": Hook(Duty.REMINDER),
    "PreToolUse": Hook(Duty.LOOP),
}
_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")


class Copilot(Setup):
    name = "copilot"
    dialect = Dialect(hosts.TITLES[name], blank='{\n  "version": 1\n}\n')
    hooks = _HOOKS
    stand_in = Script
    personal_settings = '"${COPILOT_HOME:-$HOME/.copilot}/hooks/backcheck.json"'

    def folder(self) -> Path:
        return home_folder("COPILOT_HOME", "~/.copilot")

    def files(self, scope: Scope, folder: Path) -> Files:
        """It reads every file in `hooks`, so ours have one to themselves."""
        folder = folder if scope == Scope.USER else folder / ".github"
        return Files(folder / "hooks" / "backcheck.json", [folder / "copilot-instructions.md"])

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        layers = [(Scope.USER, self.folder() / name) for name in ("config.json", "settings.json")]
        layers += [(Scope.PROJECT, Path.cwd() / name) for name in _PROJECT_SETTINGS]
        general = Survey(self.dialect._replace(comments=True), layers)
        for disabled, path in (general.value("disableAllHooks"), *survey.values("disableAllHooks")):
            if disabled is True:
                text = f"disableAllHooks is true in {shown(path)}"
                yield Diagnosis(Health.FAIL, text, "remove that line.")

    def advice(self, scope: Scope) -> str:
        return "Copilot reads a project's hooks only in a folder that you trust." * (
            scope != Scope.USER
        )


SETUP = Copilot()
