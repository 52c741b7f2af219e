# shellcheck shell=bash
# What the scripts share: installing what is missing, and building the package.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
if [[ $target != /* ]]; then
    target=$PWD/$target
    export CARGO_TARGET_DIR=$target
fi
jobs=$(nproc)
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$root/Cargo.toml")

# What the build and the demo need, by Debian's and Ubuntu's names.
# shellcheck disable=SC2034
basic_packages=(build-essential cmake libegl-dev libegl-mesa0 libgl1-mesa-dri libgles-dev libgl-dev
    ocl-icd-opencl-dev opencl-headers pocl-opencl-icd)

step() { printf '\n== %s (at %d:%02d)\n' "$*" $((SECONDS / 60)) $((SECONDS % 60)); }

# need PACKAGE...: installs those that are missing. Without apt, it lists them and goes on.
need() {
    if ! command -v cargo >/dev/null; then
        echo "Rust $oldest_rust or later is needed: https://rustup.rs" >&2
        return 1
    fi
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This system has no apt. Make sure that it has its equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# build_package FOLDER [CMAKE OPTION...]
build_package() {
    step "Building the package"
    cmake -S "$root" -B "$1" -DCLGL_CARGO_TARGET_DIR="$target" --log-level=WARNING "${@:2}"
    cmake --build "$1" --parallel "$jobs"
}

# install_package PREFIX
install_package() {
    build_package "$target/package"
    rm -rf "$1"
    cmake --install "$target/package" --prefix "$1" >/dev/null
}

# unpack_package BUILD FOLDER: the binary package of BUILD, in "FOLDER/moved prefix", where nothing
# was built or installed.
unpack_package() {
    rm -rf "$2"
    cpack --config "$1/CPackConfig.cmake" -B "$2" >/dev/null
    rm -r "$2/_CPack_Packages"
    (cd "$2" && cmake -E tar xf clgl-helpers-* && mv clgl-helpers-*/ "moved prefix")
}

# run_c_tests FOLDER [CMAKE OPTION...]: builds c_tests against the package unpacked there, and runs them.
run_c_tests() {
    step "C and C++ tests"
    cmake -S "$root/c_tests" -B "$1/build" -DCLGLHelpers_DIR="$1/moved prefix/lib/cmake/CLGLHelpers" \
        -DCLGL_CARGO_TARGET_DIR="$target" --no-warn-unused-cli --log-level=WARNING "${@:2}"
    cmake --build "$1/build" --parallel "$jobs" | sed '/^\[/d'
    (cd "$1/build" && ctest --parallel "$jobs" --output-on-failure --no-tests=error --timeout 300)
}
