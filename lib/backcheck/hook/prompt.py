"""A prompt was submitted: deliver the reminder that the last Stop left, once."""

from __future__ import annotations

import os

from backcheck.core.enums import Action, Check
from backcheck.hosts.event import Event
from backcheck.store import signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live
    from backcheck.policy import Verdict


def respond(host: Live, event: Event) -> Verdict | None:
    if not (event.from_human and os.path.lexists(signals.path_of(event.session))):
        return None
    from backcheck import engine, policy
    from backcheck.store import config

    settings = config.load(event.project)
    quotes = signals.consume(event.session, settings.signal_lifetime_seconds)
    skip = engine.SKIP_MARK in event.text.lower()
    if skip or not quotes or settings.checks[Check.HEDGE] != Action.REMIND:
        return None
    verdict = policy.Verdict()
    verdict.context = policy.reminder(quotes)
    return verdict
