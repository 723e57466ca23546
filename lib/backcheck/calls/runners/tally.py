"""Counts as runners write them: `2 passed, 1 failed`, `Failures: 1`, `FAIL 0 | PASS 3`."""

from __future__ import annotations

_LABELS = {
    "passed": "passed pass passing passes succeeded successful ok",
    "failed": "failed fail failing failure failures error errors errored invalid timed",
    "skipped": "skipped skip skips pending ignored todo excluded incomplete inconclusive",
    "total": "total test tests example examples run runs doctest doctests property properties "
    "spec specs",
    # Outcomes that are neither a pass nor a failure.
    "other": "xfailed xpassed expected deselected filtered subtest subtests flaky warning warnings "
    "warn assertion assertions measured rerun risky deprecations notices notrun",
}
_MEANING = {word: field for field, names in _LABELS.items() for word in names.split()}
_PRECEDENCE = ("other", "failed", "skipped", "passed", "total")
_PUNCTUATION = str.maketrans("|;():=", ",,,,  ", ".")
_MAX_WORDS = 2


def parse_tally(text: str) -> dict[str, int] | None:
    """The counts by field, or None if the text is not just a list of counts."""
    counts: dict[str, int] = {}
    for item in text.lower().translate(_PUNCTUATION).split(","):
        parts = item.split()
        numbers = [part for part in parts if part.isdecimal()]
        if not numbers and (not parts or counts):
            continue
        if len(numbers) != 1 or len(parts) > _MAX_WORDS + 1:
            return None
        fields = {_MEANING.get(part) for part in parts}
        field = next((name for name in _PRECEDENCE if name in fields), None)
        if field:
            counts[field] = counts.get(field, 0) + int(numbers[0])
    return counts or None
