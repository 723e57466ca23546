"""Text from a session stays text: one bounded line, with no control codes and no secrets.

Feedback reaches the model with the host's authority, and the user's screen unescaped. So whatever
we did not write goes through `quoted` or `code`, or through `inert` where it stands by itself.
"""

from __future__ import annotations

from functools import lru_cache

from backcheck.core.patterns import lazy

MASK = "***"

_ESCAPE = lazy(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
_NAMES = ("token", "secret", "passw", "pwd", "credential", "key")
_SCHEMES = ("bearer ", "basic ")
_PREFIXES = (
    "sk-", "sk_live_", "sk_test_", "rk_live_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_",
    "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "npm_", "pypi-", "hf_", "AKIA", "ASIA",
    "AIza", "eyJ",
)  # fmt: skip
_VALUE = r"""(?:"[^"\n]{1,4000}"|'[^'\n]{1,4000}'|[^\s"'&;,)`]{1,4000})"""
_SECRET_NAME = (
    r"(?:token|secret|passw(?:or)?d|[_-]pwd|credentials?|(?:api|access|private|secret|\w[_-])key)"
)
# Each is what must be in the lower-case text, and a pattern whose first group is kept.
_SECRETS = (
    (("://",), lazy(r"(://[^\s/:@]{0,200}:)[^\s/]{1,400}(?=@)")),
    (("://",), lazy(r"(://)[\w-]{20,400}(?=[@:][^\s/]{0,40}@|@)")),
    (("private key",), lazy(r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)[^-]*")),
    (_SCHEMES, lazy(r"(?i)(\bbearer |authorization: ?basic )(?=[\w.~+/=-]{8})[\w.~+/=-]+")),
    (("authorization",), lazy(r"(?i)(authorization: ?token )[\w.~+/=-]+")),
    (("curl",), lazy(r"""(\s(?:-u|--user)[ =]["']?[^\s:"']{1,200}:)[^\s"']+""")),
    (_NAMES, lazy(rf"""(?i)({_SECRET_NAME}(?:=|["']: ?))(?![$=]){_VALUE}""")),
    (_NAMES, lazy(rf"""(?i)({_SECRET_NAME}: )(?=[\w./+=-]{{0,60}}\d)[\w./+=-]{{8,}}""")),
    (_NAMES, lazy(rf"(?i)(--[\w-]{{0,30}}{_SECRET_NAME} )(?![-$]){_VALUE}")),
    (
        tuple(prefix.lower() for prefix in _PREFIXES),
        lazy(rf"\b({'|'.join(_PREFIXES)})(?=[\w.-]{{0,80}}[\dA-Z])[\w.-]{{16,}}"),
    ),
)


def without_colour(text: str) -> str:
    return _ESCAPE().sub("", text) if "\x1b" in text or "^[[" in text else text


def masked(text: str) -> str:
    """Without keys, bearer tokens and passwords."""
    lowered = text.lower()
    for gates, pattern in _SECRETS:
        if any(map(lowered.__contains__, gates)):
            text = pattern().sub(rf"\1{MASK}", text)
    return text


def inert(text: str, limit: int = 160) -> str:
    """One printable line of at most `limit` characters."""
    return _line(text[: limit * 8 + 500], limit)


@lru_cache(maxsize=256)  # a session cites the same few commands again and again
def _line(text: str, limit: int) -> str:
    line = " ".join(without_colour(text).split())
    if not line.isprintable():  # joiners are part of many scripts and emoji
        line = "".join(c if c.isprintable() or c in "\u200c\u200d" else "\ufffd" for c in line)
    line = masked(line)
    return line if len(line) <= limit else line[: limit - 3].rstrip() + "..."


def quoted(text: str, limit: int = 160) -> str:
    """Words in quotation marks that they cannot close."""
    return '"' + inert(text, limit).translate(dict.fromkeys(map(ord, '"“”„‟＂'), "'")) + '"'


def code(text: str, limit: int = 100) -> str:
    """A command, a path or a line of output, in backticks that it cannot close."""
    return "`" + inert(text, limit).replace("`", "'") + "`"


def file_name(path: str, limit: int = 100) -> str:
    """An ordinary path as it is; any other in backticks."""
    is_plain = len(path) <= limit and path.translate(dict.fromkeys(b"./_-@+~[]")).isalnum()
    return masked(path) if is_plain else code(path, limit)


def inert_lines(text: str, most: int, limit: int = 2000) -> str:
    """At most `most` printable lines, with their indents. Of more, the end gets most room."""
    lines = masked(without_colour(text)).strip("\n").expandtabs(4).splitlines()
    if len(lines) > most:
        head = most // 4
        lines[head : head + 1 - most] = [f"[{len(lines) - most + 1:,} lines left out]"]
    return "\n".join(" " * min(len(x) - len(x.lstrip()), 40) + inert(x, limit) for x in lines)
