"""A tool is about to run, or has been turned down: nudge the agent if it is going in circles.

The host rejects some calls, such as an edit whose text is not in the file, before it tells any
hook. Those are judged when their batch ends or, where no hook hears of that, at the next call.
"""

from __future__ import annotations

from collections.abc import Iterator

from backcheck import engine
from backcheck.core.enums import Remark, Status
from backcheck.core.model import PREFIX, Call, Feedback, History, Reply
from backcheck.evidence import Evidence
from backcheck.hosts.event import Event
from backcheck.hosts.tools import ask_the_same
from backcheck.store import config, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live
    from backcheck.policy import Verdict


def respond(host: Live, event: Event) -> Verdict | None:
    settings = config.load(event.project)
    due = _rejected_now if event.after_calls else _upcoming
    for call, history in due(event.calls, host.history(event)):
        evidence = Evidence(history, settings, host.parent(event))
        if findings := engine.review(call, evidence, log.fault).findings:
            from backcheck import policy

            return policy.decide(findings, settings)
    return None


def _rejected_now(batch: list[Call], recorded: History) -> Iterator[tuple[Call, History]]:
    for index, call in enumerate(batch):
        if call.remark:
            yield call, _without(batch[index:], recorded)


def _upcoming(batch: list[Call], recorded: History) -> Iterator[tuple[Call, History]]:
    """The call that is about to run, then a rejected one just before it, if that drew no word."""
    (call,) = batch
    pending: list[Call] = []  # it, and parallel calls that follow it, may be on record already
    previous = None
    for step in recorded:
        if isinstance(step, Call) and step.status == Status.PENDING:
            pending.append(step)
        elif not isinstance(step, (Reply, Feedback)) or step.text.startswith(PREFIX):
            previous = step
            break
    # Not every host tells a hook the id that the call has on record, or its folder.
    same = [c for c in pending if c.id == call.id] or [c for c in pending if ask_the_same(call, c)]
    place = pending.index(same[0]) if same else 0
    if same:
        call.id, call.cwd = same[0].id, same[0].cwd or call.cwd
    yield call, _without([call, *pending[:place]], recorded)
    leads_batch = all(other.id == call.id for other in pending[place:])
    if leads_batch and isinstance(previous, Call) and previous.remark == Remark.REJECTED:
        yield previous, _without([previous, *pending], recorded)


def _without(calls: list[Call], recorded: History) -> History:
    ids = {call.id for call in calls}
    return History(step for step in recorded if not (isinstance(step, Call) and step.id in ids))
