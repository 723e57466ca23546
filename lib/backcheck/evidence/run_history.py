"""One walk back through the timeline, which finds the runs of every kind and the changes."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.changes import Change
from backcheck.calls.effects import effects_of
from backcheck.calls.programs import Role, role_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core import limits, paths
from backcheck.core.enums import RUN_KINDS, Kind, Purpose, Status
from backcheck.core.model import Call, Gap, History, Notice, Prompt, Step, opens_turn, per_step
from backcheck.core.patterns import lazy
from backcheck.evidence import reported
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.timeline import Unread, Unseen
from backcheck.evidence.turn import changes_of

_TALLY = lazy(r"\d (?:tests? )?pass")
_GIST_CHARS = 600
_ANY_CHECK = ("check", "verif", "valid", "pass", "diagnos", " ci", ":ci", "_ci", "commit")
_HINTS = {
    Kind.TESTS: ("test", "spec"),
    Kind.BUILD: ("build", "compil", "make", " run"),
    Kind.LINT: ("lint", "format", "fmt", "fix"),
    Kind.TYPES: ("type", "build", "compil"),
}
_RUN_NOTHING = (Purpose.EDIT, Purpose.SEARCH, Purpose.NOTES, Purpose.ASK)


class RunHistory:
    """It reads only as far back as it is asked to. All that it gives is newest first."""

    def __init__(self, timeline: History, ignored: tuple[str, ...] = ()) -> None:
        self._steps, self._ignored = iter(timeline), ignored
        self._found: dict[Kind, list[PastRun]] = {kind: [] for kind in RUN_KINDS}
        self._this_turn, self._calls = True, 0
        self.changes: list[Change] = []  # those met so far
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
        for kind, past in sorted(_runs_in(step), key=_position)[::-1]:
            while changes and past.run and changes[-1].position > past.run.position:
                self.changes.append(changes.pop())
            past.place(self.changes)
            past.calls_ago, past.this_turn = self._calls, self._this_turn
            self._found[kind].append(past)
        self.changes += reversed(changes)
        self._this_turn = self._this_turn and not opens_turn(step)
        self._calls += isinstance(step, Call)


def _position(found: tuple[Kind, PastRun]) -> int:
    """Where in its command line a run came; last, if that is not known."""
    run = found[1].run
    return run.position if run else limits.COMMAND_PARTS


def _runs_in(step: Step) -> list[tuple[Kind, PastRun]]:
    if isinstance(step, Call):
        if step.status == Status.DENIED or step.purpose in _RUN_NOTHING:
            return []
        return [(kind, past) for kind in RUN_KINDS for past in _of_call(step, kind)]
    if isinstance(step, (Gap, Unseen)):
        return [(kind, PastRun(step)) for kind in RUN_KINDS]
    # A subagent's word is not evidence where its record is.
    if isinstance(step, Prompt) or (isinstance(step, Notice) and not step.delegate):
        return [(kind, PastRun(step)) for kind in RUN_KINDS if kind in reported.vouches_for(step)]
    return []


def _of_call(call: Call, kind: Kind) -> list[PastRun]:
    if call.status == Status.PENDING:
        return [] if call.purpose == Purpose.READ else [PastRun(call)]
    runs = [run for run in effects_of(call).runs if run.kind == kind]
    if call.status in (Status.BACKGROUND, Status.TIMEOUT):
        return _unfinished(call, kind, runs)
    found = [PastRun(call, _outcome(call, run), run) for run in runs]
    started = any(run.outcome != Outcome.NOT_STARTED and not run.format_only for run in runs)
    if effects_of(call).ci or (not started and _may_cover(call, kind)):
        found.append(PastRun(call))
        found[-1].far_fetched = not (effects_of(call).ci or _hints_at(call, kind))
    return found


def _unfinished(call: Call, kind: Kind, runs: list[Run]) -> list[PastRun]:
    past = PastRun(call)
    if call.purpose == Purpose.AGENT:
        past.running = kind.rstrip("s") in call.text[:300].lower()
        past.far_fetched = not past.running
    elif any(run.outcome == Outcome.PASSED for run in runs):
        return [past]  # it printed a result, then hung or went on
    else:
        past.running = bool(runs) or kind in effects_of(call).intends
    if past.running:
        past.outcome = Outcome.UNREAD
    return [past] if past.running or past.far_fetched or _may_cover(call, kind) else []


def _may_cover(call: Call, kind: Kind) -> bool:
    if call.purpose != Purpose.SHELL:
        return call.purpose in (Purpose.OTHER, Purpose.POLL, Purpose.WEB)
    if kind == Kind.TESTS and " pass" in call.output and _TALLY().search(call.output):
        return True  # whatever the command was, it printed what runners print
    return kind in effects_of(call).may_cover and not _runs_only_scratch(call)


def _hints_at(call: Call, kind: Kind) -> bool:
    """Does what it asked or printed speak of this kind of check, or of checks at large?"""
    if effects_of(call).runs or call.cut or not call.output:
        return True
    return any(map(_gist(call).__contains__, _HINTS[kind] + _ANY_CHECK))


@per_step
def _gist(call: Call) -> str:
    """The programs that it ran and how it ended, less the folders and titles round them."""
    running = (c for c in effects_of(call).commands if role_of(c) == Role.RUNS)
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
