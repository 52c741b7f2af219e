/* A layer that goes over ours, and makes it into a driver with the fault that FAULT names:
 *   wrong_face        shares the opposite face of a cube map for reading
 *   bound_texture     shares the texture that is bound, not the one that is named
 *   swapped_channels  exchanges red and blue in the first object of each acquire */
#include <CL/cl_layer.h>
#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_icd_dispatch next, ours;

static bool has_fault(const char *fault) { return strcmp(getenv("FAULT"), fault) == 0; }

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *code) {
    if (has_fault("wrong_face") && target != GL_TEXTURE_2D && flags == CL_MEM_READ_ONLY)
        target += target % 2 ? 1 : -1;
    if (has_fault("bound_texture"))
        glGetIntegerv(target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_CUBE_MAP,
                      (GLint *)&name);
    return next.clCreateFromGLTexture(context, flags, target, level, name, code);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *images, cl_uint waits,
                      const cl_event *list, cl_event *event) {
    const cl_int code = next.clEnqueueAcquireGLObjects(queue, count, images, waits, list, event);
    if (code != CL_SUCCESS || !has_fault("swapped_channels")) return code;
    size_t origin[] = {0, 0, 0}, region[] = {0, 0, 1};
    next.clGetImageInfo(images[0], CL_IMAGE_WIDTH, sizeof(size_t), &region[0], NULL);
    next.clGetImageInfo(images[0], CL_IMAGE_HEIGHT, sizeof(size_t), &region[1], NULL);
    cl_uchar4 *texels = malloc(region[0] * region[1] * sizeof *texels);
    next.clEnqueueReadImage(queue, images[0], CL_TRUE, origin, region, 0, 0, texels, 0, NULL, NULL);
    for (cl_uchar4 *t = texels; t < texels + region[0] * region[1]; t++)
        *t = (cl_uchar4){{t->s[2], t->s[1], t->s[0], t->s[3]}};
    next.clEnqueueWriteImage(queue, images[0], CL_TRUE, origin, region, 0, 0, texels, 0, NULL,
                             NULL);
    free(texels);
    return code;
}

static void *address(cl_platform_id platform, const char *name) {
    if (strcmp(name, "clCreateFromGLTexture") == 0) return (void *)from_texture;
    if (strcmp(name, "clEnqueueAcquireGLObjects") == 0) return (void *)acquire;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret) {
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value) *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (size_ret) *size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const struct _cl_icd_dispatch *target, cl_uint *entries_ret,
                   const struct _cl_icd_dispatch **dispatch) {
    *entries_ret = sizeof ours / sizeof(void *);
    if (entries < *entries_ret) return CL_INVALID_VALUE;
    ours = next = *target;
    ours.clCreateFromGLTexture = from_texture;
    ours.clEnqueueAcquireGLObjects = acquire;
    ours.clGetExtensionFunctionAddressForPlatform = address;
    *dispatch = &ours;
    return CL_SUCCESS;
}
