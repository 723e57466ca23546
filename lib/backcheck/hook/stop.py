"""An agent has finished: check its last reply."""

from __future__ import annotations

from backcheck import engine
from backcheck.core import limits
from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.core.settings import Settings
from backcheck.store import config, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.claude.payloads import Payload


def on_stop(payload: Payload) -> str:
    settings = config.load(payload.project)
    if payload.is_retry and not payload.in_subagent:
        from backcheck.store import signals

        # The answer has been restated, so only the guesses in the new one count.
        signals.consume(payload.session, 0)
    findings = _review(payload, settings)
    return _answer(payload, settings, findings) if findings else ""


def _review(payload: Payload, settings: Settings) -> list[Finding]:
    text = payload.message
    if payload.in_subagent or not text:
        from backcheck.hook.lag import Record

        text = Record(payload).reply_text()
    if len(text) > limits.MESSAGE_CHARS:
        log.cannot_tell("message-limit")
    checks = engine.cued(text, settings, subagent=payload.in_subagent)
    if not checks:
        return []
    from backcheck.hook.lag import Record

    record = Record(payload)
    findings = engine.review_reply(text, record.before(text), settings, checks, log.fault)
    # Only count-drift stands on the message alone; the rest need the whole turn on disk.
    certain = [finding for finding in findings if finding.check == Check.COUNT_DRIFT]
    if (len(certain) < len(findings) or record.awaits_result()) and not record.holds(text):
        if record.wait_for(text):
            findings = engine.review_reply(text, record.before(text), settings, checks, log.fault)
        else:
            log.cannot_tell("transcript-behind")
            findings = certain
    return [] if findings and record.parent_skipped() else findings


def _answer(payload: Payload, settings: Settings, findings: list[Finding]) -> str:
    from backcheck import policy

    verdict = policy.decide(findings, settings, retry=payload.is_retry)
    if settings.veto and verdict.block:
        from backcheck.hook import veto

        verdict = veto.reconsider(verdict, findings, payload, settings)
    if verdict.remind:
        from backcheck.store import signals

        try:
            quotes = [finding.quote[:1000] for finding in verdict.remind]
            signals.leave(payload.session, quotes, settings.signal_lifetime_seconds)
        except OSError as error:  # a full disk must not cost the block
            log.fault("signal", error)
    return payload.reply(block=verdict.block, note=verdict.note)
