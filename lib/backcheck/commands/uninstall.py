"""Remove what `install` added, and nothing else."""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from backcheck import hosts
from backcheck.core import limits
from backcheck.core.quoting import code
from backcheck.hosts.setups import editing
from backcheck.hosts.setups.survey import Survey
from backcheck.hosts.setups.terms import Scope, shown
from backcheck.install import (
    DRY_RUN,
    add_place_options,
    ask_git,
    edits,
    explaining_failure,
    invocation,
    launcher,
    manifest,
    own,
    release,
)
from backcheck.install.manifest import Manifest, Place
from backcheck.store import config, files, log

_CODE = ("hooks", "releases", "__main__.py", "__pycache__")
_STATE = ("signals", "results", "said", "cache", edits.BACKUPS)


def configure(parser: argparse.ArgumentParser) -> None:
    add_place_options(parser, "only this scope (default: all that you installed for this agent)")


@explaining_failure
def run(arguments: argparse.Namespace) -> int:
    host, asked = arguments.host, arguments.scope and Scope(arguments.scope)
    with manifest.held() as installed:
        known = _known_places(installed)
        places = _chosen(known, host, asked)
        remaining = [place for place in known if place not in places]
        found = dict(_additions(places, remaining, installed))
        teams = [] if asked else [a for a, place in found.items() if _is_teams(a, place, installed)]
        additions = [addition for addition in found if addition not in teams]
        # Whatever can refuse does so before anything is removed.
        plans = [(addition, edits.plan_removing(addition, installed)) for addition in additions]
        belongings = [] if remaining else _belongings()
        removed = _listed(plans, belongings)
        remarks = [
            *_users_hooks(host, plans),
            *_kept(host, places, remaining, teams, [plan.path for _, plan in plans]),
            *(_callers() if belongings and not launcher.rival() else ()),
        ]
        if not arguments.dry_run:
            for addition in additions:
                edits.remove(addition, installed)
            installed.places = [place for place in installed.places if place not in places]
            _clear(belongings, installed)
    if removed:
        print("Uninstalling would remove" if arguments.dry_run else "Removed", *removed, sep="\n  ")
    else:
        print("There is nothing to remove.")
    for remark in remarks:
        print(remark)
    if arguments.dry_run:
        print(DRY_RUN)
    return 0


def _known_places(installed: Manifest) -> list[Place]:
    """Those on record, and the user's own that can be seen from here."""
    setups = map(hosts.setup, hosts.HOOKED)
    seen = [manifest.here(s.name, scope) for s in setups for scope in s.scopes]
    personal = [place for place in seen if place.scope != Scope.PROJECT and place.is_registered]
    return list(dict.fromkeys([*installed.places, *personal]))


def _chosen(known: list[Place], host: str, asked: Scope | None) -> list[Place]:
    """A project's scope means the project that we are in, and no scope means every place."""
    if asked and asked != Scope.USER:
        return [manifest.here(host, asked)]
    places = [place for place in known if place.host == host and asked in (None, place.scope)]
    return places if asked else [manifest.here(host, Scope.USER), *places]


def _listed(plans: list[tuple[edits.Addition, edits.Rewrite]], belongings: list[Path]) -> list[str]:
    removed = [_described(addition, plan) for addition, plan in plans if plan.changes]
    outside = [shown(path) for path in belongings if path.parent != own()]
    inside = [f"our files in {shown(own())}"] if len(outside) < len(belongings) else []
    return removed + outside + inside


def _additions(
    places: list[Place], remaining: list[Place], installed: Manifest
) -> Iterator[tuple[edits.Addition, Place]]:
    # A rule stays in a file that a remaining agent reads too.
    seen = {os.path.realpath(path) for place in remaining for path in place.files.rule_files}
    for place in places:
        settings, rule_files = place.files
        # The agent may since have been told to read another file.
        earlier = [path for path in map(Path, installed.originals) if path.suffix == ".md"]
        rule_files += [path for path in earlier if path.parent == Path(place.folder)]
        hooks = edits.hooks_in(settings, hosts.setup(place.host))
        for addition in (hooks, *map(edits.rule_in, rule_files)):
            if os.path.realpath(addition.path) not in seen:
                seen.add(os.path.realpath(addition.path))
                yield addition, place


