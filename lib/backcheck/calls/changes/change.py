"""One change to a file, and whether it could alter what a check would report."""

from __future__ import annotations

from collections.abc import Sequence

from backcheck.core import paths
from backcheck.core.enums import Name

_UNKNOWN_SIZE = 100
_DOCSTRING_MARKS = ('"""', "'''")
_HASH_COMMENTS = ("python", "ruby", "shell", "elixir", "r", "perl")


class How(Name):
    EDITED = "edited"
    WRITTEN = "written"  # created, or replaced whole
    PATCHED = "patched"  # from a file that is not shown
    DELETED = "deleted"
    FORMATTED = "formatted"  # by a formatter or a linter's fixes
    RESTORED = "restored"  # put back by version control, or from a backup
    SWITCHED = "switched"  # version control replaced the working tree


class Change:
    """`path` is empty where it is not known. `position` is the command's index in its line."""

    def __init__(
        self, path: str, how: How, cwd: str = "", edits: Sequence[tuple[str | None, str]] = ()
    ) -> None:
        self.path = paths.join(cwd, path) if path else ""
        self.how, self.cwd, self.edits = how, cwd, edits
        self.done = True
        self.position = 0
        self.script = ""  # the inline script that made it, read only if that matters

    @property
    def language(self) -> str:
        return paths.language(self.path)

    @property
    def shown(self) -> str:
        """The path from the working folder down."""
        return paths.relative(self.path, self.cwd)

    @property
    def is_test(self) -> bool:
        return paths.is_test(self.shown)

    @property
    def size(self) -> int:
        """Lines of code added, removed or altered. A change that is not shown counts as large."""
        if not self.edits:
            return _UNKNOWN_SIZE
        sides = [
            (_code_lines(old or "", self.language), _code_lines(new, self.language))
            for old, new in self.edits
        ]
        return sum(max(len(set(a) - set(b)), len(set(b) - set(a))) for a, b in sides)

    @property
    def matters(self) -> bool:
        """Is this known to have changed what the project's code does?"""
        if self.how == How.PATCHED:
            return True
        if self.how not in (How.EDITED, How.WRITTEN, How.DELETED) or not self.language:
            return False
        if paths.is_scratch(self.path, self.cwd) or paths.is_documentation(self.path):
            return False
        edits = self.edits or self._scripted_edits()
        return not edits or any(_alters_code(*edit, self.language) for edit in edits)

    def _scripted_edits(self) -> Sequence[tuple[str | None, str]]:
        if ".replace(" not in self.script:
            return ()
        from backcheck.calls.changes.scripts import replacements

        self.edits = replacements(self.script)
        self.script = ""
        return self.edits


def _alters_code(old: str | None, new: str, language: str) -> bool:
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
    return "version" in name.lower() and number[:1].isdigit() and "." in number


_STATEMENTS = ("return", "assert", "import", "from", "if", "for", "while", "raise", "yield")
