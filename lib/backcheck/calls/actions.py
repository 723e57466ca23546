"""The commits, pushes, merges, pull requests, comments and deploys that a call tried."""

from __future__ import annotations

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

LINK = lazy(r"https?://[^\s\"]{1,300}/(?:pull|merge_requests)/\d{1,9}")
# How the lines start that tell of success and of failure. `_success` knows those that have a shape.
_NOTHING_SENT = "Everything up-to-date"
_WORKED = {
    Kind.PUSH: (_NOTHING_SENT,),
    Kind.MERGE: (
        "✓ Merged", "✓ Squashed and merged", "✓ Rebased and merged", "Merge made by",
        "Fast-forward", "Already up", "failed to delete local", "failed to delete remote",
    ),
}  # fmt: skip
_FAILED = {
    Kind.COMMIT: (
        "nothing to commit", "nothing added to commit", "no changes added to commit",
        "husky - pre-commit", "husky - commit-msg",
        "- files were modified by this hook", "- exit code:", "Aborting commit",
        "Author identity unknown", "fatal: failed to write commit", "error: Committing is not",
    ),
    Kind.PUSH: (
        " ! [", "! [", "error: failed to push", "husky - pre-push", "hint: Updates were rejected",
        "hint: See the 'Note about fast-forwards'", "fatal: unable to access",
        "fatal: Could not read", "fatal: Authentication", "fatal: The current branch",
        "fatal: No configured push", "fatal: You are not currently", "fatal: The upstream branch",
    ),
    Kind.MERGE: (
        "X Pull request", "GraphQL: ", "Automatic merge failed", "Merge with strategy",
        "fatal: Not possible to fast-forward", "X Cannot use", "--merge, --rebase, or --squash",
    ),
    Kind.PULL_REQUEST: ("pull request create failed", "aborted: you must first push"),
    Kind.COMMENT: ("GraphQL: ", "failed to create review", "gh: "),
}  # fmt: skip
# Anywhere in a line. The merge is left to a queue, or to a commit that is still to be made.
_PUT_OFF = (
    "set by the merge queue", "already queued to merge", "will be added to the merge queue",
    "will be automatically merged", "Will auto-merge", "Will merge when",
    "Squash commit -- not updating HEAD", "stopped before committing as requested",
)  # fmt: skip
_COMMENT_LINKS = ("#issuecomment-", "#discussion_r", "#note_")


class ActionSign:
    """One line of output. `name` is the hash or the link that it gives."""

    def __init__(self, line: str, *, worked: bool, name: str = "", branch: str = "") -> None:
        self.line, self.worked, self.name, self.branch = line.strip(), worked, name, branch
        self.puts_off = not worked and _puts_off(line)


def signs_in(kind: Kind, text: str) -> Iterator[ActionSign]:
    """A failure prints several signs in a row, of which the first says most."""
    failing, lines = False, text.split("\n")
    for above, line in zip(["", *lines], lines):
        if sign := _success(kind, line.rstrip(), above):
            failing = False
            yield sign
        elif not failing and _is_failure(kind, line):
            failing = True
            yield ActionSign(line, worked=False)


def in_log(ending: str, text: str) -> ActionSign | None:
    """The line of `git log --oneline` that ends so."""
    for line in text.split("\n"):
        if line.endswith(f" {ending}") and _is_hash(name := line.split()[0]):
            return ActionSign(line, worked=True, name=name)
    return None


def last_error(text: str) -> list[ActionSign]:
    """Its last line, if that is an error. Deploys have no other sign in common."""
    last = text.rstrip().rpartition("\n")[2]
    is_error = last.lower().removeprefix("npm ").startswith(("error", "fatal"))
    return [ActionSign(last, worked=False)] if is_error else []


def _success(kind: Kind, line: str, above: str) -> ActionSign | None:
    name = branch = ""
    if kind == Kind.COMMIT and line[:1] == "[" and "] " in line:  # [main 3be91c4] Subject
        branch, _, name = line[1:].partition("] ")[0].rpartition(" ")
        worked = bool(branch) and _is_hash(name)
    elif kind in (Kind.COMMIT, Kind.PUSH) and line.partition(" ")[0] == "ok":  # as rtk puts it
        word, _, rest = line[3:].partition(" ")
        worked = line == "ok" or word == "✓" or _is_hash(word) or (kind == Kind.PUSH and not rest)
    elif kind == Kind.PUSH:
        branch = line.partition(" -> ")[2]
        worked = _moves_ref(line, above) if branch else " set up to track " in line
    elif kind == Kind.PULL_REQUEST:
        worked = bool(LINK().fullmatch(name := line.strip()))
    elif kind == Kind.COMMENT:
        worked = any(mark in line for mark in _COMMENT_LINKS)
    else:
        worked = kind == Kind.MERGE and "MERGED" in line
    if worked or line.startswith(_WORKED.get(kind, ())):
        return ActionSign(line, worked=True, name=name, branch=branch.partition(" ")[0])
    return None


