"""One timeline of all the work: subagents' calls merged in, background tasks joined to results."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from backcheck.calls.effects import effects_of
from backcheck.core import limits
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, Gap, History, Notice, Prompt, Step, Summary

_MOST_DEPTH = 3
_LAST_CHARS = 200
_ENDINGS = ("pass", "ok", "succe", "exit", "done", "complete", "finish", "total", " 0 ", ": 0")
_LOG_MARKS = (".log", ".txt", ".out", "/tmp/")


class Unseen(Step):
    """Work of which there is no record, such as a subagent's whose file is missing.

    Its text is the report that came back.
    """


def timeline(history: History) -> History:
    """Newest first. It ends in a Gap unless it reaches the very start of the session.

    A call that is still BACKGROUND here has had no news since it started.
    """
    return History(_bounded(_merged(history, 0)))


def _bounded(steps: Iterator[Step]) -> Iterator[Step]:
    opened = False  # by a prompt, rather than by the summary of some other file
    for step in islice(steps, limits.STEPS):
        yield step
        if isinstance(step, (Prompt, Summary)):
            opened = isinstance(step, Prompt)
    if not opened or next(steps, None) is not None:
        yield Gap("out of sight")


def _merged(history: History, depth: int) -> Iterator[Step]:
    news: dict[str, Notice | Call] = {}  # the last word on each background task
    looks: list[Call] = []  # calls that may have looked at a task's output
    alongside: list[Step] = []  # background subagents' steps, newest last
    for step in history:
        while alongside and alongside[-1].time > step.time:
            yield alongside.pop()
        if isinstance(step, Notice) and step.task:
            is_first = news.setdefault(step.task, step) is step
            yield step
            if step.delegate and is_first:
                alongside += reversed(_delegated(step, step.time, depth))
                alongside.sort(key=lambda inner: inner.time)
        elif not isinstance(step, Call):
            yield step
        elif step.status == Status.BACKGROUND:
            yield from _outcome(step, news.get(step.task), looks)
        elif step.purpose == Purpose.AGENT and step.status == Status.OK:
            yield from _delegated(step, step.ended, depth)
        else:
            looks.append(step)
            is_end = step.purpose == Purpose.POLL and step.task and step.exit_code is not None
            if not (is_end and news.setdefault(step.task, step) is step):
                yield step  # or else its output will be given as the task's own
    yield from reversed(alongside)


def _delegated(step: Call | Notice, until: float, depth: int) -> list[Step]:
    """A subagent's calls, up to when it reported. Its own word counts only if they are lost."""
    if (_delegated, until) in step.memo:
        return list(step.memo[_delegated, until])
    record = step.delegate() if step.delegate and depth < _MOST_DEPTH else History([Gap()])
    inner = list(_bounded(_merged(record, depth + 1)))
    work: list[Step] = [
        s for s in inner if isinstance(s, (Call, Unseen)) and (not until or s.time <= until)
    ]
    if any(isinstance(s, Gap) for s in inner):
        work.append(_unseen(step))
    step.memo[_delegated, until] = work
    return work


def _outcome(start: Call, news: Notice | Call | None, looks: list[Call]) -> Iterator[Step]:
    """A background task, placed where it started, since later edits were not part of it."""
    if start.purpose != Purpose.SHELL:
        if news is None and not _watching(start, looks):
            yield start
        elif not (news and news.delegate):
            yield _unseen(start)
        return
    if news is None:
        seen = any(map(_shows_an_ending, _watching(start, looks)))
        yield _finished(start, None, "") if seen else start
        return
    if _finished not in news.memo:  # so that its runs are worked out once
        news.memo[_finished] = _finished(start, news.exit_code, news.output)
    yield news.memo[_finished]


def _watching(start: Call, looks: list[Call]) -> list[Call]:
    """The later calls that read the task's output, or a log that it may have written."""
    logs = ">" in start.command.replace("2>&1", "") or "tee " in start.command
    any_output = "*.output" if f"{start.task}.output" in start.output else ".output"
    marks = (start.task, any_output, *(_LOG_MARKS if logs else ()))
    return [c for c in looks if any(map(f"{c.task} {c.path} {c.command}".__contains__, marks))]


def _shows_an_ending(look: Call) -> bool:
    last = look.output.rstrip().lower()[-_LAST_CHARS:]
    return any(ending in last for ending in _ENDINGS) or bool(effects_of(look).runs)


def _finished(start: Call, exit_code: int | None, output: str) -> Call:
    call = Call(start.purpose, start.name, start.id)
    call.command, call.cwd, call.task = start.command, start.cwd, start.task
    call.stamp = start.stamp
    call.output, call.exit_code, call.cut = output, exit_code, not output
    call.status = Status.ERROR if exit_code else Status.OK
    return call


def _unseen(step: Step) -> Unseen:
    unseen = Unseen(step.output if isinstance(step, Call) else step.text)
    unseen.stamp = step.stamp
    return unseen
