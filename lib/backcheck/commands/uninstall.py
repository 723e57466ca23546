"""Remove what `install` added, and nothing else."""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from backcheck import hosts
from backcheck.hosts.setups.terms import Scope, shown
from backcheck.install import (
    DRY_RUN,
    add_place_options,
    edits,
    explaining_failure,
    invocation,
    launcher,
    manifest,
    own,
    release,
)
from backcheck.install.manifest import Manifest, Place
from backcheck.store import config, log

_CODE = ("hooks", "releases", "__main__.py", "__pycache__")
_STATE = ("signals", "said", "cache", edits.BACKUPS)


def configure(parser: argparse.ArgumentParser) -> None:
    add_place_options(parser, "only this scope (default: all that you installed for this agent)")


@explaining_failure
def run(arguments: argparse.Namespace) -> int:
    host, asked = arguments.host, arguments.scope and Scope(arguments.scope)
    with manifest.held() as installed:
        known = _known_places(installed)
        places = [p for p in known if p.host == host and asked in (None, p.scope)]
        if asked != Scope.USER:
            user = manifest.here(host, Scope.USER)
            places = [manifest.here(host, asked)] if asked else [user, *places]
        remaining = [place for place in known if place not in places]
        additions = list(_additions(places, remaining, installed, asked=bool(asked)))
        # Whatever can refuse does so before anything is removed.
        plans = [(addition, edits.plan_removing(addition, installed)) for addition in additions]
        belongings = [] if remaining else _belongings()
        removed = [_described(addition, plan) for addition, plan in plans if plan.changes]
        removed += [shown(path) for path in belongings if path.parent != own()]
        if any(path.parent == own() for path in belongings):
            removed.append(f"our files in {shown(own())}")
        remarks = list(_remarks(host, places, remaining, plans))
        if not arguments.dry_run:
            for addition in additions:
                edits.remove(addition, installed)
            installed.places = [place for place in installed.places if place not in places]
            _clear(belongings, installed)
    if removed:
        print("Uninstalling would remove" if arguments.dry_run else "Removed", *removed, sep="\n  ")
    else:
        print("There is nothing to remove.")
    for remark in remarks + [DRY_RUN] * arguments.dry_run:
        print(remark)
    return 0


def _known_places(installed: Manifest) -> list[Place]:
    """Those on record, and the user's own that can be seen from here."""
    setups = map(hosts.setup, hosts.HOOKED)
    seen = [manifest.here(s.name, scope) for s in setups for scope in s.scopes]
    personal = [place for place in seen if place.scope != Scope.PROJECT and place.is_registered]
    return list(dict.fromkeys([*installed.places, *personal]))


def _additions(
    places: list[Place], remaining: list[Place], installed: Manifest, *, asked: bool
) -> Iterator[edits.Addition]:
    # A rule stays in a file that a remaining agent reads too.
    seen = {os.path.realpath(path) for place in remaining for path in place.files.rule_files}
    for place in places:
        settings, rule_files = place.files
        # The agent may since have been told to read another file.
        earlier = [path for path in map(Path, installed.originals) if path.suffix == ".md"]
        rule_files += [path for path in earlier if path.parent == Path(place.folder)]
        hooks = edits.hooks_in(settings, hosts.setup(place.host))
        for addition in (hooks, *map(edits.rule_in, rule_files)):
            # What a teammate committed is theirs, unless we are asked for that very scope.
            is_mine = asked or place.scope != Scope.PROJECT or installed.key_of(addition.path)
            if is_mine and os.path.realpath(addition.path) not in seen:
                seen.add(os.path.realpath(addition.path))
                yield addition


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


def _remarks(
    host: str,
    places: list[Place],
    remaining: list[Place],
    plans: list[tuple[edits.Addition, edits.Rewrite]],
) -> Iterator[str]:
    """What stays, and how to remove that too."""
    program = "backcheck" if remaining or launcher.rival() else "python3 CLONE/lib/backcheck"
    for place in places:
        if place.scope != Scope.USER and not os.path.isdir(place.folder):
            command = invocation("uninstall", host, place.scope, program)
            yield f"{shown(place.folder)} is gone. If it has moved, run {command} there."
    cleared = [plan.path for _, plan in plans]
    for found in hosts.setup(host).survey().registrations:
        if found.plugin:
            yield f"The plugin is separate: {found.removal} removes it."
        elif found.scope == Scope.PROJECT and found.path not in cleared:
            command = invocation("uninstall", host, found.scope, program)
            yield f"Kept the project's hooks in {shown(found.path)}: {command} removes them."
    others = dict.fromkeys(place.host for place in remaining)
    for other in others:
        user = "another scope" if other == host else hosts.TITLES[other]
        yield f"Kept the code for {user}: {invocation('uninstall', other)} removes that too."
    if not others and os.path.lexists(config.user_path()):
        yield f"Kept your {shown(config.user_path())}."
