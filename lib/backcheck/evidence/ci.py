"""The ledger's row for CI: the last listing that the agent fetched since it pushed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from backcheck.calls import programs
from backcheck.calls.actions import Attempt
from backcheck.calls.ci import CiState, Job, Listing
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Kind
from backcheck.core.model import PREFIX, Call, Notice, Prompt, Reply, Step, seconds_at
from backcheck.evidence.blind_spots import has_good_news, is_hole, may_have_acted
from backcheck.evidence.shipments import attempts_at

_TRUNKS = ("main", "master")
_SHOWN = (CiState.GREEN, CiState.RED, CiState.PENDING, CiState.NOT_READ)
_CLOCK_SKEW = 120  # seconds by which this machine's clock may be ahead of the forge's


class CiRow:
    """Pass steps newest first. `pulls` are the pull requests in question, if any are known."""

    def __init__(self, steps: Iterable[Step], pulls: Sequence[int] = ()) -> None:
        self.listing: Listing | None = None
        self.step: Step | None = None  # the call that fetched the listing, or else the push
        self.hidden = False  # a later step may have told the agent more
        self.push: Attempt | None = None
        self._commit: Attempt | None = None
        self._committed = 0.0  # when
        self._pulls, self._read = pulls, set[int]()
        for step in steps:
            if self.push is None:
                self._take(step)
            if self.push and not (self.listing and self.listing.of_commits):
                break
            if self.push and (commit := _last(Kind.COMMIT, step)):
                self._commit, self._committed = commit, step.time
                break

    def _take(self, step: Step) -> None:
        self.push = _last(Kind.PUSH, step)
        fetched = effects_of(step).ci if isinstance(step, Call) else None
        listing = fetched.about(self._pulls) if fetched else None
        if listing and not (self.push and self.push.position > listing.position):
            self._read.add(listing.pull)
            if self.listing is None:
                self.listing, self.step = listing, step
        elif self.listing is None:
            self.step = step if self.push else None
            self.hidden = self.hidden or not (fetched or self.push or _tells_nothing(step))

    @property
    def jobs(self) -> list[Job]:
        """Those known to be of the code as last pushed. A list goes back through older commits."""
        listing = self.listing
        if listing is None:
            return []
        if listing.of_commits and listing.exact:
            return self._since_commit(list(filter(self._is_current, listing.jobs)))
        pushed = self.push.branch if self.push else ""
        return [job for job in listing.jobs if not pushed or job.branch in ("", pushed)]

    @property
    def unsettled(self) -> list[Job]:
        return [job for job in self.jobs if job.state in (CiState.RED, CiState.PENDING)]

    @property
    def is_of_other_work(self) -> bool:
        """With none named, several pull requests were read since, or one after a push to main."""
        read = self._read.union(job.pull for job in self.jobs) - {0}
        to_trunk = self.push is not None and self.push.branch in _TRUNKS
        return not self._pulls and len(read) > (0 if to_trunk else 1)

    @property
    def state(self) -> CiState:
        listing = self.listing
        if listing is None:
            return CiState.UNKNOWN if self.hidden else CiState.NOT_READ
        states = {job.state for job in self.jobs if listing.exact or job.pull in self._pulls}
        for state in (CiState.RED, CiState.PENDING):
            if state in states:
                return state
        is_whole = listing.whole or (listing.of_commits and not listing.clipped)
        if CiState.GREEN in states and is_whole:
            return CiState.GREEN
        if states == {CiState.SKIPPED}:  # for which `gh` exits 0
            return CiState.SKIPPED
        return listing.overall or CiState.UNKNOWN

    @property
    def words(self) -> str:
        """As on the receipt: "CI red"."""
        return f"CI {self.state if self.state in _SHOWN else 'no result'}"

    def _since_commit(self, runs: list[Job]) -> list[Job]:
        """An amended commit has the title of its old runs, which its new ones replace."""
        since = self._committed - _CLOCK_SKEW
        return [run for run in runs if seconds_at(run.started) >= since] or runs

    def _is_current(self, job: Job) -> bool:
        commit = self._commit
        if commit is None or not job.commit:
            return False
        by_hash = bool(commit.name) and job.commit.startswith(commit.name)
        return by_hash or commit.message.strip().startswith(job.commit.rstrip("…."))


def _last(kind: Kind, step: Step) -> Attempt | None:
    return next((a for a in attempts_at(step) if a.kind == kind and not a.failed), None)


def _tells_nothing(step: Step) -> bool:
    """The user may have looked at CI, a task may have watched it, and a merge has met it."""
    if is_hole(step) or isinstance(step, (Prompt, Notice)):
        return False
    if not isinstance(step, Call):
        return isinstance(step, Reply) or PREFIX in step.text or not has_good_news(step.text)
    commands = effects_of(step).commands
    if any(attempt.deferred and not attempt.worked for attempt in attempts_at(step)):
        return not has_good_news(step.output)  # a merge that is only armed has met no check
    asks = any(c.program in ("gh", "glab") or programs.shows_log(c) for c in commands)
    may_tell = asks or may_have_acted(step) or not (step.command or step.path)
    is_news = may_tell and (has_good_news(step.output) or not step.output)
    return not (is_news or "run rerun" in step.command or _last(Kind.MERGE, step))
