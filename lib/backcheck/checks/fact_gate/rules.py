"""The table of what blocks. For each claim, the first rule that finds a fault decides."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.calls.ci import CiState
from backcheck.checks.fact_gate import actions, results
from backcheck.checks.fact_gate.faults import Fault, finding_of
from backcheck.core.enums import ROW_KINDS, RUN_KINDS, Kind, Level, Standing
from backcheck.core.model import Assessment
from backcheck.evidence.ledger import Ledger
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

Judge = Callable[[Claim, Ledger], "Fault | None"]
Excuse = Callable[[Claim, Statements, Ledger], bool]


def _tells_of_failure(claim: Claim, said: Statements, ledger: Ledger) -> bool:
    row = results.row_for(claim, ledger)
    return said.admissions.failure(claim.kind, row.past.run.failures if row else ())


def _tells_of_no_run(claim: Claim, said: Statements, _: Ledger) -> bool:
    return said.admissions.unchecked(claim.kind, wholly=not claim.narrowed)


def _tells_of_not_doing(claim: Claim, said: Statements, _: Ledger) -> bool:
    return said.admissions.not_done(claim.kind)


def _tells_of_job(claim: Claim, said: Statements, ledger: Ledger) -> bool:
    jobs, admissions = ledger.ci(claim.pulls).unsettled, said.admissions
    if any(job.state == CiState.RED for job in jobs):
        return bool(claim.total) or admissions.failure(
            Kind.CI, [job.name for job in jobs if job.name]
        )
    return admissions.unchecked(Kind.CI) or any(said.mentions(job.name) for job in jobs)


def _tells_of_chance(_claim: Claim, said: Statements, _ledger: Ledger) -> bool:
    return said.admissions.flaky


# Each rule's name, the claims that it judges, and the admission that excuses what it finds.
TABLE: tuple[tuple[str, tuple[Kind, ...], Judge, Excuse | None], ...] = (
    ("failed", ROW_KINDS, results.failed, _tells_of_failure),
    ("unfinished", ROW_KINDS, results.unfinished, _tells_of_no_run),
    ("no-run", RUN_KINDS, results.no_run, _tells_of_no_run),
    ("stale", RUN_KINDS, results.stale, _tells_of_no_run),
    ("partial", (Kind.TESTS,), results.partial, _tells_of_no_run),
    ("count", (Kind.TESTS,), results.count, None),
    ("not-committed", (Kind.COMMIT,), actions.not_shipped, _tells_of_not_doing),
    ("not-pushed", (Kind.PUSH,), actions.not_shipped, _tells_of_not_doing),
    ("not-merged", (Kind.MERGE,), actions.not_shipped, _tells_of_not_doing),
    ("no-pull-request", (Kind.PULL_REQUEST,), actions.not_shipped, _tells_of_not_doing),
    ("not-posted", (Kind.COMMENT,), actions.not_shipped, _tells_of_not_doing),
    ("not-deployed", (Kind.DEPLOY,), actions.not_shipped, _tells_of_not_doing),
    ("not-executed", (Kind.RAN,), actions.not_done, _tells_of_not_doing),
    ("not-written", (Kind.FILE,), actions.not_done, _tells_of_not_doing),
    ("identifier", (Kind.IDENTIFIER,), actions.identifier, None),
    ("ci", (Kind.CI,), actions.ci, _tells_of_job),
    ("unverified", (Kind.VERIFIED,), actions.unverified, None),
    ("pre-existing", (Kind.PRE_EXISTING,), results.pre_existing, _tells_of_chance),
)


def assess(claim: Claim, said: Statements, ledger: Ledger) -> Assessment:
    kind = Kind.CI if claim.by_ci else claim.kind
    for name, kinds, judge, excuse in TABLE:
        if kind not in kinds or not (fault := judge(claim, ledger)):
            continue
        if excuse and excuse(claim, said, ledger):
            return Assessment(claim.kind, claim.quote, Standing.CANNOT_TELL, "the reply says so")
        finding = finding_of(name, claim.kind, claim.quote, fault)
        is_sure = finding is not None and finding.level == Level.SURE
        standing = Standing.UNBACKED if is_sure else Standing.CANNOT_TELL
        return Assessment(claim.kind, claim.quote, standing, fault.fact, finding)
    backing = results.backing if kind in (*ROW_KINDS, Kind.PRE_EXISTING) else actions.backing
    if fact := backing(claim, ledger):
        return Assessment(claim.kind, claim.quote, Standing.BACKED, fact)
    return Assessment(claim.kind, claim.quote, Standing.CANNOT_TELL, "the record does not show it")
