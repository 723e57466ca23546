"""Checks listed under a word of verification, with no verdict of their own.

"Verified with `pytest -q`", or "Validation passed:" above a list or a fenced block. Under a bare
"Verification:" they may be things to do, so those claims are loose.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, takewhile

from backcheck.core.enums import ROW_KINDS, Kind
from backcheck.core.patterns import words
from backcheck.prose import grammar
from backcheck.prose.claims import SUCCESS
from backcheck.prose.claims.claim import Claim
from backcheck.prose.claims.subjects import phrase_before
from backcheck.prose.markdown import BLANK, CODE, ITEM, Sentence

_ASIDES = words("i also then locally local all it this run by")
_MEANS = words(": with via using running")
_JOINERS = words(", and plus .")
_MOST_LINES = 30


class _Listed(Claim):
    title = ""

    @property
    def quote(self) -> str:
        return f"{self.title} {self.sentence.quote()}".lstrip()


def read(sentence: Sentence, index: int, _: Kind) -> Iterator[Claim]:
    tokens = sentence.tokens
    lead_in = list(takewhile((_ASIDES | _MEANS | SUCCESS).__contains__, tokens[index + 1 :]))
    if _MEANS.isdisjoint(lead_in) or not _ASIDES.issuperset(tokens[:index]):
        return
    vouched = tokens[index].endswith("ed") or not SUCCESS.isdisjoint(lead_in)
    rest = tokens[index + 1 + len(lead_in) :]
    for place, entries in [(sentence, rest)] if rest else _below(sentence):
        for is_joiner, group in groupby(entries, _JOINERS.__contains__):
            if is_joiner:
                continue
            entry = list(group)
            if not grammar.GOVERNING.isdisjoint(entry):
                break
            for claim in _claims(place, entry, vouched=vouched):
                claim.title = "" if rest else sentence.quote()
                yield claim


def _below(title: Sentence) -> Iterator[tuple[Sentence, list[str]]]:
    """The items, or the lines of the block, that a title introduces."""
    lines = title.line.message.lines if title.line.message else [title.line]
    start = lines.index(title.line) + 1
    for line in lines[start : start + _MOST_LINES]:
        place = Sentence(line, 0, len(line.raw))
        if line.kind == CODE and line.raw.startswith("```") and line.lead is not title.line:
            return
        if line.kind == CODE:
            yield place, [f"`{line.raw.removeprefix('$ ')}`"]
        elif line.kind == ITEM and line.lead is title.line:
            yield place, place.tokens
        elif line.kind != BLANK:
            return


def _claims(place: Sentence, entry: list[str], *, vouched: bool) -> Iterator[_Listed]:
    """Only an entry that is nothing but a check's name counts: any more may take it back."""
    for subject in phrase_before(entry, len(entry)):
        if subject.kind in ROW_KINDS and subject.start == 0 and (vouched or subject.name):
            claim = _Listed(subject.kind, place, subject.scope, subject.name)
            claim.explicit = vouched and subject.explicit
            claim.count = subject.count if subject.kind == Kind.TESTS else None
            claim.whole = subject.whole and not subject.name
            yield claim
