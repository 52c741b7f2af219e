/* Bad input gets a message and an error value, and leaves nothing behind. */
#include "fixture.hpp"

#ifdef DESKTOP
constexpr int REFUSAL = -1;
#define REFUSAL_LINE "ERROR: CreateGLTexture2D("
#else
constexpr int REFUSAL = 0;
#define REFUSAL_LINE "Warning: Skipping GL_TEXTURE_2D : "
#endif

TEST_F(Arguments, negative_and_wrapping_sizes_are_errors) {
    const size_t sides[] = {(size_t)-1, SIZE_MAX / 4 * 3 + 5, (size_t)INT32_MAX + 1};
    for (int i = 0; i < 3; i++) {
        EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, sides[i], 4, rgba8), -1));
        EXPECT_TRUE(logged("has a side outside 0 to 2147483647"));
        EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 4, sides[i], rgba8), -1));
    }
    Made made = {nullptr, 7, 0, 7};
    made.data = CreateGLTexture3D(1 << 30, 1 << 30, 1 << 30, 0x806F, TEXTURE_FORMAT(rgba8),
                                  &made.name, &made.error, generator, true);
    EXPECT_TRUE(refused(made, -1));
    EXPECT_TRUE(logged("more than memory can address"));
    EXPECT_TRUE(refused(make_renderbuffer(-4, 4, rgba8), 1701));
    EXPECT_TRUE(logged("-4 x 4"));
    EXPECT_FALSE(CreateRandomData(kInt, SIZE_MAX / 4 + 2, generator));
    EXPECT_TRUE(logged("more than memory can address"));
    EXPECT_FALSE(CreateRandomData(kChar, (size_t)-1, generator));
    if (sizeof(size_t) > 4) {
        EXPECT_FALSE(CreateRandomData(kChar, SIZE_MAX / 4, generator));
        EXPECT_TRUE(logged("cannot allocate"));
    } else {
        /* Sides that a driver may well accept, whose product wraps to 0. */
        EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 16384, 16384, rgba32f), -1));
        EXPECT_TRUE(logged("more than memory can address"));
    }
    EXPECT_TRUE(generator_is_untouched());
}

TEST_F(Arguments, a_size_above_the_limit_gets_the_drivers_verdict_before_any_data) {
    const size_t side = (size_t)integer(GL_MAX_TEXTURE_SIZE) + 1;
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, side, side, rgba8), REFUSAL));
    EXPECT_TRUE(logged("is above GL_MAX_TEXTURE_SIZE, which is"));
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 1, side, rgba8), REFUSAL));
    EXPECT_TRUE(logged(REFUSAL_LINE));
    EXPECT_TRUE(refused(make_renderbuffer(1 << 20, 1, rgba8), 1701));
    EXPECT_TRUE(logged("GL_MAX_RENDERBUFFER_SIZE"));
    EXPECT_TRUE(generator_is_untouched());
}

TEST_F(Arguments, unusable_element_types_are_errors) {
    const ExplicitType types[] = {kBool, kLong, kDouble, kNumExplicitTypes, (ExplicitType)-3};
    for (int i = 0; i < 5; i++) {
        const Format format = {rgba8.internal, GL_RGBA, GL_UNSIGNED_BYTE, types[i]};
        EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 4, 4, format), -1));
        EXPECT_TRUE(logged("ExplicitType"));
        EXPECT_TRUE(refused(make_renderbuffer(4, 4, format), -1));
        EXPECT_TRUE(logged("ExplicitType"));
        EXPECT_FALSE(CreateRandomData(types[i], 4, generator));
        EXPECT_TRUE(logged("ExplicitType"));
    }
    const Format narrow = {GL_RGBA32F, GL_RGBA, GL_FLOAT, kUChar};
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 64, 64, narrow), -1));
    EXPECT_TRUE(logged("narrower than GL_FLOAT"));
    EXPECT_TRUE(refused(make_renderbuffer(64, 64, narrow), -1));
    EXPECT_TRUE(logged("narrower than GL_FLOAT"));
    EXPECT_TRUE(generator_is_untouched());
}

TEST_F(Arguments, null_pointers_are_errors) {
    Made made = {nullptr, 7, 0, 7};
    EXPECT_FALSE(CreateGLTexture2D(4, 4, GL_TEXTURE_2D, TEXTURE_FORMAT(rgba8), nullptr, &made.error,
                                   true, generator));
    EXPECT_EQ(made.error, -1);
    EXPECT_TRUE(logged("NULL"));
    EXPECT_FALSE(CreateGLTexture2D(4, 4, GL_TEXTURE_2D, TEXTURE_FORMAT(rgba8), &made.name, nullptr,
                                   true, generator));
    EXPECT_EQ(made.name, 0);
    EXPECT_TRUE(logged("NULL"));
    made.data = CreateGLTexture2D(4, 4, GL_TEXTURE_2D, TEXTURE_FORMAT(rgba8), &made.name,
                                  &made.error, true, nullptr);
    EXPECT_TRUE(refused(made, -1));
    EXPECT_TRUE(logged("MTdata is NULL"));
    EXPECT_EQ(
        CreateGLRenderbufferRaw(4, 4, GL_COLOR_ATTACHMENT0, RAW_FORMAT(rgba8), nullptr, &made.name),
        -1);
    EXPECT_TRUE(logged("NULL"));
    EXPECT_FALSE(CreateRandomData(kInt, 4, nullptr));
    EXPECT_TRUE(logged("MTdata is NULL"));
    DumpGLBuffer(GL_FLOAT, 1, 1, nullptr);
    EXPECT_TRUE(logged("buffer is NULL"));
}

