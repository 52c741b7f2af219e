// What real applications do, and the CTS does not.
#include <algorithm>

#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);

static void check_both_ways(Session& s, cl_mem mem, const Bytes& before, const std::function<Bytes()>& in_gl) {
    const Bytes after = pattern(before.size(), 9);
    s.acquire(mem);
    CHECK(read(s.queue, mem) == before);
    write_now(s.queue, mem, after);
    s.release(mem);
    CHECK(in_gl() == after);
}

static cl_mem share_as_texture(Session& s, GLuint buffer) {
    const GLuint texture = new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    return s.keep(MADE(clCreateFromGLTexture(s.context, CL_MEM_READ_WRITE, GL_TEXTURE_BUFFER, 0, texture, &code)));
}

static GLuint immutable_texture(int levels, int side) {
    const GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, side, side);
    return texture;
}

static GLuint view_of(GLuint texture, int level, int levels) {
    GLuint view;
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, texture, GL_RGBA8, level, levels, 0, 1);
    EQUAL(glGetError(), GL_NO_ERROR);
    return view;
}

TEST(applications, immutable_and_persistently_mapped_buffers_go_both_ways) {
    Session s;
    constexpr GLbitfield PERSISTENT = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    for (const GLbitfield flags : {0u, 0u + GL_MAP_WRITE_BIT, PERSISTENT | GL_MAP_WRITE_BIT, PERSISTENT | GL_MAP_READ_BIT}) {
        for (const bool as_texture : {false, true}) {
            const GLuint witness = buffer_of(FIRST);
            GLuint buffer;
            glGenBuffers(1, &buffer);
            glBindBuffer(GL_COPY_READ_BUFFER, buffer);
            glBufferStorage(GL_COPY_READ_BUFFER, TEXTURE_BYTES, FIRST.data(), flags);
            const unsigned char* mapped = nullptr;
            if (flags & PERSISTENT) mapped = (unsigned char*)glMapBufferRange(GL_COPY_READ_BUFFER, 0, TEXTURE_BYTES, flags);
            EQUAL(glGetError(), GL_NO_ERROR);
            check_both_ways(s, as_texture ? share_as_texture(s, buffer) : s.share_buffer(buffer), FIRST, [&] {
                if (flags & GL_MAP_READ_BIT) return Bytes(mapped, mapped + TEXTURE_BYTES);
                glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, TEXTURE_BYTES);
                return bytes_of(witness);
            });
        }
    }
}

TEST(applications, a_buffer_with_an_ordinary_mapping_is_refused) {
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST));
    CHECK(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT));
    const auto acquire = [&] { EQUAL(clEnqueueAcquireGLObjects(s.queue, 1, &mem, 0, nullptr, nullptr), CL_INVALID_GL_OBJECT); };
    EQUAL(count(logged(acquire), "is mapped, and not persistently"), 1);
}

TEST(applications, a_view_has_its_own_levels) {
    Session s;
    const GLuint texture = immutable_texture(5, 2 * SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, FIRST.data());
    // It keeps the default filter, which needs all of its levels.
    const GLuint view = view_of(texture, 1, 2);
    glBindTexture(GL_TEXTURE_2D, view);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
    check_both_ways(s, s.share_texture(view), FIRST, [=] {
        return read_attached(SIDE, SIDE, [=] { glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1); });
    });
    REFUSED(clCreateFromGLTexture(s.context, 0, GL_TEXTURE_2D, 2, view, &code), CL_INVALID_MIP_LEVEL);
}

