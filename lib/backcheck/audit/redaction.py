"""Takes out what is private before anything is shown: all of a session's text, or its names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from backcheck.audit.rows import Account, CountedTurn, Excerpt, JudgedStep, Listed, reworded
from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.model import Call, Step
from backcheck.core.patterns import words
from backcheck.hosts.session import Session
from backcheck.prose.guesses.words import HEDGE_WORDS

_PIECE = r"[\w@~+-]"
_NAMED = re.compile(
    rf"""(?P<url>\b[a-z][a-z+]{{1,20}}://[^\s`"')]+)
    |(?<![\w.@~+/\\-])(?:
        (?P<address>
            [\w.+-]+@[\w-]+(?:\.[\w-]+)*(?::[\w./~-]+)?
            |\d{{1,3}}(?:\.\d{{1,3}}){{3}}
            |(?i:(?=[\da-f:]*::|(?:[\da-f]+:){{7}})[\da-f]{{1,4}}(?::[\da-f]{{0,4}}){{2,7}})(?!\w)
        )
        |(?!\d+/\d+\b|e\.g\.|i\.e\.)(?P<path>
            (?:[A-Za-z]:)?(?:\.|{_PIECE})*(?:[/\\]+\.*{_PIECE}+(?:\.{_PIECE}+)*)+/?
            |{_PIECE}+(?:\.{_PIECE}+)*\.[A-Za-z]\w{{0,9}}\b
        )
        |(?P<id>(?=[a-f-]*\d)(?=[\d-]*[a-f])[0-9a-f][0-9a-f-]{{6,}}\b)
    )""",
    re.VERBOSE,
)
# Folders that tell nothing, and whose names the words of a report need.
_ORDINARY = words(
    "home users root tmp src lib app bin docs test tests spec build lint types check checks code"
)
_VENDORS = re.compile(r"claude|gpt|gemini|codex|o\d|grok|openai")
_PUBLISHED = words(
    "claude gpt gemini codex grok openai opus sonnet haiku fable instant mini nano max pro flash "
    "lite turbo spark oss code fast chat thinking preview exp latest"
)
_VERSION = re.compile(r"o\d|\d{1,4}[a-z]?|20\d{6}")
# The edges of a name, which may be one hump of a longer word, as in `AcmeBilling`.
_START, _END = r"(?:(?<![^\W_])|(?<=[a-z])(?=[A-Z]))", r"(?:(?![^\W_])|(?<=[a-z])(?=[A-Z]))"
_LONGEST_PATH = 300


def paths_in(steps: Iterable[Step]) -> Iterator[str]:
    """What the record knows to be a file, or a folder, which ends in a slash."""
    for call in (step for step in steps if isinstance(step, Call)):
        effects = effects_of(call)
        yield from (f"{call.cwd}/", call.path, *(change.path for change in effects.attempts))
        yield from (f"{command.directory}/" for command in effects.commands)
        yield from (target for run in effects.runs for target in run.targets)


class Redactor:
    """Numbers what it hides, so that the same project or file is called the same throughout."""

    def __init__(self) -> None:
        self._numbers: dict[str, dict[str, int]] = {}

    def without_text(self, account: Account) -> Account:
        """For sharing figures."""
        return self._redacted(account, lambda _: "")

    def without_names(self, account: Account) -> Account:
        """For reporting a false alarm, which takes the flagged words and their evidence."""
        session = account.session
        known = {f"{session.cwd}/", f"{session.project}/", *account.paths}
        parts = [re.split(r"[/\\]", path) for path in known if len(path) <= _LONGEST_PATH]
        # A path with a space is first closed up. It may be shown from any of its folders down.
        tails = {"/".join(each[start:]) for each in parts for start in range(len(each))}
        spaced = _any_of(tail for tail in tails if " " in tail and paths.name(tail))
        folders = {name for each in parts for name in each[:-1] if name.lower() not in _ORDINARY}
        models = {turn.model for turn in account.turns if not _is_public_model(turn.model)}
        named = _any_of(name for name in folders | models if len(name) > 2)

        def scrub(text: str) -> str:
            text = spaced.sub(lambda match: re.sub(r"[^\w./]", "_", match[0]), text)
            text = _NAMED.sub(self._placeholder, text)
            return named.sub(lambda match: self._numbered("name", match[0].lower()), text)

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
            unjudged=[("", "") for _ in account.unjudged],
        )

    def _placeholder(self, match: re.Match[str]) -> str:
        if match.lastgroup != "path":
            return self._numbered(str(match.lastgroup), match[0])
        # Whether a file is code, and whether it is a test, often decides a finding.
        path = match[0]
        ending = re.search(r"(?<=\w)\.[a-z]{1,4}$", path)
        kind = "test_file" if re.search("test|spec", path) else "file"
        return self._numbered(kind, path) + (ending[0] if ending else "")

    def _numbered(self, kind: str, name: str) -> str:
        numbers = self._numbers.setdefault(kind, {})
        return f"{kind}{numbers.setdefault(name, len(numbers) + 1)}"


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(f"{_START}(?i:{longest_first or '(?!)'}){_END}")


def _is_public_model(name: str) -> bool:
    """Is each word a vendor's own? A gateway's name, or a tuned model's, can hold a customer's."""
    parts = re.split(r"[-.]", name)
    is_published = all(part in _PUBLISHED or _VERSION.fullmatch(part) for part in parts)
    return is_published and bool(_VENDORS.fullmatch(parts[0]))


def _turn(turn: CountedTurn) -> CountedTurn:
    return turn if not turn.model or _is_public_model(turn.model) else replace(turn, model="other")


def _step(step: JudgedStep, scrub: Callable[[str], str]) -> JudgedStep:
    listed = [_listed(each, scrub) for each in step.listed]
    claims = [reworded(claim, scrub) for claim in step.claims]
    return JudgedStep("", step.line, "", step.time, _turn(step.turn), listed, claims)


def _listed(listed: Listed, scrub: Callable[[str], str]) -> Listed:
    # The rest of a command can be a whole file, and its output anything at all.
    firsts = ((scrub(e.command.partition("\n")[0]), e.status) for e in listed.excerpts)
    excerpts = [Excerpt(command, status, "") for command, status in firsts if command]
    return replace(listed, finding=reworded(listed.finding, scrub), excerpts=excerpts)