TEST_F(Arguments, a_refused_call_leaves_nothing) {
    const Format unknown = {0x1234, GL_RGBA, GL_UNSIGNED_BYTE, kUChar};
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 4, 4, unknown), REFUSAL));
    EXPECT_TRUE(logged(REFUSAL_LINE));
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 4, 5, rgba8), REFUSAL));
    EXPECT_TRUE(logged("GL_INVALID_VALUE"));
    EXPECT_TRUE(refused(make_texture(GL_BLEND, 4, 4, rgba8), -1));
    EXPECT_TRUE(logged("GL_BLEND is not a texture target"));
    EXPECT_TRUE(refused(make_texture(0x8C2A /* GL_TEXTURE_BUFFER */, 4, 4, rgba8), -1));
    EXPECT_TRUE(logged("cannot make a buffer texture"));
    Made made = {nullptr, 7, 0, 7};
    made.data = CreateGLTexture3D(4, 4, 4, 0x806F, TEXTURE_FORMAT(unknown), &made.name, &made.error,
                                  generator, true);
    EXPECT_TRUE(refused(made, REFUSAL));
    EXPECT_TRUE(logged("glTexImage3D returned"));
    EXPECT_TRUE(refused(make_renderbuffer(4, 4, unknown), 1701));
    EXPECT_TRUE(logged("glRenderbufferStorage returned GL_INVALID_ENUM"));
    EXPECT_TRUE(refused(make_renderbuffer(0, 0, rgba8), -1));
    EXPECT_TRUE(logged("GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT"));
}

TEST_F(Arguments, running_out_of_texture_memory_keeps_its_code) {
    no_texture_memory = true;
    EXPECT_TRUE(refused(make_texture(GL_TEXTURE_2D, 4, 4, rgba8), REFUSAL ? -2 : 0));
    EXPECT_TRUE(logged("GL_OUT_OF_MEMORY"));
    no_texture_memory = false;
}

TEST_F(Arguments, unknown_names_are_not_read) {
    EXPECT_FALSE(read_texture(GL_TEXTURE_2D, 42, rgba8, 4, 4));
    EXPECT_TRUE(logged("there is no texture 42"));
    EXPECT_FALSE(read_texture(GL_TEXTURE_2D, 0, rgba8, 4, 4));
    EXPECT_FALSE(read_renderbuffer(Made{nullptr, 42, 43, 0}, rgba8, 4, 4));
    EXPECT_TRUE(logged("there is no renderbuffer 42"));
    GLuint empty;
    glGenTextures(1, &empty);
    glBindTexture(GL_TEXTURE_2D, empty);
    EXPECT_FALSE(read_texture(GL_TEXTURE_2D, empty, rgba8, 4, 4));
    EXPECT_TRUE(logged("no image"));
    EXPECT_FALSE(read_texture(GL_TEXTURE_CUBE_MAP_POSITIVE_X, empty, rgba8, 4, 4));
    EXPECT_TRUE(logged("glBindTexture"));
    glDeleteTextures(1, &empty);
}

TEST_F(Arguments, no_texels_are_read_in_a_type_that_needs_converting) {
    Made made = make_renderbuffer(6, 4, rgba8);
    for (size_t width = 0; width < 2; width++) {
        void *read = read_renderbuffer(made, rgba32f, width, 1 - width);
        ASSERT_TRUE(read);
        EXPECT_FALSE(logged("ERROR"));
        free(read);
    }
    destroy(made);
}

TEST_F(Arguments, more_than_an_object_holds_is_not_read) {
    Made made = make_renderbuffer(6, 4, rgba8);
    EXPECT_FALSE(read_renderbuffer(made, rgba8, 6, 5));
    EXPECT_TRUE(logged("6 x 5 is more than the 6 x 4 that it holds"));
    EXPECT_FALSE(read_renderbuffer(made, rgba8, (size_t)-1, 1));
    destroy(made);
#ifdef DESKTOP
    GLuint buffer;
    made = Made{};
    made.data = CreateGLTextureBuffer(8, GL_TEXTURE_BUFFER, TEXTURE_FORMAT(rgba8), &made.name,
                                      &buffer, &made.error, true, generator);
    EXPECT_FALSE(
        ReadGLTexture(GL_TEXTURE_BUFFER, made.name, buffer, 9, TEXTURE_FORMAT(rgba8), 1, 1));
    EXPECT_TRUE(logged("holds 32"));
    EXPECT_FALSE(
        ReadGLTexture(GL_TEXTURE_BUFFER, made.name, buffer, -1, TEXTURE_FORMAT(rgba8), 1, 1));
    glDeleteBuffers(1, &buffer);
#else
    made = make_texture(GL_TEXTURE_2D, 37, 4, rgba8);
    EXPECT_FALSE(read_texture(GL_TEXTURE_2D, made.name, rgba8, 38, 4));
    EXPECT_TRUE(logged("38 x 4 is more than the 37 x 4 that it holds"));
#endif
    destroy(made);
}
