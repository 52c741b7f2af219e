// Acquire and release as chains of commands and jobs.
#include <unistd.h>

#include <atomic>

#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);

TEST(queue, a_refused_command_has_no_effect) {
    Session other;
    const cl_mem foreign = other.share_buffer(buffer_of(FIRST));
    const cl_event foreign_event = other.user_event();
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST)), mixed[] = {mem, foreign};
    const std::string log = logged([&] {
        for (const auto command : {clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects}) {
            cl_event event = nullptr;
            EQUAL(command(s.queue, 2, mixed, 0, nullptr, &event), CL_INVALID_CONTEXT);
            EQUAL(command(s.queue, 1, &mem, 1, &foreign_event, &event), CL_INVALID_CONTEXT);
            CHECK(!event);
            s.acquire(mem);
            s.release(mem);
        }
    });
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

TEST(no_gl_event, a_release_does_not_wait_for_a_running_command) {
    CHECK(lists(device_extensions(), "cl_khr_gl_sharing"));
    CHECK(!lists(device_extensions(), "cl_khr_gl_event"));
    Session s;
    const cl_mem mem = s.share_buffer(buffer_of(FIRST));
    static std::atomic<bool> returned;
    s.acquire(mem);
    const auto stall = [](void*) { while (!returned) usleep(100); };
    int unused = 0;
    cl_event released;
    OK(clEnqueueNativeKernel(s.queue, stall, &unused, sizeof unused, 0, nullptr, nullptr, 0, nullptr, nullptr));
    OK(clEnqueueReleaseGLObjects(s.queue, 1, &mem, 0, nullptr, &released));
    CHECK(is_held_back(s.keep(released)));
    returned = true;
    OK(clFinish(s.queue));
}
