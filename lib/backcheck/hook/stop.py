"""An agent has finished: check its last reply."""

from __future__ import annotations

from backcheck import engine, policy
from backcheck.core import limits
from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.core.settings import Doubts, Settings
from backcheck.evidence import Evidence
from backcheck.hook.lag import LaggingTranscript
from backcheck.hosts.event import Event
from backcheck.prose.statements import Statements
from backcheck.store import config, log, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Live


def respond(host: Live, event: Event) -> policy.Verdict:
    settings = config.load(event.project)
    if event.is_retry and not event.in_subagent:
        # The answer has been restated, so only the guesses in the new one count.
        signals.consume(event.session, 0)
    transcript = LaggingTranscript(host, event)
    text = transcript.reply_text() if event.in_subagent or not event.text else event.text
    if len(text) > limits.MESSAGE_CHARS:
        log.cannot_tell("message-limit")
    said = Statements(text, settings.hedge_phrases)
    evidence = Evidence(transcript.before(text), settings, host.parent(event))
    findings = engine.review(said, evidence, log.fault).findings
    # Only count-drift stands on the message alone; the rest need the whole turn on disk.
    certain = [finding for finding in findings if finding.check == Check.COUNT_DRIFT]
    if (len(certain) < len(findings) or transcript.awaits_result()) and not transcript.holds(text):
        if transcript.wait_for(text):
            evidence = Evidence(transcript.before(text), settings, evidence.parent)
            findings = engine.review(said, evidence, log.fault).findings
        else:
            log.cannot_tell("transcript-behind")
            findings = certain
    unvoted = ""
    if findings and not event.is_retry and (settings.veto or settings.doubts == Doubts.VETO):
        from backcheck.hook import veto

        findings, unvoted = veto.reconsider(said, findings, evidence)
    verdict = policy.decide(findings, settings, retry=event.is_retry, interactive=event.interactive)
    verdict.tell(unvoted)
    _leave_reminder(verdict.remind, event, settings)
    return verdict


def _leave_reminder(guesses: list[Finding], event: Event, settings: Settings) -> None:
    try:
        if quotes := {finding.quote[:1000]: finding.level for finding in guesses}:
            signals.leave(event.session, quotes, settings.signal_lifetime_seconds)
    except OSError as error:  # a full disk must not cost the block
        log.fault("signal", error)
