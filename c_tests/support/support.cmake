# What the tests and the benchmark of the GL helpers share.
set(support "${CMAKE_CURRENT_LIST_DIR}")
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)
find_package(OpenCL REQUIRED)

# Sets up a target, which may link another library or none, to compile against a flavour's headers.
function(use_flavour target flavour)
    target_include_directories(${target} PRIVATE "${support}"
        $<TARGET_PROPERTY:CLGLHelpers::${flavour},INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE $<$<STREQUAL:${flavour},gl>:DESKTOP>
        $<TARGET_PROPERTY:CLGLHelpers::${flavour},INTERFACE_COMPILE_DEFINITIONS>)
endfunction()

# The original GLES helpers as an object library, built as their suite builds them.
set(original_source "${CLGL_REFERENCE_DIR}/gles_helpers.cpp")
function(add_original target flavour)
    add_library(${target} OBJECT "${original_source}")
    use_flavour(${target} ${flavour})
    target_compile_options(${target} PRIVATE -O2 -frounding-math -w)
    target_link_libraries(${target} PUBLIC GLESv2 OpenCL::OpenCL)
endfunction()
