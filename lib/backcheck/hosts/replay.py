"""A transcript played forwards, as the hooks would have met it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from backcheck.core.enums import Moment
from backcheck.core.model import Call, Feedback, History, Interrupt, Reply, Step
from backcheck.hosts.reader import Reader, first_row


class Replay:
    """Iterate for each step, oldest first, with the history that precedes it.

    A call comes before its result is known. A reply comes with `final` settled: true where a
    Stop hook would have seen it. Use each history before taking the next step.
    """

    def __init__(
        self, source: Iterator[Step | None], earlier: Iterable[Step] = (), *, subagent: bool = False
    ) -> None:
        """`source` fills a call in after yielding it, and yields None as a result arrives.

        `earlier` is the history at the start, which is not played.
        """
        self._source, self._earlier, self.subagent = source, History(earlier), subagent
        self.steps: list[Step] = []  # so far

    def history(self) -> History:
        return History(chain(reversed(self.steps), self._earlier))

    def whole(self) -> History:
        for _ in self:
            pass
        return self.history()

    def __iter__(self) -> Iterator[tuple[Step, History]]:
        waiting: list[tuple[Step, History]] = []  # a reply, until the next step shows its nature
        for step in self._source:
            if waiting and not (isinstance(step, Feedback) and step.moment == Moment.CALL):
                yield from self._settled(waiting, step)
            if step is None:
                continue
            if waiting or isinstance(step, Reply):
                waiting.append((step, self.history()))
            else:
                yield step, self.history()
            self.steps.append(step)
        yield from self._settled(waiting, Step())

    def _settled(
        self, waiting: list[tuple[Step, History]], following: Step | None
    ) -> Iterator[tuple[Step, History]]:
        if waiting and isinstance(reply := waiting[0][0], Reply):
            previous = next(iter(waiting[0][1]), None) if self.subagent else None
            after_report = isinstance(previous, Reply) and bool(previous.report)
            reply.final = bool(reply.report) or (not after_report and _ends_turn(reply, following))
        yield from waiting
        waiting.clear()


def replay_with(kind: type[Reader], path: str) -> Replay:
    try:
        header = first_row(path)
    except OSError:  # which comes again when the replay is read
        header = {}
    reader = kind(path, header)
    return Replay(reader.forwards(), reader.inherited(), subagent=reader.subagent)


def _ends_turn(reply: Reply, following: Step | None) -> bool:
    if isinstance(following, Reply):
        return bool(reply.final) and following.message_id != reply.message_id
    if isinstance(following, Interrupt):
        return bool(reply.final)
    if following is None or (isinstance(following, Call) and not following.by_user):
        return False
    return reply.final is not False
