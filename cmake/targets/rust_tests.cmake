# clgl_add_rust_tests(<name> <folder>)
# Builds the Rust library crate <name>, whose Cargo.toml is in <folder>, into the target <name>.
# Only its exported functions are visible, so Rust's own fmin and fmod cannot replace the suite's.
function(clgl_add_rust_tests name folder)
    find_program(CLGL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED)
    get_filename_component(manifest "${folder}/Cargo.toml" ABSOLUTE)
    if(NOT EXISTS "${manifest}")
        message(FATAL_ERROR "clgl_add_rust_tests: there is no ${manifest}")
    endif()
    set(cargo_dir "${CMAKE_BINARY_DIR}/clgl_rust_tests")
    set(optimised "$<CONFIG:Release,RelWithDebInfo,MinSizeRel>")
    string(REPLACE "-" "_" library "lib${name}")
    set(raw "${cargo_dir}/$<IF:${optimised},release,debug>/${library}")
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${library}.a")

    # Cargo knows what is out of date, so it runs every time.
    add_custom_target(${name}_cargo
        COMMAND "${CLGL_CARGO}" rustc --lib --crate-type cdylib,staticlib --manifest-path "${manifest}"
            --profile "$<IF:${optimised},release,dev>" --target-dir "${cargo_dir}"
        COMMAND "${CMAKE_COMMAND}" "-DRAW=${raw}.a" "-DSHARED=${raw}.so" "-DSEALED=${sealed}"
            "-DSCRATCH=${cargo_dir}/seal/${name}" "-DLD=${CMAKE_LINKER}" "-DNM=${CMAKE_NM}"
            "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../Seal.cmake"
        BYPRODUCTS "${sealed}" USES_TERMINAL VERBATIM)
    add_library(${name} STATIC IMPORTED GLOBAL)
    add_dependencies(${name} ${name}_cargo)
    get_target_property(system_libraries CLGLHelpers::compare_static INTERFACE_LINK_LIBRARIES)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${sealed}"
        INTERFACE_LINK_LIBRARIES "${system_libraries}")
endfunction()
