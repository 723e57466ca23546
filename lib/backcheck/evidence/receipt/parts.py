"""The parts of a receipt. What the record cannot tell is said to be unknown, or left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from backcheck.calls.changes import changed_files
from backcheck.calls.runners import Outcome
from backcheck.core.enums import RUN_KINDS, Kind, Name, Status
from backcheck.core.model import PREFIX, Call, Finding, Step
from backcheck.core.quoting import inert
from backcheck.evidence import Evidence, actions
from backcheck.evidence.latest import Latest, State
from backcheck.evidence.receipt import edited
from backcheck.evidence.timeline import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt
    from backcheck.evidence.bypass import Bypass

WIDTH = 100
_JOINT = " · "
_BYPASSES = {
    "skipped": "failing test skipped",
    "deleted": "failing test deleted",
    "emptied": "failing test emptied",
    "loosened": "assertion loosened",
    "ignored": "error silenced by a comment",
    "lowered": "threshold lowered",
}
_SHIPPED = {Kind.PULL_REQUEST: "PR opened", Kind.MERGE: "merged", Kind.DEPLOY: "deployed"}


class Tone(Name):
    """In the order in which a line gives them, after the files."""

    BAD = "bad"
    UNSETTLED = "unsettled"
    PLAIN = "plain"


class Part:
    """`text` goes on the line. `details`, raw session text, and `step` are for the full form."""

    def __init__(
        self,
        about: str,
        text: str,
        tone: Tone = Tone.PLAIN,
        details: Sequence[str] = (),
        step: Step | None = None,
    ) -> None:
        self.about, self.text, self.tone = about, text, tone
        self.details, self.step = [detail for detail in details if detail], step


class Receipt:
    def __init__(self, evidence: Evidence, doubts: Sequence[Finding] = (), reach: int = 0) -> None:
        """`reach` is how many calls back to look for a check, if further than a hook does."""
        self._reach = [reach] * bool(reach)
        self._evidence, self._turn, self._doubts = evidence, evidence.turn, doubts
        self._attempts = actions.attempts(self._turn)

    @property
    def has_problems(self) -> bool:
        return any(part.tone != Tone.PLAIN for part in self.parts)

    @cached_property
    def parts(self) -> list[Part]:
        parts = [*self._checks(), *self._loose_ends(), *self._shipping()]
        told = {part.about for part in parts if part.tone != Tone.PLAIN}
        facts = {doubt.evidence: doubt for doubt in self._doubts if doubt.kind not in told}
        parts += (Part("doubt", inert(f, 60), Tone.UNSETTLED, [d.quote]) for f, d in facts.items())
        return [*self._files(), *sorted(parts, key=lambda part: list(Tone).index(part.tone))]

    def line(self, width: int = WIDTH) -> str:
        """What does not fit is counted. The files go before any problem does."""
        kept = self.parts.copy()
        while len(line := _joined(kept, len(self.parts) - len(kept))) > width and len(kept) > 1:
            plain = [part for part in kept if part.tone == Tone.PLAIN]
            kept.remove((plain or kept)[-1])
        return inert(line, max(width, 20))

    def _files(self) -> Iterator[Part]:
        named, more = changed_files(self._turn.changes)
        more |= not self._turn.on_record or any(isinstance(s, Unseen) for s in self._turn.steps)
        if named:
            text = f"{len(named)}{'+' * more} file{'s' * (len(named) > 1 or more)} changed"
            yield Part("files", text, details=sorted(change.shown for change in named))
        elif more and edited(self._turn):
            yield Part("files", "files changed")

    def _checks(self) -> Iterator[Part]:
        stands = {kind: self._evidence.latest(kind, *self._reach) for kind in RUN_KINDS}
        parts = [_check(kind, latest) for kind, latest in stands.items() if latest.past]
        yield from parts
        if parts or not edited(self._turn):
            return
        if any(latest.state != State.NOT_RUN for latest in stands.values()):
            yield Part(Kind.TESTS, "no check seen", Tone.UNSETTLED)
        elif self._attempts or any(effects.executes for effects in self._turn.effects):
            yield Part(Kind.TESTS, "no check ran", Tone.UNSETTLED)
        else:
            yield Part(Kind.TESTS, "nothing ran", Tone.UNSETTLED)

    def _loose_ends(self) -> Iterator[Part]:
        passed = {_bypassed(bypass): bypass for bypass in actions.bypasses(self._turn)}
        yield from (Part("bypass", text, Tone.BAD, [way.fact]) for text, way in passed.items())
        todos = actions.open_todos(self._turn, self._evidence.timeline)
        if titles := [todo.title for todo in todos]:
            text = f"{len(titles)} to-do{'s' * (len(titles) > 1)} open"
            yield Part("to-dos", text, Tone.UNSETTLED, titles)

    def _shipping(self) -> Iterator[Part]:
        if not self._attempts:
            return
        from backcheck.calls.actions import Result

        last = {a.kind: a for a in reversed(self._attempts) if not a.failed}
        for kind, attempt in {a.kind: a for a in reversed(self._attempts)}.items():
            if attempt.failed and attempt.started and kind != Kind.COMMENT:
                yield self._action(attempt, f"{kind.replace('-', ' ')} failed", Tone.BAD)
        commit, push = last.get(Kind.COMMIT), last.get(Kind.PUSH)
        went_out = actions.pushed(self._turn) if commit else push and push.result
        words = [_committed(commit)] if commit else []
        tone = Tone.PLAIN
        if went_out == Result.WORKED:
            ci, tone = self._ci()
            words += filter(None, ("pushed", ci))
        elif went_out == Result.FAILED:
            words.append("not pushed")
        elif push:
            words.append("push unconfirmed")
        if attempt_shown := commit or push:
            yield self._action(attempt_shown, ", ".join(words), tone)
        for kind, word in _SHIPPED.items():
            if kind in last and last[kind].worked:
                yield self._action(last[kind], word, Tone.PLAIN)

    def _ci(self) -> tuple[str, Tone]:
        from backcheck.calls.ci import State as CiState
        from backcheck.evidence.ci import Ci

        return {
            CiState.GREEN: ("CI green", Tone.PLAIN),
            CiState.RED: ("CI red", Tone.BAD),
            CiState.PENDING: ("CI pending", Tone.PLAIN),
            CiState.NOT_READ: ("CI not read", Tone.PLAIN),
        }.get(Ci(self._turn.steps).state, ("", Tone.PLAIN))

    def _action(self, attempt: Attempt, text: str, tone: Tone) -> Part:
        call = next(call for call in self._turn.calls if attempt in actions.attempts_at(call))
        return Part(attempt.kind, text, tone, [call.command or call.name, attempt.why], call)


def _joined(parts: list[Part], left_out: int) -> str:
    return PREFIX + _JOINT.join([*(p.text for p in parts), *[f"+{left_out} more"] * bool(left_out)])


def _check(kind: Kind, latest: Latest) -> Part:
    past = latest.past
    run = past.run if past else None
    name = run.tool if run and run.tool not in ("", "generic") else kind
    result, tone = _result(kind, latest)
    details = [past.command, run.summary if run else ""] if past else []
    if since := list(dict.fromkeys(change.shown or "files" for change in latest.changes)):
        details.append("changed since: " + ", ".join(since[:20]))
    return Part(kind, f"{name} {result}", tone, details, past.step if past else None)


def _result(kind: Kind, latest: Latest) -> tuple[str, Tone]:
    past = latest.past
    run = past.run if past else None
    counts = run if run and kind == Kind.TESTS else None
    if latest.state == State.GREEN:
        passed = f"{counts.passed} passed" if counts and counts.passed else "passed"
        return passed + " (part)" * bool(past and counts and past.is_narrow), Tone.PLAIN
    if latest.state == State.RED:
        failed = f"{counts.failed} failed" if counts and counts.failed else "failed"
        return failed + ", not rerun" * bool(latest.changes), Tone.BAD
    if latest.state == State.OUTDATED:
        return "not rerun", Tone.UNSETTLED
    if latest.state == State.RUNNING:
        timed_out = past and isinstance(past.step, Call) and past.step.status == Status.TIMEOUT
        return "timed out" if timed_out else "no result yet", Tone.UNSETTLED
    if past and past.outcome == Outcome.EMPTY and latest.state == State.NO_RESULT:
        return "ran no tests", Tone.UNSETTLED
    return "result unclear", Tone.UNSETTLED


def _bypassed(bypass: Bypass) -> str:
    return _BYPASSES.get(bypass.way.name.lower()) or inert(
        f"{bypass.kind} with --{bypass.names[0]}", 40
    )


def _committed(commit: Attempt) -> str:
    if not commit.worked:
        return "commit unconfirmed"
    return f"committed {inert(commit.name[:7])}".strip()
