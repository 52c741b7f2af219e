/* A user's own OpenCL layer. It makes every device claim native sharing, which none here has.
 * With LOSE_IMAGE_WRITES set, it also writes only the first texel of an image. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static const cl_icd_dispatch *driver;
static cl_icd_dispatch ours;

static cl_int answer(const void *from, size_t bytes, size_t room, void *value, size_t *size)
{
    if (value && room < bytes) return CL_INVALID_VALUE;
    if (value) memcpy(value, from, bytes);
    if (size) *size = bytes;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size)
{
    static const char sharing[] = "cl_khr_gl_sharing", own[] = "cl_test_own_layer";
    char listed[8192] = "";
    if (name != CL_DEVICE_EXTENSIONS) return driver->clGetDeviceInfo(device, name, room, value, size);
    driver->clGetDeviceInfo(device, name, sizeof listed - sizeof sharing - sizeof own, listed, NULL);
    strcat(strcat(listed, " "), sharing);
    strcat(strcat(listed, " "), own);
    return answer(listed, strlen(listed) + 1, room, value, size);
}

static cl_int write_one_texel(cl_command_queue queue, cl_mem image, cl_bool blocking,
                              const size_t *origin, const size_t *region, size_t row, size_t slice,
                              const void *data, cl_uint count, const cl_event *after, cl_event *event)
{
    const size_t one[] = { 1, 1, 1 };
    (void)region;
    return driver->clEnqueueWriteImage(queue, image, blocking, origin, one, row, slice, data, count,
                                       after, event);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *size)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return answer(&version, sizeof version, room, value, size);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *our_entries,
                   const cl_icd_dispatch **our_table)
{
    (void)entries;
    driver = target;
    ours.clGetDeviceInfo = device_info;
    if (getenv("LOSE_IMAGE_WRITES")) ours.clEnqueueWriteImage = write_one_texel;
    *our_entries = sizeof ours / sizeof(void *);
    *our_table = &ours;
    return CL_SUCCESS;
}
