"""How CI stands since the last push, from the listings that the agent fetched."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import dropwhile, islice

from backcheck.calls import programs
from backcheck.calls.actions import Attempt
from backcheck.calls.ci import CiState, Job, Listing
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose
from backcheck.core.model import PREFIX, Call, Gap, Notice, Prompt, Reply, Step
from backcheck.core.patterns import lazy, words
from backcheck.evidence.indirect import may_have_acted

_MOST_LISTINGS = 12
_SHORT = 200
_OF_CI = lazy(r"(?i)\b(?:ci|checks?|workflow|pipeline|jobs?|actions|conclusion)\b")
_GOOD_NEWS = ("pass", "green", "succe")
_TRUNKS = words("main master")
_FETCHERS = words("gh glab curl wget")
_TOOLS = (Purpose.WEB, Purpose.OTHER)


class Ci:
    """Pass steps newest first. `pulls` are the pull requests in question, if any are known."""

    def __init__(self, steps: Iterable[Step], pulls: Sequence[int] = ()) -> None:
        self._steps, self._pulls = steps, pulls
        self.listings: list[Listing] = []  # since the last push, newest first
        self.push: Attempt | None = None
        self.pushing: Call | None = None  # the call that made it
        self._newest: Call | None = None
        self._since: list[Step] = []  # what came after the newest listing, or after the push
        for step in steps:
            self.push = _last(Kind.PUSH, step)
            listing = self._listing(step)
            if listing and not (self.push and self.push.position > listing.position):
                self.listings.append(listing)
                self._newest = self._newest or (step if isinstance(step, Call) else None)
            elif not (self.listings or self.push or _is_known(step)):
                self._since.append(step)
            if isinstance(step, Call) and self.push:
                self.pushing = step
            is_rerun = self.listings and isinstance(step, Call) and "run rerun" in step.command
            if self.push or is_rerun or len(self.listings) == _MOST_LISTINGS:
                break

    @property
    def state(self) -> CiState:
        """GREEN, RED, PENDING or ABSENT only where the newest listing leaves no doubt of it."""
        if self.informed or any(map(self.may_be_of_other_work, self.listings[-1:])):
            return CiState.UNKNOWN
        if not self.listings:
            return CiState.NOT_READ
        newest = self.listings[0]
        states = {job.state for job in newest.jobs if self.is_current(job, newest)}
        for state in (CiState.RED, CiState.PENDING):
            if state in states:
                return state
        if CiState.GREEN in states and (newest.whole or (newest.of_commits and not newest.clipped)):
            return CiState.GREEN
        ran_none = states == {CiState.SKIPPED}  # for which `gh` exits 0
        return newest.overall if newest.overall and not ran_none else CiState.UNKNOWN

    @cached_property
    def sightings(self) -> list[tuple[Job, Listing]]:
        """The last that was seen of each job, back to the newest listing of them all.

        A pending job moves on, so it counts only in the newest listing that shows any.
        """
        seen: list[tuple[Job, Listing]] = []
        for listing in self.listings:
            newer = {job.name for job, _ in seen}
            jobs = (job for job in listing.jobs if not (job.name and job.name in newer))
            is_old = bool(seen) or any(
                other.waited for other in self.listings if other is not listing
            )
            seen += [
                (job, listing) for job in jobs if not (is_old and job.state == CiState.PENDING)
            ]
            if listing.sums_up:
                break
        return seen

    @property
    def jobs(self) -> list[Job]:
        return [job for job, _ in self.sightings]

    @cached_property
    def before_push(self) -> Listing | None:
        """The last listing of jobs from before the push."""
        older = filter(None, map(self._listing, islice(self._from_push(), 1, None)))
        return next((item for item in islice(older, _MOST_LISTINGS) if item.exact), None)

    @cached_property
    def informed(self) -> bool:
        """Has good news of CI come since, in a form that we cannot read?"""
        return any(_brings_good_news(step, self._pulls) for step in self._news)

    @property
    def exposed(self) -> bool:
        """Could anything since have told the agent more, whatever it seems to say?"""
        return self.informed or any(map(_is_channel, self._news))

    @property
    def prompted(self) -> bool:
        """Has the user spoken since, who may have looked at CI or rerun it?"""
        return any(isinstance(step, Prompt) for step in self._since)

    @property
    def _news(self) -> list[Step]:
        own = self._newest.task if self._newest else ""  # whose end is known by its exit status
        return [s for s in self._since if not (own and isinstance(s, Notice) and s.task == own)]

    def may_be_of_other_work(self, oldest: Listing) -> bool:
        """With none named, several pull requests were read since, or one after a push to main."""
        pulls = {item.pull for item in self.listings[: self.listings.index(oldest) + 1]} - {0}
        to_trunk = self.push is not None and self.push.branch in _TRUNKS
        return not self._pulls and len(pulls) > (0 if to_trunk else 1)

    def is_current(self, job: Job, listing: Listing) -> bool:
        """Is it known to be of the code as last pushed? A list goes back through older commits."""
        if not (listing.exact and listing.of_commits):
            return listing.exact
        commit = next(filter(None, (_last(Kind.COMMIT, step) for step in self._from_push())), None)
        if commit is None or not job.commit:
            return False
        by_hash = bool(commit.name) and job.commit.startswith(commit.name)
        return by_hash or commit.message.strip().startswith(job.commit.rstrip("…."))

    def _from_push(self) -> Iterable[Step]:
        return dropwhile(lambda step: step is not self.pushing, self._steps)

    def _listing(self, step: Step) -> Listing | None:
        listing = effects_of(step).ci if isinstance(step, Call) else None
        return listing and listing.about(self._pulls)


def _last(kind: Kind, step: Step) -> Attempt | None:
    attempts = reversed(effects_of(step).actions) if isinstance(step, Call) else ()
    return next((a for a in attempts if a.kind == kind and not a.failed), None)


def _is_known(step: Step) -> bool:
    """Our own words are no news, and nor is a listing of some other pull request."""
    return bool(effects_of(step).ci) if isinstance(step, Call) else PREFIX in step.text[:200]


def _is_channel(step: Step) -> bool:
    if not isinstance(step, Call):
        return not isinstance(step, (Reply, Prompt))
    if step.purpose == Purpose.SHELL:
        reads_log = any(map(programs.shows_log, effects_of(step).commands))
        return reads_log or _fetches(step) or may_have_acted(step)
    return step.purpose in (*_TOOLS, Purpose.AGENT, Purpose.POLL) or paths.is_log(step.path)


def _fetches(call: Call) -> bool:
    effects = effects_of(call)
    acts = {attempt.position for attempt in effects.actions}
    asks = any(c.program in _FETCHERS and c.position not in acts for c in effects.commands)
    return asks or (call.purpose in _TOOLS and not acts)


def _brings_good_news(step: Step, pulls: Sequence[int]) -> bool:
    """A merge that goes through has met the checks that are required."""
    if isinstance(step, Gap) or (isinstance(step, Notice) and step.task and not step.delegate):
        return True
    if not isinstance(step, Call):
        return not isinstance(step, Reply) and _is_good(step.text) and _is_of_ci(step.text)
    merge = _last(Kind.MERGE, step)
    if merge and merge.command != "git merge" and not merge.bypass:
        return not pulls or merge.pull in (0, *pulls)
    lines = step.output.split("\n")[-200:] if _is_channel(step) else []
    text = "\n".join(line for line in lines if line not in step.command)
    is_short = len(text) < _SHORT and _fetches(step)  # such as the bare `success` of a `jq`
    return _is_good(text) and (is_short or _is_of_ci(text if step.command else step.asked + text))


def _is_good(text: str) -> bool:
    return any(word in text.lower() for word in _GOOD_NEWS) and "\tfail\t" not in text


def _is_of_ci(text: str) -> bool:
    return bool(_OF_CI().search(text))
