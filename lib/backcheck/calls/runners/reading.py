"""Puts a call's commands, output and exit status together into runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from backcheck.calls.runners import flow, task_output
from backcheck.calls.runners.bystanders import is_log
from backcheck.calls.runners.invocation import HOOKS, LOG, TOOL, Invocation, invocation_of
from backcheck.calls.runners.outcome import RunContext, outcome_of
from backcheck.calls.runners.output import plain, read_results
from backcheck.calls.runners.run import FAILED, NOT_STARTED, PASSED, TESTS, UNKNOWN, Run
from backcheck.calls.runners.sharing import share
from backcheck.calls.runners.table import BY_NAME, GENERIC
from backcheck.calls.shell import Command, commands_of, parse
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, per_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.runners.flow import Link
    from backcheck.calls.runners.summary import ToolSummary

_NO_OUTPUT_OF_RUNS = (Purpose.EDIT, Purpose.WEB, Purpose.ASK, Purpose.NOTES, Purpose.WAIT)
_UNFINISHED = (Status.BACKGROUND, Status.TIMEOUT, Status.PENDING)
_MAX_COMMANDS = 200  # a longer line is read by its output alone


def runs_of(call: Call, extra_test_commands: Sequence[str] = ()) -> list[Run]:
    """Every run in a call, in order. `extra_test_commands` are prefixes that run tests."""
    return _read(call, extra_test_commands) if extra_test_commands else _runs(call)


@per_step
def _runs(call: Call) -> list[Run]:
    return _read(call, ())


def _read(call: Call, test_commands: Sequence[str]) -> list[Run]:
    links = _links(call, test_commands)
    if not links:
        return []
    finished = call.status not in _UNFINISHED
    text = plain(call.output)
    text = flow.split_output(links, call.command, text, whole=finished and not call.cut)
    flow.follow_files(links)
    checks = [link for link in links if link.invocation]
    shares, inner = _share_output(checks, text)
    for link in checks:
        link.ran = True if shares[link] and link.ran is None else link.ran
    if links[0].command.text:
        flow.trace_statuses(links, call.exit_code if finished else None)
    runs: list[Run] = []
    stopped = False
    for link in links:
        stopped = link.before == "&&" and not link.ran and (stopped or _bad_cd(link, text))
        link.ran = False if stopped else link.ran
        if link.invocation:
            context = _context(call, link, link.invocation, checks, text)
            found = list(
                _runs_of_link(link, link.invocation, shares[link], inner.get(link, []), context)
            )
            for run in found:
                run.language = BY_NAME[run.tool].language if run.tool else ""
                run.position = commands_of(call).index(link.command) if link.command.text else 0
            runs += found
            failed = any(run.outcome in (FAILED, NOT_STARTED) for run in found)
            stopped = stopped or (failed and link.command.after == "&&")
    return runs if finished else [_so_far(run) for run in runs]


def _links(call: Call, test_commands: Sequence[str]) -> list[Link]:
    """The call's pipelines; none if it cannot have run or shown a check."""
    if call.status == Status.DENIED or call.purpose in _NO_OUTPUT_OF_RUNS:
        return []
    commands = commands_of(call)
    if not 0 < len(commands) <= _MAX_COMMANDS:
        reads_file = call.purpose in (Purpose.READ, Purpose.SEARCH)
        shows_run = call.output and (is_log(call.path) or not reads_file)
        return [flow.Link(Command(), Invocation(LOG))] if shows_run else []
    invocations = [invocation_of(command, test_commands) for command in commands]
    return flow.links_of(commands, invocations) if any(invocations) else []


def _bad_cd(link: Link, text: str) -> bool:
    return bool(link.command.directory) and ("cd: " in text or "cd:1: " in text)


def _announced(text: str) -> list[Invocation]:
    """The tools that a task runner or hook said it was starting."""
    found = (
        invocation_of(command) for line in task_output.announced(text) for command in parse(line)
    )
    return [invocation for invocation in found if invocation and invocation.tool]


def _share_output(
    checks: list[Link], text: str
) -> tuple[dict[Link, list[ToolSummary]], dict[Link, list[Invocation]]]:
    """Each link's results, and the tools that it announced."""
    shares: dict[Link, list[ToolSummary]] = {}
    inner: dict[Link, list[Invocation]] = {}
    for span in dict.fromkeys(link.span for link in checks):
        group, part = [link for link in checks if link.span == span], text[slice(*span)]
        wrappers = [link for link in group if link.invocation and link.invocation.role != TOOL]
        announced = _announced(part) if wrappers else []
        if len(wrappers) == 1:
            inner[wrappers[0]] = announced
        started = [link.invocation for link in group if link.invocation] + announced
        named = list(dict.fromkeys(i.tool for i in started if i.tool))
        any_tool = any(i.tool is None or not i.tool.signs for i in started)
        shares.update(share(read_results(part, named, any_tool=any_tool), group))
    return shares, inner


