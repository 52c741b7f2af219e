# The installed tree: its symbols, its headers, pkg-config, and adoption.
get_filename_component(prefix "${CLGLHelpers_DIR}/../../.." ABSOLUTE)
set(checks exports_are_exact released_symbols_are_all_kept libraries_load_without_gl_or_opencl
    static_linking_leaves_libm_alone pkg_config_finds_the_moved_package adoption_swaps_each_flavour_and_says_so
    fetch_content_gives_the_same_targets)
set(environment "BUILD=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}")
if(CMAKE_CROSSCOMPILING)
    list(APPEND environment "CMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
else()
    list(APPEND checks headers_go_together_in_any_order adoption_says_when_it_finds_nothing
        adoption_by_function_swaps_one_target a_missing_rust_library_is_named released_examples_build_and_run_unedited
        rust_tests_join_an_adopted_suite_of_either_signature)
endif()
foreach(name IN LISTS checks)
    add_test(NAME package_${name}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${name} "${prefix}" ${CMAKE_CROSSCOMPILING_EMULATOR})
    set_tests_properties(package_${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
