"""Changes to the user's own files: planned first, backed up, and made in one step."""

from __future__ import annotations

import glob
import os
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from backcheck.core import jsontext, limits
from backcheck.hosts.claude import hook_commands, settings_file
from backcheck.install import InstallError, instructions, own, shown
from backcheck.install.manifest import Record
from backcheck.store import files

BACKUPS = "backups"


class Addition(NamedTuple):
    """Something of ours in a file of theirs."""

    path: Path
    decode: Callable[[bytes], str]
    add: Callable[[str], str]
    remove: Callable[[str, str], str]  # given the text, and the text as it was before we came


class Edit(NamedTuple):
    """A file's content, or None where there is no file."""

    path: Path
    before: bytes | None
    after: bytes | None

    @property
    def changes(self) -> bool:
        return self.before != self.after


def hooks_in(path: Path, groups: Mapping[str, Any] | None = None) -> Addition:
    """For removing, it does not matter which `groups` were added."""
    wanted = groups or hook_commands.groups(hook_commands.shared, hook_commands.EVENTS)
    return Addition(
        path,
        settings_file.decode,
        lambda text: settings_file.with_hooks(text, wanted),
        settings_file.without_hooks,
    )


def rule_in(path: Path) -> Addition:
    return Addition(
        path,
        instructions.decode,
        instructions.with_rule,
        lambda text, _: instructions.without_rule(text),
    )


def plan_adding(addition: Addition) -> Edit:
    before = _read(addition.path)
    return _checked(Edit(addition.path, before, _changed(addition, before, addition.add)))


def plan_removing(addition: Addition, record: Record) -> Edit:
    """If nothing else has changed since we came, the file goes back byte for byte."""
    before = _read(addition.path)
    if not _holds_ours(addition, before):
        return Edit(addition.path, before, before)
    original = _original(addition.path, record)
    original_text = addition.decode(original or b"")

    def remove(text: str) -> str:
        return addition.remove(text, original_text)

    after = _changed(addition, before, remove)
    untouched = after == _changed(addition, original, lambda text: remove(addition.add(text)))
    on_record = str(addition.path) in record.originals
    return _checked(Edit(addition.path, before, original if untouched and on_record else after))


def add(addition: Addition, record: Record) -> tuple[Edit, Path | None]:
    """Plan afresh, since Claude Code writes settings too. Returns any backup made."""
    sweep_drafts(addition.path)
    edit = plan_adding(addition)
    if not edit.changes:
        return edit, None
    backup = None if edit.before is None else _back_up(edit.path, edit.before)
    if not _holds_ours(addition, edit.before):
        record.originals[str(edit.path)] = backup.name if backup else None
        record.save()
    record.make_folder(Path(os.path.realpath(edit.path)).parent)
    _apply(edit)
    return edit, backup


def remove(addition: Addition, record: Record) -> None:
    edit = plan_removing(addition, record)
    if edit.changes:
        _apply(edit)
    sweep_drafts(edit.path)
    record.originals.pop(str(edit.path), None)


def sweep_drafts(path: Path) -> None:
    """Remove what a write to this file left behind when it was killed."""
    for draft in glob.glob(f"{glob.escape(os.path.realpath(path))}.{'[0-9a-f]' * 12}.tmp"):
        files.discard(draft)


def _apply(edit: Edit) -> None:
    if _read(edit.path) != edit.before:
        raise InstallError(f"something else has just changed {shown(edit.path)}. Run this again.")
    target = os.path.realpath(edit.path)  # a symlink stays a symlink
    if edit.after is None:
        os.unlink(target)
    elif edit.before is None:
        mask = os.umask(0o077)
        os.umask(mask)
        files.write_atomic(target, edit.after, 0o666 & ~mask, durable=True)
    else:
        status = os.stat(target)
        files.write_atomic(target, edit.after, stat.S_IMODE(status.st_mode), durable=True)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(target, status.st_uid, status.st_gid)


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
        text = change(addition.decode(content or b""))
    except jsontext.MalformedError as error:
        raise InstallError(
            f"{shown(addition.path)}, {error}.\nIt was left as it is. Fix it, and run this again."
        ) from None
    return text.encode(jsontext.encoding_of(content or b""), "surrogateescape")


def _holds_ours(addition: Addition, content: bytes | None) -> bool:
    return _changed(addition, content, lambda text: addition.remove(text, "")) != (content or b"")


def _checked(edit: Edit) -> Edit:
    """Replacing a file takes no notice of its own permissions, so we must."""
    target = Path(os.path.realpath(edit.path))
    folder = next(parent for parent in target.parents if parent.exists())
    needed = [folder] if edit.before is None else [target, folder]
    if edit.changes and not all(os.access(path, os.W_OK) for path in needed):
        raise InstallError(
            f"{shown(edit.path)} is read-only. Make it writable, or edit it by hand: "
            "`backcheck install --print` shows the entries."
        )
    return edit


def _original(path: Path, record: Record) -> bytes | None:
    """If the backup has been deleted, an empty file is the safe guess."""
    name = record.originals.get(str(path))
    return (_read(own(BACKUPS, name)) or b"") if name else None


def _back_up(path: Path, content: bytes) -> Path:
    backup = own(BACKUPS, f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")
    files.private_folder(str(backup.parent))
    files.write_atomic(str(backup), content, durable=True)
    return backup
