"""Everyday programs whose whole effect can be read off their command line."""

from backcheck.calls.shell import Command
from backcheck.core.enums import Name
from backcheck.core.patterns import words

SEARCHERS = words("grep egrep rg ag ack ast-grep findstr Select-String")
# These show what a file holds.
READERS = SEARCHERS | words(
    "cat head tail less more bat tac sed awk cut sort uniq tr nl column wc jq yq diff cmp stat "
    "Get-Content Select-Object"
)
# These show names, places or the machine's state, or nothing at all.
LISTERS = words(
    "ls dir tree find fd pwd cd pushd popd echo printf basename dirname readlink realpath file df "
    "du which type uname id hostname whoami printenv ps pgrep lsof ss test [ [[ true false "
    "Get-ChildItem Set-Location Test-Path Write-Host Write-Output"
)
LOOKING = READERS | LISTERS
# These change files, the shell or the time, in just the way that their arguments say.
CHORES = words("mkdir rmdir touch rm mv cp ln chmod tee export set for command sleep date")
PLAIN = LOOKING | CHORES

LOOKING_VERBS = words("get list read search find query view show status snapshot fetch describe")
_LOOKING_GIT = words("blame check-ignore diff grep log ls-files ls-tree rev-parse show status")
_SERVICE_CLIENTS = words("docker gh glab kubectl podman systemctl")
_LOOKING_ACTIONS = LOOKING_VERBS | words("checks diff inspect logs ps")
_ACTING_OPTIONS = words("-delete -exec -execdir")


class Role(Name):
    """The most that a command can have done to find things out."""

    CHORE = "chore"
    LISTS = "lists"
    READS = "reads"
    SEARCHES = "searches"
    RUNS = "runs"


def role_of(command: Command) -> Role:
    program = command.program
    if not program or program in CHORES or edits_in_place(command):
        return Role.CHORE
    if program in LISTERS:
        return Role.SEARCHES if "-exec" in command.argv else Role.LISTS
    if program in SEARCHERS or command.git_action()[0] == "grep":
        return Role.READS if command.before == "|" and not command.wrappers else Role.SEARCHES
    return Role.READS if program == "git" or program in READERS else Role.RUNS


def looks(command: Command) -> bool:
    """Is it known to change nothing?"""
    if command.program in _SERVICE_CLIENTS:
        return not _LOOKING_ACTIONS.isdisjoint(command.operands[:2])
    if command.program == "git":
        return command.git_action()[0] in _LOOKING_GIT
    return command.program in LOOKING and _ACTING_OPTIONS.isdisjoint(command.argv)


def edits_in_place(command: Command) -> bool:
    options = (word for word in command.argv if word.startswith("-"))
    return command.program in ("sed", "gsed", "perl") and any(
        option.startswith("--in-place") or "i" in option[1:4].partition("-")[0]
        for option in options
    )
