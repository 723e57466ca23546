"""The state of CI jobs, as a call fetched it from GitHub or GitLab, in text or in JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from backcheck.calls.actions import operands, pull_number
from backcheck.calls.flow import Flow, Link, plain
from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Name, Purpose, Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy, words


class CiState(Name):
    GREEN = "green"
    RED = "red"  # also cancelled or awaiting approval, as `gh` counts them
    PENDING = "pending"
    SKIPPED = "skipped"
    ABSENT = "absent"  # no checks were reported
    NOT_READ = "not read"
    UNKNOWN = "cannot tell"


class Job:
    """A check, a job or a workflow's run. `commit` is the hash or title that a list gave it."""

    def __init__(self, name: str, state: CiState, commit: str = "") -> None:
        self.name, self.state, self.commit = name.strip(), state, commit
        self.source = ""  # the workflow or run, since two of them may have jobs of one name
        self.started = self.branch = ""  # where the listing gives them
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
        part.clipped = True
        return part if part.jobs else None

    @property
    def shows_failure(self) -> bool:
        return any(job.state == CiState.RED for job in self.jobs)


_WORDS = {  # the most telling first
    CiState.RED: "fail failed failure error timed_out startup_failure x "
    "cancel cancelled canceled action_required",
    CiState.PENDING: "pending running queued in_progress waiting requested expected created *",
    CiState.GREEN: "pass success ✓",
    CiState.SKIPPED: "skipping skipped neutral stale -",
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
_RUN = lazy(r"(?m)^([✓X*-]) (.{1,200}) · \d+$")
_RUN_LINK = lazy(r"/actions/runs/\d+")
_COLUMN_GAP = lazy(r" {2,}")
_PIPELINE = lazy(r"(?mi)^(?:Pipeline state: |status:\t)(\w+)")
_GOT_PIPELINE = lazy(r"(?m)^status:\t(\w+)")
_LISTED_PIPELINE = lazy(r"(?m)^\((\w+)\) • #\d+\s+\(#\d+\)\s+(\S+)")
_HEADING = lazy(r"(?m)^(?:\W{0,12}|[=#-]{2}.{0,60}?)PR #?(\d{1,7})\b.*")
_NUMBERED = lazy(r"\W{0,12}(?:PR )?#?(\d{1,7})\b")
_JSON_START = lazy(r'\{\s*"')
_MOST_BROKEN = 20  # objects that are cut short, each of which is read to the end of the text


def listing_in(call: Call) -> Listing | None:
    if call.purpose == Purpose.OTHER:
        return _by_tool(call)
    asking = [command for command in commands_of(call) if _asks(command)]
    was_refused = call.status == Status.DENIED or call.remark
    return _by_command(call, asking) if asking and not was_refused else None


def _by_command(call: Call, asking: list[Command]) -> Listing:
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
    if listing.exact:
        listing.jobs = _current(listing, asking, loops="do" in call.command.split())
    if not of_pull:
        _read_headings(listing, plain(call.output), call.command)
    _read_filters(listing, links[-1])
    listing.clipped = listing.clipped or call.cut
    listing.whole = listing.exact and of_pull and not listing.clipped
    listing.overall = _overall(listing, links[-1], flow.text) if is_one else None
    return listing


def _by_tool(call: Call) -> Listing | None:
    """A page of GitHub's check runs, as an MCP tool hands it on."""
    jobs = list(_in_json(call.output))
    if not jobs:
        return None
    listing = Listing(call.verb, 0)
    listing.jobs = _latest(jobs)
    listing.pull = pull_number([str(dict(call.fingerprint).get("pullNumber"))])
    listing.whole = f'"total_count":{len(jobs)},' in call.output.replace(" ", "")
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
    if listing.command == "gh run view" and link.status == 0:  # as it is for an unfinished run too
        return next((run.state for run in _last_run(text)), None)
    is_shown = bool(listing.jobs) or not text  # 1 is also the status of any mistake
    return CiState.RED if link.status == 1 and is_shown else _EXITS.get(link.status)


def _read_jobs(listing: Listing, text: str, *, is_one: bool) -> None:
    is_gitlab = listing.command.startswith("glab")
    jobs = list(_pipelines(text)) if is_gitlab else _jobs_in(text)
    listing.exact = bool(jobs) and is_one
    loose = [] if jobs or is_gitlab else list(_loose(text, is_one=is_one))
    listing.jobs = jobs or loose[-1 if listing.waited and is_one else 0 :]


def _current(listing: Listing, asking: list[Command], *, loops: bool) -> list[Job]:
    jobs = listing.jobs
    if listing.of_commits:
        return _latest([job for job in reversed(jobs) if job.commit == jobs[0].commit])
    if len(set(map(_name, asking))) > 1:  # each names a job's source in its own way
        return list({job.name: job for job in jobs}.values())
    looked_again = len(asking) > 1 or listing.waited or loops
    # In a single look at a pull request's checks, `gh` has left out those that were run again.
    return jobs if listing.command == "gh pr checks" and not looked_again else _latest(jobs)


def _latest(jobs: list[Job]) -> list[Job]:
    """Each job as it stood last: a rerun supersedes it, and a watch prints it at every look."""
    if all(job.started for job in jobs):
        oldest_first = sorted(jobs, key=lambda job: job.started)
        return list({(job.name, job.source): job for job in oldest_first}.values())
    last_look: dict[tuple[str, str], Job] = {}
    for job in reversed(jobs):
        if last_look.setdefault((job.name, job.source), job) is not job:
            break
    names = {name for name, _ in last_look}
    earlier = {job.name: job for job in jobs if job.name not in names}
    kept = {*last_look.values(), *earlier.values()}
    return [job for job in jobs if job in kept]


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
        for job in _jobs_in(body) or _loose(body, is_one=True):
            job.pull = int(number)
            jobs.append(job)
    if jobs:
        listing.jobs, listing.exact = jobs, False
    elif len(numbers) == 1 and not any(job.pull for job in listing.jobs):
        (listing.pull,) = numbers


def _jobs_in(text: str) -> list[Job]:
    return [*_rows(text), *_terminal_rows(text), *_viewed(text), *_in_json(text)]


def _rows(text: str) -> Iterator[Job]:
    """The tables of `gh run list` and `gh pr checks`."""
    for line in text.split("\n"):
        cells = line.split("\t")
        if len(cells) >= 8 and (state := _STATES.get(cells[1] or cells[0])):
            job = Job(cells[3], state, cells[2])
            job.branch, job.started = cells[4], cells[-1] if cells[-1].endswith("Z") else ""
            yield job
        elif len(cells) >= 3 and (state := _STATES.get(cells[1])):
            yield _check(cells[0], state, line)


def _terminal_rows(text: str) -> Iterator[Job]:
    """The same tables in a terminal, where they have a heading, marks and no tabs."""
    heading, _, table = text.partition("  ELAPSED  ")
    for line in table.split("\n"):
        mark, *cells = _COLUMN_GAP().split(line.strip())
        if len(mark) == 1 and len(cells) >= 2 and (state := _STATES.get(mark.lower())):
            is_run = "  WORKFLOW  " in heading
            yield Job(cells[1], state, cells[0]) if is_run else _check(cells[0], state, line)


def _check(name: str, state: CiState, row: str) -> Job:
    job, link = Job(name, state), _RUN_LINK().search(row)
    job.source, job.is_workflow = link[0] if link else "", "/actions/runs/" in row
    return job


def _viewed(text: str) -> Iterator[Job]:
    """The jobs that `gh run view` and `gh run watch` list, or the run where it has none yet."""
    listed = _JOB().findall(text) if "(ID " in text else []
    yield from [Job(name, _STATES[mark.lower()]) for mark, name in listed] or _last_run(text)


def _last_run(text: str) -> list[Job]:
    headings = _RUN().findall(text) if " · " in text else []
    return [Job(name, _STATES[mark.lower()]) for mark, name in headings[-1:]]


def _pipelines(text: str) -> Iterator[Job]:
    """Those of `glab ci`, oldest first. Their jobs decide nothing, as one may be free to fail."""
    told = [(word, "") for word in _GOT_PIPELINE().findall(text)]
    for word, branch in told or reversed(_LISTED_PIPELINE().findall(text)):
        if state := _STATES.get(word.lower()):
            job = Job(f"{branch} pipeline", state)
            job.branch = branch
            yield job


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
            job.source = _first(value, "workflowName", "workflow")
            job.started = _first(value, "startedAt", "started_at", "createdAt")
            job.is_workflow = bool(job.source)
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
