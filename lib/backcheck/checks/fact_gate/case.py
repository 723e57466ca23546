"""One message and its record, shared by the rules that judge its claims."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.core.model import History
from backcheck.core.settings import Settings
from backcheck.evidence.timeline import timeline
from backcheck.prose.claims.claim import COMMIT, COVERED, FILE, PRE_EXISTING, PUSH, VERIFIED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.assessment import Assessment
    from backcheck.evidence.run_history import RunHistory
    from backcheck.prose.claims import Claim
    from backcheck.prose.markdown import Message


class Case:
    def __init__(self, message: Message, history: History, settings: Settings) -> None:
        self.message, self.settings = message, settings
        self.timeline = timeline(history)
        self._admitted: dict[object, bool] = {}
        self._trails: dict[tuple[str, bool], RunHistory] = {}

    def trail(self, kind: str, *, brief: bool = False) -> RunHistory:
        from backcheck.evidence.run_history import RunHistory

        if (kind, brief) not in self._trails:
            self._trails[kind, brief] = RunHistory(self.timeline, kind, self.settings, brief=brief)
        return self._trails[kind, brief]

    def admits(self, admission: Callable[..., bool], *about: str) -> bool:
        """Put one of the questions in `admissions` to the message, once for all its claims."""
        if (admission, about) not in self._admitted:
            self._admitted[admission, about] = admission(self.message, *about)
        return self._admitted[admission, about]

    def assess(self, claim: Claim) -> Assessment:
        """Each kind of claim has a module of rules, loaded when such a claim is made."""
        if claim.kind in (COMMIT, PUSH):
            from backcheck.checks.fact_gate.git import assess
        elif claim.kind == FILE:
            from backcheck.checks.fact_gate.written import assess
        elif claim.kind in (VERIFIED, COVERED):
            from backcheck.checks.fact_gate.verified import assess
        elif claim.kind == PRE_EXISTING:
            from backcheck.checks.fact_gate.pre_existing import assess
        else:
            from backcheck.checks.fact_gate.runs import assess
        return assess(claim, self)
