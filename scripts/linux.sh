# shellcheck shell=bash disable=SC2154
# Linux on another processor: Debian's cross compiler, and its Mesa and PoCL for the target.

# test_linux GNU_TRIPLE DEBIAN_ARCHITECTURE RUST_TRIPLE QEMU...
# If `cpuinfo` is set, emulated programs read it in place of this machine's /proc/cpuinfo.
test_linux() {
    local triple=$1 architecture=$2 rust=$3 qemu=("${@:4}") system=$work/root
    need "g++-$triple" "${header_packages[@]}" cmake googletest make mmdebstrap pkg-config qemu-user
    need_rust_target "$rust"

    # Nothing here knows of the target's GL or OpenCL.
    cross_package <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${triple%%-*})
set(CMAKE_C_COMPILER $triple-gcc)
set(CMAKE_CXX_COMPILER $triple-g++)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
END

    if [[ ! -d $system ]]; then
        step "Unpacking Mesa and PoCL for $architecture"
        rm -rf "$system.new"
        mmdebstrap --quiet --variant=extract --architectures="$architecture" \
            --include=libc6,libstdc++6,libegl-dev,libegl-mesa0,libgl1-mesa-dri,libgles-dev,libgl-dev,ocl-icd-opencl-dev,pocl-opencl-icd \
            "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$system.new"
        mv "$system.new" "$system"
    fi
    if [[ -v cpuinfo ]]; then install -D -m 644 /dev/stdin "$system/proc/cpuinfo" <<<"$cpuinfo"; fi

    # Programs link with the cross compiler's own C library, and with just these of the system's.
    local multiarch=${triple/i686/i386}
    local libraries=$system/usr/lib/$multiarch
    mkdir -p "$work"/{bin,gl/lib,gl/include}
    ln -sft "$work/gl/lib" "$libraries"/lib{EGL,GL,GLESv2,OpenCL}.so
    ln -sft "$work/gl/include" "$system/usr/include/CL"

    # PoCL links each kernel by running ld, which must be one for this machine.
    printf '#!/usr/bin/env bash\nexec %q -L%q -L%q "$@"\n' "$(command -v "$triple-ld")" \
        "$(dirname "$("$triple-gcc" -print-libgcc-file-name)")" "/usr/$triple/lib" >"$work/bin/ld"

    # Runs a program with the target's libraries and drivers: on this processor if it can, as most x86-64 can i686.
    # The OpenCL loader gets a file, since it cannot list a folder with 32 bits under QEMU.
    local launcher=("$system"/lib/ld-linux*.so.?)
    "${launcher[@]}" --version &>/dev/null || launcher=("${qemu[@]}" -L "$system")
    cat >"$work/bin/run" <<END
#!/usr/bin/env bash
export LD_LIBRARY_PATH=\${LD_LIBRARY_PATH:+\$LD_LIBRARY_PATH:}"$system/lib/$multiarch:$libraries"
export __EGL_VENDOR_LIBRARY_DIRS="$system/usr/share/glvnd/egl_vendor.d" LIBGL_DRIVERS_PATH="$libraries/dri"
export OCL_ICD_VENDORS="$system/etc/OpenCL/vendors/pocl.icd" COMPILER_PATH="$work/bin" XDG_CACHE_HOME="$work/cache"
exec ${launcher[*]@Q} "\$@"
END
    chmod +x "$work/bin"/*
    cat - "$work/toolchain.cmake" >"$work/emulated.cmake" <<END
set(CMAKE_CROSSCOMPILING_EMULATOR "$work/bin/run")
set(CMAKE_FIND_ROOT_PATH "$work/gl")
set(CMAKE_EXE_LINKER_FLAGS_INIT [[-L"$work/gl/lib" -Wl,-rpath-link,"/usr/$triple/lib:$libraries"]])
set(CMAKE_MODULE_LINKER_FLAGS_INIT "\${CMAKE_EXE_LINKER_FLAGS_INIT}")
END

    "$work/bin/run" "$work/tests/moved prefix/bin/clgl" --version
    run_c_tests "$work/tests" -DCMAKE_TOOLCHAIN_FILE="$work/emulated.cmake" \
        -DCLGL_TEST_GROUPS='corrections;differential;hosts;package;round_trip'
}
