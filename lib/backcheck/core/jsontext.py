"""JSON files as people and their editors save them, with errors that name the cause."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

BOM = "\ufeff"
SPACE = " \t\r\n"


class MalformedError(ValueError):
    """What is wrong with a text, and where."""

    def __init__(self, text: str, position: int, cause: str) -> None:
        before = text[:position].lstrip(BOM)
        place = json.JSONDecodeError(cause, before, len(before))
        super().__init__(f"line {place.lineno}, column {place.colno}: {cause}")


def load(content: bytes) -> dict[str, Any]:
    """The object in a file that we only read, in any encoding that `json` knows."""
    try:
        return parse(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError as error:
        good = error.object[: error.start].decode(error.encoding, "replace")
        cause = f"text that is not {error.encoding.upper()}; save the file as UTF-8"
        raise MalformedError(good, len(good), cause) from None


def parse(text: str) -> dict[str, Any]:
    """The object that the text holds. A blank text holds an empty one."""
    text = text.lstrip(BOM)
    start = len(text) - len(text.lstrip(SPACE))
    if start == len(text):
        return {}

    def refuse(word: str) -> NoReturn:  # Python takes NaN and Infinity; nothing else does
        raise json.JSONDecodeError(f"{word} is not JSON", text, text.find(word))

    try:
        value = json.loads(text, parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise MalformedError(text, *_cause(text, error)) from None
    except (RecursionError, ValueError):
        raise MalformedError(text, start, "a value too deep or too long to read") from None
    if not isinstance(value, dict):
        raise MalformedError(text, start, "the file must hold one object, in { }")
    return value


def _cause(text: str, error: json.JSONDecodeError) -> tuple[int, str]:
    """Python says what it expected. People need to hear what they typed."""
    position, found = error.pos, text[error.pos :]
    before = text[:position].rstrip(SPACE)
    if "escape" in error.msg:
        return position, "a lone backslash; write \\\\ or /"
    if "control character" in error.msg:
        return position, "a line break or tab inside a string; is a closing quote missing?"
    if found.startswith(("//", "/*", "#")):
        return position, "a comment, which JSON does not allow"
    # Python 3.13 points at the comma, and earlier versions at the bracket after it.
    if "trailing comma" in error.msg or (found.startswith(("}", "]")) and before.endswith(",")):
        return text.rindex(",", 0, position + 1), "a trailing comma, which JSON does not allow"
    if found.startswith(tuple("'‘’“”")):
        return position, 'a single or curly quote, where JSON needs a plain "'
    if found.startswith("```"):
        return position, "a Markdown code fence, which is not part of the JSON"
    if not found or error.msg.startswith("Unterminated"):
        return position, "the file ends too soon; is a closing quote or bracket missing?"
    if not found[0].isprintable():
        return position, f"an invisible character, U+{ord(found[0]):04X}"
    return position, _EXPECTED.get(error.msg, error.msg)


_EXPECTED = {
    "Expecting ',' delimiter": "a comma or a closing bracket is missing",
    "Expecting ':' delimiter": "a colon is missing",
    "Expecting property name enclosed in double quotes": "a key must be in double quotes",
    "Expecting value": "not a value; text needs double quotes, and true and false are lower case",
    "Extra data": "more text after the closing }",
}
