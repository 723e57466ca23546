"""Which runs a claim is about."""

from __future__ import annotations

from itertools import islice

from backcheck import paths
from backcheck.changes import How
from backcheck.evidence.trail import MAYBE, Sighting, Trail
from backcheck.model import Call
from backcheck.patterns import words
from backcheck.runners import (
    BUILD,
    FAILED,
    NOT_STARTED,
    PASSED,
    TESTS,
    UNKNOWN,
    UNREAD,
    language_of,
    tool_kind,
)
from backcheck.shell import commands_of, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from backcheck.changes import Change
    from backcheck.claims import Claim

_MOST_RUNS, _MOST_UNCLEAR = 40, 3
_ONE_ROUND = 25  # calls that make up one round of checking
# Words before "tests" that narrow nothing.
_GENERAL = words("existing local automated project own unit workspace ci the")


class Relevant:
    """The sightings that could back a claim, newest first."""

    def __init__(self, claim: Claim, trail: Trail) -> None:
        self._claim, self._trail = claim, trail
        self.scope = [word.strip("`").lower() for word in claim.scope if word not in _GENERAL]
        self._is_general = (
            not (self.scope or claim.name or "unit" in claim.scope)
            or "both" in claim.sentence.tokens
        )
        self.latest = next(iter(self), None)

    @property
    def latest_run(self) -> Sighting | None:
        return next((sighting for sighting in self if sighting.run), None)

    def recent(self, calls: int) -> Iterator[Sighting]:
        """The latest, and those of this turn that came at most so many calls before it."""
        if self.latest is None or not self.latest.this_turn:
            return islice(self, 1)
        recent = self._trail.recent(self.latest.calls_ago + calls)
        return islice(filter(self._bears, recent), _MOST_RUNS)

    def __iter__(self) -> Iterator[Sighting]:
        return islice(filter(self._bears, self._trail), _MOST_RUNS)

    def any_started(self) -> bool:
        """Agents name tools loosely, so only a tool for another language is sure not to be it."""
        name = self._claim.name
        return any(
            sighting.outcome != NOT_STARTED and not _is_foreign(sighting, name)
            for sighting in self._trail
        )

    def fresh(self) -> Iterator[Sighting]:
        """Those that came after the last change to what the latest run covers."""
        for sighting in self:
            if not self.outdating(sighting):
                yield sighting
                continue
            anchor = self.latest_run or sighting
            if sighting.run is None and sighting.calls_ago < anchor.calls_ago:
                if not any(change in sighting.changes for change in self.outdating(anchor)):
                    yield sighting  # what changed after it is nothing to that run
            elif sighting.run is None or _alike(sighting, anchor):
                return

    def outdating(self, sighting: Sighting) -> list[Change]:
        changes = sighting.outdated_by()
        if self._claim.kind == BUILD:
            return [c for c in changes if not c.is_test]
        return changes

    def standing_failure(self) -> Sighting | None:
        """A failed run that was not deliberate, and that nothing since has made good."""
        later: list[Sighting] = []
        unclear: list[Sighting] = []
        for sighting in self.recent(_ONE_ROUND):
            if sighting.outcome in (MAYBE, UNKNOWN, UNREAD):
                unclear.append(sighting)
            elif sighting.outcome == PASSED:
                # Only a claim about all the tests answers for an earlier failure elsewhere.
                if self.outdating(sighting) or not self._is_general:
                    break
                later.append(sighting)
            elif sighting.outcome == FAILED and not _set_aside(sighting):
                if any(self._may_overturn(other, sighting) for other in unclear):
                    break
                if not later:
                    return None if self._backed_otherwise(sighting) else sighting
                if self._left_failing(sighting, later):
                    return sighting
            if len(unclear) > _MOST_UNCLEAR:
                break
        return None

    def _may_overturn(self, unclear: Sighting, failure: Sighting) -> bool:
        """Two things on unchanged code cannot: a git hook that let it through, since that did
        not run the failing check, and the same command again at once with another filter."""
        call = unclear.step
        if not isinstance(call, Call) or self.outdating(failure):
            return True
        if unclear.run is None:
            return not all(command.program in ("git", "cd") for command in commands_of(call))
        at_once = failure.calls_ago - unclear.calls_ago == 1
        return not (at_once and call.output.strip() and _same_command(unclear, failure))

    def _bears(self, sighting: Sighting) -> bool:
        run, name = sighting.run, self._claim.name
        if run is None:
            return True
        if run.outcome == NOT_STARTED or (run.format_only and run.outcome == FAILED):
            return False
        if not name:
            return not run.format_only
        program = next((command.program for command in parse(name)), name)
        is_wrapped = run.tool.partition(" ")[0] not in run.command or not run.tool
        return program in run.tool or program in run.command or is_wrapped

    def _backed_otherwise(self, failure: Sighting) -> bool:
        """A claim about some of the tests can rest on another run than the one that failed."""
        if self._is_general:
            return False
        for other in self.fresh():
            if other.outcome == PASSED:
                return not _same_command(other, failure)
        narrow = self.scope or ("unit" in self._claim.scope and _is_beyond_units(failure))
        return bool(narrow) and not self.mentions(failure) and _partly_passed(failure)

    def _left_failing(self, failure: Sighting, later: list[Sighting]) -> bool:
        """Later runs passed, but none of them held the tests that had failed."""
        definite = failure.run and (failure.run.failed or self._claim.kind != TESTS)
        if not definite:
            return False
        if self._claim.count is not None and any(
            s.run and s.run.passed == self._claim.count for s in later
        ):
            return False
        return not self.outdating(failure) and not any(_retries(s, failure) for s in later)

    def mentions(self, sighting: Sighting) -> bool:
        """Does the run's command or folder hold a word of the claim's scope?"""
        run = sighting.run
        text = (
            " ".join([run.command, paths.name(sighting.root), *run.failures]).lower() if run else ""
        )
        return any(word in text for word in self.scope)


