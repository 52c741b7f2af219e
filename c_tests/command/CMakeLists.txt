# The installed clgl command, driven as a user's script would.
include(../support/driver_scaffold.cmake)
include(../support/googletest.cmake)

add_fake_driver(native_driver native_driver.c)

add_executable(sharing_application application.c)
target_link_libraries(sharing_application PRIVATE OpenCL::OpenCL EGL)

add_executable(mismatch mismatch.c)
target_link_libraries(mismatch PRIVATE CLGLHelpers::compare)

add_executable(sample_cts sample_cts.c)
set(scripts run info gate)
# These need cargo and CTest for the machine that runs them.
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(sample_gtest sample_gtest.cpp)
    target_link_libraries(sample_gtest PRIVATE GTest::gtest_main)
    target_compile_options(sample_gtest PRIVATE -O0)
    list(APPEND scripts verdicts)
    set(gtest "GTEST=$<TARGET_FILE:sample_gtest>")
endif()

foreach(script IN LISTS scripts)
    file(STRINGS ${script}.sh tests REGEX "^test_[a-z0-9_]+\\(\\)")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sh)
    list(TRANSFORM tests REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(test IN LISTS tests)
        add_test(NAME command.${script}.${test} COMMAND "${CMAKE_COMMAND}" -E env
            "CLGL=$<TARGET_FILE:CLGLHelpers::clgl>" "LAYER=$<TARGET_FILE:CLGLHelpers::sharing>"
            "NATIVE=$<TARGET_FILE:native_driver>" "APPLICATION=$<TARGET_FILE:sharing_application>"
            "MISMATCH=$<TARGET_FILE:mismatch>"
            "CTS=$<TARGET_FILE:sample_cts>" ${gtest} "CLGLHelpers_DIR=${CLGLHelpers_DIR}"
            "CMAKE=${CMAKE_COMMAND}" bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${test})
        set_tests_properties(command.${script}.${test} PROPERTIES TIMEOUT 120)
    endforeach()
endforeach()
