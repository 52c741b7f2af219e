/* Data that the originals lose. */
#include "fixture.hpp"

#include <cmath>

/* A texture, a cube face and, if it is `renderable`, a renderbuffer give back exactly what was
 * drawn. */
static void comes_back(Format format, bool renderable) {
    SCOPED_TRACE(GetGLFormatName(format.internal));
    for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X - 1; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
         face++) {
        const GLenum target = face < GL_TEXTURE_CUBE_MAP_POSITIVE_X ? GL_TEXTURE_2D : face;
        reseed();
        Made made = make_texture(target, 13, 13, format);
        EXPECT_TRUE(is_first_data(read_texture(target, made.name, format, 13, 13), format.element,
                                  13 * 13 * 4));
        destroy(made);
    }
    if (!renderable) return;
    reseed();
    Made made = make_renderbuffer(13, 7, format);
    EXPECT_TRUE(is_first_data(read_renderbuffer(made, format, 13, 7), format.element, 13 * 7 * 4));
    EXPECT_TRUE(is_first_data(made.data, format.element, 13 * 7 * 4));
    made.data = nullptr;
    destroy(made);
}

#if defined(DESKTOP) || defined(GLES3)
TEST_F(Data, integer_objects_hold_their_data) {
    comes_back(Format{GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, kChar}, true);
    comes_back(Format{GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, kShort}, true);
    comes_back(Format{GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, kInt}, true);
    comes_back(Format{GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, kUChar}, true);
    comes_back(Format{GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, kUShort}, true);
    comes_back(Format{GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, kUInt}, true);
}

TEST_F(Data, narrow_and_srgb_renderbuffers_return_the_data_as_generated) {
    const Format narrow = {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, kUChar};
    Made made = make_renderbuffer(5, 3, narrow);
    EXPECT_TRUE(is_first_data(made.data, kUChar, 5 * 3 * 3));
    made.data = nullptr;
    destroy(made);
    comes_back(Format{GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, kUChar}, true);
}

TEST_F(Data, float_data_goes_into_a_byte_renderbuffer_and_back) {
    const Format mixed = {GL_RGBA8, GL_RGBA, GL_FLOAT, kFloat};
    Made made = make_renderbuffer(4, 4, mixed);
    auto *bytes = read_renderbuffer(made, rgba8, 4, 4);
    ASSERT_TRUE(bytes);
    for (int i = 0; i < 64; i++) EXPECT_EQ((int)(((float *)made.data)[i] * 255 + 0.5f), bytes[i]);
    free(bytes);
    destroy(made);
}

TEST_F(Data, float_renderbuffers_are_exact) {
    comes_back(rgba32f, true);
    comes_back(Format{GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, kHalf}, true);
}
#endif

#ifdef DESKTOP
TEST_F(Data, every_texel_of_a_packed_array_is_reordered_and_can_be_read) {
    const Format packed = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, kUChar};
    Made made = {};
    made.data = CreateGLTexture2DArray(5, 4, 3, GL_TEXTURE_2D_ARRAY, TEXTURE_FORMAT(packed),
                                       &made.name, &made.error, true, generator);
    unsigned char *bytes = read_texture(GL_TEXTURE_2D_ARRAY, made.name, rgba8, 1, 1);
    unsigned char *words = read_texture(GL_TEXTURE_2D_ARRAY, made.name, packed, 1, 1);
    ASSERT_TRUE(bytes && words);
    EXPECT_EQ(bytes_at(bytes, 4), (Bytes{words[3], words[2], words[1], words[0]}));
    /* GL took each word's bytes for A, R, G, B, which is what the reordering undoes. */
    EXPECT_EQ(bytes_at(bytes, 5 * 4 * 3 * 4), bytes_at(made.data, 5 * 4 * 3 * 4));
    free(bytes);
    free(words);
    destroy(made);
}

