program(harness_verdicts harness harness_verdicts.cpp)
program(harness_helpers harness harness_helpers.cpp)

expect(harness.verdicts_reach_the_log_and_the_results_file 1
    [=[^passes\.\.\.\nelements 16384, mode 'x"', wimpy 0, reseed 0\npasses passed$]=]
    [=[^ERROR: Cannot finish! \(CL_INVALID_COMMAND_QUEUE from .*:\d+\)\nfails FAILED$]=]
    "^fails_with_the_value_of_skip FAILED$" "^skips test not supported$" "needs OpenCL 9.0"
    [=[^ERROR: crashed: signal 9.*\ncrashes FAILED$]=] "uncaught exception: clGetDeviceInfo failed: CL_INVALID_DEVICE"
    [=[^SKIPPED 2 of 9 tests.\nFAILED 4 of 7 tests.$]=]
    [=["args": "--mode x\\""]=] [=["passes": "pass"]=] [=["crashes": "fail"]=] [=["skips": "skip"]=]
    [=["message": "ERROR: Cannot finish!]=]
    RUN ${with_files} env CL_CONFORMANCE_RESULTS_FILENAME=results.json ${harness_verdicts} --mode [[x"]] --json run.json)
set(extra_tests ${with_files} env EXTRA_TESTS=1 CL_CONFORMANCE_RESULTS_FILENAME=results.json ${harness_verdicts})
expect(harness.an_unfinished_test_fails_in_the_results_file 143
    [=["passes": "pass"]=] [=["interrupts": "fail"]=] [=[!"skips"]=] RUN ${extra_tests} passes interrupts)
expect(harness.a_pass_does_not_hide_a_failure_of_the_same_name 1 [=["namesake": "fail"]=] RUN ${extra_tests} namesake)
expect(harness.a_run_inside_a_test_is_refused 1 "only with --in-process" "^runs_another FAILED$"
    RUN ${extra_tests} runs_another)
expect(harness.a_run_inside_a_test_works_in_one_process 1 "^fails FAILED$" "^runs_another FAILED$"
    RUN ${extra_tests} runs_another --in-process)
expect(harness.a_test_never_gets_the_verdict_of_another 1 "list of tests changes" "!passed"
    RUN env SHUFFLE=1 ${harness_verdicts} fails)
expect(harness.the_words_of_the_conformance_suite_are_read 0 "elements 64, mode '', wimpy 1, reseed 1" "^PASSED test.$"
    RUN env CL_PLATFORM_INDEX=99 ${harness_verdicts} -w pass* pid0 id0 CL_DEVICE_TYPE_ALL 64 randomize)
expect(harness.a_missing_device_type_fails 1 "no OpenCL device of type custom" RUN ${harness_verdicts} passes custom)
expect(harness.a_bad_device_type_is_named 1 "CL_DEVICE_TYPE: fpga is not" RUN env CL_DEVICE_TYPE=fpga ${harness_verdicts})
expect(harness.the_device_check_can_skip_everything 77 "SKIPPED 9 of 9" RUN ${harness_verdicts} --mode skip)
expect(harness.the_device_check_can_fail_everything 1 "FAILED 9 of 9" RUN ${harness_verdicts} --mode fail)
expect(harness.the_program_can_refuse_its_arguments 2 RUN ${harness_verdicts} --mode)
expect(harness.offline_compilation_is_refused 2 "only 'online'" RUN ${harness_verdicts} --compilation-mode spir-v)
expect(harness.help_has_the_options_of_the_program 0 "--mode WORD" "--junit" RUN ${harness_verdicts} --help)
expect(harness.the_list_is_sorted 0 [=[\A\tcpu\n\tcrashes\n]=] RUN ${harness_verdicts} --list)
expect(harness.an_empty_run_fails 1 "there is no test to run" RUN env NO_TESTS=1 ${harness_verdicts})

expect(harness.helpers_work 0 "^PASSED 16 of 16 tests.$"
    [=[^Host: linux on \w+, with \d+-bit pointers\nPipes skipped \(needs OpenCL 2.0; the device has 1.2\)$]=]
    [=[CL_BUILD_PROGRAM_FAILURE.*\n(.*\n)*.*no_such_function(.*\n)+Source:\nkernel void broken]=]
    [=[^values: d175bd6fda1ea 0x1.0a3d3ep\+2 0x1.14ebd35ee2d2ap\+2 28 599$]=]
    RUN ${harness_helpers})

foreach(helpers IN ITEMS gles3 gl_static)
    program(harness_${helpers} harness harness_gl.cpp)
    target_link_libraries(harness_${helpers} PRIVATE CLGLHelpers::${helpers} CLGLHelpers::headless)
    expect(harness.links_with_${helpers} 0 "^PASSED test.$" RUN ${harness_${helpers}})
endforeach()
target_compile_definitions(harness_gl_static PRIVATE DESKTOP)

if(EXISTS "${CLGL_REFERENCE_DIR}/test_image_macro.cpp")
    reference_sources(sources test_image_macro.cpp)
    program(harness_reference harness harness_reference.cpp ${sources})
    # It returns 0 even when its program does not build.
    expect(harness.reference_test_passes 0 "__IMAGE_SUPPORT__ macro is set" "CL_DEVICE_IMAGE_SUPPORT is set"
        "^image_macro passed$" RUN ${harness_reference})
else()
    skip_without_reference(harness.reference_test_passes test_image_macro.cpp)
endif()
