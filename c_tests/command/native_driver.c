/* A user's own OpenCL layer. It makes every device claim native sharing, which none here has.
 * FAULT and FAKE_DRIVER make it another driver. */
#include "driver_scaffold.h"

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          const void *data, cl_uint count, const cl_event *after, cl_event *event) {
    static const size_t one_texel[] = {1, 1, 1};
    if (strikes("image_writes_lost")) region = one_texel;
    return next.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, data, count,
                                    after, event);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                            void *value, size_t *size) {
    if (name == CL_PLATFORM_NAME && imitates("other_platform"))
        return answer_text("Other", room, value, size);
    return next.clGetPlatformInfo(platform, name, room, value, size);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size) {
    static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_TYPE && imitates("gpu")) return answer(&gpu, sizeof gpu, room, value, size);
    if (name == CL_DRIVER_VERSION && imitates("next_version"))
        return answer_text("99", room, value, size);
    return listed_device_info(device, name, room, value, size);
}

void install(cl_icd_dispatch *ours) {
    if (!strikes("sharing_lost")) add_extension("cl_khr_gl_sharing");
    if (!strikes("extension_lost")) add_extension("cl_test_own_layer");
    ours->clGetPlatformInfo = platform_info;
    ours->clGetDeviceInfo = device_info;
    ours->clEnqueueWriteImage = write_image;
}
