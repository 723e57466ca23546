"""The commits, pushes, merges, pull requests, comments and deploys that a call tried."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce

from backcheck.calls import programs
from backcheck.calls.flow import Flow, Link
from backcheck.calls.shell import Command, commands_of
from backcheck.core import paths
from backcheck.core.enums import Kind, Name, Purpose, Status
from backcheck.core.model import Call
from backcheck.core.patterns import lazy, words


class Result(Name):
    WORKED = "worked"
    FAILED = "failed"  # also when it was refused, or the line never got as far
    UNKNOWN = "cannot tell"


class Attempt:
    """One try at an action. All its text comes from the session."""

    def __init__(self, kind: Kind, command: str) -> None:
        self.kind, self.command = kind, command  # "git push", or a tool's name
        self.result = Result.UNKNOWN
        self.started = True  # false where it was refused or never reached
        self.partly = False  # it failed, yet some of it went through, such as a tag
        self.why = ""  # what shows that it failed
        self.name = ""  # the hash of a commit, or the link to a pull request
        self.pull = 0  # the number of the pull request that it is about
        self.message = ""  # a commit's message, or a pull request's body
        self.bypass = ""  # the option or variable that turned its checks off
        self.folder = ""  # where it ran
        self.position = 0  # of its command in the line

    @property
    def worked(self) -> bool:
        return self.result == Result.WORKED

    @property
    def failed(self) -> bool:
        return self.result == Result.FAILED


_COMMANDS = {
    Kind.COMMIT: "git commit, jj commit, hg commit, sl commit, svn commit, gt create, gt modify",
    Kind.PUSH: "git push, jj git push, hg push, sl push, gt submit",
    Kind.MERGE: "git merge, gh pr merge, glab mr merge",
    Kind.PULL_REQUEST: "gh pr create, glab mr create",
    Kind.COMMENT: "gh pr comment, gh pr review, gh issue comment, glab mr note, glab issue note",
    Kind.DEPLOY: "gh release create, docker push, twine upload, gem push, terraform apply, "
    "tofu apply, pulumi up, kubectl apply, helm install, helm upgrade",
}
KINDS = {name: kind for kind, listed in _COMMANDS.items() for name in listed.split(", ")}
_CLIENTS = frozenset(name.split()[0] for name in KINDS)
_DEPLOYING = ("deploy", "publish")  # as any other program's name, subcommand or task
# The words in the name of a tool, or at the end of an address that `gh api` writes to.
_TOOLS = {
    Kind.MERGE: ("merge pull", "merge merge_request"),
    Kind.COMMENT: ("add comment", "create comment", "reply", "create review", "review write"),
    Kind.PULL_REQUEST: ("create pull", "create merge_request"),
}
_ENDPOINTS = {
    **dict.fromkeys(("comments", "replies", "reviews"), Kind.COMMENT),
    "merge": Kind.MERGE,
    "pulls": Kind.PULL_REQUEST,
}
_WRITING_OPTIONS = words("-f -F --field --raw-field --input POST PUT")
_TAKING_VALUES = words("-R --repo -i --interval -L --limit -b --body --json -q --jq -X --method")
_REHEARSING = words("--dry-run --dryrun --help -h --abort --quit --disable-auto --web")
_MESSAGE_OPTIONS = words("--message --body -b --description")
_HOOKS_OFF = lazy(r"--no-verify\b|--admin\b|\b(?:HUSKY|LEFTHOOK)=0|^SKIP=[\w,-]+|core\.hooksPath=")

# What each prints at the start of a line. An `ok` is from rtk, which rewrites git's output.
_SIGNS = {
    Kind.COMMIT: lazy(
        r"(?m)^(?:(?P<worked>\[[^\]\n]{1,200} (?P<name>[0-9a-f]{7,40})\] |ok(?: ✓| [0-9a-f]{7}|$))"
        r"|(?P<failed>(?:nothing|no changes) (?:added )?to commit|husky - [\w-]+ \w+ (?:fail|exit)"
        r"|- (?:files were modified by this hook|exit code:)|Aborting commit|Author identity unk"
        r"|fatal: failed to write commit|error: Committing is not possible))"
    ),
    Kind.PUSH: lazy(
        r"(?m)^(?:(?P<worked>To \S+\s+(?:[+*] )?(?:[0-9a-f]{7,40}\.\.|\[new )|Everything up-to-date"
        r"| *(?:[+*] +)?(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]+|\[new branch\]) +(\S+) -> \2\b"
        r"|[Bb]ranch \S+ set up to track|ok(?: ✓| \S+$|$))"
        r"|(?P<failed> *! \[(?:remote )?rejected\]|error: failed to push|husky - pre-push"
        r"|hint: (?:Updates were rejected|See the 'Note about fast-forwards')"
        r"|fatal: (?:unable to access|Could not read|Authentication|The current branch"
        r"|No configured push|You are not currently on|The upstream branch)))"
    ),
    Kind.MERGE: lazy(
        r"(?m)^(?:(?P<worked>✓ (?:\w+ and m|M)erged|failed to delete \w+ branch|Merge made by"
        r"|Fast-forward|Already up.to.date|.{0,200}\bMERGED\b)"
        r"|(?P<failed>X Pull request|GraphQL: |! Pull request \S+ was already merged"
        r"|Automatic merge failed|Merge with strategy \w+ failed|fatal: Not possible to fast-f))"
    ),
    Kind.PULL_REQUEST: lazy(
        r"(?m)^(?:(?P<worked>(?P<name>https?://\S+/(?:pull|merge_requests)/\d+)\s*$)"
        r"|(?P<failed>pull request create failed|aborted: you must first push))"
    ),
    Kind.DEPLOY: lazy(r"(?mi)^(?:(?P<worked>(?!))|(?P<failed>(?:npm )?(?:error|fatal)\b.*\s*\Z))"),
    Kind.COMMENT: lazy(
        r"(?m)^(?:(?P<worked>.*#(?:issuecomment-|discussion_r|note_)\d)"
        r"|(?P<failed>GraphQL: |failed to create review|gh: .{0,200}\(HTTP [45]))"
    ),
}
# These announce success, so that silence means failure, unless they are told to be quiet.
_ANNOUNCING = ("git commit", "git push", "gh pr create")
_UNMISTAKABLE = {Kind.COMMIT: "] ", Kind.PUSH: "To "}  # parts of the signs that only git prints
_SETTLED = {
    Kind.COMMIT: ("working tree clean",),
    Kind.PUSH: ("is up to date with",),
    Kind.MERGE: ("MERGED",),
    Kind.PULL_REQUEST: ("OPEN",),
}
_TALLY = lazy(r"(?m)^ ?(?:\d+ files? changed, |(?:create|delete) mode \d)")
_PULL = lazy(r"(?:^#?|/(?:pulls?|merge_requests|issues)/)(\d{1,9})(?:$|[/#\"])")
_LINK = lazy(r"https?://[^\s\"]{1,300}/(?:pull|merge_requests)/\d{1,9}")


def attempts_in(call: Call) -> list[Attempt]:
    """In the order of the command line."""
    if call.purpose == Purpose.OTHER and not call.command:
        return _by_tool(call)
    commands = commands_of(call)
    tried = [(found, c) for c in commands if (found := _attempt(c, call.cwd))]
    if tried and (call.status == Status.DENIED or call.remark):
        for attempt, _ in tried:
            _fail(attempt, "refused or interrupted", started=False)
    elif tried:
        _settle(tried, call)
    attempts = [attempt for attempt, _ in tried if "working tree clean" not in attempt.why]
    return sorted([*attempts, *_by_output(call, attempts)], key=lambda attempt: attempt.position)


def shows_done(call: Call, kind: Kind) -> bool:
    """Did the agent look, and see that there was nothing left to do, by whatever means?"""
    return bool(call.command) and any(sign in call.output for sign in _SETTLED.get(kind, ()))


def operands(command: Command) -> list[str]:
    """Those of a `gh` or `glab` command, its subcommands first, without any option's value."""
    pairs = zip(command.argv, command.argv[1:])
    return [word for before, word in pairs if word[:1] != "-" and before not in _TAKING_VALUES]


