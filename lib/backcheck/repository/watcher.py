"""Looks at work trees. Where a look fails, that is logged, and the transcript stands."""

from __future__ import annotations

import os
import time
from functools import cached_property

from backcheck.core.looks import Look
from backcheck.repository.fingerprints import Fingerprints
from backcheck.repository.git import Git, NoGitError, TooSlowError
from backcheck.store import log
from backcheck.store.results import STATE, TreeStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Differences

_MOST_DATED = 200  # files whose time a look notes


class Watcher:
    """Looks at one work tree, until `deadline` by `time.monotonic`."""

    def __init__(self, root: str, deadline: float) -> None:
        self.root, self.store, self._deadline = root, TreeStore(root), deadline
        self.problem = ""  # why the last look failed

    @cached_property
    def git(self) -> Git:
        return Git(self.root, self._deadline)

    @cached_property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints(self.git, self.store)

    def look(self, last: Look | None = None) -> Look:
        """After a `last` look that came before a check, note when each file was written."""
        look = Look(self.root, "", time.time())
        try:
            look.tree = self.fingerprints.take()
            moves = f"{self.git.folder}/logs/HEAD"
            look.moves = os.path.getsize(moves) if os.path.isfile(moves) else 0
        except OSError as error:
            causes: dict[type, str] = {NoGitError: "look-no-git", TooSlowError: "look-too-slow"}
            self.problem = causes.get(type(error), "look-damaged-store")
            if type(error) not in causes:
                self.store.forget(STATE)
            log.cannot_tell(self.problem)
        if last and last.may_check and last.tree and look.tree:
            self._date_changes(last, look)
        return look

    def _date_changes(self, last: Look, look: Look) -> None:
        changed = self.differences(last.tree, look.tree)
        if changed is not None:
            dated = ((self.written_at(path) or 0.0, path) for path in changed)
            look.written = {path: at for at, path in sorted(dated)[-_MOST_DATED:]}
            look.follows = last.time

    def differences(self, before: str, after: str) -> Differences | None:
        try:
            return self.fingerprints.differences(before, after)
        except OSError:
            return None

    def written_at(self, path: str) -> float | None:
        """By the time that no program can set back."""
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return None
        return status.st_mtime if os.name == "nt" else status.st_ctime
