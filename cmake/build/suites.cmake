# The libraries for other suites: Beignet's utests, CTS-style tests and TensorFlow Lite's checked calls.
clgl_rust_library(clgl_utest SHARED)
clgl_cxx_library(clgl_utest_cxx utest/helper.cpp utest/main.cpp utest/registry.cpp)
clgl_rust_library(clgl_harness SHARED)
clgl_rust_library(clgl_gl_errors SHARED)
