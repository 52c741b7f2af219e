# shellcheck shell=bash disable=SC2034
# What `check` and `check_source` share. Each test runs in a scratch folder, with a copy of the package.
here=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/moved prefix"
cp -a "$2" "$prefix"
cd "$scratch" || exit
export LC_ALL=C
emulator=("${@:3}")
cc=${CC:-cc}

says() { grep -F -- "$1" <<<"$2" || { printf 'expected "%s" in:\n%s\n' "$1" "$2" && return 1; }; }
run() { "${emulator[@]}" "$@"; }

# pkg_config FOLDER ARGUMENT...: sets the array `flags` from the .pc files in FOLDER.
pkg_config() {
    local text
    text=$(PKG_CONFIG_PATH=$1 pkg-config --cflags --libs "${@:2}")
    # Without -r, so that the backslash before a space in a path is undone.
    # shellcheck disable=SC2162
    read -a flags <<<"$text"
}
