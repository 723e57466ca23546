"""Will the agent run the hooks, run them once, and get the right answers?"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from backcheck.core.quoting import code, inert
from backcheck.hosts.setups import commands, editing
from backcheck.hosts.setups.entries import HookEntry
from backcheck.hosts.setups.protocol import Setup
from backcheck.hosts.setups.survey import Registration, Survey
from backcheck.hosts.setups.terms import Diagnosis, Duty, Health, Scope, shown
from backcheck.install import invocation, own, source, trial

_MATCH_ALL = (None, "", "*", ".*")
_UNWELL = (Health.WARN, Health.FAIL)


def obstacles(setup: Setup, survey: Survey) -> Iterator[Diagnosis]:
    """What would keep every hook from running."""
    yield from setup.obstacles(survey)
    if os.environ.get("BACKCHECK", "").strip().lower() == "off":
        text = "BACKCHECK=off is set here, so sessions started from here are not checked"
        yield Diagnosis(Health.WARN, text, "unset it.")


def unreadable(setup: Setup, survey: Survey) -> Iterator[Diagnosis]:
    for path, cause in survey.unreadable.items():
        fix = f"correct it: {setup.title} cannot use it."
        yield Diagnosis(Health.FAIL, f"{shown(path)}, {inert(cause)}", fix)


def active(survey: Survey) -> list[Registration]:
    """A project's entries run the user's own copy, and stand down for the user's own entries."""
    personal = any(found.scope in (Scope.USER, Scope.LOCAL) for found in survey.registrations)
    shared_runs = own("hooks").is_dir() and not personal
    return [found for found in survey.registrations if found.scope != Scope.PROJECT or shared_runs]


def doubles(setup: Setup, survey: Survey) -> Iterator[Diagnosis]:
    """The agent runs equal commands once."""
    running, stop = active(survey), setup.stop_event()
    if len({(r.plugin, e.command) for r in running for e in r.entries if e.event == stop}) < 2:
        return
    if any(found.scope not in setup.scopes for found in running):
        removable = [found for found in running if found.scope != Scope.MANAGED]
        fix = ", or ".join(
            found.removal or invocation("uninstall", setup.name, found.scope) for found in removable
        )
    else:  # installing makes the commands equal again
        fix = " and ".join(_repair(setup, found) for found in running)
    names = " and ".join(map(_title, running))
    text = f"registered twice, so every hook runs twice: {names}"
    yield Diagnosis(Health.FAIL, text, f"run {fix}.")


def tried(setup: Setup, registration: Registration, pinned: str) -> Iterator[Diagnosis]:
    """Play a known case through each command. `pinned` is the Python that was installed with."""
    yield Diagnosis(Health.INFO, f"in {_title(registration)}:")
    if registration.scope == Scope.PLUGIN:
        python = next(filter(None, map(shutil.which, ("python3", "python", "py"))), "none")
        yield Diagnosis(Health.INFO, f"it uses the Python on PATH: {shown(python)}")
        if not registration.plugin:
            yield Diagnosis(Health.INFO, "not installed: it runs only when you give --plugin-dir")
    repair = f"run {_repair(setup, registration)}."
    events = {entry.event for entry in registration.entries}
    if missing := [event for event in setup.required_events() if event not in events]:
        yield Diagnosis(Health.FAIL, f"not registered for {', '.join(missing)}", repair)
    if registration.scope == Scope.PROJECT and not own("hooks").is_dir():
        text = "these do nothing until you install backcheck yourself"
        fix = f"run {invocation('install', setup.name)}, unless you use the plugin."
        yield Diagnosis(Health.WARN, text, fix)
        return
    # A project can list one command any number of times.
    listed = {(e.event, e.command): e for e in registration.entries if e.event in setup.hooks}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        played = pool.map(lambda e: _played(setup, e, registration, pinned), listed.values())
        for (event, _), (health, text) in zip(listed, played):
            yield Diagnosis(health, f"{event:16} {text}", repair if health in _UNWELL else "")


def _played(
    setup: Setup, entry: HookEntry, registration: Registration, pinned: str
) -> tuple[Health, str]:
    hook = setup.hooks[entry.event]
    if hook.duty == Duty.LOOP and entry.matcher not in _MATCH_ALL:
        return Health.WARN, f"sees only the tools that match {code(str(entry.matcher))}"
    # Anyone can put a command in a project's files, and doctor must not be a way to get it run.
    known = [*commands.shared_forms(hook.script, setup.name)] + [
        commands.personal(python, str(folder), hook.script, setup.name)
        for python in filter(None, (pinned, source.python()))
        for folder in (own("hooks"), source.hooks_folder())
    ]
    if registration.scope in (Scope.PROJECT, Scope.LOCAL) and entry.command not in known:
        return Health.FAIL, "not run: backcheck would not write this command"
    if registration.scope != Scope.PLUGIN and editing.is_joined(entry.command):
        return Health.INFO, "not run: it holds a command of your own too"
    timeout, usual = entry.hook.get("timeout"), setup.entry(hook, "")["timeout"]
    if isinstance(timeout, (int, float)) and 0 < timeout < usual / hook.seconds:
        return Health.FAIL, f"is given under a second: its timeout should be {usual}"
    root = registration.path if registration.scope == Scope.PLUGIN else None
    if trouble := trial.play(setup, entry.event, entry.command, root).trouble:
        return Health.FAIL, f"failed its known case: {trouble}"
    return Health.OK, hook.duty


def _title(registration: Registration) -> str:
    if registration.scope != Scope.PLUGIN:
        return shown(registration.path)
    return f"the plugin {inert(registration.plugin) or 'at ' + shown(registration.path)}"


def _repair(setup: Setup, registration: Registration) -> str:
    if registration.scope == Scope.PLUGIN:
        return "`python3 --version` to see that it is 3.9 or newer, then reinstall the plugin"
    if registration.scope == Scope.MANAGED:
        return f"{invocation('install --print', setup.name)}, and give that to your administrator"
    scope = None if registration.scope == Scope.USER else registration.scope
    return invocation("install", setup.name, scope)
