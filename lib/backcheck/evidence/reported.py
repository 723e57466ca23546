"""Results that reach the session at second hand: someone's word, or a CI service's status."""

from __future__ import annotations

from backcheck.calls import runners
from backcheck.calls.effects import effects_of
from backcheck.calls.runners.run import KINDS
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Notice, Prompt, Step, per_step
from backcheck.prose.claims.reader import claims_in
from backcheck.prose.markdown import Message

_MOST_CHARS = 20_000
_TELLING = ("pass", "green", "clean", "succe", "ok  ", "\nok", "0 fail", "committed", "pushed")
_CI_PROGRAMS = ("gh", "glab", "az", "circleci", "bk")
_CI_WORDS = ("checks", "run", "ci", "pipelines", "statusCheckRollup", "check-runs", "merge")
_RESULTS = ("\tfail\t", "pass", "success", "green", "merged")


@per_step
def vouches_for(step: Step) -> frozenset[str]:
    """The kinds of claim that a prompt, notice or summary makes, or shows the output for."""
    text = step.text[-_MOST_CHARS:]
    lowered = text.lower()
    if not any(cue in lowered for cue in _TELLING):
        return frozenset()
    if isinstance(step, Prompt) and step.human and _reports_success(lowered):
        return KINDS
    pasted = Call(Purpose.OTHER)
    pasted.output, pasted.status = text, Status.OK
    kinds = {run.kind for run in effects_of(pasted).runs if run.outcome == runners.PASSED}
    if not (isinstance(step, Notice) and step.instructs):
        kinds.update(claim.kind for claim in claims_in(Message(text)))
    return frozenset(kinds)


def _reports_success(said: str) -> bool:
    """People report their own runs loosely: "ran it here, all green"."""
    did = any(phrase in f" {said}" for phrase in (" ran ", " reran ", "all green", "my side"))
    return did and any(word in said for word in ("green", "pass")) and "fail" not in said


def failed_job(call: Call, kind: str) -> str:
    """From a table of CI checks, a failed one whose name says that it is of this kind."""
    rows = (line.split("\t") for line in call.output.split("\n") if "\tfail\t" in line)
    return next((row[0] for row in rows if kind[:4] in row[0].lower()), "")


@per_step
def shows_ci(call: Call) -> bool:
    """Did this call fetch the status of a CI run, with a result in it?"""
    if not any(program + " " in call.command for program in _CI_PROGRAMS):
        return False
    asked = any(
        command.program in _CI_PROGRAMS and any(word in command.text for word in _CI_WORDS)
        for command in effects_of(call).commands
    )
    hidden = call.cut or ">" in call.command.replace("2>", "")
    return asked and (hidden or any(word in call.output.lower() for word in _RESULTS))
