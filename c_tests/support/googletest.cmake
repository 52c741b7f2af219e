# GTest::gtest and GTest::gtest_main, compiled from source so that the cross builds have them too.
include_guard(GLOBAL)

find_path(CLGL_GOOGLETEST_DIR src/gtest-all.cc PATHS /usr/src/googletest/googletest /usr/src/googletest /usr/src/gtest
    DOC "The folder googletest of GoogleTest's sources" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

add_library(gtest STATIC EXCLUDE_FROM_ALL "${CLGL_GOOGLETEST_DIR}/src/gtest-all.cc")
add_library(gtest_main STATIC EXCLUDE_FROM_ALL "${CLGL_GOOGLETEST_DIR}/src/gtest_main.cc")
target_include_directories(gtest SYSTEM PUBLIC "${CLGL_GOOGLETEST_DIR}/include" PRIVATE "${CLGL_GOOGLETEST_DIR}")
target_link_libraries(gtest PUBLIC pthread)
target_link_libraries(gtest_main PUBLIC gtest)
foreach(library IN ITEMS gtest gtest_main)
    # Optimising it takes several times as long, and gains the tests nothing.
    target_compile_options(${library} PRIVATE -O0 -g0 -w)
    add_library(GTest::${library} ALIAS ${library})
endforeach()
