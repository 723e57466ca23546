"""Prove that the hooks work, or say what to fix."""

from __future__ import annotations

import argparse
import os
import platform
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from backcheck import __version__, hosts
from backcheck.hosts.setups.terms import Diagnosis, Health, Scope, shown
from backcheck.install import (
    InstallError,
    diagnosis,
    explaining_failure,
    invocation,
    manifest,
    wiring,
)
from backcheck.install.manifest import Manifest


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        choices=hosts.HOOKED,
        help="the coding agent (default: each one for which backcheck is installed)",
    )
    parser.add_argument(
        "--plugin-dir", type=Path, metavar="DIR", help="the folder you give to claude --plugin-dir"
    )


@explaining_failure
def run(arguments: argparse.Namespace) -> int:
    if arguments.plugin_dir and arguments.host not in (None, hosts.DEFAULT):
        raise InstallError(f"--plugin-dir is only for {hosts.TITLES[hosts.DEFAULT]}.")
    installed = manifest.load()
    asked = hosts.DEFAULT if arguments.plugin_dir else arguments.host
    agents = [asked] if asked else _agents(installed)
    sections = {"Interpreter": _interpreter(agents[0], installed)}
    for host in agents:
        sections[f"Hooks in {hosts.TITLES[host]}"] = _hooks(host, installed, arguments.plugin_dir)
    sections["Settings in force"] = diagnosis.settings_in_force()
    sections["Log"] = diagnosis.recent_log()
    print(f"backcheck {__version__}, in {shown(os.getcwd())}")
    counts: Counter[Health] = Counter()
    for title, lines in sections.items():
        print(f"\n{title}")
        for line in lines:
            print(line)
            counts[line.health] += 1
    if counts[Health.FAIL]:
        print("\nbackcheck needs fixing: see the lines marked FAIL.")
        return 1
    print("\nbackcheck works" + ("; see the warnings." if counts[Health.WARN] else "."))
    return 0


def _agents(installed: Manifest) -> list[str]:
    """Those for which the user installed backcheck here; failing that, anywhere."""
    here = {p.host for p in installed.places if p.scope == Scope.USER or p.folder == os.getcwd()}
    for host in hosts.HOOKED:
        if any(found.scope != Scope.PROJECT for found in hosts.setup(host).survey().registrations):
            here.add(host)
    return sorted(here or {place.host for place in installed.places} or {hosts.DEFAULT})


def _interpreter(host: str, installed: Manifest) -> Iterator[Diagnosis]:
    yield Diagnosis(Health.OK, f"Python {platform.python_version()}, at {shown(sys.executable)}")
    if not installed.python:
        return
    if not os.path.isfile(installed.python):
        text = f"the hooks were installed with {shown(installed.python)}, which is gone"
        yield Diagnosis(Health.WARN, text, f"run {invocation('install', host)}.")
    elif installed.python != sys.executable:
        yield Diagnosis(Health.INFO, f"the hooks run with {shown(installed.python)}")
    if installed.version != __version__:
        text = f"the hooks run backcheck {installed.version}, and this is {__version__}"
        yield Diagnosis(
            Health.WARN, text, f"run {invocation('install', host)} from the one you want."
        )


def _hooks(host: str, installed: Manifest, plugin_dir: Path | None) -> Iterator[Diagnosis]:
    setup = hosts.setup(host)
    survey = setup.survey(plugin_dir)
    yield from wiring.unreadable(setup, survey)
    yield from wiring.obstacles(setup, survey)
    yield from setup.approvals(survey)
    if not wiring.active(survey):
        text = f"backcheck is not registered with {setup.title} for this folder"
        yield Diagnosis(Health.FAIL, text, f"run {invocation('install', host)}.")
    yield from wiring.doubles(setup, survey)
    for registration in survey.registrations:
        yield from wiring.tried(setup, registration, installed.python)
