// The tests that are still in C++.
#include "tests.hpp"

#include <CL/cl_gl.h>
#include <GLES3/gl3.h>
#include <clgl/compare.h>
#include <clgl/gles.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

int read_texture(MTdata random)
{
    const size_t width = 32, height = 16;
    GLuint texture;
    int error;
    void *data = CreateGLTexture2D(width, height, GL_TEXTURE_2D, GL_RGBA, GL_RGBA8, GL_UNSIGNED_BYTE,
                                   kUChar, &texture, &error, true, random);
    if (!data) return -1;
    glFinish();

    std::vector<unsigned char> seen(width * height * 4);
    const size_t origin[] = { 0, 0, 0 }, region[] = { width, height, 1 };
    cl_mem image = clCreateFromGLTexture(context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture, &error);
    if (!error) error = clEnqueueAcquireGLObjects(queue, 1, &image, 0, nullptr, nullptr);
    if (!error) {
        error = clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, seen.data(), 0,
                                   nullptr, nullptr);
        const int released = clEnqueueReleaseGLObjects(queue, 1, &image, 0, nullptr, nullptr);
        if (!error) error = released ? released : clFinish(queue);
    }

    const clgl_image expected = { data, GL_RGBA, GL_UNSIGNED_BYTE, width, height, 1, 0, 0 };
    clgl_image actual = expected;
    actual.data = seen.data();
    if (error)
        std::printf("ERROR: OpenCL status %d\n", error);
    else
        error = clgl_compare("read_texture", &expected, &actual, nullptr, nullptr);

    if (image) clReleaseMemObject(image);
    glDeleteTextures(1, &texture);
    std::free(data);
    return error;
}