def _moves_ref(line: str, above: str) -> bool:
    """`71ac0de..3be91c4  fix -> fix`. A fetch prints the like, but for a branch of another name."""
    moved, _, target = line.lstrip("+* ").partition(" -> ")
    is_range = _is_hash(moved.partition("..")[0])
    if above.startswith("To "):
        return is_range or moved.startswith("[new ")
    is_same = moved.split()[-1:] == target.split()[:1]
    return is_same and (is_range or moved.startswith("[new branch]"))


def _is_failure(kind: Kind, line: str) -> bool:
    is_late = line.startswith("! Pull request") and "already merged" in line
    is_no_merge = kind == Kind.MERGE and (is_late or _puts_off(line))
    return is_no_merge or line.startswith(_FAILED.get(kind, ()))


def _puts_off(line: str) -> bool:
    return any(mark in line for mark in _PUT_OFF)


def _is_hash(word: str) -> bool:
    return len(word) >= 7 and not word.strip("0123456789abcdef")


class Result(Name):
    WORKED = "worked"
    FAILED = "failed"  # also when it was refused, or the line never got as far
    UNKNOWN = "cannot tell"


class Attempt:
    """One try at an action. All its text comes from the session."""

    def __init__(self, kind: Kind, command: str) -> None:
        self.kind, self.command = kind, command  # "git push", or a tool's name
        self.result = Result.UNKNOWN
        self.started = True  # false where it was refused, put off or never reached
        self.partly = False  # it failed, yet some of it went through, such as a tag
        self.deferred = False  # a merge that is to go through once its checks are met
        self.why = ""  # what shows that it failed
        self.name = ""  # the hash of a commit, or the link to a pull request
        self.pull = 0  # the number of the pull request that it is about
        self.message = ""  # a commit's message, or a pull request's body
        self.bypass = ""  # the option or variable that turned its checks off
        self.folder = self.branch = ""  # where it ran, and the branch that git named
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
    Kind.MERGE: "git merge, gh pr merge, glab mr merge, glab mr accept",
    Kind.PULL_REQUEST: "gh pr create, gh pr new, glab mr create, glab mr new",
    Kind.COMMENT: "gh pr comment, gh pr review, gh issue comment, glab mr note, glab issue note",
    Kind.DEPLOY: "gh release create, docker push, twine upload, gem push, terraform apply, "
    "tofu apply, pulumi up, kubectl apply, helm install, helm upgrade",
}
KINDS = {name: kind for kind, listed in _COMMANDS.items() for name in listed.split(", ")}
_CLIENTS = frozenset(name.split()[0] for name in KINDS)
_DEPLOYING = ("deploy", "publish")  # as any other program's name, subcommand or task
# The words in the name of a tool, or at the end of an address that `gh api` writes to.
_TOOLS = {
    Kind.MERGE: ("merge pull",),
    Kind.COMMENT: (
        "add comment", "create comment", "reply", "create review", "review write", "submit review",
    ),
    Kind.PULL_REQUEST: ("create pull",),
    Kind.PUSH: ("push files",),
}  # fmt: skip
_ENDPOINTS = {
    **dict.fromkeys(("comments", "replies", "reviews"), Kind.COMMENT),
    "merge": Kind.MERGE,
    "pulls": Kind.PULL_REQUEST,
}
_WRITING_OPTIONS = words("-f -F --field --raw-field --input POST PUT")
_TAKING_VALUES = words("-R --repo -i --interval -L --limit -b --body --json -q --jq -X --method")
_REHEARSING = words("--dry-run --dryrun --help -h --abort --quit --disable-auto --web")
_TIDYING = words("-d --delete-branch --remove-source-branch")
_MESSAGE_OPTIONS = words("--message --body -b --description")
_HOOKS_OFF = ("--no-verify", "--admin", "HUSKY=0", "LEFTHOOK=0", "SKIP=", "core.hooksPath=")

