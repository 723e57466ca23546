"""Which runs a claim is about."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile

from backcheck.calls.runners import BUILD, FAILED, NOT_STARTED, language_of, tool_kind
from backcheck.calls.shell import parse
from backcheck.core import paths
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.changes import Change
    from backcheck.evidence.past_run import PastRun
    from backcheck.evidence.run_history import RunHistory
    from backcheck.prose.claims.claim import Claim

_MOST_RUNS = 40
# Words beside "tests" that narrow nothing.
_GENERAL = words("existing local automated project own unit workspace ci the")


class RunsForClaim:
    """The sightings that could back a claim, newest first."""

    def __init__(self, claim: Claim, trail: RunHistory) -> None:
        self.claim, self._trail = claim, trail
        self.scope = [word.strip("`").lower() for word in claim.scope if word not in _GENERAL]
        named = parse(claim.name) if claim.name else []
        self._program = named[0].program if named else claim.name
        self.latest = next(iter(self), None)

    def __iter__(self) -> Iterator[PastRun]:
        return islice(filter(self._bears, self._trail.of(self.claim.kind)), _MOST_RUNS)

    @property
    def latest_run(self) -> PastRun | None:
        return next((sighting for sighting in self if sighting.run), None)

    def recent(self, calls: int) -> Iterator[PastRun]:
        """The latest, and those of this turn that came at most so many calls before it."""
        if self.latest is None or not self.latest.this_turn:
            return islice(self, 1)
        reach = self.latest.calls_ago + calls
        recent = takewhile(lambda s: s.calls_ago <= reach, self._trail.of(self.claim.kind, -1))
        return islice(filter(self._bears, recent), _MOST_RUNS)

    def fresh(self) -> Iterator[PastRun]:
        """Those that came after the last change to what the latest run covers."""
        for sighting in self:
            if not self.outdating(sighting):
                yield sighting
                continue
            anchor = self.latest_run or sighting
            if sighting.run is None and sighting.calls_ago < anchor.calls_ago:
                if not any(change in sighting.changes for change in self.outdating(anchor)):
                    yield sighting  # what changed after it is nothing to that run
            elif sighting.run is None or sighting.has_tool_of(anchor):
                return

    def outdating(self, sighting: PastRun) -> list[Change]:
        changes = sighting.outdated_by
        return [c for c in changes if not c.is_test] if self.claim.kind == BUILD else changes

    def any_started(self) -> bool:
        return any(
            s.outcome != NOT_STARTED and not self._is_foreign(s)
            for s in self._trail.of(self.claim.kind)
        )

    def mentions(self, sighting: PastRun) -> bool:
        """Does the run's command, folder or a failing test hold a word of the claim's scope?"""
        run = sighting.run
        parts = [run.command, paths.name(sighting.root), *run.failures] if run else []
        return any(word in " ".join(parts).lower() for word in self.scope)

    def _bears(self, sighting: PastRun) -> bool:
        run = sighting.run
        if run is None:
            return True
        if run.outcome == NOT_STARTED or (run.format_only and run.outcome == FAILED):
            return False
        if not self._program:
            return not run.format_only
        is_wrapped = run.tool.partition(" ")[0] not in run.command or not run.tool
        return self._program in run.tool or self._program in run.command or is_wrapped

    def _is_foreign(self, sighting: PastRun) -> bool:
        """Agents name tools loosely, so only a tool for another language is sure not to be it."""
        run, name = sighting.run, self.claim.name
        if not (run and run.tool and run.tool in run.command and tool_kind(name)):
            return False
        return "" != language_of(name) != language_of(run.tool) != ""
