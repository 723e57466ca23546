"""Replay past sessions, and report what the hooks would have said."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from backcheck import config, engine
from backcheck.claude.replay import Replay
from backcheck.model import Call, Finding, Reply, Step


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--json", action="store_true")


def run(arguments: argparse.Namespace) -> int:
    found = False
    for path in arguments.paths:
        for file in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
            for step, finding in _findings(str(file)):
                found = True
                place = {"file": str(file), "line": step.line, "uuid": step.uuid}
                print(json.dumps({**place, **finding.fields()}))
    return int(found)


def _findings(path: str) -> Iterator[tuple[Step, Finding]]:
    def on_fault(check: str, error: Exception) -> None:
        print(f"backcheck: {path}: {check} failed: {error!r}", file=sys.stderr)

    settings, replay = config.load(), Replay(path)
    for step, history in replay:
        findings = []
        if isinstance(step, Call):
            findings = engine.review_call(step, history, settings, on_fault)
        elif isinstance(step, Reply) and step.final:
            checks = engine.cued(step.text, settings, subagent=replay.subagent)
            findings = engine.review_reply(step.text, history, settings, checks, on_fault)
        for finding in findings:
            yield step, finding
