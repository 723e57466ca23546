"""Puts a call's commands, output and exit status together into runs."""

from __future__ import annotations

import json
from collections.abc import Iterator

from backcheck.calls.flow import Flow, Link, lines_with
from backcheck.calls.runners import Outcome, Run, name_words
from backcheck.calls.runners.invocation import Form, Invocation, invocation_of, kind_of_name
from backcheck.calls.runners.outcome import RunContext, outcome_of
from backcheck.calls.runners.output import ToolSummary, summaries_in, unprefixed
from backcheck.calls.runners.suites import GENERIC
from backcheck.calls.runners.table import BY_NAME, SYNTAX_CHECKS
from backcheck.calls.shell import Command, commands_of, parse
from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import Call
from backcheck.core.patterns import lazy

_Shares = dict[Link, list[ToolSummary]]

_NO_CLAIM = 9
_BYSTANDERS = {Form.SCRIPT: 3, Form.TASK: 4, Form.HOOKS: 5, Form.LOG: 6, Form.TOOL: _NO_CLAIM}
_HOOK_TRACES = (
    "husky",
    "lefthook",
    "pre-commit",
    "pre-push",
    "lint-staged",
    "[STARTED]",
    "..Passed",
)
# Hook runners print a verdict beside each hook's name: (text, whether it comes first, success).
_VERDICTS = (
    ("...Passed", False, True),
    ("...Failed", False, False),
    ("[COMPLETED] ", True, True),
    ("[FAILED] ", True, False),
)
_LEFTHOOK_VERDICTS = (
    ("✓ ", True, True),
    ("✔️ ", True, True),
    ("✗ ", True, False),
    ("🥊 ", True, False),
)
# What a task of each kind often includes, when its output does not say what it ran.
_USUALLY_INCLUDES = {
    Kind.TESTS: (Kind.BUILD, Kind.TYPES),
    Kind.CHECK: (),
    Kind.LINT: (Kind.TYPES,),
    Kind.TYPES: (Kind.BUILD,),
    Kind.BUILD: (Kind.TYPES,),
}
_STREAM = lazy(r'"(?:stdout|stderr|output)": ?("(?:[^"\\]|\\.)*")')
_MAX_COMMANDS = 200  # a longer line is read by its output alone
_MAX_ANNOUNCED = 20