def pull_number(texts: list[str]) -> int:
    """Of the first of these that is a number, or an address with one; else 0."""
    return next((int(found[1]) for text in texts if (found := _PULL().search(text))), 0)


def _attempt(command: Command, cwd: str) -> Attempt | None:
    name, kind = _recognised(command)
    if kind is None or _changes_nothing(kind, command):
        return None
    attempt = Attempt(kind, name)
    elsewhere = [value for option, value in zip(command.argv, command.argv[1:3]) if option == "-C"]
    attempt.folder = reduce(paths.join, (command.directory, *elsewhere), cwd)
    attempt.position, attempt.message = command.position, _message(command)
    attempt.pull = pull_number(operands(command)[1:3]) if name.startswith(("gh", "glab")) else 0
    attempt.bypass = _bypass(name, command)
    return attempt


def _recognised(command: Command) -> tuple[str, Kind | None]:
    program = command.program
    if program == "git":
        name = f"git {command.git_action()[0]}"
        return name, KINDS.get(name)
    if program == "gh" and operands(command)[:1] == ["api"]:
        writes = not _WRITING_OPTIONS.isdisjoint(command.argv) and "GET" not in command.argv
        ends = (paths.name(word) for word in command.argv if "repos/" in word and writes)
        return "gh api", _ENDPOINTS.get(next(ends, ""))
    for name, kind in KINDS.items() if program in _CLIENTS else ():
        client, *subcommands = name.split()
        if client == program and command.arguments_after(*subcommands) is not None:
            return name, kind
    return command.text, Kind.DEPLOY if _deploys(command) else None


