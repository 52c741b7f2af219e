# The helpers beside the originals. scripts/bench builds and runs this; docs/speed.md has the method.
cmake_minimum_required(VERSION 3.19)
project(CLGLHelpersBenchmark LANGUAGES CXX)
find_package(CLGLHelpers REQUIRED)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O2 -Wall -Wextra -Werror)

set(CLGL_REFERENCE_DIR "$ENV{CLGL_REFERENCE_DIR}" CACHE PATH "The folder of the original gles_helpers.cpp")
set(CLGL_BENCH_HARNESS "" CACHE FILEPATH "The CTS's libharness.a, as host in place of our small one")
set(CLGL_BENCH_DESKTOP "" CACHE FILEPATH "The object file of the original desktop helpers, to measure those too")
include(../c_tests/support/support.cmake)
if(NOT EXISTS "${original_source}")
    message(FATAL_ERROR "Set CLGL_REFERENCE_DIR to a folder that has the CTS's test_common/gles/helpers.cpp "
        "under the name gles_helpers.cpp.")
endif()

function(add_benchmark flavour)
    add_executable(bench_${flavour} helpers.cpp)
    use_flavour(bench_${flavour} ${flavour})
    # The original has the C++ names, so nothing in the program refers to our library when it is linked.
    target_link_options(bench_${flavour} PRIVATE LINKER:--no-as-needed)
    target_link_libraries(bench_${flavour} PRIVATE ${ARGN} ${CLGL_BENCH_HARNESS}
        CLGLHelpers::${flavour} CLGLHelpers::headless OpenCL::OpenCL dl pthread)
    if(NOT CLGL_BENCH_HARNESS)
        target_sources(bench_${flavour} PRIVATE "${support}/harness.cpp")
    endif()
endfunction()

add_original(original gles3)
add_benchmark(gles3 original)
if(CLGL_BENCH_DESKTOP)
    add_benchmark(gl "${CLGL_BENCH_DESKTOP}" GLEW GLU)
endif()
