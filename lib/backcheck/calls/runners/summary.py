"""What one summary of one tool says."""

from __future__ import annotations

from backcheck.calls.runners import signs
from backcheck.calls.runners.run import EMPTY, FAILED, PASSED, TESTS, UNKNOWN, Outcome
from backcheck.calls.runners.signs import Sign
from backcheck.calls.runners.table import GENERIC, Runner

_CLOSING = (signs.COUNTS, signs.PASS, signs.NONE)


class ToolSummary:
    """A summary, with the lines that lead up to it or trail it."""

    def __init__(self, tool: Runner) -> None:
        self.tool = tool
        self.counts: dict[str, int] = {}
        self.meanings: set[int] = set()
        self.seen: set[Sign] = set()
        self.names: list[str] = []
        self.summary = ""
        self.closed = False
        self.complete = False  # the summary's start shows, so a count that it lacks is zero

    @property
    def passed(self) -> int | None:
        counts = self.counts
        if "passed" in counts:
            return counts["passed"]
        if not self.complete or counts.keys() <= {"broken"}:
            return None
        others = counts.get("failed", 0) + counts.get("skipped", 0)
        return max(0, counts.get("total", 0) - others)

    @property
    def counted_failures(self) -> bool:
        return bool(self.counts.get("failed") or self.counts.get("broken"))

    @property
    def outcome(self) -> Outcome:
        meanings = self.meanings
        if self.counted_failures or signs.FAIL in meanings:
            return FAILED
        if self.tool.kind != TESTS:
            return PASSED if self.closed else UNKNOWN
        if self.passed is not None:
            return PASSED if self.passed else EMPTY
        if signs.ONE_PASS in meanings or not self.counts.keys().isdisjoint(("broken", "failed")):
            return EMPTY if signs.NONE in meanings else PASSED
        if signs.NONE in meanings or signs.ONE_SKIP in meanings:
            return EMPTY
        return PASSED if signs.PASS in meanings else UNKNOWN

    @property
    def may_go_on(self) -> bool:
        """Only a count of skipped tests shows, on a line of its own."""
        return self.counts.keys() == {"skipped"} and not any(s.is_whole_tally for s in self.seen)

    @property
    def is_vague(self) -> bool:
        """A lone count such as `2 failed`, which could be of anything."""
        return self.tool is GENERIC and not self.counts.keys() >= {"passed", "failed"}

    def add(self, sign: Sign, counts: dict[str, int], name: str, line: str) -> None:
        if counts and sign.is_whole_tally and not self.tool.in_parts:
            # The tally has the last word: lines before it may be retries or a test's own output.
            self.meanings.discard(signs.FAIL)
        red = self.counted_failures or signs.FAIL in self.meanings
        if sign.meaning != signs.NAME and (
            counts.get("failed") if red else self._is_news(sign, counts)
        ):
            self.summary = line
        self.meanings.add(sign.meaning)
        self.counts.update(counts)
        if sign.meaning == signs.COUNTS and not (
            sign.follows and (sign.weak or not sign.is_whole_tally)
        ):
            self.complete = True
        self.names += [name] if name else []
        if sign.meaning in _CLOSING:
            self.closed = True
            self.seen.add(sign)

    def _is_news(self, sign: Sign, counts: dict[str, int]) -> bool:
        """`0 fail` should not take the place of `12 pass` as the line to quote."""
        return sign.meaning == signs.FAIL or not self.passed or bool(counts.get("failed"))

    def takes(self, sign: Sign) -> bool:
        """Whether a line belongs to this result, or starts the next."""
        if sign in self.seen:
            return self.tool.nested
        return sign.follows or not self.closed
