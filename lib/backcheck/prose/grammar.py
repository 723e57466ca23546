"""Is a statement the agent's own assertion about how things stand now?

Negations, conditions, plans, questions, instructions, attributions and reports of an earlier
state are not. Each is known by a word in the statement's clause, or in the lines that lead it.
No list could hold every verb that embeds a statement, so `opens_clause` lists the harmless ones.
"""

from __future__ import annotations

from functools import lru_cache

from backcheck.core.patterns import words
from backcheck.prose.markdown import HEADING, ITEM, ROW, RULE, TEXT, Line, Message, Sentence

# No word reaches across a stop. A break also parts the phrases within a clause.
STOPS = words("; — – · | → ⇒ ( ) [ ] but so")
BREAKS = STOPS | words(": , - . ! because since though although while whereas")

SELF = words("i i've i'm we we've")
_IRREGULAR = words("made wrote rewrote built put split took written ran found caught done")
NEGATIONS = words("not never no none nothing neither nor cannot without unable zero")
CONDITIONS = words("if once when whenever until unless whether assuming provided suppose imagine")
REPORTING = words(
    "says said say saying claimed claiming stated reported according mentioned told asserts "
    "asserted suggests suggested thought warned warns"
)
# These have other senses, and report only a clause that follows at once.
_MAY_REPORT = words("claim claims states wrote writes noted notes flagged flags commented replied")
DETERMINERS = words("all the every both my our your its their these those each this a an")
# Said of what may be so, or of what tends to be.
QUALIFIERS = words(
    "likely probably presumably possibly maybe perhaps hopefully ideally apparently supposedly "
    "theoretically usually typically normally generally sometimes often"
)
_PLANS = words("will would should must need needs let")
# These govern all that follows in their clause.
_EMBEDDING = (_PLANS | QUALIFIERS) | words(
    "shall let's want wants expect expects expected hope ensure ensures ensuring sure verify "
    "confirm keep get confirming verifying checking make makes require requires required wait "
    "waiting awaiting pending todo goal assume believe think guess doubt seem seems appear "
    "while even though although why how whose"
)
# These govern only their own phrase, which ends at a comma, a colon or "and".
_LOCAL = NEGATIONS | words("where since because given can could may might")
GOVERNING = _EMBEDDING | _LOCAL | CONDITIONS | REPORTING
FUNCTION_WORDS = (GOVERNING | DETERMINERS) | words(
    "about after also been before being does doesn from have here into just more most only other "
    "over same some still than that them then there they very were what which with"
)
_TAILS = CONDITIONS | words("only because despite regardless vacuously")
_EXCEPTING = words("except apart aside")
_EARLIER = words("previously originally initially formerly baseline")
_RECALLING = words("earlier already previous yesterday")
_PAST_TENSE = words("was were had")
# A statement may follow these and stay the agent's own: it is joined on, or the agent saw to it.
_CONNECTIVES = words("and but so yet plus with now also finally currently")
_VOUCHING = words(
    "verified re-verified confirmed checked validated report ran reran re-ran made got kept keeps "
    "added wrote"
)

# Titles of what ought to become true, or is only shown.
_PROSPECTS = words(
    "plan planned next todo to-do remaining criteria criterion acceptance requirements goal goals "
    "expected checklist proposal proposed option options alternatives approach example examples "
    "scenario scenarios prerequisites definition template instructions steps "
    "flow suggested recommended recommendation recommendations prediction predictions meaning "
    "legend risks"
)
_LEADING_ON = _PLANS | CONDITIONS | REPORTING | words("ensure verify confirm claims reports")
_ACHIEVED = words("met taken done complete completed implemented executed updated status results")
_PLAN_TITLES = words("plan proposal")
_DRAFTED = words("description message body draft template reply comment")
_OFFERED = words("suggested proposed draft example template here's here paste")
_ORDERS = words("run add write open create make verify confirm ensure implement refactor you")
_MOST_LABEL = 5  # words before a colon, or in a title


def clause_start(tokens: list[str], index: int, marks: frozenset[str] = STOPS) -> int:
    while index and tokens[index - 1] not in marks:
        index -= 1
    return index


def clause_end(tokens: list[str], index: int, marks: frozenset[str] = STOPS) -> int:
    while index < len(tokens) and tokens[index] not in marks:
        index += 1
    return index


def clause_at(tokens: list[str], index: int, marks: frozenset[str] = STOPS) -> list[str]:
    return tokens[clause_start(tokens, index, marks) : clause_end(tokens, index, marks)]


def sides(
    tokens: list[str], index: int, marks: frozenset[str] = BREAKS
) -> tuple[list[str], list[str]]:
    """What stands before a token in its phrase, and what stands after."""
    start, end = clause_start(tokens, index, marks), clause_end(tokens, index + 1, marks)
    return tokens[start:index], tokens[index + 1 : end]


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def is_past_form(word: str) -> bool:
    return word.endswith("ed") or word in _IRREGULAR