TEST_F(Data, multisample_failures_leave_nothing_and_success_sets_the_code) {
    const GLenum target = GL_TEXTURE_2D_MULTISAMPLE;
    Made made = {nullptr, 7, 0, 7};
    made.data = CreateGLTexture2DMultisample(4, 4, 1000, target, TEXTURE_FORMAT(rgba8), &made.name,
                                             &made.error, true, nullptr, true);
    EXPECT_TRUE(refused(made, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT));
    EXPECT_TRUE(logged("1000 samples are asked for"));
    glDepthFunc(GL_NEVER);
    made.data = CreateGLTexture2DMultisample(4, 4, 4, target, TEXTURE_FORMAT(rgba8), &made.name,
                                             &made.error, false, nullptr, true);
    EXPECT_EQ(made.error, 0);
    EXPECT_NE(made.name, 0);
    EXPECT_FALSE(made.data);
    EXPECT_EQ(integer(GL_DEPTH_FUNC), GL_NEVER);
    EXPECT_FALSE(glIsEnabled(GL_SAMPLE_MASK));
    EXPECT_EQ(integer(GL_CURRENT_PROGRAM), 0);
    EXPECT_FALSE(read_texture(target, made.name, rgba8, 4, 4));
    EXPECT_TRUE(logged("only a shader can read"));
    destroy(made);
}
#else
TEST_F(Data, unsized_float_and_half_textures_are_read) {
    comes_back(Format{GL_RGBA, GL_RGBA, GL_FLOAT, kFloat}, false);
    comes_back(Format{GL_RGBA, GL_RGBA, GL_HALF_FLOAT_OES, kHalf}, false);
}

TEST_F(Data, floats_of_any_size_and_sign_are_read) {
    const Format format = {GL_RGBA, GL_RGBA, GL_FLOAT, kFloat};
    const float values[] = {0,        1,           -2.5f,   3.4028234e38f, -1.17549435e-38f,
                            16777215, 0.99999994f, INFINITY};
    Made made = make_texture(GL_TEXTURE_2D, 2, 1, format);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA, GL_FLOAT, values);
    void *read = read_texture(GL_TEXTURE_2D, made.name, format, 2, 1);
    ASSERT_TRUE(read);
    EXPECT_EQ(bytes_at(read, sizeof values), bytes_at(values, sizeof values));
    free(read);
    destroy(made);
}

TEST_F(Data, a_3d_texture_is_not_read) {
    Made made = {};
    made.data = CreateGLTexture3D(4, 4, 4, GL_TEXTURE_3D_OES, TEXTURE_FORMAT(rgba8), &made.name,
                                  &made.error, generator, true);
    ASSERT_TRUE(made.data);
    EXPECT_FALSE(read_texture(GL_TEXTURE_3D_OES, made.name, rgba8, 4, 4));
    EXPECT_TRUE(logged("no depth argument"));
    destroy(made);
}

TEST_F(Data, an_unsized_renderbuffer_is_rgba8) {
    Made made = {};
    EXPECT_EQ(CreateGLRenderbufferRaw(4, 4, GL_COLOR_ATTACHMENT0, GL_RGBA, GL_UNSIGNED_BYTE,
                                      &made.framebuffer, &made.name),
              0);
    GLint format = 0;
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &format);
    EXPECT_EQ(format, GL_RGBA8_OES);
    destroy(made);
}
#endif

#ifndef WITHOUT_SANITIZER
extern "C" size_t __sanitizer_get_current_allocated_bytes(void);

TEST_F(Data, ten_thousand_rounds_leave_no_object_and_no_memory) {
    size_t settled = 0;
    /* GLES 2 has no blit, so there each renderbuffer costs a shader program. */
    const int shader_rounds = 200;
    for (int round = 0; round < 10100; round++) {
        Made texture = make_texture(GL_TEXTURE_2D, 8, 8, rgba8);
        ASSERT_TRUE(texture.data);
        free(read_texture(GL_TEXTURE_2D, texture.name, rgba8, 8, 8));
        destroy(texture);
        if (is_modern() || round < shader_rounds) {
            Made renderbuffer = make_renderbuffer(8, 8, rgba8);
            ASSERT_TRUE(renderbuffer.data);
            free(read_renderbuffer(renderbuffer, rgba8, 8, 8));
            destroy(renderbuffer);
        }
        glFinish();
        if (round == 99) settled = __sanitizer_get_current_allocated_bytes();
    }
    const size_t now = __sanitizer_get_current_allocated_bytes();
    /* Less than the smallest allocation for each round. Mesa's tables of names grow by a bit for
     * each. */
    EXPECT_LT(now, settled + 10000 * 8);
}
#endif
