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
from backcheck.hosts.setups.terms import Diagnosis, Health, shown
from backcheck.install import (
    InstallError,
    add_host_option,
    explaining_failure,
    invocation,
    manifest,
)
from backcheck.install.diagnosis import configuration, faults, wiring
from backcheck.install.manifest import Manifest


def configure(parser: argparse.ArgumentParser) -> None:
    add_host_option(parser)
    parser.add_argument(
        "--plugin-dir", type=Path, metavar="DIR", help="the folder you give to claude --plugin-dir"
    )


@explaining_failure
def run(arguments: argparse.Namespace) -> int:
    if arguments.plugin_dir and arguments.host != hosts.DEFAULT:
        raise InstallError(f"--plugin-dir is only for {hosts.TITLES[hosts.DEFAULT]}.")
    installed = manifest.load()
    sections = {
        "Interpreter": _interpreter(arguments.host, installed),
        "Hooks": _hooks(arguments.host, installed, arguments.plugin_dir),
        "Settings in force": configuration.in_force(),
        "Log": faults.recent(),
    }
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
    for other in dict.fromkeys(place.host for place in installed.places if place.host != host):
        text = f"{invocation('doctor', other)} checks the install for {hosts.TITLES[other]}"
        yield Diagnosis(Health.INFO, text)