// `share` makes memory object 0 or 1 of a store that holds FIRST.
static void check_aliases(Session& s, const std::function<cl_mem(int)>& share, const std::function<Bytes()>& in_gl) {
    // The second is made while the first is acquired.
    cl_mem mems[2] = {share(0)};
    s.acquire(mems[0]);
    mems[1] = share(1);
    s.acquire(mems[1]);
    write_now(s.queue, mems[1], SECOND);
    s.release(mems[1]);
    s.release(mems[0]);
    CHECK(in_gl() == SECOND);

    // Each changes one half. The layer copies in one way on the GL thread, and in another elsewhere.
    Bytes expected = SECOND;
    for (const bool gl_current : {true, false}) {
        const Bytes before = expected;
        expected = pattern(TEXTURE_BYTES, 3 + gl_current);
        if (!gl_current) s.gl.leave();
        OK(clEnqueueAcquireGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
        for (const int half : {0, 1}) {
            Bytes bytes = before;
            std::copy_n(&expected[half * TEXTURE_BYTES / 2], TEXTURE_BYTES / 2, &bytes[half * TEXTURE_BYTES / 2]);
            write_now(s.queue, mems[half], bytes);
        }
        OK(clEnqueueReleaseGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
        OK(clFinish(s.queue));
        s.gl.make_current();
        CHECK(in_gl() == expected);
    }

    // Both change the same bytes. The later one puts a first texel back as it was.
    Bytes later = FIRST;
    std::copy_n(expected.begin(), 4, later.begin());
    const std::string log = logged([&] {
        OK(clEnqueueAcquireGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
        write_now(s.queue, mems[0], SECOND);
        write_now(s.queue, mems[1], later);
        OK(clEnqueueReleaseGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
    });
    CHECK(in_gl() == later);
    EQUAL(count(log, "was written in the same place through two memory objects"), 1);
}

TEST(applications, no_release_undoes_what_another_object_on_the_same_store_wrote) {
    Session s;
    for (const bool as_texture : {false, true}) {
        const GLuint buffer = buffer_of(FIRST);
        const auto share = [&](int which) { return which && as_texture ? share_as_texture(s, buffer) : s.share_buffer(buffer); };
        const std::string log = logged([&] { check_aliases(s, share, [=] { return bytes_of(buffer); }); });
        EQUAL(count(log, "it sees those writes only after a release"), 1);
    }
    const GLuint texture = texture_of(FIRST);
    check_aliases(s, [&](int) { return s.share_texture(texture); }, [=] { return texels_of(texture); });

    const GLuint viewed = immutable_texture(1, SIDE), names[] = {viewed, view_of(viewed, 0, 1)};
    set_texels(viewed, FIRST);
    check_aliases(s, [&](int which) { return s.share_texture(names[which]); }, [=] { return texels_of(viewed); });

    // The host can write an object that kernels cannot.
    const cl_mem idle = s.share_texture(viewed), read_only = s.share_texture(names[1], CL_MEM_READ_ONLY);
    s.acquire(idle), s.acquire(read_only);
    write_now(s.queue, read_only, SECOND);
    s.release(read_only), s.release(idle);
    CHECK(texels_of(viewed) == SECOND);
}

TEST(applications, textures_that_only_look_like_views_keep_their_own_data) {
    Session s;
    const GLuint textures[] = {immutable_texture(1, SIDE), immutable_texture(1, SIDE)};
    const cl_mem mems[] = {s.share_texture(textures[0]), s.share_texture(textures[1])};
    const std::string log = logged([&] {
        OK(clEnqueueAcquireGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
        write_now(s.queue, mems[0], FIRST);
        write_now(s.queue, mems[1], SECOND);
        OK(clEnqueueReleaseGLObjects(s.queue, 2, mems, 0, nullptr, nullptr));
    });
    CHECK(texels_of(textures[0]) == FIRST && texels_of(textures[1]) == SECOND);
    EQUAL(count(log, "misuse"), 0);
}

TEST(applications, gl_comes_after_a_release_that_has_a_wait_list_and_an_event) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture);
    const cl_mem ballast = s.keep(MADE(clCreateBuffer(s.context, 0, 16 << 20, nullptr, &code)));
    for (unsigned round = 0; round < 20; ++round) {
        const Bytes frame = pattern(TEXTURE_BYTES, 10 + round);
        cl_event released;
        s.acquire(image);
        OK(clEnqueueFillBuffer(s.queue, ballast, &round, sizeof round, 0, 16 << 20, 0, nullptr, nullptr));
        const cl_event written = s.keep(write(s.queue, image, frame));
        OK(clEnqueueReleaseGLObjects(s.queue, 1, &image, 1, &written, &released));
        EQUAL(state_of(s.keep(released)), CL_COMPLETE);
        CHECK(texels_of(texture) == frame);
    }
}

TEST(applications, an_image_with_properties_counts_as_its_shared_buffer) {
    Session s;
    const GLuint buffer = buffer_of(FIRST);
    const cl_mem mem = s.share_buffer(buffer, CL_MEM_READ_ONLY);
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc description = {};
    description.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    description.image_width = TEXTURE_BYTES / 4;
    description.buffer = mem;
    const cl_mem image = s.keep(MADE(clCreateImageWithProperties(s.context, nullptr, 0, &format, &description, nullptr, &code)));
    CHECK(info<cl_mem>(clGetMemObjectInfo, image, CL_MEM_ASSOCIATED_MEMOBJECT) == mem);
    // A read-only buffer goes back only if the layer sees the write.
    s.acquire(mem);
    write_now(s.queue, image, SECOND);
    s.release(mem);
    CHECK(bytes_of(buffer) == SECOND);
}

TEST(applications, a_buffer_texture_hides_the_layers_buffer) {
    Session s;
    const cl_mem image = share_as_texture(s, buffer_of(FIRST));
    CHECK(!info<cl_mem>(clGetMemObjectInfo, image, CL_MEM_ASSOCIATED_MEMOBJECT));
    CHECK(!info<void*>(clGetMemObjectInfo, image, CL_MEM_HOST_PTR));
    CHECK(!info<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER));
}

TEST(applications, a_fence_can_be_deleted_while_its_event_waits) {
    Session s;
    const GLuint texture = immutable_texture(1, 2048);
    read_attached(1, 1, [&] {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        for (int round = 0; round < 5; ++round) {
            glClear(GL_COLOR_BUFFER_BIT);
            const GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
            const cl_event event = s.keep(MADE(EXTENSION(clCreateEventFromGLsyncKHR)(s.context, cl_GLsync(sync), &code)));
            glDeleteSync(sync);
            OK(clWaitForEvents(1, &event));
        }
    });
}

TEST(refusals, each_has_one_line_with_its_cause) {
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST)), no_mem = nullptr;
    const cl_mem plain = s.keep(MADE(clCreateBuffer(s.context, 0, 4, nullptr, &code))), image = s.share_texture(texture_of(FIRST));
    // The fake driver has no red images.
    const GLuint red = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8, SIDE, SIDE);
    char byte;
    const std::pair<const char*, std::function<bool()>> cases[] = {
        {"the device lacks the OpenCL format of GL texture", [&] { return !clCreateFromGLTexture(s.context, 0, GL_TEXTURE_2D, 0, red, &code); }},
        {"no valid context", [&] { return !clCreateFromGLBuffer(nullptr, 0, 1, &code); }},
        {"no valid queue", [&] { return clEnqueueAcquireGLObjects(nullptr, 1, &mem, 0, nullptr, nullptr); }},
        {"does not match its count", [&] { return clEnqueueAcquireGLObjects(s.queue, 0, &mem, 0, nullptr, nullptr); }},
        {"the wait list does not match", [&] { return clEnqueueReleaseGLObjects(s.queue, 1, &mem, 1, nullptr, nullptr); }},
        {"no valid memory object", [&] { return clEnqueueAcquireGLObjects(s.queue, 1, &no_mem, 0, nullptr, nullptr); }},
        {"not created from a GL object", [&] { return clGetGLObjectInfo(plain, nullptr, nullptr); }},
        {"is no texture", [&] { return clGetGLTextureInfo(mem, CL_GL_MIPMAP_LEVEL, 1, &byte, nullptr); }},
        {"takes 4 bytes, not 1", [&] { return clGetGLTextureInfo(image, CL_GL_MIPMAP_LEVEL, 1, &byte, nullptr); }},
        {"is no query", [&] { return clGetGLTextureInfo(image, CL_MEM_SIZE, 1, &byte, nullptr); }},
    };
    for (const auto& refusal : cases) {
        const std::string log = logged([&] { CHECK(refusal.second()); });
        EQUAL(count(log, "clgl-sharing: "), 1);
        EQUAL(count(log, refusal.first), 1);
    }
}

