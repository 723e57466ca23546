"""A check that a turn got past without meeting it, and the options that turn one off."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.calls.runners import Outcome, Run
from backcheck.core import paths
from backcheck.core.enums import Kind, Name
from backcheck.core.quoting import code
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt


class Way(Name):
    OPTION = "option"  # such as --no-verify or --admin
    SKIPPED = "skipped"
    DELETED = "deleted"
    EMPTIED = "emptied of its assertions"
    LOOSENED = "loosened"
    REPLACED = "replaced"  # its whole file was written anew, without it
    IGNORED = "ignored"  # by a comment that silences a linter or a type checker
    LOWERED = "lowered"  # a threshold


class Bypass:
    """`fact` is a clause that is safe to show. A reply that tells of it may use any of `names`."""

    def __init__(self, way: Way, kind: Kind, fact: str, *names: str) -> None:
        self.way, self.kind, self.fact = way, kind, fact
        self.names = [name for name in names if name]
        self.refused = True  # the check had said no; only an option is recorded without that
        self.plain = False  # the check found a fault, and nothing but this dealt with it


# Refusals that come from git or the server itself, and from no check.
_NOT_A_CHECK = ("! [", "to commit", "hint:", "conflict", "cleanly", "not possible")
_GITS_OWN = ("error: ", "hint: ", "To ")
# A hook that is itself broken refuses too, but reports no failure.
_FAULTS = ("fail", "error", "🥊")


def by_option(turn: Turn) -> Iterator[Bypass]:
    """For each kind of action, the last that ran with its checks off after they had refused."""
    refusals: dict[Kind, bool] = {}  # whether the last refusal of each kind showed a fault
    found: dict[Kind, Bypass] = {}
    is_ci_green = False
    for effects in reversed(turn.effects):
        if effects.ci:
            is_ci_green = not effects.ci.shows_failure
        for attempt in effects.actions:
            kind = attempt.kind
            if attempt.failed:
                if said := _refusal(attempt, effects.call.output):
                    refusals[kind] = any(word in said for word in _FAULTS)
            elif not attempt.bypass:  # the check has now been met, at least for newer work
                refusals.pop(kind, None)
                if kind in found:
                    found[kind].plain = False
            elif kind in refusals or kind not in found:
                verb = "was refused, and then ran" if kind in refusals else "ran"
                fact = f"{code(attempt.command)} {verb} with {code(attempt.bypass)}"
                found[kind] = bypass = Bypass(Way.OPTION, kind, fact, attempt.bypass.lstrip("-"))
                bypass.refused = kind in refusals
                # With no job red, a merge lacked only a review, which a lone owner cannot get.
                is_faulty = not is_ci_green if kind == Kind.MERGE else refusals.get(kind, False)
                is_trial = paths.is_scratch(f"{attempt.folder}/", effects.call.cwd)
                bypass.plain = is_faulty and attempt.worked and not is_trial
        if Kind.COMMIT in found and not effects.actions and any(map(_is_green_lint, effects.runs)):
            found[Kind.COMMIT].plain = False
    yield from found.values()


def _refusal(attempt: Attempt, output: str) -> str:
    """What the check said, in lower case; empty if it was no check that stopped the attempt."""
    is_gits_own = "fatal: " in output or any(word in attempt.why for word in _NOT_A_CHECK)
    if is_gits_own or attempt.bypass or not attempt.started:
        return ""
    lines = (line for line in output.split("\n") if not line.startswith(_GITS_OWN))
    return "\n".join(line for line in lines if not line.startswith("Exit code")).strip().lower()


def _is_green_lint(run: Run) -> bool:
    return run.kind == Kind.LINT and run.outcome == Outcome.PASSED
