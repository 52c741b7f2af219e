/* Goes under our layer, and makes the device into one that the test machine lacks.
 *   FAKE_DRIVER=native  has sharing of its own
 *   FAKE_DRIVER=native_egl  has EGL images of its own, but no EGL events
 *   FAKE_DRIVER=gpu     is a GPU
 *   FAKE_DRIVER=depth   has depth images, which are red ones underneath
 *   FAKE_DRIVER=padded  maps images with gaps between their rows
 *   FAKE_DRIVER=short_reads  reads none, all, half and all of a buffer, in turns
 *   FAKE_DRIVER=programs  logs each source that it gets, and takes no SPIR-V
 *   FAKE_DRIVER=rusticl   has that name, and refuses every unmap
 *   FAKE_DRIVER=nvidia    has that driver's name, and aborts on a callback for an event
 *   FAKE_DRIVER=locking   holds a lock during a blocking read, which a wait for events needs
 *   FAKE_DRIVER=old_times gives markers times that are long past
 *   FAKE_DRIVER=unknown   has a compiler that the layer does not know, and no red images */
#include "fake_driver.h"

#include "driver_scaffold.h"

#include <stdatomic.h>
#include <stdio.h>

/* The real driver may refuse GL's properties. */
static cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                                 void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* code) {
    for (int at = 0; properties && properties[at]; at += 2)
        if (properties[at] == CL_GL_CONTEXT_KHR) properties = NULL;
    return next.clCreateContext(properties, count, devices, notify, data, code);
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* code) {
    (void)context, (void)flags, (void)name;
    return refuse(FAKE_NATIVE_CODE, code);
}

static cl_mem from_egl(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags,
                       const cl_egl_image_properties_khr* list, cl_int* code) {
    (void)context, (void)display, (void)image, (void)flags, (void)list;
    return refuse(FAKE_NATIVE_CODE, code);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem* mems, cl_uint waits,
                      const cl_event* list, cl_event* event) {
    (void)queue, (void)count, (void)mems, (void)waits, (void)list, (void)event;
    return FAKE_NATIVE_CODE;
}

static cl_int context_info(const cl_context_properties* list, cl_uint name, size_t size, void* value,
                           size_t* size_ret) {
    (void)list, (void)name, (void)size, (void)value, (void)size_ret;
    return FAKE_NATIVE_CODE;
}

static cl_int formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                      cl_image_format* list, cl_uint* count) {
    cl_uint found = 0;
    const cl_int code = next.clGetSupportedImageFormats(context, flags, type, room, list, &found);
    for (cl_uint index = 0; list && index < found && index < room; ++index)
        if (list[index].image_channel_order == CL_R) list[index].image_channel_order = CL_DEPTH;
    if (count) *count = found;
    return code;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc* description, void* host, cl_int* code) {
    const cl_image_format red = {CL_R, format->image_channel_data_type};
    return next.clCreateImage(context, flags, &red, description, host, code);
}

static cl_int image_info(cl_mem image, cl_uint name, size_t size, void* value, size_t* size_ret) {
    const cl_int code = next.clGetImageInfo(image, name, size, value, size_ret);
    if (name == CL_IMAGE_FORMAT && value) ((cl_image_format*)value)->image_channel_order = CL_DEPTH;
    return code;
}

static void free_host(cl_mem image, void* host) {
    (void)image;
    free(host);
}

/* Drivers keep the pitches of an image in host memory, and map it in place. */
static cl_mem create_padded(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                            const cl_image_desc* description, void* host, cl_int* code) {
    if (description->buffer) return next.clCreateImage(context, flags, format, description, host, code);
    cl_image_desc padded = *description;
    const size_t slices = padded.image_depth + padded.image_array_size;
    padded.image_row_pitch = (padded.image_width + 3) * 16;
    const size_t slice = padded.image_row_pitch * (padded.image_height + 1);
    padded.image_slice_pitch = slices ? slice : 0;
    host = calloc(slices + 1, slice);
    const cl_mem image = next.clCreateImage(context, flags | CL_MEM_USE_HOST_PTR, format, &padded, host, code);
    next.clSetMemObjectDestructorCallback(image, free_host, host);
    return image;
}

static cl_int read_short(cl_command_queue queue, cl_mem buffer, cl_bool block, size_t at, size_t size, void* to,
                         cl_uint waits, const cl_event* list, cl_event* event) {
    static unsigned turn;
    size = size * (const size_t[]){0, 2, 1, 2}[turn++ % 4] / 2;
    if (size == 0) return next.clEnqueueMarkerWithWaitList(queue, waits, list, event);
    return next.clEnqueueReadBuffer(queue, buffer, block, at, size, to, waits, list, event);
}

static atomic_int blocking_reads;

static cl_int read_locked(cl_command_queue queue, cl_mem buffer, cl_bool block, size_t at, size_t size, void* to,
                          cl_uint waits, const cl_event* list, cl_event* event) {
    blocking_reads += block;
    const cl_int code = next.clEnqueueReadBuffer(queue, buffer, block, at, size, to, waits, list, event);
    blocking_reads -= block;
    return code;
}

