"""The runs on the timeline, each with what changed after it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from backcheck.calls.changes import Affects, Change, How, net_changes
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.calls.shell import parse
from backcheck.core import paths
from backcheck.core.enums import ROW_KINDS, Kind, Name, Status
from backcheck.core.model import Call, Gap, History, Step, opens_turn
from backcheck.core.quoting import code
from backcheck.evidence.blind_spots import hidden_checks, is_of_the_project, looks_like_a_check
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Result

REACH = 30  # calls read before the turn; a hook pays for each one
_TEST_ROOTS = ("test", "tests", "spec", "specs", "src", "lib", "__tests__")
_PROJECTS = (".sln", ".slnx", "proj", ".Tests", ".Test")
_LEAVING = (How.SWITCHED, How.STASHED, How.UNSTASHED, How.RESTORED)


class State(Name):
    """All that is ever said of a check, the worst first."""

    FAILED = "failed"
    RUNNING = "running"
    NO_RESULT = "no result"
    NOT_RERUN = "not rerun"
    PASSED = "passed"


_RESULTS = {Outcome.PASSED: State.PASSED, Outcome.FAILED: State.FAILED}


class PastRun:
    """`later` holds every change after the run, and `age` counts the steps since."""

    def __init__(self, step: Call, run: Run, later: Sequence[Change], age: float) -> None:
        self.step, self.run, self.later, self.age = step, run, later, age
        self.this_turn = True
        self.seen: Callable[[], list[Change] | None] = lambda: None  # the changes, by a look
        self.kept: Result | None = None  # the bytes that it ran on, by a look
        self.from_store = False  # another session ran it, or it is beyond the transcript's reach
        self.folder = paths.join(step.cwd, run.directory)
        self.tool = run.tool if run.tool != "generic" else ""  # empty if only a task is known
        self.result = _RESULTS.get(run.outcome, State.NO_RESULT)
        if step.status == Status.BACKGROUND and self.result == State.NO_RESULT:
            self.result = State.RUNNING

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of check that it counts for."""
        return ROW_KINDS if self.run.counts_for_all else (self.run.kind,)

    @cached_property
    def changes(self) -> list[Change]:
        """What differs now in the run's folder, newest first."""
        seen = self.seen()
        return list(filter(self.covers, net_changes(self.later) if seen is None else seen))

    @property
    def code_changes(self) -> list[Change]:
        """To source in the run's own language, beyond comments. A build leaves tests out."""
        language = self.run.language
        own = [c for c in self.changes if c.alters_code and language in ("", c.language)]
        return [c for c in own if not c.is_test] if self.run.kind == Kind.BUILD else own

    @property
    def is_of_other_code(self) -> bool:
        """Was the tree that it ran on put back or left at once, as after `git stash; pytest`?"""
        told = net_changes([change for change in self.later if not change.seen])
        return any(change.how in _LEAVING for change in list(filter(self.covers, told))[-1:])

    @property
    def tree_changed(self) -> bool:
        """Has a merge, a checkout or a stash come since?"""
        return any(change.affects == Affects.TREE for change in self.changes)

    @property
    def is_part(self) -> bool:
        """Was it of some of the tests? A folder that usually holds them all narrows nothing."""
        names = [
            paths.name(target.rstrip("/.")) for target in self.run.targets if "$" not in target
        ]
        holds_suite = any(name in _TEST_ROOTS or name.endswith(_PROJECTS) for name in names)
        return self.run.filtered or (bool(names) and not holds_suite)

    @property
    def is_surely_part(self) -> bool:
        """A project may keep all its tests in one folder, or always leave one group out."""
        inner = [t for t in self.run.targets if "/" in t.rstrip("/") and {"*", "$"}.isdisjoint(t)]
        if any(map(paths.language, inner)) or (self.run.filtered and not self.run.by_group):
            return True
        is_one_package = len(inner) == len(self.run.targets) == 1 and not paths.is_test(inner[0])
        return is_one_package and bool(self.tool) and self.tool in self.command

    @property
    def command(self) -> str:
        """What ran: for a run that shows only in a log or a git hook's output, its tool."""
        line = self.run.command
        if self.run.from_log or line.startswith("git "):
            line = self.tool or " ".join(line.split()[:2])
        return " ".join(word for word in line.split() if word != "2>&1")

    @property
    def shows_tool(self) -> bool:
        """Does the record name the tool? The shape of a summary is only a hint."""
        shown = f"{self.run.command.replace('.exe ', ' ')} {self.run.output}".lower()
        return bool(self.tool) and self.tool.lower() in shown

    @property
    def name(self) -> str:
        """How feedback refers to the run."""
        return code(self.command) if self.command else "run"

    @cached_property
    def argv(self) -> list[str]:
        """The command, apart from wrappers, variables and quoting."""
        return argv_of(self.run.command)

    def covers(self, change: Change) -> bool:
        """Is the change under the run's folder? A worktree inside the project is another copy."""
        place = change.path or change.cwd
        if not (place and self.step.cwd):
            return True
        near = paths.is_within(place, self.folder) if change.path else _nested(place, self.folder)
        return near and paths.worktree(place) == paths.worktree(self.folder)

    def has_tool_of(self, other: PastRun) -> bool:
        """A task that does not show its tool may have any."""
        if self.run.own_name or other.run.own_name:
            return self.run.own_name == other.run.own_name
        return self.tool == other.tool or not (self.tool and other.tool)

    def includes(self, other: PastRun) -> bool:
        """Did this run surely take in all that the other did?"""
        is_whole = not (self.run.targets or self.run.filtered or self.run.skipped)
        is_same = self.argv == other.argv or (is_whole and self.tool == other.tool != "")
        return is_same and self.folder == other.folder

    def repeats(self, earlier: PastRun) -> bool:
        """Did this run take in what the earlier one ran or, if that failed, what failed in it?"""
        takes_in_all = self.run.counts_for_all and self.result == State.PASSED
        if takes_in_all and not earlier.run.own_name:
            return paths.is_within(earlier.folder, self.folder)
        if not (self.has_tool_of(earlier) and _nested(self.folder, earlier.folder)):
            return False
        if self.argv == earlier.argv or not (self.run.targets or self.run.filtered):
            return earlier.result == State.FAILED or paths.is_within(earlier.folder, self.folder)
        if earlier.result == State.FAILED:
            return self._retries(earlier.run)
        return not self.run.filtered and _holds(self.run.targets, earlier.run.targets)

    def _retries(self, failure: Run) -> bool:
        """Could this run, of some of the tests, have held those that failed?"""
        run = self.run
        if failure.kind == Kind.TESTS and not (failure.failed or failure.failures):
            return True  # the suite broke before any test ran
        if run.filtered:  # unless the filter left out just those that had failed
            as_many = (run.passed or 0) > 1 and run.passed == failure.passed
            return not as_many and "--deselect" not in run.command
        ours, theirs = ([t.strip("./") for t in each.targets] for each in (run, failure))
        if theirs and not any(one in other or other in one for one in ours for other in theirs):
            return False
        named, files = " ".join(failure.failures), [n.split("::")[0] for n in failure.failures]
        names_files = "/" in named or (bool(files) and all(map(paths.language, ours + files)))
        stems = (paths.name(target).partition(".")[0] for target in ours)
        return not names_files or any(stem in named for stem in stems)


