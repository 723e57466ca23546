"""The count-drift check: a number that the message's own list, table or arithmetic contradicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from backcheck.core import load
from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.prose.numbers import NUMBER_WORDS
from backcheck.prose.statements import Statements

RULES = {
    "list": "a count differs from the list below it",
    "table": "a count differs from the rows of the table below it",
    "inline": "a count differs from the names that follow it in the sentence",
    "parts": "a breakdown does not add up to its count",
    "total": "figures do not add up to their total",
    "roll-up": "a tally of results differs from the results listed",
    "fraction": "a part is larger than its whole",
    "percent": "a percentage is not the fraction that it restates",
    "sum": "a written sum is wrong",
}
# The gates are made of these, and so are the rules.
COUNT_WORDS = frozenset(NUMBER_WORDS[2:])
OPENERS = (":", "(", "—", "–", "-")
SEPARATORS = (",", "and", "+", "·")
NOUN_WORDS = 4  # the most that a counted thing takes, and the most from it to an opener
VERDICTS = {
    **dict.fromkeys("pass passes passed passing ✅ ✓ ✔".split(), "passed"),
    **dict.fromkeys("fail fails failed failing failure failures ❌ ✗ ✘".split(), "failed"),
    **dict.fromkeys("skip skips skipped".split(), "skipped"),
    **dict.fromkeys("warn warning warnings ⚠".split(), "warning"),
    **{w: w for w in "partial blocked pending critical high medium low major minor".split()},
}
_OPENING = tuple(" - " if mark == "-" else mark for mark in OPENERS)
_BETWEEN = tuple(f" {mark} " if mark.isalpha() else mark for mark in SEPARATORS)
_BULLETS = ("-", "*", "+", "•")
# The marks of each kind of arithmetic, with no spaces and with every digit as 0.
_FIGURES = (
    (b"0of0",), (b"0outof0",), (b"0ofthe0",), (b"0outofthe0",), (b"0/0", b"0%"), (b"+0", b"=0"),
    (b"total|",), (b"totals|",), (b"total:0",),
)  # fmt: skip
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def check(said: Statements, evidence: Evidence) -> list[Finding]:
    """Each statement is reported once, by the first rule that finds fault with it."""
    modules = (load(f"{__name__}.{name}") for name in cued(said.text))
    found = [finding for module in modules for finding in module.findings(said.message)]
    by_quote: dict[str, Finding] = {}
    for finding in found:
        by_quote.setdefault(finding.quote, finding)
    return list(by_quote.values())


def cued(text: str) -> Iterator[str]:
    """The modules whose rules could find something in this text."""
    parts = (part for part in text.split("\n") if part.strip())
    joined = "".join(f" {p}" if p.lstrip()[0].islower() else f"\n{p}" for p in parts)  # unwrapped
    lowered = joined.lower()
    lines = lowered.split("\n")
    shape = lowered.encode(errors="replace").translate(_DIGITS_AS_ZERO, b" *_")
    entries = [at for at, line in enumerate(lines) if _could_be_entry(line)]
    if len(entries) > 1 and any(_leads(lines[at - 1], lines[at]) for at in entries if at):
        yield "lists"
    if any(map(enumerates, lines)):
        yield "inline"
    has_tally = len(entries) > 1 and b"0" in shape and has_verdicts(lines[at] for at in entries)
    if has_tally or any(all(mark in shape for mark in marks) for marks in _FIGURES):
        yield "arithmetic"


def enumerates(lowered: str) -> bool:
    """Is there a count, soon after it an opener, and after that a separator?"""
    lead = lowered[: max(0, *map(lowered.rfind, _BETWEEN))]
    for mark in _OPENING if lead else ():
        lead = lead.replace(mark, "\n")
    pieces = (piece.rsplit(None, 2 * NOUN_WORDS + 1) for piece in lead.split("\n")[:-1])
    return any(_has_count(said[-2 * NOUN_WORDS - 1 :], "total" in lead) for said in pieces)


def has_verdicts(lines: Iterable[str]) -> bool:
    """Do two of these lines, or their cells, open with a verdict?"""
    cells = "|".join(lines).replace("*", "").replace("\ufe0f", "").split("|")
    return sum(not VERDICTS.keys().isdisjoint(cell.split(None, 2)[:2]) for cell in cells) > 1


def _has_count(said: list[str], of_a_total: bool) -> bool:
    """Is there a number with a plural or a closing bracket soon after it?"""
    for at, word in enumerate(said):
        bare = word.strip("*_(),:")
        if bare in COUNT_WORDS or (bare[:1].isdigit() and bare.replace(",", "").isdigit()):
            noun = said[at + 1 : at + 1 + NOUN_WORDS]
            is_plural = any(word.rstrip("*_),.:;!?").endswith("s") for word in noun)
            if bare != "1" and (of_a_total or is_plural or ")" in "".join(said[at : at + 2])):
                return True
    return False


def _could_be_entry(line: str) -> bool:
    opening = line.lstrip(" \t#").partition(" ")[0]
    return opening in _BULLETS or opening[:1] == "|" or opening.strip("*")[:-1].isdigit()


def _leads(above: str, entry: str) -> bool:
    """An entry can lead only into entries that are further in, unless it is a title."""
    is_level = len(entry) - len(entry.lstrip()) <= len(above) - len(above.lstrip())
    is_sibling = is_level and _could_be_entry(above) and not above.startswith(("#", "**"))
    return not is_sibling and _has_count(above.split(), "total" in above)
