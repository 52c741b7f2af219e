# clgl_discover_tests(<target> [TEST_PREFIX <text>] [WORKING_DIRECTORY <folder>]
#                     [KERNEL_PATH <folder>...] [SELECT <argument>...] [EXTRA_ARGS <argument>...]
#                     [RUN_ARGS <option>...] [PROPERTIES <name> <value>...])
# Registers each case of a utest, harness, CTS or GoogleTest program with CTest. docs/runner.md is the manual.
function(clgl_discover_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TEST_PREFIX;WORKING_DIRECTORY"
        "KERNEL_PATH;SELECT;EXTRA_ARGS;RUN_ARGS;PROPERTIES")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "clgl_discover_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    elseif(NOT TARGET ${target})
        message(FATAL_ERROR "clgl_discover_tests: ${target} is not a target")
    endif()
    if(NOT DEFINED arg_TEST_PREFIX AND NOT "TEST_PREFIX" IN_LIST ARGN)
        set(arg_TEST_PREFIX "${target}.")
    endif()
    get_filename_component(folder "${arg_WORKING_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    if(NOT arg_WORKING_DIRECTORY)
        set(folder "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    set(kernels "")
    foreach(path IN LISTS arg_KERNEL_PATH)
        get_filename_component(path "${path}" ABSOLUTE)
        list(APPEND kernels "${path}")
    endforeach()
    if(WIN32)
        list(JOIN kernels "\\;" kernels)
    else()
        list(JOIN kernels ":" kernels)
    endif()

    # In a build from source, only what a target depends on gets built.
    add_dependencies(${target} CLGLHelpers::clgl)

    # The cases are listed when CTest starts, so they always match the program as it was built.
    set(program "$<TARGET_FILE:${target}>")
    set(command "$<TARGET_FILE:CLGLHelpers::clgl>")
    set(emulator "${CMAKE_CROSSCOMPILING_EMULATOR}")
    set(script "")
    foreach(name IN ITEMS program command emulator folder kernels target
            arg_TEST_PREFIX arg_SELECT arg_EXTRA_ARGS arg_RUN_ARGS arg_PROPERTIES)
        string(APPEND script "set(_clgl_${name} [=====[${${name}}]=====])\n")
    endforeach()
    string(APPEND script "include([=====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ctest/AddCases.cmake]=====])\n")

    string(MD5 hash "${script}")
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}_cases_${hash}")
    get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(several_configurations)
        file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT "${script}")
        file(WRITE "${stem}.cmake" "string(TOLOWER \"\${CTEST_CONFIGURATION_TYPE}\" _clgl_configuration)\n"
            "include(\"${stem}-\${_clgl_configuration}.cmake\")\n")
    else()
        file(GENERATE OUTPUT "${stem}.cmake" CONTENT "${script}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()
