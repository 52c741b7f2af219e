# The installed clgl command, driven as a user's script would.
find_package(OpenCL REQUIRED)

add_library(native_driver MODULE native_driver.c)
target_include_directories(native_driver PRIVATE ${OpenCL_INCLUDE_DIRS})

add_executable(sharing_application application.c)
target_link_libraries(sharing_application PRIVATE OpenCL::OpenCL EGL)

foreach(script IN ITEMS run info)
    file(STRINGS ${script}.sh tests REGEX "^test_[a-z0-9_]+\\(\\)")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sh)
    list(TRANSFORM tests REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(test IN LISTS tests)
        add_test(NAME command.${script}.${test} COMMAND "${CMAKE_COMMAND}" -E env
            "CLGL=$<TARGET_FILE:CLGLHelpers::clgl>" "LAYER=$<TARGET_FILE:CLGLHelpers::sharing>"
            "NATIVE=$<TARGET_FILE:native_driver>" "APPLICATION=$<TARGET_FILE:sharing_application>"
            "CMAKE=${CMAKE_COMMAND}" bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${test})
        set_tests_properties(command.${script}.${test} PROPERTIES TIMEOUT 120)
    endforeach()
endforeach()
