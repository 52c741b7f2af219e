# Chooses the file that says what is particular to the target system. Linux.cmake explains each entry.
if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/systems/${CMAKE_SYSTEM_NAME}.cmake")
    message(FATAL_ERROR "CLGLHelpers does not support ${CMAKE_SYSTEM_NAME}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/systems/${CMAKE_SYSTEM_NAME}.cmake")

# _clgl_file(<result> <kind> <name>): a file's name by the system's pattern _clgl_file_<kind>.
function(_clgl_file result kind name)
    string(REPLACE "<name>" "${name}" file "${_clgl_file_${kind}}")
    set(${result} "${file}" PARENT_SCOPE)
endfunction()

# _clgl_place(<result> <kind> <name> <tree>): that file's path, where bin is <tree>_bin and lib is <tree>_lib.
function(_clgl_place result kind name tree)
    _clgl_file(file ${kind} ${name})
    get_filename_component(folder "${file}" DIRECTORY)
    get_filename_component(file "${file}" NAME)
    set(${result} "${${tree}_${folder}}/${file}" PARENT_SCOPE)
endfunction()
