"""Register the hooks with Claude Code, and prove that they work."""

from __future__ import annotations

import argparse
import json
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

from backcheck import __version__
from backcheck.hosts.claude import hook_commands, known_cases, scopes, version
from backcheck.hosts.claude.registrations import Setup
from backcheck.install import (
    InstallError,
    edits,
    exit_status,
    launcher,
    manifest,
    own,
    proof,
    release,
    shown,
    source,
)
from backcheck.install.diagnosis import Level, wiring


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scope",
        choices=scopes.SCOPES,
        default=scopes.USER,
        help="for you in every project (user, the default), for everyone in this folder's "
        "project (project), or for you in this project (local)",
    )
    parser.add_argument("--no-rule", action="store_true", help="leave CLAUDE.md alone")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")
    parser.add_argument(
        "--print", action="store_true", help="only print the entries, to add to settings by hand"
    )


def run(arguments: argparse.Namespace) -> int:
    return exit_status(partial(_run, arguments))


def _run(arguments: argparse.Namespace) -> int:
    if arguments.print:
        groups = _groups(arguments.scope, _hooks_in_place())
        print(json.dumps({"hooks": {event: [group] for event, group in groups.items()}}, indent=2))
        return 0
    place = _place(arguments.scope)
    groups = _groups(place.scope, own("hooks"))
    additions = {"hooks": edits.hooks_in(place.settings, groups)}
    if not arguments.no_rule:
        additions["rule"] = edits.rule_in(place.rule_file())
    # Whatever can refuse does so before anything is written.
    installed = manifest.load()
    plans = {name: edits.plan_adding(addition) for name, addition in additions.items()}
    if arguments.dry_run:
        _describe(plans)
        return 0
    _rehearse()
    print(f"Installing backcheck {__version__}")
    _install_code(installed, place)
    for name, addition in additions.items():
        edit, backup = edits.add(addition, installed)
        remark = f" (backup: {shown(backup)})" if backup else ""
        _say(name, shown(edit.path) + (remark if edit.changes else " (already there)"))
    return _conclude(place, groups["Stop"]["hooks"][0]["command"])


def _place(scope: str) -> scopes.Place:
    place = scopes.here(scope)
    if place.scope != scope:
        raise InstallError("this folder's settings are your user settings. Run it in a project.")
    if release.is_checkout():
        raise InstallError(f"{shown(own())} is where backcheck installs to. Move the clone.")
    return place


def _hooks_in_place() -> Path:
    """Printed entries must work with nothing copied, and outlast an installed release."""
    installed = source.ROOT.parent == own("releases").resolve()
    return own("hooks") if installed else source.hooks_folder()


def _groups(scope: str, folder: Path) -> dict[str, Any]:
    if scope == scopes.PROJECT:  # there is no knowing which Claude Code a teammate has
        return hook_commands.groups(hook_commands.shared, hook_commands.REQUIRED)
    recent = version.version() >= hook_commands.BATCH_SINCE
    command_for = partial(hook_commands.personal, source.python(), str(folder))
    return hook_commands.groups(
        command_for, hook_commands.EVENTS if recent else hook_commands.REQUIRED
    )


def _describe(plans: dict[str, edits.Edit]) -> None:
    print(f"Installing backcheck {__version__} would write")
    _say("code", shown(own()))
    if not launcher.rival():
        _say("command", shown(launcher.path()))
    for name, edit in plans.items():
        _say(name, shown(edit.path) + ("" if edit.changes else " (already there)"))
    print("This was a dry run: nothing was changed.")


def _rehearse() -> None:
    """Code that cannot catch the known case must not replace code that can."""
    command = hook_commands.personal(source.python(), str(source.hooks_folder()), "stop.py")
    if trouble := proof.play(command, "Stop").trouble:
        raise InstallError(
            f"the copy in {shown(source.PACKAGE)} missed a known false claim: {trouble}.\n"
            "Nothing was changed. Install from a fresh download."
        )


def _install_code(installed: manifest.Record, place: scopes.Place) -> None:
    python = source.python()
    if place not in installed.places:
        installed.places.append(place)
    installed.save()
    name = release.copy(installed.release, python)
    release.switch(name, installed.release, python)
    installed.version, installed.python, installed.release = __version__, python, name
    installed.save()
    _say("code", shown(own()))
    _say("python", shown(python))
    _say("command", _install_launcher(python, installed))


def _install_launcher(python: str, installed: manifest.Record) -> str:
    if rival := launcher.rival():
        return f"{shown(rival)} (already there)"
    try:
        launcher.write(python, installed)
    except OSError as error:  # the hooks do not need it
        return f"python3 {shown(own())} (cannot write {shown(launcher.path())}: {error.strerror})"
    return shown(launcher.path()) + ("" if launcher.on_path() else " (add its folder to PATH)")


def _conclude(place: scopes.Place, command: str) -> int:
    outcome = proof.play(command, "Stop")
    if outcome.trouble:
        raise InstallError(
            f"the registered command missed a known false claim: {outcome.trouble}.\n"
            "Run `backcheck doctor`, or `backcheck uninstall` to undo this."
        )
    print(f'\nA trial: the agent edits a file, runs nothing, and says "{known_cases.CLAIM}"')
    print(f"The registered hook answers:\n\n{textwrap.indent(outcome.feedback, '  ')}\n")
    setup = Setup()
    switches = list(wiring.switches(setup))
    for line in [*switches, *wiring.doubles([*setup.in_settings(), *setup.installed_plugins()])]:
        print(line)
    if any(line.level is Level.FAIL for line in switches):
        print("backcheck is installed, but will not run until that is fixed.")
        return 1
    print("Done. New Claude Code sessions will use it; `backcheck doctor` checks it at any time.")
    if place.scope == scopes.PROJECT:
        print("You can commit the project's files: they do nothing for people without backcheck.")
    elif place.scope == scopes.LOCAL:
        print("The project's .local files are yours alone: keep them out of version control.")
    return 0


def _say(name: str, text: str) -> None:
    print(f"  {name:8} {text}")
