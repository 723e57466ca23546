"""From stdin to a reply, inside one guard: whatever goes wrong, the turn goes on."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from backcheck import hosts
from backcheck.core import limits
from backcheck.core.enums import Moment
from backcheck.hosts.event import Event
from backcheck.store import folders, log


def serve(moment: str) -> None:
    try:
        raw = sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1)
        if os.environ.get("BACKCHECK", "").strip().lower() == "off":
            return
        if len(raw) > limits.PAYLOAD_BYTES:
            log.cannot_tell("payload-limit")
        elif reply := _respond(Moment(moment), raw):
            os.write(1, reply.encode("ascii") + b"\n")
    except Exception as error:
        log.fault(moment, error)


def _respond(moment: Moment, raw: bytes) -> str:
    host = hosts.serving(_host_flag(), raw)
    event = host.event(raw, moment) if host else None
    if host is None or event is None or _is_idle(event):
        return ""
    verdict = import_module(f"backcheck.hook.{event.moment}").respond(host, event)
    return host.reply(event, verdict) if verdict else ""


def _host_flag() -> str | None:
    """The value of `--host`. argparse is slow to load, and its exit status would block."""
    words = [part for word in sys.argv[1:] for part in word.split("=", 1)]
    return next((value for flag, value in zip(words, words[1:]) if flag == "--host"), None)


def _is_idle(event: Event) -> bool:
    """Is it plain that there is nothing to do, before any more is loaded?"""
    if event.moment == Moment.PROMPT:
        return not (event.from_human and os.path.lexists(folders.signal_path(event.session)))
    return event.moment == Moment.CALL and not event.calls
