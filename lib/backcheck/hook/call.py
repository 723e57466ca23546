"""A tool is about to run, or has been turned down: look at the tree, and nudge a looping agent.

The host rejects some calls, such as an edit whose text is not in the file, before it tells any
hook. Those are judged when their batch ends or, where no hook hears of that, at the next call.
"""

from __future__ import annotations

from collections.abc import Iterator

from backcheck import engine
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import PREFIX, Call, Feedback, History, Reply
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.hosts.event import Event
from backcheck.hosts.tools import ask_the_same
from backcheck.store import config, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live
    from backcheck.policy import Verdict

_READING = (Purpose.READ, Purpose.SEARCH, Purpose.WEB, Purpose.NOTES, Purpose.ASK)


def respond(host: Live, event: Event) -> Verdict | None:
    settings = config.load(event.project)
    due, recorded = _rejected_now if event.after_calls else _upcoming, host.history(event)
    if settings.working_tree and event.session and not event.after_calls:
        try:
            _look(event, recorded, settings)
        except Exception as error:  # a full disk must not cost the nudge
            log.fault("look", error)
    for call, history in due(event.calls, recorded):
        evidence = Evidence(history, settings, host.parent(event))
        if findings := engine.review(call, evidence, log.fault).findings:
            from backcheck import policy

            return policy.decide(findings, settings)
    return None


def _look(event: Event, recorded: History, settings: Settings) -> None:
    (call,) = event.calls
    if call.purpose in _READING:
        return
    from backcheck.calls.effects import effects_of

    call.declared = settings.declared
    # A git hook or the agent itself may ask for the status, so this turn's results are kept first.
    asks_status = "push" in call.command or "backcheck" in call.command
    if effects_of(call).may_write:
        from backcheck.hook.looking import Looking

        looking = Looking(event.session, event.project or event.cwd)
        looking.at_call(call, recorded, has_ended=event.call_has_ended)
        if asks_status:
            looking.keep_results(Evidence(recorded, settings, look=looking.work_trees).ledger)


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
