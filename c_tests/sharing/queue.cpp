// Acquire and release as commands: their errors, events and order.
#include <unistd.h>

#include <atomic>

#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);

TEST(queue, bad_arguments_get_their_error_codes) {
    Session other;
    const cl_mem foreign = other.share_buffer(buffer_of(FIRST));
    const cl_event foreign_event = other.user_event(), no_event = nullptr;
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST)), no_mem = nullptr;
    const cl_mem mixed[] = {mem, s.keep(MADE(clCreateBuffer(s.context, 0, 4, nullptr, &code)))};
    const std::string log = logged([&] {
        for (const auto command : {clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects}) {
            cl_event event = nullptr;
            OK(command(s.queue, 0, nullptr, 0, nullptr, nullptr));
            EQUAL(command(s.queue, 0, &mem, 0, nullptr, &event), CL_INVALID_VALUE);
            EQUAL(command(s.queue, 1, nullptr, 0, nullptr, &event), CL_INVALID_VALUE);
            EQUAL(command(s.queue, 1, &no_mem, 0, nullptr, &event), CL_INVALID_MEM_OBJECT);
            EQUAL(command(nullptr, 1, &mem, 0, nullptr, &event), CL_INVALID_COMMAND_QUEUE);
            EQUAL(command(s.queue, 2, mixed, 0, nullptr, &event), CL_INVALID_GL_OBJECT);
            EQUAL(command(s.queue, 1, &foreign, 0, nullptr, &event), CL_INVALID_CONTEXT);
            EQUAL(command(s.queue, 1, &mem, 1, nullptr, &event), CL_INVALID_EVENT_WAIT_LIST);
            EQUAL(command(s.queue, 1, &mem, 0, &foreign_event, &event), CL_INVALID_EVENT_WAIT_LIST);
            EQUAL(command(s.queue, 1, &mem, 1, &no_event, &event), CL_INVALID_EVENT_WAIT_LIST);
            EQUAL(command(s.queue, 1, &mem, 1, &foreign_event, &event), CL_INVALID_CONTEXT);
            CHECK(!event);
            OK(command(s.queue, 0, nullptr, 0, nullptr, &event));
            OK(clWaitForEvents(1, &event));
            s.keep(event);
        }
        s.acquire(mem);
        s.release(mem);
    });
    // None of the refused calls acquired anything.
    EQUAL(count(log, "misuse"), 0);
    OK(clSetUserEventStatus(foreign_event, CL_COMPLETE));
}

TEST(queue, events_have_their_type_queue_and_times) {
    Session s;
    const cl_command_queue queue = s.new_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl_mem mems[] = {s.share_texture(texture_of(FIRST)), s.share_buffer(buffer_of(FIRST))};
    for (const bool gated : {false, true}) {
        const cl_event gate = gated ? s.user_event() : nullptr;
        cl_event events[2];
        cl_ulong time;
        OK(clEnqueueAcquireGLObjects(queue, 2, mems, gated, gated ? &gate : nullptr, &events[0]));
        OK(clEnqueueReleaseGLObjects(queue, 2, mems, 0, nullptr, &events[1]));
        if (gated) {
            EQUAL(clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_QUEUED, sizeof time, &time, nullptr),
                  CL_PROFILING_INFO_NOT_AVAILABLE);
            OK(clSetUserEventStatus(gate, CL_COMPLETE));
        }
        OK(clWaitForEvents(2, events));
        cl_command_type type = CL_COMMAND_ACQUIRE_GL_OBJECTS;
        for (const cl_event event : events) {
            OK(clRetainEvent(s.keep(event)));
            OK(clReleaseEvent(event));
            EQUAL(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), type);
            CHECK(info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) == queue);
            const auto at = [=](cl_uint name) { return info<cl_ulong>(clGetEventProfilingInfo, event, name); };
            CHECK(0 < at(CL_PROFILING_COMMAND_QUEUED));
            CHECK(at(CL_PROFILING_COMMAND_QUEUED) <= at(CL_PROFILING_COMMAND_SUBMIT));
            CHECK(at(CL_PROFILING_COMMAND_SUBMIT) <= at(CL_PROFILING_COMMAND_START));
            CHECK(at(CL_PROFILING_COMMAND_START) < at(CL_PROFILING_COMMAND_END));
            type = CL_COMMAND_RELEASE_GL_OBJECTS;
        }
    }
}

