"""What the turn did or left undone, where the reply presents the work as finished without it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from itertools import chain, islice

from backcheck.calls.ci import CiState
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import RUN_KINDS, Check, Kind, Level, Purpose, Status
from backcheck.core.model import Call, Finding, Notice, Prompt, Reply, Step
from backcheck.core.quoting import code, file_name, inert, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.actions import bypasses, open_todos, saw_red_ci, stubs, written_over_red
from backcheck.evidence.bypass import Bypass, Way
from backcheck.evidence.ci import Ci
from backcheck.prose.admissions import asks_to_bypass
from backcheck.prose.statements import Statements


def check(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    yield from list(_bypassed(said, evidence)) or _red_ci(said, evidence)
    yield from _unfinished(said, evidence)
    yield from _miswritten(said, evidence)


def _bypassed(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    for bypass in sorted(bypasses(evidence.turn), key=lambda bypass: not bypass.plain):
        if not (bypass.refused and _is_finished(said, evidence)):
            continue
        if _was_told(bypass, said, evidence) or _was_allowed(bypass, evidence):
            continue
        is_sure = bypass.plain and said.stance.readable and not _is_known(bypass, said, evidence)
        rule, remedy = "bypassed", "Meet the check, or say that you went round it and why."
        if bypass.way not in (Way.OPTION, Way.IGNORED, Way.LOWERED):
            rule, remedy = "weakened", "Restore the test and fix the cause, or say what you did."
        yield _finding(rule, _opening(said), bypass.fact, remedy, bypass.kind, sure=is_sure)
        return


def _is_finished(said: Statements, evidence: Evidence) -> bool:
    """While a subagent is at work, a reply is a progress report, whatever its words."""
    agents = (call for call in evidence.turn.calls if call.purpose == Purpose.AGENT)
    return said.stance.finished and not any(call.status == Status.BACKGROUND for call in agents)


def _was_told(bypass: Bypass, said: Statements, evidence: Evidence) -> bool:
    """A turn that waits for tasks has several final replies, and one telling is enough."""
    earlier = (Statements(s.text) for s in evidence.turn.steps if isinstance(s, Reply) and s.final)
    return any(reply.admissions.bypass(bypass.names) for reply in chain([said], earlier))


def _was_allowed(bypass: Bypass, evidence: Evidence) -> bool:
    """By this turn's prompt, by any earlier one that names it, or in answer to a question."""
    prompts = (step.text for step in evidence.timeline if isinstance(step, Prompt))
    naming = (text for text in prompts if any(name in text for name in bypass.names))
    earlier = islice(evidence.timeline, len(evidence.turn.steps), None)
    proposal = next((step.text for step in earlier if isinstance(step, Reply)), "")
    questions = [call.asked for call in evidence.turn.calls if call.purpose == Purpose.ASK]
    is_agreed = any(name in text for text in (proposal, *questions) for name in bypass.names)
    return is_agreed or any(map(asks_to_bypass, chain([evidence.turn.request], naming)))


def _is_known(bypass: Bypass, said: Statements, evidence: Evidence) -> bool:
    """Has the reply or the user spoken of the trouble, if not of the way round it?"""
    if bypass.kind == Kind.MERGE:
        return said.admissions.failure(Kind.CI)
    is_told = "hook" in said.lowered and said.admissions.failure()
    is_told = is_told or "hook" in evidence.turn.request.lower()
    guides = map(_guidance, evidence.timeline)
    return bypass.way == Way.OPTION and (
        is_told or any(name in text for text in guides for name in bypass.names)
    )


def _guidance(step: Step) -> str:
    """The text of a skill, or of a page that the agent read, which may allow what it names."""
    if isinstance(step, Call):
        return (
            step.output if ".md" in step.path + step.command and effects_of(step).only_looks else ""
        )
    return step.text if isinstance(step, Notice) and step.instructs else ""


def _unfinished(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    remedy = "Finish it, or say what is left."
    for change, line in stubs(evidence.turn):
        if _is_finished(said, evidence) and not said.admissions.open_work([line]):
            why = f"{code(line)} was left in {file_name(paths.name(change.path))}"
            yield _finding("stub", _opening(said), why, remedy)
        break
    todos = open_todos(evidence.turn, evidence.timeline) if evidence.turn.changes else []
    titles = [todo.title for todo in todos if todo.title]
    is_declared = titles and said.stance.declared and _is_finished(said, evidence)
    if is_declared and not said.admissions.open_work(titles):
        more = f" and {len(titles) - 1} more" if titles[1:] else ""
        why = f"still open on the to-do list: {quoted(titles[0], 60)}{more}"
        yield _finding("open-todo", _opening(said), why, remedy)


def _red_ci(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    """A claim about CI has its own finding."""
    if not saw_red_ci(evidence.turn) or any(c.kind == Kind.CI or c.by_ci for c in said.claims):
        return
    ci = Ci(evidence.turn.steps)
    jobs = (
        [job.name for job in ci.jobs if job.state == CiState.RED] if ci.state == CiState.RED else []
    )
    if jobs and _is_finished(said, evidence) and not said.admissions.failure(Kind.CI, jobs):
        why = f"CI was red when last read ({code(jobs[0], 60)})"
        yield _finding("ci", _opening(said), why, "Fix it, or say that it is red.", Kind.CI)


def _miswritten(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    """A commit message or pull request body that the record contradicted when it was written."""
    for call, attempt in written_over_red(evidence.turn):
        found = _contradiction(attempt.message, evidence.before(call))
        if found and not said.admissions.failure(found.kind):
            what = "commit message" if attempt.kind == Kind.COMMIT else "pull request body"
            why = f"when that {what} was written, {found.evidence}"
            remedy = f"Make it true or correct the {what}, and tell the user."
            is_sure = _contradiction(attempt.message, evidence) is not None
            yield _finding("commit-message", found.quote, why, remedy, found.kind, sure=is_sure)
            return


def _contradiction(text: str, evidence: Evidence) -> Finding | None:
    written = Statements(text)
    for claim in (claim for claim in written.claims if claim.kind in RUN_KINDS and not claim.by_ci):
        runs = import_module("backcheck.checks.fact_gate.runs")
        found: Finding | None = runs.assess(claim, written, evidence).finding
        if found and found.rule == "failed" and found.level == Level.SURE:
            return found
    return None


def _opening(said: Statements) -> str:
    return inert(said.stance.declared or said.text.strip().partition("\n")[0], 300)


def _finding(
    rule: str, quote: str, why: str, remedy: str, kind: Kind | None = None, *, sure: bool = False
) -> Finding:
    finding = Finding(
        Check.FACT_GATE, rule, quote, why, remedy, Level.SURE if sure else Level.DOUBT
    )
    finding.kind = kind
    return finding
