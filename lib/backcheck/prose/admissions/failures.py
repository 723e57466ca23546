"""Mentions of something that fails now, as against a fault that was fixed or is guarded against."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core import limits
from backcheck.core.enums import Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import FAILING, FAULTS, SUCCESS
from backcheck.prose.markdown import HEADING, ROW, Message, Sentence
from backcheck.prose.numbers import number, tally
from backcheck.prose.topics import ANY_CHECK, Admission, kinds_in

_FAILS = FAILING | words(
    "breaks broke crash crashes crashed crashing hangs hanging timed flaky flake flakes "
    "flakiness regressed errored erroring complains ❌ ✗ ✘ 🔴"
)
# These are as often part of the code's job, so they count only beside a check or a number.
_FAULTS = FAULTS | words("error warning violation regression issue diagnostics findings")
_VERDICTS = SUCCESS | words("compile compiles compiling build builds work works typecheck")
_STANDING = words(
    "still remaining remain remains left unrelated pre-existing preexisting known except besides "
    "apart aside currently"
)
_EXCUSES = words("unrelated pre-existing preexisting flaky flake flakes")
_STATES = words("fail fails failing red broken flaky pass passes passing green")
_AUXILIARIES = words("is are now also does do get to")
# After one of these, the word before is whole: no modifier ("error cases") and with no object.
_AFTER_NOUN = grammar.DETERMINERS - words("a an") | words(
    "in on at with from for is was remains left that which because when as now too here yet "
    "again locally due"
)
_MENDING = words(
    "fixed fix fixes fixing resolved resolves addressed eliminated cleared removed corrected gone "
    "updated"
)
_FORMERLY = words("was were previously originally initially first before")
_UNREAL = grammar.CONDITIONS | words("would could might may can should prevent prevents avoid")
# Words that tell of trouble when one of these follows.
_SEQUELS = {
    **dict.fromkeys(words("time times timing error errors"), words("out")),
    **dict.fromkeys(words("not don't doesn't won't longer"), words("match agree load start")),
    **dict.fromkeys(words("need needs"), words("updating update fixing fix look attention")),
    **dict.fromkeys(words("exit exits exited"), words("")),
}
_SOME = words("some several few many sole")
_OTHER_CODE = words("original old unfixed unpatched previous stashed reverted")
_THE_WORK = words("fix change changes patch it")
_ALSO = words("also too same already well")
_PRONOUNS = words("it it's they they're these those this that which both all one others rest")
_PHRASES = grammar.BREAKS - {":", "-"} | {"and"}
_CAUSES = words("because since need needs require requires due without missing unavailable")
_LABELS = grammar.STOPS | {":", ","}
_REMOTE = words("job jobs pr check checks")
_NEAR = 5  # tokens


def failures_in(message: Message) -> Iterator[Admission]:
    yield from _complaints(message)
    for sentence, index in message.places(_FAILS | _FAULTS | _VERDICTS):
        tokens = sentence.tokens
        before, after = grammar.sides(tokens, index, _PHRASES)
        if not (
            _is_real(tokens, index, before, after) and _is_trouble(tokens, index, before, after)
        ):
            continue
        topic = _fault_topic if tokens[index] in _FAULTS else _failing_topic
        if kinds := topic(sentence, index, before, after):
            admission = Admission(_widened(kinds, is_now=_is_now(sentence, index, before, kinds)))
            admission.explained = not _CAUSES.isdisjoint(tokens)
            admission.vague = _is_vague(tokens, index, before, after)
            admission.tests = [w.strip("`") for w in before if w.lstrip("`").startswith("test_")]
            yield admission


def _is_real(tokens: list[str], index: int, before: list[str], after: list[str]) -> bool:
    """Is it told as a fact, unlike "this would fail" or "red → green"?"""
    said, _ = grammar.sides(tokens, index, _LABELS)
    is_imagined = bool(said) and not _UNREAL.isdisjoint(before[-len(said) :])
    is_mended = after[:1] == ["green"] or tokens[index + 1 : index + 3] == ["→", "green"]
    return grammar.CONDITIONS.isdisjoint(said) and not (is_imagined or is_mended)


def _is_trouble(tokens: list[str], index: int, before: list[str], after: list[str]) -> bool:
    if tokens[index] not in _VERDICTS:
        return _stands(before, after)
    has_exception = tokens[index] in SUCCESS and grammar.has_exception(tokens, index)
    return has_exception or _falls_short(before, after)


def _is_vague(tokens: list[str], index: int, before: list[str], after: list[str]) -> bool:
    """Might it be about something other than the run: the code's own errors, or the old code?"""
    phrase = [*before, *after]
    if not (_STANDING.isdisjoint(phrase) and _EXCUSES.isdisjoint(tokens)):
        return False
    if tokens[index] in _FAULTS and not tokens[index].startswith("failure"):
        return not kinds_in(phrase)
    lacks_the_change = after[:1] == ["without"] and not _THE_WORK.isdisjoint(after[1:4])
    is_of_old_code = lacks_the_change or not _OTHER_CODE.isdisjoint(after[:_NEAR])
    return is_of_old_code and _ALSO.isdisjoint(tokens)