def _is_teams(addition: edits.Addition, place: Place, installed: Manifest) -> bool:
    """Did a teammate add this to the project, or has it been committed since?"""
    if place.scope != Scope.PROJECT or not edits.is_there(addition):
        return False
    return not installed.key_of(addition.path) or edits.is_committed(addition)


def _belongings() -> list[Path]:
    """The manifest goes last, so that a killed uninstall can be run again."""
    code = () if release.is_checkout() else _CODE
    names = (*code, *_STATE, log.path(), log.path() + ".old", manifest.NAME)
    return [*launcher.written(), *(own(name) for name in names if own(name).exists())]


def _clear(belongings: list[Path], installed: Manifest) -> None:
    for path in (launcher.path(), own("__main__.py"), own(manifest.NAME)):
        edits.sweep_drafts(path)
    for path in belongings:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    for folder in sorted([str(own()), *installed.folders], key=len, reverse=True):
        with suppress(OSError):  # it holds something of the user's
            os.rmdir(folder)
    if own(manifest.NAME).exists():
        installed.folders = list(filter(os.path.exists, installed.folders))
        installed.save()


def _described(addition: edits.Addition, plan: edits.Rewrite) -> str:
    if plan.after is None:
        return f"{shown(plan.path)}, which held nothing else"
    return f"our {addition.name} in {shown(plan.path)}"


def _users_hooks(host: str, plans: list[tuple[edits.Addition, edits.Rewrite]]) -> Iterator[str]:
    """What the user has to do for hooks of their own that stand beside ours."""
    setup = hosts.setup(host)
    for plan in (plan for addition, plan in plans if addition.name == "hooks"):
        yield from edits.lost_trust(setup, plan)
        for entry in editing.joined(Survey(setup.dialect, []).read(plan.path)):
            yield (
                f"Kept {code(entry.command)} in {shown(plan.path)}, since you changed it. "
                "Take backcheck out of it by hand."
            )


def _callers() -> Iterator[str]:
    """What the manual has users add by hand, and will fail once the command is gone."""
    for command, path in hosts.setup(hosts.DEFAULT).survey().values("statusLine", "command"):
        if "backcheck" in str(command):
            yield f'The status line in {shown(path)} runs backcheck: remove "statusLine" by hand.'
    found = ask_git(Path.cwd(), "rev-parse", "--git-path", "hooks/pre-push")
    hook = os.path.abspath(os.fsdecode(found.strip()))
    with suppress(OSError):
        if b"backcheck" in files.read_whole(hook, limits.SETTINGS_BYTES):
            yield f"{shown(hook)} runs backcheck: take that out by hand, or pushes will fail."


def _kept(
    host: str,
    places: list[Place],
    remaining: list[Place],
    teams: list[edits.Addition],
    cleared: list[Path],
) -> Iterator[str]:
    """What stays, and how to remove that too."""
    program = "backcheck" if remaining or launcher.rival() else "python3 CLONE/lib/backcheck"
    for place in places:
        if place.scope != Scope.USER and not os.path.isdir(place.folder):
            command = invocation("uninstall", host, place.scope, program)
            yield f"{shown(place.folder)} is gone. If it has moved, run {command} there."
    shared = [addition.path for addition in teams]
    for found in hosts.setup(host).survey().registrations:
        if found.plugin:
            yield f"The plugin is separate: {found.removal} removes it."
        elif found.scope == Scope.PROJECT and found.path not in cleared:
            shared.append(found.path)
    for path in dict.fromkeys(shared):
        command = invocation("uninstall", host, Scope.PROJECT, program)
        yield f"Kept the project's {shown(path)}: {command}, run there, takes our part out."
    others = dict.fromkeys(place.host for place in remaining)
    for other in others:
        user = "another scope" if other == host else hosts.TITLES[other]
        yield f"Kept the code for {user}: {invocation('uninstall', other)} removes that too."
    if not others and os.path.lexists(config.user_path()):
        yield f"Kept your {shown(config.user_path())}."
