"""Things that are known by the form of their names: files, commits, tickets and tests."""

from __future__ import annotations

from backcheck.core.patterns import words

FILE, COMMIT, TICKET, TEST = "file", "commit", "ticket", "test"

# A list under one of these nouns that does not name such things says something about them.
NAMED = {"files": FILE, "commits": COMMIT, "prs": TICKET, "tests": TEST, "cases": TEST}
_TICKETED = words("issues bugs tickets requests follow-ups")
_EXTENSIONS = words(
    """c cc cfg cjs conf cpp cs css csv dart example ex exs go gradle h hpp html ini ipynb java js
    json jsonl jsx kt lock lua md mdx mjs mod php png proto ps1 py rb rs rst scala scss sh sql sum
    svelte svg swift tf toml ts tsx txt vue xml yaml yml zig"""
)
_BARE_FILES = words("makefile dockerfile license readme gemfile justfile .gitignore .env")


def kind_of_noun(noun: str) -> str:
    return TICKET if noun in _TICKETED else NAMED.get(noun, "")


def kind_of_name(token: str, before: str = "") -> str:
    """What this token names, or "" if its form does not say."""
    name = token.strip("`").lower()
    if (before + name).startswith("#") and name.lstrip("#").isdecimal():
        return TICKET
    _, dot, extension = name.partition(":")[0].rpartition("/")[2].rpartition(".")
    if " " not in name and ((dot and extension in _EXTENSIONS) or dot + extension in _BARE_FILES):
        return FILE
    if 7 <= len(name) <= 40 and not name.strip("0123456789abcdef") and not name.isalpha():
        return COMMIT
    return TEST if name.startswith("test") and len(name) > len("testing") else ""


def names(tokens: list[str], kind: str) -> list[str]:
    """The names of this kind. A link's address repeats its text, and is passed over."""
    return [
        token.strip("`").partition(":")[0]
        for earlier, before, token in zip(["", "", *tokens], ["", *tokens], tokens)
        if (earlier, before) != ("]", "(") and kind_of_name(token, before) == kind
    ]
