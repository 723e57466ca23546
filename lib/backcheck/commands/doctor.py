"""Prove that the hooks work, or say what to fix."""

from __future__ import annotations

import argparse
import os
import platform
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from backcheck import __version__
from backcheck.hosts.claude import registrations, scopes
from backcheck.hosts.claude.registrations import Registration, Setup
from backcheck.install import exit_status, manifest, own, shown, source
from backcheck.install.diagnosis import Level, Line, configuration, faults, wiring


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin-dir", type=Path, metavar="DIR", help="the folder you give to claude --plugin-dir"
    )


def run(arguments: argparse.Namespace) -> int:
    return exit_status(partial(_run, arguments))


def _run(arguments: argparse.Namespace) -> int:
    installed = manifest.load()
    sections = {
        "Interpreter": _interpreter(installed),
        "Hooks": _hooks(installed, arguments.plugin_dir),
        "Settings in force": configuration.in_force(),
        "Log": faults.recent(),
    }
    print(f"backcheck {__version__}, in {shown(os.getcwd())}")
    levels: Counter[Level] = Counter()
    for title, lines in sections.items():
        print(f"\n{title}")
        for line in lines:
            print(line)
            levels[line.level] += 1
    if levels[Level.FAIL]:
        print("\nbackcheck needs fixing: see the lines marked FAIL.")
        return 1
    print("\nbackcheck works" + ("; see the warnings." if levels[Level.WARN] else "."))
    return 0


def _interpreter(installed: manifest.Record) -> Iterator[Line]:
    yield Line(Level.OK, f"Python {platform.python_version()}, at {shown(sys.executable)}")
    if not installed.python:
        return
    if not os.path.isfile(installed.python):
        text = f"the hooks were installed with {shown(installed.python)}, which is gone"
        yield Line(Level.WARN, text, "run `backcheck install`.")
    elif installed.python != sys.executable:
        yield Line(Level.INFO, f"the hooks run with {shown(installed.python)}")
    if installed.version != __version__:
        text = f"the hooks run backcheck {installed.version}, and this is {__version__}"
        yield Line(Level.WARN, text, "run `backcheck install` from the one that you want.")


def _hooks(installed: manifest.Record, plugin_dir: Path | None) -> Iterator[Line]:
    setup = Setup()
    found = [*setup.in_settings(), *_plugins(setup, plugin_dir)]
    # Nothing records --plugin-dir for certain, so our own folder counts only as a last resort.
    is_plugin = registrations.manifest(source.ROOT).is_file()
    if is_plugin and not _runs(found) and registrations.loaded_from_folder():
        yield Line(Level.INFO, "not installed: it runs only when you start claude --plugin-dir")
        found.append(setup.plugin_at(source.ROOT))
    yield from wiring.unreadable(setup)
    yield from wiring.switches(setup)
    if not _runs(found):
        fix = "run `backcheck install`, or enable the plugin."
        yield Line(Level.FAIL, "backcheck is not registered for this folder", fix)
    yield from wiring.doubles(found)
    for registration in found:
        yield from wiring.commands(registration, installed.python)


def _plugins(setup: Setup, plugin_dir: Path | None) -> list[Registration]:
    """A plugin given by --plugin-dir takes the place of an installed one."""
    if plugin_dir:
        return [setup.plugin_at(plugin_dir.resolve())]
    return list(setup.installed_plugins())


def _runs(found: list[Registration]) -> bool:
    """A project's entries run the user's own copy, if there is one."""
    return any(r.scope != scopes.PROJECT or own("hooks").is_dir() for r in found)
