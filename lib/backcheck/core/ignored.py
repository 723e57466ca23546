"""The `ignored_paths` setting: globs that match a file or a folder at any depth."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache


def is_ignored(path: str, patterns: tuple[str, ...]) -> bool:
    """`path` is from the project down, with forward slashes."""
    return bool(patterns) and _matcher(patterns).match(f"/{path}/") is not None


@cache
def _matcher(patterns: tuple[str, ...]) -> re.Pattern[str]:
    globs = (form for glob in map(_bare, patterns) if glob for form in _forms(glob))
    return re.compile("|".join(translate(f"*/{glob}/*") for glob in globs) or "(?!)")


def _bare(pattern: str) -> str:
    """Without what says "here", "at any depth" or "and all below", which goes without saying."""
    parts = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]
    while len(parts) > 1 and "**" in (parts[0], parts[-1]):
        del parts[0 if parts[0] == "**" else -1]
    # `translate` would search the rest of the pattern for the end of each open bracket.
    closed, bracket, rest = "/".join(parts).rpartition("]")
    return closed + bracket + rest.replace("[", "[[]")


def _forms(glob: str) -> set[str]:
    """`a/**/b` also stands for `a/b`."""
    return {glob, glob.replace("/**/", "/")}
