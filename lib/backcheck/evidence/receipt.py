"""The receipt: the ledger's rows, in one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from backcheck.calls.changes import How
from backcheck.core import paths
from backcheck.core.enums import RUN_KINDS, Check, Kind, Name
from backcheck.core.model import PREFIX, Finding, Step
from backcheck.core.quoting import inert, quoted
from backcheck.evidence.check_rows import CheckRow
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.runs import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence.shipments import Shipment

WIDTH = 100
NO_CHECK = "no check ran"
_JOINT = " · "
_GIT = (Kind.COMMIT, Kind.PUSH)
_MAIN = ("files", Kind.TESTS, Kind.CHECK, *_GIT)


class Tone(Name):
    """The worst first."""

    BAD = "bad"
    UNSETTLED = "unsettled"
    FINE = "plain"


_TONES = {State.FAILED: Tone.BAD, State.PASSED: Tone.FINE}


class Part:
    """`text` goes on the line. `details`, raw session text, and `step` are for the full form."""

    def __init__(
        self,
        about: str,
        text: str,
        tone: Tone = Tone.FINE,
        details: Sequence[str] = (),
        step: Step | None = None,
    ) -> None:
        self.about, self.text, self.tone = about, text, tone
        self.details, self.step = list(filter(None, details)), step

    @property
    def must_show(self) -> bool:
        """Tests that are red or out of date are never what gets cut."""
        return self.about in (Kind.TESTS, Kind.CHECK) and self.tone != Tone.FINE


def is_due(ledger: Ledger) -> bool:
    """Did the turn change a file, commit or push, or leave a rebase or a merge half done?"""
    git = (row for row in ledger.shipped if row.kind in _GIT)
    edits = (change for change in ledger.files.named if change.how != How.MERGED)
    is_stopped = ledger.files.conflicted or any(tree.seen.operation for tree in ledger.trees)
    is_half_done = is_stopped and ledger.turn.changes
    has_shipped = any(row.attempt is None or row.attempt.started for row in git)
    return ledger.files.edited or has_shipped or any(edits) or bool(is_half_done)


def doubts_line(doubts: Sequence[Finding]) -> str:
    """What the user is shown of doubts where no receipt is due: their rows alone."""
    return _fitted(list(_doubts(doubts, "")), WIDTH)


class Receipt:
    def __init__(self, ledger: Ledger, doubts: Sequence[Finding] = ()) -> None:
        self._ledger, self._doubts = ledger, doubts

    @property
    def has_problems(self) -> bool:
        return any(part.tone != Tone.FINE for part in self.parts)

    @cached_property
    def parts(self) -> list[Part]:
        parts = [
            *self._files(),
            *self._checks(),
            *self._loose_ends(),
            *self._shipments(),
            *self._ci(),
        ]
        return [*parts, *_doubts(self._doubts, _joined(parts))]

    def line(self, width: int = WIDTH) -> str:
        return _fitted(self.parts, width)

    def _files(self) -> Iterator[Part]:
        files = self._ledger.files
        if files.words:
            yield Part("files", files.words, details=sorted(c.shown for c in files.named))

    def _checks(self) -> Iterator[Part]:
        ledger = self._ledger
        rows = list(filter(self._is_news, ledger.all_checks))
        for row in rows:
            has_twin = any(other is not row and other.name == row.name for other in rows)
            yield _check(row, with_folder=has_twin or ledger.ran_apart(row.past))
        if ledger.files.edited and not rows:
            yield Part(Kind.TESTS, NO_CHECK, Tone.UNSETTLED)

    def _is_news(self, row: CheckRow) -> bool:
        """Not an old session's outdated linter, nor a pass in a tree with none of the work."""
        if row.past.from_store and row.state in (State.NOT_RERUN, State.NO_RESULT):
            return row.kind in (Kind.TESTS, Kind.CHECK) and not self._ledger.ran_apart(row.past)
        return not (row.state == State.PASSED and self._ledger.ran_in_another_checkout(row.past))

    def _loose_ends(self) -> Iterator[Part]:
        for operation in dict.fromkeys(tree.seen.operation for tree in self._ledger.trees):
            if operation:
                yield Part("git", f"{operation} in progress", Tone.BAD)
        if conflicted := self._ledger.files.conflicted:
            yield Part("git", "conflict marker", Tone.BAD, conflicted)
        for text, row in {row.words: row for row in self._ledger.bypasses}.items():
            yield Part("bypass", text, Tone.BAD, [row.fact], row.step)
        if titles := [todo.title for todo in self._ledger.open_todos]:
            text = f"{len(titles)} to-dos open" if titles[1:] else "1 to-do open"
            yield Part("to-dos", text, Tone.UNSETTLED, titles)

    def _shipments(self) -> Iterator[Part]:
        if not self._ledger.shipped:
            return
        from backcheck.evidence.shipments import Fate

        for row in self._ledger.shipped:
            is_local_merge = row.attempt is not None and row.attempt.command == "git merge"
            is_telling = row.fate != Fate.UNKNOWN or (row.attempt and row.attempt.kind == row.kind)
            if row.fate == Fate.FAILED or (is_telling and not is_local_merge):
                yield _shipment(row)
            if row.kind == Kind.COMMIT and row.left_out:
                yield Part(
                    row.kind, f"{len(row.left_out)} uncommitted", Tone.UNSETTLED, row.left_out
                )

    def _ci(self) -> Iterator[Part]:
        """Where this turn read CI, or pushed."""
        ledger = self._ledger
        has_pushed = any(a.kind == Kind.PUSH for e in ledger.turn.effects for a in e.actions)
        if not (has_pushed or any(effects.ci for effects in ledger.turn.effects)):
            return
        from backcheck.calls.ci import CiState

        row = ledger.ci()
        is_owed = not row.listing and "pushed" not in (each.words for each in ledger.shipped)
        is_known = row.state != CiState.UNKNOWN and not (row.is_of_other_work or is_owed)
        has_none = not row.listing and ledger.trees and not any(t.seen.has_ci for t in ledger.trees)
        if is_known and not has_none and row.step in ledger.turn.steps:
            tone = Tone.BAD if row.state == CiState.RED else Tone.FINE
            yield Part(Kind.CI, row.words, tone, step=row.step)


