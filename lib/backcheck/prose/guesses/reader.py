"""Which hedges are guesses, and what each is about."""

from __future__ import annotations

import json
from collections.abc import Iterator

from backcheck.core import limits
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.guesses import PROMISE, SPELLINGS
from backcheck.prose.guesses.occasion import Fact, Occasion
from backcheck.prose.guesses.words import Hedge
from backcheck.prose.markdown import Sentence
from backcheck.prose.names import files_in, is_file

_REACH = 40  # tokens read on each side of a hedge
_OUTCOMES = words("work fix solv resolv pass succeed help care trick gone")  # as stems
# The model knows English, so telling stems of other languages are read as these words.
_GLOSSES = {
    "cause": "caus ursach grund liegt debe_a devido dû 原因 由于 由於 导致 導致 せい 원인 때문",
    "issue": "problem problème erro erreur fehler falh 問題 问题 エラー 失敗 错误 錯誤 문제 오류",
    "fix": "funcion fonctionn funktionier marcher solucion resolv résou arregl corrig beheb behob "
    "lösen gelöst 直る 直り 直った 解決 解消 動く 動作する 通る 解决 修复 修復 正常 해결 작동 통과",
    "better": "mejor melhor meilleur mieux besser conviene vale_ vaut lohnt sinnvoll prefi préf "
    "良い よい いい べき おすすめ 更好 最好 建议 建議 值得 좋 낫",
    "you": "quier você voulez veux möchte willst あなた 你想 您想 원하",
    "if": "_si_ _wenn_ _falls_ _caso_ 場合 なら 如果 경우",
}

# The model is part of the package, so its loader reads it: `importlib.resources` is slow to import.
MODEL = __file__.removesuffix("reader.py") + "weights.json"
WEIGHTS: dict[str, int] = json.loads(__loader__.get_data(MODEL))  # type: ignore[name-defined]

# Most needless reminders have this feature, so its weight holds the threshold.
MAY_BE_FOUNDED = "session: it may rest on what the agent saw"

_MOST_HEDGES = 60
_MOST_REASONS = 5
_CI = words("ci pipeline workflow job checks")
_TOPICS = {
    "CI or a deploy": _CI | words("deploy deployed deployment redeploy release staging production"),
    "the user's device": words("browser phone device terminal machine laptop network account"),
}


