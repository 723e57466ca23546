"""From a payload to a reply: finds the host that sent it, and the hook that serves it."""

from __future__ import annotations

import sys

from backcheck import hosts
from backcheck.core import limits, load
from backcheck.core.enums import Moment
from backcheck.hosts.event import Event
from backcheck.store import log


def respond(moment: str, raw: bytes) -> str:
    if len(raw) > limits.PAYLOAD_BYTES:
        log.cannot_tell("payload-limit")
        return ""
    host = hosts.serving(_host_flag(), raw)
    event = host.event(raw, Moment(moment)) if host else None
    if host is None or event is None or _is_idle(event):
        return ""
    verdict = load(f"backcheck.hook.{event.moment}").respond(host, event)
    return host.reply(event, verdict) if verdict else ""


def _host_flag() -> str | None:
    """The value of `--host`. argparse is slow to load, and its exit status would block."""
    words = [part for word in sys.argv[1:] for part in word.split("=", 1)]
    return next((value for flag, value in zip(words, words[1:]) if flag == "--host"), None)


def _is_idle(event: Event) -> bool:
    """Is it plain that there is nothing to do, before any more is loaded?"""
    if event.moment == Moment.PROMPT:
        return not event.from_human
    return event.moment == Moment.CALL and not event.calls
