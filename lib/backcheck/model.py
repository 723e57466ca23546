"""A session in neutral terms: the steps that happened, and what a check found."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, TypeVar

    S = TypeVar("S", bound="Step")
    T = TypeVar("T")

PREFIX = "backcheck: "  # starts whatever we say, which is how we know it in a transcript


class Tool:
    """What a call is for, whatever the host names it."""

    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    SEARCH = "search"
    WEB = "web"
    AGENT = "agent"  # hands work to another agent
    POLL = "poll"  # fetches a background task's output
    WAIT = "wait"
    ASK = "ask"  # puts a question to the user
    NOTES = "notes"  # to-do lists and other bookkeeping
    OTHER = "other"  # could do anything


class Status:
    """How a call ended."""

    OK = "ok"
    ERROR = "error"
    DENIED = "denied"  # refused or interrupted
    BACKGROUND = "background"  # still running when the call returned
    TIMEOUT = "timeout"
    PENDING = "pending"  # no result on record


class Remark:
    """What the host said in place of running a call."""

    REJECTED = "rejected"  # its input was invalid, as with an edit whose text is not found
    READ_FIRST = "read-first"  # rejected only because the file has to be read first
    CALLED_OFF = "called-off"  # a call beside it failed
    UNCHANGED = "unchanged"  # the file is as it was at the last read


class Step:
    """One event. `time` is ISO 8601 or empty; `line` is 0 when reading backwards."""

    __slots__ = ("cwd", "line", "memo", "text", "time", "uuid")

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.uuid = self.time = self.cwd = ""
        self.line = 0
        self.memo: dict[object, Any] = {}


class Prompt(Step):
    """What the agent was asked: by a human or, in a subagent, by its parent."""

    __slots__ = ("human", "mid_turn")

    def __init__(self, text: str, *, human: bool = True, mid_turn: bool = False) -> None:
        super().__init__(text)
        self.human, self.mid_turn = human, mid_turn


class Reply(Step):
    """One block of the agent's text. `final` is None where the record does not say."""

    __slots__ = ("final", "message_id", "model", "report")

    def __init__(self, text: str, *, report: str = "") -> None:
        super().__init__(text)
        self.report = report  # the id of the call that handed it to a parent, if one did
        self.final: bool | None = None
        self.message_id = self.model = ""


class Call(Step):
    """A tool call with its result."""

    __slots__ = (
        "by_user",
        "command",
        "cut",
        "delegate",
        "edits",
        "ended",
        "exit_code",
        "id",
        "input",
        "name",
        "output",
        "path",
        "remark",
        "status",
        "task",
        "tool",
    )

    def __init__(self, tool: str, name: str = "", call_id: str = "") -> None:
        super().__init__()
        self.tool, self.name, self.id = tool, name, call_id
        self.input: dict[str, Any] = {}  # less the fields that only describe the call
        self.by_user = False  # typed into the session's shell by the human
        self.command = ""
        self.path = ""  # with forward slashes
        self.edits: list[tuple[str | None, str]] = []  # (old, new); old is None for a whole file
        self.status = Status.PENDING
        self.output = ""
        self.remark = ""
        self.cut = False  # part of the output is lost
        self.exit_code: int | None = None  # of the whole command line, where known
        self.ended = ""
        self.task = ""  # the background task or subagent that it started or polled
        self.delegate: Callable[[], History] | None = None  # that subagent's own steps


class Notice(Step):
    """Text from neither the user nor the agent: a finished task, a teammate, a skill."""

    __slots__ = ("delegate", "exit_code", "instructs", "output", "task")

    def __init__(self, text: str, task: str = "") -> None:
        super().__init__(text)
        self.task = task
        self.instructs = False  # a skill or a command's body, which reports nothing
        self.exit_code: int | None = None
        self.output = ""
        self.delegate: Callable[[], History] | None = None  # the steps of a subagent that ended


class Feedback(Step):
    """What a hook said. `moment` is "stop", "prompt" or "call"."""

    __slots__ = ("call_id", "moment", "to_user")

    def __init__(self, text: str, moment: str, call_id: str = "", *, to_user: bool = False) -> None:
        super().__init__(text)
        self.moment, self.call_id, self.to_user = moment, call_id, to_user


class Interrupt(Step):
    """The user cut the agent short."""

    __slots__ = ()


class Summary(Step):
    """A compaction. The steps that it sums up may or may not be on record."""

    __slots__ = ()


class Gap(Step):
    """Whatever came before this cannot be read; `text` says why."""

    __slots__ = ()


class History:
    """The steps before some moment, newest first, fetched only as far as they are read."""

    __slots__ = ("_fetched", "_source")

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

    def turn(self) -> Iterator[Step]:
        """The steps back to the latest prompt, which comes last."""
        for step in self:
            yield step
            if isinstance(step, Prompt):
                return

    def prompt(self) -> str:
        """The text of the latest prompt."""
        return next((step.text for step in self if isinstance(step, Prompt)), "")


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

    __slots__ = ("check", "evidence", "quote", "remedy", "rule")

    def __init__(self, check: str, rule: str, quote: str, evidence: str, remedy: str) -> None:
        self.check, self.rule = check, rule
        self.quote, self.evidence, self.remedy = quote, evidence, remedy

    def fields(self) -> dict[str, str]:
        names = ("check", "rule", "quote", "evidence", "remedy")
        return {name: getattr(self, name) for name in names}


def shorten(text: str, limit: int = 160) -> str:
    """One line of at most `limit` characters, for quoting."""
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 3].rstrip() + "..."
