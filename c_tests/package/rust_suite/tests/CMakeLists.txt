clgl_add_rust_tests(ported ../rust)
set(sources main.cpp ../../suite/common/helpers.cpp)

add_executable(plain ${sources})
target_link_libraries(plain own_opencl)
clgl_link_rust_tests(plain ported)

add_executable(keyword ${sources})
clgl_link_rust_tests(keyword ported)
target_link_libraries(keyword PRIVATE own_opencl)

add_executable(by_hand ${sources})
target_link_libraries(by_hand PRIVATE ported own_opencl)

add_library(tests STATIC ${sources})
target_link_libraries(tests own_opencl)
clgl_link_rust_tests(tests ported)
add_executable(from_library ../../suite/common/setup_x11.cpp)
target_link_libraries(from_library tests)
