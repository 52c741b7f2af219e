# clgl check: through the layer, where it must pass, and over a driver with one fault at a time.
include(../support/driver_scaffold.cmake)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_program(XVFB_RUN xvfb-run REQUIRED)

add_fake_driver(faulty_driver faulty_driver.c)
target_link_libraries(faulty_driver PRIVATE OpenGL::OpenGL)

set(clgl CLGLHelpers::clgl)
set(faulty "OPENCL_LAYERS=$<TARGET_FILE:CLGLHelpers::sharing>:$<TARGET_FILE:faulty_driver>")

# What PoCL 3.1 gets wrong with no GL and no layer: see docs/check.md.
set(not_pocls --skip */r16f/kernel --skip */67x33x1/kernel --skip */query/texture_buffer/kernel
    --skip */command/texture_buffer/*/copy_* --skip */command/texture_buffer/*/fill)

# passes(<name> <least number of hundreds that pass> <option>... [UNDER <command>...] [WITH <variable>...])
function(passes name hundreds)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "UNDER;WITH")
    set(enough "")
    foreach(more RANGE ${hundreds} 30)
        string(APPEND enough "|${more}")
    endforeach()
    string(SUBSTRING "${enough}" 1 -1 enough)
    expect(check.passes.${name} 0 " (${enough})\\d\\d passed, 0 failed" "sharing was emulated"
        RUN ${arg_UNDER} ${clgl} check ${not_pocls} ${arg_UNPARSED_ARGUMENTS} WITH ${arg_WITH})
endfunction()

passes(core 12 --profile core)
passes(gles3 3 --quick --profile gles3)
passes(gles2 2 --quick --profile gles2 WITH MESA_GLES_VERSION_OVERRIDE=2.0)
passes(glx 4 --quick --profile compatibility --window-system GLX
    UNDER "${XVFB_RUN}" --auto-servernum "--server-args=-screen 0 64x64x24 -noreset")
passes(without_gl_event 1 --profile gles3 --filter */order/* --filter */frames/* --filter */lifetime/*
    WITH CLGL_SHARING_NO_GL_EVENT=1)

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
        "clgl'? check ${CMAKE_MATCH_3}$" "sharing was native"
        RUN ${clgl} check ${CMAKE_MATCH_3} WITH ${settings})
    list(APPEND finders ${CMAKE_MATCH_3})
endforeach()
list(REMOVE_DUPLICATES finders)
list(LENGTH finders count)

# --quick has each of those checks, and they fail for the fault alone.
expect(check.finds_nothing_without_a_fault 0 " ${count} passed, 0 failed, 0 skipped" "sharing was native"
    RUN ${clgl} check --quick ${finders} WITH "${faulty}" FAULT=none)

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
expect(check.fails_without_sharing 1 "no OpenCL device has cl_khr_gl_sharing"
    RUN ${clgl} check --sharing off core/context/functions)
expect(check.does_not_pass_when_all_is_skipped 77 "not in this OpenCL: cl_khr_gl_event"
    RUN ${clgl} check core/fence/* WITH CLGL_SHARING_NO_GL_EVENT=1)

add_fake_driver(global_driver global_driver.c)
expect(check.calls_the_loader_and_not_a_driver 0 " 1 passed" "a driver is global"
    RUN sh -c [["$@" 2>&1 && cat global_driver.log && rm global_driver.log]] sh ${clgl} check core/context/functions
    WITH "OPENCL_LAYERS=$<TARGET_FILE:global_driver>")
