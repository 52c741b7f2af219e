// The test that is still in C++.
#include "tests.hpp"

#include <CL/cl_gl.h>
#include <GLES3/gl3.h>
#include <harness/conversions.h>
#include <harness/kernelHelpers.h>

#include <clgl/compare.h>
#include <clgl/gles.h>

#include <vector>

static const char *source = R"(
kernel void read(read_only image2d_t from, sampler_t how, global uchar4 *to) {
    int x = get_global_id(0), y = get_global_id(1);
    to[y * get_image_width(from) + x] = convert_uchar4_rte(255 * read_imagef(from, how, (int2)(x, y)));
})";

static int read(cl_context context, cl_command_queue queue, GLuint texture, const clgl_image &expected)
{
    clProgramWrapper program;
    clKernelWrapper kernel;
    int error = create_single_kernel_helper(context, &program, &kernel, 1, &source, "read");
    test_error(error, "No kernel");
    clMemWrapper image = clCreateFromGLTexture(context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture, &error);
    test_error(error, "No shared image");
    clSamplerWrapper sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error);
    test_error(error, "No sampler");
    const size_t size[] = { expected.width, expected.height };
    std::vector<cl_uchar> seen(4 * size[0] * size[1]);
    clMemWrapper buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, seen.size(), seen.data(), &error);
    test_error(error, "No buffer");

    test_error(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image), "No image argument");
    test_error(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &sampler), "No sampler argument");
    test_error(clSetKernelArg(kernel, 2, sizeof(cl_mem), &buffer), "No buffer argument");
    test_error(clEnqueueAcquireGLObjects(queue, 1, &image, 0, nullptr, nullptr), "No acquire");
    test_error(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, size, nullptr, 0, nullptr, nullptr), "No run");
    test_error(clEnqueueReleaseGLObjects(queue, 1, &image, 0, nullptr, nullptr), "No release");
    test_error(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, seen.size(), seen.data(), 0, nullptr, nullptr), "No read");

    clgl_image actual = expected;
    actual.data = seen.data();
    return clgl_compare("read_texture", &expected, &actual, nullptr, nullptr);
}

int test_read_texture(cl_device_id device, cl_context context, cl_command_queue queue, int)
{
    if (checkForImageSupport(device)) return TEST_SKIPPED_ITSELF;
    RandomSeed seed(gRandomSeed);
    int failures = 0;
    // GLES refuses the second, so the helper skips it.
    for (const GLenum internal : { GL_RGBA8, GL_RGBA16UI, GL_RGBA }) {
        const size_t width = random_in_range(16, 64, seed), height = random_in_range(16, 64, seed);
        GLuint texture;
        int error;
        const BufferOwningPtr<char> data(CreateGLTexture2D(width, height, GL_TEXTURE_2D, GL_RGBA, internal,
                                                           GL_UNSIGNED_BYTE, kUChar, &texture, &error, true, seed));
        test_error(error, "No texture");
        if (!texture) continue;
        log_info("- Read %zu x %zu\n", width, height);
        glFinish();
        failures += 0 != read(context, queue, texture, { data, GL_RGBA, GL_UNSIGNED_BYTE, width, height, 1, 0, 0 });
        glDeleteTextures(1, &texture);
    }
    return failures;
}
