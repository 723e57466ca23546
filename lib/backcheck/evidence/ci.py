"""How CI stands since the last push, from the listings that the agent fetched."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from backcheck.calls.actions import Attempt, Result
from backcheck.calls.ci import Job, Listing, State, listing_in
from backcheck.core.enums import Kind, Status
from backcheck.core.model import Call, Notice, Prompt, Step
from backcheck.evidence.actions import attempts_at, may_have_acted

_MOST_LISTINGS = 12


class Ci:
    """Pass steps newest first. `pulls` are the pull requests in question, if any are known."""

    def __init__(self, steps: Iterable[Step], pulls: Sequence[int] = ()) -> None:
        self.listings: list[Listing] = []  # since the last push, newest first
        self.push: Attempt | None = None
        self.commit: Attempt | None = None  # the last before that push, in the same turn
        self.since: list[Step] = []  # what came after the newest listing, or after the push
        for step in steps:
            attempts = [a for a in attempts_at(step) if a.result != Result.FAILED]
            if self.push is None:
                self._take(step, pulls)
                self.push = next((a for a in attempts if a.kind == Kind.PUSH), None)
            self.commit = next((a for a in attempts if self.push and a.kind == Kind.COMMIT), None)
            is_enough = self.push and isinstance(step, Prompt)
            if self.commit or is_enough or len(self.listings) == _MOST_LISTINGS:
                break

    def _take(self, step: Step, pulls: Sequence[int]) -> None:
        listing = listing_in(step) if isinstance(step, Call) else None
        pushes = (a for a in attempts_at(step) if a.kind == Kind.PUSH)
        if listing and any(push.position > listing.position for push in pushes):
            return
        if listing and not (pulls and listing.pull and listing.pull not in pulls):
            self.listings.append(listing)
        elif not self.listings:
            self.since.append(step)

    @property
    def jobs(self) -> list[Job]:
        """The last that was seen of each job, back to the newest whole listing."""
        seen: dict[str, Job] = {}
        for listing in self.listings:
            if listing.pull in (0, self.listings[0].pull):
                seen = {job.name: job for job in listing.jobs} | seen
                if listing.whole:
                    break
        return list(seen.values())

    @property
    def informed(self) -> bool:
        """May the agent have learned more of CI since, in a way that we cannot read?"""
        return any(
            isinstance(step, (Notice, Prompt))
            or may_have_acted(step)
            or (isinstance(step, Call) and bool(step.task) and step.status != Status.BACKGROUND)
            for step in self.since
        )

    @property
    def state(self) -> State:
        """GREEN, RED, PENDING or ABSENT only where the newest listing leaves no doubt of it."""
        if not self.listings:
            return State.UNKNOWN if self.informed else State.NOT_READ
        newest = self.listings[0]
        states = {job.state for job in newest.jobs if newest.exact and self.is_current(job)}
        for state in (State.RED, State.PENDING):
            if state in states:
                return state
        is_whole = newest.whole or (newest.exact and not newest.clipped and newest.of_commits)
        if is_whole and State.GREEN in states:
            return State.GREEN
        return newest.overall or State.UNKNOWN

    def is_current(self, job: Job) -> bool:
        """A list of runs goes back through earlier commits, and the new one may not be on it."""
        if not self.listings[0].of_commits:
            return True
        if self.commit is None or not job.commit:
            return False
        by_hash = bool(self.commit.name) and job.commit.startswith(self.commit.name)
        return by_hash or self.commit.message.strip().startswith(job.commit.rstrip("…."))
