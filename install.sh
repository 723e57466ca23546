#!/bin/sh
# Installs backcheck: finds Python, gets the source, runs the quick tests, and hands over to
# `backcheck install`. The braces make a download that was cut off a syntax error, so none of it runs.
{
set -eu

# The project's public git or archive URL, once it has one. install.ps1 has the same line.
DEFAULT_SOURCE=''

usage() {
    cat <<'END'
Usage: install.sh [OPTION...]

  --host NAME     claude (the default), codex, copilot or gemini
  --scope SCOPE   user (the default), project or local
  --no-rule       leave the agent's instructions alone; --rule adds the rule after all
  --dry-run       only say what would change
  --skip-tests    do not run the quick tests first
  --test-only     run the quick tests, and install nothing
  --demo          watch each check catch something, and install nothing
  --uninstall     remove what was installed
  --from SOURCE   a git URL, a .tar.gz or .zip URL, or a path (or set BACKCHECK_SOURCE)

BACKCHECK_PYTHON names the Python to use.
END
}

fail() {
    printf 'backcheck: %s\n' "$1" >&2
    exit "${2:-1}"
}

read_options() {
    action=install tests=yes from='' host='' scope='' rule='' dry_run=''
    while [ $# -gt 0 ]; do
        case $1 in
            --host | --scope | --from)
                [ $# -gt 1 ] || fail "$1 needs a value." 2
                option="$1=$2"
                shift ;;
            *) option=$1 ;;
        esac
        shift
        case $option in
            --host=claude | --host=codex | --host=copilot | --host=gemini) host=$option ;;
            --host=*) fail "--host must be claude, codex, copilot or gemini." 2 ;;
            --scope=user | --scope=project | --scope=local) scope=$option ;;
            --scope=*) fail "--scope must be user, project or local." 2 ;;
            --from=*) from=${option#*=} ;;
            --rule | --no-rule) rule=$option ;;
            --dry-run) dry_run=$option ;;
            --skip-tests) tests='' ;;
            --test-only | --demo | --uninstall)
                [ "$action" = install ] || fail "--$action and $option do not go together." 2
                action=${option#--} ;;
            -h | --help) usage; exit 0 ;;
            *) fail "unknown option $option; see --help." 2 ;;
        esac
    done
}

# Prints the interpreter behind a command, which may be a shim. A store stub fails here.
real_python() {
    # Without the developer tools, the python3 of macOS only opens a dialog.
    if [ "$(command -v "$1")" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ]; then
        xcode-select -p >/dev/null 2>&1 || return 1
    fi
    "$@" -I -c 'import os, sys
if sys.version_info >= (3, 9): sys.stdout.buffer.write(os.fsencode(sys.executable))' 2>/dev/null
}

find_python() {
    if [ -n "${BACKCHECK_PYTHON:-}" ]; then
        python=$(real_python "$BACKCHECK_PYTHON") && [ -f "$python" ] && return
        fail "BACKCHECK_PYTHON ($BACKCHECK_PYTHON) is not a working Python 3.9 or newer."
    fi
    for name in python3 python py python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 \
        /opt/homebrew/bin/python3 /usr/local/bin/python3 /usr/bin/python3; do
        python=$(real_python "$name") && [ -f "$python" ] && return
    done
    fail "found no working Python 3.9 or newer. Install one, or name it in BACKCHECK_PYTHON."
}

is_source() {
    [ -f "$1/lib/backcheck/__main__.py" ] && [ -d "$1/hooks" ]
}

download() {
    if [ -f "$1" ]; then
        cp "$1" "$2"
    elif command -v curl >/dev/null; then
        curl -fsSL -o "$2" -- "$1"
    else
        "$python" -I -c 'import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])' "$1" "$2"
    fi
}

unpack() {
    mkdir "$2"
    "$python" -I -m zipfile -e "$1" "$2" 2>/dev/null || "$python" -I -m tarfile -e "$1" "$2" 2>/dev/null
}

fetch() {
    printf 'Fetching %s\n' "$1"
    case ${1%%\?*} in
        *.tar.gz | *.tgz | *.tar | *.zip | */tarball/* | */zipball/*)
            download "$1" "$work/archive" || fail "could not download $1. Nothing was changed."
            unpack "$work/archive" "$work/source" || fail "$1 is not a whole archive. Nothing was changed." ;;
        *)
            command -v git >/dev/null || fail "git is needed for $1. Install it, or give an archive's URL."
            git clone --quiet --depth 1 -- "$1" "$work/source" || fail "could not clone $1. Nothing was changed." ;;
    esac
    for source in "$work/source" "$work/source"/*; do
        is_source "$source" && return
    done
    fail "$1 does not hold backcheck. Nothing was changed."
}

find_source() {
    from=${from:-${BACKCHECK_SOURCE:-$DEFAULT_SOURCE}}
    [ -n "$from" ] || fail "say where the source is, with --from URL or BACKCHECK_SOURCE."
    if is_source "$from"; then source=$from; else fetch "$from"; fi
}

run_tests() {
    "$python" -I "$source/tests/preflight.py" "$work" || fail "the tests failed. Nothing was changed."
}

backcheck() {
    "$python" -I -B "$program" "$@"
}

main() {
    read_options "$@"
    # When piped, $0 is the shell, and the working folder is not to be trusted as a source.
    if [ -z "$from" ] && [ "${0##*/}" = install.sh ] && is_source "$(dirname -- "$0")"; then
        from=$(dirname -- "$0")
    fi
    find_python
    work=$(mktemp -d "${TMPDIR:-/tmp}/backcheck.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    trap 'exit 130' HUP INT TERM
    # The installed copy can remove itself, with no download.
    program="${CLAUDE_CONFIG_DIR:-$HOME/.claude}/backcheck"
    if [ "$action" != uninstall ] || [ -n "$from" ] || [ ! -f "$program/__main__.py" ]; then
        find_source
        program="$source/lib/backcheck"
    fi
    case $action in
        test-only) run_tests ;;
        demo) backcheck demo ;;
        uninstall) backcheck uninstall ${host:+"$host"} ${scope:+"$scope"} ${dry_run:+"$dry_run"} ;;
        install)
            [ -z "$tests" ] || run_tests
            backcheck install ${host:+"$host"} ${scope:+"$scope"} ${rule:+"$rule"} ${dry_run:+"$dry_run"} ;;
    esac
}

main "$@" </dev/null
}
