"""Weighs a command's output against its exit status."""

from __future__ import annotations

from backcheck.runners import steps
from backcheck.runners.invocation import TASK, TOOL
from backcheck.runners.run import EMPTY, FAILED, NOT_STARTED, PASSED, TESTS, UNKNOWN, UNREAD, Run
from backcheck.runners.table import GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.runners.result import Result

_KILLED = (124, 130, 137, 141, 143)
_CANNOT_EXECUTE = (126, 127)
_MAX_FAILURES = 50
_MAX_NAME = 200


class Setting:
    """What is known about a command besides its results."""

    __slots__ = ("alone", "clipped", "role", "silent", "source", "status", "text", "words")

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
        return bool(self.status or (self.alone and steps.task_failure(self.text)))


def judge(kind: str, results: list[Result], setting: Setting) -> Run:
    tools = sorted((result.tool for result in results), key=lambda tool: tool is GENERIC)
    run = Run(kind, tools[0].name if tools else "")
    run.clipped = setting.clipped
    if results:
        run.outcome, run.summary = _by_output(results, setting)
        _count(run, results)
    went_well = run.outcome == PASSED or setting.status == 0
    if not (went_well or run.passed or run.failed) and _did_not_start(run, results, setting):
        return run
    if not results:
        _by_status(run, setting)
    return run


def _by_output(results: list[Result], setting: Setting) -> tuple[str, str]:
    failed = [result for result in results if result.outcome == FAILED]
    passed = [result for result in results if result.outcome == PASSED]
    last = results[-1]
    ends_red = last.outcome == FAILED and (last.counted_failures or last.tool.in_parts)
    if failed and setting.status == 0 and setting.role in (TOOL, TASK) and not ends_red:
        # It succeeded, so these lines were warnings, retries or a test's own output.
        return PASSED, passed[-1].summary if passed else ""
    if failed:
        # Red beside green, from a loop or a script, is as likely an experiment as a failure.
        repeated = any(result.tool is failed[-1].tool for result in passed)
        in_doubt = repeated and not failed[-1].tool.in_parts and setting.role != TASK
        in_doubt = in_doubt and not (setting.status or steps.task_failure(setting.text))
        return UNKNOWN if in_doubt else FAILED, failed[-1].summary
    if setting.status in _KILLED and (last.tool.in_parts or not last.closed):
        return UNKNOWN, ""
    if passed:
        return PASSED, passed[-1].summary
    if setting.clipped and (last.tool.in_parts or last.may_go_on):
        # The tests that did run may be in what was cut: another package, or the next line.
        return UNKNOWN, last.summary
    return EMPTY, last.summary


def _count(run: Run, results: list[Result]) -> None:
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


def _did_not_start(run: Run, results: list[Result], setting: Setting) -> bool:
    if setting.role not in (TOOL, TASK) or run.failures:
        return False
    line = steps.misuse(setting.text)
    if not line and setting.status not in _CANNOT_EXECUTE:
        return False
    # A diagnostic's path may be on the line below it.
    below = setting.text.partition(line + "\n")[2].partition("\n")[0] if line else ""
    names_it = any(word in line or f"--> {word}:" in below for word in setting.words)
    if results and not names_it and not any(word[2:-4] in line for word in _paths(setting)):
        return False
    certain = names_it or (setting.alone and bool(setting.status)) or not line or bool(results)
    run.outcome, run.summary = NOT_STARTED if certain else UNKNOWN, line
    run.tallies, run.passed, run.failed, run.skipped = (), None, None, None
    return True


def _paths(setting: Setting) -> list[str]:
    """Go's `./pkg/...` patterns, which its errors quote in another form."""
    return [word for word in setting.words if word.startswith("./") and len(word) > len("./...")]


def _by_status(run: Run, setting: Setting) -> None:
    if setting.status is None and setting.clipped and steps.is_crowded_out(setting.text):
        run.outcome = UNREAD
    elif setting.status == 0 or (setting.silent and run.kind != TESTS and not setting.status):
        run.outcome = PASSED
    elif setting.status in _KILLED:
        run.outcome = UNKNOWN
    elif setting.status or setting.task_gave_up():
        run.outcome, run.summary = FAILED, steps.task_failure(setting.text)
