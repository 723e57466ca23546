"""A transcript read forwards, as the hooks would have met it."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core import limits
from backcheck.core.enums import Moment
from backcheck.core.model import (
    Call,
    Feedback,
    Gap,
    History,
    Interrupt,
    Notice,
    Reply,
    Step,
    opens_turn,
)
from backcheck.hosts.claude import folders, rows, transcript
from backcheck.hosts.fields import text_at
from backcheck.store import files


class Replay:
    """Iterate for each step, oldest first, with the history that precedes it.

    A call comes before its result is known. A reply comes with `final` settled: true where a
    Stop hook would have seen it. Use each history before taking the next step.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self.subagent = folders.is_subagent_transcript(path)
        self.steps: list[Step] = []  # the live branch so far
        self._after: dict[str, int] = {}  # row id -> how many steps there were after that row
        self._open: dict[str, Call] = {}
        self._reports: set[str] = set()  # hand-back calls, which are replies to us
        self._chained = False  # the previous row had a parent

    def history(self) -> History:
        return History(reversed(self.steps))

    def __iter__(self) -> Iterator[tuple[Step, History]]:
        waiting: list[tuple[Step, History]] = []  # a reply, until the next step shows its nature
        for step in self._read():
            if isinstance(step, rows.ToolResult):
                if step.call_id not in self._reports:
                    yield from _settled(waiting, step) if waiting else ()
                    self._join(step)
                continue
            if waiting and not (isinstance(step, Feedback) and step.moment == Moment.CALL):
                yield from _settled(waiting, step)
            if waiting or isinstance(step, Reply):
                waiting.append((step, self.history()))
            else:
                yield step, self.history()
            self._add(step)
        yield from _settled(waiting, None)

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        if isinstance(step, Call):
            self._open[step.id] = step
        elif isinstance(step, Notice):
            transcript.link_subagent(step, self.path)
        elif isinstance(step, Reply) and step.report:
            self._reports.add(step.report)

    def _read(self) -> Iterator[Step]:
        lines = files.lines_forward(self.path, limits.TRANSCRIPT_BYTES)
        for number, line in enumerate(lines, 1):
            if line is None:
                yield Gap(transcript.TOO_LONG)
                continue
            row = transcript.conversation_row(line)
            if row is None:
                continue
            if row.get("isSidechain") and not self.subagent:
                if self._after:
                    continue  # old versions wrote subagents' rows into the parent's file
                self.subagent = True
            steps = rows.steps_of(row, number)
            if transcript.may_rewind(row, steps):
                self._rewind(text_at(row, "parentUuid"), steps)
            yield from steps
            self._chained = bool(row.get("parentUuid"))
            self._after[text_at(row, "uuid")] = len(self.steps)

    def _rewind(self, parent: str, steps: list[Step]) -> None:
        # A new list, since a reply that is still waiting holds a view of the old one.
        if not parent:
            if self._chained and any(map(opens_turn, steps)):
                self.steps = [Gap(transcript.RESTARTED)]
        elif parent in self._after:
            kept = self._after[parent]
            if any(map(opens_turn, self.steps[kept:])):
                self.steps = self.steps[:kept]

    def _join(self, result: rows.ToolResult) -> None:
        call = self._open.pop(result.call_id, None)
        if call is None:
            self.steps.append(transcript.orphan(result))
        else:
            transcript.finish(call, result, self.path)


def _settled(
    waiting: list[tuple[Step, History]], following: Step | None
) -> Iterator[tuple[Step, History]]:
    if waiting and isinstance(reply := waiting[0][0], Reply):
        earlier = next(iter(waiting[0][1]), None)
        after_report = isinstance(earlier, Reply) and bool(earlier.report)
        reply.final = bool(reply.report) or (not after_report and _ends_turn(reply, following))
    yield from waiting
    waiting.clear()


def _ends_turn(reply: Reply, following: Step | None) -> bool:
    if isinstance(following, Reply):
        return bool(reply.final) and following.message_id != reply.message_id
    if isinstance(following, Interrupt):
        return bool(reply.final)
    if isinstance(following, Call) and not following.by_user:
        return False
    return reply.final is not False and not isinstance(following, rows.ToolResult)
