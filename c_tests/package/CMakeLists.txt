# The installed tree: its symbols, its headers, pkg-config, and adoption.
get_filename_component(prefix "${CLGLHelpers_DIR}/../../.." ABSOLUTE)
foreach(name IN ITEMS exports_are_exact libraries_load_without_gl_or_opencl static_linking_leaves_libm_alone
        headers_go_together_in_any_order pkg_config_finds_the_moved_package adoption_swaps_each_flavour_and_says_so
        adoption_says_when_it_finds_nothing adoption_by_function_swaps_one_target
        fetch_content_gives_the_same_targets)
    add_test(NAME package_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${name} "${prefix}")
endforeach()
