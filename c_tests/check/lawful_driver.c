/* Goes over our layer, and makes it into a driver with sharing of its own that keeps to the
 * specification in the other way that FAKE_DRIVER names. CMakeLists.txt describes each. */
#include "driver_scaffold.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <pthread.h>

/* Contexts. */

static bool has(const cl_context_properties *properties, cl_context_properties name) {
    for (; properties && *properties; properties += 2)
        if (*properties == name) return true;
    return false;
}

static cl_int declines(const cl_context_properties *properties, cl_int unknown) {
    if (imitates("glx_only") && has(properties, CL_EGL_DISPLAY_KHR)) return CL_INVALID_OPERATION;
    if (imitates("egl_only") && has(properties, CL_GL_CONTEXT_KHR)) return unknown;
    const bool is_foreign = has(properties, CL_WGL_HDC_KHR) || has(properties, CL_CGL_SHAREGROUP_KHR);
    return imitates("other_codes") && is_foreign ? unknown : CL_SUCCESS;
}

typedef void Notify(const char *, const void *, size_t, void *);

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices, Notify *notify, void *data, cl_int *code) {
    const cl_int error = declines(properties, CL_INVALID_PROPERTY);
    return error ? refuse(error, code) : next.clCreateContext(properties, count, devices, notify, data, code);
}

static cl_context create_from_type(const cl_context_properties *properties, cl_device_type type,
                                   Notify *notify, void *data, cl_int *code) {
    const cl_int error = declines(properties, CL_INVALID_PROPERTY);
    return error ? refuse(error, code) : next.clCreateContextFromType(properties, type, notify, data, code);
}

static cl_int context_info(const cl_context_properties *properties, cl_gl_context_info name,
                           size_t room, void *value, size_t *size) {
    cl_int code = declines(properties, CL_INVALID_VALUE);
    if (!code) code = next.clGetGLContextInfoKHR(properties, name, room, value, size);
    if (!code && size && imitates("other_codes")) *size = 0;
    return code;
}

/* The embedded profile, without the optional writes to layers. */

static bool is_unwritable(cl_mem_flags flags, cl_mem_object_type type) {
    return imitates("embedded") && !(flags & CL_MEM_READ_ONLY) &&
           (type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    if (name == CL_DEVICE_PROFILE && imitates("embedded"))
        return answer_text("EMBEDDED_PROFILE", room, value, size);
    return listed_device_info(device, name, room, value, size);
}

static cl_int formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                      cl_image_format *list, cl_uint *count) {
    if (!is_unwritable(flags, type)) return next.clGetSupportedImageFormats(context, flags, type, room, list, count);
    if (count) *count = 0;
    return CL_SUCCESS;
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *code) {
    const char *refusal = "#error this device writes no layers", *text = texts[0];
    const size_t length = lengths && lengths[0] ? lengths[0] : strlen(text);
#define HAS(words) memmem(text, length, words, strlen(words))
    if (imitates("embedded") && HAS("#define WRITABLE") && (HAS("image2d_array_t") || HAS("image3d_t")))
        return next.clCreateProgramWithSource(context, 1, &refusal, NULL, code);
    return next.clCreateProgramWithSource(context, count, texts, lengths, code);
}

/* CL_BGRA: the program gets a plain image, which stands in front of the shared one. */

static struct Pair {
    cl_mem front, shared;
    int references;
} pairs[256];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The shared image behind `memory`, or `memory` itself. */
static cl_mem behind(cl_mem memory, int more_references) {
    pthread_mutex_lock(&lock);
    for (struct Pair *pair = pairs; pair < pairs + 256; pair++) {
        if (pair->references == 0 || pair->front != memory) continue;
        pair->references += more_references;
        memory = pair->shared;
        break;
    }
    pthread_mutex_unlock(&lock);
    return memory;
}

static cl_mem as_bgra(cl_context context, cl_mem_flags flags, cl_mem shared) {
    cl_image_format format = {0, 0};
    if (!shared || !imitates("bgra")) return shared;
    next.clGetImageInfo(shared, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    if (format.image_channel_order != CL_RGBA || format.image_channel_data_type != CL_UNORM_INT8) return shared;
    format.image_channel_order = CL_BGRA;
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = image_value(shared, CL_IMAGE_WIDTH),
                                 .image_height = image_value(shared, CL_IMAGE_HEIGHT)};
    const cl_mem front = next.clCreateImage(context, flags, &format, &shape, NULL, NULL);
    pthread_mutex_lock(&lock);
    struct Pair *pair = pairs;
    while (pair->references > 0)
        if (++pair == pairs + 256) abort();
    *pair = (struct Pair){front, shared, 1};
    pthread_mutex_unlock(&lock);
    return front;
}

