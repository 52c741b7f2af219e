# shellcheck shell=bash disable=SC2154
# What the files in scripts/targets share. `scripts/test --target NAME` runs NAME.sh after this one.

# The target's own folder, for its toolchain file, system libraries, package and tests.
work=$target/cross/$name
mkdir -p "$work"

# need_rust_target TRIPLE: Rust's standard library for it, from rustup or else from source.
need_rust_target() {
    local rustc=${RUSTC:-rustc}
    [[ -d $("$rustc" --print target-libdir --target "$1") ]] && return
    [[ $rustc == rustc ]] && rustup target add "$1" && return
    echo "rustup has no $1. Using a standard library built from source: for tests only, not to ship." >&2
    build_rust_target "$1"
}

# build_rust_target TRIPLE: compiles the library once, from conda-forge's rust-src, into a sysroot of
# our own, and has the rest of the script use that. For tests only, where rustup can fetch nothing: it
# leans on unstable parts of Cargo, so nothing that it builds is to be shipped.
build_rust_target() {
    local version host sysroot library objects
    version=$(rustc --version | cut -d' ' -f2) host=$(rustc --print host-tuple)
    sysroot=$target/cross/rust-$version library=$sysroot/lib/rustlib/src/rust/library
    objects=$sysroot/lib/rustlib/$1/lib
    if [[ ! -d $library ]]; then
        micromamba create --quiet --yes --no-deps --prefix "$sysroot" --channel conda-forge "rust-src=$version"
    fi
    if [[ ! -d $objects ]]; then
        step "Building Rust's standard library for $1"
        local build=$sysroot/build part
        rm -rf "$build" && mkdir -p "$build/lib" "${objects%/lib}"
        printf '[package]\nname = "empty"\nedition = "2021"\n[lib]\npath = "empty.rs"\n[workspace]\n' >"$build/Cargo.toml"
        : >"$build/empty.rs"
        env -u RUSTC RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$library" RUSTFLAGS=-Zforce-unstable-if-unmarked \
            cargo build -Zbuild-std=std,test --release --target "$1" --manifest-path "$build/Cargo.toml" --target-dir "$build"
        cp "$build/$1"/release/deps/*.{rlib,rmeta} "$build/lib"
        # MinGW links these two around every program.
        for part in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$1" --emit obj -O -o "$build/lib/$part.o" "$library/rtstartup/$part.rs"
        done
        mv "$build/lib" "$objects"
    fi
    ln -sfn "$(rustc --print sysroot)/lib/rustlib/$host" "$sysroot/lib/rustlib/$host"
    printf '#!/usr/bin/env bash\nexec rustc --sysroot %q "$@"\n' "$sysroot" >"$sysroot/rustc"
    chmod +x "$sysroot/rustc"
    # Cargo and our CMake rules read the first, and clippy the second.
    export RUSTC=$sysroot/rustc SYSROOT=$sysroot
}

# cross_package: builds the package from the toolchain file on standard input alone, as a user does,
# and unpacks it in $work/tests for run_c_tests. The file is kept as $work/toolchain.cmake.
cross_package() {
    cat >"$work/toolchain.cmake"
    build_package "$work/package" -DCMAKE_TOOLCHAIN_FILE="$work/toolchain.cmake" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
    unpack_package "$work/package" "$work/tests"
}

# GL's and OpenCL's headers are the same for every target, and Debian's cross compilers find these.
# shellcheck disable=SC2034
header_packages=(libegl-dev libgl-dev libgles-dev opencl-headers)
