"""The pass over the sessions that `audit` and `stats` share, with its progress and warnings."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from functools import partial
from typing import Protocol

from backcheck.audit import parallel
from backcheck.audit.accounts import Reviewer
from backcheck.audit.rows import Account
from backcheck.audit.selection import Selection

BAD_INPUT = 2


class Terminal(Protocol):
    def progress(self, text: str) -> None: ...

    def warn(self, place: str, problem: str) -> None: ...


class Reading:
    """`failed` says whether any input was bad."""

    def __init__(self, selection: Selection, terminal: Terminal) -> None:
        self._selection, self._terminal = selection, terminal
        self.failed = False

    def accounts(self, *, claims: bool = False, habits: bool = False) -> Iterator[Account]:
        """One for each session with something of its own to tell, oldest first."""
        terminal = self._terminal
        new_reviewer = partial(Reviewer, self._selection, claims=claims, habits=habits)
        thresholds = gc.get_threshold()
        gc.set_threshold(50_000)  # rows come by the million, and few outlive their line
        try:
            terminal.progress("Looking for sessions")
            sessions = self._selection.sessions(self._on_bad)
            accounts = parallel.accounts(sessions, new_reviewer, terminal.warn, self._on_bad)
            for number, account in enumerate(accounts, 1):
                terminal.progress(f"Reading session {number:,} of {len(sessions):,}")
                if account.turns or account.entries:
                    yield account
        finally:
            terminal.progress("")
            gc.set_threshold(*thresholds)

    def _on_bad(self, path: str, problem: str) -> None:
        self.failed = True
        self._terminal.warn(path, problem)
