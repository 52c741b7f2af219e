# Rust tests inside a C or C++ suite. docs/migration.md is the manual. Adopt.cmake includes this file
# before the package is found, so it depends on none of the package's targets.
cmake_policy(VERSION 3.19)

# Options with which a crate that names OpenCL, as cl-sys does, links as a shared library. That library
# only lists the crate's exports, and the suite brings OpenCL, so an empty archive serves if none is found.
function(_clgl_opencl_for_rust result)
    # The hints are where the CTS and FindOpenCL keep the suite's own.
    get_filename_component(found_by_suite "${OpenCL_LIBRARY}" DIRECTORY)
    find_library(CLGL_OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1 HINTS ${CL_LIB_DIR} ${found_by_suite})
    mark_as_advanced(CLGL_OPENCL_LIBRARY)
    set(options "")
    if(CLGL_OPENCL_LIBRARY)
        get_filename_component(folder "${CLGL_OPENCL_LIBRARY}" DIRECTORY)
        list(APPEND options -L "native=${folder}")
    endif()
    set(stand_in "${CMAKE_BINARY_DIR}/clgl_cargo/no_opencl")
    file(CONFIGURE OUTPUT "${stand_in}/libOpenCL.a" CONTENT "!<arch>\n" NEWLINE_STYLE UNIX)
    set(${result} ${options} -L "native=${stand_in}" PARENT_SCOPE)
endfunction()

# clgl_add_rust_tests(<name> <folder>)
# Builds the Rust library crate <name>, whose Cargo.toml is in <folder>, into the target <name>.
# Only its exported functions are visible, so Rust's own fmin and fmod cannot replace the suite's.
function(clgl_add_rust_tests name folder)
    get_filename_component(manifest "${folder}/Cargo.toml" ABSOLUTE)
    if(ARGC GREATER 2)
        message(FATAL_ERROR "Usage: clgl_add_rust_tests(<name> <folder>), not (${ARGV})")
    elseif(NOT EXISTS "${manifest}")
        message(FATAL_ERROR "clgl_add_rust_tests: there is no ${manifest}")
    endif()
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../Cargo.cmake")
    _clgl_find_cargo("${CMAKE_BINARY_DIR}/clgl_rust_tests")
    _clgl_opencl_for_rust(opencl)
    if(MINGW)
        # The shared library is never loaded, but a DLL cannot leave the suite's variables undefined.
        list(APPEND opencl -C link-arg=-Wl,--defsym=gRandomSeed=0,--defsym=gReSeed=0)
    endif()
    set(optimised "$<CONFIG:Release,RelWithDebInfo,MinSizeRel>")
    string(REPLACE "-" "_" library "${name}")
    _clgl_file(sealed CARGO_STATIC ${library})
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${sealed}")
    _clgl_seal_command(seal ${library} "${_clgl_cargo_folder}/$<IF:${optimised},release,debug>" "${sealed}"
        "$<NOT:${optimised}>")

    # Cargo knows what is out of date, so it runs every time.
    add_custom_target(${name}_cargo
        COMMAND ${_clgl_cargo} rustc ${_clgl_cargo_options} --lib --crate-type cdylib,staticlib
            --manifest-path "${manifest}" --profile "$<IF:${optimised},release,dev>" -- ${opencl}
        COMMAND ${seal}
        BYPRODUCTS "${sealed}" USES_TERMINAL VERBATIM)
    add_library(${name} STATIC IMPORTED GLOBAL)
    add_dependencies(${name} ${name}_cargo)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${sealed}"
        INTERFACE_LINK_LIBRARIES "${_clgl_rust_system_libraries}")
endfunction()

# clgl_link_rust_tests(<target> <name>)
# Links the Rust tests <name> into <target>. It sets properties, because target_link_libraries refuses
# a target that already has libraries by its other signature.
function(clgl_link_rust_tests target name)
    if(ARGC GREATER 2 OR NOT TARGET "${target}")
        message(FATAL_ERROR "Usage: clgl_link_rust_tests(<target> <name>) once <target> is defined, not (${ARGV})")
    elseif(NOT TARGET "${name}_cargo")
        message(FATAL_ERROR "clgl_link_rust_tests: call clgl_add_rust_tests(${name} <folder>) first")
    endif()
    # In front, so that the suite's libraries supply what the tests call, such as OpenCL.
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    set_property(TARGET ${target} PROPERTY LINK_LIBRARIES ${name} ${libraries})
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "STATIC|OBJECT")
        get_property(libraries TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
        set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${name}>" ${libraries})
    endif()
endfunction()
