# Configure a suite with -DCMAKE_PROJECT_INCLUDE=<this file>, and its targets link our libraries in
# place of the original helper source. docs/adoption.md is the manual.
include_guard(GLOBAL)

option(CLGL_ADOPT_STATIC "Swap in the static helper libraries" OFF)
option(CLGL_ADOPT_HEADLESS "Swap the suite's GLEnvironment for one that needs no display, too" OFF)

# The suite's own files may add Rust tests, or look for the package, before the swap.
set(CLGLHelpers_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The package that holds Adopt.cmake" FORCE)
include("${CMAKE_CURRENT_LIST_DIR}/targets/rust_tests.cmake")

# At the end of the top folder, when every target is complete and the languages are known.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL find_package CLGLHelpers REQUIRED)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _clgl_adopt_all)
