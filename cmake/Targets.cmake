# Defines the CLGLHelpers:: targets for the files in the folders _clgl_bin, _clgl_lib and _clgl_include.

include("${CMAKE_CURRENT_LIST_DIR}/System.cmake")

# _clgl_import(<name> SHARED|STATIC|MODULE|INTERFACE|EXECUTABLE [FILE <the file's plain name>] [LOADS_LAYER]
#              [INCLUDE <folder in include>...] [DEFINE ...] [OPTIONS ...] [LINK ...])
# Makes CLGLHelpers::<name>.
function(_clgl_import name kind)
    cmake_parse_arguments(PARSE_ARGV 2 arg "LOADS_LAYER" "FILE" "INCLUDE;DEFINE;OPTIONS;LINK")
    set(target CLGLHelpers::${name})
    if(TARGET ${target})
        return()
    elseif(kind STREQUAL "EXECUTABLE")
        add_executable(${target} IMPORTED GLOBAL)
    else()
        add_library(${target} ${kind} IMPORTED GLOBAL)
    endif()
    if(arg_FILE)
        _clgl_place(file ${kind} ${arg_FILE} _clgl)
        set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION "${file}")
    endif()
    if(kind STREQUAL "STATIC")
        list(APPEND arg_LINK ${_clgl_rust_system_libraries})
    elseif(kind STREQUAL "SHARED" AND _clgl_file_CARGO_LINK)
        _clgl_place(import_library LINK ${arg_FILE} _clgl)
        set_property(TARGET ${target} PROPERTY IMPORTED_IMPLIB "${import_library}")
    elseif(kind STREQUAL "SHARED")
        get_filename_component(soname "${file}" NAME)
        set_property(TARGET ${target} PROPERTY IMPORTED_SONAME "${soname}")
    endif()
    list(TRANSFORM arg_INCLUDE PREPEND "${_clgl_include}/")
    list(APPEND arg_INCLUDE "${_clgl_include}")
    set_target_properties(${target} PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}"
        INTERFACE_COMPILE_DEFINITIONS "${arg_DEFINE}"
        INTERFACE_COMPILE_OPTIONS "${arg_OPTIONS}"
        INTERFACE_LINK_LIBRARIES "${arg_LINK}")

    # In a build from source, these targets of Rules.cmake make the files.
    set(makers ${arg_FILE}_${kind})
    if(kind STREQUAL "SHARED")
        list(APPEND makers ${arg_FILE}_LINK)
    endif()
    if(arg_LOADS_LAYER)
        list(APPEND makers clgl_sharing_MODULE)
    endif()
    foreach(maker IN LISTS makers)
        if(arg_FILE AND TARGET ${maker})
            add_dependencies(${target} ${maker})
        endif()
    endforeach()
endfunction()

foreach(_clgl_component IN LISTS _clgl_components)
    include("${CMAKE_CURRENT_LIST_DIR}/targets/${_clgl_component}.cmake")
endforeach()
