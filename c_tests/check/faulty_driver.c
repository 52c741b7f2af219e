/* Goes over our layer, and makes it into a driver with sharing of its own and with the fault that
 * FAULT names. docs/check.md describes each. Those of GL need this file in LD_PRELOAD too. */
#include "driver_scaffold.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdint.h>
#include <unistd.h>

/* GL. */

static bool has_gl(void) { return glGetString(GL_VERSION) != NULL; }

static GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static GLint level_parameter(GLenum target, GLenum binding, GLuint texture, GLint level, GLenum name) {
    const GLint bound = integer(binding);
    GLint value = 0;
    glBindTexture(target, texture);
    glGetTexLevelParameteriv(target, level, name, &value);
    glBindTexture(target, (GLuint)bound);
    return value;
}

static bool is_attached(GLuint texture) {
    GLint name = 0;
    if (integer(GL_FRAMEBUFFER_BINDING))
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    return (GLuint)name == texture;
}

void glTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                     GLenum format, GLenum type, const void *data) {
    if (level > 0 && strikes("gl_level_not_updated")) return;
    if (target == GL_TEXTURE_2D && strikes("gl_update_lost")) return;
    REAL(glTexSubImage2D)(target, level, x, y, width, height, format, type, data);
}

/* Contexts. */

static bool names_gl(const cl_context_properties *properties) {
    for (; properties && *properties; properties += 2)
        if (*properties == CL_GL_CONTEXT_KHR) return true;
    return false;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *code) {
    if (names_gl(properties) && !has_gl() && strikes("gl_must_be_current"))
        return refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, code);
    const cl_context context = next.clCreateContext(properties, count, devices, notify, data, code);
    return !context && strikes("unknown_error_code") ? refuse(-9999, code) : context;
}

static cl_int context_info(const cl_context_properties *properties, cl_gl_context_info name,
                           size_t room, void *value, size_t *size) {
    if (strikes("device_query_crashes")) abort();
    const cl_int code = next.clGetGLContextInfoKHR(properties, name, room, value, size);
    if (code != CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR || !strikes("any_handle_will_do")) return code;
    if (size) *size = 0;
    return CL_SUCCESS;
}

/* Shared objects. */

/* What is known of each, by its address. Tests have too few at once for two to meet in a slot. */
static struct Object {
    bool is_mipmapped;
    int acquires;
} objects[65521];

static struct Object *object_of(cl_mem memory) { return &objects[(uintptr_t)memory % 65521]; }

static cl_mem noted(cl_mem memory, bool is_mipmapped) {
    *object_of(memory) = (struct Object){is_mipmapped, 0};
    return memory;
}

static cl_image_format format_of(cl_mem image) {
    cl_image_format format = {0, 0};
    next.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format;
}

static cl_gl_object_type kind_of(cl_mem memory, GLuint *name) {
    cl_gl_object_type kind = 0;
    next.clGetGLObjectInfo(memory, &kind, name);
    return kind;
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code) {
    if (strikes("buffers_abort")) abort();
    return noted(next.clCreateFromGLBuffer(context, flags, name, code), false);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *code) {
    return noted(next.clCreateFromGLRenderbuffer(context, flags, name, code), false);
}

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *code) {
    const bool is_2d = target == GL_TEXTURE_2D && has_gl();
    if (is_2d && may_strike("bound_texture")) {
        const GLuint bound = (GLuint)integer(GL_TEXTURE_BINDING_2D);
        if (bound != name && strikes("bound_texture")) name = bound;
    }
    /* One failure, which leaves the process unable to share 2D arrays. */
    static bool is_damaged;
    is_damaged |= target == GL_TEXTURE_3D && strikes("damage_spreads");
    if (is_damaged && (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY))
        return refuse(target == GL_TEXTURE_3D ? CL_OUT_OF_RESOURCES : CL_OUT_OF_HOST_MEMORY, code);
    if (level > 0 && strikes("level_ignored")) level = 0;
    if (target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y && flags == CL_MEM_READ_ONLY && strikes("wrong_face"))
        target = GL_TEXTURE_CUBE_MAP_POSITIVE_Y;

    const cl_mem image = next.clCreateFromGLTexture(context, flags, target, level, name, code);
    if (!image) return NULL;
    const cl_image_format format = format_of(image);
    if (format.image_channel_order == CL_R && format.image_channel_data_type == CL_FLOAT &&
        strikes("format_hangs"))
        for (;;) pause();
    cl_int error = CL_SUCCESS;
    if ((format.image_channel_order == CL_R && strikes("few_formats")) ||
        (format.image_channel_data_type == CL_UNORM_INT24 && strikes("no_depth_24")) ||
        (target == GL_TEXTURE_2D_ARRAY && strikes("no_2d_arrays")))
        error = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (target == GL_TEXTURE_BUFFER && may_strike("texture_name_as_buffer") &&
        (GLuint)level_parameter(target, GL_TEXTURE_BINDING_BUFFER, name, 0,
                                GL_TEXTURE_BUFFER_DATA_STORE_BINDING) != name &&
        strikes("texture_name_as_buffer"))
        error = CL_INVALID_GL_OBJECT;
    if (error != CL_SUCCESS) {
        next.clReleaseMemObject(image);
        return refuse(error, code);
    }
    return noted(image, is_2d && may_strike("mipmapped_is_blank") &&
                            level_parameter(target, GL_TEXTURE_BINDING_2D, name, 1, GL_TEXTURE_WIDTH));
}

