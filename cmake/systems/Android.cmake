# Android, through the NDK's toolchain file: where it differs from Linux.
include("${CMAKE_CURRENT_LIST_DIR}/Linux.cmake")

# A device's OpenCL library loads no layers, and the other suites build on the layer.
set(_clgl_components adoption command compare helpers rust_tests)

# An APK holds only libraries whose names end in .so.
set(_clgl_file_SHARED lib/lib<name>.so)
set(_clgl_file_LINK "")

# Bionic has threads in libc, and no libpthread, librt or libutil.
set(_clgl_rust_system_libraries m dl)
set(_clgl_threads_library "")

function(_clgl_rust_target result host compiler)
    _clgl_predefined_macros(macros "${compiler}")
    # We log through the variable stdout, which Bionic has from that level.
    if(macros MATCHES " __ANDROID_MIN_SDK_VERSION__ ([0-9]+)" AND CMAKE_MATCH_1 LESS 23)
        message(FATAL_ERROR "CLGLHelpers needs Android's API level 23, and this build is for ${CMAKE_MATCH_1}. "
            "Configure a new build folder with -DANDROID_PLATFORM=23 or later.")
    endif()
    set(target_arm64-v8a aarch64-linux-android)
    set(target_armeabi-v7a armv7-linux-androideabi)
    set(target_x86 i686-linux-android)
    set(target_x86_64 x86_64-linux-android)
    set(${result} "${target_${CMAKE_ANDROID_ARCH_ABI}}" PARENT_SCOPE)
endfunction()
