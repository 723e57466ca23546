"""The files and symbols that a stretch of prose names."""

from __future__ import annotations

from backcheck.core import paths


def files_in(tokens: list[str]) -> list[str]:
    """Each as written, without backticks or a line number."""
    names = (token.strip("`").partition(":")[0] for token in tokens)
    return [name for name in names if paths.is_file_name(name)]


def symbols_in(tokens: list[str]) -> list[str]:
    """Code spans and snake_case words, less their backticks and arguments."""
    spans = (t.strip("`").partition("(")[0] for t in tokens if t[0] == "`" or "_" in t[1:])
    return [span for span in spans if len(span) > 2 and span.replace(".", "_").isidentifier()]