static cl_int find(cl_device_type type, cl_device_id* found) { return clGetDeviceIDs(platform(), type, 1, found, nullptr); }

TEST(no_gpu, the_option_is_suggested_once) {
    cl_device_id found;
    const std::string log = logged([&] {
        EQUAL(find(CL_DEVICE_TYPE_ACCELERATOR, &found), CL_DEVICE_NOT_FOUND);
        for (int round = 0; round < 2; ++round) EQUAL(find(CL_DEVICE_TYPE_GPU, &found), CL_DEVICE_NOT_FOUND);
    });
    EQUAL(count(log, "CLGL_SHARING_AS_GPU=1"), 1);
}

TEST(as_gpu, the_device_is_a_gpu_and_nothing_else) {
    cl_device_id found;
    EQUAL(count(logged([&] { OK(find(CL_DEVICE_TYPE_GPU, &found)); }), " as a GPU"), 1);
    CHECK(found == device());
    EQUAL(info<cl_device_type>(clGetDeviceInfo, found, CL_DEVICE_TYPE) & ~CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_GPU);
    OK(find(CL_DEVICE_TYPE_DEFAULT, &found));
    EQUAL(find(CL_DEVICE_TYPE_CPU, &found), CL_DEVICE_NOT_FOUND);
    EQUAL(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, 0, &found, nullptr), CL_INVALID_VALUE);
    // Not every loader has a default platform.
    cl_uint devices;
    const cl_int of_all = clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 0, nullptr, &devices);
    EQUAL(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_GPU, 1, &found, nullptr), of_all);

    GlContext gl;
    const Properties properties = gl.properties();
    const cl_context context = MADE(clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_GPU, nullptr, nullptr, &code));
    OK(clReleaseMemObject(MADE(clCreateFromGLBuffer(context, CL_MEM_READ_ONLY, buffer_of(FIRST), &code))));
    OK(clReleaseContext(context));
    OK(clReleaseContext(MADE(clCreateContextFromType(nullptr, CL_DEVICE_TYPE_GPU, nullptr, nullptr, &code))));
    REFUSED(clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_CPU, nullptr, nullptr, &code), CL_DEVICE_NOT_FOUND);
}