def denies(tokens: list[str]) -> bool:
    return any(map(is_negation, tokens))


def has_exception(tokens: list[str], index: int) -> bool:
    """Does "except" or "apart from" follow the token closely, with no other statement between?"""
    following = tokens[index + 1 : clause_end(tokens, index + 1, STOPS - {"("} | {"and"})][:6]
    return not _EXCEPTING.isdisjoint(following)


def asserted(sentence: Sentence, start: int, end: int, *, excepting: bool = False) -> bool:
    """Do the tokens from `start` to `end` stand as a plain assertion, or one with an exception?"""
    tokens = sentence.tokens
    if sentence.is_question or tokens[:2] == ["[", "]"] or "☐" in tokens[:1]:
        return False
    before = tokens[clause_start(tokens, start) : start]
    if any(_suspends(before, index) for index in range(len(before))):
        return False
    after = tokens[end : clause_end(tokens, end)]
    tail = after[: after.index(",")] if "," in after else after
    if not _TAILS.isdisjoint(tail[:6]) or (has_exception(tokens, end - 1) and not excepting):
        return False
    if is_conditional(tokens, start) or is_reported(tokens, start) or _is_purpose(tokens, start):
        return False
    return not is_prospective(sentence, start)


def is_conditional(tokens: list[str], index: int) -> bool:
    """Is there a condition before it in its clause? One that opens the sentence governs it all."""
    opening = next((token for token in tokens[:index] if token[0].isalpha()), "")
    if opening in CONDITIONS or opening in ("i'll", "we'll", "i'd", "then", "e.g"):
        return True
    return not CONDITIONS.isdisjoint(tokens[clause_start(tokens, index) : index])


def is_reported(tokens: list[str], index: int) -> bool:
    """Is it what someone said, or what the agent said before?"""
    for at in range(clause_start(tokens, index), index):
        word, following = tokens[at], tokens[at + 1 : at + 2]
        if word in REPORTING:
            return True
        if word in _MAY_REPORT and at and tokens[at - 1] not in SELF:
            embeds = word.endswith("s") and (at + 1 == index or DETERMINERS & {*following})
            if embeds or following in ([":"], ["that"]):
                return True
    return False


def is_prospective(sentence: Sentence, index: int | None = None) -> bool:
    """Is it part of a plan, an example, a draft or an explained process?

    A label before the token at `index` counts, as in "Expected result: it passes".
    """
    line = sentence.line
    opening = sentence.tokens[:index][: _MOST_LABEL + 1]
    if ":" in opening and _is_prospect(opening[: opening.index(":")]):
        return True
    label, colon, _ = line.text[: min(sentence.start - line.start, 40)].lower().partition(":")
    if colon and _offers_draft(label.replace("*", "").split()):
        return True
    if line.message and line in _set_apart(line.message):
        return True
    if line.marker and line.raw.startswith("[x]"):
        return False
    lead = line.lead
    for _ in range(2 if line.kind in (ITEM, ROW) else 1):
        if lead is None:
            break
        if _is_prospect(_closing_words(lead)):
            return True
        lead = lead.lead if lead.kind in (ITEM, ROW) else None
    return False


def opens_clause(tokens: list[str], start: int) -> bool:
    """Is the subject at `start` free of any other verb? Not so in "it means the tests pass"."""
    before = tokens[start - 1] if start else "."
    if before == "that" and start > 1:
        return tokens[start - 2] in _VOUCHING
    is_english = before[0].isalpha() and before.isascii()
    return not is_english or before in _CONNECTIVES or before in _VOUCHING


def is_past(tokens: list[str], start: int, end: int) -> bool:
    """Is the statement about the code as it was before the work, or about another branch?"""
    first, last = clause_start(tokens, start), clause_end(tokens, end)
    last = tokens.index(",", end, last) if "," in tokens[end:last] else last
    clause = tokens[first:last]
    if "now" in tokens[start : end + 2]:  # "the previously failing test now passes"
        return False
    if tokens[start : start + 1] == ["the"] and tokens[end] in ("pass", "passes"):
        clause = tokens[first:start] + tokens[end:last]  # "the previously failing tests pass"
    if not _EARLIER.isdisjoint(clause) or not _PAST_TENSE.isdisjoint(tokens[start:end]):
        return True
    return any(
        word in ("before", "prior", "without") and not _is_wrapping_up(clause[index + 1 :])
        for index, word in enumerate(clause)
    )


