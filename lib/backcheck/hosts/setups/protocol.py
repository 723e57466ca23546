"""What `hosts/NAME/setup.py` provides, as `SETUP`. The defaults suit a plain agent."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from backcheck.hosts.setups.stand_in import StandIn
from backcheck.hosts.setups.survey import Survey
from backcheck.hosts.setups.terms import Diagnosis, Dialect, Duty, Files, Health, Hook, Scope


class Setup(Protocol):
    name: str  # in the table of hosts, and on PATH
    dialect: Dialect
    personal_settings: str  # the files with the user's own hooks, as words for sh
    stand_in: type[StandIn]
    hooks: Mapping[str, Hook] = {  # by event
        "Stop": Hook(Duty.CLAIM),
        "SubagentStop": Hook(Duty.SUBAGENT),
        "UserPromptSubmit": Hook(Duty.REMINDER),
        "PreToolUse": Hook(Duty.LOOP),
    }
    scopes: tuple[Scope, ...] = (Scope.USER, Scope.PROJECT)
    optional_events: tuple[str, ...] = ()
    trusts_folders: tuple[Scope, ...] = (Scope.PROJECT,)  # for the hooks of these scopes
    trusts_commands: bool = False  # so that a command which works must never change

    @property
    def title(self) -> str:
        return self.dialect.title

    def folder(self) -> Path:
        """The agent's own folder."""

    def files(self, scope: Scope, folder: Path) -> Files:
        """`folder` is the agent's own for the user's scope, and otherwise the project."""

    def events(self, scope: Scope) -> Iterable[str]:
        """Those to register. A teammate's version of the agent may lack the optional ones."""
        return self.required_events() if scope == Scope.PROJECT else self.hooks

    def rule_refusal(self, scope: Scope) -> str:
        """Why it is not safe to add the rule, if it is not."""
        return ""

    def survey(self, plugin_dir: Path | None = None) -> Survey:
        return Survey(self.dialect, self.layers())

    def obstacles(self, survey: Survey) -> Iterable[Diagnosis]:
        """The settings that would keep the hooks from running."""

    def approvals(self, survey: Survey) -> Iterable[Diagnosis]:
        """What the agent waits for the user to allow."""
        if scopes := {found.scope for found in survey.registrations} & {*self.trusts_folders}:
            hooks = "hooks" if Scope.USER in scopes else "a project's hooks"
            yield Diagnosis(
                Health.INFO, f"{self.title} runs {hooks} only in a folder that you trust"
            )

    def shell(self) -> list[str]:
        """The words that come before a hook's command."""
        if os.name != "nt":
            return ["/bin/sh", "-c"]
        return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command"]

    def entry(self, hook: Hook, command: str) -> dict[str, Any]:
        return {"type": "command", "command": command, "timeout": hook.seconds}

    def groups(self, command_for: Callable[[str], str], events: Iterable[str]) -> dict[str, Any]:
        """For each event, what to list under it in a settings file."""
        groups = {}
        for event in events:
            hook = self.hooks[event]
            matcher = {"matcher": hook.matcher} if hook.matcher else {}
            groups[event] = {**matcher, "hooks": [self.entry(hook, command_for(hook.script))]}
        return groups

    def required_events(self) -> list[str]:
        return [event for event in self.hooks if event not in self.optional_events]

    def stop_event(self) -> str:
        return next(event for event, hook in self.hooks.items() if hook.duty == Duty.CLAIM)

    def folder_for(self, scope: Scope) -> Path:
        """The project is the working folder, as it is for the agent."""
        return self.folder() if scope == Scope.USER else Path.cwd()

    def layers(self) -> list[tuple[Scope, Path]]:
        """The settings files here. In the home folder, the project's file is the user's own."""
        found: dict[str, tuple[Scope, Path]] = {}
        for scope in self.scopes:
            path = self.files(scope, self.folder_for(scope)).settings
            found.setdefault(os.path.realpath(path), (scope, path))
        return list(found.values())

    def is_present(self) -> bool:
        return bool(shutil.which(self.name)) or os.path.isdir(self.folder())


def home_folder(variable: str, default: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))
