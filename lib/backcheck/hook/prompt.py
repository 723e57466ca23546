"""A prompt was submitted: deliver the reminder that the last Stop left, once."""

from __future__ import annotations

import os

from backcheck.core.enums import Action, Check
from backcheck.store import signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.claude.payloads import Payload


def on_prompt(payload: Payload) -> str:
    if not (payload.from_human and os.path.lexists(signals.path_of(payload.session))):
        return ""
    from backcheck import engine, policy
    from backcheck.store import config

    settings = config.load(payload.project)
    quotes = signals.consume(payload.session, settings.signal_lifetime_seconds)
    skip = engine.SKIP_MARK in payload.text("prompt").lower()
    if skip or not quotes or settings.checks[Check.HEDGE] != Action.REMIND:
        return ""
    return payload.reply(context=policy.reminder(quotes))
