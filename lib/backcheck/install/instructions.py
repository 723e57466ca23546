"""The short rule that installing adds to an agent's instructions, between two marker lines."""

from __future__ import annotations

import re

from backcheck.core import jsontext

BEGIN, END = "<!-- backcheck:begin -->", "<!-- backcheck:end -->"
RULE = """\
## Evidence

- When a file or a command can settle a question, check instead of guessing.
- When you cannot check, say so and ask.
- Claim only what you saw. Report a test, build or fix as working only after you have seen it
  work since your last change, and say what you did not run.
"""

# The heading and the items. Any other text between the markers is the user's, so a passage that
# leaves RULE must stay known here.
_PASSAGES = [passage.split() for passage in RULE.removeprefix("## ").split("\n- ")]
# A Markdown formatter may wrap a passage anew, or change its bullet or its style of heading.
_OURS = [
    re.compile(
        r"(?m)^[ \t#*+-]*" + r"\s+".join(map(re.escape, words)) + r"[ \t#]*\r?\n(?:-+\r?\n)?"
    )
    for words in _PASSAGES
]
_MARKER = re.compile(rf"(?:^|(?<=\ufeff))({BEGIN}|{END})(?=[ \t]*\r?$)", re.MULTILINE)


def with_rule(text: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if spans := _spans(text):
        start, end = spans[0]
        if all(passage.search(text, start, end) for passage in _OURS):
            return text
        return text[:start] + _block(_theirs(text[start:end]), newline) + text[end:]
    if text.lstrip(jsontext.BOM):
        text += newline if text.endswith("\n") else newline * 2
    return text + _block("", newline) + newline


def without_rule(text: str) -> str:
    for start, end in reversed(_spans(text)):
        before, theirs = text[:start], _theirs(text[start:end])
        if not theirs:
            before = re.sub(r"(?<=\n)\r?\n\Z", "", before)
        text = before + theirs + re.sub(r"\A[ \t]*\r?\n", "", text[end:])
    return text


def _block(theirs: str, newline: str) -> str:
    return f"{BEGIN}\n{RULE}".replace("\n", newline) + theirs + END


def _theirs(block: str) -> str:
    """The lines between the markers that we did not write."""
    kept = block.partition("\n")[2].removesuffix(END)
    for passage in _OURS:
        kept = passage.sub("", kept, count=1)
    return re.sub(r"\A(?:[ \t]*\r?\n)+", "", kept)


def _spans(text: str) -> list[tuple[int, int]]:
    """With a marker missing, there is no telling where our text ends and the user's begins."""
    markers = list(_MARKER.finditer(text))
    for number, marker in enumerate(markers):
        closes = number % 2 == 1
        if marker[1] != (END if closes else BEGIN) or (not closes and marker is markers[-1]):
            cause = f"{BEGIN} and {END} must come as a pair"
            raise jsontext.MalformedError(text, marker.start(), cause)
    return [(begin.start(), end.end()) for begin, end in zip(markers[::2], markers[1::2])]