TEST(queue, a_callback_sees_its_event_after_the_application_released_it) {
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST));
    const cl_event gate = s.user_event();
    cl_event event;
    OK(clEnqueueAcquireGLObjects(s.queue, 1, &mem, 1, &gate, &event));
    static std::atomic<cl_command_type> seen;
    seen = 0;
    const auto note = [](cl_event event, cl_int, void*) {
        seen = info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
    };
    OK(clSetEventCallback(event, CL_COMPLETE, note, nullptr));
    OK(clReleaseEvent(event));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    s.release(mem);
    while (!seen) usleep(100);
    EQUAL(seen, CL_COMMAND_ACQUIRE_GL_OBJECTS);
}

TEST(queue, a_callback_can_share_acquire_and_release) {
    static struct {
        Session* s;
        GLuint buffer;
        std::atomic<cl_mem> made;
    } state;
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST));
    state.s = &s, state.buffer = buffer_of(FIRST), state.made = nullptr;
    const cl_event gate = s.user_event();
    cl_event released;
    OK(clEnqueueAcquireGLObjects(s.queue, 1, &mem, 1, &gate, nullptr));
    OK(clEnqueueReleaseGLObjects(s.queue, 1, &mem, 0, nullptr, &released));
    const auto go_on = [](cl_event, cl_int, void*) {
        const cl_mem next = MADE(clCreateFromGLBuffer(state.s->context, CL_MEM_READ_WRITE, state.buffer, &code));
        state.s->acquire(next);
        OK(clReleaseEvent(write(state.s->queue, next, SECOND)));
        OK(clEnqueueReleaseGLObjects(state.s->queue, 1, &next, 0, nullptr, nullptr));
        state.made = next;
    };
    OK(clSetEventCallback(s.keep(released), CL_COMPLETE, go_on, nullptr));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (!state.made) usleep(100);
    OK(clFinish(s.queue));
    s.keep(state.made.load());
    CHECK(bytes_of(state.buffer) == SECOND);
}

TEST(queue, an_acquire_takes_the_data_as_it_is_after_its_wait_list) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture);
    const cl_event gate = s.user_event();
    cl_event acquired;
    OK(clEnqueueAcquireGLObjects(s.queue, 1, &image, 1, &gate, &acquired));
    CHECK(is_held_back(s.keep(acquired)));
    set_texels(texture, SECOND);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(read(s.queue, image) == SECOND);
    s.release(image);
}

TEST(queue, a_release_waits_for_its_wait_list_and_for_earlier_commands) {
    Session s;
    for (const bool in_own_list : {true, false}) {
        const GLuint texture = texture_of(FIRST);
        const cl_mem image = s.share_texture(texture);
        const cl_event gate = s.user_event();
        cl_event released;
        s.acquire(image);
        s.keep(write(s.queue, image, SECOND, in_own_list ? nullptr : gate));
        OK(clEnqueueReleaseGLObjects(s.queue, 1, &image, in_own_list, in_own_list ? &gate : nullptr, &released));
        CHECK(is_held_back(s.keep(released)));
        CHECK(texels_of(texture) == FIRST);
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        OK(clWaitForEvents(1, &released));
        CHECK(texels_of(texture) == SECOND);
    }
}

TEST(queue, rounds_that_pile_up_run_in_order) {
    Session s;
    const GLuint buffer = buffer_of(Bytes(16, 0));
    // Two objects on one buffer, so that each round's result has to pass through GL.
    const cl_mem mems[] = {s.share_buffer(buffer), s.share_buffer(buffer)};
    const cl_kernel kernels[] = {s.kernel("increment", mems[0]), s.kernel("increment", mems[1])};
    const cl_event gate = s.user_event();
    const size_t size = 16;
    OK(clEnqueueBarrierWithWaitList(s.queue, 1, &gate, nullptr));
    for (int round = 0; round < 100; ++round) {
        if (round == 50) OK(clSetUserEventStatus(gate, CL_COMPLETE));
        s.acquire(mems[round % 2]);
        OK(clEnqueueNDRangeKernel(s.queue, kernels[round % 2], 1, nullptr, &size, nullptr, 0, nullptr, nullptr));
        OK(clEnqueueReleaseGLObjects(s.queue, 1, &mems[round % 2], 0, nullptr, nullptr));
    }
    OK(clFinish(s.queue));
    CHECK(bytes_of(buffer) == Bytes(16, 100));
}

