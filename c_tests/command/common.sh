# shellcheck shell=bash
# What the command's tests share. Each runs in an empty folder, with no display and no layer set.
set -euo pipefail
unset DISPLAY WAYLAND_DISPLAY EGL_PLATFORM OPENCL_LAYERS CLGL_SHARING CLGL_LAYER CLGL_STRICT LD_LIBRARY_PATH
ulimit -c 0
# shellcheck disable=SC2034
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d -t 'clgl test.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*"
    tail -n 60 out err
    exit 1
}

# exits STATUS COMMAND...: its output is left in the files out and err.
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [ "$status" = "$1" ] || fail "status $status, not $1, from ${*:2}"
}

# has FILE TEXT
has() { grep -qF -- "$2" "$1" || fail "no '$2' in $1"; }

# json FILE VALUE KEY...: read by a parser that is not ours.
json() {
    local found
    found=$(jq -r 'getpath($ARGS.positional | map(tonumber? // .))' "$1" --args -- "${@:3}") || fail "$1 is no JSON"
    [ "$found" = "$2" ] || fail "${*:3} in $1 is '$found', not '$2'"
}

# judged STATUS ARGUMENT...: `clgl run` with no layer, and with a report in r.json.
judged() { exits "$1" "$CLGL" run --sharing off --json r.json "${@:2}"; }

# results NAME=OUTCOME...: all the cases of r.json, in any order.
results() {
    local found
    found=$(jq -r '.cases[] | "\(.name)=\(.outcome)"' r.json | sort)
    [ "$found" = "$(printf '%s\n' "$@" | sort)" ] || fail "the results are: $found"
}

# lacks FILE TEXT
lacks() { ! grep -qF -- "$2" "$1" || fail "'$2' in $1"; }

# program NAME: makes a program of the script on standard input.
program() {
    { echo '#!/bin/sh'; cat; } >"$1"
    chmod +x "$1"
}

# The command with no layer to find, as `cargo install` leaves it, even where the system has one.
lone_command() {
    mkdir alone
    export CLGL_LAYER=$PWD/alone
}
