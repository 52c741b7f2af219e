# A suite in the shape of the CTS's test_gles, with C++ and Rust tests. See docs/migration.md.
cmake_minimum_required(VERSION 3.19)
project(MixedSuite LANGUAGES CXX)
enable_testing()

find_package(CLGLHelpers REQUIRED)

add_executable(mixed_suite main.cpp tests.cpp)
target_compile_features(mixed_suite PRIVATE cxx_std_17)
target_link_libraries(mixed_suite CLGLHelpers::gles3 CLGLHelpers::compare CLGLHelpers::headless CLGLHelpers::harness)

clgl_add_rust_tests(ported_tests rust)
clgl_link_rust_tests(mixed_suite ported_tests)

# `clgl run` supplies sharing where the driver has none.
foreach(test IN ITEMS read_texture rust_read_texture rust_write_cube_face)
    add_test(NAME mixed_suite.${test} COMMAND CLGLHelpers::clgl run -- $<TARGET_FILE:mixed_suite> ${test})
endforeach()
add_test(NAME mixed_suite.all COMMAND CLGLHelpers::clgl run -- $<TARGET_FILE:mixed_suite>)
