// cl_khr_gl_event.
#include <thread>

#include "fixture.h"

static cl_event event_of(Session& s, GLsync sync) {
    return s.keep(MADE(EXTENSION(clCreateEventFromGLsyncKHR)(s.context, cl_GLsync(sync), &code)));
}

static GLsync fence() { return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }

TEST(fences, an_event_describes_its_fence) {
    Session s;
    const GLsync sync = fence();
    glLineWidth(-1);
    const cl_event event = event_of(s, sync);
    EQUAL(glGetError(), GL_INVALID_VALUE);
    EQUAL(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
    CHECK(!info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    CHECK(info<cl_context>(clGetEventInfo, event, CL_EVENT_CONTEXT) == s.context);
    const cl_int state = state_of(event);
    CHECK(state == CL_SUBMITTED || state == CL_COMPLETE);
    OK(clWaitForEvents(1, &event));
    CHECK(glClientWaitSync(sync, 0, 0) == GL_ALREADY_SIGNALED);
    glDeleteSync(sync);
}

TEST(fences, only_a_sync_of_the_share_group_is_taken) {
    GlContext other;
    const GLsync foreign = fence();
    Session s;
    const GLsync deleted = fence();
    glDeleteSync(deleted);
    glFinish();
    std::vector<GLsync> strangers = {GLsync(), deleted};
    // NVIDIA's GL knows a sync in every share group.
    if (!glIsSync(foreign)) strangers.push_back(foreign);
    for (const GLsync sync : strangers)
        REFUSED(EXTENSION(clCreateEventFromGLsyncKHR)(s.context, cl_GLsync(sync), &code), CL_INVALID_GL_OBJECT);
    REFUSED(EXTENSION(clCreateEventFromGLsyncKHR)(nullptr, cl_GLsync(foreign), &code), CL_INVALID_CONTEXT);
}

TEST(fences, only_an_acquire_can_wait_for_one) {
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(pattern(4, 1)));
    const cl_event event = event_of(s, fence());
    char byte;
    OK(clEnqueueAcquireGLObjects(s.queue, 1, &mem, 1, &event, nullptr));
    EQUAL(clEnqueueMarkerWithWaitList(s.queue, 1, &event, nullptr), CL_INVALID_EVENT);
    EQUAL(clEnqueueReadBuffer(s.queue, mem, CL_TRUE, 0, 1, &byte, 1, &event, nullptr), CL_INVALID_EVENT);
    REFUSED(clEnqueueMapBuffer(s.queue, mem, CL_TRUE, CL_MAP_READ, 0, 1, 1, &event, nullptr, &code), CL_INVALID_EVENT);
    EQUAL(clEnqueueReleaseGLObjects(s.queue, 1, &mem, 1, &event, nullptr), CL_INVALID_EVENT);
    EQUAL(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
    s.release(mem);
}

TEST(fences, another_thread_sees_all_that_came_before_a_fence_even_if_it_is_deleted) {
    constexpr int LARGE = 1024;
    Session s;
    const GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, LARGE, LARGE);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glFinish();
    const cl_mem image = s.share_texture(texture, CL_MEM_READ_ONLY);
    for (int round = 1; round <= 6; ++round) {
        const float grey = round / 255.0f;
        glClearColor(grey, grey, grey, grey);
        glClear(GL_COLOR_BUFFER_BIT);
        const GLsync sync = fence();
        const cl_event event = event_of(s, sync);
        if (round % 2) glDeleteSync(sync);
        glFlush();
        std::thread([&] {
            OK(clEnqueueAcquireGLObjects(s.queue, 1, &image, 1, &event, nullptr));
            CHECK(read(s.queue, image) == Bytes(LARGE * LARGE * 4, round));
            s.release(image);
        }).join();
    }
}
