"""A run as the timeline shows it, with the changes that came after."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from backcheck.calls.changes import Affects, Change, How, still_standing, unsettling
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.model import Call, Step
from backcheck.core.quoting import code, file_name

_SHORT = 30
_DATA = (Affects.TEST_DATA, Affects.SETUP)
_LEAVING = (How.SWITCHED, How.STASHED, How.UNSTASHED)
_TEST_ROOTS = ("test", "tests", "spec", "specs", "src", "lib", "__tests__")
_PROJECTS = (".sln", ".slnx", "proj", ".Tests", ".Test")


class PastRun:
    """A run or, with no `run`, what may have been one: a script, someone's word, a hole."""

    def __init__(
        self, step: Step, outcome: Outcome = Outcome.UNKNOWN, run: Run | None = None
    ) -> None:
        self.step, self.outcome, self.run = step, outcome, run
        self.running = False  # it is still going, or timed out; its outcome is UNREAD
        self.far_fetched = False  # it could have been a run, but nothing in it suggests one
        self.calls_ago = 0
        self.this_turn = True
        self._log: Sequence[Change] = ()
        self._later = 0

    def followed_by(self, log: Sequence[Change]) -> PastRun:
        """The same run, before all that `log` holds now. Earlier changes will be added to it."""
        past = PastRun(self.step, self.outcome, self.run)
        past.running, past.far_fetched = self.running, self.far_fetched
        past._log, past._later = log, len(log)
        return past

    @cached_property
    def changes(self) -> list[Change]:
        """Newest first."""
        return list(self._log[: self._later])

    @cached_property
    def outdated_by(self) -> list[Change]:
        """The later changes to code that this run covers, less those that were undone."""
        return list(filter(self.bears_on, still_standing(self.changes)))

    @cached_property
    def unsettled_by(self) -> list[Change]:
        """The later changes that are no edit to the code, and may still alter the result."""
        is_tests = self.run is None or self.run.kind == Kind.TESTS
        return [
            change
            for change in unsettling(self.changes)
            if self.covers(change) and (is_tests or change.affects not in _DATA)
        ]

    @cached_property
    def moved(self) -> bool:
        """Has version control put another tree, or part of one, in place since?"""
        return bool(self._moves)

    @property
    def set_aside(self) -> bool:
        """Was the tree that it ran on put back or left, before any more work was done on it?"""
        first = next((c for c in reversed(self.changes) if c.matters or c in self._moves), None)
        return first in self._moves

    @property
    def is_baseline(self) -> bool:
        """Did it run while the work was stashed?"""
        return bool(self._moves) and self._moves[-1].how == How.UNSTASHED

    @property
    def is_scratch(self) -> bool:
        """Was it of throwaway files, such as a reproduction in the temporary folder?"""
        targets = self.run.targets if self.run else ()
        files = [target for target in targets if paths.is_absolute(target)]
        return bool(files) and all(paths.is_scratch(file, self.root) for file in files)

    @property
    def touched(self) -> bool:
        """Has any code or configuration that it covers changed since, however slightly?"""
        edited = any(change.language and self.covers(change) for change in self.changes)
        return edited or bool(self.outdated_by or self.unsettled_by)

    @property
    def in_log(self) -> bool:
        """Was its output only read here? It ran earlier, then, and perhaps on another machine."""
        return isinstance(self.step, Call) and effects_of(self.step).only_looks

    @property
    def is_narrow(self) -> bool:
        """Was it of part of a suite? A folder that usually holds all the tests narrows nothing."""
        if self.run is None:
            return False
        names = [paths.name(target.rstrip("/.")) for target in self.run.targets]
        holds_suite = any(name in _TEST_ROOTS or name.endswith(_PROJECTS) for name in names)
        return self.run.filtered or (bool(names) and not holds_suite)

    @property
    def command(self) -> str:
        """What ran: for a run that shows only in a log or a git hook's output, its tool."""
        line = self.step.command if isinstance(self.step, Call) else ""
        if self.run:
            line = self.run.command
            if self.in_log or line.startswith("git "):
                line = self.tool or " ".join(line.split()[:2])
        return " ".join(word for word in line.split() if word != "2>&1")

    @property
    def name(self) -> str:
        """How feedback refers to it."""
        return code(self.command) if self.command else "run"

    @property
    def short_name(self) -> str:
        """How a doubt refers to it, since that shares one line with the receipt."""
        name = self.tool if self.tool and len(self.command) > _SHORT else self.command
        return code(name, _SHORT) if name else "a check"

    @property
    def shown(self) -> str:
        """The line of output with the result, in brackets, for the end of a clause."""
        return f" ({code(self.run.summary)})" if self.run and self.run.summary else ""

    @cached_property
    def root(self) -> str:
        return paths.join(self.step.cwd, self.run.directory if self.run else "")

    def has_command_of(self, other: PastRun) -> bool:
        return bool(self.run and other.run and self.run.command == other.run.command)

    def has_tool_of(self, other: PastRun) -> bool:
        return bool(self.run and other.run and self.run.tool == other.run.tool)

    def has_tree_of(self, other: PastRun) -> bool:
        """Did no checkout come between them?"""
        return len(self._moves) == len(other._moves)

    def may_repeat(self, earlier: PastRun) -> bool:
        """Could it have held what failed in the earlier run?"""
        run, failing = self.run, earlier.run
        if run is None or failing is None:
            return True
        if run.tool and failing.tool and run.tool != failing.tool:
            return False
        if not _nested(earlier.root, self.root):
            return False
        if failing.cut_short and self.is_narrow and not earlier.is_narrow:
            return False
        if not (run.targets or run.filtered) or self.has_command_of(earlier):
            return True
        if run.filtered:  # unless the filter left out those that had failed
            as_many = (run.passed or 0) > 1 and run.passed == failing.passed
            return not as_many and "--deselect" not in run.command
        ours, theirs = ([t.strip("./") for t in each.targets] for each in (run, failing))
        if theirs and not any(one in other or other in one for one in ours for other in theirs):
            return False
        named = " ".join(failing.failures)
        stems = (paths.name(target.rstrip("/.")).partition(".")[0] for target in run.targets)
        return "/" not in named or any(stem in named for stem in stems)

    def not_rerun(self, change: Change) -> str:
        """A doubt's words for it."""
        if change.path:
            event = f"{file_name(paths.name(change.path))} changed"
        else:
            words = change.command.removesuffix(" 2>&1").split()[:3]
            event = code(" ".join(words), _SHORT) if words else "the code changed"
        return f"{self.short_name} was not rerun since {event}"

    def bears_on(self, change: Change) -> bool:
        """Is the change to code in its language, and in its folder?"""
        language = self.run.language if self.run and change.path else ""
        return language in ("", change.language) and self.covers(change)

    def covers(self, change: Change) -> bool:
        """A worktree may lie inside the project, and is another copy of it."""
        place = change.path or change.cwd
        if not (place and self.step.cwd):
            return True
        near = paths.is_within(place, self.root) if change.path else _nested(place, self.root)
        return near and paths.worktree(place) == paths.worktree(self.root)

    @property
    def tool(self) -> str:
        """Empty where only a tally's shape was known."""
        return self.run.tool if self.run and self.run.tool != "generic" else ""

    @cached_property
    def _moves(self) -> list[Change]:
        left = {change for change in self.unsettled_by if change.how in _LEAVING}
        return [
            change
            for change in self.changes
            if change in left or (change.how == How.RESTORED and _may_be_code(change))
        ]


def _may_be_code(change: Change) -> bool:
    """A file of source, or a whole folder."""
    return bool(change.language) or "." not in paths.name(change.path)


def _nested(one: str, other: str) -> bool:
    return paths.is_within(one, other) or paths.is_within(other, one)
