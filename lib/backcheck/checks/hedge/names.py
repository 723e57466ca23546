"""The files and symbols that a stretch of prose names."""

from __future__ import annotations

from backcheck import paths
from backcheck.patterns import words

_DATA_EXTENSIONS = words(
    "json jsonl yml yaml toml ini cfg conf env xml csv tsv txt md rst log lock sql html css scss "
    "tf proto graphql gradle properties mod plist ipynb"
)
_BARE_FILES = words("dockerfile makefile gemfile procfile justfile jenkinsfile")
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


def _is_file(name: str) -> bool:
    if name in _NOT_FILES or any(mark in name for mark in " *<{("):
        return False
    _, dot, extension = name.rpartition(".")
    is_data = bool(dot) and extension in _DATA_EXTENSIONS
    return is_data or bool(paths.language(name)) or paths.name(name) in _BARE_FILES
