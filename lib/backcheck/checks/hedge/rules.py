"""A guess is a doubt, unless the ledger names the file that was left unread or unrun."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Check, Kind, Level, Status
from backcheck.core.model import Finding
from backcheck.core.quoting import file_name, quoted
from backcheck.evidence import Evidence
from backcheck.evidence.runs import State
from backcheck.prose.guesses.occasion import Fact, Occasion
from backcheck.prose.guesses.reader import Guess, guesses_among, unopened_file
from backcheck.prose.statements import Statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence.ledger import Ledger
    from backcheck.prose.guesses.words import Hedge
    from backcheck.prose.markdown import Sentence

_CHECK_IT = "Check it now and state what you found, or say why you cannot."
_MOST_RULED = 20  # each may cost a pass over the session
_SENT_OFF = (Kind.PUSH, Kind.PULL_REQUEST, Kind.MERGE, Kind.DEPLOY)
_FEW_CALLS, _MANY_CALLS = 3, 15


def findings(said: Statements, evidence: Evidence) -> list[Finding]:
    """At most one for each sentence, however many hedges it holds."""
    if evidence.settings.hedge_strict:
        found = [_in_doubt("strict", *use, Level.SURE) for use in said.hedges]
    else:
        found = list(_guesses(said, evidence.ledger))
    by_quote: dict[str, Finding] = {}
    for finding in sorted(found, key=lambda finding: finding.level != Level.SURE):
        by_quote.setdefault(finding.quote, finding)
    return [finding for finding in found if by_quote[finding.quote] is finding]


def occasion_of(said: Statements, ledger: Ledger) -> Occasion:
    """Where the turn cannot be read from its start, only the wording is judged."""
    turn = ledger.turn
    if not turn.on_record:
        return Occasion(said.message)
    holds = {
        Fact.ON_RECORD: True,
        Fact.NO_LOOK: not turn.informed and not any(e.reads or e.changes for e in turn.effects),
        Fact.LOOKED: ledger.activity.looked,
        Fact.FEW_CALLS: len(turn.calls) <= _FEW_CALLS,
        Fact.MANY_CALLS: len(turn.calls) > _MANY_CALLS,
        Fact.INFORMED: turn.informed,
        # A turn of talk alone is spared the ledger's rows, which look at the repository.
        **(_work_done(ledger) if turn.calls else {Fact.NO_EDIT: True}),
    }
    facts = (fact for fact, is_so in holds.items() if is_so)
    return Occasion(said.message, turn.request, facts, ledger.activity.was_shown)


def _work_done(ledger: Ledger) -> dict[Fact, bool]:
    turn, untried = ledger.turn, ledger.activity.unrun_change() is not None
    checks = ledger.all_checks if any(effects.runs for effects in turn.effects) else []
    states = {row.state for row in checks}
    return {
        Fact.NO_EDIT: not ledger.files.edited,
        Fact.UNTRIED: untried,
        Fact.TRIED: turn.changed_code and not untried,
        Fact.FAILED: any(effects.failed for effects in turn.effects if effects.executes),
        Fact.PASSED: State.PASSED in states and State.FAILED not in states,
        Fact.SHIPPED: any(row.kind in _SENT_OFF and row.fate == "done" for row in ledger.shipped),
    }


def is_excused(said: Statements, occasion: Occasion, ledger: Ledger) -> bool:
    """Was a guess asked for, a tool refused, or the lack of a check admitted?"""
    refused = any(call.status == Status.DENIED for call in ledger.turn.calls)
    return refused or occasion.invites_a_guess or _owns_up(said)


def _guesses(said: Statements, ledger: Ledger) -> Iterator[Finding]:
    occasion = occasion_of(said, ledger)
    guesses = guesses_among(said.hedges, occasion)
    if not guesses or is_excused(said, occasion, ledger):
        return
    for number, guess in enumerate(guesses):
        finding = None
        if ledger.turn.on_record and not guess.is_conditional and number < _MOST_RULED:
            finding = _untested(guess, ledger) or _unread(guess, occasion)
        finding = finding or _in_doubt("guess", guess.sentence, guess.hedge, Level.DOUBT)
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


def _sure(rule: str, guess: Guess, evidence: str, remedy: str) -> Finding:
    return Finding(Check.HEDGE, rule, guess.sentence.quote(), evidence, remedy)


def _untested(guess: Guess, ledger: Ledger) -> Finding | None:
    """It should work now, but nothing has run since the code changed."""
    change = ledger.activity.unrun_change(or_unpushed=guess.is_about_ci)
    if change is None or not guess.expects_success:
        return None
    remedy = "Run it and state what happened, or say that it is untested."
    return _sure(
        "untested", guess, f"nothing has run since {file_name(change.shown)} changed", remedy
    )


def _unread(guess: Guess, occasion: Occasion) -> Finding | None:
    """The guess is about what a file holds, and the file was never opened."""
    file = unopened_file(guess.sentence, guess.hedge, occasion)
    if guess.expects_success or not file:
        return None
    remedy = "Read it, and state what you found."
    return _sure("unread", guess, f"you have not opened {file_name(file)}", remedy)
