# shellcheck shell=bash disable=SC2154
# Android: linted, built and inspected, never run. Debian has no NDK, so Clang, LLD and LLVM's binutils
# stand in for it. The one C++ file is compiled by Debian's cross compiler.
need clang cmake g++-aarch64-linux-gnu g++-arm-linux-gnueabihf lld llvm make opencl-headers
# Nothing runs, and unoptimised code keeps every call that the source makes.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0

# build_system FOLDER CLANG_TARGET: system libraries with the names of API level 23 and no code, so
# that a call which such a device lacks does not link.
build_system() {
    local cc=(clang --target="$2" -fuse-ld=lld -Qunused-arguments -nostdlib -x assembler -) name
    rm -rf "$1" && mkdir -p "$1"
    for name in dl log m; do echo '!<arch>' >"$1/lib$name.a"; done
    grep -v '^#' c_tests/support/android/symbols.txt | functions | "${cc[@]}" -shared -Wl,-soname,libc.so -o "$1/libc.so"
    # The NDK links these into each program.
    echo _Unwind_{Backtrace,DeleteException,FindEnclosingFunction,RaiseException,Resume,SetGR,SetIP,VRS_Get,VRS_Set} \
        _Unwind_Get{CFA,DataRelBase,IP,IPInfo,LanguageSpecificData,RegionStart,TextRelBase} \
        __aeabi_unwind_cpp_pr{0,1} __gnu_unwind_frame | functions | "${cc[@]}" -c -o "$1/unwind.o"
    llvm-ar rcs "$1/libunwind.a" "$1/unwind.o"
    echo '.globl _start; _start: b main' | "${cc[@]}" -c -o "$1/crtbegin_dynamic.o"
    for name in begin_so end_so end_android; do "${cc[@]}" -c -o "$1/crt$name.o" </dev/null; done
}

# Assembly that defines the names on standard input.
functions() { tr ' ' '\n' | sed 's/.*/.globl &; .type &, %function; &: nop/'; }

# test_android ABI RUST_TRIPLE GNU_TRIPLE
test_android() {
    local work=$work/$1 check file
    local system=$work/system package="$work/tests/moved prefix"
    need_rust_target "$2"
    build_system "$system" "${2/-/-none-}23"

    # As in the NDK's file, the system's version 1 keeps CMake from looking for an NDK.
    cross_package <<END
set(CMAKE_SYSTEM_NAME Android)
set(CMAKE_SYSTEM_VERSION 1)
set(CMAKE_ANDROID_ARCH_ABI $1)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${2/-/-none-}23)
set(CMAKE_C_FLAGS_INIT "-ffreestanding -nostdlibinc -fuse-ld=lld -Qunused-arguments")
set(CMAKE_CXX_COMPILER $3-g++)
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-nodefaultlibs '-B$system' '-L$system' -Wl,--fatal-warnings,--no-undefined")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_FIND_ROOT_PATH "$system")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
END

    step "Symbols, names and alignment for $1"
    for check in exports_are_exact released_symbols_are_all_kept; do
        NOT_BUILT='sharing|utest|harness|gl_errors' c_tests/package/check $check "$package"
    done
    for file in "$package/bin/clgl" "$package/lib"/*.so*; do
        [[ $file != *.so.* ]] || { echo "$file has a version" && return 1; }
        readelf --wide --segments "$file" | awk '$1 == "LOAD" { print $NF }' | sort -u | diff - <(echo 0x4000)
    done
    # The command is one file to copy: it needs no library of ours.
    readelf --dynamic "$package/bin/clgl" | awk '/NEEDED/ { print $NF }' | diff - <(echo '[libc.so]')
}

test_android arm64-v8a aarch64-linux-android aarch64-linux-gnu
test_android armeabi-v7a armv7-linux-androideabi arm-linux-gnueabihf

# One ABI is enough, and this one also differs from the host in its pointers. Android has no native
# thread-locals: with a standard library built from source, that lint asks for a `const` that is there.
step "Lints"
cargo clippy --locked --target armv7-linux-androideabi --package={clgl,clgl-helpers,clgl-export} \
    --package=clgl-{compare,gl,gles2,gles3,headless,random} -- -D warnings -A clippy::missing_const_for_thread_local
