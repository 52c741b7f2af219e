cmake_minimum_required(VERSION 3.19)
project(CLGLHelpers VERSION 0.2.0 LANGUAGES C CXX
    DESCRIPTION "Helpers for testing OpenCL and OpenGL sharing")

# Everything is built into a tree laid out like the installed one, so that one set of imported
# targets (cmake/targets) serves find_package, FetchContent and add_subdirectory alike.
set(CLGL_STAGE "${PROJECT_BINARY_DIR}/stage")
add_custom_target(clgl_stage ALL)

include(cmake/Rules.cmake)
foreach(component IN LISTS _clgl_components)
    include(cmake/build/${component}.cmake OPTIONAL)
endforeach()
clgl_run_cargo()

set(_clgl_prefix "${CLGL_STAGE}")
set(_clgl_include "${PROJECT_SOURCE_DIR}/include")
include(cmake/Targets.cmake)

include(cmake/Package.cmake)
