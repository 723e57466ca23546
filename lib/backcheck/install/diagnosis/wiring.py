"""Will Claude Code run the hooks, run them once, and get the right answers?"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from backcheck.hosts.claude import hook_commands, known_cases, scopes, version
from backcheck.hosts.claude.registrations import PLUGIN, Registration, Setup
from backcheck.hosts.claude.settings_file import Entry
from backcheck.install import own, proof, shown, source
from backcheck.install.diagnosis import Level, Line

_MATCH_ALL = (None, "", "*", ".*")


def switches(setup: Setup) -> Iterator[Line]:
    """What would keep every hook from running."""
    disabled, path = setup.value("disableAllHooks")
    if disabled is True and path:
        yield Line(Level.FAIL, f"disableAllHooks is true in {shown(path)}", "remove that line.")
    if setup.managed.get("allowManagedHooksOnly") is True:
        text = f"allowManagedHooksOnly is true in {scopes.managed_settings()}"
        yield Line(Level.FAIL, text, "ask your administrator to allow backcheck.")
    switch, path = setup.value("env", "BACKCHECK")
    if _is_off(switch) and path:
        yield Line(Level.FAIL, f"BACKCHECK is off in {shown(path)}", 'remove it from "env".')
    elif switch is None and _is_off(os.environ.get("BACKCHECK")):
        text = "BACKCHECK=off is set here, so sessions started from here are not checked"
        yield Line(Level.WARN, text, "unset it.")


def unreadable(setup: Setup) -> Iterator[Line]:
    for path, cause in setup.unreadable.items():
        yield Line(Level.FAIL, f"{shown(path)}, {cause}", "correct it, or Claude Code ignores it.")


def doubles(registrations: list[Registration]) -> Iterator[Line]:
    """The host runs equal commands once, and a project's stand down for the user's own."""
    active = [r for r in registrations if r.scope != scopes.PROJECT or _shared_runs(registrations)]
    seen = {(r.plugin, e.command) for r in active for e in r.entries if e.event == "Stop"}
    if len(seen) < 2:
        return
    names = " and ".join(_title(registration) for registration in active)
    if any(registration.scope == PLUGIN for registration in active):
        fix = ", or ".join(map(_removal, active))
    else:  # installing makes the commands equal again
        fix = " and ".join(map(_repair, active))
    yield Line(Level.FAIL, f"registered twice, so every hook runs twice: {names}", f"run {fix}.")


def commands(registration: Registration, pinned: str) -> Iterator[Line]:
    """Play a known case through each command. `pinned` is the Python that was installed with."""
    yield Line(Level.INFO, f"in {_title(registration)}:")
    if registration.scope == PLUGIN:
        python = next(filter(None, map(shutil.which, ("python3", "python", "py"))), "none")
        yield Line(Level.INFO, f"it uses the Python on PATH: {shown(python)}")
    repair = f"run {_repair(registration)}."
    events = {entry.event for entry in registration.entries}
    if missing := [event for event in hook_commands.REQUIRED if event not in events]:
        yield Line(Level.FAIL, f"not registered for {', '.join(missing)}", repair)
    if registration.scope == scopes.PROJECT and not own("hooks").is_dir():
        text = "these do nothing until you install backcheck yourself"
        yield Line(Level.WARN, text, "run `backcheck install`, unless you use the plugin.")
        return
    for entry in registration.entries:
        if entry.event in hook_commands.EVENTS:
            yield _played(entry, registration, pinned, repair)
    in_settings = hook_commands.BATCH in events and registration.scope != PLUGIN
    if in_settings and () < version.version() < hook_commands.BATCH_SINCE:
        yield Line(Level.FAIL, f"your Claude Code is too old for {hook_commands.BATCH}", repair)


def _played(entry: Entry, registration: Registration, pinned: str, repair: str) -> Line:
    name = f"{entry.event:16}"
    event = hook_commands.EVENTS[entry.event]
    if entry.event == "PreToolUse" and entry.matcher not in _MATCH_ALL:
        return Line(Level.WARN, f"{name} sees only the tools that match {entry.matcher!r}", repair)
    # Anyone can put a command in a project's files, and doctor must not be a way to get it run.
    folders = (str(own("hooks")), str(source.hooks_folder()))
    pythons = (pinned, source.python())
    known = [hook_commands.personal(p, f, event.script) for p in pythons for f in folders if p]
    from_project = registration.scope in (scopes.PROJECT, scopes.LOCAL)
    if from_project and entry.command not in (*known, hook_commands.shared(event.script)):
        return Line(Level.FAIL, f"{name} not run: backcheck would not write this command", repair)
    root = registration.path if registration.scope == PLUGIN else None
    if trouble := proof.play(entry.command, entry.event, root).trouble:
        return Line(Level.FAIL, f"{name} failed its known case: {trouble}", repair)
    return Line(Level.OK, f"{name} {known_cases.EXPECTED[entry.event]}")


def _shared_runs(registrations: list[Registration]) -> bool:
    personal = any(r.scope in (scopes.USER, scopes.LOCAL) for r in registrations)
    return own("hooks").is_dir() and not personal


def _title(registration: Registration) -> str:
    if registration.scope != PLUGIN:
        return shown(registration.path)
    return f"the plugin {registration.plugin or 'at ' + shown(registration.path)}"


def _repair(registration: Registration) -> str:
    if registration.scope == PLUGIN:
        return "`python3 --version` to see that it is 3.9 or newer, then reinstall the plugin"
    scope = "" if registration.scope == scopes.USER else f" --scope {registration.scope}"
    return f"`backcheck install{scope}`"


def _removal(registration: Registration) -> str:
    if registration.scope != PLUGIN:
        return f"`backcheck uninstall --scope {registration.scope}`"
    if registration.plugin:
        return f"`claude plugin uninstall {registration.plugin}`"
    return "claude without --plugin-dir"


def _is_off(switch: object) -> bool:
    return str(switch).strip().lower() == "off"
