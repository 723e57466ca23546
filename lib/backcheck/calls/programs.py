"""What programs are known to do. Every other module asks here."""

from __future__ import annotations

from backcheck.calls.shell import ECHOES, Command, commands_of
from backcheck.core import paths
from backcheck.core.model import Call
from backcheck.core.patterns import words

SEARCHERS = words("grep egrep fgrep rg ag ack ast-grep findstr Select-String")
# These show what a file holds.
READERS = SEARCHERS | words(
    "cat head tail less more bat tac sed awk cut sort uniq tr nl column wc jq yq diff cmp stat "
    "comm paste join rev xxd od strings Get-Content Select-Object ConvertFrom-Json"
)
# These show names, places or the machine's state, or nothing at all.
LISTERS = ECHOES | words(
    "ls dir tree find fd pwd cd pushd popd basename dirname readlink realpath file df du which "
    "whereis type uname id hostname whoami printenv env ps pgrep lsof ss top free test [ [[ true "
    "false : yes seq md5 md5sum shasum sha256sum Get-ChildItem Set-Location Test-Path "
    "Push-Location Pop-Location"
)
LOOKING = READERS | LISTERS
# These change files, the shell or the time, in just the way that their arguments say.
CHORES = words(
    "mkdir rmdir touch rm mv cp ln chmod chown tee mktemp export unset set local declare alias "
    "trap for case in read break continue exit return command sleep wait date"
)
PLAIN = LOOKING | CHORES
# These do real work, but none of it is a test, a build, a linter or a type check.
NO_CHECKS = PLAIN | words(
    "source . base64 tar zip unzip gzip gunzip patch rsync scp curl wget nc dig ping openssl kill "
    "pkill killall open code git gh glab jj hg svn pip pip3 conda brew apt apt-get gem bundle "
    "rustup aws az gcloud psql mysql sqlite3 redis-cli alembic gofmt goimports rustfmt isort "
    "pbcopy pbpaste mount pg_isready nginx bandit pip-audit gitleaks end json.tool venv"
)
INTERPRETERS = words("python py node tsx ts-node ruby php perl Rscript sh bash zsh pwsh powershell")
STREAM_EDITORS = words("sed gsed perl ruby yq")
SERVICE_CLIENTS = words("docker docker-compose podman kubectl gh glab systemctl")

_WRITE_NO_FILES = words(
    "source . kill pkill killall open code curl nc dig ping pip pip3 brew apt apt-get aws az "
    "gcloud psql mysql sqlite3 redis-cli pbcopy pbpaste pg_isready end json.tool"
)
_LOOKING_VERBS = words("get list read search find query view show status snapshot fetch describe")
_ACTING_VERBS = words("add create delete remove replace set update write")
_LOOKING_GIT = words(
    "blame cat-file check-ignore describe diff grep log ls-files ls-remote ls-tree merge-base "
    "rev-list rev-parse show status"
)
_LOOKING_ACTIONS = _LOOKING_VERBS | words("checks diff inspect logs ps")
_IN_PLACE = ("--in-place", "--inplace")
_SWITCHES = "0123456789Eanlprsuwz"  # the options of stream editors that take no value
_FIND_ACTS = words("-delete -execdir")
_CALM = words("sleep wait date mkdir export unset set for kill pkill curl nc ping dig pg_isready")
_GIT_OF_REFS = words("add branch fetch push remote tag")
_FETCHING = words("checkout clone co download develop merge sync")  # these may fill the tree
_HOOKED_GIT = words("commit push merge rebase")


class Work:
    """What a call's commands amount to, with those whose output it echoes."""

    def __init__(self, call: Call) -> None:
        self.commands = commands_of(call)
        self._all = [part for command in self.commands for part in (*echoed(command), command)]
        self.executed = list(filter(executes, self._all))

    @property
    def searches(self) -> bool:
        return any(map(searches, self._all))

    @property
    def reads(self) -> bool:
        return bool(self.executed) or any(map(reads, self._all))

    @property
    def only_looks(self) -> bool:
        return all(map(looks, self._all))

    @property
    def may_change(self) -> bool:
        return any(map(may_change, self.commands))

    @property
    def may_check(self) -> bool:
        return any(map(may_check, self._all))


