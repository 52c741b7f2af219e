// EGL's images and fences, in an OpenCL context that knows nothing of GL.
#include "fixture.h"

#include <CL/cl_egl.h>
#include <EGL/egl.h>

#include <cstdio>
#include <cstring>

#include "fake_driver.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);

namespace {

struct Plain {
    GlContext gl;
    const EGLDisplay display = eglGetCurrentDisplay();
    const cl_device_id chosen = device();
    const cl_context context = MADE(clCreateContext(nullptr, 1, &chosen, nullptr, nullptr, &code));
    const cl_command_queue queue = MADE(clCreateCommandQueue(context, chosen, 0, &code));

    ~Plain() {
        OK(clReleaseCommandQueue(queue));
        OK(clReleaseContext(context));
    }

    EGLImage image_of(EGLenum target, GLuint name, EGLAttrib level = 0) const {
        const EGLAttrib list[] = {EGL_IMAGE_PRESERVED, EGL_TRUE, level ? EGL_GL_TEXTURE_LEVEL : EGL_NONE, level, EGL_NONE};
        const EGLImage image = eglCreateImage(display, eglGetCurrentContext(), target, EGLClientBuffer(size_t(name)), list);
        CHECK(image);
        glFinish();
        return image;
    }

    cl_mem open(EGLImage image, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return clCreateFromEGLImageKHR(context, display, image, flags, nullptr, &code);
    }

    // Opens an image, lets go of it, expects `before` in it, and writes `after`.
    void exchange(EGLImage image, const Bytes& before, const Bytes& after) const {
        const cl_mem mem = MADE(open(image));
        CHECK(eglDestroyImage(display, image));
        OK(clEnqueueAcquireEGLObjectsKHR(queue, 1, &mem, 0, nullptr, nullptr));
        CHECK(read(queue, mem) == before);
        write_now(queue, mem, after);
        OK(clEnqueueReleaseEGLObjectsKHR(queue, 1, &mem, 0, nullptr, nullptr));
        OK(clFinish(queue));
        OK(clReleaseMemObject(mem));
    }
};

}  // namespace

// First, since the line comes once in a process.
TEST(egl, a_texture_goes_both_ways_and_the_layer_says_that_it_emulates) {
    for (auto name : {"cl_khr_egl_image", "cl_khr_egl_event", "cl_clgl_emulated_egl_image", "cl_clgl_emulated_egl_event"})
        CHECK(lists(device_extensions(), name));
    Plain p;
    const GLuint texture = texture_of(FIRST);
    const std::string log = logged([&] { p.exchange(p.image_of(EGL_GL_TEXTURE_2D, texture), FIRST, SECOND); });
    CHECK(texels_of(texture) == SECOND);
    EQUAL(count(log, "emulating cl_khr_egl_image on "), 1);
}

TEST(egl_formats, a_level_of_a_face_is_the_only_part_that_changes) {
    Plain p;
    const GLuint cube = new_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 5, GL_RGBA8, 2 * SIDE, 2 * SIDE);
    for (int face = 0; face < 6; ++face)
        glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 1, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        pattern(TEXTURE_BYTES, 10 + face).data());
    p.exchange(p.image_of(EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, 1), pattern(TEXTURE_BYTES, 13), SECOND);
    for (int face = 0; face < 6; ++face) {
        const auto attach = [=] {
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, cube, 1);
        };
        CHECK(read_attached(SIDE, SIDE, attach) == (face == 3 ? SECOND : pattern(TEXTURE_BYTES, 10 + face)));
    }
}

TEST(egl_formats, an_image_has_its_own_format) {
    const struct {
        GLenum internal, format, type;
        cl_image_format cl;
        size_t bytes;
    } formats[] = {
        {GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}, 1},
        {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, {CL_RGBA, CL_HALF_FLOAT}, 8},
        {GL_R32F, GL_RED, GL_FLOAT, {CL_R, CL_FLOAT}, 4},
        {GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}, 16},
        {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, {CL_RGBA, CL_UNORM_INT16}, 8},
        {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, {CL_RGBA, CL_SIGNED_INT8}, 4},
        {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, {CL_R, CL_UNSIGNED_INT16}, 2},
        {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, {CL_RGBA, CL_UNSIGNED_INT32}, 16},
    };
    Plain p;
    for (const auto& f : formats) {
        printf("  %#x\n", f.internal);
        // Bytes that make ordinary floats.
        Bytes texels[] = {pattern(SIDE * SIDE * f.bytes, 1), pattern(SIDE * SIDE * f.bytes, 2)};
        for (Bytes& bytes : texels)
            for (unsigned char& byte : bytes) byte = 0x20 | (byte & 0x1F);
        const GLuint texture = new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, f.internal, SIDE, SIDE, 0, f.format, f.type, texels[0].data());
        const EGLImage image = p.image_of(EGL_GL_TEXTURE_2D, texture);
        const cl_mem witness = MADE(p.open(image, CL_MEM_READ_ONLY));
        const auto format = info<cl_image_format>(clGetImageInfo, witness, CL_IMAGE_FORMAT);
        CHECK(!memcmp(&format, &f.cl, sizeof format));
        p.exchange(image, texels[0], texels[1]);
        OK(clEnqueueAcquireEGLObjectsKHR(p.queue, 1, &witness, 0, nullptr, nullptr));
        CHECK(read(p.queue, witness) == texels[1]);
        OK(clReleaseMemObject(witness));
    }
}

