# The rules that the files in cmake/build use to put their products into the staged tree.

include(cmake/Cargo.cmake)
_clgl_find_cargo("${PROJECT_BINARY_DIR}/cargo")
set(cargo_out "${_clgl_cargo_folder}/release")
file(MAKE_DIRECTORY "${CLGL_STAGE}/lib" "${CLGL_STAGE}/bin")

# OpenCL's headers are the same for every target, so a cross build may take this machine's. It gets a
# copy, which keeps their neighbours off the include path.
find_path(CLGL_OPENCL_INCLUDE_DIR CL/opencl.h HINTS ${CL_INCLUDE_DIR} ${OpenCL_INCLUDE_DIR}
    PATHS /usr/local/include /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
if(CLGL_OPENCL_INCLUDE_DIR)
    file(COPY "${CLGL_OPENCL_INCLUDE_DIR}/CL" DESTINATION "${PROJECT_BINARY_DIR}/opencl" NO_SOURCE_PERMISSIONS)
endif()

# Makes the file of one kind (see cmake/systems) in the stage, from cargo's products for `name`.
function(_clgl_stage kind name)
    _clgl_file(staged ${kind} ${name})
    _clgl_file(products CARGO_${kind} ${name})
    _clgl_file(shared CARGO_SHARED ${name})
    if(kind STREQUAL "STATIC")
        _clgl_seal_command(command ${name} "${cargo_out}" "${CLGL_STAGE}/${staged}" FALSE)
        list(APPEND products ${shared})
    elseif(products)
        set(command "${CMAKE_COMMAND}" -E copy "${cargo_out}/${products}" "${CLGL_STAGE}/${staged}")
    else()
        _clgl_file(versioned SHARED ${name})
        get_filename_component(versioned "${versioned}" NAME)
        set(command "${CMAKE_COMMAND}" -E create_symlink ${versioned} "${CLGL_STAGE}/${staged}")
    endif()
    list(TRANSFORM products PREPEND "${cargo_out}/")
    add_custom_command(OUTPUT "${CLGL_STAGE}/${staged}" COMMAND ${command} DEPENDS ${products} VERBATIM)
    set_property(DIRECTORY APPEND PROPERTY CLGL_CARGO_PRODUCTS ${products})
    set_property(DIRECTORY APPEND PROPERTY CLGL_STAGED "${CLGL_STAGE}/${staged}")
endfunction()

# clgl_rust(<cargo package> <name of its product> [SHARED] [STATIC] [MODULE] [EXECUTABLE])
function(clgl_rust package name)
    if("SHARED" IN_LIST ARGN AND _clgl_file_LINK)
        _clgl_stage(LINK ${name})
    endif()
    foreach(kind IN LISTS ARGN)
        _clgl_stage(${kind} ${name})
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CLGL_CARGO_PACKAGES --package=${package})
endfunction()

# clgl_pkg_config(<name> <description> <compiler flags> <linker flags>): clgl_<name>.pc
function(clgl_pkg_config name description cflags libs)
    _clgl_file(layer MODULE clgl_sharing)
    list(TRANSFORM _clgl_rust_system_libraries PREPEND -l OUTPUT_VARIABLE private)
    list(JOIN private " " private)
    configure_file("${PROJECT_SOURCE_DIR}/cmake/library.pc.in" "${CLGL_STAGE}/lib/pkgconfig/clgl_${name}.pc" @ONLY)
endfunction()

# clgl_cxx_library(<name> <source>...): a static library from C++ files, as the target <name>_objects.
function(clgl_cxx_library name)
    if(_clgl_microsoft_abi)
        return() # The user's compiler builds the environment, and utest is GNU C++.
    endif()
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
    add_library(${name}_objects STATIC ${ARGN})
    # The generator expression keeps multi-configuration generators from adding a folder.
    set_target_properties(${name}_objects PROPERTIES OUTPUT_NAME ${name} DEBUG_POSTFIX ""
        ARCHIVE_OUTPUT_DIRECTORY "$<1:${CLGL_STAGE}/lib>" POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${name}_objects PRIVATE cxx_std_17)
    target_compile_options(${name}_objects PRIVATE -O2 -Wall -Wextra)
    if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
        target_compile_options(${name}_objects PRIVATE -Werror)
    endif()
    target_include_directories(${name}_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_include_directories(${name}_objects SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/opencl")
    add_dependencies(clgl_stage ${name}_objects)
endfunction()

# One cargo run for all that the rules above asked for.
function(clgl_run_cargo)
    get_property(products DIRECTORY PROPERTY CLGL_CARGO_PRODUCTS)
    get_property(staged DIRECTORY PROPERTY CLGL_STAGED)
    get_property(packages DIRECTORY PROPERTY CLGL_CARGO_PACKAGES)
    list(REMOVE_DUPLICATES products)
    add_custom_target(clgl_cargo
        COMMAND ${_clgl_cargo} build ${_clgl_cargo_options} ${packages} --release --locked
        BYPRODUCTS ${products} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
    add_custom_target(clgl_rust DEPENDS ${staged})
    add_dependencies(clgl_rust clgl_cargo)
    add_dependencies(clgl_stage clgl_rust)
endfunction()
