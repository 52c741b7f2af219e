cmake_minimum_required(VERSION 3.19)
project(CSuite LANGUAGES C)

find_package(CLGLHelpers REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(c_suite suite.c)
target_link_libraries(c_suite PRIVATE
    CLGLHelpers::gles2 CLGLHelpers::random CLGLHelpers::headless CLGLHelpers::compare OpenCL::OpenCL)