static cl_int retain_memory(cl_mem memory) {
    const cl_mem shared = behind(memory, 1);
    if (shared != memory) next.clRetainMemObject(shared);
    return next.clRetainMemObject(memory);
}

static cl_int release_memory(cl_mem memory) {
    const cl_mem shared = behind(memory, -1);
    if (shared != memory) next.clReleaseMemObject(shared);
    return next.clReleaseMemObject(memory);
}

static cl_int object_info(cl_mem memory, cl_gl_object_type *kind, cl_GLuint *name) {
    return next.clGetGLObjectInfo(behind(memory, 0), kind, name);
}

static cl_int texture_info(cl_mem memory, cl_gl_texture_info name, size_t room, void *value, size_t *size) {
    return next.clGetGLTextureInfo(behind(memory, 0), name, room, value, size);
}

/* Makes `event` the last of a chain of commands. */
static void follow(cl_event *last, cl_event event) {
    if (*last) next.clReleaseEvent(*last);
    *last = event;
}

/* Copies an image after the event `last`, with red and blue swapped. Nothing blocks. */
static void convert(cl_command_queue queue, cl_mem from, cl_mem to, cl_event *last) {
    const size_t zero[3] = {0}, size[] = {image_value(to, CL_IMAGE_WIDTH), image_value(to, CL_IMAGE_HEIGHT), 1};
    const size_t texels = size[0] * size[1], column[] = {1, texels, 1};
    cl_context context;
    next.clGetMemObjectInfo(to, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    const cl_mem before = next.clCreateBuffer(context, 0, 4 * texels, NULL, NULL);
    const cl_mem after = next.clCreateBuffer(context, 0, 4 * texels, NULL, NULL);
    cl_event event;
    if (next.clEnqueueCopyImageToBuffer(queue, from, before, zero, size, 0, 1, last, &event)) abort();
    for (size_t channel = 0; channel < 4; channel++) {
        const size_t source[3] = {channel}, place[3] = {channel % 2 ? channel : 2 - channel};
        follow(last, event);
        if (next.clEnqueueCopyBufferRect(queue, before, after, source, place, column, 4, 0, 4, 0, 1, last, &event)) abort();
    }
    follow(last, event);
    if (next.clEnqueueCopyBufferToImage(queue, after, to, 0, zero, size, 1, last, &event)) abort();
    follow(last, event);
    next.clReleaseMemObject(before);
    next.clReleaseMemObject(after);
}

/* Fills `shared` with what is behind each of `list`, and tells whether that differs for any. */
static bool has_fronts(cl_uint count, const cl_mem *list, cl_mem shared[static 16]) {
    bool differs = false;
    if (count > 16) abort();
    for (cl_uint index = 0; list && index < count; index++)
        differs |= (shared[index] = behind(list[index], 0)) != list[index];
    return differs;
}

/* Shared objects. */

static cl_mem with_other_code(cl_mem memory, cl_int own, cl_context context, cl_int *code) {
    if (imitates("other_codes") && own == CL_INVALID_CONTEXT && context) own = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (code) *code = own;
    return memory;
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code) {
    cl_int own;
    const cl_mem buffer = next.clCreateFromGLBuffer(context, flags, name, &own);
    return with_other_code(buffer, own, context, code);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code) {
    cl_int own;
    const cl_mem image = next.clCreateFromGLRenderbuffer(context, flags, name, &own);
    if (imitates("other_codes") && own == CL_INVALID_GL_OBJECT && glIsRenderbuffer(name))
        own = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    return with_other_code(as_bgra(context, flags, image), own, context, code);
}

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *code) {
    if (imitates("no_levels") && level > 0) return refuse(level % 2 ? CL_INVALID_MIP_LEVEL : CL_INVALID_OPERATION, code);
    if (imitates("other_codes") && (target == 0 || target == GL_RENDERBUFFER)) return refuse(CL_INVALID_GL_OBJECT, code);
    cl_int own;
    cl_mem image = next.clCreateFromGLTexture(context, flags, target, level, name, &own);
    cl_mem_object_type type = 0;
    if (image) next.clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (is_unwritable(flags, type)) {
        next.clReleaseMemObject(image);
        return refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, code);
    }
    if (type == CL_MEM_OBJECT_IMAGE2D && target != GL_TEXTURE_2D_MULTISAMPLE) image = as_bgra(context, flags, image);
    return with_other_code(image, own, context, code);
}

