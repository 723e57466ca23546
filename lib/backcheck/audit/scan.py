"""The pass over the sessions that `audit` and `stats` share, with its progress and warnings."""

from __future__ import annotations

import dataclasses
import os
import shutil
import sys
import tempfile
from collections.abc import Generator, Hashable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Protocol

from backcheck.audit import workers
from backcheck.audit.replay import Detail, account_of
from backcheck.audit.rows import Account
from backcheck.audit.selection import STDIN, Selection
from backcheck.hosts.session import Session

BAD_INPUT = 2


class Screen(Protocol):
    def progress(self, text: str) -> None: ...

    def warn(self, place: str, problem: str) -> None: ...


class Scan:
    """`failed` says whether any input was bad, and `unjudged` whether a gate passed over any."""

    def __init__(self, selection: Selection, screen: Screen) -> None:
        self._selection, self._screen = selection, screen
        self._spool = ""  # the file that holds standard input
        self.failed = self.unjudged = False

    def accounts(self, detail: Detail) -> Generator[Account, None, None]:
        """One for each session with something of its own to tell, oldest first."""
        try:
            with self._with_stdin_on_disk() as selection:
                self._screen.progress("Looking for sessions")
                sessions = selection.sessions(self._on_bad)
                work = partial(account_of, selection=selection, detail=detail)
                count = workers.worth_starting(len(sessions))
                met: set[Hashable] = set()
                with closing(workers.in_order(work, sessions, count, _lost)) as accounts:
                    for number, account in enumerate(accounts, 1):
                        self._screen.progress(f"Reading session {number:,} of {len(sessions):,}")
                        self._take(account, met)
                        if account.turns or account.steps:
                            yield account
        finally:
            self._screen.progress("")

    def _take(self, account: Account, met: set[Hashable]) -> None:
        for place, problem in account.bad:
            self._on_bad(place, problem)
        for place, problem in account.warnings:
            self._screen.warn(self._as_named(place), problem)
        for place, cause in account.unjudged:
            self.unjudged = True
            self._screen.warn(self._as_named(place), f"cannot be judged: {cause}")
        for step in account.steps:
            step.file = self._as_named(step.file)
        account.drop_copies(met)

    def _on_bad(self, path: str, problem: str) -> None:
        self.failed = True
        self._screen.warn(self._as_named(path), problem)

    @contextmanager
    def _with_stdin_on_disk(self) -> Iterator[Selection]:
        """A transcript is read more than once, and from both ends."""
        if STDIN not in self._selection.paths:
            yield self._selection
            return
        with tempfile.TemporaryDirectory(prefix="backcheck-") as folder:
            self._spool = os.path.join(folder, "stdin.jsonl")
            with open(self._spool, "wb") as file:
                shutil.copyfileobj(sys.stdin.buffer, file)
            paths = tuple(self._spool if p == STDIN else p for p in self._selection.paths)
            yield dataclasses.replace(self._selection, paths=paths)

    def _as_named(self, place: str) -> str:
        return place.replace(self._spool, STDIN) if self._spool else place


def _lost(session: Session) -> Account:
    return Account(session, bad=[(session.path, "the process that was reading it died, twice")])
