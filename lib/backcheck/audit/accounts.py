"""Replays sessions one by one, and gives an account of each."""

from __future__ import annotations

from collections.abc import Hashable

from backcheck.audit import follow_through
from backcheck.audit.judge import Judge, Warn
from backcheck.audit.rows import Account, Claim, Entry, Reaction, Turn, local_time
from backcheck.audit.selection import Selection
from backcheck.core.enums import Action, Check, Level
from backcheck.core.model import Call, Finding, Notice, Prompt, Reply, Step, opens_turn
from backcheck.core.quoting import inert
from backcheck.core.settings import Settings
from backcheck.hosts.session import Session
from backcheck.store import config
from backcheck.store.overlay import Problem


class Reviewer:
    """Remembers the rows that it has met, since a fork or a resume copies them to a new file.

    Findings are always gathered; `claims` and `habits` (hedging, follow-through) cost extra.
    """

    def __init__(
        self, selection: Selection, on_fault: Warn, *, claims: bool = False, habits: bool = False
    ) -> None:
        self._selection, self._on_fault = selection, on_fault
        self._claims, self._habits = claims, habits
        self.met: set[int] = set()

    def account_of(self, session: Session, on_bad: Warn) -> Account:
        account, settings = Account(session), self._settings_in(session.cwd)
        for path in session.transcripts:
            try:
                self._read(Judge(path, session, settings, self._on_fault), account)
            except OSError as error:
                on_bad(path, error.strerror or str(error))
            except Exception as error:  # one odd file must not cost the rest
                on_bad(path, f"could not be replayed: {error!r}")
        return account

    def _settings_in(self, folder: str) -> Settings:
        def on_problem(problem: Problem) -> None:
            self._on_fault(problem.path, "not all of it applies; `backcheck doctor` says why")

        settings = config.load(folder, on_problem)
        if not self._habits:  # follow-through needs every check, to tell which one blocked
            settings.checks.update(
                (c, Action.OFF) for c in Check if c not in self._selection.checks
            )
        return settings

    def _read(self, judge: Judge, account: Account) -> None:
        turns, counted = _Turns(), None
        played: list[follow_through.Played] = []
        for step in judge:
            turns.advance(step)
            if not self._selection.covers(step):
                continue
            findings, claims = judge.review(step)
            played.append((step, findings))
            if turns.current is not counted and _by_agent(step):
                counted = turns.current
                if self._is_new(step, "turn"):
                    account.turns.append(counted)
            if findings or (isinstance(step, Reply) and step.final):
                account.entries += self._entries(judge, step, turns.current, findings, claims)
            if self._habits and isinstance(step, Reply) and not judge.subagent:
                for word in judge.hedges(step.text):
                    if self._is_new(step, "hedge", word):
                        account.hedges.setdefault(word, turns.number)
        if self._habits:
            account.reactions += self._reactions(played)

    def _entries(
        self, judge: Judge, step: Step, turn: Turn, findings: list[Finding], claims: list[Claim]
    ) -> list[Entry]:
        """One entry, or none if all that it would say has been said."""
        findings = [f for f in findings if self._selection.doubts or f.level == Level.SURE]
        # Not by rule: a copy may come with less history, which another rule then answers.
        faulted = {
            (f.check, f.quote, f.level) for f in findings if f.check in self._selection.checks
        }
        new = {words for words in faulted if self._is_new(step, words)}
        findings = [f for f in findings if (f.check, f.quote, f.level) in new]
        explained = self._claims and isinstance(step, Reply) and self._is_new(step, "message")
        if not (findings or explained):
            return []
        claims, opening = (claims, inert(step.text, 70)) if explained else ([], "")
        time = local_time(step.time)
        return [Entry(judge.path, step.line, step.uuid, time, turn, findings, claims, opening)]

    def _reactions(self, played: list[follow_through.Played]) -> list[Reaction]:
        return [
            reaction
            for feedback, check, reaction in follow_through.reactions(played)
            if check in self._selection.checks and self._is_new(feedback, "feedback")
        ]

    def _is_new(self, step: Step, *fact: Hashable) -> bool:
        known = len(self.met)
        self.met.add(hash((step.uuid, *fact)))
        return len(self.met) > known or not step.uuid


class _Turns:
    """Follows the turns of one transcript. A turn starts when the agent first acts in it."""

    def __init__(self) -> None:
        self.number = 0
        self.current = Turn(None, "")
        self._due = True  # the agent's next step starts a turn
        self._idle = False  # it has given its final message

    def advance(self, step: Step) -> None:
        if _by_agent(step):
            if self._due:
                self.number += 1
                self.current = Turn(local_time(step.time), self.current.model)
            if isinstance(step, Reply):  # a call does not say which model made it
                self.current.model = step.model or self.current.model
            self._due, self._idle = False, isinstance(step, Reply) and bool(step.final)
        elif opens_turn(step):
            self._due = True
        elif isinstance(step, (Prompt, Notice)):
            self._due = self._due or self._idle


def _by_agent(step: Step) -> bool:
    return isinstance(step, Reply) or (isinstance(step, Call) and not step.by_user)