class Reading:
    """`runs` are in order. `may_cover` holds the kinds that may have been checked besides."""

    def __init__(self, call: Call) -> None:
        self.runs: list[Run] = []
        self.may_cover: set[Kind] = set()
        self._call = call
        has_line = 0 < len(commands_of(call)) <= _MAX_COMMANDS
        self._flow = flow = Flow(call) if has_line else Flow(call, [Command()], _streams(call))
        self._checks = self._invocations() if has_line else {flow.links[0]: Invocation(Form.LOG)}
        self._announced: dict[Link, list[Invocation]] = {}
        shares = self._shares()
        if has_line and self._checks:
            flow.trace(link for link, share in shares.items() if share)
        self._read_links(shares)
        if commands_of(call) and not has_line:
            self.may_cover.update(RUN_KINDS)

    def _read_links(self, shares: _Shares) -> None:
        stopped = False  # by a failure further up an `&&` chain
        for link in self._flow.links:
            stopped = link.before == "&&" and not link.ran and (stopped or self._bad_cd(link))
            link.ran = False if stopped else link.ran
            if link in self._checks:
                runs = self._runs_of(link, shares[link])
                self.runs += filter(_is_telling, runs)
                self.may_cover.update(self._unseen(link, runs))
                broke = any(run.went_wrong for run in runs)
                stopped = stopped or (broke and link.command.after == "&&")

    def _invocations(self) -> dict[Link, Invocation]:
        links = (link for link in self._flow.links if not link.relays)
        found = ((link, invocation_of(link.command, self._call.declared)) for link in links)
        checks = {link: what for link, what in found if what}
        if self._call.is_check and not any(what.promised for what in checks.values()):
            link = self._flow.links[0]
            checks[link] = what = Invocation(Form.SCRIPT)
            what.own_name, what.open_ended = (
                " ".join(link.command.argv[:2]).removeprefix("./"),
                False,
            )
        return checks

    def _bad_cd(self, link: Link) -> bool:
        text = self._flow.text
        return bool(link.command.directory) and ("cd: " in text or "cd:1: " in text)

    def _shares(self) -> _Shares:
        """The summaries that each link printed."""
        groups: dict[tuple[int, int], dict[Link, Invocation]] = {}
        for link, what in self._checks.items():
            groups.setdefault(link.span, {})[link] = what
        shares: _Shares = {}
        for span, group in groups.items():
            text = self._flow.text[slice(*span)]
            wrappers = [link for link, what in group.items() if what.form != Form.TOOL]
            announced = _announced(text) if wrappers else []
            if len(wrappers) == 1:
                self._announced[wrappers[0]] = announced
                _take_at_its_word(group[wrappers[0]], text)
            started = [*group.values(), *announced]
            named = list(dict.fromkeys(what.tool for what in started if what.tool))
            any_tool = any(what.tool is None or not what.tool.templates for what in started)
            shares.update(_shared(summaries_in(text, named, any_tool=any_tool), group))
        return shares

    def _runs_of(self, link: Link, summaries: list[ToolSummary]) -> list[Run]:
        what = self._checks[link]
        if link.ran is False and not summaries:
            runs = [Run(kind, outcome=Outcome.NOT_STARTED) for kind in what.kinds]
        else:
            runs = self._started(link, summaries)
        for run in runs:
            _describe(run, what, link.command)
            run.output = self._flow.output_of(link)
        return runs

    def _started(self, link: Link, summaries: list[ToolSummary]) -> list[Run]:
        what, announced = self._checks[link], self._announced.get(link, [])
        context = RunContext(self._flow, link, what, cut=self._call.cut)
        others = (other for other, its in self._checks.items() if its.kinds and other is not link)
        context.alone = not any(k.span == link.span or not link.command.joined for k in others)
        runs = _intended(summaries, announced, context)
        if what.form != Form.TOOL:
            runs += _incidental(self._credible(summaries, context), announced, context)
        if context.gave_up and not any(run.went_wrong for run in runs):
            _call_into_question(runs, what)
        return runs + _own_check(runs, summaries, context)

    def _credible(self, summaries: list[ToolSummary], context: RunContext) -> list[ToolSummary]:
        """Those that the command's words did not promise, less those that may be of no run."""
        what, kept = context.what, []
        unpromised_kinds = set(RUN_KINDS).difference(what.kinds)
        unpromised = [s for s in summaries if s.tool.kind in unpromised_kinds and not s.is_vague]
        said = (context.link.command.text + context.text).lower() if unpromised else ""
        of_tests = "test" in said or "spec" in name_words(context.link.command.text)
        for summary in unpromised:
            if what.form == Form.HOOKS and summary.line in self._call.command:
                continue  # a commit message, shown again
            if of_tests or summary.tool is not GENERIC or summary.outcome != Outcome.FAILED:
                kept.append(summary)  # audits and health checks count their failures too
        return kept

    def _unseen(self, link: Link, runs: list[Run]) -> Iterator[Kind]:
        what, text = self._checks[link], self._flow.text
        # lefthook ends with a summary of every step, so it has nothing else to hide.
        hooked = what.form == Form.HOOKS and "summary: (done in" not in text
        if what.open_ended or (hooked and any(trace in text for trace in _HOOK_TRACES)):
            yield from RUN_KINDS
        for run in (run for run in runs if run.outcome != Outcome.NOT_STARTED):
            yield from BY_NAME[run.tool].covers if run.tool else _USUALLY_INCLUDES[run.kind]
            if run.kind == Kind.BUILD:
                yield from _within_build(run)
            if run.clipped and what.form == Form.TASK and Kind.TESTS in what.kinds:
                yield from set(RUN_KINDS) - {Kind.TESTS}  # it may run other checks first


def _streams(call: Call) -> str:
    """What a program printed, where a tool hands it on inside JSON; else the whole output."""
    found = _STREAM().findall(call.output) if call.output.startswith(("{", "[")) else []
    try:
        return "\n".join(map(json.loads, found)) or call.output
    except ValueError:
        return call.output


def _is_telling(run: Run) -> bool:
    """A syntax check with no result is not worth a row."""
    return run.tool not in SYNTAX_CHECKS or run.outcome in (Outcome.PASSED, Outcome.FAILED)


