"""What the readers of most agents share. Each only says what a row means, going forwards."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterable, Iterator

from backcheck.core import limits
from backcheck.core.enums import Moment, Purpose
from backcheck.core.model import Call, Feedback, History, Reply, Step
from backcheck.hosts.fields import is_ours, objects_at, parse_row, stamp_at, text_at
from backcheck.hosts.tools import gap_for
from backcheck.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from backcheck.hosts.fields import Json

    Steps = Iterator[Optional[Step]]  # None where a result arrives
    Ties = tuple[Iterable[str], Iterable[str]]

TURN = "the turn"  # given by its first row, before which nothing is ever needed
START = "the start"  # given by an agent's first row, in a file that it shares
_GROWTH = 16  # a stretch is at least this fraction of the rows that were read before it


class Reader:
    """Holds the state of one pass over a file, or over a stretch of it."""

    def __init__(self, path: str, header: Json, cwd: str = "", agent: str = "") -> None:
        self.path, self.header, self.cwd = path, header, cwd
        self.agent = agent  # a subagent whose rows are wanted, in a file that it shares
        self.subagent = bool(agent)
        self.open: dict[str, Call] = {}  # calls that await their results
        self.row, self.line = header, 0  # that is being read

    def steps_of(self, row: Json) -> Steps:
        """The steps that a row adds. A call is yielded first, and filled in afterwards."""
        raise NotImplementedError

    def ties(self, row: Json) -> Ties:
        """What a row needs of earlier rows, such as its call, and what it gives to later ones."""
        return (), ()

    def held(self) -> Iterable[Step]:
        """What was kept back in case a later row should cancel it."""
        return ()

    def inherited(self, on_gap: Callable[[str], None] | None = None) -> Iterable[Step]:
        """The steps that came before this file's, newest first, where another file holds them."""
        return ()

    def opened(self, call: Call) -> Call:
        self.open[call.id] = call
        return call

    def closed(self, call_id: str) -> Generator[Step | None, None, Call]:
        """The call that a result is for. If a torn line lost it, the output is still evidence."""
        yield None
        if call_id not in self.open:
            yield self.opened(Call(Purpose.OTHER, call_id=call_id))
        return self.open.pop(call_id)

    def play(self, rows: Iterable[tuple[int, Json]]) -> Steps:
        for line, row in rows:
            self.row, self.line = row, line
            for step in self.steps_of(row):
                yield step and self.placed(step)
        yield from self.held()

    def placed(self, step: Step) -> Step:
        """What the reader has not filled in is taken from the row."""
        step.uuid = step.uuid or text_at(self.row, "id") or f"{self.path}:{self.line}"
        step.line, step.cwd = step.line or self.line, step.cwd or self.cwd
        step.stamp = step.stamp or stamp_at(self.row)
        return step

    def forwards(self) -> Steps:
        return self.play(numbered_rows(self.path))

    @classmethod
    def read(
        cls,
        path: str,
        cwd: str = "",
        agent: str = "",
        on_gap: Callable[[str], None] | None = None,
        end: int | None = None,
    ) -> History:
        """The history at the end of the file, or at byte `end`, read only as far as asked for."""

        def steps() -> Iterator[Step]:
            try:
                whole = cls(path, first_row(path), cwd, agent)
                for stretch in whole._stretches(end):
                    reader = cls(path, whole.header, whole.cwd, agent)
                    played = reader.play((0, row) for row in stretch)
                    yield from reversed([step for step in played if step])
                yield from whole.inherited(on_gap)
            except OSError as error:
                yield gap_for(error, on_gap)

        return History(steps())

    def _stretches(self, end: int | None) -> Iterator[list[Json]]:
        """Runs of rows that can be read on their own, the last first, and longer as they go."""
        rows: list[Json] = []
        needed: set[str] = set()
        done = 0
        for row in rows_backward(self.path, end, self.agent):
            rows.append(row)
            needs, gives = self.ties(row)
            needed = set() if TURN in gives else needed.difference(gives).union(needs)
            if START in gives:
                break
            if gives and not needed and len(rows) * _GROWTH > done:
                yield rows[::-1]
                rows, done = [], done + len(rows)
        yield rows[::-1]


def numbered_rows(path: str) -> Iterator[tuple[int, Json]]:
    """The rows that can be read, by line or, in a document, by position."""
    if document := document_rows(path):
        yield from enumerate(document, 1)
        return
    for number, line in enumerate(files.lines_forward(path, limits.TRANSCRIPT_BYTES), 1):
        if line and (row := parse_row(line)):
            yield number, row


def rows_backward(path: str, end: int | None = None, holding: str = "") -> Iterator[Json]:
    """The rows from last to first. A line without the text `holding` is not parsed."""
    if document := document_rows(path):
        return reversed(document)
    mark = holding.encode("utf-8", "replace")
    lines = files.lines_backward(path, limits.TRANSCRIPT_BYTES, end)
    return filter(None, (parse_row(line) for line in lines if mark in line))


def document_rows(path: str) -> list[Json]:
    """The rows of a `.json` file that is one list of them, or a header with `messages`."""
    if not path.lower().endswith(".json"):
        return []
    try:
        whole = json.loads(files.read_whole(path, limits.TRANSCRIPT_BYTES))
    except (ValueError, RecursionError, files.TooLargeError):  # it may have a row on each line
        return []
    if isinstance(whole, dict):
        return [whole, *objects_at(whole, "messages")]
    return objects_at({"rows": whole}, "rows")


def first_row(path: str) -> Json:
    return next((row for _, row in numbered_rows(path)), {})


def reply_of(text: str, model: str, message: str, *, final: bool | None = None) -> Reply:
    reply = Reply(text)
    reply.model, reply.message_id, reply.final = model, message, final
    return reply


def is_our_block(step: Step) -> bool:
    return isinstance(step, Feedback) and step.moment == Moment.STOP and is_ours(step.text)