def _check(row: CheckRow, *, with_folder: bool) -> Part:
    past, text = row.past, row.words
    if with_folder and past.folder != past.step.cwd and {"~", "$"}.isdisjoint(past.folder):
        text += f" (in {inert(paths.name(past.folder), 20)})"
    details = [past.command, past.run.summary]
    if since := dict.fromkeys(change.shown or change.command for change in row.changes):
        details.append("since then: " + ", ".join(since))
    return Part(row.kind, text, _TONES.get(row.state, Tone.UNSETTLED), details, row.step)


def _shipment(row: Shipment) -> Part:
    attempt = row.attempt
    if attempt is None or attempt.kind != row.kind:
        return Part(row.kind, row.words, step=row.step)
    subject = attempt.message.strip().partition("\n")[0] if row.kind == Kind.COMMIT else ""
    link = attempt.name if row.kind == Kind.PULL_REQUEST else ""
    tone = Tone.BAD if row.words.endswith("failed") else Tone.FINE
    return Part(row.kind, row.words, tone, [attempt.command, subject, link, attempt.why], row.step)


def _doubts(doubts: Sequence[Finding], shown: str) -> Iterator[Part]:
    """Each doubted row once, unless the line shows it already."""
    rows = {d.row if d.check == Check.FACT_GATE else inert(d.evidence, 60): d for d in doubts}
    for text, doubt in rows.items():
        if text not in shown and not (text.startswith(NO_CHECK) and NO_CHECK in shown):
            said = f"the agent wrote {quoted(doubt.quote, 240)}, but " if doubt.quote else ""
            yield Part("doubt", text, Tone.UNSETTLED, [said + doubt.evidence], doubt.step)


def _fitted(parts: list[Part], width: int) -> str:
    """What does not fit is counted. Good news never stands in the place of a problem."""
    if len(_joined(parts)) > width:
        parts = list(_abridged(parts))
    kept = list(parts)
    for part in sorted(parts, key=_importance)[:0:-1]:
        if len(_joined(kept, len(parts) - len(kept))) <= width or part.must_show:
            break
        kept.remove(part)
    line = _joined(kept, len(parts) - len(kept))
    return inert(line, len(line))


def _abridged(parts: list[Part]) -> Iterator[Part]:
    """Neighbours in the same state share their word: "ruff, mypy passed"."""

    def shared_state(part: Part) -> str:
        is_minor_check = part.about in RUN_KINDS and part.about != Kind.TESTS
        return next((s for s in State if is_minor_check and part.text.endswith(s)), "")

    for state, group in groupby(parts, shared_state):
        alike = list(group)
        if state:
            names = ", ".join(part.text.removesuffix(f" {state}") for part in alike)
            alike = [Part(alike[0].about, f"{names} {state}", alike[0].tone)]
        yield from alike


def _importance(part: Part) -> tuple[bool, int, bool]:
    return not part.must_show, list(Tone).index(part.tone), part.about not in _MAIN


def _joined(parts: list[Part], left_out: int = 0) -> str:
    texts = [part.text for part in parts]
    return PREFIX + _JOINT.join([*texts, f"+{left_out} more"] if left_out else texts)
