"""Takes each hedged sentence of a reply through grammar, reach and the rules."""

from __future__ import annotations

from backcheck.core.enums import Check
from backcheck.core.model import Finding
from backcheck.evidence import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.guesses.words import Hedge
    from backcheck.prose.markdown import Message, Sentence

_MOST_GUESSES = 20  # each may cost a pass over the session


def findings(
    uses: list[tuple[Sentence, Hedge]], message: Message, evidence: Evidence
) -> list[Finding]:
    """At most one finding for each sentence, however many hedges it holds."""
    if evidence.settings.hedge_strict:
        first_uses = dict(reversed(uses))
        found = [_strict(s, first_uses[s]) for s in message.sentences if s in first_uses]
    else:
        found = _guesses(uses, message, evidence)
    by_quote: dict[str, Finding] = {}
    for finding in found:
        by_quote.setdefault(finding.quote, finding)
    return list(by_quote.values())


def _strict(sentence: Sentence, hedge: Hedge) -> Finding:
    evidence = f'"{hedge.word}" leaves it in doubt'
    remedy = "Check it and state what you found, or say why it cannot be checked."
    return Finding(Check.HEDGE, "strict", sentence.quote(), evidence, remedy)


def _guesses(
    uses: list[tuple[Sentence, Hedge]], message: Message, evidence: Evidence
) -> list[Finding]:
    from backcheck.prose.guesses import grammar, reach

    statements = (grammar.Statement(sentence, hedge) for sentence, hedge in uses)
    guesses = [statement for statement in statements if grammar.is_guess(statement)]
    if not guesses or reach.states_a_limit(message):
        return []
    products = reach.proper_names(message)
    guesses = [guess for guess in guesses if reach.within_reach(guess, products)]
    if not guesses:
        return []
    from backcheck.checks.hedge import rules
    from backcheck.checks.hedge.turn import Inquiry

    turn = Inquiry(message, evidence)
    if not turn.on_record or turn.was_refused or turn.request.invites_a_guess:
        return []
    found = []
    for guess in guesses[:_MOST_GUESSES]:
        for name, rule in rules.rules_for(guess).items():
            if fault := rule(guess, turn):
                found.append(Finding(Check.HEDGE, name, guess.sentence.quote(), *fault))
                break
    return found