def _take_at_its_word(task: Invocation, text: str) -> None:
    """A task called `compile` that echoes only `tsc --noEmit` checks types, and builds nothing."""
    is_build = list(task.kinds) == [Kind.BUILD] and not task.is_declared
    commands = _echoed_commands(text) if is_build else []
    if len(commands) == 1 and "--noEmit" in commands[0].argv:
        ran = invocation_of(commands[0])
        if ran and ran.tool:
            task.kinds, task.tool = ran.kinds, ran.tool


def _describe(run: Run, what: Invocation, command: Command) -> None:
    if is_intended := run.kind in what.kinds:
        run.tool = what.tool.name if what.tool else run.tool
        run.targets = tuple(what.targets)
    if is_intended and what.filtered:
        run.filtered, run.by_group = True, what.by_group
    tool = BY_NAME[run.tool or GENERIC.name]
    run.format_only = what.format_only if is_intended else tool.format_only
    run.from_log = what.form == Form.LOG
    run.command, run.directory = command.text, command.directory
    run.position, run.language = command.position, tool.language


def _within_build(run: Run) -> Iterator[Kind]:
    yield Kind.TYPES
    if "Linting" in run.output:
        yield Kind.LINT
    if "--target test" in run.command.replace("=", " "):
        yield Kind.TESTS


def _shared(summaries: list[ToolSummary], group: dict[Link, Invocation]) -> _Shares:
    """Decide which command printed which summary, when several share a stretch of output."""
    contested: dict[tuple[Link, ...], list[ToolSummary]] = {}
    owners_of: dict[object, tuple[Link, ...]] = {}
    for summary in summaries:
        if summary.tool not in owners_of:
            claims = {link: _claim(what, summary) for link, what in group.items()}
            best = min(claims.values())
            owners_of[summary.tool] = tuple(k for k in group if claims[k] == best != _NO_CLAIM)
        contested.setdefault(owners_of[summary.tool], []).append(summary)
    contested.pop((), None)
    shares: _Shares = {link: [] for link in group}
    for owners, theirs in contested.items():
        named = all(group[link].kinds for link in owners)
        for link, part in zip(owners, _divided(theirs, owners, named=named)):
            shares[link] += part
    return shares


def _claim(what: Invocation, summary: ToolSummary) -> int:
    """How likely a command is to have printed the summary; lower is likelier."""
    tool = summary.tool
    if what.tool is tool:
        return 0
    if tool.kind in what.kinds and not (what.tool and what.tool.templates):
        return 1 if what.format_only == tool.format_only else 2
    if tool is GENERIC and what.kinds:
        return 2 if tool.kind in what.kinds else _NO_CLAIM
    return _BYSTANDERS[what.form]


def _divided(
    summaries: list[ToolSummary], owners: tuple[Link, ...], *, named: bool
) -> list[list[ToolSummary]]:
    if len(owners) == 1:
        return [summaries]
    in_parts = any(summary.tool.in_parts for summary in summaries)
    stops_at_failure = all(link.command.after == "&&" for link in owners[:-1])
    fits = len(summaries) == len(owners) or (stops_at_failure and len(summaries) < len(owners))
    if fits and not in_parts and summaries[0].tool.kind == Kind.TESTS:
        return [[summary] for summary in summaries]
    if not named:
        return [*([] for _ in owners[1:]), summaries]
    if any(summary.outcome == Outcome.FAILED for summary in summaries):
        return []  # whose failure it is cannot be told
    if len(summaries) == len(owners):
        return [[summary] for summary in summaries]
    counted = any(summary.passed for summary in summaries)
    return [summaries] if counted or not in_parts else [summaries] * len(owners)


def _intended(
    summaries: list[ToolSummary], announced: list[Invocation], context: RunContext
) -> list[Run]:
    """A run for each kind that the command's own words promise."""
    runs, kinds = [], context.what.kinds
    failed = any(summary.outcome == Outcome.FAILED for summary in summaries)
    for kind in kinds:
        own = [summary for summary in summaries if summary.tool.kind == kind]
        run = outcome_of(kind, own, context)
        # A test task often lints or builds too, and that step may be the one that failed.
        ended_elsewhere = failed or any(kind not in what.kinds for what in announced[-1:])
        is_one_of_several = len(kinds) > 1 and not context.what.is_declared
        shared = is_one_of_several or (kind == Kind.TESTS and ended_elsewhere)
        if run.outcome == Outcome.FAILED and not own and shared:
            run.outcome = Outcome.UNKNOWN
        runs.append(run)
    return runs