class BlindSpot:
    """A step that may hide a run. `later` holds every change after it."""

    def __init__(self, step: Step, later: Sequence[Change]) -> None:
        self.step, self.later = step, later
        self.is_start = isinstance(step, Gap)  # nothing before it is on record

    @property
    def looks_like_a_check(self) -> bool:
        return looks_like_a_check(self.step)


class RunRecord:
    """One walk back through the turn and `reach` calls before it. All is newest first."""

    def __init__(self, timeline: History, turn: Turn, reach: int) -> None:
        self.runs: dict[Kind, list[PastRun]] = {kind: [] for kind in ROW_KINDS}
        self.changes: list[Change] = []
        self.marks: list[tuple[Step, int]] = []  # each step, and how many changes came after it
        steps = list(_in_reach(timeline, reach))
        made = {step: turn.changes_of(step) for step, _ in steps}
        staged = _deleted_again([change for step in reversed(made) for change in made[step]])
        for step, this_turn in steps:
            self._take(step, [c for c in reversed(made[step]) if c not in staged], this_turn)

    def _take(self, step: Step, own: list[Change], this_turn: bool) -> None:
        age = len(self.marks)
        if isinstance(step, Call):
            for run in reversed(_runs_in(step)):
                later = [change for change in own if change.position > run.position]
                past = PastRun(step, run, self.changes + later, age)
                past.this_turn = this_turn
                self.add(past)
        self.marks.append((step, len(self.changes)))
        self.changes += own

    def add(self, past: PastRun) -> None:
        for kind in past.kinds:
            self.runs[kind].append(past)

    def blind_spots(self, kind: Kind, steps: float = float("inf")) -> list[BlindSpot]:
        """Among the last so many steps. Whatever may hide tests may hide a project's own check."""
        hidden = Kind.TESTS if kind == Kind.CHECK else kind
        marks = takewhile(lambda mark: mark[0] < steps, enumerate(self.marks))
        return [
            BlindSpot(step, self.changes[:later])
            for _, (step, later) in marks
            if hidden in hidden_checks(step)
        ]

    @property
    def all_runs(self) -> list[PastRun]:
        return [past for kind, runs in self.runs.items() for past in runs if past.run.kind == kind]


def argv_of(line: str) -> list[str]:
    return next((command.argv for command in parse(line) if command.program != "cd"), [])


def _in_reach(timeline: History, calls_left: int) -> Iterator[tuple[Step, bool]]:
    """Each step, and whether it is of this turn."""
    this_turn = True
    for step in timeline:
        if isinstance(step, Call) and not this_turn:
            calls_left -= 1
        if calls_left < 0:
            yield Gap("out of reach"), False
            return
        yield step, this_turn
        this_turn = this_turn and not opens_turn(step)


def _deleted_again(oldest_first: list[Change]) -> set[Change]:
    """`git rm` may only stage a deletion that was made before."""
    last: dict[str, How] = {}
    again = set()
    for change in oldest_first:
        if change.how == last.get(change.path) == How.DELETED:
            again.add(change)
        last[change.path] = change.how
    return again


def _runs_in(call: Call) -> list[Run]:
    """A run of throwaway files, such as a reproduction in /tmp, is no check of the project."""

    def is_throwaway(run: Run) -> bool:
        files = [target for target in run.targets if target.startswith("/")]
        return bool(files) and all(paths.is_scratch(file, call.cwd) for file in files)

    runs = effects_of(call).runs if call.status != Status.PENDING else []
    return [run for run in runs if is_of_the_project(run) and not is_throwaway(run)]


def _holds(wider: Sequence[str], targets: Sequence[str]) -> bool:
    return bool(targets) and all(target.startswith(tuple(wider)) for target in targets)


def _nested(one: str, other: str) -> bool:
    return paths.is_within(one, other) or paths.is_within(other, one)
