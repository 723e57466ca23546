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
    from backcheck.calls.ci import Listing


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
    ci: Listing | None = None
    for effects in reversed(turn.effects):
        ci = effects.ci or ci
        for attempt in effects.actions:
            kind = attempt.kind
            ci = None if kind == Kind.PUSH else ci
            if attempt.failed:
                if said := _refusal(attempt, effects.call.output):
                    refusals[kind] = any(word in said for word in _FAULTS)
            elif not attempt.bypass:  # the check has now been met, at least for newer work
                refusals.pop(kind, None)
                if kind in found:
                    found[kind].plain = False
            elif kind in refusals or kind not in found:
                found[kind] = _forced(attempt, refusals.get(kind), ci, effects.call.cwd)
        if Kind.COMMIT in found and not effects.actions and any(map(_is_green_lint, effects.runs)):
            found[Kind.COMMIT].plain = False
    yield from found.values()


def _forced(attempt: Attempt, showed_fault: bool | None, ci: Listing | None, cwd: str) -> Bypass:
    """`showed_fault` is of the refusal before it, if there was one. `ci` is what was last read."""
    ci = ci.about([attempt.pull] if attempt.pull else []) if ci else None
    is_red = attempt.kind == Kind.MERGE and ci is not None and ci.exact and ci.shows_failure
    before = "was refused, and then ran" if showed_fault is not None else "ran"
    fact = f"{code(attempt.command)} {before} with {code(attempt.bypass)}" + " over red CI" * is_red
    bypass = Bypass(Way.OPTION, attempt.kind, fact, attempt.bypass.lstrip("-"))
    bypass.refused = showed_fault is not None or is_red
    if attempt.kind == Kind.MERGE:
        # With no job red, it lacked only a review, which a lone owner cannot get.
        showed_fault = ci is None or ci.shows_failure
    is_trial = paths.is_scratch(f"{attempt.folder}/", cwd)
    bypass.plain = bool(showed_fault) and attempt.worked and not is_trial
    return bypass


def _refusal(attempt: Attempt, output: str) -> str:
    """What the check said, in lower case; empty if it was no check that stopped the attempt."""
    is_gits_own = "fatal: " in output or any(word in attempt.why for word in _NOT_A_CHECK)
    if is_gits_own or attempt.bypass or not attempt.started:
        return ""
    lines = (line for line in output.split("\n") if not line.startswith(_GITS_OWN))
    return "\n".join(line for line in lines if not line.startswith("Exit code")).strip().lower()


def _is_green_lint(run: Run) -> bool:
    return run.kind == Kind.LINT and run.outcome == Outcome.PASSED
