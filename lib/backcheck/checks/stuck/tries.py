"""The earlier tries of a call, found by looking back a bounded way."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from backcheck.checks.stuck.spelling import same_aim
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, Feedback, History, Reply

REACH = 6  # other calls between two tries
_UNCOUNTED = (Purpose.NOTES, Purpose.WAIT, Purpose.ASK)


class Try:
    """An earlier try, and the other calls between it and the next try, newest first."""

    def __init__(self, call: Call, since: list[Call]) -> None:
        self.call, self.since = call, since


def calls_before(call: Call, history: History) -> Iterator[Call]:
    """The agent's calls, newest first, since it last heard from anyone: that starts afresh."""
    seen = {call.id}
    for step in history:
        if isinstance(step, Call):
            if step.by_user:
                return
            if step.id not in seen and step.remark != Remark.CALLED_OFF:
                seen.add(step.id)
                yield step
        elif not isinstance(step, (Reply, Feedback)):
            return


def tries_of(call: Call, history: History, alike: Callable[[Call, Call], bool]) -> Iterator[Try]:
    since: list[Call] = []
    for earlier in calls_before(call, history):
        if alike(call, earlier):
            yield Try(earlier, since)
            since = []
        elif len(since) == REACH:
            return
        else:
            since.append(earlier)


def has_precedent(call: Call, history: History, needed: int) -> bool:
    """The test that nearly every call fails: were `needed` recent calls aimed the same way?"""
    if call.purpose in _UNCOUNTED or call.by_user:
        return False
    edits: list[Call] = []
    others = 0
    for earlier in calls_before(call, history):
        if earlier.purpose == Purpose.EDIT and earlier.status == Status.OK:
            if edits and not (undoes(edits[0], earlier) or edits[0].edits == earlier.edits):
                return False  # two unrelated edits: work is going on
            edits.append(earlier)
        if same_aim(call, earlier):
            needed, others = needed - 1, 0
            if not needed:
                return True
        elif (others := others + 1) > REACH:
            break
    return False


def undoes(edit: Call, earlier: Call) -> bool:
    """Does an edit reverse another, or write a whole file over again with other text?"""
    if edit.path != earlier.path or edit.edits == earlier.edits:
        return False
    made, before = edit.edits.get(edit.path, []), earlier.edits.get(edit.path, [])
    if all(old is None for old, _ in made + before):
        return True
    return set(made) == {(new, old) for old, new in before}
