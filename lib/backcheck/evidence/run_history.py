"""The search of a timeline for the runs of one kind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile

from backcheck.calls import runners
from backcheck.calls.changes import Change
from backcheck.calls.changes.standing import still_standing
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Gap, History, Notice, Prompt, Step, opens_turn
from backcheck.core.patterns import lazy
from backcheck.core.settings import Settings
from backcheck.evidence import reported
from backcheck.evidence.past_run import MAYBE, RUNNING, PastRun
from backcheck.evidence.timeline import Unread, Unseen

_BRIEF_CALLS = 50
_TALLY = lazy(r"\d (?:tests? )?pass")


class RunHistory:
    """Sightings, newest first, found only as far back as they are asked for.

    A `brief` trail gives up once it has met a change to the code and then, for a long way, no
    sighting at all. That nothing ran since the change is known by then.
    """

    def __init__(self, timeline: History, kind: str, settings: Settings, *, brief: bool) -> None:
        self._steps, self._kind, self._settings = iter(timeline), kind, settings
        self._brief = brief
        self._found: list[PastRun] = []
        self._changes: list[Change] = []  # met so far, as with the two below
        self._this_turn, self._calls = True, 0

    def __iter__(self) -> Iterator[PastRun]:
        return self._sightings_while(lambda: True)

    def recent(self, calls: int) -> Iterator[PastRun]:
        """Those of this turn and within so many calls, found without looking further."""
        found = self._sightings_while(lambda: self._this_turn and self._calls <= calls)
        return takewhile(lambda s: s.this_turn and s.calls_ago <= calls, found)

    def _sightings_while(self, wanted: Callable[[], bool]) -> Iterator[PastRun]:
        index = 0
        while True:
            while index == len(self._found):
                step = next(self._steps, None) if wanted() else None
                if step is None:
                    return
                self._take(step)
            yield self._found[index]
            index += 1

    def _take(self, step: Step) -> None:
        for event in self._events(step):
            if isinstance(event, PastRun):
                event.changes, event.calls_ago = self._changes[:], self._calls
                event.this_turn = self._this_turn
                self._found.append(event)
            elif not self._ignored(event):
                self._changes.append(event)
        self._this_turn = self._this_turn and not opens_turn(step)
        self._calls += isinstance(step, Call)
        if self._brief and self._calls == _BRIEF_CALLS and not self._found:
            self._brief = False
            if still_standing(self._changes):
                self._steps = iter([Gap("far enough")])

    def _events(self, step: Step) -> list[PastRun | Change]:
        """What one step holds, newest first."""
        if not isinstance(step, Call):
            vouched = _is_told(step) and self._kind in reported.vouches_for(step)
            return [PastRun(step, MAYBE)] if vouched or isinstance(step, (Gap, Unseen)) else []
        if step.purpose == Purpose.EDIT:
            return list(effects_of(step).changes)
        sightings = self._sightings(step)
        if not (sightings and effects_of(step).changes):
            return list(reversed(sightings or effects_of(step).changes))
        placed: list[tuple[int, PastRun | Change]] = [
            (c.position, c) for c in effects_of(step).changes
        ]
        placed += zip(_positions(step, sightings), sightings)
        return [event for _, event in sorted(placed, key=lambda pair: pair[0])][::-1]

    def _sightings(self, call: Call) -> list[PastRun]:
        if call.status == Status.DENIED or call.purpose in (
            Purpose.SEARCH,
            Purpose.NOTES,
            Purpose.ASK,
        ):
            return []
        if call.status == Status.PENDING:
            return [] if call.purpose == Purpose.READ else [PastRun(call, MAYBE)]
        if call.status in (Status.BACKGROUND, Status.TIMEOUT):
            return self._unfinished(call)
        runs = self._runs(call)
        found = [PastRun(call, _outcome(call, run), run) for run in runs]
        if reported.shows_ci(call) or (not _any_started(runs) and self._may_cover(call)):
            found.append(PastRun(call, MAYBE))
        return found

    def _unfinished(self, call: Call) -> list[PastRun]:
        if call.purpose == Purpose.AGENT:
            asked = self._kind.rstrip("s") in call.text[:300].lower()
            return [PastRun(call, RUNNING)] if asked else []
        runs = self._runs(call)
        if any(run.outcome == runners.PASSED for run in runs):
            return [PastRun(call, MAYBE)]  # it printed a result, then hung or went on
        started = runs or self._kind in runners.kinds_of(call.command)
        if started:
            return [PastRun(call, RUNNING)]
        return [PastRun(call, MAYBE)] if self._may_cover(call) else []

    def _runs(self, call: Call) -> list[runners.Run]:
        runs = effects_of(call).runs
        return [run for run in runs if run.kind == self._kind]

    def _may_cover(self, call: Call) -> bool:
        if call.purpose != Purpose.SHELL:
            return call.purpose in (Purpose.OTHER, Purpose.POLL, Purpose.WEB)
        if self._kind == runners.TESTS and " pass" in call.output and _TALLY().search(call.output):
            return True  # whatever the command was, it printed what runners print
        return self._kind in effects_of(call).may_cover and not _runs_only_scratch(call)

    def _ignored(self, change: Change) -> bool:
        if not self._settings.ignored_paths:
            return False
        from fnmatch import fnmatchcase

        return any(
            fnmatchcase(f"/{change.shown}", f"*/{pattern.strip('/')}{ending}")
            for pattern in self._settings.ignored_paths
            for ending in ("", "/*")
        )


def _outcome(call: Call, run: runners.Run) -> str:
    unread = isinstance(call, Unread) and run.outcome == runners.UNKNOWN
    return runners.UNREAD if unread else run.outcome


def _is_told(step: Step) -> bool:
    """A subagent's word is not evidence where its record is."""
    return isinstance(step, Prompt) or (isinstance(step, Notice) and not step.delegate)


def _runs_only_scratch(call: Call) -> bool:
    """A throwaway script is not how a project runs its checks."""
    scripts = [
        paths.join(paths.join(call.cwd, command.directory), word)
        for command in effects_of(call).commands
        for word in command.argv[:2]
        if paths.language(word) not in ("", "shell")
    ]
    return bool(scripts) and all(paths.is_scratch(script, call.cwd) for script in scripts)


def _any_started(runs: list[runners.Run]) -> bool:
    return any(run.outcome != runners.NOT_STARTED and not run.format_only for run in runs)


def _positions(call: Call, sightings: list[PastRun]) -> Iterator[int]:
    """Where in its command line each run came; last, if that is not known."""
    texts = [command.text for command in effects_of(call).commands]
    start = 0
    for sighting in sightings:
        text = sighting.run.command if sighting.run else None
        position = next((i for i in range(start, len(texts)) if texts[i] == text), len(texts))
        start = position + 1 if text in texts[position + 1 :] else min(position, start)
        yield position
