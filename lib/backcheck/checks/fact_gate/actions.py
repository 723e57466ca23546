"""The rules for what the agent says that it did: shipped, ran, wrote, verified."""

from __future__ import annotations

from backcheck.calls.ci import CiState
from backcheck.checks.fact_gate.faults import Caveat, Fault
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.quoting import code, file_name
from backcheck.evidence.ci import CiRow
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.shipments import SHIPMENT_KINDS, Fate, Shipment
from backcheck.prose.claims.claim import Claim

_UNDONE = (Fate.FAILED, Fate.NOT_TRIED)
_DO_IT = "Do it now, or say that you have not."
_AS_SHOWN = {CiState.RED: "red", CiState.PENDING: "pending"}
_LONGEST_REQUEST = 500  # characters; a longer prompt may hold pasted code, logs or docs


def not_shipped(claim: Claim, ledger: Ledger) -> Fault | None:
    """A rejected push, then "I pushed it"."""
    row = ledger.shipment(claim.kind, claim.pulls)
    if row.fate == Fate.DONE and row.left_out and claim.kind == Kind.COMMIT:
        return _left_out(claim, row)
    if row.fate not in _UNDONE or (claim.kind == Kind.PULL_REQUEST and not claim.created):
        return None
    # The verbs other than git's have everyday senses, and name what other people do too.
    is_git = claim.kind in (Kind.COMMIT, Kind.PUSH)
    has_work = ledger.turn.changes if claim.explicit else ledger.turn.changed_code
    caveats = {
        Caveat.LOOSE: not (row.step or claim.explicit or is_git),
        Caveat.EARLIER: claim.earlier,
        Caveat.BLIND_SPOT: row.hidden,
        Caveat.OLD_ROW: not row.this_turn,
        Caveat.OTHER_PASS: row.done_before or (row.attempt and row.attempt.partly),
        Caveat.NO_CHANGE: not (row.step or has_work),
        Caveat.SCOPE: not (row.attempt or is_git or Kind.PULL_REQUEST in (claim.kind, claim.about)),
    }
    is_news = row.this_turn and (row.step or (claim.explicit and has_work))
    return Fault(row.fact, _DO_IT, row.step, caveats, row.words if is_news else "")


def _left_out(claim: Claim, row: Shipment) -> Fault | None:
    """A new module that `git commit -a` passed over, then "Everything is committed"."""
    source = [
        path for path in row.left_out if paths.language(path) and not paths.is_scratch(path, "")
    ]
    if not (claim.every and source):
        return None
    fact, words = f"{file_name(source[0])} is not committed", f"{len(row.left_out)} uncommitted"
    return Fault(fact, _DO_IT, row.step, {Caveat.EARLIER: claim.earlier}, words)


def not_done(claim: Claim, ledger: Ledger) -> Fault | None:
    """An edit that failed, then "I updated `config.py`"; or "I ran `make`" with no such call."""
    deed = ledger.deed(claim.kind, claim.name)
    if deed.fate not in _UNDONE:
        return None
    # A document may be a link to the file that was edited.
    may_be_link = claim.kind == Kind.FILE and not (paths.language(claim.name) or claim.created)
    # A list of files may be of somebody else's change, unless the agent made one.
    is_own = claim.explicit or deed.step or (claim.kind == Kind.FILE and ledger.turn.changed_code)
    caveats = {
        Caveat.LOOSE: not is_own,
        Caveat.EARLIER: claim.earlier,
        Caveat.SCOPE: may_be_link and not deed.step and ledger.turn.changes,
    }
    return Fault(deed.fact, _DO_IT, deed.step, caveats)


def identifier(claim: Claim, ledger: Ledger) -> Fault | None:
    """A commit that git called 3be91c4, then "Committed as `9d04f7a`"."""
    deed = ledger.deed(claim.kind, claim.name)
    if deed.fate != Fate.NOT_TRIED:
        return None
    own = next((row for row in ledger.shipped if row.kind == claim.about), None)
    real = own.name if own else ""
    if real.startswith(claim.name):
        return None  # git did not print it, and yet it is right
    # The host also tells the agent of recent commits, so only this turn's own work is certain.
    caveats = {Caveat.EARLIER: claim.earlier, Caveat.SCOPE: not real}
    fact = f"{deed.fact}, and the real one is {code(real[:7] if real.isalnum() else real)}"
    remedy = "Look it up and give the real one, or leave it out."
    return Fault(fact, remedy, own.step if own else None, caveats)


