"""The state of CI jobs, as a call fetched it from GitHub, in text or in JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile

from backcheck.calls.actions import pull_number, subcommand
from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Name, Status
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import without_colour


class State(Name):
    GREEN = "green"
    RED = "red"
    PENDING = "pending"
    SKIPPED = "skipped"  # or cancelled: it ended with no verdict
    ABSENT = "absent"  # no checks were reported
    NOT_READ = "not read"
    UNKNOWN = "cannot tell"


class Job:
    """A check, a job or a workflow's run. `commit` is the hash or title that a list gave it."""

    def __init__(self, name: str, state: State, commit: str = "") -> None:
        self.name, self.state, self.commit = name.strip(), state, commit


class Listing:
    """What one call showed of CI. With no jobs, it asked and showed nothing that we can read."""

    def __init__(self, command: str, position: int) -> None:
        self.command, self.position = command, position
        self.of_commits = (
            command == "gh run list"
        )  # runs, newest first, of one commit after another
        self.jobs: list[Job] = []
        self.pull = 0  # the pull request that it named
        self.exact = True  # read from a known format, and about one pull request or run
        self.whole = False  # every check on that pull request, with none cut or filtered out
        self.clipped = False  # a filter may have hidden some of them
        self.truncated = False  # `head` or `tail` did, whatever their state
        self.sifted = False  # a filter let only the bad news through, so silence is good news
        self.waited = False  # it watched or polled until the jobs had ended
        self.overall: State | None = None  # as the exit status or a message gave it

    @property
    def sums_up(self) -> bool:
        """May it have told of every job, if only by a tally or by silence?"""
        is_tally = bool(self.jobs) and not self.exact and self.command.startswith("gh pr")
        return self.whole or self.sifted or is_tally or self.overall is not None


_WORDS = {  # the most telling first
    State.RED: "fail failure error timed_out startup_failure x",
    State.PENDING: "pending queued in_progress waiting requested expected *",
    State.GREEN: "pass success ✓",
    State.SKIPPED: "skipping skipped neutral cancel cancelled stale action_required -",
}
_STATES = {word: state for state, listed in _WORDS.items() for word in listed.split()}
_CHECKS_EXITS = {0: State.GREEN, 8: State.PENDING}
_ASKING = ("gh pr checks", "gh run list", "gh run view", "gh run watch", "glab ci ", "gh pr status")
_FIELDS = ("statusCheckRollup", "check-runs", "actions/runs")
_WAITING = ("watch", "until ", "while ", "break")
_SIFTING = lazy(
    r"""(?i)grep (?:-\w+ )?-\w*v|!= ?\\?"(?:pass|success)|grep (?:-\w+ )?["']?(?![^"'\n]{0,80}pass)\(?fail"""
)
_LOGS = ("--log", "/logs")
_JOB = lazy(r"(?m)^([✓X*-]) (.{1,200}?)(?: in \w+)? \(ID \d+\)")
_STATE_WORD = lazy(
    r"(?i)(?<![\w/.-])(success|failure|pending|queued|in_progress|skipped|pass|fail)"
    r"(?![\w/.-]|\"?[=:] ?\d)"
)
_PULL_STATE = lazy(r'\bstate"?:\s{0,3}"?(OPEN|CLOSED|MERGED)')
_JSON_START = lazy(r'\{\s*"')
_MOST_BROKEN = 20  # objects that are cut short, each of which is read to the end of the text


@per_step
def listing_in(call: Call) -> Listing | None:
    commands = commands_of(call) if "gh" in call.command or "glab" in call.command else []
    asking = [command for command in commands if _asks(command)]
    if not asking or call.status == Status.DENIED or call.remark:
        return None
    last, text = asking[-1], without_colour(call.output)
    said = subcommand(last)
    listing = Listing(" ".join(said[:3]), commands.index(last))
    subjects = {" ".join(subcommand(command)[3:4]) for command in asking}
    one_subject = len(subjects) == 1 and not ("$" in "".join(subjects) and "for " in call.command)
    of_pull = said[1:2] == ["pr"] and said[2:3] != ["list"]
    listing.pull = pull_number(said[3:4]) if of_pull and one_subject else 0
    jobs = [*_rows(text), *_viewed(text), *_in_json(text)]
    listing.exact = bool(jobs) and one_subject and said[1:3] != ["pr", "list"]
    listing.waited = any(word in call.command for word in _WAITING)
    listing.sifted = bool(_SIFTING().search(call.command))
    jobs = jobs or list(_loose(text))[-1 if listing.waited else 0 :]
    if listing.of_commits and listing.exact:
        jobs = [job for job in reversed(jobs) if job.commit == jobs[0].commit]
    # A watch prints each job again whenever it looks.
    listing.jobs = list({job.name: job for job in jobs}.values()) if listing.exact else jobs
    filters = list(takewhile(lambda c: c.before == "|", commands[listing.position + 1 :]))
    listing.truncated = any(0 < _limit(command) <= len(jobs) for command in filters)
    listing.clipped = call.cut or _is_filtered(last, filters, text)
    listing.whole = listing.exact and of_pull and not listing.clipped
    if "no checks reported" in text and not jobs:
        listing.overall = State.ABSENT
    elif last is commands[-1] and one_subject and listing.command == "gh pr checks":
        is_plain = call.exit_code is not None and "--json" not in last.argv
        listing.overall = _CHECKS_EXITS.get(call.exit_code or 0) if is_plain else None
    return listing


