# The files of cmake/build and cmake/targets that this system has.
set(_clgl_components adoption command compare discover_tests helpers rust_tests sharing suites)
set(_clgl_package_format TGZ)

# Where each kind of file lies, with bin and lib for the folders that GNUInstallDirs names. LINK is what -l
# finds of a shared library: a symbolic link, or an import library on a system that names one as CARGO_LINK.
set(_clgl_file_SHARED lib/lib<name>.so.0)
set(_clgl_file_LINK lib/lib<name>.so)
set(_clgl_file_STATIC lib/lib<name>.a)
set(_clgl_file_MODULE lib/lib<name>.so)
set(_clgl_file_EXECUTABLE bin/<name>)
# What cargo calls them.
set(_clgl_file_CARGO_SHARED lib<name>.so)
set(_clgl_file_CARGO_STATIC lib<name>.a)
set(_clgl_file_CARGO_MODULE lib<name>.so)
set(_clgl_file_CARGO_EXECUTABLE <name>)

set(_clgl_seal_script "${CMAKE_CURRENT_LIST_DIR}/SealElf.cmake")
# What Rust's standard library needs in a static link, beyond what the compiler adds by itself.
set(_clgl_rust_system_libraries util rt pthread m dl)
set(_clgl_threads_library pthread)
set(_clgl_gl_library_names GL OpenGL)
# Links <libraries>, separated by commas, only into a program that calls them.
set(_clgl_link_if_called "-Wl,--push-state,--as-needed,<libraries>,--pop-state")
# Followed by a symbol, links the object file that defines it.
set(_clgl_link_symbol -Wl,-u,)

# Rust's name for what the command `compiler` builds for, or nothing. `host` is Rust's own.
function(_clgl_rust_target result host compiler)
    _clgl_predefined_macros(macros "${compiler}")
    set(host_pointer 4)
    if(host MATCHES "^[^-]*(64|s390x)")
        set(host_pointer 8)
    endif()
    if(NOT CMAKE_CROSSCOMPILING AND CMAKE_SIZEOF_VOID_P EQUAL host_pointer)
        set(target ${host})
    elseif(NOT macros MATCHES " __GLIBC__ " OR macros MATCHES " __BYTE_ORDER__ __ORDER_BIG")
        set(target "")
    elseif(macros MATCHES " __(aarch64|x86_64)__ ")
        set(target ${CMAKE_MATCH_1}-unknown-linux-gnu)
    elseif(macros MATCHES " __i386__ ")
        set(target i686-unknown-linux-gnu)
    elseif(macros MATCHES " __ARM_PCS_VFP " AND macros MATCHES " __ARM_ARCH 6")
        set(target arm-unknown-linux-gnueabihf)
    elseif(macros MATCHES " __ARM_PCS_VFP ")
        set(target armv7-unknown-linux-gnueabihf)
    else()
        set(target "")
    endif()
    set(${result} "${target}" PARENT_SCOPE)
endfunction()
