"""Which language a message is in, judged cheaply enough to ask of every message."""

from __future__ import annotations

from backcheck.core.patterns import words
from backcheck.prose import letter_runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.languages.reader import ForeignReading
    from backcheck.prose.markdown import Message

ENGLISH = words(
    "the is are and to of that this it with for now not but have has were be from at by all you "
    "your we i've it's here's done"
)
# Frequent words that each language shares with few others.
_MARKERS = {
    "spanish": words(
        "el los las y están pero ya he ahora hay sin también todas todos pruebas pasan pasa "
        "fallan falla hecho listo cambios corregido aún todavía es al que para por"
    ),
    "portuguese": words(
        "os não são estão mas já foi foram agora com sem também todas todos testes passam "
        "passaram passando falham feito pronto uma em da dos das na ao é ainda que "
        "para por o e um"
    ),
    "french": words(
        "les des est sont et mais pas une dans avec sans pour tous toutes j'ai c'est été "
        "passent échoue terminé corrigé maintenant du au sur encore"
    ),
    "german": words(
        "der das und ist sind nicht aber ich habe wurde wird jetzt mit ohne für alle ein eine "
        "noch auf bestanden erfolgreich fertig erledigt behoben die"
    ),
}
_SCRIPTS = (("japanese", "ぁ", "ヺ"), ("korean", "가", "힣"), ("chinese", "一", "鿿"))
_NOT_WIDE = bytes([*range(0xE3), *range(0xEE, 256)])  # no character of those starts so in UTF-8
_WORDS_PER_MARKER, _ENOUGH_MARKERS, _SURELY_ENGLISH = 15, 4, 9


def language_of(lowered: str, runs: frozenset[str]) -> str | None:
    """The table to read it with, beside English. `runs` are its runs of letters."""
    may_be_wide = lowered.encode(errors="ignore").translate(None, _NOT_WIDE)
    wide = set(lowered) if may_be_wide else ()
    for name, first, last in _SCRIPTS:
        if sum(first <= char <= last for char in wide) > 1:
            return name
    english = len(runs & ENGLISH)
    if english >= _SURELY_ENGLISH:
        return None
    for mark in ".,:!*":
        lowered = lowered.replace(mark, " ")
    said = set(lowered.split())
    score, name = max((len(said & markers), name) for name, markers in _MARKERS.items())
    is_enough = score >= min(_ENOUGH_MARKERS, 1 + len(said) // _WORDS_PER_MARKER)
    return name if is_enough and score > english else None


def reading_of(message: Message) -> ForeignReading | None:
    lowered = message.raw.lower()
    if (name := language_of(lowered, letter_runs(lowered))) is None:
        return None
    from backcheck.prose.languages.reader import ForeignReading

    return ForeignReading(message, name)