def recalls(tokens: list[str], index: int) -> bool:
    """Does the clause say that it tells of an earlier run or action?"""
    clause = clause_at(tokens, index)
    pairs = set(zip(clause, clause[1:]))
    return not _RECALLING.isdisjoint(clause) or bool(pairs & {("as", "of"), ("last", "run")})


def _is_wrapping_up(rest: list[str]) -> bool:
    """ "Before pushing" and "without errors" still describe the finished work."""
    endings = ("push", "commit", "merg", "error", "warning", "issue", "fail", "regress", "and")
    return any(word.startswith(endings) for word in rest[:2])


def _suspends(before: list[str], index: int) -> bool:
    """Does this word govern the statement that follows these words?"""
    word = before[index]
    if word in _LOCAL or word.endswith("n't"):  # not in "No regressions, and all tests pass"
        return {",", ":", "and"}.isdisjoint(before[index + 1 :])
    if word == "to":  # mostly a preposition
        return before[index + 1 : index + 2] in (
            [],
            ["see"],
            ["check"],
            ["have"],
            ["be"],
            ["prove"],
        )
    if word in ("only", "after"):  # not in "After the fix, all tests pass"
        return {",", ":"}.isdisjoint(before[index + 1 :])
    if word == "expected" and before[index - 1 : index] == ["as"]:
        return False
    return word in _EMBEDDING or word.endswith(("'ll", "'d"))


def _is_purpose(tokens: list[str], index: int) -> bool:
    """The purpose of a plan is part of the plan: "I'll fix it so the tests pass"."""
    first = clause_start(tokens, index)
    if not first or tokens[first - 1] != "so":
        return False
    planned = tokens[clause_start(tokens, first - 1) : first]
    return any(word in _PLANS or word.endswith("'ll") for word in planned)


def _closing_words(line: Line) -> list[str]:
    sentences = list(line.sentences()) if len(line.text) < 600 else []
    return sentences[-1].tokens if sentences else []


def _is_prospect(tokens: list[str]) -> bool:
    """Does this title or lead-in announce what ought to be, or how things go in general?"""
    said = [token for token in tokens if token[0].isalpha()]
    leading = [*said[:1], *clause_at(tokens, len(tokens))]
    if any(word in _LEADING_ON or word.endswith(("'ll", "'d")) for word in leading):
        return True
    if "how" in said and not any(word in SELF or word.endswith(("ed", "went")) for word in said):
        return True
    # A noun in the middle of a long lead-in is only mentioned.
    title = said if len(said) <= _MOST_LABEL else [*said[:2], *said[-2:]]
    return not _PROSPECTS.isdisjoint(title) and _ACHIEVED.isdisjoint(said)


def _offers_draft(said: list[str]) -> bool:
    offered, drafted = _OFFERED.intersection(said), _DRAFTED.intersection(said)
    return bool(offered and drafted) and len(offered | drafted) > 1


@lru_cache(maxsize=2)
def _set_apart(message: Message) -> set[Line]:
    """The sections of a plan, a draft down to the rule that closes it, and a list of orders."""
    apart: set[Line] = set()
    steps: list[Line] = []
    draft: list[Line] | None = None
    plan_level, titled = 0, False
    for line in message.lines:
        if line.kind == HEADING:
            if len(line.marker) <= plan_level:
                plan_level = 0
            if not plan_level and _titles_plan(line):
                # One that opens the message has all the other sections for its parts.
                plan_level = len(line.marker) if titled else -1
            titled = True
        if plan_level:
            apart.add(line)
        if line.kind == RULE and draft and "|" not in line.raw:
            draft = None
        elif draft is not None and line.raw and line.kind != RULE:
            draft = [line] if line.text.strip() else None  # a fenced draft ends by itself
            apart.add(line)
        elif line.kind in (TEXT, HEADING) and _opens_draft(line):
            draft = []
        if line.kind == ITEM and line.marker[0].isdigit():
            steps.append(line)
        elif line.kind in (TEXT, HEADING) and not line.indent:
            apart.update(_orders(steps))
            steps = []
    return apart.union(_orders(steps))


def _titles_plan(heading: Line) -> bool:
    label = heading.text.lower().replace("*", "").partition(":")[0].split()
    return bool(label) and label[-1] in _PLAN_TITLES and _ACHIEVED.isdisjoint(label)


def _opens_draft(line: Line) -> bool:
    is_lead = (line.kind == HEADING and line.text.count(" ") < _MOST_LABEL) or line.ends_in_colon()
    return is_lead and _offers_draft(line.text[-80:].lower().strip("*: ").split())


def _orders(steps: list[Line]) -> list[Line]:
    """Numbered steps of which one is an order are all still to be taken."""
    openers = (line.text[:20].lstrip("*").lower().partition(" ")[0] for line in steps)
    return [] if _ORDERS.isdisjoint(openers) else steps
