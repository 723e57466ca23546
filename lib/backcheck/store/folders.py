"""Where backcheck keeps things: one folder, whichever agents it serves."""

from __future__ import annotations

import os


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