// A queue without order may still keep it, as NVIDIA's do.
static bool lets_commands_overtake(Session& s, cl_command_queue queue) {
    const auto plain = [&] { return s.keep(MADE(clCreateBuffer(s.context, 0, FIRST.size(), nullptr, &code))); };
    const cl_event gate = s.user_event();
    s.keep(write(queue, plain(), FIRST, gate));
    const cl_event second = s.keep(write(queue, plain(), FIRST));
    OK(clFlush(queue));
    bool overtook = false;
    for (int pause = 0; pause < 100 && !overtook; ++pause) overtook = !is_held_back(second);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    return overtook;
}

TEST(queue, without_order_a_held_command_holds_no_other) {
    Session s;
    const auto unordered = [&] { return s.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); };
    const cl_command_queue held = unordered();
    const cl_command_queue queues[] = {held, lets_commands_overtake(s, held) ? held : unordered()};
    const cl_event gate = s.user_event();
    const GLuint textures[] = {texture_of(FIRST), texture_of(FIRST)};
    cl_event released[2];
    for (const int index : {0, 1}) {
        const cl_command_queue queue = queues[index];
        const cl_mem image = s.share_texture(textures[index]);
        cl_event acquired;
        OK(clEnqueueAcquireGLObjects(queue, 1, &image, index == 0, index == 0 ? &gate : nullptr, &acquired));
        const cl_event written = s.keep(write(queue, image, SECOND, s.keep(acquired)));
        OK(clEnqueueReleaseGLObjects(queue, 1, &image, 1, &written, &released[index]));
        s.keep(released[index]);
    }
    OK(clWaitForEvents(1, &released[1]));
    CHECK(texels_of(textures[1]) == SECOND);
    CHECK(is_held_back(released[0]));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &released[0]));
    CHECK(texels_of(textures[0]) == SECOND);
}

TEST(queue, a_failed_wait_list_fails_the_command_and_spares_gl) {
    for (const bool acquiring : {true, false}) {
        Session s;
        const GLuint texture = texture_of(FIRST);
        const cl_mem image = s.share_texture(texture);
        const cl_event gate = s.user_event();
        cl_event event;
        if (!acquiring) s.acquire(image), write_now(s.queue, image, SECOND);
        OK((acquiring ? clEnqueueAcquireGLObjects : clEnqueueReleaseGLObjects)(s.queue, 1, &image, 1, &gate, &event));
        OK(clSetUserEventStatus(gate, -1));
        CHECK(clWaitForEvents(1, &event) != CL_SUCCESS);
        s.keep(event);
        if (acquiring) {
            s.queue = s.new_queue();
            s.release(image);
        }
        CHECK(texels_of(texture) == FIRST);
    }
}

TEST(queue, the_gl_thread_needs_no_finish_on_either_side) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture);
    const cl_kernel paint = s.kernel("paint", image);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    // A user event that nothing waits for changes nothing.
    for (const bool idle_event : {false, true}) {
        const cl_event idle = idle_event ? s.user_event() : nullptr;
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        glClearColor(1, 1, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        s.acquire(image);
        const size_t upper_half[] = {SIDE, SIDE / 2};
        OK(clEnqueueNDRangeKernel(s.queue, paint, 2, nullptr, upper_half, nullptr, 0, nullptr, nullptr));
        OK(clEnqueueReleaseGLObjects(s.queue, 1, &image, 0, nullptr, nullptr));
        Bytes expected(TEXTURE_BYTES / 2, 51);
        expected.resize(TEXTURE_BYTES, 255);
        CHECK(texels_of(texture) == expected);
        if (idle) OK(clSetUserEventStatus(idle, CL_COMPLETE));
    }
}

TEST(queue, each_acquire_sees_what_a_shader_stored_through_bindings_that_stay) {
    Session s;
    if (is_gles2()) return;
    const GLuint buffer = buffer_of(Bytes(4)), texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    const char* source[] = {is_gles() ? "#version 310 es" : "#version 430", R"(
        layout(local_size_x = 1) in;
        layout(binding = 0, std430) buffer Counter { uint counter; };
        layout(binding = 0, rgba8) writeonly uniform highp image2D image;
        void main() { imageStore(image, ivec2(0), unpackUnorm4x8(counter += 0x01010101u)); })"};
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 2, source));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    const cl_mem mems[] = {s.share_buffer(buffer, CL_MEM_READ_ONLY), s.share_texture(texture, CL_MEM_READ_ONLY)};
    for (int round = 1; round <= 4; ++round) {
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        EQUAL(glGetError(), GL_NO_ERROR);
        for (const cl_mem mem : mems) {
            s.acquire(mem);
            CHECK(read(s.queue, mem) == Bytes(4, round));
            s.release(mem);
        }
    }
}

