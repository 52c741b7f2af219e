# clgl check: through the layer, where it must pass, over lawful drivers that are unlike it, and over
# a driver with one fault at a time.
include(../support/driver_scaffold.cmake)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_program(XVFB_RUN xvfb-run REQUIRED)

foreach(driver IN ITEMS faulty lawful)
    add_fake_driver(${driver}_driver ${driver}_driver.c)
    target_link_libraries(${driver}_driver PRIVATE OpenGL::OpenGL)
    set(${driver} "OPENCL_LAYERS=$<TARGET_FILE:CLGLHelpers::sharing>:$<TARGET_FILE:${driver}_driver>")
endforeach()

add_executable(check_example ../../examples/c_suite/suite.c)
target_link_libraries(check_example PRIVATE
    CLGLHelpers::gles2 CLGLHelpers::random CLGLHelpers::headless CLGLHelpers::compare OpenCL::OpenCL)

set(clgl CLGLHelpers::clgl)
set(with_x "${XVFB_RUN}" --auto-servernum "--server-args=-screen 0 64x64x24 -noreset")

# What PoCL 3.1 gets wrong with no GL and no layer: see docs/check.md.
set(not_pocls --skip */r16f/kernel --skip */67x33x1/kernel --skip */query/texture_buffer/kernel
    --skip */command/texture_buffer/*/copy_* --skip */command/texture_buffer/*/map
    --skip */command/texture_buffer/*/fill --skip */mapping/*)

# passes(<name> <least number of hundreds that pass> <option>... [UNDER <command>...] [WITH <variable>...]
#        [SAYS <pattern>...])
function(passes name hundreds)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "UNDER;WITH;SAYS")
    set(enough "")
    foreach(more RANGE ${hundreds} 30)
        string(APPEND enough "|${more}")
    endforeach()
    string(SUBSTRING "${enough}" 1 -1 enough)
    # No leak check runs here, and without its cache llvmpipe takes ten times as long in GLES.
    expect(check.passes.${name} 0 " (${enough})\\d\\d passed, 0 failed" ${arg_SAYS}
        RUN ${arg_UNDER} ${clgl} check ${not_pocls} ${arg_UNPARSED_ARGUMENTS}
        WITH MESA_SHADER_CACHE_DISABLE=false ${arg_WITH})
endfunction()

# The layer also does all that programs rely on, so there is no finding.
set(emulated --sharing auto SAYS "sharing was emulated" "!findings:")
passes(core 12 --profile core ${emulated})
passes(gles3 5 --quick --profile gles3 ${emulated})
passes(gles2 2 --quick --profile gles2 ${emulated} WITH MESA_GLES_VERSION_OVERRIDE=2.0)
passes(without_gl_event 1 --profile gles3 --filter gles3/order/* --filter gles3/frames/* --filter gles3/lifetime/*
    --filter */implicit/acquire ${emulated} WITH CLGL_SHARING_NO_GL_EVENT=1)
expect(check.passes.two_devices 0 " 1 passed"
    RUN ${clgl} check --sharing auto core/context/several_devices WITH "POCL_DEVICES=pthread pthread")

# lawful(<what it imitates> <hundreds> <option>...): the checks pass on that driver, and so does the example.
function(lawful driver hundreds)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" UNDER)
    set(settings "${lawful}" FAKE_DRIVER=${driver})
    passes(${driver} ${hundreds} --quick ${ARGN} SAYS "sharing was native" WITH ${settings})
    expect(check.example_passes.${driver} 0 "^texture passed" "^cube_face passed" "^mip_level (passed|skipped)"
        RUN ${arg_UNDER} check_example WITH ${settings})
endfunction()

# A release finishes its queue, as Intel's does.
lawful(release_blocks 1 --filter */order/* --filter */lifetime/* --filter */implicit/* --filter */fence/*)
lawful(glx_only 4 --profile compatibility UNDER ${with_x})
# Another of the conditions that hold gives the code, and no device is listed for a GL context.
lawful(other_codes 1 --profile core --filter */error/* --filter */context/* SAYS "is empty \\(not promised\\)")
# GL_RGBA8 is CL_BGRA.
lawful(bgra 2 --profile gles2 --skip */egl_*)
lawful(no_levels 1 --filter */level/* --filter */error/texture/* --filter */query/* SAYS "levels above 0")
# Kernels cannot write 2D arrays or 3D images.
lawful(embedded 1 --filter *2d_array* --filter *3d* --filter */query/*)

# As on a phone. The second takes only the flags that it must, and the third no image at all.
passes(egl_only 1 --quick SAYS "sharing was native" "not in this OpenCL: cl_khr_gl_sharing"
    WITH "${lawful}" FAKE_DRIVER=egl_only)
expect(check.passes.least_egl_flags 0 " \\d\\d+ passed, 0 failed" "host access to an EGL image"
    RUN ${clgl} check --quick ${not_pocls} WITH "${lawful}" FAKE_DRIVER=egl_only,least_egl_flags)
expect(check.does_not_pass_a_driver_that_takes_no_egl_image 77 " 0 passed"
    RUN ${clgl} check --quick WITH "${lawful}" FAKE_DRIVER=egl_only,no_egl_format)
expect(check.fails_a_faulty_driver_with_only_egl_images 1 "At fault: sharing" "sharing was native"
    RUN ${clgl} check --profile gles3 --filter */format/2d/rgba8/host
    WITH "${faulty}:$<TARGET_FILE:lawful_driver>" FAKE_DRIVER=egl_only FAULT=egl_upside_down)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS faults.txt)
