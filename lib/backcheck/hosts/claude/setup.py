"""Where Claude Code looks for hooks, plugins and instructions, and what turns hooks off."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import backcheck
from backcheck import hosts
from backcheck.core import quoting
from backcheck.hosts.claude.script import Script
from backcheck.hosts.setups import entries
from backcheck.hosts.setups.protocol import Setup
from backcheck.hosts.setups.survey import Registration, Survey
from backcheck.hosts.setups.terms import (
    INSTALL_SCOPES,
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
from backcheck.store import folders

_BATCH = "PostToolBatch"
_HOOKS = {
    "Stop": Hook(Duty.CLAIM),
    "SubagentStop": Hook(Duty.SUBAGENT, ".+"),
    "UserPromptSubmit": Hook(Duty.REMINDER),
    "PreToolUse": Hook(Duty.LOOP, "*"),
    _BATCH: Hook(Duty.REJECTED),
}
_MANIFEST = Path(".claude-plugin", "plugin.json")


class Claude(Setup):
    name = "claude"
    dialect = Dialect(hosts.TITLES[name], boms=True)
    hooks = _HOOKS
    stand_in = Script
    scopes = INSTALL_SCOPES
    trusts_folders = ()
    optional_events = (_BATCH,)
    # Copilot runs a project's hooks too, but not the user's: there, the first names no file.
    personal_settings = (
        '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json${COPILOT_CLI:+/}" '
        '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json"'
    )

    def folder(self) -> Path:
        return Path(folders.config_folder())

    def files(self, scope: Scope, folder: Path) -> Files:
        if scope == Scope.USER:
            return Files(folder / "settings.json", [folder / "CLAUDE.md"])
        settings, names = "settings.json", ["CLAUDE.md", ".claude/CLAUDE.md"]
        apart = folder / ".claude/rules/backcheck.md"
        if scope == Scope.LOCAL:
            settings, names = "settings.local.json", ["CLAUDE.local.md"]
            apart = apart.with_name("backcheck.local.md")
        usual = [folder / name for name in names]
        # Claude Code stops reading AGENTS.md once a project has a CLAUDE.md, so add none there.
        has_agents = any(
            os.path.exists(f / "AGENTS.md") for f in (folder / ".claude", folder, *folder.parents)
        )
        existing = [path for path in (apart, *usual) if os.path.exists(path)]
        choices = [*existing, apart if has_agents else usual[0], *usual, apart]
        return Files(folder / ".claude" / settings, list(dict.fromkeys(choices)))

    def survey(self, plugin_dir: Path | None = None) -> Survey:
        """A plugin given by --plugin-dir takes the place of an installed one."""
        managed = [(Scope.MANAGED, path) for path in _managed_settings()]
        survey = Survey(self.dialect, [*self.layers(), *managed])
        plugins = {"": plugin_dir.resolve()} if plugin_dir else self._installed_plugins(survey)
        personal = any(found.scope != Scope.PROJECT for found in survey.registrations)
        # --plugin-dir leaves only this trace, so our own folder counts only as a last resort.
        traced = (self.folder() / "plugins" / "data" / "backcheck-inline").is_dir()
        own = Path(backcheck.__file__).resolve().parents[2]
        if traced and not (plugins or personal) and (own / _MANIFEST).is_file():
            plugins = {"": own}
        survey.registrations += [_plugin(survey, root, name) for name, root in plugins.items()]
        # One that is barred matters only if no other can run.
        allowed = [r for r in survey.registrations if not any(_bars(survey, r.scope, r.plugin))]
        survey.registrations = allowed or survey.registrations
        return survey

    def obstacles(self, survey: Survey) -> Iterator[Diagnosis]:
        kinds = [(found.scope, found.plugin) for found in survey.registrations]
        bars = (bar for kind in kinds or [(Scope.USER, "")] for bar in _bars(survey, *kind))
        yield from dict.fromkeys(bars)
        switch, path = survey.value("env", "BACKCHECK")
        if str(switch).strip().lower() == "off":
            text = f"BACKCHECK is off in {shown(path)}"
            yield Diagnosis(Health.FAIL, text, 'remove it from "env".')

    def shell(self) -> list[str]:
        # The bash on PATH may be WSL's, so look beside git.
        git = shutil.which("git")
        beside = [str(folder / "bin" / "bash.exe") for folder in Path(git).parents] if git else []
        for bash in (os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *beside):
            if os.name == "nt" and os.path.isfile(bash):
                return [bash, "-c"]
        return super().shell()

    def is_present(self) -> bool:
        return bool(shutil.which(self.name))  # its folder holds ours, whichever agent we serve

    def _installed_plugins(self, survey: Survey) -> dict[str, Path]:
        """The copies from a marketplace that are switched on here."""
        index = survey.read(self.folder() / "plugins" / "installed_plugins.json", settings=False)
        listed = index.get("plugins")
        roots = {}
        for name, copies in listed.items() if isinstance(listed, dict) else ():
            enabled = name.startswith("backcheck@") and survey.value("enabledPlugins", name)[0]
            if enabled and (root := _root_here(copies if isinstance(copies, list) else [copies])):
                roots[name] = Path(root)
        return roots


SETUP = Claude()


def _plugin(survey: Survey, root: Path, name: str) -> Registration:
    named = survey.read(root / _MANIFEST, settings=False).get("hooks")
    listed = [
        file for file in (named if isinstance(named, list) else [named]) if isinstance(file, str)
    ]
    found = [entry for file in listed for entry in entries.every(survey.read(root / file))]
    removal = (
        quoting.code(f"claude plugin uninstall {name}") if name else "claude without --plugin-dir"
    )
    return Registration(Scope.PLUGIN, root, found, name, removal)


def _root_here(copies: list[Any]) -> str:
    """Of a plugin's installed copies, this project's comes before the user's."""
    roots = {str(c.get("projectPath")): c.get("installPath") for c in copies if isinstance(c, dict)}
    return str(roots.get(os.getcwd()) or next(iter(roots.values()), None) or "")


def _managed_settings() -> list[Path]:
    """The files through which an organisation overrides every scope, weakest first."""
    folder = {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
    main = Path(os.environ.get("BACKCHECK_MANAGED_SETTINGS") or f"{folder}/managed-settings.json")
    return [main, *sorted(main.with_name("managed-settings.d").glob("[!.]*.json"))]


def _bars(survey: Survey, scope: Scope, plugin: str) -> Iterator[Diagnosis]:
    """What keeps these hooks from running. An organisation's obey only its own files."""
    enabled_by_policy = survey.value("enabledPlugins", plugin, scope=Scope.MANAGED)[0]
    is_managed = scope == Scope.MANAGED or enabled_by_policy
    disabled, path = survey.value("disableAllHooks", scope=Scope.MANAGED if is_managed else None)
    if disabled is True:
        yield switched_off("disableAllHooks is true", path)
    if is_managed:
        return
    only_managed, path = survey.value("allowManagedHooksOnly", scope=Scope.MANAGED)
    if only_managed is True:
        text = f"allowManagedHooksOnly is true in {shown(path)}"
        yield Diagnosis(Health.FAIL, text, "ask your administrator to enable the plugin there.")
    for locked, path in survey.values("strictPluginOnlyCustomization", scope=Scope.MANAGED):
        is_list = isinstance(locked, list)
        if scope != Scope.PLUGIN and ("hooks" in locked if is_list else locked is True):
            text = f"strictPluginOnlyCustomization allows only plugins' hooks, in {shown(path)}"
            yield Diagnosis(Health.FAIL, text, "use backcheck as a plugin.")
        if not is_list:  # lists are merged, and any other value overrides
            break