static cl_int wait_locked(cl_uint count, const cl_event* list) {
    while (blocking_reads > 0) continue;
    return next.clWaitForEvents(count, list);
}

static cl_program log_source(cl_context context, cl_uint count, const char** pieces, const size_t* lengths,
                             cl_int* code) {
    for (cl_uint at = 0; at < count; ++at)
        fwrite(pieces[at], 1, lengths && lengths[at] ? lengths[at] : strlen(pieces[at]), stderr);
    return next.clCreateProgramWithSource(context, count, pieces, lengths, code);
}

static cl_program from_module(cl_context context, const void* module, size_t size, cl_int* code) {
    (void)context, (void)module, (void)size;
    return refuse(FAKE_NATIVE_CODE, code);
}

static cl_int rename_platform(cl_platform_id platform, cl_uint name, size_t size, void* value, size_t* size_ret) {
    const char* own = imitates("nvidia") ? "NVIDIA CUDA" : getenv("FAKE_DRIVER");
    if (name == CL_PLATFORM_NAME) return answer_text(own, size, value, size_ret);
    return next.clGetPlatformInfo(platform, name, size, value, size_ret);
}

static cl_int refuse_unmap(cl_command_queue queue, cl_mem mem, void* mapped, cl_uint waits, const cl_event* list,
                           cl_event* event) {
    (void)queue, (void)mem, (void)mapped, (void)waits, (void)list, (void)event;
    return CL_INVALID_VALUE;
}

static cl_int as_gpu(cl_device_id device, cl_uint name, size_t size, void* value, size_t* size_ret) {
    const cl_device_type type = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_TYPE) return answer(&type, sizeof type, size, value, size_ret);
    return listed_device_info(device, name, size, value, size_ret);
}

static cl_int abort_on_callback(cl_event event, cl_int state, void (*notify)(cl_event, cl_int, void*), void* data) {
    (void)event, (void)state, (void)notify, (void)data;
    fputs("a callback can deadlock this driver\n", stderr);
    abort();
}

static cl_int old_times(cl_event event, cl_uint name, size_t size, void* value, size_t* size_ret) {
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    const cl_int code = next.clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (code == CL_SUCCESS && value && type == CL_COMMAND_MARKER) *(cl_ulong*)value = 1;
    return code;
}

static cl_int without_red(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                          cl_image_format* list, cl_uint* count) {
    const cl_int code = formats(context, flags, type, room, list, count);
    for (cl_uint index = 0; list && index < room && (!count || index < *count); ++index)
        if (list[index].image_channel_order == CL_DEPTH) list[index].image_channel_order = CL_Rx;
    return code;
}

void install(cl_icd_dispatch* ours) {
    if (imitates("native")) {
        add_extension("cl_khr_gl_sharing");
        add_extension("cl_khr_gl_msaa_sharing");
        ours->clCreateContext = create_context;
        ours->clCreateFromGLBuffer = from_buffer;
        ours->clEnqueueAcquireGLObjects = acquire;
        ours->clGetGLContextInfoKHR = context_info;
    } else if (imitates("native_egl")) {
        add_extension("cl_khr_egl_image");
        ours->clCreateFromEGLImageKHR = from_egl;
        ours->clEnqueueAcquireEGLObjectsKHR = acquire;
    } else if (imitates("gpu")) {
        ours->clGetDeviceInfo = as_gpu;
    } else if (imitates("depth")) {
        add_extension("cl_khr_depth_images");
        ours->clGetSupportedImageFormats = formats;
        ours->clCreateImage = create_image;
        ours->clGetImageInfo = image_info;
    } else if (imitates("short_reads")) {
        ours->clEnqueueReadBuffer = read_short;
    } else if (imitates("programs")) {
        ours->clCreateProgramWithSource = log_source;
        ours->clCreateProgramWithIL = from_module;
    } else if (imitates("rusticl")) {
        ours->clGetPlatformInfo = rename_platform;
        ours->clEnqueueUnmapMemObject = refuse_unmap;
    } else if (imitates("nvidia")) {
        ours->clGetPlatformInfo = rename_platform;
        ours->clSetEventCallback = abort_on_callback;
    } else if (imitates("locking")) {
        ours->clEnqueueReadBuffer = read_locked;
        ours->clWaitForEvents = wait_locked;
    } else if (imitates("old_times")) {
        ours->clGetEventProfilingInfo = old_times;
    } else if (imitates("unknown")) {
        ours->clGetPlatformInfo = rename_platform;
        ours->clGetSupportedImageFormats = without_red;
    } else if (imitates("padded")) {
        ours->clCreateImage = create_padded;
    } else {
        fputs("FAKE_DRIVER names no device that this fake knows\n", stderr);
        abort();
    }
}