file(STRINGS faults.txt lines REGEX "^[a-z]")
foreach(line IN LISTS lines)
    string(REGEX MATCH "^([^ ]+) +([^ ]+) +([^ ]+) +(.+)$" line "${line}")
    set(settings "${faulty}" FAULT=${CMAKE_MATCH_1})
    if(CMAKE_MATCH_2 STREQUAL "GL")
        list(APPEND settings "LD_PRELOAD=$<TARGET_FILE:faulty_driver>")
    elseif(CMAKE_MATCH_1 STREQUAL "format_hangs")
        list(APPEND settings CLGL_TEST_TIMEOUT=3)
    endif()
    expect(check.finds.${CMAKE_MATCH_1} 1 "\\Q${CMAKE_MATCH_4}" "At fault: ${CMAKE_MATCH_2}$" "Rule: "
        "clgl'? check ${CMAKE_MATCH_3}$" "findings: 1$" "sharing was native"
        RUN ${clgl} check ${CMAKE_MATCH_3} WITH ${settings})
    list(APPEND finders ${CMAKE_MATCH_3})
endforeach()
list(REMOVE_DUPLICATES finders)
list(LENGTH finders count)

# --quick has each of those checks, and they fail for the fault alone.
expect(check.finds_nothing_without_a_fault 0 " ${count} passed, 0 failed, 0 skipped" "sharing was native"
    RUN ${clgl} check --quick ${finders} WITH "${faulty}" FAULT=none)

expect(check.a_failure_does_not_spoil_a_later_check 1 " 1 failed, 0 skipped, 1 flaky" "findings: 1$"
    RUN ${clgl} check core/format/3d/rgba8/host core/format/2d_array/rgba8/host WITH "${faulty}" FAULT=damage_spreads)
# The layer announces itself once in each process.
expect(check.a_driver_that_fails_everything_does_not_cost_a_process_a_check 1 " 0 passed, 22 failed"
    "!(?s)(emulating cl_khr_gl_sharing.*){6}"
    RUN ${clgl} check core/level/2d/* --skip */view_of/* --skip */base_1/2/* WITH "${faulty}" FAULT=gl_update_lost
    "LD_PRELOAD=$<TARGET_FILE:faulty_driver>")
expect(check.one_fault_is_one_finding_with_its_calls 0 "findings: 1$" "8 tests, with level above 0, not 0" "clCreateFromGLTexture\\(CL_MEM_READ_ONLY, GL_TEXTURE_2D, level 4"
    RUN sh -c [["$@" --json calls.json || cat calls.json]] sh ${clgl} check core/level/2d/mutable/*
    WITH "${faulty}" FAULT=level_ignored)
expect(check.a_side_that_fails_in_another_way_is_not_blamed 1 "OpenCL alone fails in another way" "At fault: sharing"
    RUN ${clgl} check core/level/2d/mutable/1/host WITH "${faulty}" FAULT=level_ignored,cl_reads_half)
# PoCL 3.1 has no format of two channels.
expect(check.a_driver_owes_each_format_of_the_table 1 "no image format for GL_RG8" "At fault: OpenCL"
    RUN ${clgl} check core/mapping/rg8 WITH "${lawful}")
expect(check.an_emulated_device_does_not 0 " 1 passed, 0 failed, 1 skipped"
    RUN ${clgl} check --sharing auto core/mapping/rg8 core/mapping/r8)
expect(check.a_side_alone_shares_nothing 0 " 1 passed"
    RUN ${clgl} check core/format/2d/rgba8/host --alone OpenCL WITH "${faulty}" FAULT=swapped_channels)
expect(check.the_end_of_a_run_blames_nobody 124 "!At fault"
    RUN ${clgl} check core/format/2d/r32f/host --run-timeout 2 WITH "${faulty}" FAULT=format_hangs)
expect(check.a_failure_brings_its_picture 0 "data:image/png"
    RUN sh -c [["$@" --html picture.html || grep -o data:image/png picture.html]] sh ${clgl} check core/format/2d/rgba8/host
    WITH "${faulty}" FAULT=swapped_channels)
expect(check.lists_each_check_with_its_rule 0 "^gles2/level/3d/mutable/4/host\\ta shared image is the one level"
    RUN ${clgl} check --list gles2/level/3d/*)
expect(check.refuses_an_unknown_name 2 "core/fromat" RUN ${clgl} check core/fromat)
expect(check.fails_without_sharing 1 "no OpenCL device has cl_khr_gl_sharing" "!was emulated" "!asks for a GPU"
    RUN ${clgl} check core/context/functions)
expect(check.does_not_pass_when_all_is_skipped 77 "not in this OpenCL: cl_khr_gl_event" "!was emulated"
    RUN ${clgl} check --sharing auto core/fence/* WITH CLGL_SHARING_NO_GL_EVENT=1)

add_fake_driver(global_driver global_driver.c)
expect(check.calls_the_loader_and_not_a_driver 0 " 1 passed" "a driver is global"
    RUN sh -c [["$@" 2>&1 && cat global_driver.log && rm global_driver.log]] sh ${clgl} check --sharing auto core/context/functions
    WITH "OPENCL_LAYERS=$<TARGET_FILE:global_driver>")
