"""Fingerprints a work tree by content, and tells how two fingerprints differ.

Git knows the hash of every file that matches its index, so only the others are read. A fingerprint
is a `base`, which is one listing of the index, and the `files` whose hashes differ from that.
"""

from __future__ import annotations

import os
import stat
import time
from functools import cache

from backcheck.core import limits, paths
from backcheck.repository.git import Git, NoGitError, TooSlowError, names_in
from backcheck.store import files
from backcheck.store.results import STATE, TreeStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from backcheck.core.looks import Differences

LARGEST_READ = 8 * limits.MB  # a larger file is known by its size and time
MOST_UNCOMMITTED = 20_000
_MOST_STAGED = 2000  # files in which the index may differ from the base, before a new one is made
_MOST_OUTLINES = 2000
_CLOCK_TICK = 50_000_000  # nanoseconds, within which two writes may get one time
_BLANK: dict[str, Any] = {
    "index": "",  # the signature of git's index, when it was last listed
    "base": "",
    "staged": {},  # by path, the hash in the index, where it is not the base's
    "read": {},  # by path: a file's signature, its hash, and the base's hash for it
    "outlines": {},  # by a file's hash, that of its code without comments
    "files": {},
    "tree": "",
}


class Fingerprints:
    def __init__(self, git: Git, store: TreeStore) -> None:
        self._git, self._store = git, store
        self._base, self._tree = cache(self._read_base), cache(self._read_tree)
        self._between_bases = cache(self._compare_bases)
        self._state = self._load_state()
        self.modified: list[str] = []  # at the last look: the paths that differ from the index

    def take(self) -> str:
        """Look at the tree, and return the name of its fingerprint."""
        state, before = self._state, dict(self._state)
        try:
            self._follow_index()
            self._read_files()
            self._name_the_tree()
        finally:  # what was read before time ran out need not be read again
            if state != before and state["base"]:
                self._store.save(state, STATE)
        return str(state["tree"])

    def differences(self, before: str, after: str) -> Differences:
        if before == after:
            return {}
        (old_base, old), (new_base, new) = self._tree(before), self._tree(after)
        of_bases = self._between_bases(old_base, new_base) if old_base != new_base else {}
        found = {}
        for path in {*old, *new, *of_bases}:
            # Where the bases agree, either fingerprint says what they hold.
            bases = of_bases.get(path) or [(old.get(path) or new[path])[1]] * 2
            hashes = (old.get(path) or bases)[0], (new.get(path) or bases[1:])[0]
            if hashes[0] != hashes[1]:
                found[path] = hashes
        return found

    def outline(self, path: str, known_as: str) -> str | None:
        """The hash of a file's code alone, as it was when the file had the hash `known_as`."""
        if known_as in self._state["outlines"]:
            return str(self._state["outlines"][known_as])
        try:
            size = self._git.ask_number("cat-file", "-s", known_as) if known_as.isalnum() else None
        except NoGitError:  # it was never committed
            return None
        if size is None or size > LARGEST_READ:
            return None
        return _outline(self._git.ask("cat-file", "blob", known_as), path)

    def outline_now(self, path: str) -> str:
        return _outline(self.content(path, LARGEST_READ), path)

    def content(self, path: str, limit: int) -> bytes:
        """Of a plain file in the tree, up to a size; empty for any other."""
        status = self._status_inside(path)
        try:
            is_plain = status is not None and stat.S_ISREG(status.st_mode)
            return files.read_whole(f"{self._git.root}/{path}", limit) if is_plain else b""
        except OSError:
            return b""

    def _load_state(self) -> dict[str, Any]:
        try:
            state = self._store.load(STATE)
            self._store.touch("trees", state["base"])
        except OSError:
            return dict(_BLANK)
        return state

    def _follow_index(self) -> None:
        """Ask again if another git changed the index meanwhile."""
        while True:
            index = _signature(_status(f"{self._git.folder}/index"))
            if index != self._state["index"] or not self._state["base"]:
                self._list_index(index)
            listed = self._git.ask("ls-files", "-z", "--modified", "--others", "--exclude-standard")
            if index == _signature(_status(f"{self._git.folder}/index")):
                self.modified = [p for p in dict.fromkeys(names_in(listed)) if not p.endswith("/")]
                return

    def _list_index(self, index: str) -> None:
        state, listing = self._state, self._git.ask("ls-files", "-z", "--stage")
        staged = compared(self._base(state["base"]), listing) if state["base"] else None
        if staged is None or len(staged) > _MOST_STAGED:
            base, staged = os.urandom(8).hex(), {}
            self._store.write(listing, "trees", base)
            self._store.prune_trees()
            state.update(base=base, read={}, tree="")
        state.update(index=index, staged={path: [new, old] for path, (old, new) in staged.items()})

    def _read_files(self) -> None:
        """A file that was read keeps its hash until it is written, whatever git makes of it."""
        if len(self.modified) > MOST_UNCOMMITTED:
            raise TooSlowError
        state, modified = self._state, set(self.modified)
        known = state["read"]
        state["read"] = read = {}
        try:
            for path in modified.union(known):
                status = self._status_inside(path)
                signature, entry = _signature(status), known.get(path)
                if entry and entry[0] == signature and status:
                    if path in modified or entry[1] != state["staged"].get(path, entry[2:])[0]:
                        read[path] = entry
                elif path in modified:
                    self._git.seconds_left()
                    is_settled = status and status.st_ctime_ns < time.time_ns() - _CLOCK_TICK
                    in_base = entry[2] if entry else hash_in(self._base(state["base"]), path)
                    read[path] = [
                        signature if is_settled else "",
                        self._hash(path, status),
                        in_base,
                    ]
        except TooSlowError:
            state["read"] = {**known, **read}
            raise

    def _name_the_tree(self) -> None:
        state = self._state
        hashes = {**state["staged"], **{path: entry[1:] for path, entry in state["read"].items()}}
        differing = {path: pair for path, pair in hashes.items() if pair[0] != pair[1]}
        if state["tree"] and differing == state["files"]:
            try:
                self._store.touch("trees", state["tree"])
            except FileNotFoundError:
                pass
            else:
                return
        tree = os.urandom(8).hex()
        self._store.save({"base": state["base"], "files": differing}, "trees", tree)
        state.update(tree=tree, files=differing)
        if len(differing) > _MOST_STAGED:
            self._store.prune_trees()

    def _status_inside(self, path: str) -> os.stat_result | None:
        """A file that lies behind a linked folder is not in the tree."""
        folders = paths.lineage(path.rpartition("/")[0])
        if any(os.path.islink(f"{self._git.root}/{folder}") for folder in folders):
            return None
        return _status(f"{self._git.root}/{path}")

    def _hash(self, path: str, status: os.stat_result | None) -> str:
        """As git would give it, so that committing a file changes nothing."""
        place = f"{self._git.root}/{path}"
        if status is None:
            return ""
        if stat.S_ISLNK(status.st_mode):
            content = os.fsencode(os.readlink(place))
        elif stat.S_ISDIR(status.st_mode) and not os.path.lexists(f"{place}/.git"):
            return ""
        else:
            try:
                content = files.read_whole(place, LARGEST_READ)
            except OSError:  # too large, unreadable, a pipe or a submodule
                return f"{status.st_size}-{status.st_mtime_ns}"
        import hashlib

        settings = dict(self._git.settings)
        if settings.get("core.autocrlf") in ("true", "input") and b"\0" not in content:
            content = content.replace(b"\r\n", b"\n")
        is_long = settings.get("extensions.objectformat") == "sha256"
        algorithm = hashlib.sha256 if is_long else hashlib.sha1
        digest = algorithm(b"blob %d\0" % len(content) + content).hexdigest()
        if paths.language(path):
            recent = list(self._state["outlines"].items())[-_MOST_OUTLINES:]
            self._state["outlines"] = {**dict(recent), digest: _outline(content, path)}
        return digest

    def _read_base(self, name: str) -> bytes:
        return self._store.read("trees", name)

    def _read_tree(self, name: str) -> tuple[str, dict[str, list[str]]]:
        fields = self._store.load("trees", name)
        return fields["base"], fields["files"]

    def _compare_bases(self, old: str, new: str) -> Differences:
        return compared(self._base(old), self._base(new))


