"""The Claude Code on this machine: its version, and the shell that it runs hooks in."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path


def version() -> tuple[int, ...]:
    """Empty if there is no `claude` on PATH, or it does not say."""
    program = shutil.which("claude")
    if not program:
        return ()
    try:
        said = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=15
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ()
    found = re.search(rb"(\d+)\.(\d+)\.(\d+) \(Claude Code\)", said)
    return tuple(map(int, found.groups())) if found else ()


def shell() -> list[str]:
    """The words that come before a hook's command."""
    if os.name != "nt":
        return ["/bin/sh", "-c"]
    # The bash on PATH may be WSL's, so look beside git.
    git = shutil.which("git")
    beside = [str(folder / "bin" / "bash.exe") for folder in Path(git).parents] if git else []
    for bash in (os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *beside):
        if os.path.isfile(bash):
            return [bash, "-c"]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command"]
