add_executable(two main.cpp helpers.cpp ../common/helpers.cpp)
target_link_libraries(two m)

add_library(common STATIC ../common/helpers.cpp)
target_compile_definitions(common PUBLIC GLES3)
add_executable(three main.cpp helpers.cpp)
target_link_libraries(three PRIVATE common)

add_executable(desktop main.cpp helpers.cpp ../common/desktop_helpers.cpp ../common/setup_x11.cpp)

if(BY_FUNCTION)
    find_package(CLGLHelpers REQUIRED)
    clgl_adopt(two STATIC FLAVOUR GLES3)
endif()