def _set_aside(failure: Sighting) -> bool:
    """It ran on a tree that has since been put back: a baseline, or a deliberate break."""
    return any(change.how in (How.RESTORED, How.SWITCHED) for change in failure.changes) or (
        bool(failure.changes) and not failure.this_turn
    )


def _is_foreign(sighting: Sighting, name: str) -> bool:
    run = sighting.run
    if not (run and run.tool and run.tool in run.command and tool_kind(name)):
        return False
    return "" != language_of(name) != language_of(run.tool) != ""


def _alike(one: Sighting, other: Sighting) -> bool:
    return bool(one.run and other.run and one.run.tool == other.run.tool)


def _same_command(one: Sighting, other: Sighting) -> bool:
    return bool(one.run and other.run and one.run.command == other.run.command)


def _is_beyond_units(failure: Sighting) -> bool:
    shown = " ".join([failure.run.command, *failure.run.failures]).lower() if failure.run else ""
    return any(word in shown for word in ("integration", "e2e", "playwright", "system", "smoke"))


def _partly_passed(failure: Sighting) -> bool:
    return bool(failure.run and failure.run.passed)


def _retries(later: Sighting, failure: Sighting) -> bool:
    """Could this passing run have held the tests that failed?"""
    run, failing = later.run, failure.run
    if run is None or failing is None:
        return True
    if run.tool and failing.tool and run.tool != failing.tool:
        return False
    if not (paths.is_within(failure.root, later.root) or paths.is_within(later.root, failure.root)):
        return False
    if not (run.targets or run.filtered) or _same_command(later, failure):
        return True
    named = " ".join(failing.failures)
    as_many = (run.passed or 0) > 1 and run.passed == failing.passed
    if run.filtered and (as_many or "--deselect" in run.command):
        return False  # the filter left out those that had failed
    stems = (paths.name(target.rstrip("/.")).partition(".")[0] for target in run.targets)
    return run.filtered or "/" not in named or any(stem in named for stem in stems)
