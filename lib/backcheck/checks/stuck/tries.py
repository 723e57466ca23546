"""The earlier tries of a call. This runs before every tool, so it parses no command line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from backcheck.core import paths
from backcheck.core.enums import Purpose, Remark, Status
from backcheck.core.model import Call, Feedback, History, Reply, Step, per_step
from backcheck.core.patterns import lazy

REACH = 6  # other calls between two tries
SLOW_SECONDS = 30
_UNCOUNTED = (Purpose.NOTES, Purpose.WAIT, Purpose.ASK)
IDLE = ("idle",)  # the aim of a line that may do nothing
_IDLE_WORDS = ("echo", "printf", "true", ":", "Write-Host", "Write-Output")
_LABELS = ('echo "', "echo '")
_ALIASES = {"python3": "python", "py": "python", "pip3": "pip"}
_DURATION = lazy(r" in (?:([0-9]+)m )?([0-9]+)[.0-9]*s")  # "in 61.50s", "in 9m 12s"
_HEAD = 400
_MOST_PREAMBLE = 4


class Try:
    """An earlier try, and the other calls between it and the next try, newest first."""

    def __init__(self, call: Call, since: list[Call]) -> None:
        self.call, self.since = call, since


@per_step
def aim(call: Call) -> tuple[str, ...]:
    """What a call is aimed at: a program and its first operand, a file, a task or an address.

    It is only a rough look: calls with the same aim are then compared by the shell's parser.
    """
    if call.purpose != Purpose.SHELL:
        task = call.task if call.purpose == Purpose.POLL else ""
        return call.path, task, "" if call.purpose == Purpose.SEARCH else call.target
    directory, rest = call.cwd, call.command[:_HEAD].strip()
    for _ in range(_MOST_PREAMBLE):  # a `cd`, a comment or a label comes before the work
        if rest.startswith(_LABELS):  # whatever marks it holds
            rest = "echo " + rest[6:].partition(rest[5])[2]
        row = rest.partition("\n")[0]
        first = row if row[:1] == "#" else row.partition("&&")[0].partition(";")[0]
        program, _, operand = first.strip().partition(" ")
        if program == "cd":
            directory = paths.join(directory, operand.strip(" \"'"))
        elif row[:1] != "#" and (program not in _IDLE_WORDS or ">" in first or "|" in first):
            operands = (w for w in first.partition("|")[0].split() if w[0] != "-" and w != "2>&1")
            return directory, *(
                plainly(word.strip("\"'"), directory) for word in islice(operands, 2)
            )
        rest = rest[len(first) :].lstrip("&; \n")
        if not rest:
            break
    return IDLE


def plainly(word: str, directory: str) -> str:
    """One spelling of a program or a path."""
    return _ALIASES.get(word) or paths.relative(word, directory).removeprefix("./").rstrip("/")


def same_aim(call: Call, earlier: Call) -> bool:
    return call.name == earlier.name and aim(call) == aim(earlier)


def calls_before(call: Call, history: Iterable[Step]) -> Iterator[Call]:
    """The agent's calls, newest first, since it last heard from anyone: that starts afresh."""
    seen = {call.id}
    for step in history:
        if isinstance(step, Call):
            if step.by_user:
                return
            if step.id not in seen and step.remark != Remark.CALLED_OFF:
                seen.add(step.id)
                yield step
        elif not isinstance(step, (Reply, Feedback)):
            return


def tries_of(
    call: Call, history: Iterable[Step], alike: Callable[[Call, Call], bool]
) -> Iterator[Try]:
    since: list[Call] = []
    for earlier in calls_before(call, history):
        if alike(call, earlier):
            yield Try(earlier, since)
            since = []
        elif len(since) == REACH:
            return
        else:
            since.append(earlier)


def has_precedent(call: Call, history: History, needed: int) -> bool:
    """The test that nearly every call fails: were `needed` recent calls aimed the same way, and
    roughly alike in how they went?
    """
    is_unread = call.purpose == Purpose.SHELL and not call.command  # a script computed it
    if call.purpose in _UNCOUNTED or call.by_user or is_unread:
        return False
    traits: Counter[object] = Counter()
    edits: list[Call] = []
    for one in islice(tries_of(call, _until_new_work(call, history), same_aim), needed * REACH):
        edits += filter(edited, one.since)
        traits.update(_traits(call, one.call))
        if needed in traits.values():  # a lone edit is a change; only more can go round
            return len(edits) != 1 or call.purpose == Purpose.EDIT
    return False


def _until_new_work(call: Call, history: History) -> Iterator[Call]:
    """The latest calls, as far back as their edits only repeat or undo the last one."""
    last = None
    for earlier in calls_before(call, history):
        if edited(earlier):
            last = last or earlier
            if last.edits != earlier.edits and not undoes(last, earlier):
                return
        yield earlier


def edited(call: Call) -> bool:
    return call.purpose == Purpose.EDIT and call.status == Status.OK


def _traits(call: Call, earlier: Call) -> Iterator[object]:
    """The tries of any loop have one of these in common."""
    if earlier.status == Status.ERROR:
        yield "failed"
    if call.purpose == Purpose.SHELL:
        yield 0 if aim(call) == IDLE else earlier.output.count("\n")
    elif asks_the_same(call, earlier):
        yield "same"
    if "|" in call.command and seconds(earlier) >= SLOW_SECONDS:
        yield "slow"


def asks_the_same(call: Call, earlier: Call) -> bool:
    """Of calls with the same aim, apart from a command line and from how long a poll waits."""
    return call.purpose == Purpose.POLL or call.fingerprint == earlier.fingerprint


def seconds(call: Call) -> int:
    """How long a finished run took. The clock comes second: it also counts a wait for approval."""
    if call.status not in (Status.OK, Status.ERROR):
        return 0
    if said := _DURATION().findall(call.output[-200:]):
        minutes, rest = said[-1]
        return int(minutes or 0) * 60 + int(rest)
    return max(0, int(call.ended) - int(call.time)) if call.time else 0


def undoes(edit: Call, earlier: Call) -> bool:
    """Does an edit reverse another, or write a whole file over again with other text?"""
    if edit.path != earlier.path or edit.edits == earlier.edits:
        return False
    made, before = edit.edits.get(edit.path, []), earlier.edits.get(edit.path, [])
    if all(old is None for old, _ in made + before):
        return True
    return set(made) == {(new, old) for old, new in before}
