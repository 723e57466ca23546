"""Text from a session stays text: one bounded line, with no control codes and no secrets.

Feedback reaches the model with the host's authority, and the user's screen unescaped. So whatever
we did not write goes through `quoted` or `code`, or through `inert` where it stands by itself.
"""

from __future__ import annotations

import re
from functools import lru_cache

from backcheck.core.patterns import lazy

MASK = "***"

_ESCAPE = lazy(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")

# The one rule for secrets: a name that holds a telling word, any separator, then a value.
_TELLING = ("token", "secret", "passw", "passphrase", "credential", "cookie")
_EVERYDAY = ("pass", "pwd", "key", "auth")  # these tell only as part of a longer name
_NAME = r"""(?:
    (?i:token|secrets?|passw(?:or)?d|passphrase|credentials?|cookie)
    |(?i:(?:api|access|private|secret)key)
    |(?:(?<=[_?&;])|(?<=\w[.-]))(?i:pass|pwd|key|auth)
    |(?<=[a-z])(?:Pass|Pwd|Key|Auth)
)(?![a-z]|(?<=[A-Z])[A-Z])[\w-]{0,40}"""
_CLOSE = r"""(?:\\{0,3}["'`]\]?)?"""  # of a name in quotes
_SEPARATOR = r"[ \t]{0,40}(?::\ ?\w{1,20}\ =|[:?]=|=>|=(?!=)|:(?!:))[ \t]{0,40}"
_VALUE = r"""(?![\\"']{0,4}\$[A-Z_{(]|[\[{]|(?i:true|false|none|null)\b)(?:
    [bru]?(?P<quote>\\{0,3}["'])(?:\\.|[^\\\n]){1,4000}?(?P=quote)
    |`[^\s`]{1,4000}`
    |\\{0,3}["'][^\s"'`][^\n`]{0,4000}  # cut before its closing quote
    |(?:[^\s"'`&;,)]|[&;,)](?=[^\s"'`&)])(?![\w ]{1,40}=)){1,4000}
)"""
# "unexpected token: identifier" is a sentence, and sets nothing.
_PROSE = r"(?<=[a-z]\ )[a-z]{1,20}:\ [A-Za-z]{1,20}(?![^\s.,;`])"
_RANDOM = r"(?=[\w+/]{0,60}\d)(?=[\w+/]{0,60}[A-Z])[A-Za-z\d+/=]{12,}(?![\w.])"

_VENDORS = ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk_live_", "AKIA")
_PREFIXES = (
    *_VENDORS, "sk-", "sk_test_", "rk_live_", "xoxb-", "xoxp-", "xoxa-", "npm_", "pypi-", "hf_",
    "ASIA", "AIza", "eyJ",
)  # fmt: skip
_ANY = ("",)
# Each is two lists, with a member of both in the lower-case text, and a pattern whose first group
# is kept. After the rule come the secrets that are known by their place or their shape.
_SECRETS = tuple(
    (words, marks, lazy(pattern, re.VERBOSE))
    for words, marks, pattern in (
        (("private key",), _ANY,
            r"(-----BEGIN[A-Z ]{1,30}PRIVATE\ KEY[A-Z ]{0,9}-----)(?:[^-]|-(?!----))*"),
        (("cookie:",), _ANY,
            r"""(?i)(cookie:\ ?)[^\s="']{1,200}=[^\n"'`]+"""),
        (("bearer ", "basic "), _ANY,
            r"(?i)(\bbearer\ |authorization\W{1,4}basic\ )[\w.~+/=-]{8,}"),
        (("authorization",), _ANY,
            r"(?i)(authorization\W{1,4}token\ )[\w.~+/=-]+"),
        (("://",), _ANY,
            r"(://[^\s/:@]{0,200}:)(?!\d+[/?\#])(?:[^\s`]{1,1000}(?=@)|[^\s/`]{40,})"),
        (("://",), ("@",),
            r"(://)[\w-]{20,400}(?=[@:][^\s/]{0,40}@|@)"),
        (_TELLING + _EVERYDAY, "=:",
            rf"((?!{_PROSE}){_NAME}{_CLOSE}{_SEPARATOR}){_VALUE}"),
        (_TELLING + _EVERYDAY, ("</",),
            rf"({_NAME}>)[^<\n]{{1,4000}}(?=</)"),
        (_TELLING + _EVERYDAY, ("--",),
            rf"((?<!\w)--[\w-]{{0,30}}?{_NAME}\ )(?!-){_VALUE}"),
        ((*_TELLING, "key"), " \t",
            rf"({_NAME}[ \t]{{1,40}}){_RANDOM}"),
        (_EVERYDAY, "='\"",
            rf"""(\b(?i:pass|pwd|key|auth)(?:=|{_CLOSE}{_SEPARATOR}\\?["'])){_RANDOM}"""),
        (("curl",), _ANY,
            r"""(\s(?:-u\ ?|--user[ =])["']?[^\s:"']{1,200}:)[^\s"'`]+"""),
        (("mysql", "mariadb"), (" -p",),
            rf"((?:mysql|mariadb)[^\n|;&]{{0,200}}?\ -p){_VALUE}"),
        (("login", "sshpass"), (" -p",),
            rf"((?:\ login\ [^\n|;&]{{0,200}}?|sshpass\ )(?<=\ )-p\ ?){_VALUE}"),
        (tuple(map(str.lower, _VENDORS)), _ANY,
            rf"({'|'.join(_VENDORS)})[A-Za-z\d]{{16}}[\w-]*"),
        (tuple(map(str.lower, _PREFIXES)), _ANY,
            rf"(?<![A-Za-z])({'|'.join(_PREFIXES)})(?=[\w.-]{{0,80}}[\dA-Z])[\w.-]{{16,}}"),
    )
)  # fmt: skip


def without_colour(text: str) -> str:
    return _ESCAPE().sub("", text) if "\x1b" in text or "^[[" in text else text


def masked(text: str) -> str:
    """Without keys, bearer tokens and passwords."""
    lowered = text.replace("passed", " ").lower()  # it is on every receipt, and names no secret
    for words, marks, pattern in _SECRETS:
        if any(map(lowered.__contains__, marks)) and any(map(lowered.__contains__, words)):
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
    # CI runners obey such a mark anywhere in a line of a job's log.
    line = masked(line).replace("##[", "## [").replace("##vso[", "##vso [")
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
