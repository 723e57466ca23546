"""A session in neutral terms: the steps that happened, and what a check found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from backcheck.core.enums import Check, Kind, Level, Moment, Purpose, Remark, Standing, Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Optional, TypeVar

    S = TypeVar("S", bound="Step")
    T = TypeVar("T")
    Replacement = tuple[Optional[str], str]  # (old, new); old is None for a whole file

PREFIX = "backcheck: "  # starts whatever we say, which is how we know it in a transcript
SKIP_MARK = "[skip backcheck]"
REQUIRED = "required"  # the rule behind the `require` setting, which no other setting softens


@lru_cache(maxsize=2048)
def seconds_at(stamp: str) -> float:
    """An ISO 8601 time as seconds since 1970; 0 if it is none."""
    from datetime import datetime  # slow to load, and most hooks need no time

    try:
        return datetime.fromisoformat(stamp.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def as_stamp(seconds: float) -> str:
    from datetime import datetime, timezone

    return datetime.fromtimestamp(seconds, timezone.utc).isoformat()


class Step:
    """One event. `stamp` is its time as the host wrote it; `line` is 0 when reading backwards."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.uuid = self.cwd = self.stamp = ""
        self.line = 0
        self.memo: dict[object, Any] = {}

    @property
    def time(self) -> float:
        return seconds_at(self.stamp)


class Prompt(Step):
    """What the agent was asked: by a human or, in a subagent, by its parent."""

    def __init__(self, text: str, *, human: bool = True, mid_turn: bool = False) -> None:
        super().__init__(text)
        self.human, self.mid_turn = human, mid_turn
        self.planning = False  # the agent may only plan, and change nothing
        self.attached: list[str] = []  # files that the host sent along with it


class Reply(Step):
    """One block of the agent's text. `final` is None where the record does not say."""

    def __init__(self, text: str, *, report: str = "") -> None:
        super().__init__(text)
        self.report = report  # the id of the call that handed it to a parent, if one did
        self.final: bool | None = None
        self.message_id = self.model = ""


class Todo:
    """An item of the agent's own list. An update names it by `key`, and may have no title."""

    def __init__(self, key: str, title: str, *, done: bool) -> None:
        self.key, self.title, self.done = key, title, done


class Call(Step):
    """A tool call with its result. Paths have forward slashes."""

    def __init__(self, purpose: Purpose, name: str = "", call_id: str = "") -> None:
        super().__init__()
        self.purpose, self.name, self.id = purpose, name, call_id
        self.verb = name  # the tool's own name, less its server's
        # Equal for calls that ask the same, apart from their `command`.
        self.fingerprint: tuple[tuple[str, object], ...] = ()
        self.by_user = False  # typed into the session's shell by the human
        self.command = ""
        self.path = ""  # the file or folder that it reads, or the first that it edits
        self.target = ""  # the pattern or address that it looks up
        self.background = False  # it was asked to run in the background
        self.blocks = False  # a poll that waits for its task to end
        self.edits: dict[str, list[Replacement]] = {}  # by path
        self.deletes: list[str] = []
        self.todos: list[Todo] = []
        self.lists_all_todos = False  # `todos` replaces the list, rather than updating it
        self.status = Status.PENDING
        self.output = ""
        self.remark: Remark | None = None
        self.cut = False  # part of the output is lost
        self.exit_code: int | None = None  # of the whole command line, where known
        self.end_stamp = ""
        self.task = ""  # the background task or subagent that it started or polled
        self.delegate: Callable[[], History] | None = None  # that subagent's own steps
        self.nudges_on_record = True  # the agent's transcript keeps what a hook says before a call
        self.is_check = False  # the user says that it is one, whatever its words
        self.declared: dict[Kind, tuple[str, ...]] = {}  # from the settings, by `Evidence`

    @property
    def ended(self) -> float:
        return seconds_at(self.end_stamp)

    @property
    def asked(self) -> str:
        """All that was passed to the tool, as text to search."""
        return " ".join([self.command, *(str(value) for _, value in self.fingerprint)]).strip()


class Notice(Step):
    """Text from neither the user nor the agent: a finished task, a teammate, a skill."""

    def __init__(self, text: str, task: str = "") -> None:
        super().__init__(text)
        self.task = task
        self.instructs = False  # a skill or a command's body, which reports nothing
        self.exit_code: int | None = None
        self.output = ""
        self.delegate: Callable[[], History] | None = None  # the steps of a subagent that ended


class Feedback(Step):
    """What a hook said."""

    def __init__(
        self, text: str, moment: Moment, call_id: str = "", *, to_user: bool = False
    ) -> None:
        super().__init__(text)
        self.moment, self.call_id, self.to_user = moment, call_id, to_user


class Interrupt(Step):
    """The user cut the agent short."""


class Summary(Step):
    """A compaction. The steps that it sums up may or may not be on record."""


class Gap(Step):
    """Whatever came before this cannot be read; `text` says why."""


def opens_turn(step: Step) -> bool:
    """A turn runs from a prompt to the next. One typed while the agent works joins its turn."""
    return isinstance(step, Prompt) and not step.mid_turn


class History:
    """The steps before some moment, newest first, fetched only as far as they are read."""

    def __init__(self, newest_first: Iterable[Step]) -> None:
        self._source = iter(newest_first)
        self._fetched: list[Step] = []

    def __iter__(self) -> Iterator[Step]:
        fetched, index = self._fetched, 0
        while True:
            if index == len(fetched):
                step = next(self._source, None)
                if step is None:
                    return
                fetched.append(step)
            yield fetched[index]
            index += 1


def this_turn(history: History) -> Iterator[Step]:
    """The steps back to the prompt that opened the turn, which comes last."""
    for step in history:
        yield step
        if opens_turn(step):
            return


def per_step(derive: Callable[[S], T]) -> Callable[[S], T]:
    """Work a fact out once for each step. The memo is cleared when a call's result arrives."""

    def cached(step: S) -> T:
        if derive not in step.memo:
            step.memo[derive] = derive(step)
        fact: T = step.memo[derive]
        return fact

    return cached


class Finding:
    """Words of the agent's (`quote`), what undermines them, and what to do about it.

    `evidence` is a clause with no capital or full stop; `remedy` is whole sentences.
    """

    def __init__(
        self,
        check: Check,
        rule: str,
        quote: str,
        evidence: str,
        remedy: str,
        level: Level = Level.SURE,
    ) -> None:
        self.check, self.rule, self.level = check, rule, level
        self.quote, self.evidence, self.remedy = quote, evidence, remedy
        self.kind: Kind | None = None  # of run or action, where it is about one
        self.reasons: list[str] = []  # what set its level, for `audit --explain`
        self.row = ""  # the row of the ledger that it cites, in the receipt's words
        self.step: Step | None = None  # the step that decided it

    def fields(self) -> dict[str, str]:
        names = ("check", "rule", "quote", "evidence", "remedy")
        return {name: str(getattr(self, name)) for name in names}


class Assessment:
    """How one claim stands against the record, whether or not that makes a finding."""

    def __init__(
        self,
        kind: Kind,
        quote: str,
        standing: Standing,
        evidence: str,
        finding: Finding | None = None,
    ) -> None:
        self.kind, self.quote, self.standing, self.evidence = kind, quote, standing, evidence
        self.finding = finding