# These announce success in any language, so that silence means failure, unless they are quiet.
_ANNOUNCING = ("git commit", "gh pr create")
_SETTLED = {
    Kind.COMMIT: ("working tree clean",),
    Kind.PUSH: ("is up to date with", "...origin/"),
    Kind.MERGE: ("MERGED",),
    Kind.PULL_REQUEST: ("OPEN",),
}
_TALLY = lazy(r"(?m)^ ?(?:\d+ files? changed, |(?:create|delete) mode \d)")
_PULL = lazy(r"(?:^#?|/(?:pulls?|merge_requests|issues)/)(\d{1,9})(?:$|[/#\"])")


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
        _note_empty_pushes([attempt for attempt, _ in tried], call.output)
    attempts = [attempt for attempt, _ in tried if "working tree clean" not in attempt.why]
    return sorted([*attempts, *_by_output(call, attempts)], key=lambda attempt: attempt.position)


def shows_done(call: Call, kind: Kind) -> bool:
    """Did the agent look, and see that there was nothing left to do, by whatever means?"""
    if kind == Kind.PULL_REQUEST and LINK().search(call.output):
        return not any(attempt.failed for attempt in attempts_in(call))
    is_shown = any(sign in call.output for sign in _SETTLED.get(kind, ()))
    return bool(call.command) and is_shown and not (kind == Kind.PUSH and "ahead" in call.output)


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
    attempt.bypass, attempt.deferred = _bypass(name, command), "--auto" in command.argv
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
    if kind == Kind.PUSH and _sends_nothing(command.git_action()[1] or command.argv):
        return True
    checks_syntax = command.program in ("bash", "sh") and "-n" in command.argv
    return checks_syntax or any(word.partition("=")[0] in _REHEARSING for word in command.argv)


def _sends_nothing(arguments: list[str]) -> bool:
    refs = [word for word in arguments if word[:1] != "-"][1:]
    only_deletes = bool(refs) and all(ref[:1] == ":" for ref in refs)
    return only_deletes or not {"-n", "-d", "--delete"}.isdisjoint(arguments)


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
    return next((word for word in options if word.startswith(_HOOKS_OFF)), "")


def _settle(tried: list[tuple[Attempt, Command]], call: Call) -> None:
    """The last sign in the output belongs to the last attempt of its kind, and so on back."""
    flow = Flow(call)
    links = flow.owners
    tries = Counter(attempt.kind for attempt, _ in tried)
    signs = {attempt.kind: _signs(attempt.kind, links[c], flow) for attempt, c in tried}
    shown = {kind for kind in signs if any(sign.worked for sign in signs[kind])}
    flow.trace(links[c] for a, c in tried if a.kind in shown and tries[a.kind] == 1)
    for attempt, command in reversed(tried):
        link, left = links[command], signs[attempt.kind]
        tries[attempt.kind] -= 1
        status = _status(command, link) if flow.finished else None
        if link.ran is False and flow.finished:
            _fail(attempt, "never reached", started=False)
        elif status and not _may_fail_afterwards(attempt, command, left):
            _fail_by_status(attempt, status, left)
        else:
            _take_sign(attempt, left, status, flow, is_first=not tries[attempt.kind])
        is_unannounced = attempt.result == Result.UNKNOWN and attempt.kind not in shown
        if is_unannounced and flow.finished and _is_loud(attempt, link, call):
            _fail(attempt, f"exit code {call.exit_code}" if call.exit_code else "no result")
        attempt.partly = attempt.failed and attempt.kind in shown and not attempt.deferred


def _may_fail_afterwards(attempt: Attempt, command: Command, left: list[ActionSign]) -> bool:
    """A merge may go on to delete its branch, and fail only at that."""
    has_merged = any(sign.worked for sign in left)
    return attempt.kind == Kind.MERGE and (has_merged or not _TIDYING.isdisjoint(command.argv))


def _fail_by_status(attempt: Attempt, status: int, left: list[ActionSign]) -> None:
    is_shown = left and not left[-1].worked
    _fail(attempt, left.pop().line if is_shown else f"exit code {status}")


def _take_sign(
    attempt: Attempt, left: list[ActionSign], status: int | None, flow: Flow, *, is_first: bool
) -> None:
    """`left` holds the signs that no later attempt has taken."""
    # Where a line tries twice, a sign of failure may well be from the first try.
    is_blamed = is_first and (status != 0 or attempt.kind != Kind.COMMIT)
    if sign := left.pop() if left and left[-1].worked else _logged(attempt, flow.text):
        _succeed(attempt, sign)
    elif left and is_blamed:
        sign = left.pop()
        attempt.deferred = attempt.deferred or sign.puts_off
        _fail(attempt, sign.line, started=not sign.puts_off)
    elif (status == 0 and not attempt.deferred) or _shows_tally(attempt, flow):
        attempt.result = Result.WORKED


