"""The files and symbols that a stretch of prose names."""

from __future__ import annotations

from backcheck import paths
from backcheck.patterns import words

_SETUP_FILES = words(
    "json yml yaml toml ini cfg conf xml sql tf proto graphql gradle cmake properties mod plist"
)
_BARE_FILES = words("dockerfile containerfile makefile gemfile procfile justfile jenkinsfile")
_OTHER_FILES = words("env jsonl csv tsv txt md rst log lock html css scss ipynb")
_NOT_FILES = words(
    "node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js console.log"
)


def files_in(tokens: list[str]) -> list[str]:
    """Each as written, without backticks or a line number."""
    names = (token.strip("`").partition(":")[0] for token in tokens)
    return [name for name in names if _is_file(name.lower())]


def symbols_in(tokens: list[str]) -> list[str]:
    """Code spans and snake_case words, less their backticks and arguments."""
    spans = (t.strip("`").partition("(")[0] for t in tokens if t[0] == "`" or "_" in t[1:])
    return [span for span in spans if len(span) > 2 and span.replace(".", "_").isidentifier()]


def is_setup_file(path: str) -> bool:
    """Does it say how the project is built or configured?"""
    name = paths.name(path).lower()
    return name in _BARE_FILES or _extension(name) in _SETUP_FILES


def _is_file(name: str) -> bool:
    if name in _NOT_FILES or any(mark in name for mark in " *<{("):
        return False
    return is_setup_file(name) or bool(paths.language(name)) or _extension(name) in _OTHER_FILES


def _extension(path: str) -> str:
    return path.rpartition(".")[2] if "." in path else ""