def _deploys(command: Command) -> bool:
    """By a script of that name, or by any tool's subcommand or task. `dotnet publish` builds."""
    if command.program in _CLIENTS | programs.PLAIN or command.program == "dotnet":
        return False
    said = (w for w in (command.program, *command.operands) if w not in ("run", "bash", "sh"))
    script, task = next(said, ""), next(said, "")
    names = (paths.name(script).partition(".")[0], task.partition(":")[0])
    return any(name in _DEPLOYING for name in names)


def _changes_nothing(kind: Kind, command: Command) -> bool:
    """A rehearsal, or a push that only deletes a branch."""
    if kind == Kind.PUSH and any(
        w in ("-n", "-d", "--delete") or w[:1] == ":" for w in command.argv
    ):
        return True
    checks_syntax = command.program in ("bash", "sh") and "-n" in command.argv
    return checks_syntax or any(word.partition("=")[0] in _REHEARSING for word in command.argv)


def _short_options(command: Command) -> str:
    options = (word[1:] for word in command.argv if word[:1] == "-" and word[1:].isalpha())
    return "".join(option.partition("m")[0] for option in options)


def _message(command: Command) -> str:
    pairs = zip(command.argv, command.argv[1:])
    parts = [
        value
        for option, value in pairs
        if option in _MESSAGE_OPTIONS or (option[:1] == "-" and option[1:].lstrip("aqsn") == "m")
    ]
    return "\n\n".join(parts) or command.stdin


def _bypass(name: str, command: Command) -> str:
    if name == "git commit" and "n" in _short_options(command):
        return "--no-verify"
    options = (word for word in (*command.assignments, *command.argv) if " " not in word)
    return next((word for word in options if _HOOKS_OFF().search(word)), "")


def _settle(tried: list[tuple[Attempt, Command]], call: Call) -> None:
    """The last sign in the output belongs to the last attempt of its kind, and so on back."""
    flow = Flow(call)
    links = {command: link for link in flow.links for command in (*link.filters, link.command)}
    tries = Counter(attempt.kind for attempt, _ in tried)
    signs = {kind: list(_signs(kind, flow.text)) for kind in tries}
    shown = {kind for kind in signs if any(sign["worked"] for sign in signs[kind])}
    flow.trace(links[c] for a, c in tried if a.kind in shown and tries[a.kind] == 1)
    for attempt, command in reversed(tried):
        link, left = links[command], signs[attempt.kind]
        status = _status(command, link) if flow.finished else None
        tries[attempt.kind] -= 1
        # Where a line tries twice, a sign of failure may well be from the first try.
        is_blamed = not tries[attempt.kind] and (status != 0 or attempt.kind != Kind.COMMIT)
        if link.ran is False and flow.finished:
            _fail(attempt, "never reached", started=False)
        elif status and attempt.kind != Kind.MERGE:  # a merge goes on to tidy up, which can fail
            is_shown = left and left[-1]["failed"]
            _fail(attempt, _line(left.pop()) if is_shown else f"exit code {status}")
        elif left and left[-1]["worked"]:
            attempt.result, attempt.name = Result.WORKED, left.pop().groupdict().get("name") or ""
        elif logged := _logged(attempt, flow.text):
            attempt.result, attempt.name = Result.WORKED, logged
        elif left and is_blamed:
            _fail(attempt, _line(left.pop()))
        elif (status == 0 and "--auto" not in command.argv) or _shows_tally(attempt, call):
            attempt.result = Result.WORKED
        elif attempt.kind not in shown and flow.finished and _is_loud(attempt, link, call):
            _fail(attempt, f"exit code {call.exit_code}" if call.exit_code else "no result")
        attempt.partly = attempt.failed and attempt.kind in shown
        attempt.pull = attempt.pull or pull_number([attempt.name] if "/" in attempt.name else [])


