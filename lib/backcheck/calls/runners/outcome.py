"""Weighs what a command printed against its exit status, and against what was hidden."""

from __future__ import annotations

from backcheck.calls.flow import Flow, Link, lines_with
from backcheck.calls.runners import Outcome, Run
from backcheck.calls.runners.invocation import Form, Invocation
from backcheck.calls.runners.output import ToolSummary, has_started, unprefixed
from backcheck.calls.runners.signs import Meaning
from backcheck.calls.runners.suites import GENERIC
from backcheck.calls.shell import Command
from backcheck.core.enums import Kind
from backcheck.core.patterns import lazy, words

_TASK_FAILURES = (
    "ELIFECYCLE", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "npm error Lifecycle script",
    "error Command failed with exit code", "error: script ", "run failed: command",
    "make: *** [", "error: Recipe ", "ERROR task failed", "task: Failed to run task",
    "✖ nx run ", "Failed tasks:", "evaluation failed :(", " failed with exit code ",
)  # fmt: skip
# These always print such a line when they give up, as the last or nearly the last.
_LOUD_RUNNERS = words("pnpm bun mise make gmake just task turbo tox nox")
_QUIET_OPTIONS = words("-s --silent --reporter=silent -i --ignore-errors --no-bail exec")
_TASK_ENDINGS = (" successful, ", "Successfully ran target")  # turbo's and nx's, under any runner
_NOTHING_MATCHED = ("matched no packages", "No projects matched")  # and yet it exits 0
# Some lack their first letter, which tools write in either case.
_MISUSE = (
    # no such program
    "command not found", ": not found", "is not recognized as", "No module named", '" not found',
    "Failed to spawn", "could not determine executable", "no such command", "ermission denied",
    # no such task
    "Missing script", "Script not found", "_NO_SCRIPT", "ERR_PNPM_NO_", "No rule to make target",
    "no task", "does not contain recipe",
    # no such project
    "Could not read package.json", "could not find `Cargo.toml`", "go.mod file not found",
    "does not contain main module", "cannot find main module", "couldn't find an eslint.config",
    "can't load config", "MSB1003", "MSB1009", "error TS5", "no POM in this directory",
    # no such file
    "o such file or directory", "directory not found", "no matches found", "No files matching",
    "can't read file", "Cannot read file", "does not exist.", "error TS6053", "ERROR: not found:",
    "no Go files", *_NOTHING_MATCHED,
    # wrong usage
    "unrecognized arguments", "unexpected argument", "nknown option", "nknown flag", "Usage: ",
    "usage: ", "nvalid option", "flag provided but not defined", "syntax error near",
    "parse error near",
    # nowhere to run
    "Cannot connect to the Docker", "is not running", "EnvironmentLocationNotFound", "not trusted",
    "parallel golangci-lint is running",
)  # fmt: skip
# A line with none of these tells its reader nothing of how a run went.
_REMARKS = ("> ", "$ ", "npm warn", "npm notice", "Done in ")  # a task runner's own
_TROUBLE = lazy(
    r"""(?imx) (?<!0\ )error | \.go: | ^go:\     # the start of a diagnostic
    | ^[ \t]+\S.{0,400}\.$                     # an indented sentence that goes on with one
    | \b(?:fault|fatal|killed|abort|denied|permitted|0x)  # a crash, or a refusal
    """
)
_KILLED = (124, 130, 137, 141, 143)
_CANNOT_EXECUTE = (126, 127)
_FEW_LINES = 6
_DIAGNOSTIC_LINES = 2  # a tool may end its complaint with a blank line
_MAX_FAILURES = 50
_MAX_NAME = 200


