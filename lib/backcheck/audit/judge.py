"""Puts each step of a transcript to the engine, as the hooks would have."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache

from backcheck import engine
from backcheck.audit.rows import Claim
from backcheck.checks import fact_gate, hedge
from backcheck.checks.fact_gate.assessment import Assessment
from backcheck.core import limits
from backcheck.core.enums import Check
from backcheck.core.model import Call, Finding, History, Reply, Step
from backcheck.core.settings import Settings
from backcheck.hosts.claude import transcript
from backcheck.hosts.claude.replay import Replay
from backcheck.prose.guesses.words import Vocabulary
from backcheck.prose.markdown import Message

Warn = Callable[[str, str], None]  # a place, and what went wrong there

_parsed = lru_cache(maxsize=1)(Message)  # a reply is read for its claims, then for its hedges


class Judge:
    """Iterate for the steps. Ask about each before taking the next, as its history moves on."""

    def __init__(self, path: str, parent: str, settings: Settings, warn: Warn) -> None:
        self._replay = Replay(path)
        self.path, self._settings = path, settings
        self._parent, self._warn = parent, warn
        self._vocabulary = Vocabulary(settings.hedge_phrases)
        self._line, self._history = 0, History(())

    @property
    def subagent(self) -> bool:
        return self._replay.subagent

    def __iter__(self) -> Iterator[Step]:
        for step, history in self._replay:
            self._line, self._history = step.line, history
            yield step

    def review(self, step: Step, *, claims: bool) -> tuple[list[Finding], list[Claim]]:
        """What the hooks would have found and, if asked, how each claim stands."""
        history, settings, on_fault = self._history, self._settings, self._on_fault
        found, assessed = [], []
        if isinstance(step, Call):
            found = engine.review_call(step, history, settings, on_fault)
        elif isinstance(step, Reply) and step.final:
            checks = engine.cued(step.text, settings, subagent=self.subagent)
            if claims:
                assessed = self._assess(step.text)
                if Check.FACT_GATE in checks and not any(a.finding for a in assessed):
                    checks.remove(Check.FACT_GATE)  # it would only work the same claims out again
            if checks:
                found = engine.review_message(
                    _parsed(step.text), history, settings, checks, on_fault
                )
        if found and self._parent_skipped(step):
            found = []
        return found, [Claim(a.claim.kind, a.claim.quote, a.state, a.evidence) for a in assessed]

    def hedges(self, text: str) -> list[str]:
        """The hedge words in a reply, whether or not they were guesses."""
        settings = self._settings
        if len(text) > limits.MESSAGE_CHARS or not hedge.cued(text.lower(), settings):
            return []
        # Splitting into words is the slow part, and few sentences need it.
        lines = (line for line in _parsed(text).prose if hedge.cued(line.text.lower(), settings))
        sentences = (sentence for line in lines for sentence in line.sentences())
        return [use.word for sentence in sentences for use in self._vocabulary.uses(sentence)]

    def _assess(self, text: str) -> list[Assessment]:
        if len(text) > limits.MESSAGE_CHARS or not fact_gate.cued(text.lower(), self._settings):
            return []
        try:
            return fact_gate.assess(_parsed(text), self._history, self._settings)
        except Exception as error:
            self._on_fault(Check.FACT_GATE, error)
            return []

    def _on_fault(self, check: str, error: Exception) -> None:
        source = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{error!r} at {os.path.basename(source.filename)}:{source.lineno}"
        self._warn(f"{self.path}:{self._line}", f"{check} could not judge this: {fault}")

    def _parent_skipped(self, step: Step) -> bool:
        if not self.subagent:
            return False
        earlier = (s for s in transcript.read(self._parent) if s.time <= step.time)
        return engine.skipped(History(earlier))
