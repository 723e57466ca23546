"""Register the hooks with a coding agent, and prove that they work."""

from __future__ import annotations

import argparse
import json
import textwrap
from pathlib import Path
from typing import Any

from backcheck import __version__, hosts
from backcheck.core.quoting import inert
from backcheck.hosts.setups import commands, entries
from backcheck.hosts.setups.protocol import Setup
from backcheck.hosts.setups.terms import Health, Scope, shown
from backcheck.install import (
    DRY_RUN,
    InstallError,
    add_place_options,
    edits,
    explaining_failure,
    invocation,
    launcher,
    manifest,
    own,
    release,
    source,
    trial,
    wiring,
)
from backcheck.install.manifest import Manifest, Place

_THERE = " (already there)"


def configure(parser: argparse.ArgumentParser) -> None:
    add_place_options(
        parser,
        "for you in every project (user, the default), for everyone in this folder's "
        "project (project), or for you in this project (local)",
    )
    parser.add_argument(
        "--rule",
        action=argparse.BooleanOptionalAction,
        help="add a short rule to the agent's instructions, or leave them alone "
        "(default: add it, unless your last install here has none)",
    )
    parser.add_argument(
        "--print", action="store_true", help="only print the entries, to add to settings by hand"
    )


@explaining_failure
def run(arguments: argparse.Namespace) -> int:
    setup, scope = hosts.setup(arguments.host), Scope(arguments.scope or Scope.USER)
    place = manifest.here(setup.name, scope)
    if arguments.print:
        groups = _groups(setup, scope, source.python(), _hooks_in_place())
        hooks = {event: [group] for event, group in groups.items()}
        print(json.dumps({**json.loads(setup.dialect.blank), "hooks": hooks}, indent=2))
        return 0
    if place.scope != scope:
        raise InstallError("this folder's settings are your user settings. Run it in a project.")
    if release.is_checkout():
        raise InstallError(f"{shown(own())} is where backcheck installs to. Move the clone.")
    with manifest.held() as installed:
        groups = _groups(setup, scope, _python_for(setup), own("hooks"))
        # The rule goes first, so that hooks without a rule are never the work of a killed install.
        additions = [edits.hooks_in(place.files.settings, setup, groups)]
        if _wants_rule(arguments.rule, place, installed):
            if refusal := setup.rule_refusal(scope):
                raise InstallError(f"{refusal}, or {_way_out('rule', place)}.")
            additions.insert(0, edits.rule_in(place.files.rule_files[0]))
        # Whatever can refuse does so before anything is written.
        plans = {a.name: edits.plan_adding(a, _way_out(a.name, place)) for a in additions}
        if arguments.dry_run:
            _describe(setup, plans, installed)
            return 0
        _rehearse(setup)
        print(f"{_heading(installed)} for {setup.title}")
        _install_code(installed, place)
        for addition in additions:
            rewrite, backup = edits.add(addition, installed)
            remark = f" (backup: {shown(backup)})" if backup else ""
            _say(addition.name, shown(rewrite.path) + (remark if rewrite.changes else _THERE))
        if "rule" not in plans and arguments.rule is None:
            _say("rule", "none, as before (--rule adds it)")
        for warning in edits.lost_trust(setup, plans["hooks"]):
            print(warning)
        _show_catch(setup, groups[setup.stop_event()]["hooks"][0]["command"])
        return _conclude(setup, scope, installed)


def _hooks_in_place() -> Path:
    """Printed entries must work with nothing copied, and outlast an installed release."""
    installed = source.ROOT.parent == own("releases").resolve()
    return own("hooks") if installed else source.hooks_folder()


def _groups(setup: Setup, scope: Scope, python: str, folder: Path) -> dict[str, Any]:
    def command_for(script: str) -> str:
        if scope == Scope.PROJECT:
            return commands.shared(script, setup.name)
        return commands.personal(python, str(folder), script, setup.name)

    return setup.groups(command_for, setup.events(scope))


def _python_for(setup: Setup) -> str:
    """Where the user has to trust each command, one that still works keeps its interpreter."""
    found = setup.survey().registrations if setup.trusts_commands else []
    for entry in (entry for r in found if r.scope == Scope.USER for entry in r.entries):
        python = commands.python_in(entry.command)
        ours = commands.personal(python, str(own("hooks")), entries.STOP, setup.name)
        if entry.command == ours and python != source.python():
            return source.python() if _trouble(setup, python) else python
    return source.python()


def _wants_rule(asked: bool | None, place: Place, installed: Manifest) -> bool:
    """An earlier install that has no rule, by --no-rule or by the user's hand, gets none."""
    if asked is not None:
        return asked
    has_hooks = place.is_registered or installed.key_of(place.files.settings)
    if place in installed.places and has_hooks:
        return any(edits.is_there(edits.rule_in(path)) for path in place.files.rule_files)
    return True