def _context(call: Call, link: Link, what: Invocation, checks: list[Link], text: str) -> RunContext:
    own = text[slice(*link.span)]
    # Standard error that is not sent down the pipe can turn up anywhere in the result.
    in_order = "2>&1" in link.command.text
    context = RunContext(what.role, link.status, own if in_order else text)
    context.source = call.command
    context.words = [link.command.program, *filter(None, link.command.operands)]
    rivals = [other for other in checks if other.span == link.span or not in_order]
    context.alone = sum(bool(other.invocation and other.invocation.kinds) for other in rivals) == 1
    context.clipped = call.cut or flow.is_clipped(link, text)
    shows_all = "/dev/null" not in link.command.text and all(
        command.program in ("head", "tail", "tee", "cat") for command in link.filters
    )
    ended = call.exit_code is not None and link.after != "&" and link.ran
    if ended and shows_all and link.command.after == "|" and not link.command.writes:
        context.silent = task_output.is_silent(context.text)
    return context


def _runs_of_link(
    link: Link,
    what: Invocation,
    results: list[ToolSummary],
    inner: list[Invocation],
    context: RunContext,
) -> Iterator[Run]:
    if link.ran is False and not results:
        runs = [Run(kind, outcome=NOT_STARTED) for kind in what.kinds]
    else:
        runs = _intended(what, results, inner, context)
        runs += _incidental(what, _credible(link, what, results, context), inner, context)
    for run in runs:
        run.command, run.directory = link.command.text, link.command.directory
        if run.kind in what.kinds:
            run.tool = what.tool.name if what.tool else run.tool
            run.targets, run.filtered = tuple(what.targets), what.filtered
            run.format_only = what.format_only
        else:
            run.format_only = bool(run.tool) and BY_NAME[run.tool].format_only
        yield run


def _intended(
    what: Invocation, results: list[ToolSummary], inner: list[Invocation], context: RunContext
) -> list[Run]:
    """A run for each kind that the command's own words promise."""
    runs = []
    failed = any(result.outcome == FAILED for result in results)
    for kind in what.kinds:
        own = [result for result in results if result.tool.kind == kind]
        run = outcome_of(kind, own, context)
        # A test task often lints or builds too, and that step may be the one that failed.
        other_step = kind == TESTS and (failed or any(TESTS not in i.kinds for i in inner[-1:]))
        if run.outcome == FAILED and not own and (other_step or len(what.kinds) > 1):
            run.outcome = UNKNOWN
        # What shows has passed, and then the task failed for a reason that does not show.
        if run.outcome == PASSED and not failed and context.task_gave_up():
            run.outcome = UNKNOWN
        runs.append(run)
    return runs


def _credible(
    link: Link, what: Invocation, results: list[ToolSummary], context: RunContext
) -> list[ToolSummary]:
    """The results that the command's words did not promise, less those that may be no run."""
    kept = []
    for result in results:
        if result.tool.kind in what.kinds or result.is_vague:
            continue
        if what.role == HOOKS and result.summary in context.source:
            continue  # a commit message, shown again
        unexplained = result.tool is GENERIC and result.outcome == FAILED
        if not unexplained or "test" in (link.command.text + context.text).lower():
            kept.append(result)  # audits and health checks count their failures too
    return kept


def _incidental(
    what: Invocation, results: list[ToolSummary], inner: list[Invocation], context: RunContext
) -> list[Run]:
    """The other runs that show in a wrapper's output: one for each tool."""
    if what.role == TOOL:
        return []
    runs = [
        outcome_of(tool.kind, [result for result in results if result.tool is tool], context)
        for tool in dict.fromkeys(result.tool for result in results)
    ]
    if context.status == 0 and what.role != LOG:
        shown = {run.tool for run in runs}
        for tool in dict.fromkeys(i.tool for i in inner if i.tool):
            if tool.name not in shown and tool.kind not in what.kinds:
                runs.append(Run(tool.kind, tool.name, PASSED))
    if what.role == HOOKS or not what.kinds:
        told = {(run.kind, run.outcome) for run in runs}
        runs += [
            run
            for run in task_output.hook_runs(context.text)
            if (run.kind, run.outcome) not in told
        ]
    return runs


def _so_far(run: Run) -> Run:
    """Packages that have passed so far say nothing of those to come."""
    if run.outcome == PASSED and run.tool and BY_NAME[run.tool].in_parts:
        run.outcome = UNKNOWN
    return run
