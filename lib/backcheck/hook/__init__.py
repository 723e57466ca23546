"""From stdin to a reply, inside one guard: whatever goes wrong, the turn goes on."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from backcheck import hosts
from backcheck.core import limits
from backcheck.core.enums import Moment

_OLDEST_PYTHON = 0x03090000


def main(moment: str) -> None:
    """Serve one event. `moment` is "stop", "prompt" or "call"; other events are ignored."""
    if sys.hexversion < _OLDEST_PYTHON:
        sys.exit(1)  # with stdin unread, so that the registered command can try the next Python
    try:
        raw = sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1)
        if os.environ.get("BACKCHECK", "").strip().lower() == "off":
            return
        if reply := _respond(Moment(moment), raw):
            os.write(1, reply.encode("ascii") + b"\n")
    except Exception as error:
        from backcheck.store import log

        log.fault(moment, error)


def _respond(moment: Moment, raw: bytes) -> str:
    if len(raw) > limits.PAYLOAD_BYTES:
        from backcheck.store import log

        log.cannot_tell("payload-limit")
        return ""
    host = hosts.live(hosts.DEFAULT)
    event = host.event(raw, moment)
    if event is None or (moment == Moment.CALL and not event.calls):
        return ""
    verdict = import_module(f"backcheck.hook.{moment}").respond(host, event)
    return host.reply(event, verdict) if verdict else ""
