"""What the hooks saw of a work tree. `repository/` fills these in, and the ledger reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # By path from the root: a file's hash before and after. An absent file's is empty.
    Differences = dict[str, tuple[str, str]]
    Looker = Callable[[], "list[WorkTree]"]


class Look:
    """One fingerprint of a work tree. `tree` names it, and is empty if the look failed."""

    def __init__(self, root: str, tree: str, time: float) -> None:
        self.root, self.tree, self.time = root, tree, time
        self.call = self.call_id = ""  # the call that it was taken for: see `key_of`
        self.follows_call = False  # that call had ended, rather than being about to run
        self.may_check = False  # that call may run a check, so the next look must follow it
        self.at_prompt = self.at_stop = False
        self.follows = 0.0  # the time of the look before a check, to which `written` refers
        self.moves = 0  # how long git's log of HEAD was
        self.written: dict[str, float] = {}  # when each file that differs from the last look was


class Result:
    """What a check or a formatter did, kept for the work tree. `run` is empty for a formatter."""

    def __init__(self, name: str, tree: str, time: float) -> None:
        self.name, self.tree, self.time = name, tree, time
        self.run: dict[str, Any] = {}
        self.late: list[str] = []  # files that changed after it ended, and before the look
        self.wrote: Differences = {}


class GitState:
    """Where the work stands. `tip` is the commit that the turn last made, or else HEAD."""

    def __init__(self) -> None:
        self.branch = self.tip = ""
        self.committed_at = 0.0  # when the turn made `tip`, if it did
        self.is_undone = False  # the turn made commits, and reset them all
        self.unpushed: int | None = None  # commits of `tip` on no remote; None with no remote
        self.remotes: list[str] = []  # those whose every branch has a ref here
        self.uncommitted: list[str] = []  # paths that differ from HEAD


class WorkTree:
    """One work tree as it is `now`, with this session's `looks` and every session's `results`."""

    def __init__(self, now: Look, looks: list[Look], results: list[Result]) -> None:
        self.root, self.now, self.looks, self.results = now.root, now, looks, results
        self.operation = ""  # such as "rebase" or "merge", while one is in progress
        self.has_ci = False

    def differences(self, before: str, after: str) -> Differences | None:
        """Between two looks' trees; None if one is no longer kept."""
        raise NotImplementedError

    def written_at(self, path: str) -> float | None:
        """None if the file is gone."""
        raise NotImplementedError

    def differs_in_code(self, path: str, before: str) -> bool:
        """Does the file differ, beyond comments and spacing, from the one with this hash?"""
        raise NotImplementedError

    def is_tracked(self, path: str) -> bool:
        """Is it a plain file whose every change git sees? A link is not."""
        raise NotImplementedError

    def with_conflict_markers(self, paths: Iterable[str]) -> list[str]:
        raise NotImplementedError

    def git_state(self, since: Look) -> GitState | None:
        raise NotImplementedError


def key_of(command: str) -> str:
    """Not every agent tells a hook the id that a call has on record, so its command stands in."""
    from binascii import crc32

    return f"{crc32(command.strip().encode('utf-8', 'replace')):08x}"
