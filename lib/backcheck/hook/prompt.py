"""A prompt was submitted: deliver the reminder that the last Stop left, once."""

from __future__ import annotations

from backcheck import policy
from backcheck.core.enums import Action, Check
from backcheck.core.model import SKIP_MARK
from backcheck.hosts.event import Event
from backcheck.store import config, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live


def respond(host: Live, event: Event) -> policy.Verdict | None:
    settings = config.load(event.project)
    if settings.working_tree and event.session and event.name == "BeforeAgent":
        from backcheck.hook.looking import Looking

        Looking(event.session, event.project or event.cwd).at_prompt()
    guesses = signals.consume(event.session, settings.signal_lifetime_seconds)
    wanted = settings.checks[Check.HEDGE] in (Action.REMIND, Action.BLOCK)
    if not (guesses and wanted) or SKIP_MARK in event.text.lower():
        return None
    return policy.Verdict(context=policy.reminder(guesses))
