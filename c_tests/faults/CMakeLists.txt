# Small suites over a faulty driver: what they catch, and what only strict mode lets them catch.
include(../support/support.cmake)
include(../support/driver_scaffold.cmake)
add_executable(faults_suite suite.c)
add_executable(faults_example ../../examples/c_suite/suite.c)
add_executable(faults_kernels kernels.c)
foreach(program IN ITEMS suite example kernels)
    target_link_libraries(faults_${program} PRIVATE
        CLGLHelpers::gles2 CLGLHelpers::random CLGLHelpers::headless CLGLHelpers::compare OpenCL::OpenCL)
endforeach()
foreach(program IN ITEMS suite example)
    target_compile_options(faults_${program} PRIVATE -UCL_TARGET_OPENCL_VERSION)
endforeach()
add_fake_driver(faulty_layer faulty_layer.c)
target_link_libraries(faulty_layer PRIVATE GLESv2)

set(layers "OPENCL_LAYERS=$<TARGET_FILE:CLGLHelpers::sharing>:$<TARGET_FILE:faulty_layer>")

# add_fault(<fault> <CLGL_STRICT> <exit status> <what the output says>)
function(add_fault fault strict status pattern)
    expect(faults_${fault}_strict_${strict} ${status} "(?s)${pattern}" RUN faults_suite WITH FAULT=${fault}
        CLGL_STRICT=${strict} "${layers}")
endfunction()

add_fault(none off 0 "renderbuffer passed")
add_fault(none on 0 "renderbuffer passed")
add_fault(wrong_face off 0 "cube_face passed")
add_fault(wrong_face on 1 "texture passed.*NEGATIVE_Y.*cube_face FAILED")
add_fault(bound_texture off 0 "texture passed")
add_fault(bound_texture on 1 "making a shared object failed")
add_fault(swapped_channels off 1 "swapped.*texture FAILED")
add_fault(swapped_channels on 1 "swapped.*texture FAILED")

# The example's data differs on every level and face, so it needs no strict mode.
expect(example_passes 0 "mip_level passed" RUN faults_example WITH FAULT=none "${layers}")
expect(example_catches_the_wrong_face 1 "cube_face FAILED" RUN faults_example WITH FAULT=wrong_face "${layers}")
expect(kernels_and_levels_from_c 0 "undeclared_name" "takes 2 arguments, not 1" "has levels 0 to 3"
    RUN faults_kernels WITH FAULT=none "${layers}")

add_executable(faults_samples samples.cpp)
use_flavour(faults_samples gl)
target_link_libraries(faults_samples PRIVATE CLGLHelpers::gl CLGLHelpers::headless)
add_test(NAME samples_hold_the_returned_data COMMAND faults_samples plain)
add_test(NAME samples_differ_by_channel_in_strict_mode COMMAND faults_samples strict)
set_tests_properties(samples_differ_by_channel_in_strict_mode PROPERTIES ENVIRONMENT CLGL_STRICT=1)

# A static library has been through the linker once more, and must still unwind.
foreach(kind IN ITEMS "" _static)
    add_executable(faults_panic${kind} panic.c)
    target_link_libraries(faults_panic${kind} PRIVATE
        CLGLHelpers::gles3${kind} CLGLHelpers::random${kind} CLGLHelpers::headless${kind} EGL)
    set_target_properties(faults_panic${kind} PROPERTIES ENABLE_EXPORTS ON)
    expect(a_panic_stays_inside_an_export${kind} 0 "CreateGLTexture2D: internal error" RUN faults_panic${kind})
endforeach()

if(WIN32)
    skip(the_process_is_left_as_it_was "it looks at signals and at glibc's allocator")
else()
    add_executable(faults_host host.c)
    target_link_libraries(faults_host PRIVATE CLGLHelpers::gles2 CLGLHelpers::random)
    expect(the_process_is_left_as_it_was 0 RUN faults_host)
endif()
expect(the_layer_keeps_off_standard_output 0 "(?m)^stderr: .*ignoring CLGL_SHARING" "!(?m)^(?!stderr).*ignoring"
    RUN bash -c [[set -o pipefail && ("$@" 2>&1 >&3 | sed 's/^/stderr: /') 3>&1]] - faults_example
    WITH FAULT=none CLGL_SHARING=perhaps "${layers}")