def compared(old: bytes, new: bytes) -> Differences:
    """Two listings of the index, whose entries read `MODE HASH STAGE<tab>PATH`."""
    if old == new:
        return {}
    before, after = set(old.split(b"\0")), set(new.split(b"\0"))
    gone, come = _hashes(before - after), _hashes(after - before)
    pairs = {path: (gone.get(path, ""), come.get(path, "")) for path in {*gone, *come}}
    return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}


def hash_in(listing: bytes, path: str) -> str:
    end = listing.find(b" 0\t" + os.fsencode(path) + b"\0")
    return os.fsdecode(listing[listing.rfind(b" ", 0, end) + 1 : end]) if end > 0 else ""


def _hashes(entries: set[bytes]) -> dict[str, str]:
    """A file in conflict has no one hash. It is always read."""
    parts = (os.fsdecode(entry).partition("\t") for entry in entries)
    return {path: facts[7:-2] for facts, _, path in parts if facts.endswith(" 0")}


def _outline(content: bytes, path: str) -> str:
    from backcheck.core.looks import key_of
    from backcheck.core.source import bare_code

    return key_of(bare_code(content.decode("utf-8", "replace"), paths.language(path)))


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (OSError, ValueError):
        return None


def _signature(status: os.stat_result | None) -> str:
    if status is None:
        return "absent"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
