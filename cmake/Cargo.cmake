# Running cargo for the target of CMake's toolchain. Corrosion does this too, but every user's build
# would have to download it or have it installed, and it links raw Rust archives, which we must not.
include("${CMAKE_CURRENT_LIST_DIR}/System.cmake")

set(CLGL_CARGO_TARGET_DIR "" CACHE PATH "Where cargo builds; when empty, in the build folder")
set(CLGL_RUST_TARGET "" CACHE STRING "Rust's name for the target; when empty, it follows from the compiler")

# What GCC or Clang defines. It knows its target better than CMAKE_SYSTEM_PROCESSOR, which users type.
function(_clgl_predefined_macros result compiler)
    file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/clgl_cargo/macros.c" CONTENT "#include <limits.h>\n")
    execute_process(COMMAND ${compiler} -E -dM "${CMAKE_BINARY_DIR}/clgl_cargo/macros.c"
        OUTPUT_VARIABLE macros ERROR_QUIET)
    set(${result} "${macros}" PARENT_SCOPE)
endfunction()

# The compiler's command, with all the options that the toolchain gives it.
function(_clgl_compiler_command result)
    set(language CXX)
    if(CMAKE_C_COMPILER_LOADED)
        set(language C)
    endif()
    set(prefix CMAKE_${language})
    separate_arguments(options NATIVE_COMMAND "${${prefix}_COMPILER_ARG1} ${${prefix}_FLAGS}")
    set(value_SYSROOT "${CMAKE_SYSROOT}")
    set(value_TARGET "${${prefix}_COMPILER_TARGET}")
    set(value_EXTERNAL_TOOLCHAIN "${${prefix}_COMPILER_EXTERNAL_TOOLCHAIN}")
    foreach(setting IN ITEMS SYSROOT TARGET EXTERNAL_TOOLCHAIN)
        if(value_${setting} AND ${prefix}_COMPILE_OPTIONS_${setting})
            list(APPEND options "${${prefix}_COMPILE_OPTIONS_${setting}}${value_${setting}}")
        endif()
    endforeach()
    set(${result} "${${prefix}_COMPILER}" ${options} PARENT_SCOPE)
endfunction()

# Writes cargo's settings for linking `target` as the toolchain does.
function(_clgl_write_cargo_config file target compiler)
    separate_arguments(options NATIVE_COMMAND "${CMAKE_SHARED_LINKER_FLAGS}")
    list(POP_FRONT compiler linker)
    set(flags ${compiler} ${options})
    list(TRANSFORM flags PREPEND -Clink-arg=)
    # Cargo would let this variable replace the flags, so it joins them here and is unset there.
    separate_arguments(own NATIVE_COMMAND "$ENV{RUSTFLAGS}")
    list(APPEND flags ${own})
    list(TRANSFORM flags REPLACE "^.+$" "'''\\0'''")
    list(JOIN flags ", " flags)
    file(CONFIGURE OUTPUT "${file}" CONTENT "[target.@target@]\nlinker = '''@linker@'''\nrustflags = [@flags@]\n" @ONLY)
endfunction()

# For cargo's target folder, which is CLGL_CARGO_TARGET_DIR or else `builds`, sets in the caller's scope:
#   _clgl_cargo         the command, to be followed by a subcommand and _clgl_cargo_options
#   _clgl_cargo_folder  the folder of the profiles
#   _clgl_rust_target   Rust's name for the target
#   _clgl_compiler      the command that links for it
function(_clgl_find_cargo builds)
    if(CLGL_CARGO_TARGET_DIR)
        set(builds "${CLGL_CARGO_TARGET_DIR}")
    endif()
    find_program(CLGL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
    get_filename_component(beside "${CLGL_CARGO}" DIRECTORY)
    find_program(CLGL_RUSTC NAMES $ENV{RUSTC} rustc HINTS "${beside}" NO_CMAKE_FIND_ROOT_PATH)
    if(NOT CLGL_CARGO OR NOT CLGL_RUSTC)
        message(FATAL_ERROR "CLGLHelpers needs Rust's cargo and rustc, which were not found. "
            "Install Rust, set CLGL_CARGO, or use a binary package.")
    endif()
    execute_process(COMMAND "${CLGL_RUSTC}" --print host-tuple
        OUTPUT_VARIABLE host OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

    _clgl_compiler_command(compiler)
    set(target "${CLGL_RUST_TARGET}")
    if(NOT target)
        _clgl_rust_target(target "${host}" "${compiler}")
    endif()
    if(NOT target)
        list(GET compiler 0 program)
        message(FATAL_ERROR "CLGLHelpers does not know Rust's name for the target of ${program}. "
            "Set CLGL_RUST_TARGET to one of `rustc --print target-list`.")
    endif()

    if(target STREQUAL host AND NOT CMAKE_CROSSCOMPILING)
        set(cargo "${CLGL_CARGO}")
        set(options "")
        set(folder "${builds}")
        list(GET compiler 0 program)
        separate_arguments(compiler NATIVE_COMMAND "\"${program}\" ${CMAKE_C_COMPILER_ARG1}")
    else()
        execute_process(COMMAND "${CLGL_RUSTC}" --print target-libdir --target ${target}
            OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        if(NOT EXISTS "${libraries}")
            message(FATAL_ERROR "Rust's standard library for ${target} is not installed. Run:\n"
                "  rustup target add ${target}\n")
        endif()
        set(config "${CMAKE_BINARY_DIR}/clgl_cargo/config.toml")
        _clgl_write_cargo_config("${config}" ${target} "${compiler}")
        set(cargo "${CMAKE_COMMAND}" -E env --unset=RUSTFLAGS "${CLGL_CARGO}")
        set(options --target ${target} --config "${config}")
        set(folder "${builds}/${target}")
    endif()
    set(_clgl_cargo "${cargo}" PARENT_SCOPE)
    set(_clgl_cargo_options ${options} --target-dir "${builds}" PARENT_SCOPE)
    set(_clgl_cargo_folder "${folder}" PARENT_SCOPE)
    set(_clgl_rust_target ${target} PARENT_SCOPE)
    set(_clgl_compiler "${compiler}" PARENT_SCOPE)
endfunction()

# The command that makes `sealed` from the library `name` in cargo's `folder`. The crate is both
# cdylib and staticlib: the first says what the second may export. Debug information stays if `debug` is true.
function(_clgl_seal_command result name folder sealed debug)
    _clgl_file(raw CARGO_STATIC ${name})
    _clgl_file(shared CARGO_SHARED ${name})
    list(JOIN _clgl_compiler "$<SEMICOLON>" compiler)
    set(${result} "${CMAKE_COMMAND}" "-DRAW=${folder}/${raw}" "-DSHARED=${folder}/${shared}" "-DSEALED=${sealed}"
        "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/seal/${name}" "-DCC=${compiler}" "-DLD=${CMAKE_LINKER}"
        "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}" "-DKEEP_DEBUG=${debug}"
        -P "${_clgl_seal_script}" PARENT_SCOPE)
endfunction()
