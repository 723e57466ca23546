"""From stdin to a reply, inside one guard: whatever goes wrong, the turn goes on."""

from __future__ import annotations

import os
import sys

from backcheck.core import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.claude.payloads import Payload

_OLDEST_PYTHON = 0x03090000


def main(moment: str) -> None:
    """Serve one event. `moment` is "stop", "prompt" or "call"; other events are ignored."""
    if sys.hexversion < _OLDEST_PYTHON:
        sys.exit(1)  # with stdin unread, so that the registered command can try the next Python
    try:
        raw = sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1)
        if os.environ.get("BACKCHECK", "").strip().lower() == "off":
            return
        if reply := _respond(moment, raw):
            os.write(1, reply.encode("ascii") + b"\n")
    except Exception as error:
        from backcheck.store import log

        log.fault(moment, error)


def _respond(moment: str, raw: bytes) -> str:
    from backcheck.hosts.claude.payloads import Payload

    if len(raw) > limits.PAYLOAD_BYTES:
        from backcheck.store import log

        log.cannot_tell("payload-limit")
        return ""
    payload = Payload(raw)
    return _handle(payload) if payload.moment == moment else ""


def _handle(payload: Payload) -> str:
    if payload.moment == "stop":
        from backcheck.hook.stop import on_stop

        return on_stop(payload)
    if payload.moment == "call":
        from backcheck.hook.call import on_call

        return on_call(payload)
    from backcheck.hook.prompt import on_prompt

    return on_prompt(payload)
