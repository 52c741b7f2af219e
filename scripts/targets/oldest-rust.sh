# shellcheck shell=bash disable=SC2154
# A plain `cargo build` with the oldest Rust that Cargo.toml claims, which comes from rustup or else from conda-forge.
need build-essential opencl-headers
toolchain=$work/rust-$oldest_rust
if [[ -d $toolchain ]]; then
    :
elif rustup toolchain install --profile minimal --no-self-update "$oldest_rust"; then
    toolchain=$(rustc "+$oldest_rust" --print sysroot)
else
    micromamba create --quiet --yes --no-deps --prefix "$toolchain" --channel conda-forge \
        "rust=$oldest_rust" "rust-std-$(rustc --print host-tuple)=$oldest_rust"
fi

export RUSTC=$toolchain/bin/rustc CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
unset CLGL_SONAME_SUFFIX
step "Building with $("$RUSTC" --version)"
[[ $("$RUSTC" --version) == "rustc $oldest_rust."* ]]
"$toolchain/bin/cargo" build --locked --target-dir "$work/cargo"

step "Using what it built, without CMake"
built=$work/cargo/debug
for library in "$built"/libclgl_*.so; do
    # No program links the procedural macro or the layer.
    [[ $library =~ _(twin|sharing)\.so$ ]] || readelf -d "$library" | grep -F "soname: [${library##*/}]"
done
cc -DCL_TARGET_OPENCL_VERSION=300 -Iinclude c_tests/hosts/bare_host.c -L"$built" -lclgl_gles2 -o "$work/bare_host"
LD_LIBRARY_PATH=$built "$work/bare_host"
"$built/clgl" --version
