/* Goes over our layer, and makes it into a driver with the fault that FAULT names:
 *   wrong_face        shares the opposite face of a cube map for reading
 *   bound_texture     shares the texture that is bound, not the one that is named
 *   swapped_channels  exchanges red and blue in the first object of each acquire */
#include "driver_scaffold.h"

#include <GLES2/gl2.h>

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *code) {
    if (target != GL_TEXTURE_2D && flags == CL_MEM_READ_ONLY && strikes("wrong_face"))
        target += target % 2 ? 1 : -1;
    if (strikes("bound_texture"))
        glGetIntegerv(target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_CUBE_MAP,
                      (GLint *)&name);
    return next.clCreateFromGLTexture(context, flags, target, level, name, code);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *images, cl_uint waits,
                      const cl_event *list, cl_event *event) {
    const cl_int code = next.clEnqueueAcquireGLObjects(queue, count, images, waits, list, event);
    if (code == CL_SUCCESS && strikes("swapped_channels"))
        edit_texels(queue, images[0], swap_red_and_blue);
    return code;
}

void install(cl_icd_dispatch *ours) {
    ours->clCreateFromGLTexture = from_texture;
    ours->clEnqueueAcquireGLObjects = acquire;
}