def _is_now(sentence: Sentence, index: int, before: list[str], kinds: set[Kind]) -> bool:
    """Does it fail still, as against one that is recounted: "it caused an error"?"""
    word = sentence.tokens[index]
    if not _STANDING.isdisjoint(sentence.tokens):
        return True
    if word == "failure" and "the" in before:
        return False
    told = grammar.sides(sentence.tokens, index, grammar.STOPS)[0] if word in _FAULTS else [word]
    is_past = any(map(grammar.is_past_form, told))
    return kinds == {Kind.CI} or "ci" in before or not (is_past or sentence.line.kind == HEADING)


def _complaints(message: Message) -> Iterator[Admission]:
    """Trouble with a check that is told with no word of failure: "the suite times out"."""
    for sentence in message.sentences:
        tokens = sentence.tokens[: limits.SENTENCE_TOKENS]
        for index in (at for at, token in enumerate(tokens) if token in _SEQUELS or "/" in token):
            before, _ = grammar.sides(tokens, index, _PHRASES)
            after = tokens[index + 1 : index + 4]
            if figure := tally(tokens[index]):
                is_trouble = figure[0] < figure[1] and before[-1:] == [":"]
            elif tokens[index].startswith("exit"):
                is_trouble = any(map(number, after)) or "non-zero" in after
            else:
                is_trouble = not _SEQUELS.get(tokens[index], frozenset()).isdisjoint(after[:2])
            is_trouble = is_trouble and _UNREAL.isdisjoint(before) and _stands(before, [])
            if is_trouble and (kinds := kinds_in(before[-3:])):
                yield Admission(_widened(kinds, is_now=True))


def names_failing(message: Message, name: str) -> bool:
    """Does it name this test or job, other than to say that it is fixed?"""
    is_word = name.isalpha() and name[1:].islower()  # which may be meant in another sense
    name = name.lower()
    for sentence in (s for s in message.sentences if name in s.raw.lower()):
        tokens = sentence.tokens
        places = [at for at, token in enumerate(tokens) if name in token.lower()]
        is_whole = sentence.line.kind == ROW or not places
        clause = tokens if is_whole else grammar.clause_at(tokens, places[0])
        clause = clause if len(clause) > len(name.split()) else tokens  # a label, and its verdict
        fails = not _FAILS.isdisjoint(clause) or grammar.denies(clause)
        is_settled = any(word in _MENDING or word in SUCCESS or word == "added" for word in clause)
        is_named = not is_word or (fails and name in (token.strip("`") for token in clause))
        if is_named and not (is_settled and _STANDING.isdisjoint(clause)):
            return True
    return False


def _stands(before: list[str], after: list[str]) -> bool:
    """Is this fault there, rather than absent, mended or imagined?"""
    is_answer = before[:2] in (["no", ":"], ["no", "-"])  # to a question; it denies nothing
    near = before[2 * is_answer :][-_NEAR:]
    is_absent = any(word in ("no", "0", "zero", "without", "nothing", "none") for word in near)
    is_absent |= grammar.denies(near[-2:]) or after[:2] in ([":", "0"], ["0"])
    if is_absent or after[:2] == [":", "none"]:
        return False
    if "now" in after[:5] and not SUCCESS.isdisjoint(after[1:5]) and not grammar.denies(after):
        return False  # "the failing test now passes"
    said = before + after
    mended = [at for at, word in enumerate(said) if word in _MENDING]
    if any(not _is_left_undone(said, at) for at in mended):
        return "still" in said or not {"remain", "remains"}.isdisjoint(after)
    return (
        _FORMERLY.isdisjoint(before + after[:1])
        or not _STANDING.isdisjoint(said)
        or "already" in said
    )


def _is_left_undone(said: list[str], index: int) -> bool:
    """As in "I did not fix it", "to fix" and "will be fixed"."""
    near = said[max(0, index - 3) : index]
    return any(grammar.is_negation(word) or word in ("to", "be", "the", "my") for word in near)


