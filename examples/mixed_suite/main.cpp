// mixed_suite [TEST]...: each test gets a GL context, and an OpenCL context that shares with it.
#include "tests.hpp"

#include <clgl/headless.h>

#include <memory>

template <test_function_pointer test>
static int with_sharing(cl_device_id device, cl_context, cl_command_queue, int elements)
{
    const std::unique_ptr<clgl_headless, void (*)(clgl_headless *)> gl(
        clgl_headless_create(CLGL_PROFILE_GLES3, 16, 16), clgl_headless_destroy);
    if (!gl) return TEST_FAIL;
    const clContextWrapper context = clgl_headless_share(gl.get(), CL_DEVICE_TYPE_DEFAULT);
    int error = clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, nullptr);
    test_error(error, "No context");
    const clCommandQueueWrapper queue = clCreateCommandQueue(context, device, 0, &error);
    test_error(error, "No queue");
    return test(device, context, queue, elements);
}

static test_definition tests[] = {
    { with_sharing<test_read_texture>, "read_texture", Version(1, 2) },
    { with_sharing<test_rust_read_texture>, "rust_read_texture", Version(1, 2) },
    { with_sharing<test_rust_write_cube_face>, "rust_write_cube_face", Version(1, 2) },
};

int main(int argc, const char *argv[])
{
    return runTestHarness(argc, argv, ARRAY_SIZE(tests), tests, true, 0);
}
