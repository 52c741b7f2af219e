# shellcheck shell=bash disable=SC2154
# x86-64 Windows, built by MinGW and run by Wine: WGL on llvmpipe, and Intel's OpenCL for the CPU.
# Without its preloader, Wine now and then finds the heap, which Linux places at random, at an address
# that Windows reserves. It then exits with status 1 before the program starts.
need cmake googletest ninja-build clang-19 lld-19 llvm-19 g++-mingw-w64-x86-64-posix libgl1 libgl1-mesa-dri libglx-mesa0 \
    python3-pip unzip wine wine64 wine64-preloader xvfb "${header_packages[@]}"
need_rust_target x86_64-pc-windows-gnu
need_rust_target x86_64-pc-windows-msvc
# This compiles sooner, and still links as an optimised build does.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1
export CMAKE_GENERATOR=Ninja
mingw=x86_64-w64-mingw32
support=$root/c_tests/support/wine
system=$work/system

install_opencl() {
    [[ -d $work/opencl ]] && return
    step "Installing Intel's OpenCL driver and the Khronos loader"
    python3 -m pip download --quiet --platform win_amd64 --only-binary=:all: --no-deps --dest "$work/wheels" \
        intel-opencl-rt==2026.2.1 tbb==2023.2.0
    unzip -qjo "$work/wheels/*.whl" '*/Library/bin/*' -d "$work/unpacked" 2>/dev/null
    mv "$work/unpacked" "$work/opencl"
    rm -r "$work/wheels"
}

# The headers and libraries that a Windows developer has from SDKs, and the two DLLs that Wine needs.
build_system() {
    rm -rf "$system" && mkdir -p "$system"/{bin,include,lib,objects}
    ln -s /usr/include/{CL,EGL,GLES2,GLES3} "$system/include"
    ln -s "$work/opencl/OpenCL.dll" "$system/lib/libOpenCL.dll.a"
    local cc=("$mingw-gcc-posix" -O2 -Wall -Wextra -Werror -isystem "$system/include") function reference=include
    [[ -d ${CLGL_REFERENCE_DIR:-} ]] && reference=$CLGL_REFERENCE_DIR
    "${cc[@]}" -shared "$support/process_prng.c" -o "$system/bin/bcryptprimitives.dll"
    "${cc[@]}" -shared -fno-strict-aliasing -DCL_TARGET_OPENCL_VERSION=300 "$support"/{layers,../driver_scaffold}.c -o "$system/bin/layers.dll"
    (cd "$system/objects" && "${cc[@]}" -c "$support"/{gl_functions,heap}.c)
    # An object each, so that a test may define some itself.
    grep -rhoE '\bgl[A-Z]\w+' c_tests examples/c_suite include "$reference" | sort -u | while read -r function; do
        "$mingw-as" -o "$system/objects/$function.o" <<<".globl $function
            $function: lea entry(%rip), %rax; jmp call_gl
            .data; entry: .quad 0; .asciz \"$function\""
    done
    "$mingw-ar" rcs "$system/lib/libGLESv2.a" "$system"/objects/*.o
    ln -s libGLESv2.a "$system/lib/libEGL.a"
}

# An X server and a Wine prefix of our own, which end with the script.
start_wine() {
    # Wine says nothing, except why it cannot map a process's memory.
    export WINEPREFIX=$work/wine WINEDEBUG=-all,err+virtual LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='opencl=n;mscoree=;mshtml=;winedbg.exe='
    WINEPATH="$work/tests/moved prefix/bin;$work/opencl;$system/bin;/usr/$mingw/lib"
    WINEPATH+=";$(dirname "$("$mingw-g++-posix" -print-libgcc-file-name)")"
    export WINEPATH
    unset EGL_PLATFORM
    local number
    read -r number < <(exec Xvfb -displayfd 1 -screen 0 640x640x24 -noreset 2>/dev/null)
    x_server=$!
    export DISPLAY=:$number
    trap 'wineserver --kill; kill "$x_server"' EXIT
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    # Wine's services and desktop must not inherit the pipes of the test that happens to start them.
    # The desktop lasts only while it has a window.
    { wine wineboot && wine start notepad; } >/dev/null 2>&1
    cp "$work/opencl/OpenCL.dll" "$WINEPREFIX/drive_c/windows/system32/opencl.dll"
    wine reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v "$(winepath -w "$work/opencl/intelocl64.dll")" /t REG_DWORD /d 0 /f >/dev/null
    wine reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Layers' /v "$(winepath -w "$system/bin/layers.dll")" /t REG_DWORD /d 0 /f >/dev/null
}

install_opencl
build_system
cross_package <<END
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER $mingw-gcc-posix)
set(CMAKE_CXX_COMPILER $mingw-g++-posix)
END

step "Lints for Microsoft's ABI"
cargo clippy --workspace --locked --release --target x86_64-pc-windows-msvc -- -D warnings

# The two macros let a test define a function that GL's headers would have it import.
cat "$work/toolchain.cmake" - >"$work/wine.cmake" <<END
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
list(APPEND CMAKE_PREFIX_PATH "$system")
set(CLGL_GL_LIBRARY "$system/lib/libGLESv2.a" CACHE FILEPATH "")
foreach(language IN ITEMS C CXX)
    set(CMAKE_\${language}_FLAGS_INIT "-isystem \\"$system/include\\" -DKHRONOS_STATIC -D_GDI32_")
    set(CMAKE_\${language}_STANDARD_LIBRARIES "-L\\"$system/lib\\" -lopengl32 -lgdi32" CACHE STRING "")
endforeach()
END
start_wine
# c_tests/windows says why the other groups cannot run.
run_c_tests "$work/tests" -DCMAKE_TOOLCHAIN_FILE="$work/wine.cmake" \
    -DCLGL_TEST_GROUPS='compare;corrections;differential;faults;hosts;sharing;windows'
