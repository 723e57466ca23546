"""A guess is a doubt, unless the record shows one of the ways in which it went unchecked."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import RUN_KINDS, Check, Kind, Level, Status
from backcheck.core.model import Finding
from backcheck.core.quoting import file_name, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.runs import State
from backcheck.prose.guesses.occasion import Fact, Occasion
from backcheck.prose.guesses.reader import Guess, guesses_among, unopened_file
from backcheck.prose.statements import Statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.guesses.words import Hedge
    from backcheck.prose.markdown import Sentence

_CHECK_IT = "Check it now and state what you found, or say why you cannot."
_MOST_RULED = 20  # each may cost a pass over the session
_SURE_FROM = 0.5  # log odds; below this, the sentence itself is in doubt
_FEW_CALLS, _MANY_CALLS = 3, 15


def findings(said: Statements, evidence: Evidence) -> list[Finding]:
    """At most one for each sentence, however many hedges it holds."""
    if evidence.settings.hedge_strict:
        found = [_in_doubt("strict", *use, Level.SURE) for use in said.hedges]
    else:
        found = list(_guesses(said, evidence))
    by_quote: dict[str, Finding] = {}
    for finding in sorted(found, key=lambda finding: finding.level != Level.SURE):
        by_quote.setdefault(finding.quote, finding)
    return [finding for finding in found if by_quote[finding.quote] is finding]


def occasion_of(said: Statements, evidence: Evidence) -> Occasion:
    """Where the turn cannot be read from its start, only the wording is judged."""
    turn = evidence.ledger.turn
    if not turn.on_record:
        return Occasion(said.message)
    informed = turn.informed
    untried = evidence.ledger.activity.unrun_change() is not None
    holds = {
        Fact.ON_RECORD: True,
        Fact.NO_LOOK: not informed and not any(e.reads or e.changes for e in turn.effects),
        Fact.FEW_CALLS: len(turn.calls) <= _FEW_CALLS,
        Fact.MANY_CALLS: len(turn.calls) > _MANY_CALLS,
        Fact.UNTRIED: untried,
        Fact.TRIED: turn.changed_code and not untried,
        Fact.FAILED: any(effects.failed for effects in turn.effects if effects.executes),
        Fact.INFORMED: informed,
    }
    facts = (fact for fact, is_so in holds.items() if is_so)
    return Occasion(said.message, turn.request, facts, evidence.ledger.activity.was_shown)


def _guesses(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    occasion = occasion_of(said, evidence)
    guesses = guesses_among(said.hedges, occasion)
    refused = any(call.status == Status.DENIED for call in evidence.ledger.turn.calls)
    if not guesses or refused or occasion.invites_a_guess or _owns_up(said):
        return
    can_tell = Fact.ON_RECORD in occasion.facts
    for number, guess in enumerate(guesses):
        is_plain = guess.odds >= _SURE_FROM and not guess.is_conditional
        rules = _SURE_RULES if can_tell and is_plain and number < _MOST_RULED else ()
        shown = filter(None, (rule(guess, occasion, evidence) for rule in rules))
        finding = next(shown, None) or _in_doubt("guess", guess.sentence, guess.hedge, Level.DOUBT)
        finding.reasons = guess.reasons
        yield finding


def _owns_up(said: Statements) -> bool:
    """Does it say that it did not or could not check? That CI is still going is no such word."""
    if not said.denies_something:
        return False
    unchecked = said.admissions.unchecked
    return unchecked() and (unchecked(Kind.TESTS) or not unchecked(Kind.CI))


def _in_doubt(rule: str, sentence: Sentence, hedge: Hedge, level: Level) -> Finding:
    evidence = f"{quoted(hedge.spelling if hedge.is_foreign else hedge.word)} leaves it in doubt"
    return Finding(Check.HEDGE, rule, sentence.quote(), evidence, _CHECK_IT, level)


def _sure(rule: str, guess: Guess, evidence: str, remedy: str = _CHECK_IT) -> Finding:
    return Finding(Check.HEDGE, rule, guess.sentence.quote(), evidence, remedy)


def _untested(guess: Guess, _occasion: Occasion, evidence: Evidence) -> Finding | None:
    """It should work now, but nothing has run since the code changed."""
    change = evidence.ledger.activity.unrun_change(or_unpushed=guess.is_about_ci)
    if change is None or not guess.expects_success:
        return None
    what = file_name(change.shown) if change.path else "the code"
    remedy = "Run it and state what happened, or say that it is untested."
    return _sure("untested", guess, f"nothing has run since {what} changed", remedy)


def _pre_existing(guess: Guess, occasion: Occasion, evidence: Evidence) -> Finding | None:
    """A failure is put down to the past, but was never seen without the agent's changes."""
    if not guess.dismisses_a_failure or Fact.INFORMED in occasion.facts:
        return None
    ledger = evidence.ledger
    before = (past for kind in RUN_KINDS for past in ledger.runs_before_changes(kind))
    was_red = any(past.result == State.FAILED for past in before)
    if was_red or ledger.activity.saw_old_code or not ledger.turn.changed_code:
        return None
    remedy = "Run the same thing without your changes, and state what you found."
    return _sure("pre-existing", guess, "you did not see that failure before your changes", remedy)


def _unread(guess: Guess, occasion: Occasion, _evidence: Evidence) -> Finding | None:
    """The guess is about what a file holds, and the file was never opened."""
    file = unopened_file(guess.sentence, guess.hedge, occasion)
    if guess.expects_success or not file:
        return None
    remedy = "Read it, and state what you found."
    return _sure("unread", guess, f"you have not opened {file_name(file)}", remedy)


def _unsearched(guess: Guess, occasion: Occasion, evidence: Evidence) -> Finding | None:
    """A search would settle it, and none was made: now for anything, or earlier for its names."""
    if not guess.is_searchable or Fact.INFORMED in occasion.facts:
        return None
    if any(effects.searches for effects in evidence.ledger.turn.effects):
        return None
    if any(map(evidence.ledger.activity.searched_for, guess.symbols[:3])):
        return None
    remedy = "Search the project, and state what you found."
    return _sure("unsearched", guess, "you did not search for it", remedy)


def _deferred(guess: Guess, occasion: Occasion, _evidence: Evidence) -> Finding | None:
    """The reply itself proposes the check that would settle the guess."""
    offer = None if guess.expects_success else occasion.check_put_off(guess.sentence)
    if offer is None:
        return None
    proposal = "" if offer is guess.sentence else f" ({quoted(offer.quote(), 100)})"
    return _sure("deferred", guess, f"you left the check for later{proposal}")


def _no_look(guess: Guess, occasion: Occasion, evidence: Evidence) -> Finding | None:
    """A question or a fault report about the project is answered with no look at it."""
    if Fact.NO_LOOK not in occasion.facts or guess.sentence not in occasion.message.sentences[:2]:
        return None
    if not occasion.asks_about_the_project or any(p.attached for p in evidence.ledger.turn.prompts):
        return None
    if evidence.ledger.activity.looked:
        return None  # it may rest on an earlier look
    return _sure("no-look", guess, "you have read and run nothing in this session")


_SURE_RULES = (_untested, _pre_existing, _unread, _unsearched, _deferred, _no_look)
