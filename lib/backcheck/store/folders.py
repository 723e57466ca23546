"""Where backcheck keeps things: one folder, whichever agents it serves."""

from __future__ import annotations

import os
import sys


def config_folder() -> str:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join("~", ".claude")
    return os.path.abspath(os.path.expanduser(chosen))


def own_path(*names: str) -> str:
    """A path in backcheck's folder, which is the same for every way of installing."""
    return os.path.join(config_folder(), "backcheck", *names)


def with_tilde(path: str) -> str:
    """A path as the user would write it."""
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path


def project_config(project: str) -> str:
    return os.path.join(project, ".claude", "backcheck.json")


def cache_bytecode() -> None:
    """Code in a read-only folder would be compiled at every event, so cache it in ours."""
    cache = os.path.join(os.path.dirname(__file__), "__pycache__")
    if os.access(cache if os.path.isdir(cache) else os.path.dirname(cache), os.W_OK):
        return
    try:
        os.makedirs(own_path(), mode=0o700, exist_ok=True)
    except OSError:
        return
    sys.pycache_prefix = own_path("cache")


def restart_in_utf8() -> None:
    """Agents give paths in UTF-8 whatever the locale. Call this before stdin is read."""
    if sys.getfilesystemencoding() != "utf-8":
        flags = ["-I", "-S"] if sys.flags.isolated else []
        os.execv(sys.executable, [sys.executable, *flags, "-X", "utf8", *sys.argv])


def may_hold_signal(payload: bytes) -> bool:
    """Could a signal be waiting for the session that this names? Parsing it would cost more."""
    try:
        names = [name[:-5] for name in os.listdir(own_path("signals")) if name.endswith(".json")]
    except OSError:
        return False
    # Only a plain id is its own file's name.
    return any("_" in name or len(name) == 64 or os.fsencode(name) in payload for name in names)


def signal_path(session: str, ending: str = "json") -> str:
    """Any session id gives a plain file name, and different ids give different names."""
    name = "".join(
        c if c in "abcdefghijklmnopqrstuvwxyz0123456789-" else f"_{ord(c):x}_" for c in session
    )
    if len(name) > 120:
        import hashlib

        name = hashlib.sha256(name.encode()).hexdigest()
    return own_path("signals", f"{name}.{ending}")
