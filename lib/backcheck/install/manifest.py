"""install.json: what installing added, so that any later release can take it away again."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from backcheck import hosts
from backcheck.hosts.setups import entries
from backcheck.hosts.setups.terms import INSTALL_SCOPES, Files, Scope, shown
from backcheck.install import InstallError, own
from backcheck.store import files

FORMAT = 2
NAME = "install.json"


class Place(NamedTuple):
    """One agent's hooks, in one scope."""

    host: str
    scope: Scope
    folder: str  # the project; in the user's scope, the agent's own

    @property
    def files(self) -> Files:
        return hosts.setup(self.host).files(self.scope, Path(self.folder))

    @property
    def is_registered(self) -> bool:
        return entries.registers(str(self.files.settings))


def here(host: str, scope: Scope) -> Place:
    """In the home folder, the project's settings file is the user's own."""
    setup = hosts.setup(host)
    if scope not in setup.scopes:
        choices = " or ".join(setup.scopes)
        raise InstallError(f"{hosts.TITLES[host]} has no {scope} scope. Use {choices}.")
    scope = scope if scope in dict(setup.layers()) else Scope.USER
    return Place(host, scope, str(setup.folder_for(scope)))


@dataclass
class Manifest:
    """Saved before each change that it describes, so a kill leaves nothing unaccounted for."""

    version: str = ""
    python: str = ""
    release: str = ""  # its folder under releases/
    places: list[Place] = field(default_factory=list)
    # For each file that we added to, its backup's name; None if we created the file.
    originals: dict[str, str | None] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # the ones that we created
    inodes: dict[str, int] = field(default_factory=dict)  # of projects, which can be renamed

    def save(self) -> None:
        self.make_folder(own())
        content = json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"
        files.write_atomic(str(own(NAME)), content.encode(), durable=True)

    def add(self, place: Place) -> None:
        if place not in self.places:
            self.places.append(place)
        if place.scope != Scope.USER:
            self.inodes[place.folder] = os.stat(place.folder).st_ino
        self.save()

    def key_of(self, path: Path) -> str | None:
        """Its name in `originals`. Agents often share one file of instructions, through links."""
        real = os.path.realpath(path)
        return next((key for key in self.originals if os.path.realpath(key) == real), None)

    def make_folder(self, folder: Path) -> None:
        missing = [str(path) for path in (folder, *folder.parents) if not path.exists()]
        self.folders += [path for path in missing if path not in self.folders]
        if folder == own():
            files.private_folder(str(folder))
        elif missing:
            self.save()
            folder.mkdir(parents=True, exist_ok=True)

    def follow_rename(self) -> None:
        """If the working folder is in a project that has been renamed, take up its new name."""
        projects = [place for place in self.places if place.scope != Scope.USER]
        lost = [place for place in projects if not os.path.exists(place.files.settings)]
        for folder in (Path.cwd(), *Path.cwd().parents) if lost else ():
            inode = folder.stat().st_ino
            for place in lost:
                moved = place._replace(folder=str(folder))
                same = self.inodes.get(place.folder, inode) == inode
                if same and moved not in self.places and moved.is_registered:
                    self._rename(place.folder, moved.folder)
                    return

    def _rename(self, old: str, new: str) -> None:
        def renamed(path: str) -> str:
            return new + path[len(old) :] if Path(path).is_relative_to(old) else path

        self.places = [place._replace(folder=renamed(place.folder)) for place in self.places]
        self.originals = {renamed(path): name for path, name in self.originals.items()}
        self.folders = list(map(renamed, self.folders))
        self.inodes = {renamed(path): inode for path, inode in self.inodes.items()}


def load() -> Manifest:
    """A lost or damaged one reads as empty: our entries can be told by their commands."""
    try:
        fields = json.loads(own(NAME).read_bytes())
        if fields["format"] > FORMAT:
            raise InstallError(
                f"{shown(own(NAME))} was written by a newer backcheck; upgrade this one."
            )
        return _manifest(fields)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return Manifest()


@contextmanager
def held() -> Iterator[Manifest]:
    """The manifest, with every other install and uninstall kept waiting."""
    if sys.platform == "win32":
        import msvcrt

        lock = os.open(Path(tempfile.gettempdir(), "backcheck.lock"), os.O_RDWR | os.O_CREAT)
        msvcrt.locking(lock, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        # Our own folder comes and goes, so the lock is on one that stays. It leaves no file.
        lock = os.open(Path.home() if Path.home().is_dir() else os.sep, os.O_RDONLY)
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        manifest = load()
        manifest.follow_rename()
        yield manifest
    finally:
        os.close(lock)


def _places(fields: dict[str, Any]) -> Iterator[Place]:
    listed = fields["places"]
    if fields["format"] == 1:
        by_host = {hosts.DEFAULT: listed, **dict(fields.get("other_hosts", {}))}
        listed = [(host, *place) for host, places in by_host.items() for place in places]
    for host, scope, folder in listed:
        if (host, scope) == (hosts.DEFAULT, Scope.USER):
            yield here(host, Scope.USER)  # the record is inside that folder, and moves with it
        elif host in hosts.HOOKED and scope in INSTALL_SCOPES:
            yield Place(host, Scope(scope), str(folder))


def _manifest(fields: dict[str, Any]) -> Manifest:
    return Manifest(
        str(fields["version"]),
        str(fields["python"]),
        str(fields["release"]),
        list(_places(fields)),
        {path: name and str(name) for path, name in dict(fields["originals"]).items()},
        [str(folder) for folder in fields["folders"]],
        dict(fields.get("inodes", {})),
    )
