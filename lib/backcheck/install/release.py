"""The installed copy of the code.

Each release has a folder of its own that never changes. Settings name only the small scripts in
hooks/, which are switched in one step, so a hook that is running never mixes two releases.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import time

from backcheck import __version__
from backcheck.hosts.claude import hook_commands
from backcheck.hosts.claude.hook_commands import quote
from backcheck.install import InstallError, own, source
from backcheck.store import files

GRACE_SECONDS = 600  # far longer than any hook that began before the switch can run

_HOOK = """\
# Written by `backcheck install`: runs this hook from the current release.
import os

folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
script = os.path.join(folder, "releases", {release!r}, "hooks", {script!r})
with open(script, "rb") as file:
    code = compile(file.read(), script, "exec")
exec(code, {{"__name__": "__main__", "__file__": script}})
"""

_MAIN = """\
# Written by `backcheck install`: `python3 THIS-FOLDER` is the `backcheck` command.
import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
sys.path[0] = os.path.join(folder, "releases", {release!r}, "lib")

from backcheck.cli import main

sys.exit(main())
"""

_SHARED = """\
# Written by `backcheck install`: runs the hook that a project's shared settings ask for,
# unless this user's own settings run it already.
grep -qsF "backcheck/hooks/$1" "${{CLAUDE_CONFIG_DIR:-$HOME/.claude}}/settings.json" \\
    "$CLAUDE_PROJECT_DIR/.claude/settings.local.json" && exit 0
script={folder}/$1
{python} -I -S "$script" || python3 -I -S "$script"
"""


def is_checkout() -> bool:
    """Was backcheck cloned into the very folder that it installs to?"""
    return own("lib", "backcheck").is_dir()


def copy(current: str, python: str) -> str:
    """Copy and compile the running code, unless the `current` release is the same. Name it."""
    contents = source.contents()
    name = current
    if not current or source.read_tree(own("releases", current)) != contents:
        name = f"{__version__}-{os.urandom(4).hex()}"
        for path, content in contents.items():
            target = own("releases", name, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    command = [python, "-I", "-S", "-m", "compileall", "-q", str(own("releases", name, "lib"))]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        raise InstallError("the code does not compile:\n" + done.stdout.decode(errors="replace"))
    return name


def switch(name: str, previous: str, python: str) -> None:
    """Point the scripts that settings and the launcher name at a release."""
    scripts = {f"hooks/{s}": _HOOK.format(release=name, script=s) for s in hook_commands.SCRIPTS}
    scripts["__main__.py"] = _MAIN.format(release=name)
    scripts[f"hooks/{hook_commands.SHARED_SCRIPT}"] = _SHARED.format(
        python=quote(python), folder=quote(str(own("hooks")))
    )
    own("hooks").mkdir(exist_ok=True)
    for path, text in scripts.items():
        files.write_atomic(str(own(path)), os.fsencode(text), 0o644, durable=True)
    # Python tells a stale cache by size and second, and both can be the same after an upgrade.
    shutil.rmtree(own("__pycache__"), ignore_errors=True)
    if previous and own("releases", previous).is_dir():
        os.utime(own("releases", previous))  # its grace starts now
    for folder in own("releases").iterdir():
        if folder.name != name and folder.stat().st_mtime < time.time() - GRACE_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