TEST(egl, an_acquire_can_wait_for_a_fence_that_is_destroyed) {
    Plain p;
    const GLuint texture = texture_of(FIRST);
    const EGLImage image = p.image_of(EGL_GL_TEXTURE_2D, texture);
    const cl_mem mem = MADE(p.open(image, CL_MEM_READ_ONLY));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, SECOND.data());
    const EGLSync sync = eglCreateSync(p.display, EGL_SYNC_FENCE, nullptr);
    const cl_event fence = MADE(EXTENSION(clCreateEventFromEGLSyncKHR)(p.context, sync, p.display, &code));
    CHECK(eglDestroySync(p.display, sync));
    EQUAL(info<cl_command_type>(clGetEventInfo, fence, CL_EVENT_COMMAND_TYPE), CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR);
    EQUAL(clEnqueueMarkerWithWaitList(p.queue, 1, &fence, nullptr), CL_INVALID_EVENT);
    OK(clEnqueueAcquireEGLObjectsKHR(p.queue, 1, &mem, 1, &fence, nullptr));
    CHECK(read(p.queue, mem) == SECOND);
    OK(clReleaseEvent(fence));
    OK(clReleaseMemObject(mem));
    CHECK(eglDestroyImage(p.display, image));
}

TEST(egl, bad_arguments_and_the_hosts_flags_are_refused) {
    Plain p;
    const EGLImage image = p.image_of(EGL_GL_TEXTURE_2D, texture_of(FIRST));
    const cl_egl_image_properties_khr unknown[] = {1, 1, 0};
    REFUSED(p.open(nullptr), CL_INVALID_EGL_OBJECT_KHR);
    REFUSED(p.open(image, CL_MEM_USE_HOST_PTR), CL_INVALID_VALUE);
    REFUSED(clCreateFromEGLImageKHR(p.context, nullptr, image, CL_MEM_READ_ONLY, nullptr, &code), CL_INVALID_VALUE);
    REFUSED(clCreateFromEGLImageKHR(p.context, p.display, image, CL_MEM_READ_ONLY, unknown, &code), CL_INVALID_VALUE);
    REFUSED(EXTENSION(clCreateEventFromEGLSyncKHR)(p.context, nullptr, p.display, &code), CL_INVALID_EGL_OBJECT_KHR);

    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    const cl_mem hidden = MADE(p.open(image, flags)), plain = MADE(clCreateBuffer(p.context, 0, 4, nullptr, &code));
    EQUAL(info<cl_mem_flags>(clGetMemObjectInfo, hidden, CL_MEM_FLAGS), flags);
    EQUAL(clEnqueueAcquireEGLObjectsKHR(p.queue, 1, &plain, 0, nullptr, nullptr), CL_INVALID_EGL_OBJECT_KHR);
    EQUAL(clEnqueueAcquireGLObjects(p.queue, 1, &hidden, 0, nullptr, nullptr), CL_INVALID_CONTEXT);
    const size_t origin[3] = {}, texel[] = {1, 1, 1};
    cl_uint out;
    EQUAL(clEnqueueReadImage(p.queue, hidden, CL_TRUE, origin, texel, 0, 0, &out, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    for (const cl_mem mem : {hidden, plain}) OK(clReleaseMemObject(mem));
    CHECK(eglDestroyImage(p.display, image));
    REFUSED(p.open(image), CL_INVALID_EGL_OBJECT_KHR);
}

TEST(native_egl, the_drivers_own_images_stay_even_under_force) {
    CHECK(lists(device_extensions(), "cl_khr_egl_image") && lists(device_extensions(), "cl_clgl_emulated_egl_event"));
    EQUAL(count(device_extensions(), "cl_clgl_emulated_egl_image"), 0);
    Plain p;
    REFUSED(p.open(nullptr), FAKE_NATIVE_CODE);
    EQUAL(clEnqueueAcquireEGLObjectsKHR(p.queue, 0, nullptr, 0, nullptr, nullptr), FAKE_NATIVE_CODE);
}
