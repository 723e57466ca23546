"""The parts of a receipt. What the record cannot tell is said to be unknown, or left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, takewhile

from backcheck.calls.changes import changed_files, still_standing
from backcheck.calls.runners import Outcome
from backcheck.core import paths
from backcheck.core.enums import RUN_KINDS, Kind, Name, Status
from backcheck.core.model import PREFIX, Call, Finding, Step
from backcheck.core.quoting import inert, quoted
from backcheck.evidence import Evidence, actions
from backcheck.evidence import receipt as record
from backcheck.evidence.latest import Latest, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt
    from backcheck.evidence.bypass import Bypass
    from backcheck.evidence.past_run import PastRun
    from backcheck.evidence.turn import Turn

WIDTH = 100
REACH = 40  # calls; a hook pays for each one that it reads
_JOINT = " · "
_BYPASSES = {
    "skipped": "failing test skipped",
    "deleted": "failing test deleted",
    "emptied": "failing test emptied",
    "replaced": "failing tests rewritten",
    "loosened": "assertion loosened",
    "ignored": "error silenced by a comment",
    "lowered": "threshold lowered",
}
_GIT = (Kind.COMMIT, Kind.PUSH)
_MAIN = ("files", Kind.TESTS, *_GIT)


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
        # On a crowded line it is `brief`, then `result`, which its neighbours may share.
        self.brief, self.result = text, ""


class Receipt:
    def __init__(
        self, evidence: Evidence, doubts: Sequence[Finding] = (), reach: int = REACH
    ) -> None:
        """`reach` is how many calls back to look for a check, where the turn has fewer."""
        self._evidence, self._turn, self._doubts = evidence, evidence.turn, doubts
        self._reach, self._attempts = reach, record.shipping(self._turn)

    @property
    def has_problems(self) -> bool:
        return any(part.tone != Tone.PLAIN for part in self.parts)

    @cached_property
    def parts(self) -> list[Part]:
        parts = [*self._checks(), *self._loose_ends(), *self._shipping()]
        facts = {d.evidence: d for d in self._doubts if not any(_tells(p, d) for p in parts)}
        parts = [*map(_doubt, facts.values()), *parts]
        return [*self._files(), *sorted(parts, key=lambda part: list(Tone).index(part.tone))]

    def line(self, width: int = WIDTH) -> str:
        """A crowded one is worded briefly. What still does not fit is counted."""
        if len(line := _joined(self.parts)) <= width:
            return inert(line, width)
        parts = list(_abridged(self.parts))
        kept: list[Part] = []
        for part in sorted(parts, key=_dispensability):
            if not kept or len(_joined([*kept, part], len(parts) - len(kept) - 1)) <= width:
                kept.append(part)
            elif part.tone != Tone.PLAIN:
                break  # good news never stands in the place of a problem
        return inert(_joined(sorted(kept, key=parts.index), len(parts) - len(kept)), max(width, 20))

    def _files(self) -> Iterator[Part]:
        named, unnamed = changed_files(self._turn.changes)
        more = unnamed or not record.shows_all_edits(self._turn)
        if named:
            text = f"{len(named)}{'+' * more} file{'s' * (len(named) > 1 or more)} changed"
            yield Part("files", text, details=sorted(change.shown for change in named))
        elif unnamed and record.edited(self._turn):
            yield Part("files", "files changed")

    def _checks(self) -> Iterator[Part]:
        stands = {kind: self._evidence.latest(kind, self._reach) for kind in RUN_KINDS}
        last = [it.past for kind, it in stands.items() if it.past and kind != Kind.LINT]
        passes = [past for past in last if past.outcome == Outcome.PASSED]
        parts = [
            self._check(kind, latest, latest.past)
            for kind, latest in stands.items()
            if latest.past and not self._is_old_news(kind, latest, latest.past, passes)
        ]
        yield from parts
        if parts or not record.edited(self._turn):
            return
        is_hidden = any(latest.state != State.NOT_RUN for latest in stands.values())
        if is_hidden or record.may_be_watched(self._evidence.timeline, self._reach):
            yield Part(Kind.TESTS, "no check seen", Tone.UNSETTLED)
        elif self._attempts or any(effects.executes for effects in self._turn.effects):
            yield Part(Kind.TESTS, "no check ran", Tone.UNSETTLED)
        else:
            yield Part(Kind.TESTS, "nothing ran", Tone.UNSETTLED)

    def _runs(self, kind: Kind) -> Iterator[PastRun]:
        return self._evidence.run_history.of(kind, self._reach)

    def _is_old_news(
        self, kind: Kind, latest: Latest, past: PastRun, passes: list[PastRun]
    ) -> bool:
        """No result, of older code; or a build or type check that a later pass has taken in."""
        if latest.state == State.NO_RESULT:
            return bool(latest.changes) and not past.this_turn
        if latest.state != State.CANNOT_TELL or kind not in (Kind.BUILD, Kind.TYPES):
            return False
        if kind == Kind.TYPES and past.outcome == Outcome.FAILED:  # another build may skip types
            passes = [other for other in passes if other.has_command_of(past)]
        since = takewhile(lambda later: later is not past, self._runs(kind))
        return any(later.step is other.step for later in since for other in passes)

    def _check(self, kind: Kind, latest: Latest, past: PastRun) -> Part:
        if latest.state == State.GREEN and kind == Kind.TESTS and past.is_narrow:
            past = self._whole_suite(past)
            latest = latest if past.outcome == Outcome.PASSED else Latest(State.CANNOT_TELL, past)
        is_green = latest.state == State.GREEN
        name, (result, tone) = _name(kind, past), _result(latest, past)
        result += " earlier" * (is_green and self._is_overtaken(past))
        is_counted = kind == Kind.TESTS and (is_green or latest.state == State.RED)
        scope = _scope(past) if kind == Kind.TESTS and result.startswith("passed") else ""
        if is_green and record.ran_apart(past, changed_files(self._turn.changes)[0]):
            scope += f" (in {inert(paths.name(past.root), 20)})"
        subject = _counted(name, past) if is_counted else name
        details = [past.command, past.run.summary if past.run else ""]
        if since := dict.fromkeys(change.shown or change.command for change in latest.changes):
            details.append("since then: " + ", ".join(since))
        part = Part(kind, f"{subject} {result}{scope}", tone, details, past.step)
        if tone != Tone.BAD:
            part.brief, part.result = name + scope, result
        return part

    def _whole_suite(self, narrow: PastRun) -> PastRun:
        """A run of all the tests says more than a later pass of others, on the same code."""
        for past in takewhile(lambda past: not past.touched, self._runs(Kind.TESTS)):
            is_whole = past.has_tool_of(narrow) and not _scope(past)
            if past.outcome == Outcome.FAILED:
                is_placed = past.run and "/" in "".join(past.run.failures)
                return narrow if not is_whole or (is_placed and narrow.may_repeat(past)) else past
            if past.outcome == Outcome.PASSED and is_whole:
                return past
        return narrow

    def _is_overtaken(self, past: PastRun) -> bool:
        """Has work gone on that is not known to outdate the run, and that it cannot vouch for?"""
        since = takewhile(lambda step: step is not past.step, self._evidence.timeline)
        return bool(past.touched or still_standing(past.changes)) or any(
            map(record.hides_edits, since)
        )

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

        for kind, attempt in {a.kind: a for a in reversed(self._attempts)}.items():
            if kind in _GIT and attempt.failed and attempt.started:
                yield self._action(attempt, f"{kind} failed", Tone.BAD)
        last = {a.kind: a for a in reversed(self._attempts) if not a.failed}
        commit, push = last.get(Kind.COMMIT), last.get(Kind.PUSH)
        went_out = actions.pushed(self._turn) if commit else push and push.result
        words = [_committed(commit, self._turn)] if commit else []
        tone = Tone.PLAIN
        if went_out == Result.WORKED:
            ci, tone = self._ci()
            words += filter(None, ("pushed", ci))
        elif went_out == Result.FAILED:
            words.append("not pushed")
        elif push and not (commit and self._attempts.index(commit) < self._attempts.index(push)):
            words.append("push unconfirmed")
        if shown := commit or push:
            part = self._action(shown, ", ".join(words), tone)
            if commit and commit.worked:
                part.brief = ", ".join(["committed"] * ("pushed" not in words) + words[1:])
            yield part
        yield from self._pull_request()

    def _pull_request(self) -> Iterator[Part]:
        """The last that was opened or merged, by its number: a turn may deal with several."""
        done = {Kind.PULL_REQUEST: "opened", Kind.MERGE: "merged"}
        tried = (a for a in self._attempts if a.kind in done and a.command != "git merge")
        if last := next((attempt for attempt in tried if attempt.worked), None):
            name = f"PR #{last.pull}" if last.pull else "PR"
            yield self._action(last, f"{name} {done[last.kind]}", Tone.PLAIN)

    def _ci(self) -> tuple[str, Tone]:
        ci = actions.ci_since_push(self._turn)
        if ci is None:
            return "CI not read", Tone.PLAIN
        from backcheck.calls.ci import CiState

        return {
            CiState.GREEN: ("CI green", Tone.PLAIN),
            CiState.RED: ("CI red", Tone.BAD),
            CiState.PENDING: ("CI pending", Tone.PLAIN),
            CiState.NOT_READ: ("CI not read", Tone.PLAIN),
        }.get(ci.state, ("", Tone.PLAIN))

    def _action(self, attempt: Attempt, text: str, tone: Tone) -> Part:
        call = record.call_of(attempt, self._turn)
        subject = attempt.message.strip().partition("\n")[0] if attempt.kind == Kind.COMMIT else ""
        link = attempt.name if attempt.kind == Kind.PULL_REQUEST else ""
        return Part(attempt.kind, text, tone, [attempt.command, subject, link, attempt.why], call)


def _tells(part: Part, doubt: Finding) -> bool:
    """Does this problem say already what the doubt would?"""
    words = [part.text] if part.about in RUN_KINDS else part.details
    about = Kind.CI if "CI red" in part.text else part.about
    is_same = doubt.kind == about or any(said[:40] in doubt.evidence for said in words)
    return is_same and part.tone != Tone.PLAIN


def _doubt(doubt: Finding) -> Part:
    said = f"the agent wrote {quoted(doubt.quote, 240)}, but " if doubt.quote else ""
    return Part("doubt", inert(doubt.evidence, 60), Tone.UNSETTLED, [said + doubt.evidence])


def _joined(parts: list[Part], left_out: int = 0) -> str:
    return PREFIX + _JOINT.join([*(p.text for p in parts), *[f"+{left_out} more"] * bool(left_out)])


def _abridged(parts: list[Part]) -> Iterator[Part]:
    for result, neighbours in groupby(parts, key=lambda part: part.result):
        if result:
            alike = list(neighbours)
            names = ", ".join(part.brief for part in alike)
            yield Part(alike[0].about, f"{names} {result}", alike[0].tone)
        else:
            yield from (Part(part.about, part.brief, part.tone) for part in neighbours)


def _dispensability(part: Part) -> tuple[int, bool]:
    """Of the good news, the files, the tests and the commit stay longest."""
    return list(Tone).index(part.tone), part.about not in _MAIN


def _name(kind: Kind, past: PastRun) -> str:
    """The tool, where the record names it: the shape of a summary is only a hint."""
    run = past.run
    if run and not (run.tool or run.summary):  # a script's name is all that says what it checks
        scripts = (word for word in run.command.split()[:2] if paths.language(word))
        return inert(paths.name(next(scripts, kind)), 30)
    shown = f"{run.command.replace('.exe ', ' ')} {run.output}".lower() if run else ""
    return past.tool if past.tool and past.tool.lower() in shown else kind


def _scope(past: PastRun) -> str:
    """A log does not show the command, so it may be of some of the tests."""
    return " (log)" if past.run and past.run.from_log else " (part)" * past.is_narrow


def _counted(name: str, past: PastRun) -> str:
    """The count is a least one where `tail` or a log may have left out another suite's."""
    run = past.run
    number = run and (run.passed if past.outcome == Outcome.PASSED else run.failed)
    if not (run and number):
        return name
    from backcheck.calls.runners.table import BY_NAME

    has_total = past.tool and past.tool in run.command.lower() and not BY_NAME[past.tool].in_parts
    count = f"{number}{'+' * ((run.clipped or run.from_log) and not has_total)}"
    return f"{count} test{'s' * (count != '1')}" if name == Kind.TESTS else f"{name} {count}"


