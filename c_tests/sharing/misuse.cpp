// What real drivers punish at random gets one line, and programs that never release get their data.
#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1), SECOND = pattern(TEXTURE_BYTES, 2);
static const size_t WHOLE[] = {SIDE, SIDE};

// `body` has to log this one misuse, once, and no other.
static void expect(const std::string& line, const std::function<void()>& body) {
    const std::string log = logged(body);
    EQUAL(count(log, "clgl-sharing: misuse: "), 1);
    EQUAL(count(log, line), 1);
}

static void launch(Session& s, cl_kernel kernel) {
    OK(clEnqueueNDRangeKernel(s.queue, kernel, 2, nullptr, WHOLE, nullptr, 0, nullptr, nullptr));
}

TEST(misuse, use_without_an_acquire) {
    Session s;
    const cl_mem image = s.share_texture(texture_of(FIRST));
    const cl_kernel paint = s.kernel("paint", image);
    expect("GL texture 1 (GL_TEXTURE_2D, level 0, GL_RGBA8) is used by clEnqueueNDRangeKernel without being acquired",
           [&] {
               s.acquire(image);
               launch(s, paint);
               s.release(image);
               launch(s, paint);
               launch(s, paint);
           });
    expect("is used by clEnqueueReadImage without", [&] { read(s.queue, s.share_texture(texture_of(FIRST))); });

    const cl_buffer_region region = {0, 4};
    const cl_mem whole = s.share_buffer(buffer_of(FIRST));
    const cl_mem part = s.keep(MADE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code)));
    expect("GL buffer 1 is used by clEnqueueReadBuffer without", [&] { read(s.queue, part); });
}

TEST(misuse, a_replaced_argument_is_forgotten) {
    Session s;
    const cl_kernel paint = s.kernel("paint", s.share_texture(texture_of(FIRST)));
    const cl_mem image = s.share_texture(texture_of(FIRST));
    OK(clSetKernelArg(paint, 0, sizeof image, &image));
    EQUAL(count(logged([&] { s.acquire(image), launch(s, paint), s.release(image); }), "misuse"), 0);
}

TEST(misuse, a_second_acquire_keeps_what_was_written) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture);
    expect("is acquired twice", [&] {
        s.acquire(image);
        write_now(s.queue, image, SECOND);
        s.acquire(image);
        s.release(image);
    });
    CHECK(texels_of(texture) == SECOND);
}

TEST(misuse, a_release_without_an_acquire_spares_gl) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    expect("is released without being acquired", [&] { s.release(s.share_texture(texture)); });
    CHECK(texels_of(texture) == FIRST);
}

TEST(misuse, a_deleted_object_is_not_brought_back) {
    Session s;
    const GLuint texture = texture_of(FIRST), buffer = buffer_of(FIRST);
    const cl_mem image = s.share_texture(texture), mem = s.share_buffer(buffer);
    glDeleteTextures(1, &texture);
    expect("was deleted in GL", [&] { s.acquire(image), s.release(image); });
    s.acquire(mem);
    glDeleteBuffers(1, &buffer);
    expect("GL buffer 1 was deleted in GL", [&] { s.release(mem); });
    CHECK(!glIsTexture(texture) && !glIsBuffer(buffer));
}

TEST(misuse, a_resized_object_is_not_copied) {
    Session s;
    const GLuint buffer = buffer_of(FIRST);
    const cl_mem image = s.share_texture(texture_of(FIRST)), mem = s.share_buffer(buffer);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 64, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    expect("was resized in GL from 8 x 8 x 1 to 64 x 32 x 1", [&] { s.acquire(image), s.release(image); });
    s.acquire(mem);
    glBufferData(GL_ARRAY_BUFFER, 3, "abc", GL_DYNAMIC_DRAW);
    expect("was resized in GL", [&] { s.release(mem); });
    CHECK(bytes_of(buffer) == Bytes({'a', 'b', 'c'}));
}

TEST(misuse, a_flush_stands_in_for_the_release_of_an_object_with_flags_0) {
    Session s;
    for (const auto flush : {clFlush, clFinish}) {
        const GLuint texture = texture_of(FIRST);
        const cl_mem image = s.share_texture(texture, 0);
        const cl_kernel paint = s.kernel("paint", image);
        expect("is flushed without a release", [&] {
            s.acquire(image);
            launch(s, paint);
            OK(flush(s.queue));
        });
        CHECK(texels_of(texture) == Bytes(TEXTURE_BYTES, 51));
    }
}

TEST(misuse, a_flush_copies_nothing_for_a_program_that_releases) {
    Session s;
    for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, 0}) {
        const GLuint texture = texture_of(FIRST);
        const cl_mem image = s.share_texture(texture, flags);
        if (flags == 0) s.acquire(image), s.release(image);
        s.acquire(image);
        write_now(s.queue, image, SECOND);
        OK(clFlush(s.queue));
        OK(clFinish(s.queue));
        CHECK(texels_of(texture) == FIRST);
        s.release(image);
    }
}

TEST(misuse, a_flush_of_another_queue_does_not_cost_the_release_its_copy) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture, 0);
    s.acquire(image);
    write_now(s.queue, image, SECOND);
    OK(clFlush(s.new_queue()));
    // As if the flush had come too early to see the data.
    set_texels(texture, FIRST);
    s.release(image);
    CHECK(texels_of(texture) == SECOND);
}

TEST(misuse, a_flush_does_not_wait_for_a_user_event) {
    Session s;
    const GLuint texture = texture_of(FIRST);
    const cl_mem image = s.share_texture(texture, 0);
    const cl_event gate = s.user_event();
    s.acquire(image);
    const cl_event written = s.keep(write(s.queue, image, SECOND, gate));
    OK(clFlush(s.queue));
    CHECK(is_held_back(written));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    s.release(image);
    CHECK(texels_of(texture) == SECOND);
}
