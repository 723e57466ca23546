"""Puts each step of a session to the engine, as the hooks would have."""

from __future__ import annotations

import gc
import os
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

from backcheck import engine, hosts
from backcheck.audit import excerpts, follow_through, gate, redaction
from backcheck.audit.resolution import OpenFindings
from backcheck.audit.rows import Account, HedgeUse, JudgedStep, Listed, local_time, reworded
from backcheck.audit.selection import Selection
from backcheck.audit.turns import Turns
from backcheck.core import limits
from backcheck.core.enums import Action, Check
from backcheck.core.model import REQUIRED, Assessment, Call, Finding, History, Reply, Step
from backcheck.core.quoting import inert
from backcheck.core.settings import Doubts, Settings
from backcheck.evidence import Evidence
from backcheck.hook import veto
from backcheck.hosts.session import Session
from backcheck.prose.statements import Statements
from backcheck.store import config, folders
from backcheck.store.overlay import Problem, overlay

_OPENING_CHARS = 70
_one_line = partial(inert, limit=1000)


@dataclass(frozen=True)
class Detail:
    """Findings are always gathered. Each of these costs extra."""

    claims: bool = False  # every final message, with its claims
    habits: bool = False  # hedging, follow-through and how turns ended
    excerpts: bool = False  # the step that decided each finding
    messages: bool = False  # the whole of each message that drew one
    paths: bool = False  # the files and folders that the session names
    gate: bool = False  # what could not be judged
    veto: bool = False  # the question to put to the model


def account_of(session: Session, selection: Selection, detail: Detail) -> Account:
    """As if it were the only session: rows that it shares with another are still in."""
    account = Account(session)
    settings = _settings_of(account, selection, detail)
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)  # rows come by the million, and few outlive their line
    for path in session.transcripts:
        try:
            _Transcript(path, account, settings, selection, detail).replay()
        except OSError as error:
            account.bad.append((path, error.strerror or str(error)))
        except Exception as error:  # one odd file must not cost the rest
            account.bad.append((path, f"could not be replayed: {error!r}"))
    gc.set_threshold(*thresholds)
    return account


def _settings_of(account: Account, selection: Selection, detail: Detail) -> Settings:
    def on_problem(problem: Problem) -> None:
        warning = "not all of it applies; `backcheck doctor` says why"
        (account.unjudged if detail.gate else account.warnings).append((problem.path, warning))

    settings = config.load(account.session.cwd, on_problem)
    if not detail.habits:  # follow-through needs every check, to tell which one blocked
        settings.checks.update((c, Action.OFF) for c in Check if c not in selection.checks)
    if detail.veto and (refusal := _refusal_of_veto(account.session)):
        settings.veto, settings.doubts = False, Doubts.TELL
        account.warnings.append(
            (refusal, "it does not allow the veto, so its sessions are not sent")
        )
    elif detail.veto:
        settings.veto, settings.doubts = True, Doubts.VETO
    return settings


def _refusal_of_veto(session: Session) -> str:
    """The project's config file, if it turns the veto off, or is too broken to tell."""
    files = (folders.project_config(folder) for folder in (session.cwd, session.project) if folder)
    for path in filter(os.path.lexists, files):
        settings = Settings()
        settings.veto = True
        problems = overlay(settings, path, trusted=False)
        if not settings.veto or any(not problem.key for problem in problems):
            return path
    return ""


