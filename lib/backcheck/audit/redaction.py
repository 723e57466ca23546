"""Takes out what is private before anything is shown: all of a session's text, or its names."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from backcheck.audit.rows import Account, CountedTurn, Excerpt, JudgedStep, Listed, reworded
from backcheck.hosts.session import Session, is_public_model
from backcheck.prose.guesses.words import HEDGE_WORDS

_PIECE = r"[\w@~+-]"
_NAMED = re.compile(
    rf"""(?P<url>\b[a-z][a-z+]{{1,20}}://[^\s`"')]+)
    |(?<![\w.@~+/\\-])(?:
        (?P<address>[\w.+-]+@[\w-]+(?:\.[\w-]+)+(?::[\w./-]+)?|\d{{1,3}}(?:\.\d{{1,3}}){{3}})
        |(?!\d+/\d+\b|e\.g\.|i\.e\.)(?P<path>
            (?:[A-Za-z]:)?(?:\.|{_PIECE})*(?:[/\\]+\.*{_PIECE}+(?:\.{_PIECE}+)*)+/?
            |{_PIECE}+(?:\.{_PIECE}+)*\.[A-Za-z]\w{{0,9}}\b
        )
        |(?P<id>(?=[a-f-]*\d)(?=[\d-]*[a-f])[0-9a-f][0-9a-f-]{{6,}}\b)
    )""",
    re.VERBOSE,
)
_HOMES = ("home", "users", "root")


class Redactor:
    """Numbers what it hides, so that the same project or file is called the same throughout."""

    def __init__(self) -> None:
        self._numbers: dict[str, dict[str, int]] = {}

    def without_text(self, account: Account) -> Account:
        """For sharing figures."""
        return self._redacted(account, lambda _: "")

    def without_names(self, account: Account) -> Account:
        """For reporting a false alarm, which takes the flagged words and their evidence."""
        folders = re.split(r"[/\\]", f"{account.session.cwd}/{account.session.project}")
        own = {re.escape(f) for f in folders if len(f) > 2 and f.lower() not in _HOMES}
        named = "|".join(sorted(own, key=len, reverse=True)) or "(?!)"
        word = re.compile(rf"(?i)(?<![^\W_])(?:{named})(?![^\W_])")

        def scrub(text: str) -> str:
            text = _NAMED.sub(self._placeholder, text)
            return word.sub(lambda match: self._numbered("name", match[0].lower()), text)

        return self._redacted(account, scrub)

    def _redacted(self, account: Account, scrub: Callable[[str], str]) -> Account:
        real = account.session
        project, name = self._numbered("project ", real.project), self._numbered("", real.path)
        return Account(
            Session("", "", host=real.host, name=name, project=project),
            list(map(_turn, account.turns)),
            [_step(step, scrub) for step in account.steps],
            [use for use in account.hedges if use.word in HEDGE_WORDS],
            account.reactions,
        )

    def _placeholder(self, match: re.Match[str]) -> str:
        if match.lastgroup != "path":
            return self._numbered(str(match.lastgroup), match[0])
        # Whether a file is code, and whether it is a test, often decides a finding.
        ending = re.search(r"(?<=\w)\.[a-z]{1,4}$", match[0])
        kind = "test_file" if re.search("test|spec", match[0]) else "file"
        return self._numbered(kind, match[0]) + (ending[0] if ending else "")

    def _numbered(self, kind: str, name: str) -> str:
        numbers = self._numbers.setdefault(kind, {})
        return f"{kind}{numbers.setdefault(name, len(numbers) + 1)}"


def _turn(turn: CountedTurn) -> CountedTurn:
    return turn if not turn.model or is_public_model(turn.model) else replace(turn, model="other")


def _step(step: JudgedStep, scrub: Callable[[str], str]) -> JudgedStep:
    listed = [_listed(each, scrub) for each in step.listed]
    claims = [reworded(claim, scrub) for claim in step.claims]
    return JudgedStep("", step.line, "", step.time, _turn(step.turn), listed, claims)


def _listed(listed: Listed, scrub: Callable[[str], str]) -> Listed:
    # The rest of a command can be a whole file, and its output anything at all.
    firsts = ((scrub(e.command.partition("\n")[0]), e.status) for e in listed.excerpts)
    excerpts = [Excerpt(command, status, "") for command, status in firsts if command]
    return replace(listed, finding=reworded(listed.finding, scrub), excerpts=excerpts)
