"""What one call did. Checks weigh these facts differently, but none works them out again."""

from __future__ import annotations

from functools import cached_property

from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose, Remark, Status
from backcheck.core.model import Call, History, per_step, this_turn
from backcheck.core.patterns import lazy, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt
    from backcheck.calls.changes import Change
    from backcheck.calls.ci import Listing
    from backcheck.calls.flow import Flow
    from backcheck.calls.programs import Work
    from backcheck.calls.runners import Run
    from backcheck.calls.runners.reading import Reading
    from backcheck.calls.shell import Command

_LOOKING = (Purpose.READ, Purpose.SEARCH, Purpose.WEB, Purpose.POLL, Purpose.NOTES)
_UNSEEING = (Purpose.EDIT, Purpose.NOTES, Purpose.ASK)
_IDLE = (Purpose.ASK, Purpose.WAIT)
_FORMATTERS = words("gofmt goimports rustfmt isort")  # the rest may check too
_ANYTHING = (Purpose.OTHER, Purpose.AGENT)
_NOT_DONE = (Status.ERROR, Status.DENIED, Status.TIMEOUT)
_WAITING = words("sleep wait watch")
_SEPARATORS = dict.fromkeys(b"\"'`;&|()_-:=", " ")
_HUMP = lazy(r"(?<=[a-z])(?=[A-Z])")
_FORGES = ("gh ", "gh.exe", "glab ")
_ACTING = (
    "commit", "push", "merge", "deploy", "publish", *_FORGES, "gt ", "twine", "terraform", "tofu",
    "pulumi", "kubectl", "helm ",
)  # fmt: skip
_COMPLAINTS = ("Error:", "error:", "error[", "ERROR", "npm error", "FAIL", "fatal:", "panic:")


