// A GL or an OpenCL that fills nothing, or half, of what it is asked to: the last frame must not stand in.
#include <EGL/egl.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "fixture.h"

static const Bytes FIRST = pattern(TEXTURE_BYTES, 1);

// The layer calls the GL that the program calls, so these stand between it and the driver.
static int halves_read = 2;
#define DRIVERS(name) decltype (&name)(eglGetProcAddress(#name))

static GLint base_level_of(GLuint texture) {
    GLint bound = 0, base = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base);
    glBindTexture(GL_TEXTURE_2D, bound);
    return base;
}

// Like NVIDIA's driver, this one reads nothing from a level below the base, and reports no error.
static std::atomic<GLuint> has_a_base;
static thread_local bool is_below_the_base;

void glFramebufferTexture2D(GLenum target, GLenum attachment, GLenum kind, GLuint texture, GLint level) {
    is_below_the_base = texture && texture == has_a_base && level < base_level_of(texture);
    DRIVERS(glFramebufferTexture2D)(target, attachment, kind, texture, level);
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void* out) {
    if (is_below_the_base) return;
    DRIVERS(glReadPixels)(x, y, width, height * halves_read / 2, format, type, out);
}

void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void* out) {
    DRIVERS(glGetBufferSubData)(target, offset, size * halves_read / 2, out);
}

void glGetTexImage(GLenum target, GLint level, GLenum format, GLenum type, void* out) {
    if (halves_read == 2) return DRIVERS(glGetTexImage)(target, level, format, type, out);
    Bytes whole(TEXTURE_BYTES);
    DRIVERS(glGetTexImage)(target, level, format, type, whole.data());
    std::copy_n(whole.begin(), TEXTURE_BYTES * halves_read / 2, (unsigned char*)out);
}

// The layer reads in a way of its own from a GL whose version names NVIDIA.
const GLubyte* glGetString(GLenum name) {
    const GLubyte* real = DRIVERS(glGetString)(name);
    if (!real || name != GL_VERSION || !getenv("FAKE_NVIDIA")) return real;
    static thread_local char version[128];
    snprintf(version, sizeof version, "%.100s NVIDIA", (const char*)real);
    return (const GLubyte*)version;
}

static Bytes first_then_blank(int halves) {
    Bytes bytes(FIRST.begin(), FIRST.begin() + TEXTURE_BYTES * halves / 2);
    bytes.resize(TEXTURE_BYTES, 0xCD);
    return bytes;
}

TEST(faulty_gl, what_gl_does_not_read_is_blank) {
    Session s;
    std::vector<cl_mem> mems = {s.share_texture(texture_of(FIRST), CL_MEM_READ_ONLY)};
    if (!is_gles()) mems.push_back(s.share_buffer(buffer_of(FIRST), CL_MEM_READ_ONLY));
    // The layer copies in one way on the GL thread, and in another elsewhere.
    for (const bool gl_current : {true, false}) {
        if (!gl_current) s.gl.leave();
        for (const cl_mem mem : mems) {
            for (const int halves : {2, 1, 2, 0, 2}) {
                halves_read = halves;
                s.acquire(mem);
                CHECK(read(s.queue, mem) == first_then_blank(halves));
                s.release(mem);
            }
        }
    }
}

TEST(below_the_base, gles_shares_that_level_and_keeps_the_base) {
    Session s;
    const GLuint texture = has_a_base = texture_of(FIRST);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    const cl_mem mem = s.share_texture(texture, CL_MEM_READ_ONLY);
    s.acquire(mem);
    CHECK(read(s.queue, mem) == FIRST);
    s.release(mem);
    EQUAL(base_level_of(texture), 1);
}

TEST(faulty_opencl, what_opencl_does_not_read_is_blank) {
    Session s;
    const GLuint buffer = buffer_of(FIRST);
    const cl_mem mem = s.share_buffer(buffer);
    for (const bool gl_current : {true, false}) {
        // In the order of FAKE_DRIVER=short_reads.
        for (const int halves : {0, 2, 1, 2}) {
            if (!gl_current) s.gl.leave();
            s.acquire(mem);
            write_now(s.queue, mem, FIRST);
            s.release(mem);
            s.gl.make_current();
            CHECK(bytes_of(buffer) == first_then_blank(halves));
        }
    }
}
