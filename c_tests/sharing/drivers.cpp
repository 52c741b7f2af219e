// Devices that the layer leaves alone, and devices with depth images. See fake_driver.c.
#include <cstring>

#include "fake_driver.h"
#include "fixture.h"

TEST(off, nothing_is_added) {
    for (const auto part : {"cl_clgl_", "cl_khr_gl_sharing", "cl_khr_egl_"}) EQUAL(count(device_extensions(), part), 0);
    CHECK(lists(device_extensions(), "cl_khr_byte_addressable_store"));
}

TEST(off, both_kinds_of_loader_find_their_entry_point) {
    const char* layer = getenv("OPENCL_LAYERS");
    CHECK(exports(layer, "clInitLayer") && exports(layer, "clInitLayerWithProperties"));
}

TEST(native, a_device_with_real_sharing_is_left_alone) {
    const std::string log = logged([] {
        CHECK(lists(device_extensions(), "cl_khr_gl_msaa_sharing"));
        EQUAL(count(device_extensions(), "cl_clgl_emulated_sharing"), 0);
        Session s;
        size_t size;
        REFUSED(clCreateFromGLBuffer(s.context, CL_MEM_READ_ONLY, buffer_of({1}), &code), FAKE_NATIVE_CODE);
        EQUAL(clEnqueueAcquireGLObjects(s.queue, 0, nullptr, 0, nullptr, nullptr), FAKE_NATIVE_CODE);
        EQUAL(EXTENSION(clGetGLContextInfoKHR)(s.gl.properties().data(), CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, nullptr,
                                               &size),
              FAKE_NATIVE_CODE);
    });
    EQUAL(count(log, "clgl-sharing"), 0);
}

TEST(depth, kernels_read_and_write_depth_and_leave_the_stencil) {
    CHECK(lists(device_extensions(), "cl_khr_gl_depth_images"));
    Session s;
    // The fake's depth images are red ones to its compiler.
    const std::string type = getenv("FAKE_DRIVER") ? "image2d_t" : "image2d_depth_t";
    const cl_program program = s.build("kernel void halve(read_only " + type + " from, write_only " + type + R"( to) {
        const sampler_t nearest = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at, read_imagef(from, nearest, at) / 2);
    })");
    const cl_uint half = 0x3F000000, quarter = 0x3E800000;
    const struct {
        GLenum internal, format, type;
        cl_image_format cl;
        size_t bytes;
        // One texel of each: the source, and the target before and after.
        cl_uint from[2], before[2], after[2];
    } formats[] = {
        {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, {CL_DEPTH, CL_UNORM_INT16}, 2,
         {0x8642}, {0}, {0x4321}},
        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, {CL_DEPTH, CL_FLOAT}, 4, {half}, {0}, {quarter}},
        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, {CL_DEPTH_STENCIL, CL_UNORM_INT24}, 4,
         {0xECA86411}, {0x00000077}, {0x76543277}},
        {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, {CL_DEPTH_STENCIL, CL_FLOAT}, 8,
         {half, 0x11}, {0, 0x77}, {quarter, 0x77}},
    };
    for (const auto& f : formats) {
        const auto texels = [&](const cl_uint* texel) {
            Bytes bytes(3 * f.bytes);
            for (size_t at = 0; at < bytes.size(); at += f.bytes) memcpy(&bytes[at], texel, f.bytes);
            return bytes;
        };
        const auto share = [&](const cl_uint* texel, cl_mem_flags flags) {
            const GLuint texture = new_texture(GL_TEXTURE_2D);
            glTexImage2D(GL_TEXTURE_2D, 0, f.internal, 3, 1, 0, f.format, f.type, texels(texel).data());
            return s.share_texture(texture, flags);
        };
        const cl_mem images[] = {share(f.from, CL_MEM_READ_ONLY), share(f.before, CL_MEM_WRITE_ONLY)};
        CHECK(has_format(s.context, f.cl));
        const auto format = info<cl_image_format>(clGetImageInfo, images[0], CL_IMAGE_FORMAT);
        EQUAL(format.image_channel_order, f.cl.image_channel_order);
        EQUAL(format.image_channel_data_type, f.cl.image_channel_data_type);
        EQUAL(info<size_t>(clGetImageInfo, images[0], CL_IMAGE_ELEMENT_SIZE), f.bytes);

        const cl_kernel halve = s.kernel(program, "halve");
        OK(clSetKernelArg(halve, 0, sizeof images[0], &images[0]));
        const size_t origin[3] = {}, size[] = {3, 1, 1};
        Bytes found(3 * f.bytes);
        OK(clSetKernelArg(halve, 1, sizeof images[1], &images[1]));
        OK(clEnqueueAcquireGLObjects(s.queue, 2, images, 0, nullptr, nullptr));
        OK(clEnqueueNDRangeKernel(s.queue, halve, 2, nullptr, size, nullptr, 0, nullptr, nullptr));
        EQUAL(clEnqueueReadImage(s.queue, images[0], CL_TRUE, origin, size, 0, 0, found.data(), 0, nullptr, nullptr),
              f.format == GL_DEPTH_STENCIL ? CL_INVALID_OPERATION : CL_SUCCESS);
        OK(clEnqueueReleaseGLObjects(s.queue, 2, images, 0, nullptr, nullptr));
        GLuint framebuffer, target;
        OK(clGetGLObjectInfo(images[1], nullptr, &target));
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        const GLenum attachment = f.format == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target, 0);
        glReadPixels(0, 0, 3, 1, f.format, f.type, found.data());
        CHECK(found == texels(f.after));
    }

    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 3, 1);
    REFUSED(clCreateFromGLRenderbuffer(s.context, CL_MEM_READ_ONLY, renderbuffer, &code),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}
