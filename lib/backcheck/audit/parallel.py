"""Replays sessions on several cores, with the same result as one after another.

A worker replays each session as if it were the only one. That account stands unless the
session shares rows with an earlier one, as a fork does; then it is replayed again in order.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing.pool import Pool

from backcheck.audit.accounts import Reviewer
from backcheck.audit.judge import Warn
from backcheck.audit.rows import Account
from backcheck.hosts.session import Session

MOST_WORKERS = 3  # each takes about 40 MB
FEWEST_SESSIONS = 20  # below this, starting workers costs more than it saves

NewReviewer = Callable[[Warn], Reviewer]


def accounts(
    sessions: list[Session], new_reviewer: NewReviewer, on_fault: Warn, on_bad: Warn
) -> Iterator[Account]:
    """One for each session, in order."""
    reviewer = new_reviewer(on_fault)
    pool = _pool() if len(sessions) >= FEWEST_SESSIONS else None
    if pool is None:
        yield from (reviewer.account_of(session, on_bad) for session in sessions)
        return
    with pool:
        drafts = pool.imap(partial(_alone, new_reviewer), sessions)
        for session, (account, met) in zip(sessions, drafts):
            if account is not None and reviewer.met.isdisjoint(met):
                reviewer.met |= met
                yield account
            else:
                yield reviewer.account_of(session, on_bad)


def _alone(new_reviewer: NewReviewer, session: Session) -> tuple[Account | None, set[int]]:
    """No account if there was anything to warn of, so that the warning comes once and in order."""
    warnings: list[str] = []

    def warn(_place: str, problem: str) -> None:
        warnings.append(problem)

    reviewer = new_reviewer(warn)
    account = reviewer.account_of(session, warn)
    return None if warnings else account, reviewer.met


def _pool() -> Pool | None:
    """Only by forking, which is safe on Linux and keeps every process's hashes the same."""
    if sys.platform != "linux" or (cores := len(os.sched_getaffinity(0))) < 2:
        return None
    try:
        context = multiprocessing.get_context("fork")
        # Ctrl-C is for the parent, which then ends its workers.
        return context.Pool(
            min(cores, MOST_WORKERS), signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
    except (OSError, ImportError):  # a sandbox with no semaphores
        return None
