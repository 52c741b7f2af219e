# The installed tree: its symbols, its headers, pkg-config, and adoption. Then the ways to build from source.
get_filename_component(prefix "${CLGLHelpers_DIR}/../../.." ABSOLUTE)
set(environment "CC=${CMAKE_C_COMPILER}")
set(check exports_are_exact released_symbols_are_all_kept libraries_load_without_gl_or_opencl
    static_linking_leaves_libm_alone pkg_config_finds_the_moved_package adoption_swaps_each_flavour_and_says_so)
set(check_source fetch_content_installs_on_request)
if(CMAKE_CROSSCOMPILING)
    list(APPEND environment "CMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
else()
    list(APPEND check headers_go_together_in_any_order adoption_says_when_it_finds_nothing
        adoption_by_function_swaps_one_target rust_tests_join_an_adopted_suite_of_either_signature
        man_pages_and_completions_cover_the_help)
    list(APPEND check_source every_layout_serves_users fetch_content_builds_only_what_is_linked
        a_missing_rust_library_is_named crates_are_packaged_with_their_licence_and_no_tests
        released_examples_build_and_run_by_git_url)
endif()

foreach(script IN ITEMS check check_source)
    foreach(name IN LISTS ${script})
        add_test(NAME package_${name}
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${name} "${prefix}" ${CMAKE_CROSSCOMPILING_EMULATOR})
        set_tests_properties(package_${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
        if(script STREQUAL "check_source")
            set_tests_properties(package_${name} PROPERTIES RESOURCE_LOCK cargo TIMEOUT 900)
        endif()
    endforeach()
endforeach()
