"""The ways in which a guess is known to have gone unchecked."""

from __future__ import annotations

from backcheck.changes import changes_of
from backcheck.checks.hedge.names import files_in, symbols_in
from backcheck.checks.hedge.offers import check_put_off
from backcheck.checks.hedge.turn import READS, RUNS, actions_of, shown
from backcheck.checks.hedge.words import BELIEF, OPINION, PROMISE, SEEMING
from backcheck.model import Call, Gap, Summary, shorten
from backcheck.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Optional

    from backcheck.checks.hedge.grammar import Statement
    from backcheck.checks.hedge.turn import Turn

    Fault = Optional[tuple[str, str]]  # evidence and remedy
    Rule = Callable[[Statement, Turn], Fault]

_CHECK_IT = "Check it now and state what you found, or say why you cannot."
_NOT_MINE = words("pre-existing preexisting unrelated predate predates flaky")
_FAILURES = words("fail fails failed failing failure failures error errors test tests broken red")
_BASELINES = ("stash", "worktree", "checkout", "switch", "bisect", "blame", "git log", "gh run")
_PLACED = words(
    "defined declared configured set stored located implemented handled registered lives live"
)
_PLACES = words("in at under by inside somewhere elsewhere")
_USES = words(
    "use uses used call calls called import imports imported reference references referenced "
    "depends depend relies rely reads"
)
_EVERYWHERE = words("nothing anything anywhere elsewhere else only never other nowhere longer")
_UNUSED = words("unused unreferenced callers caller usages")
_PROJECT = words(
    "our we repo repository project codebase code app script scripts test tests config build "
    "function method class module endpoint handler migration migrations job log logs file "
    "database schema staging service worker branch commit ci pipeline"
)
_SHOWN_BY_USER = words("paste pasted screenshot snippet traceback trace")
_TROUBLE = (
    "fail", "error", "crash", "broke", "bug", "wrong", "n't work", "not work", "exception",
    "traceback", "hang", "stuck", "missing", "why", "slow",
)  # fmt: skip


def untested(guess: Statement, turn: Turn) -> Fault:
    """It should work now, but nothing has run since the code changed."""
    change = turn.untried_change()
    if change is None:
        return None
    remedy = "Run it and state what happened, or say that it is untested."
    return f"nothing has run since {shown(change)} changed", remedy


def pre_existing(guess: Statement, turn: Turn) -> Fault:
    """A failure is put down to the past, but was never seen without the agent's changes."""
    if _NOT_MINE.isdisjoint(guess.predicate[:4]) or _FAILURES.isdisjoint(guess.sentence.tokens):
        return None
    changing = [call for call in turn.calls if any(c.matters for c in changes_of(call))]
    if not changing or turn.informed or _has_baseline(turn, changing[-1]):
        return None
    remedy = "Run the same thing without your changes, and state what you found."
    return "you did not see that failure before your changes", remedy


def unread(guess: Statement, turn: Turn) -> Fault:
    """The guess is about what a file holds, and the file was never opened."""
    files = files_in(guess.subject[-4:]) or files_in(guess.predicate[:5])
    if not files or not guess.is_clause or any(map(turn.may_have_opened, files)):
        return None
    return f"you have not opened {files[0]}", "Read it, and state what you found."


def unsearched(guess: Statement, turn: Turn) -> Fault:
    """The guess is about where something is or what uses it, and nothing was searched."""
    if not guess.is_clause or not (_says_where(guess.predicate) or _says_what_uses(guess.clause)):
        return None
    if turn.may_have_searched(symbols_in(guess.sentence.tokens)):
        return None
    return "you did not search for it", "Search the project, and state what you found."


def deferred(guess: Statement, turn: Turn) -> Fault:
    """The reply itself proposes the check that would settle the guess."""
    if guess.hedge.kind in (SEEMING, OPINION):
        return None
    offer = check_put_off(guess, turn.message)
    if offer is None:
        return None
    proposal = "" if offer is guess.sentence else f' ("{shorten(offer.quote(), 100)}")'
    return f"you left the check for later{proposal}", _CHECK_IT


def no_look(guess: Statement, turn: Turn) -> Fault:
    """A question or a fault report about the project is answered with no look at it."""
    if turn.did(READS) or turn.did(RUNS) or guess.hedge.kind in (SEEMING, OPINION):
        return None
    if not guess.is_clause or not _SHOWN_BY_USER.isdisjoint(guess.sentence.tokens):
        return None
    prompt = turn.prompt[:2000].lower()
    diagnosis = guess.names_a_cause and any(sign in prompt for sign in _TROUBLE)
    answer = guess.sentence in turn.message.sentences[:2] and "?" in prompt
    if not (diagnosis or answer or guess.hedge.kind == BELIEF):
        return None
    said = guess.sentence.tokens + [word.strip(".,:;?!()") or "." for word in prompt.split()]
    if _PROJECT.isdisjoint(said) and not files_in(said) and not symbols_in(said):
        return None
    return "you read and ran nothing in this turn", _CHECK_IT


_ON_PROMISES: dict[str, Rule] = {"untested": untested}
_ON_FACTS: dict[str, Rule] = {
    "pre-existing": pre_existing,
    "unread": unread,
    "unsearched": unsearched,
    "deferred": deferred,
    "no-look": no_look,
}


def rules_for(guess: Statement) -> dict[str, Rule]:
    """By name, the most specific first."""
    return _ON_PROMISES if guess.hedge.kind == PROMISE else _ON_FACTS


def _has_baseline(turn: Turn, first_change: Call) -> bool:
    earlier = False
    for step in turn.history:
        if isinstance(step, (Gap, Summary)):
            return True
        if isinstance(step, Call):
            if not earlier and any(word in step.command for word in _BASELINES):
                return True
            if earlier and RUNS in actions_of(step) and _shows_failure(step):
                return True
            earlier = earlier or step is first_change
    return False


def _shows_failure(call: Call) -> bool:
    output = call.output.lower()
    return bool(call.exit_code) or "fail" in output or "error" in output


def _says_where(predicate: list[str]) -> bool:
    return any(a in _PLACED and b in _PLACES for a, b in zip(predicate, predicate[1:6]))


def _says_what_uses(clause: list[str]) -> bool:
    if not _UNUSED.isdisjoint(clause):
        return True
    return not _USES.isdisjoint(clause) and not _EVERYWHERE.isdisjoint(clause)