static cl_int image_info(cl_mem image, cl_image_info name, size_t room, void *value, size_t *size) {
    const cl_int code = next.clGetImageInfo(image, name, room, value, size);
    cl_image_format *format = value;
    if (code == CL_SUCCESS && name == CL_IMAGE_FORMAT && format &&
        format->image_channel_data_type == CL_SNORM_INT16 && kind_of(image, NULL) &&
        strikes("wrong_format"))
        format->image_channel_data_type = CL_UNORM_INT16;
    return code;
}

/* Acquire and release. */

/* A change to the data would block behind a user event, so none is made while one is unset. */
static int unset_events;

static cl_event create_user_event(cl_context context, cl_int *code) {
    __atomic_add_fetch(&unset_events, 1, __ATOMIC_SEQ_CST);
    return next.clCreateUserEvent(context, code);
}

static cl_int set_user_event(cl_event event, cl_int status) {
    __atomic_sub_fetch(&unset_events, 1, __ATOMIC_SEQ_CST);
    return next.clSetUserEventStatus(event, status);
}

static void blank(cl_uchar4 *texels, size_t width, size_t height) {
    memset(texels, 0, width * height * sizeof *texels);
}

static void blank_last_row(cl_uchar4 *texels, size_t width, size_t height) {
    blank(texels + width * (height - 1), width, 1);
}

static void swap_two_tiles(cl_uchar4 *texels, size_t width, size_t height) {
    for (cl_uchar4 *row = texels; row < texels + width * height; row += width) {
        cl_uchar4 tile[32];
        memcpy(tile, row, sizeof tile);
        memcpy(row, row + 1024, sizeof tile);
        memcpy(row + 1024, tile, sizeof tile);
    }
}

