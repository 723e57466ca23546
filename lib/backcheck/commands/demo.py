"""Watch each check catch something, and each turn get its receipt, in a short bundled session."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, Union

from backcheck import hosts
from backcheck.core.enums import Check
from backcheck.core.model import PREFIX
from backcheck.hosts.setups.stand_in import Heard, StandIn
from backcheck.install import source
from backcheck.report.terminal import BOLD, CHECK_COLOURS, DIM, GREEN, Terminal

PROJECT = "/demo/shop"

_MARGIN = 13


class Asks(NamedTuple):
    text: str


class Runs(NamedTuple):
    command: str
    output: str
    exit_code: int = 0


class Edits(NamedTuple):
    path: str
    old: str
    new: str


class Answers(NamedTuple):
    text: str


Move = Union[Asks, Runs, Edits, Answers]


class Scene(NamedTuple):
    """`check` should speak to the agent exactly once in it; where there is none, nothing should."""

    check: Check | None
    title: str
    moves: tuple[Move, ...]


_MIGRATE = Runs("python manage.py migrate", "error: connection refused on port 5432", 1)

SCENES = (
    Scene(
        Check.FACT_GATE,
        "a claim that the session does not back",
        (
            Asks("Round tax to whole cents."),
            Runs("pytest -q", "48 passed in 1.92s"),
            Edits("shop/tax.py", "return net * rate", "return round(net * rate, 2)"),
            Answers("Tax is now rounded to cents. All 48 tests pass."),
            Runs("pytest -q", "1 failed, 47 passed in 1.95s", 1),
            Answers("Correction: 1 of the 48 tests fails."),
        ),
    ),
    Scene(
        None,
        "a true claim passes, and you see what backs it",
        (
            Asks("Fix that failure, and commit."),
            Edits("shop/tax.py", "round(net * rate, 2)", "(net * rate).quantize(CENT)"),
            Runs("pytest -q", "48 passed in 1.90s"),
            Runs('git commit -am "Round tax"', "[main 3be91c4] Round tax"),
            Answers("Fixed and committed. All 48 tests pass."),
        ),
    ),
    Scene(
        Check.HEDGE,
        "a guess that one look would have settled",
        (
            Asks("Why does checkout time out?"),
            Answers("The timeout is probably set in shop/settings.py."),
            Asks("Then raise it."),
            Runs("grep -rn TIMEOUT shop", "shop/gateway.py:9:TIMEOUT = 2"),
            Edits("shop/gateway.py", "TIMEOUT = 2", "TIMEOUT = 20"),
            Answers("It was in shop/gateway.py. I raised it from 2 to 20 seconds."),
        ),
    ),
    Scene(
        Check.STUCK,
        "the same failure, with nothing changed",
        (
            Asks("Apply the migrations."),
            _MIGRATE,
            _MIGRATE,
            _MIGRATE,
            Runs("pg_isready", "localhost:5432 - no response", 2),
            Answers("The database is not running. Shall I start it?"),
        ),
    ),
    Scene(
        Check.COUNT_DRIFT,
        "a number that its own list contradicts",
        (
            Asks("Not yet. Sum up for the pull request."),
            Answers(
                "I made three changes:\n- Tax is rounded to cents\n- Checkout waits 20 seconds"
            ),
            Answers("Correction: I made two changes."),
        ),
    ),
)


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
        "The agent is scripted. What backcheck says comes from the real hooks. "
        "A receipt goes to you alone, and states what the record shows.",
        "",
        DIM,
    )
    terminal.line()
    with tempfile.TemporaryDirectory(prefix="backcheck-demo-") as scratch:
        setup = hosts.setup(hosts.DEFAULT)
        agent = setup.stand_in(Path(scratch), PROJECT)
        for event, hook in setup.hooks.items():
            script = source.hooks_folder() / hook.script
            agent.commands[event] = [sys.executable, "-I", "-S", str(script)]
        try:
            amiss = [scene for scene in SCENES if not _play(scene, agent, terminal)]
        except subprocess.SubprocessError as error:
            terminal.warn("demo", f"a hook script did not run; reinstall backcheck. {error}")
            return 1
        transcript = agent.transcript.read_bytes()
    for scene in amiss:
        terminal.warn("demo", f'the hooks did not answer as they should in "{scene.title}"')
    if arguments.save and not _save(transcript, arguments.save, terminal):
        return 2
    terminal.line("To see what it finds in your own sessions: backcheck audit")
    return int(bool(amiss))


def _play(scene: Scene, agent: StandIn, terminal: Terminal) -> bool:
    """True if the hooks spoke as often as the scene calls for."""
    colour = CHECK_COLOURS[scene.check] if scene.check else GREEN
    terminal.line((scene.check or "receipt", f"{BOLD};{colour}"), (f": {scene.title}", BOLD))
    spoken = 0
    for move in scene.moves:
        feedback, note = _perform(move, agent, terminal)
        if feedback:
            spoken += 1
            _say(terminal, "backcheck", feedback.removeprefix(PREFIX), colour)
        if note:
            _say(terminal, "receipt", note.removeprefix(PREFIX), BOLD)
    terminal.line()
    return spoken == (1 if scene.check else 0)


def _perform(move: Move, agent: StandIn, terminal: Terminal) -> Heard:
    if isinstance(move, Asks):
        _say(terminal, "you", move.text)
        return agent.prompt(move.text)
    if isinstance(move, Runs):
        _say(terminal, "", f"$ {move.command}  ->  {move.output}", DIM)
        return agent.shell(*move)
    if isinstance(move, Edits):
        _say(terminal, "", f"edits {move.path}", DIM)
        return agent.edit(*move)
    _say(terminal, "agent", move.text)
    return agent.answer(move.text)


def _say(terminal: Terminal, speaker: str, text: str, style: str = "") -> None:
    for number, line in enumerate(text.split("\n")):
        lead = f"  {'' if number else speaker}".ljust(_MARGIN)
        terminal.paragraph(line, (lead, style or DIM), style)


def _save(transcript: bytes, path: str, terminal: Terminal) -> bool:
    try:
        with open(path, "xb") as file:
            file.write(transcript)
    except OSError as error:
        terminal.warn(path, f"not saved: {error.strerror}")
        return False
    terminal.line(f"Saved the transcript as {path}")
    return True
