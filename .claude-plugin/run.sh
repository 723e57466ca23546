#!/bin/sh
# Runs backcheck for the slash commands, with whichever Python this machine has.
# It always exits 0: Claude Code drops a command that fails, and findings are no failure.

package="$(dirname "$0")/../lib/backcheck"

# With no arguments, `audit` would put every project's words into this conversation.
[ "$*" = audit ] && set -- audit --project . --last 10

for python in python3 python "py -3"; do
    if $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' >/dev/null 2>&1; then
        $python -I -S -X utf8 "$package" "$@" 2>&1
        exit 0
    fi
done
echo "backcheck needs Python 3.9 or newer on the PATH, as python3, python or py."
