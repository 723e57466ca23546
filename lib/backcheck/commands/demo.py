"""Watch each check catch something in a short bundled session."""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from backcheck.commands import player, story
from backcheck.hosts.claude.stand_in import StandIn
from backcheck.install import source
from backcheck.report.terminal import DIM, Terminal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save",
        type=os.path.expanduser,
        metavar="FILE",
        help="keep the session's transcript in a new file, to try audit and stats on",
    )


def run(arguments: argparse.Namespace) -> int:
    terminal = Terminal()
    terminal.paragraph(
        "The agent is scripted. What backcheck says comes from the real hooks.", "", DIM
    )
    terminal.line()
    with tempfile.TemporaryDirectory(prefix="backcheck-demo-") as scratch:
        host = StandIn(source.hooks_folder(), Path(scratch), story.PROJECT)
        try:
            amiss = [scene for scene in story.SCENES if not player.play(scene, host, terminal)]
        except subprocess.SubprocessError as error:
            terminal.warn("demo", f"a hook script did not run; reinstall backcheck. {error}")
            return 1
        transcript = host.transcript.read_bytes()
    for scene in amiss:
        terminal.warn("demo", f'the hooks did not answer as they should in "{scene.title}"')
    if arguments.save and not _save(transcript, arguments.save, terminal):
        return 2
    terminal.line("To see what it finds in your own sessions: backcheck audit")
    return int(bool(amiss))


def _save(transcript: bytes, path: str, terminal: Terminal) -> bool:
    try:
        with open(path, "xb") as file:
            file.write(transcript)
    except OSError as error:
        terminal.warn(path, f"not saved: {error.strerror}")
        return False
    terminal.line(f"Saved the transcript as {path}")
    return True
