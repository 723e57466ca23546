"""The ledger's rows for commits, pushes, merges, pull requests, comments and deploys."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from backcheck.calls.actions import Attempt, shows_done
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Kind, Name
from backcheck.core.model import Call, History, Step, opens_turn
from backcheck.core.quoting import code, inert
from backcheck.evidence.blind_spots import may_have_acted, reported

# Other actions that can do the job, as a push to the main branch may start a deploy.
_ALSO_BY = {
    Kind.COMMIT: (Kind.MERGE, Kind.PUSH),
    Kind.PUSH: (Kind.PULL_REQUEST, Kind.DEPLOY, Kind.MERGE),
    Kind.MERGE: (Kind.COMMIT, Kind.PUSH, Kind.COMMENT),
    Kind.DEPLOY: (Kind.PUSH, Kind.MERGE),
}
# What each is called, what it is once done, and what it means that none was tried.
_WORDS = {
    Kind.COMMIT: ("commit", "committed", "no `git commit` ran"),
    Kind.PUSH: ("push", "pushed", "no `git push` ran"),
    Kind.PULL_REQUEST: ("PR", "opened", "no pull request was opened"),
    Kind.MERGE: ("merge", "merged", "no merge ran"),
    Kind.COMMENT: ("comment", "posted", "no comment was posted"),
    Kind.DEPLOY: ("deploy", "deployed", "no deploy ran"),
}
SHIPMENT_KINDS = tuple(_WORDS)


class Fate(Name):
    DONE = "done"
    FAILED = "failed"
    NOT_TRIED = "not tried"
    UNKNOWN = "unknown"


class Deed:
    """Something that the agent may say it did. `fact` is a clause that tells how it went."""

    def __init__(self, fate: Fate, fact: str, step: Step | None = None) -> None:
        self.fate, self.fact, self.step = fate, fact, step


class Shipment(Deed):
    """`attempt` is the last one or, for a push that is owed, the commit that it should follow."""

    def __init__(self, kind: Kind, attempt: Attempt | None = None, step: Step | None = None):
        super().__init__(Fate.NOT_TRIED, f"{_WORDS[kind][2]} in this session", step)
        self.kind, self.attempt = kind, attempt
        self.this_turn = True
        self.hidden = False  # a later step may have done it out of sight
        self.name = attempt.name if attempt else ""  # a commit's hash, or a pull request's link
        self.branch = ""  # of a commit, by git's own state
        self.left_out: list[str] = []  # files that the agent changed, and did not commit
        self.done_before = False  # an earlier attempt of this turn went through
        if attempt is None:
            return
        command = code(attempt.command)
        if attempt.kind != kind:
            self.fact = "no `git push` ran after the last commit"
        elif attempt.worked:
            self.fate, self.fact = Fate.DONE, f"{command} went through"
        elif attempt.failed and attempt.deferred and not attempt.started:
            self.fate, self.fact = Fate.FAILED, f"{command} only queued it ({code(attempt.why)})"
        elif attempt.failed and "to commit" not in attempt.why:
            self.fate, self.fact = Fate.FAILED, f"the last {command} failed ({code(attempt.why)})"
        else:
            self.fate, self.fact = Fate.UNKNOWN, f"{command} does not show that it was done"

    @property
    def words(self) -> str:
        """As on the receipt: "pushed", "push failed", "PR #7 merged", "not committed"."""
        noun, done, _ = _WORDS[self.kind]
        attempt = self.attempt
        was_refused = self.fate == Fate.FAILED and attempt is not None and not attempt.started
        if self.fate == Fate.NOT_TRIED or was_refused:
            return f"PR not {done}" if self.kind == Kind.PULL_REQUEST else f"not {done}"
        if self.fate != Fate.DONE:
            return f"{noun} {self.fate}"
        if self.kind == Kind.COMMIT:
            place = f"on {inert(self.branch, 30)}" if self.branch else ""
            return " ".join(filter(None, (done, inert(self.name[:7]), place)))
        if attempt is None or self.kind == Kind.PUSH:
            return done
        if self.kind == Kind.PULL_REQUEST or attempt.command.startswith(("gh pr merge", "glab")):
            return f"PR #{attempt.pull} {done}" if attempt.pull else f"PR {done}"
        return done


def shipment(kind: Kind, timeline: History, pulls: Sequence[int] = ()) -> Shipment:
    """Go back to the last attempt. `pulls` are the pull requests in question, if any are known."""
    this_turn, hidden, rebased = True, False, False
    for step in timeline:
        call = step if isinstance(step, Call) else None
        rebased = rebased or (call is not None and "rebase" in effects_of(call).words)
        for attempt in attempts_at(step):
            is_owed = (kind, attempt.kind) == (Kind.PUSH, Kind.COMMIT) and this_turn
            is_about = _is_about(attempt, kind, pulls) and not _may_be_finished(attempt, hidden)
            if is_about or (is_owed and attempt.worked):
                row = Shipment(kind, attempt, call)
                row.this_turn = this_turn
                row.name = "" if rebased and kind == Kind.COMMIT else row.name
                row.hidden = hidden or may_have_acted(step, attempt.position)
                row.done_before = row.fate != Fate.DONE and _was_done(kind, timeline)
                row.done_before = row.done_before or "already" in attempt.why
                if row.fate == Fate.DONE and attempt.command == "git push" and this_turn:
                    _hold_to_branch(row, timeline)
                return _settled(row)
            hidden = hidden or _may_do(attempt, kind)
        hidden = hidden or may_have_acted(step) or _may_show_done(step, kind)
        this_turn = this_turn and not opens_turn(step)
        if hidden and not this_turn:
            break
    row = Shipment(kind)
    row.hidden = hidden
    return _settled(row)


def attempts_at(step: Step) -> list[Attempt]:
    """Newest first, less any trial in a temporary repository."""
    attempts = effects_of(step).actions if isinstance(step, Call) else []
    return [attempt for attempt in reversed(attempts) if not _is_trial(attempt, step.cwd)]


def _is_trial(attempt: Attempt, cwd: str) -> bool:
    inside = f"{attempt.folder}/file"
    is_outside = bool(cwd and attempt.folder) and not paths.is_within(inside, cwd)
    return attempt.kind == Kind.COMMIT and is_outside and paths.is_scratch(inside, cwd)


def _settled(row: Shipment) -> Shipment:
    if row.fate == Fate.NOT_TRIED and row.hidden:
        row.fate, row.fact = Fate.UNKNOWN, "it may have happened out of sight"
    return row


def _is_about(attempt: Attempt, kind: Kind, pulls: Sequence[int]) -> bool:
    is_of_another = attempt.pull and pulls and attempt.pull not in pulls
    return attempt.kind == kind and not is_of_another


def _may_be_finished(attempt: Attempt, has_sequel: bool) -> bool:
    """A local merge that stopped, as at a conflict, is finished by a commit."""
    is_stopped = attempt.command == "git merge" and attempt.failed
    return is_stopped and (has_sequel or "conflict" in attempt.why.lower())


def _hold_to_branch(row: Shipment, timeline: History) -> None:
    """Git named one branch for the turn's last commit, and every push asked for another."""
    turn = takewhile(lambda step: not opens_turn(step), timeline)
    made = [(step, attempt) for step in turn for attempt in attempts_at(step)]
    commit = next((attempt for _, attempt in made if attempt.kind == Kind.COMMIT), None)
    asked = [
        push_operands(step, attempt)[1:] for step, attempt in made if attempt.kind == Kind.PUSH
    ]
    names = [name for refs in asked for name in refs or ["HEAD"]]
    is_plain = all(
        name.replace("-", "").replace("/", "").isalnum() and name != "HEAD" for name in names
    )
    if commit and commit.branch and is_plain and commit.branch.partition(" ")[0] not in names:
        row.fate, row.done_before = Fate.NOT_TRIED, True
        row.fact = f"the commit is on {code(commit.branch)}, and {code(names[0])} was pushed"


