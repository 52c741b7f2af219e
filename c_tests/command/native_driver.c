/* A user's own OpenCL layer. It makes every device claim native sharing, which none here has.
 * With FAULT=image_writes_lost, it also writes only the first texel of an image. */
#include "driver_scaffold.h"

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          const void *data, cl_uint count, const cl_event *after, cl_event *event) {
    static const size_t one_texel[] = {1, 1, 1};
    if (strikes("image_writes_lost")) region = one_texel;
    return next.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, data, count,
                                    after, event);
}

void install(cl_icd_dispatch *ours) {
    add_extension("cl_khr_gl_sharing");
    add_extension("cl_test_own_layer");
    ours->clEnqueueWriteImage = write_image;
}
