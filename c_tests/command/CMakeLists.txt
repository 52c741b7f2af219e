# The installed clgl command, driven as a user's script would.
include(../support/driver_scaffold.cmake)
include(../support/googletest.cmake)

add_fake_driver(native_driver native_driver.c)

add_executable(sharing_application application.c)
target_link_libraries(sharing_application PRIVATE OpenCL::OpenCL EGL)

add_executable(mismatch mismatch.c)
target_link_libraries(mismatch PRIVATE CLGLHelpers::compare)

add_executable(sample_cts sample_cts.c)
set(scripts run info gate files)
# These need cargo and CTest for the machine that runs them.
if(NOT CMAKE_CROSSCOMPILING)
    add_library(gtest_cases OBJECT sample_gtest.cpp)
    target_link_libraries(gtest_cases PUBLIC GTest::gtest_main)
    target_compile_options(gtest_cases PRIVATE -O0)
    foreach(program IN ITEMS sample_gtest sanitized_gtest)
        add_executable(${program})
        target_link_libraries(${program} PRIVATE gtest_cases)
    endforeach()
    target_link_options(sanitized_gtest PRIVATE -fsanitize=address)
    add_executable(plain_cts sample_cts.c)
    target_compile_definitions(plain_cts PRIVATE WITHOUT_GL)
    list(APPEND scripts verdicts accounting)
    set(others "GTEST=$<TARGET_FILE:sample_gtest>" "SANITIZED=$<TARGET_FILE:sanitized_gtest>"
        "PLAIN_CTS=$<TARGET_FILE:plain_cts>")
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
            "CTS=$<TARGET_FILE:sample_cts>" ${others} "CLGLHelpers_DIR=${CLGLHelpers_DIR}"
            "CMAKE=${CMAKE_COMMAND}" bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${test})
        set_tests_properties(command.${script}.${test} PROPERTIES TIMEOUT 300)
    endforeach()
endforeach()