class RunContext:
    """What is known about a command besides the summaries that it printed."""

    def __init__(self, flow: Flow, link: Link, what: Invocation, *, cut: bool) -> None:
        self.link, self.what, self.status = link, what, link.status
        self.finished = flow.finished
        # Standard error that is not sent down the pipe can turn up anywhere in the result.
        self.text = flow.output_of(link) if link.command.joined else flow.text
        self._cut, self.clipped = cut, cut or link.clipped
        self.alone = True  # no other check shares `text`
        self._links = flow.links

    @property
    def task_failure(self) -> str:
        """The line with which a task runner gives up; it shows even behind a pipe."""
        return _first_line(self.text, _TASK_FAILURES)

    @property
    def gave_up(self) -> bool:
        """Did a task or a script end badly, whichever of its steps was to blame?"""
        if self.what.form not in (Form.TASK, Form.SCRIPT) or self.status == 0:
            return False
        line = "" if self.status else self.task_failure
        names_it = any(
            f'"{word}"' in line or f"[{word}]" in line for word in self.link.command.argv
        )
        return bool(self.status or (line and self.alone) or names_it)

    @property
    def succeeded(self) -> bool:
        """By its exit status or, behind a pipe, because its task runner ended with no complaint."""
        if self.status is not None or self.what.form not in (Form.TASK, Form.SCRIPT):
            return self.status == 0
        link, command, text = self.link, self.link.command, self.text
        if not (self.ended and command.joined and link.shows_end and text.strip()):
            return False
        is_loud = command.program in _LOUD_RUNNERS and _QUIET_OPTIONS.isdisjoint(command.argv)
        if not (is_loud or any(ending in text for ending in _TASK_ENDINGS)):
            return False
        return not (self.task_failure or _first_line(text, _MISUSE) or "ERR" in text)

    @property
    def silent(self) -> bool:
        """Did it end without a word, apart from a task runner's own, and with nothing hidden?"""
        link = self.link
        shows_all = link.only_windowed and not (link.command.dropped or link.command.writes)
        if not (self.ended and link.piped and shows_all):
            return False
        lines = [line for line in self.text.split("\n") if line.strip()]
        if self.clipped and lines and all(line.startswith("npm ") for line in lines):
            return False  # the notices that it prints last have crowded out the rest
        return all(any(part.startswith(_REMARKS) for part in unprefixed(line)) for line in lines)

    @property
    def said_nothing(self) -> bool:
        """Is it a tool that passes in silence, where all that shows may be other commands' own?"""
        link, tool = self.link, self.what.tool
        if not (tool and tool.mute and self.ended and link.piped and self._shares_output):
            return False
        has_room = all(command.window >= _DIAGNOSTIC_LINES for command in link.filters)
        would_show = has_room and link.command.joined and not (link.unshown or self._cut)
        return would_show and not (_TROUBLE().search(self.text) or _first_line(self.text, _MISUSE))

    @property
    def _shares_output(self) -> bool:
        beside = (k for k in self._links if k.span == self.link.span and k is not self.link)
        return any(not other.cannot_fail or other.piped for other in beside)

    @property
    def broke_off(self) -> bool:
        """Did it start, and show no summary although nothing is hidden?"""
        tool = self.what.tool
        return tool is not None and not self.clipped and has_started(self.text, tool)

    @property
    def ended(self) -> bool:
        return self.finished and bool(self.link.ran) and self.link.after != "&"


def outcome_of(kind: Kind, summaries: list[ToolSummary], context: RunContext) -> Run:
    tools = sorted((summary.tool for summary in summaries), key=lambda tool: tool is GENERIC)
    run = Run(kind, tools[0].name if tools else "")
    run.clipped = context.clipped
    if summaries:
        run.outcome, run.summary = _by_output(summaries, context)
        _count(run, summaries)
        run.filtered = run.by_group = _shows_last_parts(run, summaries, context)
    idle = not summaries and _first_line(context.text, _NOTHING_MATCHED)
    went_well = run.outcome == Outcome.PASSED or (context.status == 0 and not idle)
    counted = run.passed or (run.failed and kind == Kind.TESTS)
    if not (went_well or counted) and _did_not_start(run, summaries, context):
        return run
    if not summaries:
        run.outcome = _by_status(kind, context)
        run.summary = context.task_failure if run.outcome == Outcome.FAILED else ""
    return run


def _by_output(summaries: list[ToolSummary], context: RunContext) -> tuple[Outcome, str]:
    failed = [summary for summary in summaries if summary.outcome == Outcome.FAILED]
    passed = [summary for summary in summaries if summary.outcome == Outcome.PASSED]
    last = summaries[-1]
    if failed and _was_only_noise(last, context):
        return Outcome.PASSED, passed[-1].line if passed else ""
    if failed:
        return _red(failed[-1], passed, context), failed[-1].line
    if passed:
        return _green(passed[-1], context), passed[-1].line
    if context.status in _KILLED or (context.clipped and last.may_go_on):
        # The tests that did run may be in what was cut: another package, or the next line.
        return Outcome.UNKNOWN, last.line
    return Outcome.EMPTY, last.line


def _was_only_noise(last: ToolSummary, context: RunContext) -> bool:
    """Where a run succeeded, red lines before its end were warnings, retries or a test's output."""
    is_final = last.counted_failures or last.tool.in_parts or Meaning.ABORT in last.meanings
    ends_red = last.outcome == Outcome.FAILED and is_final
    return context.status == 0 and context.what.form in (Form.TOOL, Form.TASK) and not ends_red


def _red(last: ToolSummary, passed: list[ToolSummary], context: RunContext) -> Outcome:
    """Red beside green, from a loop or a script, is as likely an experiment as a failure."""
    if context.status or context.task_failure or context.what.form == Form.TASK:
        return Outcome.FAILED
    is_repeated = not last.tool.in_parts and any(summary.tool is last.tool for summary in passed)
    return Outcome.UNKNOWN if is_repeated else Outcome.FAILED


