# The libraries for other suites: Beignet's utests, CTS-style tests and TensorFlow Lite's checked calls.
clgl_rust(clgl-utest clgl_utest SHARED)
clgl_cxx_library(clgl_utest_cxx crates/suites/utest/cxx/helper.cpp crates/suites/utest/cxx/main.cpp crates/suites/utest/cxx/registry.cpp)
clgl_rust(clgl-harness clgl_harness SHARED)
clgl_rust(clgl-gl-errors clgl_gl_errors SHARED)

clgl_pkg_config(utest "Beignet's test helper and runner" [[-I${includedir}/clgl-utest]]
    "-lclgl_utest_cxx -lclgl_utest -lOpenCL")
clgl_pkg_config(harness "A test harness in the style of the OpenCL CTS's"
    [[-I${includedir}/clgl-harness -I${includedir}/clgl-harness/harness]]
    "-lclgl_harness -lclgl_random -lOpenCL")
clgl_pkg_config(gl_errors "What TensorFlow Lite's checked GL calls need"
    [[-I${includedir}/clgl-gl-errors]] "-lclgl_gl_errors -labsl_status")
