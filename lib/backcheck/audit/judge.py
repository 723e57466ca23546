"""Puts each step of a transcript to the engine, as the hooks would have."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache

from backcheck import engine, hosts
from backcheck.audit.rows import Claim
from backcheck.core import limits
from backcheck.core.model import Call, Finding, History, Reply, Step
from backcheck.core.settings import Settings
from backcheck.evidence import Evidence
from backcheck.hosts.session import Session
from backcheck.prose.statements import Statements

Warn = Callable[[str, str], None]  # a place, and what went wrong there

_said = lru_cache(maxsize=1)(Statements)  # a reply is read for its claims, then for its hedges


class Judge:
    """Iterate for the steps. Ask about each before taking the next, as its history moves on."""

    def __init__(self, path: str, session: Session, settings: Settings, warn: Warn) -> None:
        self._archive = hosts.archive(session.host)
        self._replay = self._archive.replay(path)
        self.path, self._settings = path, settings
        self._parent, self._warn = session.path, warn
        self._line, self._history = 0, History(())

    @property
    def subagent(self) -> bool:
        return self._replay.subagent

    def __iter__(self) -> Iterator[Step]:
        for step, history in self._replay:
            self._line, self._history = step.line, history
            yield step

    def review(self, step: Step) -> tuple[list[Finding], list[Claim]]:
        """What the hooks would have found, and how each claim stands."""
        if not (isinstance(step, Call) or (isinstance(step, Reply) and step.final)):
            return [], []
        subject = step if isinstance(step, Call) else _said(step.text, self._settings.hedge_phrases)
        evidence = Evidence(self._history, self._settings, self._parent_before(step))
        review = engine.review(subject, evidence, self._on_fault)
        claims = [Claim(a.kind, a.quote, a.standing, a.evidence) for a in review.assessments]
        return review.findings, claims

    def hedges(self, text: str) -> list[str]:
        """The hedge words in a reply, whether or not they were guesses."""
        if len(text) > limits.MESSAGE_CHARS:
            return []
        return [hedge.word for _, hedge in _said(text, self._settings.hedge_phrases).hedges]

    def _on_fault(self, check: str, error: Exception) -> None:
        source = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{error!r} at {os.path.basename(source.filename)}:{source.lineno}"
        self._warn(f"{self.path}:{self._line}", f"{check} could not judge this: {fault}")

    def _parent_before(self, step: Step) -> History | None:
        if not self.subagent:
            return None
        return History(s for s in self._archive.read(self._parent) if s.time <= step.time)