def _signs(kind: Kind, text: str) -> Iterator[re.Match[str]]:
    """A failure prints several signs in a row, of which the first says most."""
    failing = False
    for sign in _SIGNS[kind]().finditer(text):
        if not (failing and sign["failed"]):
            yield sign
        failing = bool(sign["failed"])


def _status(command: Command, link: Link) -> int | None:
    """Its own exit status, or that of whatever stopped the line before it."""
    if link.status is not None and command is link.command:
        return link.status
    return None if command.after in ("|", "&") or command.hides_status else link.then


def _is_loud(attempt: Attempt, link: Link, call: Call) -> bool:
    """Would it have said so if it had worked, and would that show?"""
    command = link.command
    is_quiet = "q" in _short_options(command) or "--quiet" in command.argv or command.dropped
    diverted = ("then ", f"$({command.program} ")
    is_plain = command.before != "||" and not any(mark in call.command for mark in diverted)
    is_whole = bool(call.output) and not (call.cut or link.clipped)
    return attempt.command in _ANNOUNCING and not is_quiet and is_plain and is_whole


def _shows_tally(attempt: Attempt, call: Call) -> bool:
    """`tail` leaves the end of what a commit prints, which some other git commands print too."""
    others = ("--stat", "git show", "git pull", "git merge", "git stash", "gh pr merge")
    is_alone = attempt.kind == Kind.COMMIT and not any(other in call.command for other in others)
    return is_alone and bool(_TALLY().search(call.output))


def _logged(attempt: Attempt, text: str) -> str:
    """The hash that `git log --oneline` gave beside its subject, or its pull request's number."""
    endings = {
        Kind.COMMIT: attempt.message.strip().partition("\n")[0],
        Kind.MERGE: f"(#{attempt.pull})",
    }
    ending = endings.get(attempt.kind)
    lines = (line for line in text.split("\n") if line.endswith(f" {ending}")) if ending else ()
    first = next((line.split()[0] for line in lines), "")
    return first if len(first) >= 7 and not first.strip("0123456789abcdef") else ""


def _line(sign: re.Match[str]) -> str:
    return sign.string[sign.start() : sign.start() + 300].partition("\n")[0].strip()


def _fail(attempt: Attempt, why: str, *, started: bool = True) -> None:
    attempt.result, attempt.why, attempt.started = Result.FAILED, why, started


def _by_output(call: Call, known: list[Attempt]) -> Iterator[Attempt]:
    """An alias, a cherry-pick or a revert commits too, and git says so, as it does of a push."""
    commands = [c for c in commands_of(call) if c.program == "git" and not programs.looks(c)]
    named = {command.git_action()[0] for command in commands}
    for kind, gate in _UNMISTAKABLE.items() if commands else ():
        if gate in call.output and kind not in named and all(a.kind != kind for a in known):
            for sign in (
                sign for sign in _signs(kind, call.output) if gate in (sign["worked"] or "")
            ):
                attempt = Attempt(kind, f"git {kind}")
                attempt.result, attempt.name = Result.WORKED, sign.groupdict().get("name") or ""
                attempt.folder, attempt.position = call.cwd, commands[-1].position
                yield attempt


def _by_tool(call: Call) -> list[Attempt]:
    name = call.verb.lower().replace("-", "_")
    for kind, phrases in _TOOLS.items():
        if any(all(word in name for word in phrase.split()) for phrase in phrases):
            attempt = Attempt(kind, call.verb)
            if call.status in (Status.ERROR, Status.DENIED):
                _fail(attempt, call.output.strip().partition("\n")[0])
            elif call.status == Status.OK:
                link = _LINK().search(call.output)
                attempt.result, attempt.name = Result.WORKED, link[0] if link else ""
            return [attempt]
    return []
