"""The hooks' entry point and its one guard: whatever goes wrong, the turn goes on.

It stays small, since in a read-only folder it is compiled afresh at every event.
"""

import gc
import os
import sys

from backcheck.store import folders

_OLDEST_PYTHON = 0x03090000


def main(moment: str) -> None:
    """Serve one event. `moment` is "stop", "prompt" or "call"; other events are ignored."""
    if sys.hexversion < _OLDEST_PYTHON:
        sys.exit(1)  # with stdin unread, so that the registered command can try the next Python
    gc.disable()  # all that a hook builds is needed until it ends
    try:
        folders.restart_in_utf8()
        folders.cache_bytecode()
        from backcheck.core import limits

        raw = sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1)
        is_off = os.environ.get("BACKCHECK", "").strip().lower() == "off"
        # Gemini runs no hook before a call, so its prompt is the last chance to look at the tree.
        is_idle = moment == "prompt" and b'"BeforeAgent"' not in raw
        if is_off or (is_idle and not folders.may_hold_signal(raw)):
            return
        from backcheck.hook import dispatch

        if reply := dispatch.respond(moment, raw):
            os.write(1, reply.encode("ascii") + b"\n")
    except Exception as error:
        from backcheck.store import log

        log.fault(moment, error)
