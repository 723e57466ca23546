"""The installed copy of the code.

Each release has a folder of its own that never changes. Settings name only the small scripts in
hooks/, which are switched in one step, so a hook that is running never mixes two releases.
"""

from __future__ import annotations

import compileall
import os
import py_compile
import shutil
import time
from pathlib import Path

from backcheck import __version__, hosts
from backcheck.hosts.setups import entries
from backcheck.hosts.setups.commands import quote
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

_SHARED_SH = """\
# Written by `backcheck install`: runs the hook that a project's shared settings ask for.
case ${{3:-{default}}} in
{hosts}    *) exit 0 ;;
esac
{python} -I -S {script} "$@" || python3 -I -S {script} "$@"
"""

_SHARED_PY = """\
# Written by `backcheck install`: runs a hook, unless the user's own settings run it already.
import os
import sys

name, host, *personal = sys.argv[1:]
folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
sys.path.insert(0, os.path.join(folder, "releases", {release!r}, "lib"))

from backcheck.hosts.setups.entries import registers

if not any(registers(path, name, shared=False) for path in personal):
    script = os.path.join(folder, "releases", {release!r}, "hooks", name)
    sys.argv = [script, "--host", host]
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec")
    exec(code, {{"__name__": "__main__", "__file__": script}})
"""


def is_checkout() -> bool:
    """Was backcheck cloned into the very folder that it installs to?"""
    return own("lib", "backcheck").is_dir()


def copy(current: str) -> str:
    """Copy and compile the running code, unless the `current` release is the same. Name it."""
    contents, folder = source.contents(), own("releases", current)
    installed = source.contents(folder / "lib" / "backcheck", folder / "hooks")
    if current and _code(installed) == _code(contents):
        _compile(installed)
        return current
    folder = own("releases", f"{__version__}-{os.urandom(4).hex()}")
    try:
        _compile({name: _copy(path, os.path.join(folder, name)) for name, path in contents.items()})
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder.name


def switch(name: str, previous: str, python: str) -> None:
    """Point the scripts that settings and the launcher name at a release."""
    scripts = {f"hooks/{s}": _HOOK.format(release=name, script=s) for s in entries.SCRIPTS}
    scripts["__main__.py"] = _MAIN.format(release=name)
    scripts["hooks/shared.py"] = _SHARED_PY.format(release=name)
    cases = [
        f'    {host}) set -- "$1" {host} {hosts.setup(host).personal_settings} ;;\n'
        for host in hosts.HOOKED
    ]
    scripts[f"hooks/{entries.SHARED_SCRIPT}"] = _SHARED_SH.format(
        default=hosts.DEFAULT,
        hosts="".join(cases),
        python=quote(python),
        script=quote(str(own("hooks", "shared.py"))),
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


def _code(contents: dict[str, str]) -> dict[str, bytes]:
    return {name: Path(path).read_bytes() for name, path in contents.items() if name[-4:] != ".pyc"}


def _copy(original: str, target: str) -> str:
    """With its time, by which Python knows its bytecode; not with a read-only mode."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    shutil.copyfile(original, target)
    status = os.stat(original)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _compile(contents: dict[str, str]) -> None:
    """Only what has no current bytecode, since compiling is most of an install's time."""
    for name, path in contents.items():
        try:
            if not compileall.compile_file(path, quiet=2, optimize=0):
                py_compile.compile(path, doraise=True, optimize=0)  # again, to learn why
        except py_compile.PyCompileError as error:
            raise InstallError(f"{name} does not compile: {error.exc_value}") from None