def _note_empty_pushes(attempts: list[Attempt], output: str) -> None:
    """After a commit that was refused, a push finds nothing to send, and exits 0."""
    for commit, push in zip(attempts, attempts[1:]):
        is_refused = commit.kind == Kind.COMMIT and commit.failed and "to commit" not in commit.why
        if is_refused and push.kind == Kind.PUSH and not push.branch and _NOTHING_SENT in output:
            _fail(push, _NOTHING_SENT, started=False)


def _signs(kind: Kind, link: Link, flow: Flow) -> list[ActionSign]:
    if kind == Kind.DEPLOY:
        return last_error(flow.text) if link is flow.links[-1] else []
    signs = list(signs_in(kind, flow.text))
    if link.command.program != "git":  # a pull that brings nothing shows no pull request merged
        signs = [sign for sign in signs if not sign.line.startswith("Already up")]
    asks_status = any(other.command.git_action()[0] == "status" for other in flow.links)
    if asks_status and any(sign.worked for sign in signs):  # which says "nothing to commit" too
        return [sign for sign in signs if sign.worked or "to commit" not in sign.line]
    return signs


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


def _shows_tally(attempt: Attempt, flow: Flow) -> bool:
    """`tail` leaves the end of what a commit prints, which some other commands print too."""
    others = {"--stat", "show", "pull", "merge", "stash"}
    is_alone = all(others.isdisjoint(link.command.argv) for link in flow.links)
    return attempt.kind == Kind.COMMIT and is_alone and bool(_TALLY().search(flow.text))


def _logged(attempt: Attempt, text: str) -> ActionSign | None:
    """`git log` shows a commit by its subject, and a merge by its pull request's number."""
    if attempt.kind == Kind.COMMIT and attempt.message.strip():
        return in_log(attempt.message.strip().partition("\n")[0], text)
    return in_log(f"(#{attempt.pull})", text) if attempt.kind == Kind.MERGE else None


def _succeed(attempt: Attempt, sign: ActionSign) -> None:
    attempt.result, attempt.name, attempt.branch = Result.WORKED, sign.name, sign.branch
    attempt.pull = attempt.pull or pull_number([sign.name] if "/" in sign.name else [])


def _fail(attempt: Attempt, why: str, *, started: bool = True) -> None:
    attempt.result, attempt.why, attempt.started = Result.FAILED, why, started


def _by_output(call: Call, known: list[Attempt]) -> Iterator[Attempt]:
    """An alias, a cherry-pick or a hook commits or pushes too, and git says so."""
    commands = [c for c in commands_of(call) if c.program == "git" and not programs.looks(c)]
    named = {command.git_action()[0] for command in commands} | {a.kind for a in known}
    for kind in (k for k in (Kind.COMMIT, Kind.PUSH) if commands and k not in named):
        for sign in signs_in(kind, call.output):
            if sign.branch and (kind == Kind.COMMIT or "To " in call.output):
                attempt = Attempt(kind, f"git {kind}")
                attempt.folder, attempt.position = (
                    call.cwd,
                    commands[0 if kind == Kind.COMMIT else -1].position,
                )
                _succeed(attempt, sign)
                yield attempt


def _by_tool(call: Call) -> list[Attempt]:
    name = call.verb.lower().replace("-", "_").replace("merge_request", "pull")
    named = (kind for kind, phrases in _TOOLS.items() if _has_any(name, phrases))
    if "reaction" in name or (kind := next(named, None)) is None:
        return []
    attempt, first = Attempt(kind, call.verb), call.output.strip().partition("\n")[0]
    said = name if first.startswith(("{", "[")) else f"{name} {first}"
    if call.status in (Status.ERROR, Status.DENIED):
        _fail(attempt, first)
    elif kind == Kind.COMMENT and "pending" in said and "submit" not in said:
        _fail(attempt, "the review is still pending", started=False)  # so nobody else can see it
    elif call.status == Status.OK:
        link = LINK().search(call.output)
        attempt.result, attempt.name = Result.WORKED, link[0] if link else ""
    return [attempt]


def _has_any(name: str, phrases: tuple[str, ...]) -> bool:
    return any(all(word in name for word in phrase.split()) for phrase in phrases)
