"""When the hooks look at a repository: before a turn writes, around checks, and at the Stop."""

from __future__ import annotations

import os
import time
from functools import cached_property

from backcheck.calls.effects import effects_of, has_written
from backcheck.core import paths
from backcheck.core.looks import Look, key_of
from backcheck.core.model import Call, History
from backcheck.repository import roots_of
from backcheck.store.results import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import WorkTree
    from backcheck.evidence.ledger import Ledger
    from backcheck.repository.work_tree import LookedTree

SECONDS = 1.0  # that one hook may spend on looking
_REST_SECONDS = 60  # after a look has failed


class Looking:
    """One hook's looks, for one session. A command that only shows them passes `noted=False`."""

    def __init__(
        self,
        session: str,
        cwd: str,
        *,
        ends_turn: bool = False,
        noted: bool = True,
        seconds: float = SECONDS,
    ) -> None:
        self._session, self._cwd, self._seconds = session, paths.join("", cwd), seconds
        self._ends_turn, self._noted = ends_turn, noted
        self._trees: list[LookedTree] | None = None
        self.problem = ""  # why a look failed, if one did

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self._session, noted=self._noted)

    @cached_property
    def _deadline(self) -> float:
        return time.monotonic() + self._seconds

    def allow(self, seconds: float) -> None:
        """Start the clock again, after a wait that was not spent on looking."""
        self._deadline = time.monotonic() + seconds

    def at_call(self, call: Call, history: History, *, has_ended: bool = False) -> None:
        """`history` is what came before the call."""
        effects = effects_of(call)
        for root in roots_of([call.cwd or self._cwd, *effects.folders]):
            last = next((look for look in self._journal.since_stop() if look.root == root), None)
            is_due = last is None or last.may_check or effects.may_check or has_ended
            if is_due or not has_written(history):
                look = self._look(root, last)
                look.call, look.call_id = key_of(call.command), call.id
                look.follows_call, look.may_check = has_ended, effects.may_check and not has_ended
                self._journal.add(look)

    def at_prompt(self) -> None:
        """Only for an agent that tells no hook of a call until it has ended."""
        for root in roots_of([self._cwd]):
            look = self._look(root, None)
            look.at_prompt = True
            self._journal.add(look)

    def close_turn(self) -> bool:
        """End work with a look, so that a later edit is not the agent's. Was there any look?"""
        return bool(self.work_trees() if self._journal.since_stop() else self._trees)

    @property
    def has_unseen_hook(self) -> bool:
        """Could a commit have pushed, where no look can tell whether it did?"""
        return not self.work_trees() and os.path.isfile(f"{self._cwd}/.git/hooks/post-commit")

    @property
    def knows_session(self) -> bool:
        return bool(self._journal.looks())

    def work_trees(self) -> list[WorkTree]:
        """Each tree that the turn worked in, as it is now. It is looked at only once."""
        if self._trees is None:
            self._trees = []
            recent = [look.root for look in self._journal.since_stop()]
            looks = self._journal.looks()
            for root in roots_of([self._cwd, *recent]):
                self._open(root, [look for look in looks if look.root == root])
        return list(self._trees)

    def keep_results(self, ledger: Ledger) -> None:
        self.work_trees()
        for tree in self._trees or ():
            tree.keep(*ledger.results_in(tree.root))

    def _open(self, root: str, looks: list[Look]) -> None:
        from backcheck.repository.watcher import Watcher
        from backcheck.repository.work_tree import LookedTree

        watcher, last = Watcher(root, self._deadline), looks[-1] if looks else None
        now = Look(root, "", last.time) if last and _is_resting(last) else watcher.look(last)
        now.at_stop, self.problem = self._ends_turn, watcher.problem
        self._journal.add(now)
        if now.tree and self._trees is not None:
            self._trees.append(LookedTree(watcher, now, [*looks, now]))

    def _look(self, root: str, last: Look | None) -> Look:
        if last and _is_resting(last):
            return Look(root, "", last.time)
        from backcheck.repository.watcher import Watcher

        return Watcher(root, self._deadline).look(last)


def _is_resting(last: Look) -> bool:
    """A tree that is too large would otherwise cost a second at every call."""
    return not last.tree and time.time() < last.time + _REST_SECONDS
