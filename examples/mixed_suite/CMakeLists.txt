# C++ and Rust tests in one executable and one CTest run. docs/migration.md walks through it.
cmake_minimum_required(VERSION 3.19)
project(MixedSuite LANGUAGES CXX)
enable_testing()

find_package(CLGLHelpers REQUIRED)
find_package(OpenCL REQUIRED)

clgl_add_rust_tests(ported_tests rust)

add_executable(mixed_suite main.cpp tests.cpp)
target_compile_features(mixed_suite PRIVATE cxx_std_17)
target_compile_definitions(mixed_suite PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(mixed_suite PRIVATE ported_tests OpenCL::OpenCL
    CLGLHelpers::gles3 CLGLHelpers::compare CLGLHelpers::headless CLGLHelpers::random)

# `clgl run` supplies sharing where the driver has none.
foreach(test IN ITEMS read_texture rust_read_texture rust_read_cube_face)
    add_test(NAME mixed_suite.${test} COMMAND CLGLHelpers::clgl run -- $<TARGET_FILE:mixed_suite> ${test})
endforeach()
add_test(NAME mixed_suite.all COMMAND CLGLHelpers::clgl run -- $<TARGET_FILE:mixed_suite>)