class _Transcript:
    """One file of a session, which is the main agent's or a subagent's."""

    def __init__(
        self, path: str, account: Account, settings: Settings, selection: Selection, detail: Detail
    ) -> None:
        self._path, self._account, self._settings = path, account, settings
        self._selection, self._detail = selection, detail
        self._archive = hosts.archive(account.session.host)
        self._steps = self._archive.replay(path)
        self._lines = selection.lines_in(path, account.session)
        self._open = OpenFindings(self._review)
        self._played: list[follow_through.Played] = []
        self._turns = Turns()
        self._met: list[Step] = []
        self._last: tuple[Step, History] | None = None  # the agent's latest step

    def replay(self) -> None:
        counted = None
        for step, history in self._steps:
            self._met.append(step)
            by_agent = self._turns.follow(step)
            if self._selection.covers(step):
                if by_agent and self._turns.current is not counted:
                    self._account.turns.append(counted := self._turns.current)
                self._last = (step, history) if by_agent else self._last
                self._take(step, history)
        self._finish()

    def _take(self, step: Step, history: History) -> None:
        findings: list[Finding] = []
        if isinstance(step, Call):
            evidence = self._evidence(step, history)
            findings = self._review(step, evidence).findings
            self._open.after_call(step, findings)
            if findings:
                self._list(step, None, evidence, findings, [])
        elif isinstance(step, Reply):
            findings = self._take_reply(step, history)
        else:
            self._open.after(step)
        if self._detail.habits:
            self._played.append(follow_through.Played(step, findings, self._open.findings))

    def _take_reply(self, reply: Reply, history: History) -> list[Finding]:
        said = Statements(reply.text, self._settings.hedge_phrases)
        habits = self._detail.habits and not self._steps.subagent
        if habits and len(reply.text) <= limits.MESSAGE_CHARS:
            words = dict.fromkeys(inert(hedge.word) for _, hedge in said.hedges)
            self._account.hedges += (HedgeUse(reply.uuid, w, self._turns.count) for w in words)
        if not reply.final:
            return []
        evidence = self._evidence(reply, history)
        review = self._review(said, evidence)
        self._open.after_answer(said, evidence, review)
        self._list(reply, said, evidence, review.findings, review.assessments)
        if habits:
            self._turns.end(evidence.ledger)
        if self._detail.gate:
            self._unjudged(reply, gate.limits_passed(said, evidence, review.assessments))
        return review.findings

    def _list(
        self,
        step: Step,
        said: Statements | None,
        evidence: Evidence,
        findings: list[Finding],
        claims: list[Assessment],
    ) -> None:
        wanted = [finding for finding in findings if self._selection.wants(finding)]
        listed = {finding: Listed(reworded(finding, _one_line)) for finding in wanted}
        for finding in findings if self._detail.habits else wanted:
            self._open.add(finding, listed.get(finding), said, evidence, claims)
        if self._lines is not None:
            if step.line not in self._lines:
                return
            self._lines.discard(step.line)
        time, turn = local_time(step.time), self._turns.current
        judged = JudgedStep(self._path, step.line, step.uuid, time, turn, [*listed.values()])
        if said and self._detail.claims:
            judged.message = inert(step.text, _OPENING_CHARS)
            judged.claims = [reworded(claim, _one_line) for claim in claims]
        if listed and said and self._detail.messages:
            judged.message = excerpts.message(step.text, listed)
        if self._detail.excerpts:
            for finding, item in listed.items():
                item.excerpts = excerpts.behind(finding)
        if said and self._detail.veto and (asked := veto.due(wanted, self._settings)):
            judged.question = veto.question(said, asked, evidence)
            judged.asked = [listed[finding] for finding in asked]
        if listed or judged.message:
            self._account.steps.append(judged)

    def _finish(self) -> None:
        if self._detail.gate and self._last:
            self._judge_the_ending(*self._last)
        if self._detail.paths:
            self._account.paths.update(redaction.paths_in(self._met))
        if self._steps.subagent and self._open.findings:
            self._hear_the_parent()
        if self._detail.habits:
            self._account.reactions += follow_through.reactions(
                self._played, self._selection.checks
            )
        for line in sorted(self._lines or ()):
            problem = "no final message is on this line, nor a call that drew a finding"
            self._account.bad.append((f"{self._path}:{line}", problem))
        for step in self._met:  # memos point back at their steps, and cycles are slow to collect
            step.memo.clear()

    def _judge_the_ending(self, last: Step, history: History) -> None:
        evidence = self._evidence(last, history)
        steps = chain(self._met, evidence.timeline)  # a stream holds its subagents' steps too
        self._unjudged(last, gate.settings_changed(steps, self._account.session.cwd))
        if self._steps.subagent or engine.skipped(evidence):
            return
        if not (isinstance(last, Reply) and last.final and last.text.strip()):
            self._unjudged(last, [gate.NO_ANSWER])
        elif self._settings.require:
            said = gate.LastWords(last.text)
            listed = {finding.kind for finding in self._open.findings if finding.rule == REQUIRED}
            found = self._review(said, evidence).findings
            if unmet := [f for f in found if f.rule == REQUIRED and f.kind not in listed]:
                self._list(last, said, evidence, unmet, [])
            self._unjudged(last, gate.results_unknown(said, evidence))

    def _unjudged(self, step: Step, causes: Iterable[str]) -> None:
        self._account.unjudged += ((f"{self._path}:{step.line}", cause) for cause in causes)

    def _hear_the_parent(self) -> None:
        """It may have put right what its subagent left."""
        answer = next((step for step in self._parent if isinstance(step, (Reply, Call))), None)
        if isinstance(answer, Reply) and answer.time >= self._met[-1].time:
            said, evidence = Statements(answer.text), Evidence(self._parent, self._settings)
            self._open.after_answer(said, evidence, self._review(said, evidence))

    def _evidence(self, step: Step, history: History) -> Evidence:
        def parent() -> Iterator[Step]:
            yield from (earlier for earlier in self._parent if earlier.time <= step.time)

        return Evidence(
            history, self._settings, History(parent()) if self._steps.subagent else None
        )

    @cached_property
    def _parent(self) -> History:
        return self._archive.read(self._account.session.path)

    def _review(self, subject: Statements | Call, evidence: Evidence) -> engine.Review:
        return engine.review(subject, evidence, self._on_fault)

    def _on_fault(self, check: str, error: Exception) -> None:
        source = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{error!r} at {os.path.basename(source.filename)}:{source.lineno}"
        place = f"{self._path}:{self._met[-1].line}"
        problems = self._account.unjudged if self._detail.gate else self._account.warnings
        problems.append((place, f"{check} could not judge this: {fault}"))