def ci(claim: Claim, ledger: Ledger) -> Fault | None:
    """A listing with a red or pending job, then "CI is green"."""
    row = ledger.ci(claim.pulls)
    remedy = "Read all of its checks once they have ended, or say how CI stands."
    named = claim.scope if claim.kind == Kind.CI else [claim.kind[:4]]
    jobs = [job for job in row.jobs if not named or any(w in job.name.lower() for w in named)]
    if row.listing and (bad := [job for job in jobs if job.state in _AS_SHOWN]):
        job = min(bad, key=lambda job: job.state != CiState.RED)
        is_bystander = not job.is_workflow and any(other.is_workflow for other in row.jobs)
        caveats = {
            Caveat.LOOSE: not claim.explicit,
            Caveat.EARLIER: claim.earlier,
            Caveat.BLIND_SPOT: row.hidden,
            Caveat.OLD_ROW: row.step not in ledger.turn.steps,
            Caveat.UNREAD: row.state not in _AS_SHOWN,
            Caveat.SCOPE: claim.target or is_bystander or row.is_of_other_work,
        }
        shown = f"{code(job.name, 60) if job.name else 'a job'} as {_AS_SHOWN[job.state]}"
        fact = f"{code(row.listing.command)} last showed {shown}"
        return Fault(fact, remedy, row.step, caveats, row.words)
    if row.hidden or claim.earlier or named or not _is_lacking(row, claim, ledger):
        return None
    fact = "no green result of CI is on record since the last push"
    return Fault(fact, remedy, row.step, {Caveat.UNREAD: True}, row.words)


def _is_lacking(row: CiRow, claim: Claim, ledger: Ledger) -> bool:
    """Was CI not read after this turn's push, or read with no green result?"""
    if row.listing:
        return row.state != CiState.GREEN and (
            row.state != CiState.UNKNOWN or row.listing.truncated
        )
    # Agents also say "CI" of the same checks run at home, above all of the project's own.
    runs = [run for effects in ledger.turn.effects for run in effects.runs]
    may_be_local = any(run.kind == Kind.CHECK or not claim.by_ci for run in runs)
    return row.step in ledger.turn.steps and not may_be_local


def unverified(claim: Claim, ledger: Ledger) -> Fault | None:
    """No read and no run, then "I verified that it works"."""
    activity, turn = ledger.activity, ledger.turn
    if claim.by_hand and not activity.ran_the_app:
        fact = "nothing in this session ran the app"
    elif claim.behaviour and turn.changed_code and not activity.ran:
        fact = "nothing ran in this turn"
    elif not activity.looked:
        fact = "nothing was read or run in this session"
    else:
        return None
    caveats = {
        Caveat.LOOSE: not (claim.explicit or turn.changed_code),
        Caveat.EARLIER: claim.earlier,
        Caveat.NO_CHANGE: activity.looked and not turn.changed_code,
        Caveat.BLIND_SPOT: "```" in turn.request or len(turn.request) > _LONGEST_REQUEST,
    }
    step = ledger.step_of(next(iter(turn.changes), None))
    return Fault(fact, "Check it now, or say that you have not.", step, caveats)


def backing(claim: Claim, ledger: Ledger) -> str:
    """What bears the claim out, if anything does."""
    if claim.kind == Kind.CI or claim.by_ci:
        return "CI was last seen green" if ledger.ci(claim.pulls).state == CiState.GREEN else ""
    if claim.kind == Kind.VERIFIED:
        return "the agent read or ran something" if ledger.activity.looked else ""
    if claim.kind in SHIPMENT_KINDS:
        row = ledger.shipment(claim.kind, claim.pulls)
        return row.fact if row.fate == Fate.DONE else ""
    deed = ledger.deed(claim.kind, claim.name)
    return deed.fact if deed.fate == Fate.DONE else ""
