"""Remove what `install` added, and nothing else."""

from __future__ import annotations

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from backcheck.hosts.claude import scopes
from backcheck.hosts.claude.registrations import Setup
from backcheck.install import edits, exit_status, launcher, manifest, own, release, shown
from backcheck.store import config, log


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scope", choices=scopes.SCOPES, help="only this scope (default: all that you installed)"
    )
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def run(arguments: argparse.Namespace) -> int:
    return exit_status(partial(_run, arguments))


def _run(arguments: argparse.Namespace) -> int:
    installed = manifest.load()
    user = scopes.Place(scopes.USER)
    places = [scopes.here(arguments.scope)] if arguments.scope else [user, *installed.places]
    additions = list(_additions(places, installed, asked=bool(arguments.scope)))
    # Whatever can refuse does so before anything is removed.
    plans = [edits.plan_removing(addition, installed) for addition in additions]
    installed.places = [place for place in installed.places if place not in places]
    in_use = installed.places or (user not in places and _registered(user, installed))
    belongings = [] if in_use else _belongings()
    removed = [_described(edit) for edit in plans if edit.changes]
    removed += [shown(path) for path in belongings if path.parent != own()]
    if any(path.parent == own() for path in belongings):
        removed.append(f"our files in {shown(own())}")
    if not arguments.dry_run:
        for addition in additions:
            edits.remove(addition, installed)
        _clear(belongings, installed)
    _report(removed, dry_run=arguments.dry_run, in_use=bool(in_use))
    return 0


def _additions(
    places: list[scopes.Place], installed: manifest.Record, *, asked: bool
) -> Iterator[edits.Addition]:
    for place in dict.fromkeys(places):
        for addition in (edits.hooks_in(place.settings), *map(edits.rule_in, place.instructions)):
            # What a teammate committed is theirs, unless we are asked for that very scope.
            if asked or place.scope != scopes.PROJECT or str(addition.path) in installed.originals:
                yield addition


def _registered(place: scopes.Place, installed: manifest.Record) -> bool:
    return edits.plan_removing(edits.hooks_in(place.settings), installed).changes


def _belongings() -> list[Path]:
    """The record goes last, so that a killed uninstall can be run again."""
    code = [] if release.is_checkout() else ["hooks", "releases", "__main__.py", "__pycache__"]
    state = ["signals", log.path(), log.path() + ".old", edits.BACKUPS, manifest.NAME]
    return [*launcher.written(), *(own(name) for name in code + state if own(name).exists())]


def _clear(belongings: list[Path], installed: manifest.Record) -> None:
    for path in (launcher.path(), own("__main__.py"), own(manifest.NAME)):
        edits.sweep_drafts(path)
    for path in belongings:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    if own(manifest.NAME).exists():
        installed.save()
    for folder in sorted([str(own()), *installed.folders], key=len, reverse=True):
        with suppress(OSError):  # it holds something of the user's
            os.rmdir(folder)


def _described(edit: edits.Edit) -> str:
    if edit.after is None:
        return f"{shown(edit.path)}, which held nothing else"
    return f"our {'hooks' if edit.path.suffix == '.json' else 'rule'} in {shown(edit.path)}"


def _report(removed: list[str], *, dry_run: bool, in_use: bool) -> None:
    if removed:
        print("Uninstalling would remove" if dry_run else "Removed", *removed, sep="\n  ")
    else:
        print("There is nothing to remove.")
    if in_use:
        print(f"Kept the code in {shown(own())}, which another scope uses.")
    elif os.path.lexists(config.user_path()):
        print(f"Kept your {shown(config.user_path())}.")
    for plugin in Setup().installed_plugins():
        print(f"The plugin is separate: `claude plugin uninstall {plugin.plugin}` removes it.")
    if dry_run:
        print("This was a dry run: nothing was changed.")