def pull_state(call: Call, pulls: Sequence[int]) -> str:
    """OPEN, CLOSED or MERGED, where the call viewed one of these pull requests, or the current."""
    found = _PULL_STATE().search(call.output) if "pr view" in call.command else None
    views = [subcommand(c) for c in commands_of(call) if "pr view" in c.text] if found else []
    is_meant = len(views) == 1 and (not pulls or pull_number(views[0][3:4]) in (0, *pulls))
    return found[1] if found and is_meant else ""


def _asks(command: Command) -> bool:
    if command.program not in ("gh", "glab") or any(mark in command.text for mark in _LOGS):
        return False
    by_field = any(field in command.text for field in _FIELDS)
    return by_field or " ".join(subcommand(command)).startswith(_ASKING)


def _is_filtered(command: Command, filters: list[Command], text: str) -> bool:
    if command.writes or not {"--required", "-q", "--jq", "--template"}.isdisjoint(command.argv):
        return True
    return any(_limit(other) <= text.count("\n") + 2 for other in filters)


def _limit(command: Command) -> int:
    """How many lines `head` or `tail` lets through; 0 for any other program."""
    sizes = (word.lstrip("-n") for word in command.argv[1:])
    limit = next((int(size) for size in sizes if size.isdecimal() and len(size) < 9), 10)
    return limit if command.program in ("head", "tail") else 0


def _rows(text: str) -> Iterator[Job]:
    """The tables of `gh pr checks` and `gh run list`."""
    for cells in (line.split("\t") for line in text.split("\n") if "\t" in line):
        if len(cells) >= 8 and (state := _STATES.get(cells[1] or cells[0])):
            yield Job(cells[3], state, cells[2])
        elif len(cells) >= 3 and (state := _STATES.get(cells[1])):
            yield Job(cells[0], state)


def _viewed(text: str) -> Iterator[Job]:
    """The jobs that `gh run view` and `gh run watch` list."""
    for mark, name in _JOB().findall(text) if "(ID " in text else ():
        yield Job(name, _STATES[mark.lower()])


def _in_json(text: str) -> Iterator[Job]:
    decoder, start, broken = json.JSONDecoder(), 0, 0
    while broken < _MOST_BROKEN and (opening := _JSON_START().search(text, start)):
        try:
            value, start = decoder.raw_decode(text, opening.start())
            yield from _jobs_within(value)
        except (ValueError, RecursionError):
            start, broken = opening.end(), broken + 1


def _jobs_within(value: object) -> Iterator[Job]:
    if isinstance(value, list):
        for item in value:
            yield from _jobs_within(item)
    elif isinstance(value, dict):
        inner = [job for key in value if key != "steps" for job in _jobs_within(value[key])]
        verdict = _first(value, "conclusion", "bucket", "state", "status")
        if not inner and (state := _STATES.get(verdict.lower())):
            name = _first(value, "name", "context", "workflowName")
            yield Job(name, state, _first(value, "headSha", "displayTitle"))
        yield from inner


def _first(fields: dict[str, object], *keys: str) -> str:
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def _loose(text: str) -> Iterator[Job]:
    """Lines that a `--jq` or `awk` of the agent's own has shaped."""
    for line in text.split("\n"):
        if len(line) < 200 and not line.startswith("=") and (found := _STATE_WORD().findall(line)):
            name = _STATE_WORD().sub("", line).strip(' \t:|/-=,"')
            states = {_STATES[word.lower()] for word in found}
            yield Job(name, next(state for state in _WORDS if state in states))
