# For a compiler with Microsoft's ABI. It comes before the other files, so its targets stand.

# The package's C++ may be MinGW's, so the user's compiler builds the environment.
set(_clgl_headless CLGLHelpers::headless)
if(EXISTS "${_clgl_lib}/clgl_headless.lib")
    set(_clgl_headless CLGLHelpers::headless_static)
endif()
foreach(_clgl_api IN ITEMS gl gles)
    _clgl_import(headless_${_clgl_api} INTERFACE LINK ${_clgl_headless})
endforeach()

# Gives CLGLHelpers::<name> an import library in Microsoft's format, if the package has MinGW's.
function(_clgl_convert_import_library name file)
    set(theirs "${_clgl_lib}/lib${file}.dll.a")
    set(ours "${CMAKE_BINARY_DIR}/clgl_imports/${file}")
    if(NOT EXISTS "${theirs}")
        return()
    endif()
    # The archive's index names each import, and marks the variables with __nm_.
    file(STRINGS "${theirs}" symbols REGEX "^__(imp|nm)_[A-Za-z0-9_]+$")
    list(REMOVE_DUPLICATES symbols)
    set(exports "LIBRARY ${file}.dll\nEXPORTS\n")
    foreach(symbol IN LISTS symbols)
        string(REGEX REPLACE "^__imp_" "" plain "${symbol}")
        if("__nm_${plain}" IN_LIST symbols)
            string(APPEND exports "${plain} DATA\n")
        elseif(NOT plain STREQUAL symbol)
            string(APPEND exports "${plain}\n")
        endif()
    endforeach()
    file(CONFIGURE OUTPUT "${ours}.def" CONTENT "${exports}")
    if("${ours}.def" IS_NEWER_THAN "${ours}.lib")
        execute_process(COMMAND "${CMAKE_LINKER}" -lib -nologo -machine:x64 "-def:${ours}.def" "-out:${ours}.lib"
            OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    endif()
    set_property(TARGET CLGLHelpers::${name} PROPERTY IMPORTED_IMPLIB "${ours}.lib")
endfunction()
