"""What prose names by form alone: files, symbols, commits and pull requests."""

from __future__ import annotations

from backcheck.core import paths
from backcheck.core.patterns import words
from backcheck.prose.markdown import Sentence
from backcheck.prose.numbers import digits

_OTHER_ENDINGS = words(
    "css csv env example gitignore html ipynb jsonl lock log md mdx png rst scss sum svg tsv txt"
)
_BARE_FILES = words("license readme")
_NOT_FILES = words(
    "node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js console.log "
    "process.env"
)
_TICKET_LEADS = words("# pr mr")
_NUMBERED = words("run job build step item bug test")
_REFERRING = words("of from after before since on onto over than by for reverts reverting")
PULL_LINKS = ("/pull/", "/merge_requests/")


def is_file(token: str) -> bool:
    """Is it one file, as opposed to a pattern, a method or a product?"""
    name = _bare(token).lower()
    if name in _NOT_FILES or any(mark in name for mark in " *<{($"):
        return False
    _, dot, ending = name.rpartition(".")
    is_other = ending in (_OTHER_ENDINGS if dot else _BARE_FILES)
    return is_other or paths.is_setup_file(name) or bool(paths.language(name))


def files_in(tokens: list[str]) -> list[str]:
    """Each without its backticks or line number."""
    return [_bare(token) for token in tokens if is_file(token)]


def is_hash(token: str) -> bool:
    """Could it be a commit? Letters alone are a word, and bare digits a number."""
    name = token.strip("`").lower()
    is_hex = 7 <= len(name) <= 40 and not name.strip("0123456789abcdef")
    return is_hex and not name.isalpha() and not token.isdigit()


def own_hashes(tokens: list[str]) -> list[str]:
    """Those that are not only referred to, as "on top of `3be91c4`" is. Without backticks."""
    said = [token for token in tokens if token != "commit"]
    pairs = zip(["", *said], said)
    return [name.strip("`") for before, name in pairs if is_hash(name) and before not in _REFERRING]


def tickets_in(sentence: Sentence) -> list[int]:
    """The numbers of "#12", "PR 12" and a link to a pull request."""
    tokens = sentence.tokens
    triples = zip(["", *tokens], tokens, tokens[1:])
    named = [token for a, b, token in triples if b in _TICKET_LEADS and a not in _NUMBERED]
    for link in sentence.links:
        named += [link.partition(mark)[2].replace("#", "/").split("/")[0] for mark in PULL_LINKS]
    return list(dict.fromkeys(filter(None, map(digits, named))))


def _bare(token: str) -> str:
    return token.strip("` ").partition(":")[0]
