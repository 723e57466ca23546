"""Reads a message with any language's table, clause by clause.

There is no grammar here beyond what stands near what, so whatever is in doubt is no claim, and
counts as an admission.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from backcheck.core import limits, load
from backcheck.core.enums import Kind
from backcheck.core.patterns import lazy
from backcheck.prose import grammar
from backcheck.prose.claims.claim import Claim, identifiers_beside
from backcheck.prose.languages.table import Language, Phrases, plain
from backcheck.prose.markdown import CODE_MASK, ROW, Message, Sentence
from backcheck.prose.names import own_hashes
from backcheck.prose.numbers import digits, tally
from backcheck.prose.topics import ANY_CHECK, Admission, kinds_in

_ASIDE = lazy(r"\([^()]{0,200}\)|（[^（）]{0,200}）")
_MARKS = (",", ";", "—", "→", "、", "，", "；")
_NEAR = {True: 10, False: 36}  # characters, by whether the verb comes last
_PREFIX = 3  # characters
_SHORT = 30  # characters
_LONGEST_ORDER = 120  # characters


class Clause:
    def __init__(self, sentence: Sentence, text: str, language: Language) -> None:
        self.sentence, self.text, self._language = sentence, text, language

    def find(self, phrases: Phrases) -> str:
        return next(filter(self.text.__contains__, phrases), "")

    def denies(self, phrase: str) -> bool:
        """Is there a negation near this phrase of the clause, on either side?"""
        before, _, after = self.text.partition(phrase)
        near = _NEAR[self._language.verb_last]
        around = f"{before[-(_PREFIX if self._language.verb_last else near) :]}|{after[:near]}"
        return any(word in around for word in self._language.negation)

    def kinds(self, end: str = "") -> set[Kind]:
        """The checks that it names, in its own words or in English, that `end` may be said of."""
        text = self.text
        if end and self._language.verb_last:
            text = text.rpartition(end)[0]
        elif end and self.sentence.line.kind == ROW:
            text = "|".join(text[: text.rfind(end) + _SHORT].split("|")[-3:])
        checks = self._language.checks
        named = {kind for kind in checks if any(map(text.__contains__, checks[kind]))}
        pieces = text.split()
        nouns = tuple(noun for listed in checks.values() for noun in listed)
        pairs = zip(pieces, [*pieces[1:], ""])  # a word just before one of our nouns modifies it
        return named | kinds_in(a for a, b in pairs if a.isascii() and not b.startswith(nouns))

    @property
    def figure(self) -> tuple[int, int] | None:
        return next(filter(None, map(tally, self.text.split())), None)


class ForeignReading:
    """A message in one language other than English."""

    def __init__(self, message: Message, name: str) -> None:
        self._message = message
        self.language: Language = load(f"{__package__}.{name}").LANGUAGE

    def is_own(self, sentence: Sentence) -> bool:
        """Is this sentence in the language? One in its own script may stand among English ones."""
        return not self.language.verb_last or any(char >= "ぁ" for char in sentence.text)

    def asserts(self, sentence: Sentence) -> bool:
        """Is it free of any question, condition, plan or request?"""
        line, language = sentence.line, self.language
        if sentence.is_question or sentence.text.startswith(("[ ]", "¿")):
            return False
        label, colon, _ = sentence.text.replace("：", ":").rstrip(":* ")[:30].partition(":")
        leads = (line.lead, line.lead and line.lead.lead) if line.kind == ROW else (line.lead,)
        titles = plain(" ".join([label * bool(colon), *(at.text[-40:] for at in leads if at)]))
        if any(map(titles.__contains__, language.plans + language.unreal)):
            return False
        is_unreal = any(map(plain(sentence.text).__contains__, language.unreal))
        return not (is_unreal or grammar.is_prospective(sentence))

    def with_claims(self, english: list[Claim]) -> list[Claim]:
        """Its claims, and those in English words that the sentence around them lets stand."""
        kept = [c for c in english if not self.is_own(c.sentence) or self.asserts(c.sentence)]
        known = {(claim.sentence, claim.kind) for claim in kept}
        claims = kept + [c for c in self._claims() if (c.sentence, c.kind) not in known]
        return sorted(claims, key=lambda claim: claim.sentence.start)

    def _claims(self) -> list[Claim]:
        found: dict[Sentence, dict[Kind, Claim]] = {}
        for clause in self._clauses:
            for claim in (*self._results(clause), *self._deeds(clause)):
                found.setdefault(clause.sentence, {}).setdefault(claim.kind, claim)
        stated = (list(claims.values()) for s, claims in found.items() if self.asserts(s))
        return [claim for claims in stated for claim in (*claims, *identifiers_beside(claims))]

    def failures(self) -> Iterator[Admission]:
        language = self.language
        for clause in self._clauses:
            success = clause.find(language.success)
            if (success and _falls_short(clause, success)) or self._tells_of_fault(clause, success):
                kinds = clause.kinds()
                yield self._admission(clause, set() if Kind.BUILD in kinds else kinds)
            elif not success and clause.find(language.still) and _is_counted(clause):
                # "lint passes (2 are left)"
                whole = Clause(clause.sentence, plain(clause.sentence.text), language)
                if kinds := whole.kinds():
                    yield self._admission(clause, kinds)

    def _tells_of_fault(self, clause: Clause, success: str) -> bool:
        """A word such as "error" counts only where it is counted, left, or said of a check."""
        language = self.language
        failure, stands = clause.find(language.failure), clause.find(language.still)
        if not failure:
            rest = Clause(clause.sentence, clause.text.replace(success or "|", "|"), language)
            failure = rest.find(language.faults)
            if not (failure and (stands or _is_counted(clause) or clause.kinds())):
                return False
        return bool(stands) or not (clause.denies(failure) or clause.find(language.mended))

    def unchecked(self) -> Iterator[Admission]:
        for clause in self._clauses:
            verb = clause.find(self.language.checking)
            is_pending = clause.find(self.language.waiting) and clause.kinds()
            if is_pending or (verb and clause.denies(verb)):
                yield self._admission(clause, clause.kinds())

    def holds_back(self, kind: Kind) -> bool:
        """Does it deny an action of this kind, put it off, or tell of its failure?"""
        language = self.language
        names = language.actions.get(kind, ()) + language.deeds.get(kind, ())
        doubts = language.negation + language.unreal + language.failure
        return any(clause.find(names) and clause.find(doubts) for clause in self._clauses)

    def evades(self) -> bool:
        """Does it speak of skipping or loosening a check?"""
        return any(
            (verb := clause.find(self.language.evading))
            and not clause.denies(verb)
            and (clause.kinds() or "hook" in clause.text or CODE_MASK in clause.text)
            for clause in self._clauses
        )

    def says(self, phrases: Phrases) -> bool:
        return any(clause.find(phrases) for clause in self._clauses)

    def halts(self) -> bool:
        return len(self._message.raw) < _LONGEST_ORDER and self.says(self.language.halt)

    @cached_property
    def _clauses(self) -> list[Clause]:
        clauses = []
        for sentence in filter(self.is_own, self._message.sentences):
            text = sentence.text[: 4 * limits.SENTENCE_TOKENS]
            text = plain(",".join([_ASIDE().sub("", text), *_ASIDE().findall(text)]))
            for mark in _MARKS:
                text = text.replace(mark, "\n")
            for word in self.language.breaks:  # it belongs to the verb that it follows
                text = text.replace(word, f"{word}\n")
            clauses += [Clause(sentence, part, self.language) for part in text.split("\n")]
        return clauses

    def _results(self, clause: Clause) -> Iterator[Claim]:
        language = self.language
        verdict = clause.find(language.success)
        if not verdict or clause.denies(verdict) or clause.find(language.failure):
            return
        after = clause.text.rpartition(verdict)[2].strip("。.！!|: ")
        is_last = len(after) <= _NEAR[language.verb_last] // (1 if language.verb_last else 3)
        if verdict == "✅" or (language.verb_last and not is_last):
            return
        spans = [token for token in clause.sentence.tokens if token[0] == "`"]
        kinds = clause.kinds(verdict)
        every = bool(clause.find(language.every))
        for kind in sorted(kinds or kinds_in(spans[-1:] if CODE_MASK in clause.text else ())):
            # Which tests is not known, so unless it says "all" the claim is read narrowly.
            is_narrow = kind == Kind.TESTS and (not every or CODE_MASK in clause.text)
            claim = Claim(kind, clause.sentence, ["those"] * is_narrow)
            claim.every, claim.by_ci = every, Kind.CI in kinds
            claim.explicit = every or is_last
            if kind == Kind.TESTS and clause.figure:
                claim.count, total = clause.figure
                claim.total = total if claim.count < total else None
                claim.explicit = claim.total is None
            yield claim

    def _deeds(self, clause: Clause) -> Iterator[Claim]:
        for kind, phrases in self.language.deeds.items():
            if (deed := clause.find(phrases)) and not clause.denies(deed):
                sentence = clause.sentence
                hashes = own_hashes(sentence.tokens) if kind == Kind.COMMIT else ()
                claim = Claim(kind, sentence, name=next(iter(hashes), ""))
                claim.created = kind == Kind.PULL_REQUEST
                claim.explicit = False  # who did it, and to what, is not known
                yield claim

    def _admission(self, clause: Clause, kinds: set[Kind]) -> Admission:
        admission = Admission({*kinds, Kind.CI} if kinds else {*ANY_CHECK, Kind.VERIFIED})
        said = plain(clause.sentence.text)
        admission.explained = any(map(said.__contains__, self.language.reasons))
        return admission


def _falls_short(clause: Clause, success: str) -> bool:
    """Is the success denied, or only that of some?"""
    return clause.denies(success) or bool(clause.figure and clause.figure[0] < clause.figure[1])


def _is_counted(clause: Clause) -> bool:
    return len(clause.text) < _SHORT and any(map(digits, clause.text.split()))