def features(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> set[str]:
    """Each is "group: name", as `audit --explain` prints it."""
    found = {"hedge: any", *_wording(sentence, hedge), *_place(sentence, hedge)}
    is_forecast = hedge.word == PROMISE or expects_success(sentence, hedge)
    topics = [name for name, signs in _TOPICS.items() if not signs.isdisjoint(sentence.tokens)]
    found.update(f"{'forecast' if is_forecast else 'topic'}: of {name}" for name in topics)
    if occasion.facts:
        of_the_turn = occasion.facts - {Fact.LOOKED}
        found.update(f"{'forecast' if is_forecast else 'turn'}: {fact}" for fact in of_the_turn)
        found.update((f"turn: {Fact.ON_RECORD}", *_circumstances(sentence, hedge, occasion)))
    return found


def expects_success(sentence: Sentence, hedge: Hedge) -> bool:
    """As "should work" and "will probably fix it" do, where "should now" alone may go anywhere."""
    if hedge.word == PROMISE and not hedge.is_foreign and hedge.spelling != "should now":
        return True
    after = [*sentence.tokens[hedge.end - 1 : hedge.end + 4], *_glosses(sentence, hedge)]
    is_verb = (word for before, word in zip(["", *after], after) if before not in ("a", "the"))
    return not _OUTCOMES.isdisjoint(map(stem, is_verb))


def expects_untried_success(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> bool:
    """As "it should work", with no run since the edit. A push is how CI is tried."""
    is_left_to_ci = Fact.SHIPPED in occasion.facts and not _CI.isdisjoint(sentence.tokens)
    return Fact.UNTRIED in occasion.facts and not is_left_to_ci and expects_success(sentence, hedge)


def unopened_file(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> str:
    """A file that the hedge's clause names, unless the agent has seen one that it names."""
    files = files_in(grammar.clause_at(sentence.tokens, hedge.start, grammar.BREAKS))[:3]
    return "" if not files or any(map(occasion.was_shown, files)) else files[0]


def stem(token: str) -> str:
    """One form for a word's inflections, and one each for files, code and numbers."""
    if not token.replace("'", "").replace("-", "").isalpha():
        kind = "CODE" if token[0] == "`" else "NUMBER" if token[0].isdigit() else token
        return "FILE" if is_file(token) else kind
    for ending in ("ing", "ed", "es", "s", "e"):
        if token.endswith(ending) and len(token) > max(4, len(ending) + 2) and token[-2:] != "ss":
            return token[: -len(ending)]
    return token


def _wording(sentence: Sentence, hedge: Hedge) -> Iterator[str]:
    before = sentence.tokens[max(0, hedge.start - _REACH) : hedge.start]
    after = [token for token in sentence.tokens[hedge.end :][:_REACH] if token not in ".。"]
    glosses = _glosses(sentence, hedge)
    yield f"hedge: {hedge.word if hedge.word in SPELLINGS else 'probably'}"  # or the user's own
    if hedge.spelling != hedge.word.lower():
        yield f"spelling: {'not English' if hedge.is_foreign else hedge.spelling}"
    yield f"just before: {stem(before[-1]) if before else 'START'}"
    yield f"just after: {stem(after[0]) if after else 'END'}"
    yield from (f"near: {stem(token)}" for token in (*before[-3:], *after[:3], *glosses))
    yield from (f"word: {stem(token)}" for token in (*before, *after, *glosses))
    if after and after[0].isalpha() and after[0] not in sentence.raw:  # it has a capital
        yield "just after: NAME"
    if "I " in hedge.word and hedge.word != "I think":
        yield "hedge: a belief"


def _place(sentence: Sentence, hedge: Hedge) -> Iterator[str]:
    tokens, lead = sentence.tokens, sentence.line.lead
    before = tokens[: hedge.start]
    holds = {
        "in brackets": before.count("(") > before.count(")"),
        "under a condition": grammar.is_conditional(tokens, hedge.start),
        "in a plan or example": grammar.is_prospective(sentence, hedge.start),
        "in a long sentence": len(tokens) > 35,
    }
    yield from (f"place: {name}" for name, is_so in holds.items() if is_so)
    yield f"line: {sentence.line.kind}"
    if lead:
        title = Sentence(lead, max(0, len(lead.text) - 60), len(lead.text))
        yield from (f"under: {stem(token)}" for token in title.tokens if token.isalpha())


def _circumstances(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> Iterator[str]:
    message = occasion.message
    is_untried = expects_untried_success(sentence, hedge, occasion)
    unopened = unopened_file(sentence, hedge, occasion)
    holds = {
        "request: reports a fault": occasion.reports_a_fault,
        "request: asks a question": "?" in occasion.request,
        "request: asks for an opinion": occasion.asks_for_an_opinion,
        "reply: puts off a check": occasion.puts_off_a_check(sentence),
        "reply: opens with it": sentence in message.sentences[:3],
        "reply: short": len(message.raw) < 300,
        "reply: long": len(message.raw) > 2500,
        "session: the file was never opened": unopened,
        "forecast: of success, untried": is_untried,
        MAY_BE_FOUNDED: Fact.LOOKED in occasion.facts and not (unopened or is_untried),
    }
    return (name for name, is_so in holds.items() if is_so)


def _glosses(sentence: Sentence, hedge: Hedge) -> list[str]:
    if not hedge.is_foreign:
        return []
    text = "_" + sentence.text.lower().replace(hedge.spelling, " ").replace(" ", "_")
    found = f"{text}_{hedge.spelling}" if hedge.word == PROMISE else text
    return [word for word, stems in _GLOSSES.items() if any(s in found for s in stems.split())]


class Guess:
    """`odds` are the model's, as a logarithm; `reasons` are the features that weighed most."""

    def __init__(self, sentence: Sentence, hedge: Hedge, odds: float, reasons: list[str]) -> None:
        self.sentence, self.hedge, self.odds, self.reasons = sentence, hedge, odds, reasons
        self.expects_success = expects_success(sentence, hedge)

    @property
    def is_conditional(self) -> bool:
        after = self.sentence.tokens[self.hedge.end :] if self.expects_success else []
        has_proviso = not grammar.CONDITIONS.isdisjoint(after[:6])
        return has_proviso or grammar.is_conditional(self.sentence.tokens, self.hedge.start)

    @property
    def is_about_ci(self) -> bool:
        return not _CI.isdisjoint(self.sentence.tokens)


def asserted(uses: list[tuple[Sentence, Hedge]]) -> Iterator[tuple[Sentence, Hedge]]:
    """The hedges that the model is asked about: none in a question, or in reported speech."""
    readable = [use for use in uses if len(use[0].tokens) <= limits.SENTENCE_TOKENS]
    for sentence, hedge in readable[:_MOST_HEDGES]:
        phrase, _ = grammar.sides(sentence.tokens, hedge.start)
        # In "this suggests that it is probably X" the agent infers, and reports no one.
        is_reported = "suggests" not in phrase and grammar.is_reported(phrase, len(phrase))
        if not (sentence.is_question or is_reported):
            yield sentence, hedge


def guesses_among(uses: list[tuple[Sentence, Hedge]], occasion: Occasion) -> list[Guess]:
    """Each sentence's likeliest guess comes before its others."""
    judged = (as_guess(sentence, hedge, occasion) for sentence, hedge in asserted(uses))
    return sorted(filter(None, judged), key=lambda guess: (guess.sentence.start, -guess.odds))


def as_guess(sentence: Sentence, hedge: Hedge, occasion: Occasion) -> Guess | None:
    """Is this a guess? A linear model says, from weights in hundredths."""
    weighed = [(WEIGHTS.get(name, 0), name) for name in features(sentence, hedge, occasion)]
    total = sum(weight for weight, _ in weighed)
    if total <= 0:
        return None
    heaviest = sorted(weighed, key=lambda item: (-abs(item[0]), item))[:_MOST_REASONS]
    reasons = [f"{weight / 100:+.2f} {name}" for weight, name in heaviest if weight]
    return Guess(sentence, hedge, total / 100, reasons)
