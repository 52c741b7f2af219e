/* A read returns nothing that GL did not write, so a faulty GL gets no pass from any of them. */
#include "fixture.hpp"

enum { SIDE = 16, TEXELS = SIDE * SIDE };

struct Path {
    GLenum target;
    Format format;
    /* The type in which it is read, if that is not its own. */
    GLenum as;
};

static Made make(Path path) {
    if (path.target == GL_RENDERBUFFER) return make_renderbuffer(SIDE, SIDE, path.format);
#ifdef DESKTOP
    if (path.target == GL_TEXTURE_BUFFER) {
        Made made = {};
        GLuint buffer;
        made.data = CreateGLTextureBuffer(TEXELS, path.target, TEXTURE_FORMAT(path.format),
                                          &made.name, &buffer, &made.error, true, generator);
        return made;
    }
#endif
    return make_texture(path.target, SIDE, SIDE, path.format);
}

static unsigned char *read_back(Path path, Made made) {
    Format format = path.format;
    if (path.as) format.type = path.as;
    if (path.target == GL_RENDERBUFFER) return read_renderbuffer(made, format, SIDE, SIDE);
#ifdef DESKTOP
    if (path.target == GL_TEXTURE_BUFFER)
        return (unsigned char *)ReadGLTexture(path.target, made.name, integer(GL_TEXTURE_BUFFER),
                                              TEXELS, TEXTURE_FORMAT(format), TEXELS, 1);
#endif
    return read_texture(path.target, made.name, format, SIDE, SIDE);
}

static bool is_all(const unsigned char *bytes, size_t count, int value) {
    while (count && bytes[count - 1] == value) count--;
    return count == 0;
}

/* Whether it is one value throughout, as the pattern is after a conversion. */
static bool is_one_value(const unsigned char *bytes, size_t count, size_t value_size) {
    return !memcmp(bytes, bytes + value_size, count - value_size);
}

/* Each faulty read comes after a good one, whose memory it may get. */
static void check_faults(Path path) {
    const size_t size = TEXELS * 4 * GetGLTypeSize(path.as ? path.as : path.format.type);
    Made made = make(path);
    unsigned char *right = read_back(path, made);
    ASSERT_TRUE(right);
    EXPECT_TRUE(path.as || memcmp(right, made.data, size) == 0);
    for (ReadFault fault : {READS_NOTHING, READS_HALF, READS_WRONG_ROWS}) {
        SCOPED_TRACE(testing::Message() << GetGLTargetName(path.target) << ", fault " << fault);
        free(read_back(path, made));
        read_fault = fault;
        unsigned char *read = read_back(path, made);
        read_fault = READS_WORK;
        const size_t written = fault == READS_HALF ? size / 2 : 0;
        ASSERT_TRUE(read);
        EXPECT_NE(bytes_at(read, size), bytes_at(right, size));
        if (fault != READS_WRONG_ROWS) {
            EXPECT_TRUE(path.as ? is_one_value(read + written, size - written, GetGLTypeSize(path.as))
                                : is_all(read + written, size - written, 0xCD));
        }
        free(read);
    }
    free(right);
#ifdef DESKTOP
    const GLuint buffer = integer(GL_TEXTURE_BUFFER);
    glDeleteBuffers(1, &buffer);
#endif
    destroy(made);
}

TEST_F(Reads, a_faulty_read_gives_nothing_of_the_last_picture) {
    check_faults(Path{GL_TEXTURE_2D, rgba8, 0});
    check_faults(Path{GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, rgba8, 0});
    check_faults(Path{GL_RENDERBUFFER, rgba8, 0});
    /* GLES converts these on the host. */
    check_faults(Path{GL_TEXTURE_2D, rgba8, GL_SHORT});
    check_faults(Path{GL_RENDERBUFFER, rgba8, GL_SHORT});
#ifdef DESKTOP
    check_faults(Path{GL_TEXTURE_BUFFER, rgba8, 0});
#else
    check_faults(Path{GL_TEXTURE_2D, {GL_RGBA, GL_RGBA, GL_FLOAT, kFloat}, 0});
#endif
}

TEST_F(Reads, a_renderbuffer_that_is_read_back_wrongly_is_an_error) {
    const Format formats[] = {
        rgba8,
        {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, kUChar},
#ifdef DESKTOP
        {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, kUInt},
        {GL_RGBA4, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, kUInt},
        {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, kUShort},
#endif
    };
    for (const Format &format : formats) {
        SCOPED_TRACE(GetGLFormatName(format.internal));
        Made made = make_renderbuffer(SIDE, SIDE, format);
        EXPECT_EQ(made.error, 0);
        destroy(made);
        for (ReadFault fault : {READS_WRONG_ROWS, READS_HALF, READS_NOTHING}) {
            read_fault = fault;
            EXPECT_TRUE(refused(make_renderbuffer(SIDE, SIDE, format), -1));
            EXPECT_TRUE(logged("does not hold the data"));
        }
        read_fault = READS_WORK;
        broken_copies = true;
        EXPECT_TRUE(refused(make_renderbuffer(SIDE, SIDE, format), -1));
        EXPECT_TRUE(logged("does not hold the data"));
        broken_copies = false;
    }
}

#ifndef DESKTOP
TEST_F(Reads, a_read_that_draws_gives_nothing_of_an_earlier_texture) {
    const Format signed_bytes = {0x8F97 /* GL_RGBA8_SNORM */, GL_RGBA, GL_BYTE, kChar},
                 floats = {GL_RGBA, GL_RGBA, GL_FLOAT, kFloat};
    const Path path = {GL_TEXTURE_2D, is_modern() ? signed_bytes : floats, 0};
    Made made = make(path);
    broken_copies = true;
    unsigned char *read = read_back(path, made);
    broken_copies = false;
    /* A GL that can attach the texture draws nothing. */
    ASSERT_TRUE(read);
    EXPECT_TRUE(is_one_value(read, TEXELS * 4, 4) ||
                (!is_modern() && !memcmp(read, made.data, TEXELS)));
    free(read);
    destroy(made);
}
#endif