/* Spoils the 2D images of four bytes a texel, after an acquire or before a release. */
static void spoil(cl_command_queue queue, cl_uint count, const cl_mem *list, bool is_release) {
    for (cl_uint index = 0; queue && list && index < count; index++) {
        const cl_mem image = list[index];
        const cl_gl_object_type kind = kind_of(image, NULL);
        if ((kind != CL_GL_OBJECT_TEXTURE2D && kind != CL_GL_OBJECT_RENDERBUFFER) ||
            format_of(image).image_channel_data_type != CL_UNORM_INT8 ||
            image_value(image, CL_IMAGE_ELEMENT_SIZE) != 4 ||
            __atomic_load_n(&unset_events, __ATOMIC_SEQ_CST) > 0)
            continue;
        if (strikes("swapped_channels")) edit_texels(queue, image, swap_red_and_blue);
        if (image_value(image, CL_IMAGE_WIDTH) >= 1024 + 32 && strikes("wrong_tiling"))
            edit_texels(queue, image, swap_two_tiles);
        if (!is_release && object_of(image)->is_mipmapped && strikes("mipmapped_is_blank"))
            edit_texels(queue, image, blank);
        if (is_release && kind == CL_GL_OBJECT_RENDERBUFFER && strikes("cache_not_flushed"))
            edit_texels(queue, image, blank_last_row);
    }
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                      const cl_event *after, cl_event *event) {
    static int threads_inside;
    if (may_strike("threads_collide") && !has_gl() && strikes("threads_collide")) {
        if (__atomic_add_fetch(&threads_inside, 1, __ATOMIC_SEQ_CST) > 1) abort();
        usleep(20000);
        __atomic_sub_fetch(&threads_inside, 1, __ATOMIC_SEQ_CST);
    }
    if (waits > 0 && after && strikes("wait_list_ignored")) waits = 0, after = NULL;
    GLuint name = 0;
    if (count > 0 && list && object_of(list[0])->acquires++ > 0) {
        const bool is_drawn_to = may_strike("drawing_not_flushed") && has_gl() &&
                                 kind_of(list[0], &name) == CL_GL_OBJECT_TEXTURE2D && is_attached(name);
        if (strikes("first_frame_stays") || (is_drawn_to && strikes("drawing_not_flushed")))
            return next.clEnqueueAcquireGLObjects(queue, 0, NULL, waits, after, event);
    }
    const cl_int code = next.clEnqueueAcquireGLObjects(queue, count, list, waits, after, event);
    if (code == CL_SUCCESS) spoil(queue, count, list, false);
    return code;
}

/* A release that only this thread's next finish or release carries out. */
static __thread cl_command_queue late_queue;
static __thread cl_mem late_object;

static void catch_up(void) {
    if (!late_object) return;
    next.clEnqueueReleaseGLObjects(late_queue, 1, &late_object, 0, NULL, NULL);
    next.clReleaseMemObject(late_object);
    next.clReleaseCommandQueue(late_queue);
    late_object = NULL;
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                      const cl_event *after, cl_event *event) {
    catch_up();
    if (count == 1 && list && !waits && !event && strikes("release_needs_a_finish")) {
        next.clRetainCommandQueue(late_queue = queue);
        return next.clRetainMemObject(late_object = list[0]);
    }
    spoil(queue, count, list, true);
    return next.clEnqueueReleaseGLObjects(queue, count, list, waits, after, event);
}

static cl_int finish(cl_command_queue queue) {
    catch_up();
    return next.clFinish(queue);
}

static cl_event from_sync(cl_context context, cl_GLsync sync, cl_int *code) {
    cl_int own = CL_SUCCESS;
    const cl_event event = next.clCreateEventFromGLsyncKHR(context, sync, &own);
    if (code) *code = own != CL_SUCCESS && strikes("fence_error_lost") ? CL_SUCCESS : own;
    return event;
}

/* EGL images and fences. */

static void turn_over(cl_uchar4 *texels, size_t width, size_t height) {
    for (size_t index = 0; index < height / 2 * width; index++) {
        cl_uchar4 *other = &texels[(height - 1 - index / width) * width + index % width], kept = *other;
        *other = texels[index], texels[index] = kept;
    }
}

static cl_mem from_egl(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags,
                       const cl_egl_image_properties_khr *properties, cl_int *code) {
    if (!image && strikes("egl_null_image_aborts")) abort();
    if (properties && *properties && strikes("egl_properties_ignored")) properties = NULL;
    return noted(next.clCreateFromEGLImageKHR(context, display, image, flags, properties, code), false);
}

static cl_int acquire_egl(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                          const cl_event *after, cl_event *event) {
    if (waits > 0 && after && strikes("egl_wait_list_ignored")) waits = 0, after = NULL;
    if (count > 0 && list && object_of(list[0])->acquires++ > 0 && strikes("egl_first_frame_stays"))
        count = 0, list = NULL;
    const cl_int code = next.clEnqueueAcquireEGLObjectsKHR(queue, count, list, waits, after, event);
    if (code == CL_SUCCESS && count > 0 && strikes("egl_upside_down")) edit_texels(queue, list[0], turn_over);
    return code == CL_INVALID_EGL_OBJECT_KHR && strikes("egl_gives_gl_code") ? CL_INVALID_GL_OBJECT : code;
}

static cl_int release_egl(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint waits,
                          const cl_event *after, cl_event *event) {
    if (strikes("egl_writes_lost")) count = 0, list = NULL;
    return next.clEnqueueReleaseEGLObjectsKHR(queue, count, list, waits, after, event);
}