def _green(last: ToolSummary, context: RunContext) -> Outcome:
    """All that shows is green. That is a pass only if nothing red can have been lost."""
    link, has_total = context.link, bool(last.closing) and not last.tool.in_parts
    if context.status == 0 and context.what.form != Form.LOG:
        return Outcome.PASSED
    if not has_total and (context.status in _KILLED or context.gave_up or not context.finished):
        return Outcome.UNKNOWN  # the packages that passed say nothing of those to come
    if context.status and context.what.form == Form.TOOL and context.status not in _KILLED:
        # It failed for a reason that its summary leaves out. A coverage threshold is no test.
        return Outcome.PASSED if "coverage" in context.text.lower() else Outcome.FAILED
    if link.drops_failures and not last.would_show_failures:
        return Outcome.UNKNOWN
    if link.lost_end and not (has_total and last.would_show_failures):
        return Outcome.UNKNOWN
    return Outcome.PASSED


def _shows_last_parts(run: Run, summaries: list[ToolSummary], context: RunContext) -> bool:
    """Is each line that `tail` kept the pass of one package, with no total or status for all?"""
    windows = [command.window for command in context.link.filters if command.program == "tail"]
    is_full = any(1 < window <= len(summaries) for window in windows)
    is_by_part = run.outcome == Outcome.PASSED and summaries[-1].tool.in_parts
    return is_full and is_by_part and not context.succeeded


def _by_status(kind: Kind, context: RunContext) -> Outcome:
    if context.status in _KILLED or context.broke_off:
        return Outcome.UNKNOWN
    if context.status is not None:
        return Outcome.FAILED if context.status else Outcome.PASSED
    if context.gave_up:
        return Outcome.FAILED
    if context.succeeded or context.said_nothing or (kind != Kind.TESTS and context.silent):
        return Outcome.PASSED
    return Outcome.UNKNOWN


def _count(run: Run, summaries: list[ToolSummary]) -> None:
    if run.outcome == Outcome.PASSED:
        summaries = [summary for summary in summaries if summary.outcome != Outcome.FAILED]
    if run.kind == Kind.TESTS:
        _count_tests(run, summaries)
    else:
        problems = [summary.counts["failed"] for summary in summaries if "failed" in summary.counts]
        run.failed = sum(problems) if problems else None


def _count_tests(run: Run, summaries: list[ToolSummary]) -> None:
    counted = [summary for summary in summaries if summary.passed is not None]
    if run.outcome == Outcome.PASSED and not any(summary.passed for summary in counted):
        counted = []  # the tests that ran were not counted, and the zero is of some others
    run.tallies = tuple(summary.passed or 0 for summary in counted)
    if counted:
        run.passed = sum(run.tallies)
        run.failed = sum(s.counts.get("failed") or s.counts.get("broken", 0) for s in counted)
        run.skipped = sum(summary.counts.get("skipped", 0) for summary in counted)
    red = (summary for summary in summaries if summary.outcome == Outcome.FAILED)
    names = (name[:_MAX_NAME] for summary in red for name in summary.names)
    run.failures = tuple(dict.fromkeys(names))[:_MAX_FAILURES]


def _did_not_start(run: Run, summaries: list[ToolSummary], context: RunContext) -> bool:
    if context.what.form not in (Form.TOOL, Form.TASK) or run.failures:
        return False
    line = _first_line(context.text, _MISUSE)
    if not line and context.status not in _CANNOT_EXECUTE:
        return False
    named = _names_in(context.link.command)
    # A diagnostic's path may be on the line below it.
    below = context.text.partition(line + "\n")[2][:_MAX_NAME].partition("\n")[0] if line else ""
    names_it = any(word in line or f"--> {word}:" in below for word in named)
    if summaries and not (names_it or _quotes_pattern(line, named)):
        return False
    is_whole = context.status or context.gave_up or context.text.count("\n") < _FEW_LINES
    certain = names_it or (context.alone and is_whole) or not line or summaries
    run.outcome, run.summary = Outcome.NOT_STARTED if certain else Outcome.UNKNOWN, line
    run.tallies, run.passed, run.failed, run.skipped = (), None, None, None
    return True


def _names_in(command: Command) -> list[str]:
    return [*command.wrappers, command.program, *filter(None, command.operands)]


def _quotes_pattern(line: str, named: list[str]) -> bool:
    """Go's errors quote its `./pkg/...` patterns in another form."""
    return any(w[2:-4] in line for w in named if w.startswith("./") and len(w) > len("./..."))


def _first_line(text: str, phrases: tuple[str, ...]) -> str:
    phrase = next((phrase for phrase in phrases if phrase in text), "")
    return next(lines_with(text, phrase))[1].strip() if phrase else ""
