/* The functions for kernels, mip levels and EGL images: what they give, and how they refuse. */
#include <GLES3/gl3.h>
#include <clgl/gles.h>
#include <clgl/headless.h>
#include <clgl/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: not %s\n", __LINE__, #condition), exit(1)))

static void levels(GLenum target, size_t depth, size_t depth_at_level_2) {
    MTdata generator = init_genrand(1);
    GLuint name;
    size_t size[3];
    void *data = clgl_create_texture_level(13, 13, depth, 2, target, GL_RED, GL_R8, GL_UNSIGNED_BYTE,
                                           &name, generator);
    for (int level = 0; level < 3; level++) {
        void *read = clgl_read_texture_level(target, name, level, GL_RED, GL_UNSIGNED_BYTE, size);
        CHECK(data && read && (memcmp(read, data, 9 * depth_at_level_2) == 0) == (level == 2));
        free(read);
    }
    CHECK(size[0] == 3 && size[1] == 3 && size[2] == depth_at_level_2);
    CHECK(!clgl_read_texture_level(target, name, 4, GL_RED, GL_UNSIGNED_BYTE, size));
    CHECK(!clgl_read_texture_level(target, name, -1, GL_RED, GL_UNSIGNED_BYTE, size));
    glDeleteTextures(1, &name);
    for (int level = -1; level <= 4; level += 5)
        CHECK(!clgl_create_texture_level(13, 13, depth, level, target, GL_RED, GL_R8,
                                         GL_UNSIGNED_BYTE, &name, generator) &&
              name == 0);
    free(data);
    free_mtdata(generator);
}

static void kernels(cl_context context) {
    CHECK(!clgl_kernel_build(context, "kernel void broken() { undeclared_name = 1; }", "broken"));
    CHECK(!clgl_kernel_build(NULL, "", "") && !clgl_kernel_build(context, NULL, NULL));
    clgl_kernel *add = clgl_kernel_build(
        context, "kernel void add(global int *to, int n) { to[get_global_id(0)] += n; }", "add");
    cl_int values[] = {1, 2, 3}, ten = 10;
    const clgl_argument array = {.array = values, .size = sizeof values},
                        number = {.number = &ten, .size = sizeof ten};
    CHECK(clgl_kernel_run(add, 2, 1, 1, 2, (clgl_argument[]){array, number}) == 0);
    CHECK(values[0] == 11 && values[1] == 12 && values[2] == 3);
    CHECK(clgl_kernel_run(add, 2, 1, 1, 2, (clgl_argument[]){number, array}) == -1);
    CHECK(clgl_kernel_run(add, 2, 1, 1, 2, (clgl_argument[]){array, {.number = &ten}}) == -1);
    CHECK(clgl_kernel_run(add, 0, 1, 1, 2, (clgl_argument[]){array, number}) == -1);
    CHECK(clgl_kernel_run(add, 2, 1, 1, 1, &array) == -1);
    CHECK(clgl_kernel_run(NULL, 1, 1, 1, 0, NULL) == -1 && values[0] == 11);
    clgl_kernel_destroy(add);
}

#ifndef _WIN32
static void egl_images(void) {
    MTdata generator = init_genrand(1);
    GLuint names[2];
    unsigned char *data[2];
    clgl_egl_image *images[2];
    cl_context context = clgl_egl_context(CL_DEVICE_TYPE_DEFAULT);
    for (int i = 0; i < 2; i++) {
        data[i] = clgl_create_texture_level(8, 8, 1, 1, GL_TEXTURE_2D, GL_RGBA, GL_RGBA8, GL_UNSIGNED_BYTE,
                                            &names[i], generator);
        images[i] = clgl_egl_image_create(context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, names[i], 1, 0);
    }
    clgl_kernel *copy = clgl_kernel_build(context,
        "kernel void copy(read_only image2d_t from, write_only image2d_t to) {"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
        "    write_imagef(to, at, read_imagef(from, at));"
        "}", "copy");
    const clgl_argument both[] = {{.shared = clgl_egl_image_memory(images[0])},
                                  {.shared = clgl_egl_image_memory(images[1])}};
    CHECK(clgl_kernel_run(copy, 4, 4, 1, 2, both) == 0);
    void *copied = clgl_read_texture_level(GL_TEXTURE_2D, names[1], 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    CHECK(copied && !memcmp(copied, data[0], 64) && memcmp(copied, data[1], 64));

    CHECK(!clgl_egl_image_create(context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 999, 0, 0));
    CHECK(!clgl_egl_image_create(context, CL_MEM_READ_ONLY, GL_RENDERBUFFER, 1, 1, 0));
    CHECK(!clgl_egl_image_create(NULL, CL_MEM_READ_ONLY, GL_TEXTURE_2D, names[0], 0, 0));
    CHECK(!clgl_egl_image_memory(NULL));
    for (int i = 0; i < 2; i++) {
        clgl_egl_image_destroy(images[i]);
        free(data[i]);
    }
    free(copied);
    glDeleteTextures(2, names);
    clgl_kernel_destroy(copy);
    clReleaseContext(context);
    free_mtdata(generator);
}
#endif

int main(void) {
    clgl_headless *gl = clgl_headless_create(CLGL_PROFILE_GLES3, 1, 1);
    levels(GL_TEXTURE_2D, 1, 1);
    levels(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 1, 1);
    levels(GL_TEXTURE_2D_ARRAY, 8, 8);
    levels(GL_TEXTURE_3D, 8, 2);
    cl_context context = clgl_headless_share(gl, CL_DEVICE_TYPE_DEFAULT);
    kernels(context);
    clReleaseContext(context);
#ifndef _WIN32
    egl_images();
#endif
    clgl_headless_destroy(gl);
}
