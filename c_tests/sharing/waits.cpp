// What GL sees after a release on its own thread, and who waits for whom.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);

namespace {

// An acquired texture that holds FIRST.
struct Frame {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture);

    Frame() { s.acquire(image); }

    // Releases without waiting, and tells whether the layer says that it returned early.
    bool returns_early() {
        const auto release = [&] { OK(clEnqueueReleaseGLObjects(s.queue, 1, &image, 0, nullptr, nullptr)); };
        return count(logged(release), "returns early") > 0;
    }
};

}  // namespace

static std::thread set_later(cl_event event) {
    return std::thread([=] {
        usleep(100000);
        OK(clSetUserEventStatus(event, CL_COMPLETE));
    });
}

// With a limit on waits that is shorter than the command.
TEST(own_events, neither_a_slow_command_nor_an_unrelated_event_shortens_the_wait) {
    Frame f;
    const cl_event unused = f.s.user_event(), elsewhere = f.s.user_event();
    const cl_command_queue other = f.s.new_queue();
    OK(clEnqueueMarkerWithWaitList(other, 1, &elsewhere, nullptr));
    int nothing = 0;
    const auto slow = [](void*) { for (int part = 0; part < 3; ++part) usleep(500000); };
    OK(clEnqueueNativeKernel(f.s.queue, slow, &nothing, sizeof nothing, 0, nullptr, nullptr, 0, nullptr, nullptr));
    f.s.keep(write(f.s.queue, f.image, SECOND));
    CHECK(!f.returns_early());
    CHECK(texels_of(f.texture) == SECOND);
    for (const cl_event event : {unused, elsewhere}) OK(clSetUserEventStatus(event, CL_COMPLETE));
    OK(clFinish(other));
}

TEST(waits, an_unrelated_event_is_not_waited_for) {
    Frame f;
    const cl_event elsewhere = f.s.user_event();
    const cl_command_queue other = f.s.new_queue();
    OK(clEnqueueMarkerWithWaitList(other, 1, &elsewhere, nullptr));
    f.s.keep(write(f.s.queue, f.image, SECOND));
    CHECK(!f.returns_early());
    CHECK(texels_of(f.texture) == SECOND);
    OK(clSetUserEventStatus(elsewhere, CL_COMPLETE));
    OK(clFinish(other));
}

TEST(waits, a_release_waits_for_the_event_that_another_thread_sets) {
    for (const bool through_another_queue : {false, true}) {
        Frame f;
        const cl_event user = f.s.user_event();
        cl_event gate = user;
        if (through_another_queue) {
            const cl_command_queue other = f.s.new_queue();
            OK(clEnqueueMarkerWithWaitList(other, 1, &user, &gate));
            OK(clFlush(other));
            f.s.keep(gate);
        }
        f.s.keep(write(f.s.queue, f.image, SECOND, gate));
        std::thread setter = set_later(user);
        CHECK(!f.returns_early());
        CHECK(texels_of(f.texture) == SECOND);
        setter.join();
    }
}

// If each frame waited for the limit, the test's own would run out.
TEST(own_events, a_thread_that_sets_its_own_events_waits_once_and_sees_every_frame) {
    Frame f;
    for (unsigned round = 0; round < 300; ++round) {
        const Bytes frame = pattern(TEXTURE_BYTES, 10 + round);
        const cl_event gate = f.s.user_event();
        f.s.keep(write(f.s.queue, f.image, frame, gate));
        EQUAL(f.returns_early(), round == 0);
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(texels_of(f.texture) == frame);
        f.s.acquire(f.image);
    }

    // One event from another thread is enough to unlearn that.
    for (const Bytes* frame : {&FIRST, &SECOND}) {
        const cl_event gate = f.s.user_event();
        f.s.keep(write(f.s.queue, f.image, *frame, gate));
        std::thread setter = set_later(gate);
        f.returns_early();
        if (frame == &FIRST) OK(clFinish(f.s.queue));
        CHECK(texels_of(f.texture) == *frame);
        setter.join();
        f.s.acquire(f.image);
    }
    f.s.release(f.image);
}

TEST(own_events, the_data_arrives_with_the_last_of_two_events) {
    Frame f;
    const cl_event gates[] = {f.s.user_event(), f.s.user_event()};
    f.s.keep(write(f.s.queue, f.image, FIRST, gates[0]));
    f.s.keep(write(f.s.queue, f.image, SECOND, gates[1]));
    CHECK(f.returns_early());
    for (const cl_event gate : gates) OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(texels_of(f.texture) == SECOND);
}

// Drivers run the callback of a release inside the call that lets it complete.
TEST(waits, a_callback_that_blocks_holds_up_no_copy) {
    static std::atomic<bool> entered, may_leave, has_left;
    Frame f;
    const GLuint buffer = buffer_of(FIRST);
    const cl_command_queue other = f.s.new_queue();
    const cl_event gate = f.s.user_event();
    f.s.gl.leave();
    cl_event released;
    OK(clEnqueueReleaseGLObjects(f.s.queue, 1, &f.image, 1, &gate, &released));
    const auto block = [](cl_event, cl_int, void*) {
        for (entered = true; !may_leave;) usleep(100);
        has_left = true;
    };
    OK(clSetEventCallback(f.s.keep(released), CL_COMPLETE, block, nullptr));
    std::thread setter = set_later(gate);
    while (!entered) usleep(100);

    // Both need the GL thread, and neither needs one of the driver's, of which it may have only one.
    const cl_mem mem = f.s.share_buffer(buffer);
    f.s.gl.make_current();
    OK(clEnqueueAcquireGLObjects(other, 1, &mem, 0, nullptr, nullptr));
    may_leave = true;
    CHECK(read(other, mem) == FIRST);
    f.s.release(mem);
    setter.join();
    while (!has_left) usleep(100);
}
