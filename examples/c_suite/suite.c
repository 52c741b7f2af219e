/* A small suite in C. Each test fills a GL object with random data, checks what OpenCL sees in it,
 * has a kernel write its negative into a second object, and checks what GL sees in that. */
#define CL_TARGET_OPENCL_VERSION 120

#include <GLES2/gl2.h>
#include <clgl/compare.h>
#include <clgl/gles.h>
#include <clgl/headless.h>
#include <clgl/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64 };

static const char *source =
    "kernel void negate(read_only image2d_t in, write_only image2d_t out, global uchar4 *seen) {"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "    float4 texel = read_imagef(in, at);"
    "    seen[at.y * get_global_size(0) + at.x] = convert_uchar4_rte(255 * texel);"
    "    write_imagef(out, at, 1.0f - texel);"
    "}";

static cl_context context;
static clgl_kernel *negate;
static MTdata generator;

static void require(bool success, const char *what) {
    if (success) return;
    printf("ERROR: %s failed\n", what);
    exit(EXIT_FAILURE);
}

static bool same(const char *label, const void *expected, const void *actual) {
    clgl_image one = {expected, GL_RGBA, GL_UNSIGNED_BYTE, SIDE, SIDE, 1, 0, 0}, other = one;
    other.data = actual;
    return clgl_compare(label, &one, &other, NULL, NULL) == 0;
}

/* "passed", "FAILED", or "skipped" where a driver refuses what it may. */
static const char *round_trip(GLenum target, GLint level) {
    unsigned char *data[2], seen[SIDE * SIDE * 4] = {0};
    clgl_argument arguments[3] = {[2] = {.array = seen, .size = sizeof seen}};
    GLuint names[2];
    cl_int error = CL_SUCCESS;
    for (int i = 0; i < 2; i++) {
        data[i] = clgl_create_texture_level(SIDE << level, SIDE << level, 1, level, target, GL_RGBA,
                                            GL_RGBA, GL_UNSIGNED_BYTE, &names[i], generator);
        require(data[i], "making a texture");
        glFinish();
        if (error == CL_SUCCESS)
            arguments[i].shared = clCreateFromGLTexture_ptr(
                context, i ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, target, level, names[i], &error);
    }

    const char *verdict = "FAILED";
    if (error == CL_SUCCESS) {
        require(clgl_kernel_run(negate, SIDE, SIDE, 1, 3, arguments) == 0, "running the kernel");
        const bool arrived = same("in OpenCL", data[0], seen);
        for (size_t i = 0; i < sizeof seen; i++) data[0][i] = 255 - data[0][i];
        void *result = clgl_read_texture_level(target, names[1], level, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        if (arrived && same("back in GL", data[0], result)) verdict = "passed";
        free(result);
    } else {
        printf("clCreateFromGLTexture gave error %d\n", error);
        if (level > 0 && (error == CL_INVALID_MIP_LEVEL || error == CL_INVALID_OPERATION)) verdict = "skipped";
    }

    for (int i = 0; i < 2; i++) {
        if (arguments[i].shared) clReleaseMemObject(arguments[i].shared);
        free(data[i]);
    }
    glDeleteTextures(2, names);
    return verdict;
}

int main(void) {
    clgl_headless *gl = clgl_headless_create_sharing(CLGL_PROFILE_GLES2, CL_DEVICE_TYPE_DEFAULT, &context);
    require(gl, "setting up");
    require(init_clgl_ext(clgl_platform_of(context)) == 0, "finding the sharing functions");
    require((negate = clgl_kernel_build(context, source, "negate")), "building the kernel");
    generator = init_genrand(1);
    printf("GL is %s\n", glGetString(GL_RENDERER));

    const char *names[] = {"texture", "cube_face", "mip_level"};
    int failures = 0;
    for (int i = 0; i < 3; i++) {
        printf("%s...\n", names[i]);
        const char *verdict =
            round_trip(i == 1 ? GL_TEXTURE_CUBE_MAP_POSITIVE_Y : GL_TEXTURE_2D, i == 2 ? 2 : 0);
        printf("%s %s\n", names[i], verdict);
        failures += strcmp(verdict, "FAILED") == 0;
    }

    free_mtdata(generator);
    clgl_kernel_destroy(negate);
    clReleaseContext(context);
    clgl_headless_destroy(gl);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
