"""Changes to the user's own files: planned first, backed up, and made in one step."""

from __future__ import annotations

import errno
import glob
import os
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from backcheck.core import jsontext, limits
from backcheck.core.quoting import code
from backcheck.hosts.setups import commands, editing, entries
from backcheck.hosts.setups.protocol import Setup
from backcheck.hosts.setups.terms import shown
from backcheck.install import InstallError, ask_git, instructions, own
from backcheck.install.manifest import Manifest
from backcheck.store import files

BACKUPS = "backups"
# A file that is mounted by itself, or is in someone else's folder, can only be written in place.
_CANNOT_REPLACE = (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM, errno.EROFS)


class Addition(NamedTuple):
    """Something of ours in a file of theirs."""

    name: str
    path: Path
    decode: Callable[[bytes], tuple[str, str]]  # gives the text, and its codec
    add: Callable[[str], str]
    remove: Callable[[str, str], str]  # given the text, and the text as it was before we came


class Rewrite(NamedTuple):
    """A file's content, or None where there is no file."""

    path: Path
    before: bytes | None
    after: bytes | None

    @property
    def changes(self) -> bool:
        return self.before != self.after


def hooks_in(path: Path, setup: Setup, groups: Mapping[str, Any] | None = None) -> Addition:
    """For removing, it does not matter which `groups` were added."""
    wanted = groups or setup.groups(commands.shared, setup.required_events())
    return Addition(
        "hooks",
        path,
        partial(editing.decode, dialect=setup.dialect),
        partial(editing.with_hooks, wanted=wanted, dialect=setup.dialect),
        partial(editing.without_hooks, dialect=setup.dialect),
    )


def rule_in(path: Path) -> Addition:
    return Addition(
        "rule",
        path,
        entries.decode,
        instructions.with_rule,
        lambda text, _: instructions.without_rule(text),
    )


def is_there(addition: Addition) -> bool:
    return _holds_ours(addition, _read(addition.path))


def is_committed(addition: Addition) -> bool:
    """Does the file hold our addition in its repository's latest commit?"""
    path = Path(os.path.realpath(addition.path))
    try:
        return _holds_ours(
            addition, ask_git(path.parent, "cat-file", "blob", f"HEAD:./{path.name}")
        )
    except InstallError:  # what was committed is malformed
        return False


def lost_trust(setup: Setup, rewrite: Rewrite) -> Iterator[str]:
    """A warning for each hook of the user's that this rewrite of their hooks would stop."""
    if not setup.dialect.trusts_by_position:
        return
    before, after = (jsontext.load(content or b"") for content in (rewrite.before, rewrite.after))
    for entry in editing.moved(before, after):
        yield (
            f"Your hook {code(entry.command)} moves up in {shown(rewrite.path)}, and "
            f"{setup.title} skips it until you trust it again: start `{setup.name}` to do that."
        )


def plan_adding(addition: Addition, way_out: str = "") -> Rewrite:
    """`way_out` is what else the user can do if the file is read-only."""
    before = _read(addition.path)
    rewrite = Rewrite(addition.path, before, _changed(addition, before, addition.add))
    return _checked(rewrite, way_out)


def plan_removing(addition: Addition, manifest: Manifest) -> Rewrite:
    """If nothing else has changed since we came, the file goes back byte for byte."""
    before = _read(addition.path)
    if not _holds_ours(addition, before):
        return Rewrite(addition.path, before, before)
    key = manifest.key_of(addition.path)
    name = manifest.originals[key] if key else None
    # If the backup has been deleted, an empty file is the safe guess.
    original = (_read(own(BACKUPS, name)) or b"") if name else None
    original_text, _ = addition.decode(original or b"")

    def remove(text: str) -> str:
        return addition.remove(text, original_text)

    after = _changed(addition, before, remove)
    untouched = after == _changed(addition, original, lambda text: remove(addition.add(text)))
    rewrite = Rewrite(addition.path, before, original if untouched and key else after)
    return _checked(rewrite, f"take our {addition.name} out by hand")


