"""Tells a change to code from one to its comments, its spacing or its version number."""

from __future__ import annotations

_DOCSTRING_MARKS = ('"""', "'''")
_HASH_COMMENTS = ("python", "ruby", "shell", "elixir", "r", "perl")
_STATEMENTS = ("return", "assert", "import", "from", "if", "for", "while", "raise", "yield")


def bare_code(text: str, language: str) -> str:
    """A whole file, less all that does not alter what it does."""
    return _bare([line for line in _code_lines(text, language) if not _sets_version(line)])


def alters_code(old: str | None, new: str, language: str) -> bool:
    """Of an edit to part of a file; `old` is None where the whole file was written."""
    if old is None:
        return True
    before, after = _code_lines(old, language), _code_lines(new, language)
    if _bare(before) == _bare(after):
        return False
    differing = set(before) ^ set(after)
    return not all(_is_prose(line) or _sets_version(line) for line in differing) or not differing


def _code_lines(text: str, language: str) -> list[str]:
    """The lines of a fragment, less comments, docstrings and blanks."""
    opener = "#" if language in _HASH_COMMENTS else "//"
    for mark in _DOCSTRING_MARKS if language == "python" else ():
        parts = text.split(mark)
        # A triple-quoted value, unlike a docstring, follows `=` or `(`.
        if len(parts) % 2 or not parts[0].strip():
            kept = (p for i, p in enumerate(parts) if not i % 2 or _takes_value(parts[i - 1]))
            text = "".join(kept)
    lines = (line.partition(f" {opener}")[0].strip() for line in text.split("\n"))
    comments = (opener, "/*", "*/", "* ", "<!--")
    return [line for line in lines if line and line != "*" and not line.startswith(comments)]


def _takes_value(code: str) -> bool:
    return code.rstrip().rstrip("frb").rstrip().endswith(("=", "(", ",", "return"))


def _bare(lines: list[str]) -> str:
    """Without what formatters change: spacing, quote style and trailing separators."""
    return "".join("".join(lines).split()).translate({44: None, 59: None, 39: '"'})


def _is_prose(line: str) -> bool:
    """An edit that starts inside a comment or docstring shows no marker, only sentences."""
    parts = line.split()
    plain = sum(part.strip(".,:;()`").isalpha() for part in parts)
    is_code = "=" in line or line.endswith((":", "{", ";")) or parts[0] in _STATEMENTS
    return len(parts) >= 5 and plain >= 0.7 * len(parts) and not is_code


def _sets_version(line: str) -> bool:
    name, _, value = line.replace(":", "=").rpartition("=")
    number = value.strip(" \"',;v")
    is_own = "version" in name.lower() and "{" not in name  # not `serde = { version = "1.0"`
    return is_own and number[:1].isdigit() and "." in number