TEST(queue, a_read_only_object_goes_back_only_if_the_host_wrote_it) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture, CL_MEM_READ_ONLY);
    s.acquire(image);
    CHECK(read(s.queue, image) == FIRST);
    // A copy back would undo this.
    set_texels(texture, SECOND);
    s.release(image);
    CHECK(texels_of(texture) == SECOND);

    s.acquire(image);
    write_now(s.queue, image, FIRST);
    s.release(image);
    CHECK(texels_of(texture) == FIRST);
}

TEST(queue, a_write_only_object_keeps_what_is_not_written) {
    Session s;
    const GLuint buffer = buffer_of({1, 2, 3, 4});
    const cl_mem mem = s.share_buffer(buffer, CL_MEM_WRITE_ONLY);
    s.acquire(mem);
    write_now(s.queue, mem, {9});
    s.release(mem);
    CHECK(bytes_of(buffer) == Bytes({9, 2, 3, 4}));
}

TEST(queue, an_object_can_be_dropped_while_its_commands_wait) {
    Session s;
    const GLuint buffer = buffer_of(FIRST);
    const cl_mem mem = MADE(clCreateFromGLBuffer(s.context, CL_MEM_READ_WRITE, buffer, &code));
    const cl_event gate = s.user_event();
    OK(clEnqueueAcquireGLObjects(s.queue, 1, &mem, 1, &gate, nullptr));
    s.keep(write(s.queue, mem, SECOND));
    OK(clEnqueueReleaseGLObjects(s.queue, 1, &mem, 0, nullptr, nullptr));
    OK(clReleaseMemObject(mem));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(s.queue));
    CHECK(bytes_of(buffer) == SECOND);
}

TEST(queue, the_applications_gl_state_and_error_flag_are_untouched) {
    Session s;
    const GLuint texture = texture_of(FIRST), buffer = buffer_of(FIRST);
    texture_of(SECOND);
    buffer_of(SECOND);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    const auto state = [] {
        std::vector<GLint> values;
        for (GLenum name : {GL_TEXTURE_BINDING_2D, GL_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING,
                            GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, GL_SCISSOR_TEST, GL_CURRENT_PROGRAM})
            glGetIntegerv(name, &values.emplace_back());
        return values;
    };
    const std::vector<GLint> before = state();
    glLineWidth(-1);
    REFUSED(clCreateFromGLTexture(s.context, 0, GL_TEXTURE_3D, 0, texture, &code), CL_INVALID_GL_OBJECT);
    for (const cl_mem mem : {s.share_texture(texture), s.share_buffer(buffer)}) {
        s.acquire(mem);
        CHECK(read(s.queue, mem) == FIRST);
        s.release(mem);
    }
    EQUAL(glGetError(), GL_INVALID_VALUE);
    EQUAL(glGetError(), GL_NO_ERROR);
    CHECK(state() == before);
}

// A release behind a command that runs until the release has returned.
static void release_behind_running_command(bool in_wait_list) {
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST));
    static std::atomic<bool> returned;
    returned = false;
    s.acquire(mem);
    const auto stall = [](void*) { while (!returned) usleep(100); };
    int unused = 0;
    cl_event running, released;
    OK(clEnqueueNativeKernel(s.queue, stall, &unused, sizeof unused, 0, nullptr, nullptr, 0, nullptr, &running));
    OK(clEnqueueReleaseGLObjects(s.queue, 1, &mem, in_wait_list, in_wait_list ? &running : nullptr, &released));
    CHECK(is_held_back(s.keep(released)));
    returned = true;
    OK(clFinish(s.queue));
    s.keep(running);
}

TEST(native_kernels, a_release_does_not_wait_for_a_running_command_in_its_wait_list) {
    release_behind_running_command(true);
}

TEST(no_gl_event, a_release_does_not_wait_for_any_running_command) {
    CHECK(lists(device_extensions(), "cl_khr_gl_sharing"));
    CHECK(!lists(device_extensions(), "cl_khr_gl_event"));
    release_behind_running_command(false);
}
