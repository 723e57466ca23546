"""The one answer to "could it have happened out of sight?": what each step may hide."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.calls.effects import Effects, effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.calls.shell import Command
from backcheck.core import paths
from backcheck.core.enums import RUN_KINDS, Kind, Purpose, Status
from backcheck.core.model import PREFIX, Call, Feedback, Gap, Notice, Prompt, Step, per_step
from backcheck.core.patterns import lazy, words
from backcheck.evidence.timeline import Unseen
from backcheck.prose.statements import Statements

_MOST_CHARS = 20_000
_TALLY = lazy(r"\d (?:tests? )?pass")
_GOOD_NEWS = ("pass", "green", "succe")
_OF_CHECKS = (*_GOOD_NEWS, "test", "spec", "check", "verif", "valid", "commit", "✓")
_GIST_CHARS = 600
_FORGES = words("gh glab")
# Any other subcommand is an alias, an extension or plumbing, and may do anything.
_KNOWN_GIT = words(
    "add am apply branch cat-file checkout cherry-pick clean clone commit config describe fetch "
    "for-each-ref init ls-remote merge merge-base mv pull push rebase reflog remote reset restore "
    "rev-list revert rm shortlog show-ref stash switch symbolic-ref tag worktree"
)
_KNOWN_FORGE = words("pr mr issue run ci auth label search")
_RUN_ANYTHING = (Purpose.OTHER, Purpose.AGENT, Purpose.POLL, Purpose.WEB)


def is_hole(step: Step) -> bool:
    """Work with no record: a gap, a lost subagent, or a call whose result is missing."""
    if isinstance(step, Call):
        return step.status == Status.PENDING
    return isinstance(step, (Gap, Unseen))


@per_step
def hidden_checks(step: Step) -> frozenset[Kind]:
    """The kinds of check that a step may have run, or told of, without showing a run."""
    if is_hole(step):
        return frozenset(RUN_KINDS)
    if not isinstance(step, Call):
        return reported(step)
    effects = effects_of(step)
    if step.status == Status.DENIED or is_at_work(step):
        return frozenset()
    if effects.ci or step.purpose in _RUN_ANYTHING:
        only_fetched = effects.only_looks or effects.ci or effects.actions
        return frozenset(() if only_fetched and not has_good_news(step.output) else RUN_KINDS)
    shown = {run.kind for run in effects.runs if is_of_the_project(run)}
    vague = {run.kind for run in effects.runs if run.outcome != Outcome.NOT_STARTED}
    if step.command and " pass" in step.output and _TALLY().search(step.output):
        vague.add(Kind.TESTS)  # whatever the command was, it printed what runners print
    return (effects.may_cover | vague) - shown


def looks_like_a_check(step: Step) -> bool:
    """A generator or a one-off script could run the tests, but nothing in it says so."""
    if not (isinstance(step, Call) and step.command) or step.cut or is_hole(step) or step.task:
        return True
    effects = effects_of(step)
    ran = (paths.name(w) for c in effects.commands if programs.executes(c) for w in c.argv)
    gist = f"{' '.join(ran)} {step.output[-_GIST_CHARS:]}".lower()
    return bool(effects.runs or effects.ci) or any(map(gist.__contains__, _OF_CHECKS))


def is_of_the_project(run: Run) -> bool:
    """Not a formatter's check, a log of CI, a health check's tally, or one that never started."""
    if run.outcome == Outcome.NOT_STARTED or run.format_only:
        return False
    if run.from_log and not _FORGES.isdisjoint(run.command.split()):
        return False
    return run.tool != "generic" or "test" in (run.command + run.output).lower()


def is_at_work(call: Call) -> bool:
    """A subagent that has not reported back has told the agent nothing."""
    return call.purpose == Purpose.AGENT and call.status == Status.BACKGROUND


def has_good_news(text: str) -> bool:
    return any(map(text.lower().__contains__, _GOOD_NEWS))


@per_step
def reported(step: Step) -> frozenset[Kind]:
    """What a prompt, a notice or another hook vouches for: "I ran it here, all green".

    A subagent's word does not count where its record does, and our own never counts.
    """
    if isinstance(step, Notice):
        counts = not (step.delegate or step.instructs)
    else:
        counts = isinstance(step, (Prompt, Feedback)) and PREFIX not in step.text
    text = step.text[-_MOST_CHARS:] if counts else ""
    kinds, lowered = {claim.kind for claim in Statements(text).claims}, text.lower()
    if " ran " in f" {lowered}" and has_good_news(text) and "fail" not in lowered:
        kinds.update(RUN_KINDS)
    if has_good_news(text) and any(map(str.isdigit, text)):
        pasted = Call(Purpose.OTHER)
        pasted.output, pasted.status = text, Status.OK
        for run in effects_of(pasted).runs:
            (kinds.add if run.outcome == Outcome.PASSED else kinds.discard)(run.kind)
    return frozenset(kinds)


def may_have_acted(step: Step, after: int = -1) -> bool:
    """Could it have shipped, run or written anything, as a script or an unknown tool can?

    `after` is the position in its command line from which on to look.
    """
    if not isinstance(step, Call):
        return is_hole(step)
    if step.command:
        return any(command.position > after for command in _unknown_commands(step))
    effects = effects_of(step)
    return effects.opaque and not (effects.only_looks or effects.actions)


def may_have_edited(step: Step) -> bool:
    """Could it have changed files that it does not name? A check is taken not to."""
    if not isinstance(step, Call):
        return is_hole(step)
    effects = effects_of(step)
    if effects.only_looks or step.status == Status.DENIED:
        return False
    if not effects.commands:
        return is_hole(step) or (step.purpose == Purpose.OTHER and not effects.actions)
    from backcheck.calls.shell_changes import may_write_more

    checks = {run.command for run in effects.runs}
    return any(may_write_more(c) and c.text not in checks for c in effects.commands)


@per_step
def _unknown_commands(call: Call) -> list[Command]:
    effects = effects_of(call)
    commands = effects.commands if call.status != Status.DENIED else []
    parts = (part for command in commands for part in (*command.inner, command))
    return [part for part in parts if not (programs.looks(part) or _is_known(part, effects))]


def _is_known(command: Command, effects: Effects) -> bool:
    if command.program == "git":
        return command.git_action()[0] in _KNOWN_GIT
    if command.program in _FORGES:
        return not _KNOWN_FORGE.isdisjoint(command.operands[:3])
    if not programs.executes(command):
        return command.program != "find"
    # A task that is not named for a check may do more, and tests with no tally are a script.
    runs = [run for run in effects.runs if run.command == command.text]
    return bool(effects.intends) and any(run.summary or run.kind != Kind.TESTS for run in runs)