class Effects:
    """Each fact is worked out when it is first asked for. This is the door to the readers, so a
    call that only reads or edits a file loads no shell, and a plain command loads no runner.
    """

    def __init__(self, call: Call) -> None:
        self.call = call

    @property
    def commands(self) -> list[Command]:
        return self._work.commands if self._work else []

    @cached_property
    def flow(self) -> Flow:
        """Its pipelines, each with its part of the output."""
        from backcheck.calls.flow import Flow

        return Flow(self.call)

    @property
    def runs(self) -> list[Run]:
        """The tests, builds, linters and type checks that it ran or showed, in order."""
        return self._reading.runs if self._reading else []

    @cached_property
    def intends(self) -> frozenset[Kind]:
        """Kinds of check that its command line sets out to run, whatever came of it."""
        if not self._may_check:
            return frozenset()
        from backcheck.calls.runners.invocation import kinds_in

        return kinds_in(self.commands, self.call.declared)

    @property
    def may_cover(self) -> frozenset[Kind]:
        """Kinds of check that it may have run, besides those that show."""
        return frozenset(self._reading.may_cover if self._reading else ())

    @cached_property
    def failed(self) -> bool:
        """Did it go wrong? Where a pipe hides the exit status, the output decides."""
        if self.call.status != Status.OK:
            return self.call.status in _NOT_DONE
        if not self.executes or not any(command.after == "|" for command in self.commands):
            return False
        if any(run.summary for run in self.runs):
            return any(run.went_wrong for run in self.runs)
        return bool(self.complaint) and not self.only_looks

    @cached_property
    def complaint(self) -> str:
        """The first line of its output that reads as an error."""
        marks = [mark for mark in _COMPLAINTS if mark in self.call.output]
        lines = self.call.output.split("\n") if marks else []
        found = (line for line in lines if any(mark in line for mark in marks))
        return next((line for line in found if not line.startswith("==")), "")

    @cached_property
    def attempts(self) -> list[Change]:
        """The changes that it set out to make, in order, whether or not they were `done`."""
        if self.call.purpose == Purpose.EDIT:
            from backcheck.calls.changes import edits_of

            return edits_of(self.call)
        if not (self._work and self._work.may_change):
            return []
        from backcheck.calls.shell_changes import shell_changes

        return shell_changes(self.call)

    @cached_property
    def actions(self) -> list[Attempt]:
        """The commits, pushes, merges, pull requests, comments and deploys that it tried."""
        call = self.call
        by_alias = "git " in call.command and " changed, " in call.output and "] " in call.output
        if not (
            call.purpose == Purpose.OTHER or by_alias or any(w in call.command for w in _ACTING)
        ):
            return []
        from backcheck.calls.actions import attempts_in

        return attempts_in(call)

    @cached_property
    def ci(self) -> Listing | None:
        """The CI status that it fetched."""
        by_tool = self.call.purpose == Purpose.OTHER and '"check_runs"' in self.call.output
        if not (by_tool or any(client in self.call.command for client in _FORGES)):
            return None
        from backcheck.calls.ci import listing_in

        return listing_in(self.call)

    @cached_property
    def changes(self) -> list[Change]:
        return [change for change in self.attempts if change.done]

    @property
    def reads(self) -> bool:
        """Could the agent have learned what the project holds, or how it behaves?"""
        found = self._work.reads if self._work else self.call.purpose not in _UNSEEING
        return found and self._went_ahead

    @property
    def searches(self) -> bool:
        purposes = (Purpose.SEARCH, *_ANYTHING)
        found = self._work.searches if self._work else self.call.purpose in purposes
        return found and self._went_ahead

    @property
    def executes(self) -> bool:
        """Did it run anything, or may it have, as opposed to reading and editing?"""
        purposes = (Purpose.POLL, *_ANYTHING)
        found = bool(self._work.executed) if self._work else self.call.purpose in purposes
        return found and self._went_ahead

    @cached_property
    def opaque(self) -> bool:
        """Could it have done things that its record does not show, other than by a known check?"""
        if not (self._work and self.executes):
            return self._went_ahead and self.call.purpose in _ANYTHING
        checks = {run.command for run in self.runs}
        return any(command.text not in checks for command in self._work.executed)

    @cached_property
    def only_looks(self) -> bool:
        """Is it known to leave everything as it was? What is not known may change anything."""
        if self.call.purpose == Purpose.OTHER:
            from backcheck.calls.programs import names_a_look

            return names_a_look(self.words)
        if not self._work:
            return self.call.purpose in _LOOKING
        return self._work.only_looks and not self.attempts

    @property
    def may_write(self) -> bool:
        """Could it change a file, or have?"""
        if self._work:
            return self._went_ahead and self._work.may_change
        return self._went_ahead and not self.only_looks and self.call.purpose not in _IDLE

    def could_write(self, path: str) -> bool:
        """Of a file that was written while it ran: may that have been its own doing?"""
        if self.call.purpose == Purpose.EDIT:  # a document may be a link to another
            own = map(paths.name, (*self.call.edits, *self.call.deletes))
            return paths.name(path) in own or not paths.language(path)
        if not self.commands:
            return True
        from backcheck.calls.programs import names_all_it_writes

        is_named = paths.name(path) in self.call.command
        return is_named or not all(map(names_all_it_writes, self.commands))

    @property
    def may_check(self) -> bool:
        """Could it run a check or a formatter? This is known before it runs, and cheaply."""
        if self._work:
            return self._may_check or any(c.program in _FORMATTERS for c in self.commands)
        return self.call.purpose == Purpose.OTHER and not self.only_looks

    @property
    def folders(self) -> list[str]:
        """Where it works, besides its own folder: where it edits, or where it goes."""
        call = self.call
        named = [
            paths.join(call.cwd, path).rpartition("/")[0] for path in (*call.edits, *call.deletes)
        ]
        for command in self.commands:
            places = (word for word in command.argv[1:] if word.startswith(("/", "../")))
            inside = paths.join(call.cwd, command.directory)
            named += [inside, *(paths.join(inside, place) for place in places)][:4]
        return named

    @cached_property
    def formats(self) -> bool:
        """Does it run a formatter, or a commit, whose hooks may be some?"""
        from backcheck.calls.changes import How

        commits = any(command.git_action()[0] == "commit" for command in self.commands)
        return commits or any(change.how == How.FORMATTED for change in self.attempts)

    @cached_property
    def other_writers(self) -> list[Command]:
        """Its commands that may change the project's files, and are no check or formatter."""
        from backcheck.calls.changes import How
        from backcheck.calls.shell_changes import may_write_more

        own = {run.position for run in self.runs}
        own.update(change.position for change in self.attempts if change.how == How.FORMATTED)
        named = {change.position for change in self.attempts if change.affects}
        others = (command for command in self.commands if command.position not in own)
        return [c for c in others if c.position in named or may_write_more(c)]

    @property
    def waits(self) -> bool:
        """Does it let time pass, so that the same result is to be expected?"""
        if self.call.purpose == Purpose.POLL:  # unless its task had ended already
            return self.call.blocks and self.call.exit_code is None
        return self.call.purpose == Purpose.WAIT or not _WAITING.isdisjoint(self.words)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of a command line, or of another tool's own name."""
        text = self.call.command or _HUMP().sub(" ", self.call.verb)
        return frozenset(text.lower().translate(_SEPARATORS).split())

    @property
    def _went_ahead(self) -> bool:
        return self.call.status != Status.DENIED and self.call.remark in (None, Remark.UNCHANGED)

    @cached_property
    def _work(self) -> Work | None:
        if self.call.purpose != Purpose.SHELL:
            return None
        from backcheck.calls.programs import Work

        return Work(self.call)

    @property
    def _may_check(self) -> bool:
        return bool(
            self._work and (self._work.may_check or self.call.declared or self.call.is_check)
        )

    @cached_property
    def _reading(self) -> Reading | None:
        call = self.call
        if call.purpose in (Purpose.READ, Purpose.SEARCH):
            shows_run = bool(call.output) and paths.is_log(call.path)
        elif call.purpose == Purpose.SHELL and call.command:
            shows_run = self._may_check
        else:
            shows_run = bool(call.output) and call.purpose in (
                Purpose.SHELL,
                Purpose.POLL,
                *_ANYTHING,
            )
        if not (shows_run and self._went_ahead):
            return None
        from backcheck.calls.runners.reading import Reading

        return Reading(call)


@per_step
def effects_of(call: Call) -> Effects:
    return Effects(call)


def has_written(history: History) -> bool:
    """Has this turn made a call that could write? A turn of reading needs no ledger."""
    calls = (step for step in this_turn(history) if isinstance(step, Call))
    return any(effects_of(call).may_write for call in calls if call.status != Status.PENDING)