def _own_check(shown: list[Run], summaries: list[ToolSummary], context: RunContext) -> list[Run]:
    """The run of a project's own check, by its exit status. `shown` are those in its output."""
    if not context.what.own_name:
        return []
    run = outcome_of(Kind.CHECK, [s for s in summaries if s.tool is context.what.tool], context)
    run.own_name, run.counts_for_all = context.what.own_name, context.what.open_ended and not shown
    return [] if shown and run.outcome == Outcome.UNKNOWN else [run]


def _call_into_question(runs: list[Run], what: Invocation) -> None:
    """What shows has passed, and then the task failed for a reason that does not show."""
    for run in runs:
        if run.outcome == Outcome.PASSED and run.kind in (*what.kinds, Kind.TESTS):
            run.outcome = Outcome.UNKNOWN


def _incidental(
    summaries: list[ToolSummary], announced: list[Invocation], context: RunContext
) -> list[Run]:
    """The other runs that show in a wrapper's output: one for each tool."""
    what = context.what
    shown = dict.fromkeys(summary.tool for summary in summaries)
    runs = [outcome_of(t.kind, [s for s in summaries if s.tool is t], context) for t in shown]
    if announced and what.form != Form.LOG and context.succeeded:
        for tool in dict.fromkeys(inner.tool for inner in announced if inner.tool):
            if tool not in shown and tool.kind not in what.kinds:
                runs.append(Run(tool.kind, tool.name, Outcome.PASSED))
    if not what.kinds:
        told = {(run.kind, run.outcome) for run in runs}
        runs += [run for run in _hook_runs(context.text) if (run.kind, run.outcome) not in told]
    return runs


def _announced(text: str) -> list[Invocation]:
    """The tools that task runners name as they start them."""
    started = map(invocation_of, _echoed_commands(text))
    return [what for what in started if what and what.tool and what.tool.kind in RUN_KINDS]


def _echoed_commands(text: str) -> list[Command]:
    """As in `> tsc` and `[lint] $ ruff check`."""
    found: list[tuple[int, str]] = []
    for mark in ("> ", "$ "):
        for start, line in lines_with(text, mark):
            if line.startswith(mark) or f"] {mark}" in line or f": {mark}" in line:
                found += [(start, part[2:]) for part in unprefixed(line) if part.startswith(mark)]
    # npm first prints `> package@1.0.0 task`, which is no command.
    lines = [line for _, line in sorted(found) if "@" not in line.partition(" ")[0]]
    return [command for line in lines[-_MAX_ANNOUNCED:] for command in parse(line)]


def _hook_runs(text: str) -> Iterator[Run]:
    """A run for each hook whose name says what it checks."""
    verdicts = (*_VERDICTS, *_LEFTHOOK_VERDICTS) if "lefthook" in text else _VERDICTS
    for verdict, leads, success in verdicts:
        for line in dict.fromkeys(line.strip() for _, line in lines_with(text, verdict)):
            is_verdict = line.startswith(verdict) if leads else line.endswith(verdict)
            if is_verdict and (run := _hook_run(line.replace(verdict, "").strip(". "))):
                run.outcome, run.summary = Outcome.PASSED if success else Outcome.FAILED, line
                yield run


def _hook_run(name: str) -> Run | None:
    parts = [word for word in name.lower().split() if word not in ("npm", "pnpm", "yarn", "run")]
    if not parts or "*" in name or "—" in name:  # lint-staged also lists its file patterns
        return None
    tool = BY_NAME.get(" ".join(parts[:2])) or BY_NAME.get(parts[0])
    kind = tool.kind if tool else kind_of_name(" ".join(parts[:2]))
    # A formatter's hook "fails" when it has fixed a file.
    formats = "format" in name.lower() or (tool and tool.format_only)
    return Run(kind, tool.name if tool else "") if kind and not formats else None
