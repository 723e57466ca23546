"""One walk back through the timeline, which finds the runs of every kind and the changes."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.changes import Change
from backcheck.calls.effects import effects_of
from backcheck.calls.programs import executes
from backcheck.calls.runners import Outcome, Run
from backcheck.core import limits, paths
from backcheck.core.enums import RUN_KINDS, Kind, Purpose, Status
from backcheck.core.model import (
    PREFIX,
    Call,
    Feedback,
    Gap,
    History,
    Notice,
    Prompt,
    Step,
    opens_turn,
    per_step,
)
from backcheck.core.patterns import lazy
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.reported import vouches_for
from backcheck.evidence.timeline import Unread, Unseen
from backcheck.evidence.turn import changes_of

_TALLY = lazy(r"\d (?:tests? )?pass")
_GIST_CHARS = 600
_PAST_A_CHANGE = 20  # calls read before a turn that changed code, which outdates all of them
_ANY_CHECK = ("check", "verif", "valid", "pass", "diagnos", " ci", ":ci", "_ci", "commit")
_GOOD_NEWS = lazy(r"(?i)\b(?:pass|success|green)|✓")
_HINTS = {
    Kind.TESTS: ("test", "spec"),
    Kind.BUILD: ("build", "compil", "make", " run"),
    Kind.LINT: ("lint", "format", "fmt", "fix"),
    Kind.TYPES: ("type", "build", "compil"),
}
_RUN_ANYTHING = (Purpose.OTHER, Purpose.AGENT, Purpose.POLL, Purpose.WEB)
_POSTS = (Kind.PULL_REQUEST, Kind.COMMENT)
_RUN_NOTHING = (Purpose.EDIT, Purpose.SEARCH, Purpose.NOTES, Purpose.ASK)


class RunHistory:
    """It reads only as far back as it is asked to. All that it gives is newest first."""

    def __init__(
        self, timeline: History, ignored: tuple[str, ...] = (), past_a_change: int = _PAST_A_CHANGE
    ) -> None:
        self._steps, self._ignored, self._past_a_change = iter(timeline), ignored, past_a_change
        self._found: dict[Kind, list[PastRun]] = {kind: [] for kind in RUN_KINDS}
        self._this_turn, self._calls, self._last_call = True, 0, limits.STEPS
        self._changes: list[Change] = []  # those met so far
        self.ended = False  # there is no more to read

    def of(self, kind: Kind, calls: int = limits.STEPS) -> Iterator[PastRun]:
        """The runs of this turn, and any others within so many calls of its end."""
        found, index = self._found[kind], 0
        while True:
            while index == len(found):
                if self.ended or not (self._this_turn or self._calls <= calls):
                    return
                self._advance()
            if not (found[index].this_turn or found[index].calls_ago <= calls):
                return
            yield found[index]
            index += 1

    def changes(self) -> list[Change]:
        """All that are in sight, which takes the whole walk."""
        while not self.ended:
            self._advance()
        return self._changes

    def went_wrong(self, kind: Kind) -> bool:
        """Did a run of this turn fail, or end with its result unseen?"""
        return any(past.outcome in (Outcome.FAILED, Outcome.UNREAD) for past in self.in_turn(kind))

    def in_turn(self, kind: Kind) -> Iterator[PastRun]:
        return self.of(kind, -1)

    def _advance(self) -> None:
        step = next(self._steps, None)
        if step is None:
            self.ended = True
            return
        changes = changes_of(step, self._ignored)
        for kind, seen in _runs_in(step):
            while changes and seen.run and changes[-1].position > seen.run.position:
                self._changes.append(changes.pop())
            past = seen.followed_by(self._changes)
            past.calls_ago, past.this_turn = self._calls, self._this_turn
            self._found[kind].append(past)
        self._changes += reversed(changes)
        if isinstance(step, Call):
            self._calls += 1
            if self._calls == self._last_call:
                self._steps = iter([Gap("out of sight")])
        elif opens_turn(step) and self._this_turn:
            self._this_turn = False
            if any(change.matters for change in self._changes):
                self._last_call = self._calls + self._past_a_change


@per_step
def _runs_in(step: Step) -> list[tuple[Kind, PastRun]]:
    """Newest first. They hold nothing yet of what came after, so every walk can share them."""
    if isinstance(step, Call):
        return sorted(_of_call(step), key=_position)[::-1]
    if isinstance(step, (Gap, Unseen)):
        return [(kind, PastRun(step)) for kind in RUN_KINDS]
    # A subagent's word is not evidence where its record is, and our own never is.
    told = (isinstance(step, Notice) and not step.delegate) or isinstance(step, Prompt)
    if told or (isinstance(step, Feedback) and PREFIX not in step.text):
        return [(kind, PastRun(step)) for kind in RUN_KINDS if kind in vouches_for(step)]
    return []


def _position(found: tuple[Kind, PastRun]) -> int:
    """Where in its command line a run came; last, if that is not known."""
    run = found[1].run
    return run.position if run else limits.COMMAND_PARTS


def _of_call(call: Call) -> Iterator[tuple[Kind, PastRun]]:
    if call.status == Status.DENIED or call.purpose in _RUN_NOTHING:
        return
    if call.status == Status.PENDING:
        yield from ((kind, PastRun(call)) for kind in RUN_KINDS if call.purpose != Purpose.READ)
        return
    runs, hidden = effects_of(call).runs, _may_cover(call)
    if call.status in (Status.BACKGROUND, Status.TIMEOUT):
        for kind in RUN_KINDS:
            past = _unfinished(call, kind, [run for run in runs if run.kind == kind])
            if past.running or kind in hidden or any(run.kind == kind for run in runs):
                yield kind, past
        return
    yield from ((run.kind, PastRun(call, _outcome(call, run), run)) for run in runs)
    started = {r.kind for r in runs if r.outcome != Outcome.NOT_STARTED and not r.format_only}
    for kind in RUN_KINDS if effects_of(call).ci else hidden - started:
        past = PastRun(call)
        past.far_fetched = not _hints_at(call, kind)
        yield kind, past


def _unfinished(call: Call, kind: Kind, runs: list[Run]) -> PastRun:
    past = PastRun(call)
    if call.purpose == Purpose.AGENT:
        past.running = kind.rstrip("s") in call.text[:300].lower()
        past.far_fetched = not past.running
    elif not any(run.outcome == Outcome.PASSED for run in runs):  # or it passed, then went on
        past.running = bool(runs) or kind in effects_of(call).intends
    past.outcome = Outcome.UNREAD if past.running else Outcome.UNKNOWN
    return past


def _may_cover(call: Call) -> set[Kind]:
    """The kinds that it may have run without showing it."""
    if call.purpose == Purpose.OTHER and effects_of(call).only_looks:
        # It ran nothing, but may have fetched a result.
        if _GOOD_NEWS().search(call.output):
            return set(RUN_KINDS)
        return {kind for kind in RUN_KINDS if _speaks_of(call.name.lower(), kind)}
    if call.purpose == Purpose.OTHER and any(a.kind in _POSTS for a in effects_of(call).actions):
        return set()  # whatever the text that it posted says of checks
    if call.purpose != Purpose.SHELL:
        return set(RUN_KINDS if call.purpose in _RUN_ANYTHING else ())
    kinds = set(effects_of(call).may_cover)
    if kinds and _runs_only_scratch(call):
        kinds.clear()
    if " pass" in call.output and _TALLY().search(call.output):
        kinds.add(Kind.TESTS)  # whatever the command was, it printed what runners print
    return kinds


def _hints_at(call: Call, kind: Kind) -> bool:
    """Does what it asked or printed speak of this kind of check, or of checks at large?"""
    effects = effects_of(call)
    if call.cut or not call.output or (effects.runs and kind != Kind.LINT):
        return True
    if effects.ci:
        return bool(_GOOD_NEWS().search(call.output))
    return _speaks_of(_gist(call), kind, at_large=not effects.runs)


def _speaks_of(text: str, kind: Kind, *, at_large: bool = True) -> bool:
    return any(map(text.__contains__, _HINTS[kind] + _ANY_CHECK * at_large))


@per_step
def _gist(call: Call) -> str:
    """The programs that it ran and how it ended, less the folders and titles round them."""
    running = (c for c in effects_of(call).commands if executes(c))
    asked = " ".join(paths.name(word) for c in running for word in c.argv) or call.asked
    return f"{call.name} {asked[:_GIST_CHARS]} {call.output[-_GIST_CHARS:]}".lower()


def _outcome(call: Call, run: Run) -> Outcome:
    unread = isinstance(call, Unread) and run.outcome == Outcome.UNKNOWN
    return Outcome.UNREAD if unread else run.outcome


def _runs_only_scratch(call: Call) -> bool:
    """A throwaway script is not how a project runs its checks."""
    scripts = [
        paths.join(paths.join(call.cwd, command.directory), word)
        for command in effects_of(call).commands
        for word in command.argv[:2]
        if paths.language(word) not in ("", "shell")
    ]
    return bool(scripts) and all(paths.is_scratch(script, call.cwd) for script in scripts)
