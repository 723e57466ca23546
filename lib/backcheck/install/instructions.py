"""The short rule that installing adds to CLAUDE.md, between two marker lines."""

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

_MARKER = re.compile(rf"(?:^|(?<=\ufeff))({BEGIN}|{END})(?=[ \t]*\r?$)", re.MULTILINE)


def decode(content: bytes) -> str:
    """Bytes in a legacy encoding pass through unharmed."""
    if jsontext.encoding_of(content) == "utf-8":
        return content.decode("utf-8", "surrogateescape")
    return jsontext.decode(content)


def with_rule(text: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block = f"{BEGIN}\n{RULE}{END}".replace("\n", newline)
    if spans := _spans(text):
        return text[: spans[0][0]] + block + text[spans[0][1] :]
    if text.lstrip(jsontext.BOM):
        text += newline if text.endswith("\n") else newline * 2
    return text + block + newline


def without_rule(text: str) -> str:
    for start, end in reversed(_spans(text)):
        before = re.sub(r"(?<=\n)\r?\n\Z", "", text[:start])
        text = before + re.sub(r"\A\r?\n", "", text[end:])
    return text


def _spans(text: str) -> list[tuple[int, int]]:
    """With a marker missing, there is no telling where our text ends and the user's begins."""
    markers = list(_MARKER.finditer(text))
    for number, marker in enumerate(markers):
        closes = number % 2 == 1
        if marker[1] != (END if closes else BEGIN) or (not closes and marker is markers[-1]):
            cause = f"{BEGIN} and {END} must come as a pair"
            raise jsontext.MalformedError(text, marker.start(), cause)
    return [(begin.start(), end.end()) for begin, end in zip(markers[::2], markers[1::2])]
