"""The hooks' entry point. It stays small, since it may be compiled afresh at every event."""

import os
import sys

_OLDEST_PYTHON = 0x03090000


def main(moment: str) -> None:
    """Serve one event. `moment` is "stop", "prompt" or "call"; other events are ignored."""
    if sys.hexversion < _OLDEST_PYTHON:
        sys.exit(1)  # with stdin unread, so that the registered command can try the next Python
    folder = os.path.dirname(__file__)
    cache = os.path.join(folder, "__pycache__")
    if not os.access(cache if os.path.isdir(cache) else folder, os.W_OK):
        from backcheck.store import folders

        folders.cache_bytecode()
    from backcheck.hook import guard

    guard.serve(moment)
