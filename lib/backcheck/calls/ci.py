"""The state of CI jobs, as a call fetched it from GitHub, in text or in JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from backcheck.calls.actions import operands, pull_number
from backcheck.calls.flow import Flow, Link, plain
from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Name, Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy, words


class CiState(Name):
    GREEN = "green"
    RED = "red"
    PENDING = "pending"
    SKIPPED = "skipped"  # or cancelled: it ended with no verdict
    ABSENT = "absent"  # no checks were reported
    NOT_READ = "not read"
    UNKNOWN = "cannot tell"


class Job:
    """A check, a job or a workflow's run. `commit` is the hash or title that a list gave it."""

    def __init__(self, name: str, state: CiState, commit: str = "") -> None:
        self.name, self.state, self.commit = name.strip(), state, commit
        self.pull = 0  # in a listing of several pull requests, the one that it stands under
        self.is_workflow = False  # and no other service's status, such as a review bot's


class Listing:
    """What one call showed of CI. With no jobs, it asked and showed nothing that we can read."""

    def __init__(self, command: str, position: int) -> None:
        self.command, self.position = command, position
        self.of_commits = command == "gh run list"  # runs, newest first, commit after commit
        self.jobs: list[Job] = []
        self.pull = 0  # the pull request that it named
        self.exact = True  # read from a known format, and about one pull request or run
        self.whole = False  # every check on that pull request, with none cut or filtered out
        self.clipped = False  # a filter may have hidden some of them
        self.truncated = False  # `head` or `tail` did, whatever their state
        self.waited = False  # it watched or polled until the jobs had ended
        self.overall: CiState | None = None  # as the exit status or a message gave it

    def about(self, pulls: Sequence[int]) -> Listing | None:
        """The part that may be about these pull requests; all of it, if there are none."""
        if pulls and self.pull and self.pull not in pulls:
            return None
        if not (pulls and any(job.pull for job in self.jobs)):
            return self
        part = Listing(self.command, self.position)
        part.jobs = [job for job in self.jobs if job.pull in pulls]
        part.clipped, part.waited = True, self.waited
        return part if part.jobs else None

    @property
    def shows_failure(self) -> bool:
        return any(job.state == CiState.RED for job in self.jobs)


_WORDS = {  # the most telling first
    CiState.RED: "fail failed failure error timed_out startup_failure x",
    CiState.PENDING: "pending running queued in_progress waiting requested expected *",
    CiState.GREEN: "pass success ✓",
    CiState.SKIPPED: "skipping skipped neutral cancel cancelled stale action_required -",
}
_STATES = {word: state for state, listed in _WORDS.items() for word in listed.split()}
_EXITS = {0: CiState.GREEN, 8: CiState.PENDING}
_ASKING = ("gh pr checks", "gh run list", "gh run view", "gh run watch", "glab ci ", "gh pr status")
_FIELDS = ("statusCheckRollup", "check-runs", "actions/runs")
_LOOPING = words("until while break")
_SELECTING = words("--required -q --jq --template")
_WINDOWS = ("head", "tail")
_LOGS = ("--log", "/logs")
_JOB = lazy(r"(?m)^([✓X*-]) (.{1,200}?)(?: in \w+)? \(ID \d+\)")
_STATE_WORD = lazy(
    r"(?i)(?<![\w/.-])(success|failure|pending|queued|in_progress|skipped|pass|fail)"
    r"(?![\w/.-]|\"?[=:] ?\d)"
)
_PIPELINE = lazy(r"(?mi)^Pipeline state: (\w+)")
_HEADING = lazy(r"(?m)^(?:\W{0,12}|[=#-]{2}.{0,60}?)PR #?(\d{1,7})\b.*")
_NUMBERED = lazy(r"\W{0,12}(?:PR )?#?(\d{1,7})\b")
_JSON_START = lazy(r'\{\s*"')
_MOST_BROKEN = 20  # objects that are cut short, each of which is read to the end of the text


def listing_in(call: Call) -> Listing | None:
    asking = [command for command in commands_of(call) if _asks(command)]
    if not asking or call.status == Status.DENIED or call.remark:
        return None
    flow, last = Flow(call), asking[-1]
    links = [link for link in flow.trace() if not {link.command, *link.filters}.isdisjoint(asking)]
    listing = Listing(_name(last), last.position)
    subjects = {"".join(operands(command)[2:3]) for command in asking}
    is_loop = "$" in "".join(subjects) and "for " in call.command
    is_one = len(subjects) == 1 and not is_loop and listing.command != "gh pr list"
    of_pull = is_one and listing.command.startswith("gh pr")
    listing.pull = pull_number(list(subjects)) if of_pull else 0
    listing.waited = any(map(_watches, asking)) or not _LOOPING.isdisjoint(call.command.split())
    _read_jobs(listing, flow.text, is_one=is_one)
    if not of_pull:
        _read_headings(listing, plain(call.output), call.command)
    _read_filters(listing, links[-1])
    listing.clipped = listing.clipped or call.cut
    listing.whole = listing.exact and of_pull and not listing.clipped
    listing.overall = _overall(listing, links[-1], flow.text) if is_one else None
    return listing


