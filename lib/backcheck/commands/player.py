"""Plays the scenes, and shows each event with the hooks' reply to it."""

from __future__ import annotations

from backcheck.commands.story import Ask, Edit, Event, Run, Scene
from backcheck.core.model import PREFIX
from backcheck.hosts.claude.stand_in import StandIn
from backcheck.report.terminal import BOLD, CHECK_COLOURS, DIM, GREEN, Terminal

_MARGIN = 13


def play(scene: Scene, host: StandIn, terminal: Terminal) -> bool:
    """True if the hooks spoke as often as the scene calls for."""
    colour = CHECK_COLOURS.get(scene.check, GREEN)
    terminal.line((scene.check or "no finding", f"{BOLD};{colour}"), (f": {scene.title}", BOLD))
    spoken = 0
    for event in scene.events:
        if feedback := _perform(event, host, terminal):
            spoken += 1
            _say(terminal, "backcheck", feedback.removeprefix(PREFIX), colour)
    terminal.line()
    return spoken == (1 if scene.check else 0)


def _perform(event: Event, host: StandIn, terminal: Terminal) -> str:
    if isinstance(event, Ask):
        _say(terminal, "you", event.text)
        return host.prompt(event.text)
    if isinstance(event, Run):
        _say(terminal, "", f"$ {event.command}  ->  {event.output}", DIM)
        return host.shell(event.command, event.output, event.exit_code)
    if isinstance(event, Edit):
        _say(terminal, "", f"edits {event.path}", DIM)
        return host.edit(event.path, event.old, event.new)
    _say(terminal, "agent", event.text)
    return host.answer(event.text)


def _say(terminal: Terminal, speaker: str, text: str, style: str = "") -> None:
    for number, line in enumerate(text.split("\n")):
        lead = f"  {'' if number else speaker}".ljust(_MARGIN)
        terminal.paragraph(line, (lead, style or DIM), style)