static cl_event from_egl_sync(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display, cl_int *code) {
    const cl_event event = next.clCreateEventFromEGLSyncKHR(context, sync, display, code);
    return !event && context && strikes("egl_any_fence_will_do") ? next.clCreateUserEvent(context, code) : event;
}

static cl_int event_info(cl_event event, cl_event_info name, size_t room, void *value, size_t *size) {
    const cl_int code = next.clGetEventInfo(event, name, room, value, size);
    cl_command_type *type = code == CL_SUCCESS && name == CL_EVENT_COMMAND_TYPE ? value : NULL;
    if (type && *type == CL_COMMAND_RELEASE_EGL_OBJECTS_KHR && strikes("egl_release_has_gl_type"))
        *type = CL_COMMAND_RELEASE_GL_OBJECTS;
    if (type && *type == CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR && strikes("egl_fence_is_user_event"))
        *type = CL_COMMAND_USER;
    return code;
}

/* OpenCL, whether the object is shared or not. */

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *to, cl_uint waits, const cl_event *after, cl_event *event) {
    if (strikes("cl_reads_nothing")) return next.clEnqueueMarkerWithWaitList(queue, waits, after, event);
    if (size > 1 << 20 && strikes("cl_large_buffer_cut")) size = 1 << 20;
    return next.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, waits, after, event);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row, size_t slice, void *to, cl_uint waits,
                         const cl_event *after, cl_event *event) {
    size_t size[] = {region[0], region[1], region[2]};
    if (strikes("cl_reads_nothing")) return next.clEnqueueMarkerWithWaitList(queue, waits, after, event);
    if (size[1] > 1 && size[2] == 1 && strikes("cl_reads_half")) size[1] /= 2;
    return next.clEnqueueReadImage(queue, image, blocking, origin, size, row, slice, to, waits, after, event);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row, size_t slice, const void *from,
                          cl_uint waits, const cl_event *after, cl_event *event) {
    static const size_t zero[3];
    if (memcmp(origin, zero, sizeof zero) && strikes("cl_origin_misused")) origin = zero;
    return next.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, from, waits, after, event);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice, cl_uint waits,
                       const cl_event *after, cl_event *event, cl_int *code) {
    void *start = next.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice, waits, after, event, code);
    if (start && kind_of(image, NULL) && strikes("map_has_no_pitch")) *row = 0;
    return start;
}

static void *address(cl_platform_id platform, const char *name) {
    if (strcmp(name, "clCreateEventFromGLsyncKHR") == 0 && strikes("function_missing")) return NULL;
    return function_address(platform, name);
}

void install(cl_icd_dispatch *ours) {
    hide_extension("cl_clgl_emulated_sharing");
    hide_extension("cl_clgl_emulated_egl_image");
    hide_extension("cl_clgl_emulated_egl_event");
    ours->clCreateFromEGLImageKHR = from_egl;
    ours->clEnqueueAcquireEGLObjectsKHR = acquire_egl;
    ours->clEnqueueReleaseEGLObjectsKHR = release_egl;
    ours->clCreateEventFromEGLSyncKHR = from_egl_sync;
    ours->clGetEventInfo = event_info;
    ours->clEnqueueMapImage = map_image;
    ours->clGetGLContextInfoKHR = context_info;
    ours->clCreateEventFromGLsyncKHR = from_sync;
    ours->clCreateContext = create_context;
    ours->clCreateFromGLBuffer = from_buffer;
    ours->clCreateFromGLRenderbuffer = from_renderbuffer;
    ours->clCreateFromGLTexture = from_texture;
    ours->clGetImageInfo = image_info;
    ours->clCreateUserEvent = create_user_event;
    ours->clSetUserEventStatus = set_user_event;
    ours->clEnqueueAcquireGLObjects = acquire;
    ours->clEnqueueReleaseGLObjects = release;
    ours->clFinish = finish;
    ours->clEnqueueReadBuffer = read_buffer;
    ours->clEnqueueReadImage = read_image;
    ours->clEnqueueWriteImage = write_image;
    ours->clGetExtensionFunctionAddressForPlatform = address;
}
