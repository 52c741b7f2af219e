find_package(OpenCL REQUIRED)

# use_driver_scaffold(<target>): lets a target include driver_scaffold.h.
function(use_driver_scaffold target)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" ${OpenCL_INCLUDE_DIRS})
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

# add_fake_driver(<target> <source>...): a fake for OPENCL_LAYERS, as driver_scaffold.h describes it.
# A later entry of that variable goes over an earlier one.
function(add_fake_driver target)
    add_library(${target} MODULE ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/driver_scaffold.c")
    use_driver_scaffold(${target})
endfunction()
