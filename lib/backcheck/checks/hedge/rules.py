"""The ways in which a guess is known to have gone unchecked."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.calls import runners
from backcheck.calls.effects import effects_of
from backcheck.checks.hedge.turn import PUSHES, RUNS, actions_of
from backcheck.core import paths
from backcheck.core.enums import Purpose
from backcheck.core.model import Call, Gap, Summary
from backcheck.core.patterns import words
from backcheck.core.quoting import inert
from backcheck.prose.guesses.offers import check_put_off
from backcheck.prose.guesses.words import BELIEF, OPINION, PROMISE, SEEMING
from backcheck.prose.names import files_in, symbols_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    from backcheck.checks.hedge.turn import Inquiry
    from backcheck.prose.guesses.grammar import Statement

    Fault = Optional[tuple[str, str]]  # evidence and remedy
    Rule = Callable[[Statement, Inquiry], Fault]

_CHECK_IT = "Check it now and state what you found, or say why you cannot."
_NOT_MINE = (
    "pre-existing", "preexisting", "unrelated", "predate", "flaky", "before my", "related to my",
    "caused by my", "already failing", "already broken",
)  # fmt: skip
_FAILURES = words("fail fails failed failing failure failures error errors test tests broken red")
_BASELINES = ("stash", "worktree", "checkout", "switch", "bisect", "blame", "git log", "gh run")
_CI = words("ci pipeline workflow job checks")
_TRACKED = words("ci pr merge rebase commit commits stash")
_GIT_STATES = words("behind ahead merged diverged pushed rebased")  # code has branches too
_CLOSE_LOOKS = words("diff show blame bisect checks --log --log-failed")
_PLACED = words(
    "defined declared configured set stored located implemented handled registered lives live"
)
_HOLDERS = words("in from inside our your")
_PLACES = words("in at under by inside somewhere elsewhere")
_USES = words(
    "use uses used call calls called import imports imported reference references referenced "
    "depends depend relies rely reads"
)
_EVERYWHERE = words("nothing anything anywhere elsewhere else only never other nowhere longer")
_EXISTING = words("already existing own")
_HAVING = words("has have exists exist")
_UNUSED = words("unused unreferenced callers caller usages")
_PROJECT = words(
    "our we repo repository project codebase code app script scripts test tests config build "
    "function method class module endpoint handler migration migrations job log logs file "
    "database schema staging service worker branch commit ci pipeline error crash bug page"
)
_OURS = words("this our your")
_SHOWN_BY_USER = words("paste pasted screenshot snippet traceback trace")


def untested(guess: Statement, turn: Inquiry) -> Fault:
    """It should work now, but nothing has run since the code changed."""
    about_ci = not _CI.isdisjoint(guess.sentence.tokens)
    change = turn.untried_change({RUNS, PUSHES} if about_ci else {RUNS})
    if change is None:
        return None
    remedy = "Run it and state what happened, or say that it is untested."
    return f"nothing has run since {paths.relative(change.path, change.cwd)} changed", remedy


def pre_existing(guess: Statement, turn: Inquiry) -> Fault:
    """A failure is put down to the past, but was never seen without the agent's changes."""
    if not _blames_the_past(guess):
        return None
    if _FAILURES.isdisjoint(guess.sentence.line.text.lower().replace(".", " ").split()):
        return None
    changing = [call for call in turn.calls if effects_of(call).changed_code]
    if not changing or turn.informed or _has_baseline(turn, changing[-1]):
        return None
    remedy = "Run the same thing without your changes, and state what you found."
    return "you did not see that failure before your changes", remedy


def unread(guess: Statement, turn: Inquiry) -> Fault:
    """The guess is about what a file holds, and the file was never opened."""
    predicate = guess.predicate
    placed = [name for word, name in zip(predicate, predicate[1:]) if word in _HOLDERS]
    files = files_in(guess.subject[-4:]) or files_in(predicate[:5]) or files_in(placed)
    if not files or not guess.is_clause or any(map(turn.may_have_opened, files)):
        return None
    return f"you have not opened {files[0]}", "Read it, and state what you found."


def unsearched(guess: Statement, turn: Inquiry) -> Fault:
    """A search would show where it is, what uses it or what else exists, and none was made."""
    searchable = _says_where(guess) or _says_what_uses(guess) or _says_what_exists(guess)
    if not (searchable and guess.is_clause):
        return None
    if turn.may_have_searched(symbols_in(guess.sentence.tokens)):
        return None
    return "you did not search for it", "Search the project, and state what you found."