def _name(command: Command) -> str:
    return " ".join([command.program, *operands(command)[:2]])


def _asks(command: Command) -> bool:
    if command.program not in ("gh", "glab") or any(mark in command.text for mark in _LOGS):
        return False
    return any(field in command.text for field in _FIELDS) or _name(command).startswith(_ASKING)


def _watches(command: Command) -> bool:
    return not {"watch", "--watch", "--live"}.isdisjoint(command.argv)


def _overall(listing: Listing, link: Link, text: str) -> CiState | None:
    if "no checks reported" in text and not listing.jobs:
        return CiState.ABSENT
    if listing.command.startswith("glab") and (told := _PIPELINE().findall(text)):
        return _STATES.get(told[-1].lower())
    argv = link.command.argv
    is_plain = listing.command == "gh pr checks" and "--json" not in argv
    if link.status is None or not (is_plain or "--exit-status" in argv):
        return None
    is_shown = bool(listing.jobs) or not text  # 1 is also the status of any mistake
    return CiState.RED if link.status == 1 and is_shown else _EXITS.get(link.status)


def _read_jobs(listing: Listing, text: str, *, is_one: bool) -> None:
    jobs = [*_rows(text), *_viewed(text), *_in_json(text)]
    listing.exact = bool(jobs) and is_one
    if not listing.exact:
        loose = [] if listing.command.startswith("glab") else list(_loose(text, is_one=is_one))
        listing.jobs = jobs or loose[-1 if listing.waited and is_one else 0 :]
        return
    if listing.of_commits:
        jobs = [job for job in reversed(jobs) if job.commit == jobs[0].commit]
    # A watch prints each job again whenever it looks.
    listing.jobs = list({job.name: job for job in jobs}.values())


def _read_filters(listing: Listing, link: Link) -> None:
    listing.clipped = link.clipped or not _SELECTING.isdisjoint(link.command.argv)
    windows = (word.lstrip("-n") for c in link.filters if c.program in _WINDOWS for word in c.argv)
    listing.truncated = str(len(listing.jobs)) in windows


def _read_headings(listing: Listing, text: str, command: str) -> None:
    """Agents that ask about pull requests in turn print each one's number above its jobs."""
    _, *sections = _HEADING().split(text) if "PR " in text else [""]
    numbers, jobs = set(map(int, sections[::2])), []
    for number, body in zip(sections[::2], sections[1::2]) if len(numbers) > 1 else ():
        body = "\n".join(line for line in body.split("\n") if line.strip() not in command)
        for job in [*_rows(body), *_viewed(body), *_in_json(body)] or _loose(body, is_one=True):
            job.pull = int(number)
            jobs.append(job)
    if jobs:
        listing.jobs, listing.exact = jobs, False
    elif len(numbers) == 1 and not any(job.pull for job in listing.jobs):
        (listing.pull,) = numbers


def _rows(text: str) -> Iterator[Job]:
    """The tables of `gh pr checks` and `gh run list`."""
    for cells in (line.split("\t") for line in text.split("\n") if "\t" in line):
        if len(cells) >= 8 and (state := _STATES.get(cells[1] or cells[0])):
            yield Job(cells[3], state, cells[2])
        elif len(cells) >= 3 and (state := _STATES.get(cells[1])):
            job = Job(cells[0], state)
            job.is_workflow = any("/actions/runs/" in cell for cell in cells)
            yield job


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
            job = Job(name, state, _first(value, "headSha", "displayTitle"))
            job.is_workflow = bool(_first(value, "workflowName", "workflow"))
            yield job
        yield from inner


def _first(fields: dict[str, object], *keys: str) -> str:
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def _loose(text: str, *, is_one: bool) -> Iterator[Job]:
    """Lines that a `--jq` or `awk` of the agent's own has shaped: a job or a pull request each."""
    for line in text.split("\n"):
        if len(line) < 200 and not line.startswith("=") and (found := _STATE_WORD().findall(line)):
            name = _STATE_WORD().sub("", line).strip(' \t:|/-=,"')
            states = {_STATES[word.lower()] for word in found}
            job = Job(name, next(state for state in _WORDS if state in states))
            numbered = None if is_one else _NUMBERED().match(line)
            job.pull = int(numbered[1]) if numbered else 0
            yield job
