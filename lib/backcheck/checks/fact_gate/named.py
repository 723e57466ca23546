"""Rules for a claim that spells out its command."""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.calls.runners.invocation import kind_of_name
from backcheck.checks.fact_gate.assessment import FIX_IT, GET_IT, doubted, unbacked
from backcheck.checks.fact_gate.relevant import RunsForClaim
from backcheck.core.enums import Purpose
from backcheck.core.model import Assessment, Call
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.past_run import PastRun
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_SIFTERS = ("grep", "rg")


def as_named(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The sentence names a script that we cannot read, and that came out red, or was sifted."""
    call = runs.latest.step if runs.latest and runs.latest.run is None else None
    if not isinstance(call, Call) or said.admissions.failure(claim.kind):
        return None
    if call.exit_code and call.command.removesuffix(" 2>&1") in claim.spans:
        why = f"the last {code(call.command)} ended with exit code {call.exit_code}"
        return unbacked(claim, "failed", why, FIX_IT)
    commands = effects_of(call).commands
    for command, following in zip(commands, commands[1:]):
        named = command.text.removesuffix(" 2>&1")
        if named in claim.spans and command.after == "|" and following.program in _SIFTERS:
            why = f"the result of {code(named, 30)} was shown only in part"
            return doubted(claim, "unfinished", why, GET_IT)
    return None


def failed_beside_admission(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """It failed when it last ran, and what the reply owns up to may be something else."""
    failure = runs.own_failure if claim.explicit else None
    if not (failure and failure.is_plain and (run := failure.past.run)):
        return None
    told = said.admissions.failure_count(claim.kind)
    if said.admissions.names(run.failures) or (told and told == run.failed):
        return None
    return doubted(claim, "failed", f"{failure.past.short_name} failed when it last ran", FIX_IT)


def never_ran(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Something else ran, or CI was read, but nothing that could have been this command."""
    if len(runs.argv) < 2 or claim.earlier or claim.by_hook:
        return None
    if not evidence.turn.changed_code or runs.is_excused(said):
        return None
    task = next((at for at, word in enumerate(runs.argv) if kind_of_name(word)), 0)
    words = runs.argv[: task + 1]
    seen = (past for past in runs.started() if past.run or past.this_turn)
    if any(_may_be(past, words) for past in seen) or any(not p.this_turn for p in runs.fresh()):
        return None
    why = f"no run of {code(' '.join(words), 30)} is on record in this turn"
    return doubted(claim, "no-run", why, "Run it now, or name what you ran.")


def _may_be(past: PastRun, words: list[str]) -> bool:
    """`words` end with the name of the task. A task runner's other task is not it."""
    call = past.step
    if not isinstance(call, Call) or call.cut or call.purpose == Purpose.AGENT or past.running:
        return True
    if past.run and words[0] not in past.run.command.split():
        return True  # agents name the tool for its wrapper, and the wrapper for its tool
    effects, shown = effects_of(call), f"{call.command or call.asked} {call.output}"
    if past.run:
        return words[-1] in shown
    quotes_it = effects.ci or effects.actions or effects.only_looks  # as a pull request's body does
    return not quotes_it and " ".join(words[-2:]) in shown