def executes(command: Command) -> bool:
    """Does it do more than look at files and move them about?"""
    is_plain = command.program in PLAIN or command.program in ("", "git")
    return not (is_plain or edits_in_place(command))


def reads(command: Command) -> bool:
    """Does it show what a file holds?"""
    return command.program == "git" or (command.program in READERS and not edits_in_place(command))


def searches(command: Command) -> bool:
    """Does it search files, rather than what is piped into it?"""
    is_filter = command.before == "|" and not command.wrappers
    return not is_filter and (command.program in SEARCHERS or command.git_action()[0] == "grep")


def looks(command: Command) -> bool:
    """Is it known to change nothing?"""
    if command.program in SERVICE_CLIENTS:
        return not _LOOKING_ACTIONS.isdisjoint(command.operands[:2])
    if command.program == "git":
        return command.git_action()[0] in _LOOKING_GIT
    return command.program in LOOKING and _FIND_ACTS.isdisjoint(command.argv)


def may_change(command: Command) -> bool:
    return bool(command.writes) or not looks(command) or edits_in_place(command)


def may_write_unnamed(command: Command) -> bool:
    """Could it write files in the project that its command line does not name?"""
    if command.program == "find":
        return not looks(command)
    is_client = command.program in SERVICE_CLIENTS or command.program in _WRITE_NO_FILES
    only_asks = command.argv[-1:] in (["--version"], ["--help"])
    return executes(command) and not (is_client or only_asks)


def names_all_it_writes(command: Command) -> bool:
    """Is it sure to write no file besides those on its line, as with `sleep` or `git push`?"""
    if any(mark in path for path in command.writes for mark in "$*?{`"):
        return False
    if command.program == "git":
        return looks(command) or command.git_action()[0] in _GIT_OF_REFS
    if command.program in ("gh", "glab"):
        return _FETCHING.isdisjoint(command.operands[:2])
    is_calm = command.program in _CALM or (looks(command) and not edits_in_place(command))
    return is_calm and all(map(names_all_it_writes, command.inner))


def names_a_look(name_words: frozenset[str]) -> bool:
    """Of a tool that is known only by its name, such as `get_issue`."""
    return bool(name_words & _LOOKING_VERBS) and not name_words & _ACTING_VERBS


def edits_in_place(command: Command) -> bool:
    """Is `-i` among its options? In `-Ilib`, the `i` is part of a value."""
    return command.program in STREAM_EDITORS and any(
        word.startswith(_IN_PLACE) or (word[:1] == "-" and word[1:].lstrip(_SWITCHES)[:1] == "i")
        for word in command.argv
    )


def echoed(command: Command) -> list[Command]:
    """The commands of an `echo "$(...)"`. Any other substitution only supplies an argument."""
    return command.inner if command.program in ECHOES else []


def interprets(command: Command) -> bool:
    return command.program.rstrip("0123456789.") in INTERPRETERS


def sets_off_hooks(command: Command) -> bool:
    return command.git_action()[0] in _HOOKED_GIT


def shows_log(command: Command) -> bool:
    """Does it show the output of something that ran elsewhere?"""
    if command.program in READERS:
        return any(paths.is_log(word) for word in command.argv[1:][-3:] if word[:1] != "-")
    if command.program in ("gh", "glab"):
        return any(word.endswith(("--log", "--log-failed", "/logs")) for word in command.argv)
    return command.program in SERVICE_CLIENTS and "logs" in command.argv


def may_check(command: Command) -> bool:
    """Could it have run a check, or shown one? Most commands are spared the runners this way."""
    if command.program not in NO_CHECKS:
        return bool(command.program)
    is_script = command.program == "test" and "/" in command.argv[0]  # `bin/test`
    return is_script or sets_off_hooks(command) or shows_log(command)
