"""Weighs a command's output against its exit status."""

from __future__ import annotations

from backcheck.calls.runners import task_output
from backcheck.calls.runners.invocation import TASK, TOOL
from backcheck.calls.runners.run import (
    EMPTY,
    FAILED,
    NOT_STARTED,
    PASSED,
    TESTS,
    UNKNOWN,
    UNREAD,
    Outcome,
    Run,
)
from backcheck.calls.runners.table import GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners.summary import ToolSummary

_KILLED = (124, 130, 137, 141, 143)
_CANNOT_EXECUTE = (126, 127)
_MAX_FAILURES = 50
_MAX_NAME = 200


class RunContext:
    """What is known about a command besides its results."""

    def __init__(self, role: str, status: int | None, text: str) -> None:
        self.role, self.status, self.text = role, status, text
        self.source = ""  # the whole command line
        self.words: list[str] = []  # its program and operands
        self.alone = True  # no other check shares `text`
        self.clipped = False
        self.silent = False  # it printed nothing, and nothing was hidden

    def task_gave_up(self) -> bool:
        if self.role != TASK or self.status == 0:
            return False
        return bool(self.status or (self.alone and task_output.task_failure(self.text)))


def outcome_of(kind: str, results: list[ToolSummary], context: RunContext) -> Run:
    tools = sorted((result.tool for result in results), key=lambda tool: tool is GENERIC)
    run = Run(kind, tools[0].name if tools else "")
    run.clipped = context.clipped
    if results:
        run.outcome, run.summary = _by_output(results, context)
        _count(run, results)
    went_well = run.outcome == PASSED or context.status == 0
    if not (went_well or run.passed or run.failed) and _did_not_start(run, results, context):
        return run
    if not results:
        _by_status(run, context)
    return run


def _by_output(results: list[ToolSummary], context: RunContext) -> tuple[Outcome, str]:
    failed = [result for result in results if result.outcome == FAILED]
    passed = [result for result in results if result.outcome == PASSED]
    last = results[-1]
    ends_red = last.outcome == FAILED and (last.counted_failures or last.tool.in_parts)
    if failed and context.status == 0 and context.role in (TOOL, TASK) and not ends_red:
        # It succeeded, so these lines were warnings, retries or a test's own output.
        return PASSED, passed[-1].summary if passed else ""
    if failed:
        # Red beside green, from a loop or a script, is as likely an experiment as a failure.
        repeated = any(result.tool is failed[-1].tool for result in passed)
        in_doubt = repeated and not failed[-1].tool.in_parts and context.role != TASK
        in_doubt = in_doubt and not (context.status or task_output.task_failure(context.text))
        return UNKNOWN if in_doubt else FAILED, failed[-1].summary
    if context.status in _KILLED and (last.tool.in_parts or not last.closed):
        return UNKNOWN, ""
    if passed:
        return PASSED, passed[-1].summary
    if context.clipped and (last.tool.in_parts or last.may_go_on):
        # The tests that did run may be in what was cut: another package, or the next line.
        return UNKNOWN, last.summary
    return EMPTY, last.summary


def _count(run: Run, results: list[ToolSummary]) -> None:
    if run.kind != TESTS:
        return
    if run.outcome == PASSED:
        results = [result for result in results if result.outcome != FAILED]
    counted = [result for result in results if result.passed is not None]
    run.tallies = tuple(result.passed or 0 for result in counted)
    if counted:
        run.passed = sum(run.tallies)
        run.failed = sum(result.counts.get("failed", 0) for result in counted)
        run.skipped = sum(result.counts.get("skipped", 0) for result in counted)
    names = (name for result in results if result.outcome == FAILED for name in result.names)
    run.failures = tuple(dict.fromkeys(name[:_MAX_NAME] for name in names))[:_MAX_FAILURES]


def _did_not_start(run: Run, results: list[ToolSummary], context: RunContext) -> bool:
    if context.role not in (TOOL, TASK) or run.failures:
        return False
    line = task_output.misuse(context.text)
    if not line and context.status not in _CANNOT_EXECUTE:
        return False
    # A diagnostic's path may be on the line below it.
    below = context.text.partition(line + "\n")[2].partition("\n")[0] if line else ""
    names_it = any(word in line or f"--> {word}:" in below for word in context.words)
    if results and not names_it and not any(word[2:-4] in line for word in _paths(context)):
        return False
    certain = names_it or (context.alone and bool(context.status)) or not line or bool(results)
    run.outcome, run.summary = NOT_STARTED if certain else UNKNOWN, line
    run.tallies, run.passed, run.failed, run.skipped = (), None, None, None
    return True


def _paths(context: RunContext) -> list[str]:
    """Go's `./pkg/...` patterns, which its errors quote in another form."""
    return [word for word in context.words if word.startswith("./") and len(word) > len("./...")]


def _by_status(run: Run, context: RunContext) -> None:
    if context.status is None and context.clipped and task_output.is_crowded_out(context.text):
        run.outcome = UNREAD
    elif context.status == 0 or (context.silent and run.kind != TESTS and not context.status):
        run.outcome = PASSED
    elif context.status in _KILLED:
        run.outcome = UNKNOWN
    elif context.status or context.task_gave_up():
        run.outcome, run.summary = FAILED, task_output.task_failure(context.text)
