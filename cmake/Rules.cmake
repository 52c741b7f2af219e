# The rules that the files in cmake/build use to stage and install their products. Each staged file has
# a target, <name>_<kind>, on which Targets.cmake makes the imported target depend.

include(cmake/Cargo.cmake)
_clgl_find_cargo("${PROJECT_BINARY_DIR}/cargo")
file(MAKE_DIRECTORY "${CLGL_STAGE}/lib" "${CLGL_STAGE}/bin")

# There is one stage, so CMAKE_BUILD_TYPE decides, also for a generator with several configurations.
string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
set(cargo_profile release)
set(cargo_out "${_clgl_cargo_folder}/release")
if(build_type STREQUAL "debug")
    set(cargo_profile dev)
    set(cargo_out "${_clgl_cargo_folder}/debug")
endif()
set(keeps_debug FALSE)
if(build_type MATCHES "^(debug|relwithdebinfo)$")
    set(keeps_debug TRUE)
    list(APPEND _clgl_cargo_options --config profile.${cargo_profile}.debug=true)
endif()

set(in_all "")
if(CLGL_INSTALL)
    set(in_all ALL)
endif()

# OpenCL's headers are the same for every target, so a cross build may take this machine's. It gets a
# copy, which keeps their neighbours off the include path.
find_path(CLGL_OPENCL_INCLUDE_DIR CL/opencl.h HINTS ${CL_INCLUDE_DIR} ${OpenCL_INCLUDE_DIR}
    PATHS /usr/local/include /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
if(CLGL_OPENCL_INCLUDE_DIR)
    file(COPY "${CLGL_OPENCL_INCLUDE_DIR}/CL" DESTINATION "${PROJECT_BINARY_DIR}/opencl" NO_SOURCE_PERMISSIONS)
elseif(CLGL_INSTALL AND NOT _clgl_microsoft_abi)
    message(FATAL_ERROR "CLGLHelpers needs OpenCL's headers, which were not found. Install them "
        "(opencl-headers on Debian), or set CLGL_OPENCL_INCLUDE_DIR to the folder that holds CL/opencl.h.")
endif()

# Installs a file of the stage. The command finds the layer from its own place (layer_file.rs), so that no
# path is compiled in. Unless the layer is beside it or in ../lib, it lies among the libraries, and bin has a link.
function(_clgl_install kind name)
    _clgl_file(staged ${kind} ${name})
    _clgl_place(installed ${kind} ${name} _clgl_install)
    get_filename_component(folder "${installed}" DIRECTORY)
    if(kind STREQUAL "EXECUTABLE" AND _clgl_file_MODULE MATCHES "^lib/")
        _clgl_way(to_lib "${folder}" "${_clgl_install_lib}")
        if(NOT to_lib MATCHES "^(\\.\\./lib)?$")
            _clgl_way(to_program "${folder}" "${_clgl_install_lib}/clgl-helpers/${name}")
            file(CREATE_LINK "${to_program}" "${PROJECT_BINARY_DIR}/${name}.link" SYMBOLIC)
            install(FILES "${PROJECT_BINARY_DIR}/${name}.link" DESTINATION "${folder}" RENAME ${name})
            set(folder "${_clgl_install_lib}/clgl-helpers")
        endif()
    endif()
    if(kind MATCHES "STATIC|LINK" OR (CMAKE_INSTALL_SO_NO_EXE AND NOT kind STREQUAL "EXECUTABLE"))
        install(FILES "${CLGL_STAGE}/${staged}" DESTINATION "${folder}")
    else()
        install(PROGRAMS "${CLGL_STAGE}/${staged}" DESTINATION "${folder}")
    endif()
endfunction()

# Makes the file of one kind (see cmake/systems) in the stage, from what the target `cargo` builds for `name`.
function(_clgl_stage kind name cargo)
    _clgl_file(staged ${kind} ${name})
    _clgl_file(products CARGO_${kind} ${name})
    _clgl_file(shared CARGO_SHARED ${name})
    set(script "")
    if(kind STREQUAL "STATIC")
        set(script "${_clgl_seal_script}")
        _clgl_seal_command(command ${name} "${cargo_out}" "${CLGL_STAGE}/${staged}" ${keeps_debug})
        list(APPEND products ${shared})
    elseif(products)
        set(command "${CMAKE_COMMAND}" -E copy "${cargo_out}/${products}" "${CLGL_STAGE}/${staged}")
    else()
        _clgl_file(versioned SHARED ${name})
        get_filename_component(versioned "${versioned}" NAME)
        set(command "${CMAKE_COMMAND}" -E create_symlink ${versioned} "${CLGL_STAGE}/${staged}")
    endif()
    list(TRANSFORM products PREPEND "${cargo_out}/")
    set_property(DIRECTORY APPEND PROPERTY ${cargo}_PRODUCTS ${products})

    # After a change of the build type, the other profile's products may be older than the staged file.
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/build_type.txt" CONTENT "@build_type@\n" @ONLY)
    add_custom_command(OUTPUT "${CLGL_STAGE}/${staged}" COMMAND ${command}
        DEPENDS ${products} ${script} "${PROJECT_BINARY_DIR}/build_type.txt" VERBATIM)
    add_custom_target(${name}_${kind} ${in_all} DEPENDS "${CLGL_STAGE}/${staged}")
    add_dependencies(${name}_${kind} ${cargo})
    if(CLGL_INSTALL)
        _clgl_install(${kind} ${name})
    endif()
endfunction()

# clgl_rust(<cargo package> <name of its product> [SHARED] [STATIC] [MODULE] [EXECUTABLE])
function(clgl_rust package name)
    # Where all is built, one run of cargo is quickest.
    set(cargo ${name}_cargo)
    if(CLGL_INSTALL)
        set(cargo clgl_cargo)
    endif()
    set_property(DIRECTORY APPEND PROPERTY CLGL_CARGO_RUNS ${cargo})
    set_property(DIRECTORY APPEND PROPERTY ${cargo}_PACKAGES --package=${package})

    foreach(kind IN LISTS ARGN)
        _clgl_stage(${kind} ${name} ${cargo})
    endforeach()
    if("SHARED" IN_LIST ARGN AND _clgl_file_LINK)
        _clgl_stage(LINK ${name} ${cargo})
        add_dependencies(${name}_LINK ${name}_SHARED)
    endif()
endfunction()

# clgl_pkg_config(<name> <description> <compiler flags> <linker flags>): installs clgl_<name>.pc
function(clgl_pkg_config name description cflags libs)
    if(NOT CLGL_INSTALL)
        return()
    endif()
    _clgl_place(layer MODULE clgl_sharing _clgl_install)
    _clgl_way(to_prefix "${_clgl_install_lib}/pkgconfig" .)
    _clgl_way(to_lib . "${_clgl_install_lib}")
    _clgl_way(to_include . "${_clgl_install_include}")
    _clgl_way(to_layer . "${layer}")
    list(TRANSFORM _clgl_rust_system_libraries PREPEND -l OUTPUT_VARIABLE private)
    list(JOIN private " " private)
    configure_file("${PROJECT_SOURCE_DIR}/cmake/library.pc.in" pkgconfig/clgl_${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/clgl_${name}.pc" DESTINATION "${_clgl_install_lib}/pkgconfig")
endfunction()

# clgl_cxx_library(<name> <source>...): a static library from C++ files.
function(clgl_cxx_library name)
    if(_clgl_microsoft_abi)
        return() # The user's compiler builds the environment, and utest is GNU C++.
    endif()
    set(target ${name}_STATIC)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
    add_library(${target} STATIC ${ARGN})
    # The generator expression keeps multi-configuration generators from adding a folder.
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} DEBUG_POSTFIX ""
        ARCHIVE_OUTPUT_DIRECTORY "$<1:${CLGL_STAGE}/lib>" POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_compile_options(${target} PRIVATE -Wall -Wextra)
    if(NOT build_type)
        target_compile_options(${target} PRIVATE -O2)
    endif()
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/opencl")
    if(CLGL_INSTALL)
        _clgl_install(STATIC ${name})
    else()
        set_property(TARGET ${target} PROPERTY EXCLUDE_FROM_ALL TRUE)
    endif()
endfunction()

# Defines the runs of cargo that the rules above asked for.
function(clgl_run_cargo)
    # A soname ends as the staged file's name does; build.rs reads the variable.
    string(REGEX MATCH "(\\.[0-9]+)+$" version "${_clgl_file_SHARED}")
    get_property(runs DIRECTORY PROPERTY CLGL_CARGO_RUNS)
    list(REMOVE_DUPLICATES runs)
    foreach(cargo IN LISTS runs)
        get_property(packages DIRECTORY PROPERTY ${cargo}_PACKAGES)
        get_property(products DIRECTORY PROPERTY ${cargo}_PRODUCTS)
        list(REMOVE_DUPLICATES products)
        add_custom_target(${cargo}
            COMMAND "${CMAKE_COMMAND}" -E env "CLGL_SONAME_SUFFIX=${version}"
                ${_clgl_cargo} build ${_clgl_cargo_options} ${packages} --profile ${cargo_profile} --locked
            BYPRODUCTS ${products} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
    endforeach()
endfunction()