def _way_out(name: str, place: Place) -> str:
    """How to install without our writing the rule, or the hooks."""
    scope = None if place.scope == Scope.USER else place.scope
    if name == "rule":
        return f"leave the rule out with {invocation('install --no-rule', place.host, scope)}"
    return f"add by hand what {invocation('install --print', place.host, scope)} shows"


def _heading(installed: Manifest) -> str:
    if installed.version in ("", __version__):
        return f"Installing backcheck {__version__}"
    return f"Replacing backcheck {inert(installed.version)} with {__version__}"


def _describe(setup: Setup, plans: dict[str, edits.Rewrite], installed: Manifest) -> None:
    print(f"{_heading(installed)} would write")
    _say("code", shown(own()))
    if not launcher.rival():
        _say("command", shown(launcher.path()))
    for name, rewrite in plans.items():
        _say(name, shown(rewrite.path) + ("" if rewrite.changes else _THERE))
    print(*edits.lost_trust(setup, plans["hooks"]), DRY_RUN, sep="\n")


def _trouble(setup: Setup, python: str) -> str:
    """Why the running copy, under this interpreter, misses the known false claim."""
    command = commands.personal(python, str(source.hooks_folder()), entries.STOP, setup.name)
    return trial.play(setup, setup.stop_event(), command).trouble


def _rehearse(setup: Setup) -> None:
    """Code that cannot catch the known case must not replace code that can."""
    if trouble := _trouble(setup, source.python()):
        raise InstallError(
            f"the copy in {shown(source.PACKAGE)} missed a known false claim: {trouble}.\n"
            "Nothing was changed. Install from a fresh download."
        )


def _install_code(installed: Manifest, place: Place) -> None:
    python = source.python()
    installed.add(place)
    name = release.copy(installed.release)
    release.switch(name, installed.release, python)
    installed.version, installed.python, installed.release = __version__, python, name
    installed.save()
    _say("code", shown(own()))
    _say("python", shown(python))
    _say("command", _install_launcher(python, installed))


def _install_launcher(python: str, installed: Manifest) -> str:
    if rival := launcher.rival():
        return shown(rival) + _THERE
    try:
        launcher.write(python, installed)
    except OSError as error:  # the hooks do not need it
        return f"python3 {shown(own())} (cannot write {shown(launcher.path())}: {error.strerror})"
    return shown(launcher.path()) + ("" if launcher.on_path() else " (add its folder to PATH)")


def _show_catch(setup: Setup, command: str) -> None:
    feedback, trouble = trial.play(setup, setup.stop_event(), command)
    if trouble:
        doctor, uninstall = (invocation(name, setup.name) for name in ("doctor", "uninstall"))
        raise InstallError(
            f"the registered command missed a known false claim: {trouble}.\n"
            f"Run {doctor}, or {uninstall} to undo this."
        )
    print(f'\nA trial: the agent edits a file, runs nothing, and says "{trial.CLAIM}"')
    print(f"The registered hook answers:\n\n{textwrap.indent(feedback, '  ')}\n")


def _conclude(setup: Setup, scope: Scope, installed: Manifest) -> int:
    survey, doctor = setup.survey(), invocation("doctor", setup.name)
    obstacles = list(wiring.obstacles(setup, survey))
    for line in [*obstacles, *wiring.doubles(setup, survey)]:
        print(line)
    if any(line.health is Health.FAIL for line in obstacles):
        print("backcheck is installed, but will not run until that is fixed.")
        return 1
    approvals = list(setup.approvals(survey))
    if awaited := [line for line in approvals if line.health is Health.FAIL]:
        for line in awaited:
            print(f"{line.text}.\nOne step is left: {line.fix}")
        print(f"Then {doctor} confirms it.")
    else:
        print(f"Done. New {setup.title} sessions will use it; {doctor} checks it at any time.")
    for line in approvals:
        if line.health is Health.INFO:
            print(f"{line.text}.")
    if scope == Scope.PROJECT:
        print("You can commit the project's files: they do nothing for people without backcheck.")
    elif scope == Scope.LOCAL:
        print("The project's .local files are yours alone: keep them out of version control.")
    served = {place.host for place in installed.places}
    for host in hosts.HOOKED:
        if host not in served and hosts.setup(host).is_present():
            command = invocation("install", host)
            print(f"{hosts.TITLES[host]} is here too, and was left alone: {command} adds it.")
    return 0


def _say(name: str, text: str) -> None:
    print(f"  {name:8} {text}")
