# The mixed suite as a user builds it, and Rust tests against the C ones that they replace.
get_filename_component(repository ../.. ABSOLUTE)
add_subdirectory("${repository}/examples/mixed_suite" mixed_suite)

# The example's manifest and versions, so that the two crates share their dependencies' build.
foreach(file IN ITEMS Cargo.toml Cargo.lock)
    file(READ "${repository}/examples/mixed_suite/rust/${file}" text)
    string(REPLACE "ported_tests" "rust_halves" text "${text}")
    string(REPLACE "../../.." "${repository}" text "${text}")
    file(CONFIGURE OUTPUT crate/${file} CONTENT "${text}" @ONLY)
endforeach()
foreach(file IN ITEMS lib.rs cts_shape.rs same_data.rs)
    configure_file(${file} crate/src/${file} COPYONLY)
endforeach()
clgl_add_rust_tests(rust_halves "${CMAKE_CURRENT_BINARY_DIR}/crate")

add_executable(same_data same_data.c)
target_compile_definitions(same_data PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(same_data PRIVATE rust_halves CLGLHelpers::gl CLGLHelpers::headless CLGLHelpers::harness)
add_executable(cts_shape cts_shape.cpp)
target_link_libraries(cts_shape PRIVATE CLGLHelpers::harness)
clgl_link_rust_tests(cts_shape rust_halves)

add_test(NAME rust.the_same_seed_gives_the_same_bytes_and_state COMMAND same_data)
expect(rust.an_error_or_a_panic_fails_only_its_test 0
    [[(?s)rust_fails: \N*src/same_data.rs:\d+.*rust_panics panicked.*the MTdata is NULL.*results -1 -1 -1]]
    RUN same_data failures)

expect(rust.a_skip_is_the_suites_skip 77 "not today" "skips test not supported" "skips_each_step test not supported"
    RUN cts_shape skips skips_each_step)
expect(rust.a_failed_step_fails_the_test_however_it_ends 1 [[the first is wrong \(src/cts_shape.rs:\d+]]
    "1 of 2 steps failed" "fails_a_step FAILED" "fails_a_step_and_skips FAILED" "! panicked"
    RUN cts_shape "fails_a_step*")
expect(rust.a_session_needs_the_suites_gl_context 1 "no GL context" "needs_gl FAILED" RUN cts_shape needs_gl)
expect(rust.a_test_gets_the_suites_handles 0 "^123 elements" "calls_directly passed" RUN cts_shape calls_directly 123)
expect(rust.ranges_and_seeding_are_the_suites 0 [[(\(seed = 0000000007\) drew .*\nnext seed \d\d+\n)\1]]
    RUN cts_shape draws)

set(two_reads [[(- Read .*\nWarning: Skipping GL_TEXTURE_2D : GL_RGBA16UI .* because .*\n- Read .*\n)]])
expect(rust.a_port_draws_and_skips_what_its_original_does 0
    "${two_reads}read_texture passed(?s:.*)\\1rust_read_texture passed"
    RUN CLGLHelpers::clgl run -- $<TARGET_FILE:mixed_suite> --in-process)

# The C++ and the Rust half each number their pictures from 1.
add_test(NAME rust.each_test_of_the_mixed_suite_keeps_its_picture COMMAND sh -c
    [[rm -rf pictures && CLGL_DUMP_DIR=pictures "$0" run "$1" --in-process && test "$(ls pictures | wc -l)" = 5]]
    $<TARGET_FILE:CLGLHelpers::clgl> $<TARGET_FILE:mixed_suite>)

expect(rust.the_suite_keeps_the_systems_libm 0 " rust_fails" "! fmin| fmod"
    RUN "${CMAKE_NM}" --defined-only --extern-only $<TARGET_FILE:rust_halves>)
