"""Everyday programs whose whole effect can be read off their command line."""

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
    "du which type whoami printenv ps pgrep lsof ss test [ [[ true false "
    "Get-ChildItem Set-Location Test-Path Write-Host Write-Output"
)
LOOKING = READERS | LISTERS
# These change files, the shell or the time, in just the way that their arguments say.
CHORES = words("mkdir rmdir touch rm mv cp ln chmod tee export set for command sleep date")
PLAIN = LOOKING | CHORES