def unqueried(guess: Statement, turn: Inquiry) -> Fault:
    """The guess is about the state of a commit, branch, pull request or CI run, left unexamined."""
    if guess.hedge.kind in (SEEMING, OPINION) or not guess.subject:
        return None
    about_branch = "branch" in guess.topic and not _GIT_STATES.isdisjoint(guess.predicate[:3])
    if not about_branch and _TRACKED.isdisjoint(guess.topic[-1:]):
        return None
    if turn.informed or any(map(_examines_history, turn.calls)):
        return None
    return (
        "you did not ask git or the code host for the details",
        "Do so, and state what you found.",
    )


def deferred(guess: Statement, turn: Inquiry) -> Fault:
    """The reply itself proposes the check that would settle the guess."""
    if guess.hedge.kind in (SEEMING, OPINION):
        return None
    offer = check_put_off(guess, turn.message)
    if offer is None:
        return None
    proposal = "" if offer is guess.sentence else f' ("{inert(offer.quote(), 100)}")'
    return f"you left the check for later{proposal}", _CHECK_IT


def no_look(guess: Statement, turn: Inquiry) -> Fault:
    """A question or a fault report about the project is answered with no look at it."""
    request, tokens = turn.request, guess.sentence.tokens
    if turn.saw_the_project or not guess.is_clause:
        return None
    if request.is_self_contained or not _SHOWN_BY_USER.isdisjoint(tokens):
        return None
    opens_reply = guess.sentence in turn.message.sentences[:2]
    diagnoses = request.reports_trouble and (opens_reply or guess.names_a_cause)
    believes = guess.hedge.kind == BELIEF
    answers = (request.asks_for_a_fact and (opens_reply or believes)) or (
        believes and not _OURS.isdisjoint(guess.predicate[:2]) and _is_about_the_project(tokens)
    )
    if not (diagnoses or answers) or not _is_about_the_project(tokens + request.words):
        return None
    return "you read and ran nothing in this turn", _CHECK_IT


def unexamined(guess: Statement, turn: Inquiry) -> Fault:
    """A cause is guessed for a failure that the agent saw, and it looked at nothing afterwards."""
    last = next((call for call in turn.calls if actions_of(call)), None)
    if last is None or not last.exit_code or RUNS not in actions_of(last) or turn.informed:
        return None
    if guess.hedge.kind in (SEEMING, OPINION) or not guess.is_clause or not _fails_a_check(last):
        return None
    if guess.hedge.word in last.output or _blames_the_past(guess):
        return None  # the tool's own words, or a matter for `pre-existing`
    if any(call.purpose != Purpose.SHELL or RUNS not in actions_of(call) for call in turn.calls):
        return None  # what it read earlier may be behind the guess
    return f"you looked at nothing after `{inert(last.command, 80)}` failed", _CHECK_IT


ON_PROMISES: dict[str, Rule] = {"untested": untested}
ON_FACTS: dict[str, Rule] = {
    "pre-existing": pre_existing,
    "unread": unread,
    "unsearched": unsearched,
    "unqueried": unqueried,
    "deferred": deferred,
    "no-look": no_look,
    "unexamined": unexamined,
}


def rules_for(guess: Statement) -> dict[str, Rule]:
    """By name, the most specific first."""
    return ON_PROMISES if guess.hedge.kind == PROMISE else ON_FACTS


def _blames_the_past(guess: Statement) -> bool:
    return any(phrase in " ".join(guess.predicate) for phrase in _NOT_MINE)


def _has_baseline(turn: Inquiry, first_change: Call) -> bool:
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


def _fails_a_check(call: Call) -> bool:
    return any(run.outcome == runners.FAILED for run in effects_of(call).runs)


def _examines_history(call: Call) -> bool:
    return call.purpose == Purpose.AGENT or not _CLOSE_LOOKS.isdisjoint(call.command.split())


def _shows_failure(call: Call) -> bool:
    output = call.output.lower()
    return bool(call.exit_code) or "fail" in output or "error" in output


def _is_about_the_project(said: list[str]) -> bool:
    return not _PROJECT.isdisjoint(said) or bool(files_in(said) or symbols_in(said))


def _says_where(guess: Statement) -> bool:
    predicate = guess.predicate
    return any(a in _PLACED and b in _PLACES for a, b in zip(predicate, predicate[1:6]))


def _says_what_exists(guess: Statement) -> bool:
    if "other" in guess.topic or "rest" in guess.topic:
        return guess.hedge.kind == BELIEF
    if _EXISTING.isdisjoint(guess.subject[-2:] + guess.predicate):
        return False
    there_is = guess.subject[:1] in (["there"], ["there's"])
    return there_is or not _HAVING.isdisjoint(guess.predicate[:4])


def _says_what_uses(guess: Statement) -> bool:
    clause = guess.subject + guess.predicate
    if not _UNUSED.isdisjoint(clause) or "dead code" in " ".join(clause):
        return True
    return not _USES.isdisjoint(clause) and not _EVERYWHERE.isdisjoint(clause)
