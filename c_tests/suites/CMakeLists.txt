# The utest, harness and gl_errors libraries, and the runner under the first two.

# expect(<name> <status> <pattern>... RUN <command>...), as expect.sh describes it. CMake's lists
# need the square brackets of a pattern to pair up.
function(expect name status)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "RUN")
    add_test(NAME ${name}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/expect.sh" ${status} ${arg_UNPARSED_ARGUMENTS} -- ${arg_RUN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()
set(with_files "${CMAKE_CURRENT_SOURCE_DIR}/with_files.sh")
set(kernels "${CMAKE_CURRENT_SOURCE_DIR}/kernels")

# program(<name> <target of the package> <source>...). Sets the variable <name> to its file.
macro(program name library)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE CLGLHelpers::${library})
    set(${name} $<TARGET_FILE:${name}>)
endmacro()

# The paths of files in CLGL_REFERENCE_DIR. They are not ours, so their warnings are not either.
function(reference_sources variable)
    list(TRANSFORM ARGN PREPEND "${CLGL_REFERENCE_DIR}/")
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -w)
    set(${variable} ${ARGN} PARENT_SCOPE)
endfunction()

include(runner.cmake)
include(utest.cmake)
include(harness.cmake)
include(gl_errors.cmake)