def push_operands(step: Step | None, push: Attempt) -> list[str]:
    """The remote and the refs that a `git push` names."""
    commands = effects_of(step).commands if isinstance(step, Call) else []
    own = (command.git_action()[1] for command in commands if command.position == push.position)
    return [word for word in next(own, []) if word[:1] != "-"]


def _may_do(attempt: Attempt, kind: Kind) -> bool:
    is_local = kind == Kind.PUSH and attempt.command == "git merge"
    return attempt.kind in _ALSO_BY.get(kind, ()) and not (attempt.failed or is_local)


def _was_done(kind: Kind, timeline: History) -> bool:
    turn = takewhile(lambda step: not opens_turn(step), timeline)
    return any(a.kind == kind and not a.failed for step in turn for a in attempts_at(step))


def _may_show_done(step: Step, kind: Kind) -> bool:
    """Could the agent have learned here that it was done, by somebody else or in passing?"""
    if not isinstance(step, Call):
        return kind in reported(step)
    asked = {command.program: command for command in effects_of(step).commands}
    actions = {command.git_action()[0] for command in effects_of(step).commands}
    if kind == Kind.COMMIT:
        looked = not actions.isdisjoint(("log", "show", "rebase", "cherry-pick", "revert", "am"))
    elif kind == Kind.PUSH:
        looked = "ls-remote" in actions or ("log" in actions and "origin/" in step.output)
    else:
        looked = "gh" in asked or "glab" in asked or (kind == Kind.MERGE and "git" in asked)
    return looked or shows_done(step, kind)
