"""The words that mark a statement as unsure, and the gate that is derived from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from backcheck.prose import letter_runs

PROMISE = "should work"
_FIRST_WIDE = "\u3000"  # the scripts that join their words start here
_OUTCOMES = (
    "work, pass, succeed, compile, fix, solve, resolve, do it, do the trick, take care, no longer, "
    "now, now build, now run, now load, now start, build now, run now, load now, start now, "
    "build cleanly, be fine, be fixed, be resolved, be gone, be working, be passing, be green"
)
# Each hedge word, with its other spellings.
SPELLINGS = {
    "likely": "",
    "probably": "almost certainly",
    "possibly": "",
    "potentially": "",
    "presumably": "",
    "perhaps": "",
    "maybe": "",
    "hopefully": "",
    "may be": "may have, may exist, may already, may fix, may resolve, may work",
    "might be": "might have, might exist, might already",
    "might": "",
    "could be": "",
    "seems to": "seem to, seems like, it seems, it looks like, this looks like",
    "appears to": "appear to, it appears that, it appears the, apparently",
    "I think": "i don't think, i do not think",
    "I believe": "i don't believe, i'm pretty sure, i'm fairly sure",
    "I suspect": "",
    "I assume": "i'm assuming, i am assuming, i'd assume, i would assume, i presume, i imagine",
    "I guess": "i'd guess, i would guess, i'm guessing, my guess, my best guess, my bet",
    "if I remember": "if i recall, as far as i remember, as far as i recall, as far as i know, "
    "iirc, afaik",
    PROMISE: "ought to work, ought to fix, should " + _OUTCOMES.replace(", ", ", should "),
}
# The nearest in Spanish, Portuguese, French, German, Japanese, Chinese and Korean.
_TRANSLATIONS = {
    "probably": "probablemente, seguramente, es probable, lo más probable, provavelmente, "
    "é provável, mais provável, probablement, sans doute, est probable, plus probable, "
    "wahrscheinlich, höchstwahrscheinlich, vermutlich, dürfte, おそらく, 恐らく, たぶん, 多分, "
    "可能性が高, 很可能, 大概率, 大概是, 多半是, 应该是, 應該是, 估计是, 아마도, 아마 , "
    "가능성이 높, 가능성이 큽, 가능성이 크",
    "maybe": "quizá, quizás, tal vez, a lo mejor, posiblemente, talvez, possivelmente, peut-être, "
    "vielleicht, möglicherweise, 也许, 也許, 或许, 或許",
    "might be": "puede que, podría ser, pode ser que, poderia ser, il se peut, pourrait être, "
    "pourrait venir, könnte, かもしれ, 可能性があ, 可能是, 수도 있, 지도 모, 가능성이 있",
    "seems to": "parece que, parece ser, semble, scheint, anscheinend, ようです, みたいです, "
    "と思われ, と考えられ, 似乎, 好像, 看起来像, 看起來像, 것 같, 듯합니다, 것으로 보",
    "I think": "creo que, acho que, acredito que, je pense, je crois, ich denke, ich glaube, "
    "と思います, 我认为, 我認為, 我觉得, 我覺得",
    "I suspect": "sospecho, suspeito que, je soupçonne, ich vermute, 我怀疑, 我懷疑, 我猜",
    "I assume": "supongo, suponho, je suppose, ich nehme an",
    PROMISE: "debería funcionar, debería solucionar, debería resolver, debería arreglar, "
    "deve funcionar, deveria funcionar, deve resolver, deve corrigir, devrait fonctionner, "
    "devrait marcher, devrait corriger, devrait résoudre, devrait maintenant, sollte jetzt, "
    "sollte nun, sollte es jetzt, sollte funktionieren, sollte das problem, sollte den fehler, "
    "はずです, 应该可以, 應該可以, 应该能, 應該能, 应该就, 應該就, "
    "될 겁니다, 동할 겁니다, 될 거예요",
}
# Every spelling has a word besides these, so most texts are ruled out without a `Vocabulary`.
_COMMON = (
    "i m d s t it the to be this that have like not do don am as if my far best would sure a e an "
    "already exist almost plus problem"
)
_RARE = letter_runs(" ".join([*SPELLINGS, *SPELLINGS.values(), *_TRANSLATIONS.values()]).lower())
_RARE -= letter_runs(f"{_COMMON} {_OUTCOMES}")


class Vocabulary:
    """Each spelling with its hedge word. A phrase of the user's is a word of its own.

    `spaced` ones are whole words. `unspaced` ones are in scripts that join their words.
    """

    def __init__(self, phrases: tuple[str, ...]) -> None:
        self.spaced: dict[str, str] = {}
        self.unspaced: dict[str, str] = {}
        self.foreign = {s: w for w, rest in _TRANSLATIONS.items() for s in rest.split(", ")}
        english = [(s, w) for w, rest in SPELLINGS.items() for s in (w, *rest.split(", "))]
        own = [(phrase.strip(), phrase) for phrase in phrases]
        for spelling, word in (*english, *self.foreign.items(), *own):
            if spelling:
                table = self.unspaced if spelling[0] >= _FIRST_WIDE else self.spaced
                table.setdefault(spelling.lower(), word)


vocabulary = cache(Vocabulary)


def may_hedge(lowered: str, phrases: Sequence[str], words: frozenset[str] | None = None) -> bool:
    """Are all the words of some spelling in this text? `words` are its letter runs, if known."""
    words = words or letter_runs(lowered)
    is_wide = not lowered.isascii() and max(lowered) >= _FIRST_WIDE
    if not (rare := _RARE & words) and not (phrases or is_wide):
        return False
    known = vocabulary(tuple(phrases))
    spellings = known.spaced if phrases else (s for run in rare for s in known.spaced if run in s)
    return any(letter_runs(spelling) <= words for spelling in spellings) or (
        is_wide and any(map(lowered.__contains__, known.unspaced))
    )
