"""A work tree as the ledger sees it: its fingerprints, its kept results, and git's state."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import islice

from backcheck.core import limits
from backcheck.core.looks import GitState, Look, Result, WorkTree
from backcheck.repository.git import names_in
from backcheck.repository.watcher import Watcher
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Differences

_OPERATIONS = {
    "rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert",
}  # fmt: skip
_CI_FILES = (
    ".github/workflows", ".gitlab-ci.yml", ".circleci", ".buildkite", ".travis.yml", "Jenkinsfile",
    "azure-pipelines.yml", "bitbucket-pipelines.yml", ".woodpecker", ".woodpecker.yml",
    ".drone.yml", ".forgejo/workflows", ".gitea/workflows",
)  # fmt: skip
_MAKE_COMMITS = ("commit", "revert", "cherry-pick", "am")
_MOST_SCANNED, _MOST_COMPARED = 200, 10


class LookedTree(WorkTree):
    """A question that cannot be answered in time gets the answer that claims least."""

    def __init__(self, watcher: Watcher, now: Look, looks: list[Look]) -> None:
        super().__init__(now, looks, watcher.store.results())
        self._watcher, self._git, self._compared = watcher, watcher.git, 0
        marks = (name for name in _OPERATIONS if os.path.lexists(f"{self._git.folder}/{name}"))
        self.operation = _OPERATIONS.get(next(marks, ""), "")
        self.has_ci = any(os.path.lexists(f"{self.root}/{name}") for name in _CI_FILES)

    def keep(self, results: Iterable[Result], spare: list[Result]) -> None:
        known = {result.name for result in self.results}
        if new := [result for result in results if result.name not in known]:
            for result in new:
                self._watcher.store.keep(result)
            self._watcher.store.prune(sorted(new + self.results, key=lambda r: -r.time), spare)

    def differences(self, before: str, after: str) -> Differences | None:
        return self._watcher.differences(before, after)

    def written_at(self, path: str) -> float | None:
        return self._watcher.written_at(path)

    def differs_in_code(self, path: str, before: str) -> bool:
        self._compared += 1
        if self._compared > _MOST_COMPARED:
            return True
        fingerprints = self._watcher.fingerprints
        try:
            old = fingerprints.outline(path, before)
            return old is None or old != fingerprints.outline_now(path)
        except OSError:
            return False

    def is_tracked(self, path: str) -> bool:
        try:
            entry = self._git.ask("ls-files", "-v", "--stage", "--", f":(literal){path}")
        except OSError:
            return False
        return entry.startswith(b"H 100")

    def with_conflict_markers(self, paths: Iterable[str]) -> list[str]:
        return [path for path in islice(paths, _MOST_SCANNED) if self._has_marker(path)]

    def _has_marker(self, path: str) -> bool:
        content = b"\n" + self._watcher.fingerprints.content(path, limits.MB)
        return all(mark in content for mark in (b"\n<<<<<<< ", b"\n=======", b"\n>>>>>>> "))

    def git_state(self, since: Look) -> GitState | None:
        try:
            return self._read_state(since)
        except OSError:
            return None

    def _read_state(self, since: Look) -> GitState:
        git, state = self._git, GitState()
        head = git.ask("rev-parse", "HEAD", "--abbrev-ref", "HEAD", may_fail=True)
        state.tip, _, branch = os.fsdecode(head).strip().partition("\n")
        state.uncommitted = self._watcher.fingerprints.modified
        if not state.tip.isalnum():  # nothing has been committed yet
            state.tip = ""
            return state
        staged = git.ask(
            "diff-index", "-z", "--cached", "--name-only", "--no-renames", "HEAD", "--"
        )
        state.uncommitted = list(dict.fromkeys(state.uncommitted + names_in(staged)))
        state.branch = branch if branch != "HEAD" else ""
        self._follow_commit(state, *last_commit(self._moves_since(since)))
        fetched = ((key[7:-6], value) for key, value in git.settings if key.endswith(".fetch"))
        state.remotes = [remote for remote, refs in fetched if "refs/heads/*" in refs]
        if any(key.startswith("remote.") for key, _ in git.settings):
            unpushed = ("rev-list", "--count", state.tip, "--not", "--remotes", "--")
            state.unpushed = git.ask_number(*unpushed)
        return state

    def _follow_commit(self, state: GitState, commit: str, made_at: float, was_reset: bool) -> None:
        """HEAD may have moved on since the turn's commit. A reset one may live on in a branch."""
        if commit and commit != state.tip:
            listing = ("for-each-ref", "--format=%(refname:short)", "refs/heads")
            holding = os.fsdecode(self._git.ask(*listing, "--contains", commit)).split()
            if was_reset and not holding:
                state.is_undone = True
                return
            state.branch = state.branch if state.branch in holding else "".join(holding[:1])
        state.tip, state.committed_at = commit or state.tip, made_at

    def _moves_since(self, look: Look) -> bytes:
        grown = self.now.moves - look.moves
        return (
            files.read_tail(f"{self._git.folder}/logs/HEAD", min(grown, limits.MB))
            if grown > 0
            else b""
        )


def last_commit(moves: bytes) -> tuple[str, float, bool]:
    """The last commit made, as later rebased; when it was; whether a reset took HEAD off it.

    A line of git's log of HEAD reads `OLD NEW NAME <ADDRESS> SECONDS ZONE<tab>ACTION: SUBJECT`.
    """
    made: list[tuple[str, float]] = []
    dropped = ("", 0.0)
    for line in moves.decode("ascii", "replace").split("\n"):
        facts, _, message = line.partition("\t")
        words, action = facts.split(" "), message.partition(":")[0]
        if len(words) < 4 or not (words[1].isalnum() and words[-2].isdecimal()):
            continue
        if action.partition(" ")[0] in _MAKE_COMMITS:
            made.append((words[1], float(words[-2])))
        elif made and action == "reset" and words[0] == made[-1][0]:
            dropped = made[-1]
            while made and made[-1][0] != words[1]:
                made.pop()
        elif made and action.endswith("(finish)"):
            made[-1] = words[1], made[-1][1]
    return (*made[-1], False) if made else (*dropped, True)
