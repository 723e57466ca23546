"""Hedged statements, and which of them are guesses."""

from __future__ import annotations

from collections.abc import Sequence

# Every spelling in words.py holds one of these, or is "should" with an outcome close behind.
_CUES = (
    "likely", "probably", "certainly", "possibly", "potentially", "presum", "perhaps", "may",
    "might", "could", "seem", "appear", "think", "believe", "suspect", "assum", "guess", "iirc",
    "afaik", "remember", "recall",
)  # fmt: skip
_PHRASES = ("my bet", "pretty sure", "fairly sure", "i know")
_LEAD_WORDS = ("should", "bet", "sure", "know")  # without one, the slower tests are needless
_OUTCOMES = (
    "work", "pass", "succeed", "compile", "fix", "solve", "gone", "run", "build", "start", "load",
    "longer",
)  # fmt: skip


def may_hedge(lowered: str, phrases: Sequence[str]) -> bool:
    """Could this reply hold anything to check?"""
    if any(map(lowered.__contains__, _CUES)):
        return True
    if not (phrases or any(map(lowered.__contains__, _LEAD_WORDS))):
        return False
    text = _plain(lowered)
    return (
        any(phrase in text for phrase in _PHRASES)
        or any(word in rest[:40] for rest in text.split("should")[1:] for word in _OUTCOMES)
        or any(all(w in text for w in _plain(p.lower()).split()) for p in phrases)
    )


def _plain(text: str) -> str:
    return " ".join(text.replace("*", " ").replace("_", " ").replace("’", "'").split())