def add(addition: Addition, manifest: Manifest) -> tuple[Rewrite, Path | None]:
    """Plan afresh, since the agent writes its settings too. Returns any backup made."""
    sweep_drafts(addition.path)
    rewrite = plan_adding(addition)
    if not rewrite.changes:
        return rewrite, None
    backup = None if rewrite.before is None else _back_up(rewrite.path, rewrite.before)
    if not _holds_ours(addition, rewrite.before):
        key = manifest.key_of(rewrite.path) or str(rewrite.path)
        manifest.originals[key] = backup.name if backup else None
        manifest.save()
    manifest.make_folder(Path(os.path.realpath(rewrite.path)).parent)
    _apply(rewrite)
    return rewrite, backup


def remove(addition: Addition, manifest: Manifest) -> None:
    rewrite = plan_removing(addition, manifest)
    if rewrite.changes:
        _apply(rewrite)
    sweep_drafts(rewrite.path)
    manifest.originals.pop(manifest.key_of(rewrite.path) or "", None)


def sweep_drafts(path: Path) -> None:
    """Remove what a write to this file left behind when it was killed."""
    for draft in glob.glob(f"{glob.escape(os.path.realpath(path))}.{'[0-9a-f]' * 12}.tmp"):
        files.discard(draft)


def _apply(rewrite: Rewrite) -> None:
    path, before, after = rewrite
    if _read(path) != before:
        raise InstallError(f"something else has just changed {shown(path)}. Run this again.")
    target = os.path.realpath(path)  # a symlink stays a symlink
    if before is None:
        mask = os.umask(0o077)
        os.umask(mask)
        files.write_atomic(target, after or b"", 0o666 & ~mask, durable=True)
    elif not _replaced(target, after):
        _overwrite(target, before, after or b"")


def _replaced(target: str, content: bytes | None) -> bool:
    status = os.stat(target)
    try:
        if content is None:
            os.unlink(target)
        elif status.st_nlink > 1:  # its other names would keep the old content
            return False
        else:
            files.write_atomic(target, content, stat.S_IMODE(status.st_mode), durable=True)
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(target, status.st_uid, status.st_gid)
    except OSError as error:
        if error.errno not in _CANNOT_REPLACE:
            raise
        return False
    return True


def _overwrite(target: str, before: bytes, after: bytes) -> None:
    """The old content still has its space, so it can be put back if the disk fills."""

    def write(content: bytes) -> None:
        with open(target, "r+b") as file:
            file.write(content)
            file.truncate()
            os.fsync(file.fileno())

    try:
        write(after)
    except BaseException:
        write(before)
        raise


def _read(path: Path) -> bytes | None:
    try:
        return files.read_whole(str(path), limits.SETTINGS_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InstallError(f"cannot read {shown(path)}: {error.strerror or error}.") from None


def _changed(addition: Addition, content: bytes | None, change: Callable[[str], str]) -> bytes:
    """Apply a change to the text, in the file's own encoding."""
    try:
        text, codec = addition.decode(content or b"")
        return change(text).encode(codec, "surrogateescape")
    except jsontext.MalformedError as error:
        raise InstallError(
            f"{shown(addition.path)}, {error}.\nIt was left as it is. Fix it, and run this again."
        ) from None


def _holds_ours(addition: Addition, content: bytes | None) -> bool:
    return _changed(addition, content, lambda text: addition.remove(text, "")) != (content or b"")


def _checked(rewrite: Rewrite, way_out: str) -> Rewrite:
    """Replacing a file takes no notice of its own permissions, so we must."""
    target = Path(os.path.realpath(rewrite.path))
    needed = next(path for path in (target, *target.parents) if path.exists())
    if rewrite.changes and not os.access(needed, os.W_OK):
        advice = ", or ".join(filter(None, ("Make it writable", way_out)))
        raise InstallError(f"{shown(rewrite.path)} is read-only. {advice}.")
    return rewrite


def _back_up(path: Path, content: bytes) -> Path:
    backup = own(BACKUPS, f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")
    files.private_folder(str(backup.parent))
    files.write_atomic(str(backup), content, durable=True)
    return backup
