# A suite of the CTS's shape with Rust tests. It never looks for our package, and brings an OpenCL of
# its own, as a static library that only a correct order of linking can use.
cmake_minimum_required(VERSION 3.12)
project(RustSuite LANGUAGES C CXX)

add_library(own_opencl STATIC opencl.c)
add_subdirectory(tests)
