"""The `backcheck` command for people who did not install with pip."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from backcheck.hosts.setups.commands import WINDOWS, quote
from backcheck.install import own
from backcheck.install.manifest import Manifest
from backcheck.store import files

_MARK = "Written by backcheck install"


def path() -> Path:
    """Claude Code's own installer uses this folder on every platform."""
    return Path.home() / ".local" / "bin" / ("backcheck.cmd" if WINDOWS else "backcheck")


def rival() -> Path | None:
    """A `backcheck` that is not our launcher, such as pip's. Ours would replace or hide it."""
    found = [Path(name) for name in (shutil.which("backcheck"), path()) if name]
    return next((p for p in found if os.path.lexists(p) and not _holds(p, _MARK)), None)


def on_path() -> bool:
    return any(Path(folder) == path().parent for folder in os.get_exec_path())


def write(python: str, manifest: Manifest) -> None:
    manifest.make_folder(path().parent)
    for target, content in _scripts(python).items():
        if _holds(target, _MARK) or not os.path.lexists(target):
            files.write_atomic(str(target), content, 0o755)


def written() -> list[Path]:
    """The launchers that run this config folder's copy."""
    return [target for target in _scripts("") if _holds(target, _signature())]


def _scripts(python: str) -> dict[Path, bytes]:
    main = own() / "__main__.py"  # to run the folder, Python would first load runpy
    shell = (
        f"#!/bin/sh\n# {_signature()}\n"
        f'python={quote(python)}\n[ -x "$python" ] || python=python3\n'
        f'exec "$python" -I -S {quote(str(main))} "$@"\n'
    )
    scripts = {path().with_suffix(""): os.fsencode(shell)}
    if WINDOWS:
        # The failed goto ends the batch file first, so that uninstalling can delete it.
        run = f'"{python}" -I -S "{main}"'.replace("%", "%%")
        batch = f"@rem {_signature()}\r\n@goto #end 2>nul || {run} %*\r\n"
        scripts[path()] = batch.encode("oem", "replace")
    return scripts


def _signature() -> str:
    return f"{_MARK} for {own().as_posix()!a}"


def _holds(file: Path, text: str) -> bool:
    try:
        return text.encode() in files.read_whole(str(file), 64 * 1024)
    except OSError:
        return False