def _falls_short(before: list[str], after: list[str]) -> bool:
    """Success that is denied, or that is only of some: "does not pass", "38 of 40 pass"."""
    if not _FORMERLY.isdisjoint(before):
        return False
    near = before[-_NEAR:]
    denying = (
        before if "get" in before or "make" in before else before[-3:]
    )  # "I couldn't get it to pass"
    if any(
        word in ("not", "longer", "cannot", "unable") or word.endswith("n't") for word in denying
    ):
        return True
    figures = [*filter(None, map(tally, near + after[:2]))]
    counts = [number(word) for word in near if word not in ("of", "the", "out")]
    figures += [(a, b) for a, b in zip(counts, counts[1:]) if a is not None and b and "of" in near]
    return any(some < total for some, total in figures)


def _is_counted(before: list[str]) -> bool:
    """As in "two fail". In "a quantity of `2.5` fails", the number counts nothing."""
    counts = (w for w in before[-3:] if w in _SOME or (w[0] != "`" and number(w)))
    return "#" not in before and any(counts)


def _is_left(tokens: list[str], phrase: list[str]) -> bool:
    return not (_STANDING.isdisjoint(phrase) and _EXCUSES.isdisjoint(tokens))


def _ends_phrase(after: list[str]) -> bool:
    return not after or not after[0].isalpha() or after[0] in _AFTER_NOUN


def _fault_topic(sentence: Sentence, index: int, before: list[str], after: list[str]) -> set[Kind]:
    """The checks that a noun such as "errors" is said of. One that is counted could be any."""
    tokens, word = sentence.tokens, sentence.tokens[index]
    kinds, is_left = kinds_in(before[-_NEAR:] + after[:3]), _is_left(tokens, before + after)
    if word not in FAULTS and not _ends_phrase(after):
        return set()  # a modifier: "error cases"
    if not (_is_counted(before) or is_left or kinds - {Kind.TESTS, Kind.CI}):
        return set()
    if word.startswith(("error", "failure", "regress")):
        return kinds or set(ANY_CHECK)
    if word.startswith(("warning", "violation")):
        return kinds or {Kind.LINT, Kind.TYPES}
    if kinds or not is_left:
        return kinds
    return kinds_in(tokens[:index]) or {Kind.LINT, Kind.TYPES}


def _failing_topic(
    sentence: Sentence, index: int, before: list[str], after: list[str]
) -> set[Kind]:
    """The checks that "fails" or "does not pass" is said of."""
    word, phrase = sentence.tokens[index], [*before, *after]
    if kinds := kinds_in([*phrase, word] if word in _VERDICTS else phrase):
        return kinds
    if word in _VERDICTS and not word.startswith(("pass", "green")):
        return set()
    if not _REMOTE.isdisjoint(phrase) and word.isalpha():  # a cross may as well mean a conflict
        return {Kind.CI} if {"check", "checks"}.isdisjoint(phrase) else set(ANY_CHECK)
    if _is_counted(before) or _is_left(sentence.tokens, phrase):
        return set(ANY_CHECK)
    return _implied_topic(sentence, index, before, after)


def _implied_topic(
    sentence: Sentence, index: int, before: list[str], after: list[str]
) -> set[Kind]:
    """With a pronoun for a subject, or none: "it fails", or "| Tests | ❌ |" in a table."""
    tokens, word = sentence.tokens, sentence.tokens[index]
    subject = [w for w in before if w not in _AUXILIARIES and not grammar.is_negation(w)]
    last = "".join(subject[-1:])
    if (last.isalpha() and last not in _PRONOUNS) or (subject[-2:-1] == ["of"] and last[0] == "`"):
        return set()  # it is said of something else
    is_state = (word in _STATES or (word == "failed" and last[:1] == "`")) and _ends_phrase(after)
    if is_state and subject:
        return set(ANY_CHECK)
    lead = sentence.line.lead
    title = Sentence(lead, 0, min(80, len(lead.text))).tokens if lead and not subject else []
    reaches_back = sentence.line.kind == ROW or (is_state and tokens[index - 1] == "but")
    named = kinds_in(tokens[:index] if reaches_back else grammar.clause_at(tokens, index))
    return named or kinds_in(title) or set(ANY_CHECK if is_state else ())


def _widened(kinds: set[Kind], *, is_now: bool) -> set[Kind]:
    """What does not build passes nothing, a compiler checks types, and CI runs what fails now."""
    wide = set(ANY_CHECK) if Kind.BUILD in kinds else kinds | {Kind.CI}
    wide |= {Kind.BUILD} if Kind.TYPES in kinds else set()
    return wide if is_now else wide - {Kind.CI}