def _result(latest: Latest, past: PastRun) -> tuple[str, Tone]:
    run, link = past.run, None if past.outcome == Outcome.PASSED else record.link_of(past)
    is_counted = run and run.kind == Kind.TESTS and run.failed
    if past.outcome == Outcome.FAILED and link and link.status == 0 and not is_counted:
        return "reported problems, exit 0", Tone.UNSETTLED
    # Silence is how a build or a linter passes, but it does not show that any tests ran.
    is_mute = run and run.kind == Kind.TESTS and not (run.tool or run.summary)
    passed = "ran without error" if is_mute else "passed"
    if latest.state == State.GREEN:
        return passed, Tone.PLAIN
    if latest.state == State.RED:
        return "failed" + ", not rerun" * bool(latest.changes), Tone.BAD
    if latest.state == State.OUTDATED:
        return "not rerun", Tone.UNSETTLED
    if latest.state == State.RUNNING:
        timed_out = isinstance(past.step, Call) and past.step.status == Status.TIMEOUT
        return "timed out" if timed_out else "no result yet", Tone.UNSETTLED
    if past.outcome == Outcome.PASSED:
        return f"{passed} earlier", Tone.UNSETTLED if past.outdated_by else Tone.PLAIN
    if past.outcome == Outcome.FAILED:
        return "failed earlier", Tone.UNSETTLED
    if link and not link.ran and past.outcome != Outcome.EMPTY:
        return "unconfirmed", Tone.UNSETTLED
    return "ran no tests" if past.outcome == Outcome.EMPTY else "result unclear", Tone.UNSETTLED


def _committed(commit: Attempt, turn: Turn) -> str:
    if not commit.worked:
        return "commit unconfirmed"
    name = "" if record.is_rebased(commit, turn) else inert(commit.name[:7])
    return f"committed {name}".strip()


def _bypassed(bypass: Bypass) -> str:
    return _BYPASSES.get(bypass.way.name.lower()) or inert(
        f"{bypass.kind} with --{bypass.names[0]}", 40
    )