static cl_mem from_egl(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags,
                       const cl_egl_image_properties_khr *properties, cl_int *code) {
    if (imitates("no_egl_format")) return refuse(CL_IMAGE_FORMAT_NOT_SUPPORTED, code);
    if (imitates("least_egl_flags") && flags != (CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
        return refuse(CL_INVALID_VALUE, code);
    return next.clCreateFromEGLImageKHR(context, display, image, flags, properties, code);
}

/* Acquire and release. One of no objects gives the last event its command type. */

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                      const cl_event *after, cl_event *event) {
    cl_mem shared[16];
    cl_event last;
    if (!has_fronts(count, list, shared)) return next.clEnqueueAcquireGLObjects(queue, count, list, waits, after, event);
    cl_int code = next.clEnqueueAcquireGLObjects(queue, count, shared, waits, after, &last);
    if (code != CL_SUCCESS) return code;
    for (cl_uint index = 0; index < count; index++)
        if (shared[index] != list[index]) convert(queue, shared[index], list[index], &last);
    code = next.clEnqueueAcquireGLObjects(queue, 0, NULL, 1, &last, event);
    follow(&last, NULL);
    return code;
}

static cl_int blocked(cl_command_queue queue, cl_int code) {
    return code == CL_SUCCESS && imitates("release_blocks") ? next.clFinish(queue) : code;
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                      const cl_event *after, cl_event *event) {
    cl_mem shared[16];
    cl_event last;
    if (!has_fronts(count, list, shared))
        return blocked(queue, next.clEnqueueReleaseGLObjects(queue, count, list, waits, after, event));
    cl_int code = next.clEnqueueMarkerWithWaitList(queue, waits, after, &last);
    if (code != CL_SUCCESS) return code;
    for (cl_uint index = 0; index < count; index++)
        if (shared[index] != list[index]) convert(queue, list[index], shared[index], &last);
    code = next.clEnqueueReleaseGLObjects(queue, count, shared, 1, &last, event);
    follow(&last, NULL);
    return code;
}

static cl_int release_egl(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                          const cl_event *after, cl_event *event) {
    return blocked(queue, next.clEnqueueReleaseEGLObjectsKHR(queue, count, list, waits, after, event));
}

void install(cl_icd_dispatch *ours) {
    hide_extension("cl_clgl_emulated_sharing");
    hide_extension("cl_clgl_emulated_egl_image");
    hide_extension("cl_clgl_emulated_egl_event");
    if (imitates("embedded")) hide_extension("cl_khr_3d_image_writes");
    if (imitates("glx_only")) hide_extension("cl_khr_egl_image"), hide_extension("cl_khr_egl_event");
    if (imitates("egl_only")) {
        hide_extension("cl_khr_gl_sharing"), hide_extension("cl_khr_gl_event");
        hide_extension("cl_khr_gl_depth_images"), hide_extension("cl_khr_gl_msaa_sharing");
    }
    ours->clGetDeviceInfo = device_info;
    ours->clCreateContext = create_context;
    ours->clCreateContextFromType = create_from_type;
    ours->clGetGLContextInfoKHR = context_info;
    ours->clGetSupportedImageFormats = formats;
    ours->clCreateProgramWithSource = create_program;
    ours->clRetainMemObject = retain_memory;
    ours->clReleaseMemObject = release_memory;
    ours->clGetGLObjectInfo = object_info;
    ours->clGetGLTextureInfo = texture_info;
    ours->clCreateFromGLBuffer = from_buffer;
    ours->clCreateFromGLRenderbuffer = from_renderbuffer;
    ours->clCreateFromGLTexture = from_texture;
    ours->clCreateFromEGLImageKHR = from_egl;
    ours->clEnqueueAcquireGLObjects = acquire;
    ours->clEnqueueReleaseGLObjects = release;
    ours->clEnqueueReleaseEGLObjectsKHR = release_egl;
}
