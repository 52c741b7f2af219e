# A test for each row of docs/differences.md, under AddressSanitizer and LeakSanitizer.
include(../support/support.cmake)
include(../support/googletest.cmake)

# add_run(<name> <flavour> <arguments> <variable>...)
function(add_run name flavour arguments)
    add_test(NAME corrections_${name} COMMAND corrections_${flavour} ${arguments})
    set_tests_properties(corrections_${name} PROPERTIES ENVIRONMENT
        "ASAN_OPTIONS=allocator_may_return_null=1:malloc_context_size=3:intercept_tls_get_addr=0;${ARGN}")
endfunction()

foreach(flavour IN ITEMS gles2 gles3 gl)
    add_executable(corrections_${flavour} c_names.c faulty_gl.c fixture.cpp main.cpp
        arguments.cpp data.cpp modes.cpp names.cpp reads.cpp state.cpp)
    use_flavour(corrections_${flavour} ${flavour})
    target_compile_options(corrections_${flavour} PRIVATE -O0 ${address_sanitizer})
    target_link_options(corrections_${flavour} PRIVATE ${address_sanitizer})
    target_link_libraries(corrections_${flavour} PRIVATE
        CLGLHelpers::${flavour} CLGLHelpers::random CLGLHelpers::headless EGL GTest::gtest)
    # As one unit, GoogleTest's headers are read once.
    set_target_properties(corrections_${flavour} PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

add_run(gles2 gles2 gles2)
if(NOT WIN32)
    add_run(gles2_in_a_strict_2.0_context gles2 gles2 MESA_GLES_VERSION_OVERRIDE=2.0)
endif()
add_run(gles3 gles3 gles3)
add_run(gles3_in_a_3.0_context gles3 gles3 MESA_GLES_VERSION_OVERRIDE=3.0)
add_run(compatibility gl compatibility)
add_run(core gl core)
add_run(strict_mode_gles gles2 "gles2;--gtest_filter=StrictMode.*" CLGL_STRICT=1)
add_run(strict_mode_gl gl "core;--gtest_filter=StrictMode.*" "CLGL_STRICT= True")
add_run(debug_mode gles3 "gles3;--gtest_filter=DebugMode.*" CLGL_LOG=DEBUG)
