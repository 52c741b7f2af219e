cmake_minimum_required(VERSION 3.19)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml)
project(CLGLHelpers VERSION ${version} LANGUAGES C CXX
    DESCRIPTION "Helpers for testing OpenCL and OpenGL sharing")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" _clgl_is_top_level)
option(CLGL_INSTALL "Build all of CLGLHelpers and install it; when off, only what is linked gets built"
    ${_clgl_is_top_level})

# Everything is built into a tree laid out like an installed one, so that one set of imported
# targets (cmake/targets) serves find_package, FetchContent and add_subdirectory alike.
set(CLGL_STAGE "${PROJECT_BINARY_DIR}/stage")

include(cmake/Rules.cmake)
if(CLGL_INSTALL)
    include(cmake/Install.cmake)
endif()
foreach(component IN LISTS _clgl_components)
    include(cmake/build/${component}.cmake OPTIONAL)
endforeach()
clgl_run_cargo()

set(_clgl_bin "${CLGL_STAGE}/bin")
set(_clgl_lib "${CLGL_STAGE}/lib")
set(_clgl_include "${PROJECT_SOURCE_DIR}/include")
include(cmake/Targets.cmake)

if(CLGL_INSTALL AND _clgl_is_top_level)
    include(cmake/Package.cmake)
endif()
