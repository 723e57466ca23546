"""Is a statement the agent's own assertion about how things stand now?

Negations, conditions, plans, questions, instructions, attributions and reports of an earlier
state are not. Each is known by a word in the statement's clause, or in the line that leads it.
No list could hold every verb that embeds a statement, so `opens_clause` lists the harmless ones.
"""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose.markdown import ITEM, ROW, Sentence

# No word reaches across these.
STOPS = words("; — – · | → ⇒ ( ) [ ] but so")

NEGATIONS = words("not never no none nothing neither nor cannot without unable zero")
_CONDITIONS = words(
    "if once when whenever until unless whether assuming provided while even though although "
    "because since given why how where whose only after"
)
_INTENTIONS = words(
    "should will would could might may must can shall let let's to need needs want wants "
    "expect expects expected hope ensure ensures ensuring sure verify confirm keep get "
    "confirming verifying checking make makes require requires required wait waiting awaiting "
    "pending todo goal"
)
_PLANS = words("will would should must need needs let")
# Said of what may be so, or of what tends to be.
QUALIFIERS = words(
    "likely probably presumably possibly maybe perhaps hopefully ideally apparently supposedly "
    "theoretically usually typically normally generally sometimes often"
)
_DOUBTS = QUALIFIERS | words("assume believe think guess doubt suppose imagine seem seems appear")
_ATTRIBUTIONS = words(
    "says said say saying claims claimed claim claiming states stated reported according "
    "mentioned told asserts asserted suggests thought"
)
_EARLIER = words("previously earlier originally initially formerly baseline")
_PAST_TENSE = words("was were had")
_UNASSERTED = NEGATIONS | _CONDITIONS | _INTENTIONS | _DOUBTS | _ATTRIBUTIONS
_TAILS = words(
    "if once when whenever until unless only except because despite regardless vacuously"
)
_PROSPECTS = words(
    "plan planned next todo to-do remaining criteria criterion acceptance requirements goal goals "
    "expected checklist proposal proposed option options approach example examples scenario "
    "scenarios prerequisites definition template instructions workflow flow should will would "
    "must if once when until ensure verify confirm suggested recommended recommendation says said "
    "claims reported reports prediction predictions meaning legend"
)
_DRAFTS = words("suggested proposed draft example template")
_MOST_LABEL = 5  # words before a colon
# A statement may follow these and stay the agent's own: it is joined on, or the agent saw to it.
_CONNECTIVES = words("and but so yet plus with now also finally currently")
_VOUCHING = words("verified re-verified confirmed checked validated report ran made got kept added")


def clause_start(tokens: list[str], index: int) -> int:
    while index and tokens[index - 1] not in STOPS:
        index -= 1
    return index


def clause_end(tokens: list[str], index: int) -> int:
    while index < len(tokens) and tokens[index] not in STOPS:
        index += 1
    return index


def is_number(token: str) -> bool:
    return len(token) < 10 and token.replace(",", "").isdecimal()


def number(token: str) -> int:
    return int(token.replace(",", ""))


def asserted(sentence: Sentence, start: int, end: int) -> bool:
    """Do the tokens from `start` to `end` stand as a plain assertion?"""
    tokens = sentence.tokens
    if sentence.is_question or tokens[:2] == ["[", "]"] or "☐" in tokens[:1]:
        return False
    first = clause_start(tokens, start)
    if tokens[max(0, first - 1) : first] == ["so"]:  # the purpose of a plan is part of the plan
        planned = tokens[clause_start(tokens, first - 1) : first]
        if any(word in _PLANS or word.endswith("'ll") for word in planned):
            return False
    before = tokens[first:start]
    if any(_suspends(before, index) for index in range(len(before))):
        return False
    after = tokens[end : clause_end(tokens, end)]
    tail = after[: after.index(",")] if "," in after else after
    if not _TAILS.isdisjoint(tail[:6]) or after[:2] == [",", "except"]:
        return False
    if _opens_with_condition(tokens[:start]) or _labelled_as_prospect(sentence, start):
        return False
    return not _led_by_prospect(sentence)


def opens_clause(tokens: list[str], start: int) -> bool:
    """Is the subject at `start` free of any other verb? Not so in "it means the tests pass"."""
    before = tokens[start - 1] if start else "."
    if before == "that" and start > 1:
        return tokens[start - 2] in _VOUCHING
    is_english = before[0].isalpha() and before.isascii()
    return not is_english or before in _CONNECTIVES or before in _VOUCHING


def is_past(tokens: list[str], start: int, end: int) -> bool:
    """Is the statement about an earlier state of the code, or another branch?"""
    first, last = clause_start(tokens, start), clause_end(tokens, end)
    last = tokens.index(",", end, last) if "," in tokens[end:last] else last
    clause = tokens[first:last]
    if not _EARLIER.isdisjoint(clause) or not _PAST_TENSE.isdisjoint(tokens[start:end]):
        return True
    return any(
        word in ("before", "prior", "without") and not _is_wrapping_up(clause[index + 1 :])
        for index, word in enumerate(clause)
    )


def _is_wrapping_up(rest: list[str]) -> bool:
    """ "Before pushing" and "without errors" still describe the finished work."""
    endings = ("push", "commit", "merg", "error", "warning", "issue", "fail", "regress", "and")
    return any(word.startswith(endings) for word in rest[:2])


def _suspends(before: list[str], index: int) -> bool:
    """Does this word govern the statement that follows these words?"""
    word = before[index]
    if word not in _UNASSERTED and not word.endswith(("n't", "'ll", "'d")):
        return False
    rest = before[index + 1 :]
    if word == "to" and rest[:1] not in (["see"], ["check"], ["have"], ["be"], ["prove"]):
        return not rest  # mostly a preposition; the verbs that matter are listed on their own
    if word in NEGATIONS or word.endswith("n't") or word in ("where", "since", "because"):
        return not {",", ":", "and"} & set(rest)  # "No regressions, and all tests pass."
    if word in ("only", "after"):
        return not {",", ":"} & set(rest)  # "After the fix, all tests pass."
    return before[index - 1 : index + 1] != ["as", "expected"]


def _opens_with_condition(before: list[str]) -> bool:
    """An opening "if" or "I'll" governs the whole sentence, past any dash."""
    opening = next((token for token in before if token[0].isalpha()), "")
    return opening in ("if", "once", "when", "unless", "until", "i'll", "we'll", "then", "e.g")


def _labelled_as_prospect(sentence: Sentence, start: int) -> bool:
    """ "Expected result:" governs its sentence, and "Suggested message:" the rest of its line."""
    opening = sentence.tokens[: min(start, _MOST_LABEL + 1)]
    if ":" in opening and not _PROSPECTS.isdisjoint(opening[: opening.index(":")]):
        return True
    line = sentence.line
    label, colon, _ = line.text[: min(sentence.start - line.start, 40)].lower().partition(":")
    return bool(colon) and not _DRAFTS.isdisjoint(label.replace("*", "").split())


def _led_by_prospect(sentence: Sentence) -> bool:
    """Items under "Plan:" or "Acceptance criteria" say what ought to become true."""
    line = sentence.line
    if line.marker and line.raw.startswith("[x]"):
        return False
    lead = line.lead
    for _ in range(2 if line.kind in (ITEM, ROW) else 1):
        if lead is None:
            break
        last = list(lead.sentences())[-1:] if len(lead.text) < 600 else []
        if last and not _PROSPECTS.isdisjoint(last[0].tokens):
            return True
        lead = lead.lead if lead.kind in (ITEM, ROW) else None
    return False
