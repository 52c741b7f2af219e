/* Whatever state the caller has set, the data is right and the state stays. */
#include "fixture.hpp"

/* GLES 3's values, which the GLES 2 headers lack. */
enum {
    UNPACK_ROW_LENGTH = 0x0CF2,
    UNPACK_SKIP_ROWS,
    UNPACK_SKIP_PIXELS,
    PACK_ROW_LENGTH = 0x0D02,
    PACK_SKIP_ROWS,
    PACK_SKIP_PIXELS,
    PACK_BUFFER = 0x88EB,
    UNPACK_BUFFER,
    PACK_BUFFER_BINDING,
    UNPACK_BUFFER_BINDING = 0x88EF,
    RASTERIZER_DISCARD = 0x8C89
};

/* Makes and reads each kind of object, and checks the bytes. */
static void round_trips() {
    const GLenum targets[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, GL_RENDERBUFFER};
    for (int i = 0; i < 3; i++) {
        reseed();
        Made made = i < 2 ? make_texture(targets[i], 5, 5, rgba8) : make_renderbuffer(5, 5, rgba8);
        EXPECT_TRUE(is_first_data(i < 2 ? read_texture(targets[i], made.name, rgba8, 5, 5)
                                        : read_renderbuffer(made, rgba8, 5, 5),
                                  kUChar, 100));
        EXPECT_TRUE(is_first_data(made.data, kUChar, 100));
        made.data = nullptr;
        destroy(made);
    }
#ifndef DESKTOP
    /* This one is read by drawing it. */
    const Format unsized = {GL_RGBA, GL_RGBA, GL_FLOAT, kFloat};
    Made made = make_texture(GL_TEXTURE_2D, 5, 3, unsized);
    void *read = read_texture(GL_TEXTURE_2D, made.name, unsized, 5, 3);
    ASSERT_TRUE(read);
    EXPECT_EQ(bytes_at(read, 5 * 3 * 16), bytes_at(made.data, 5 * 3 * 16));
    free(read);
    destroy(made);
#else
    /* This one is drawn. faults/samples.cpp checks what it holds. */
    Made made = {};
    made.data =
        CreateGLTexture2DMultisample(5, 5, 1, GL_TEXTURE_2D_MULTISAMPLE, TEXTURE_FORMAT(rgba8),
                                     &made.name, &made.error, true, nullptr, true);
    EXPECT_EQ(made.error, 0);
    destroy(made);
#endif
}

TEST_F(State, pixel_store_state_changes_no_data_and_stays) {
    const GLint settings[][2] = {
        {GL_UNPACK_ALIGNMENT, 8}, {GL_PACK_ALIGNMENT, 8},    {UNPACK_ROW_LENGTH, 900},
        {UNPACK_SKIP_ROWS, 70},   {UNPACK_SKIP_PIXELS, 3},   {PACK_ROW_LENGTH, 800},
        {PACK_SKIP_ROWS, 60},     {PACK_SKIP_PIXELS, 2},
#ifdef DESKTOP
        {GL_PACK_SWAP_BYTES, 1},  {GL_UNPACK_SWAP_BYTES, 1}, {GL_PACK_SKIP_IMAGES, 5},
        {GL_PACK_INVERT_MESA, 1},
#endif
    };
    /* Mesa's GLES 2 can set how rows are unpacked, but not how they are packed. */
    const size_t count = is_modern() ? sizeof settings / sizeof *settings : 5;
    for (size_t i = 0; i < count; i++) glPixelStorei(settings[i][0], settings[i][1]);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    round_trips();
    Made volume = {};
    volume.data = CreateGLTexture3D(3, 3, 3, 0x806F, TEXTURE_FORMAT(rgba8), &volume.name,
                                    &volume.error, generator, true);
    EXPECT_NE(volume.data, nullptr);
    destroy(volume);
    for (size_t i = 0; i < count; i++) EXPECT_EQ(integer(settings[i][0]), settings[i][1]);
}

TEST_F(State, bound_pixel_buffers_change_no_data_and_stay) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(PACK_BUFFER, buffer);
    glBindBuffer(UNPACK_BUFFER, buffer);
    glBufferData(PACK_BUFFER, 4096, nullptr, GL_STREAM_DRAW);
    round_trips();
    EXPECT_EQ(integer(PACK_BUFFER_BINDING), (GLint)buffer);
    EXPECT_EQ(integer(UNPACK_BUFFER_BINDING), (GLint)buffer);
    glDeleteBuffers(1, &buffer);
}

TEST_F(State, drawing_state_changes_no_data_and_stays) {
    const GLenum capabilities[] = {GL_SCISSOR_TEST, GL_BLEND,        GL_CULL_FACE,
                                   GL_DEPTH_TEST,   GL_STENCIL_TEST, RASTERIZER_DISCARD};
    const int count = is_modern() ? 6 : 5;
    for (int i = 0; i < count; i++) glEnable(capabilities[i]);
    glScissor(1, 1, 1, 1);
    glBlendFunc(GL_ZERO, GL_ONE);
    glCullFace(GL_FRONT_AND_BACK);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glViewport(3, 2, 1, 1);
    glActiveTexture(GL_TEXTURE3);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    /* A core profile has no attributes outside a vertex array. */
    const bool has_attributes = profile != CLGL_PROFILE_CORE;
    if (has_attributes) glVertexAttribPointer(0, 3, GL_SHORT, GL_TRUE, 12, (void *)24);

    round_trips();

    for (int i = 0; i < count; i++) EXPECT_TRUE(glIsEnabled(capabilities[i]));
    EXPECT_EQ(integer(GL_COLOR_WRITEMASK), 0);
    EXPECT_EQ(integer(GL_VIEWPORT), 3);
    EXPECT_EQ(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE3);
    EXPECT_EQ(integer(GL_ARRAY_BUFFER_BINDING), (GLint)buffer);
    EXPECT_EQ(integer(GL_CURRENT_PROGRAM), 0);
    if (has_attributes) {
        void *pointer;
        GLint enabled, source;
        glGetVertexAttribPointerv(0, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
        glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
        glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &source);
        EXPECT_EQ(pointer, (void *)24);
        EXPECT_FALSE(enabled);
        EXPECT_EQ(source, (GLint)buffer);
    }
    glDeleteBuffers(1, &buffer);
}

TEST_F(State, a_current_program_that_was_deleted_changes_no_data_and_stays) {
    const char *version = profile == CLGL_PROFILE_CORE ? "#version 140\n" : "";
    const char *bodies[] = {"void main() { gl_Position = vec4(0.0); }", "void main() {}"};
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *source[] = {version, bodies[i]};
        glShaderSource(shader, 2, source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program);
    round_trips();
    EXPECT_EQ(integer(GL_CURRENT_PROGRAM), (GLint)program);
    EXPECT_TRUE(glIsProgram(program));
    glUseProgram(0);
}

TEST_F(State, a_renderbuffer_and_a_read_leave_other_bindings_alone) {
    Made texture = make_texture(GL_TEXTURE_2D, 2, 2, rgba8),
         renderbuffer = make_renderbuffer(2, 2, rgba8);
    EXPECT_EQ(integer(GL_TEXTURE_BINDING_2D), (GLint)texture.name);
    free(read_texture(GL_TEXTURE_2D, texture.name, rgba8, 2, 2));
    EXPECT_EQ(integer(GL_FRAMEBUFFER_BINDING), (GLint)renderbuffer.framebuffer);
    EXPECT_EQ(
        make_texture(GL_TEXTURE_2D, 2, 2, Format{1234, GL_RGBA, GL_UNSIGNED_BYTE, kUChar}).name, 0);
    EXPECT_EQ(make_renderbuffer(2, 2, Format{1234, GL_RGBA, GL_UNSIGNED_BYTE, kUChar}).name, 0);
    EXPECT_EQ(integer(GL_TEXTURE_BINDING_2D), (GLint)texture.name);
    EXPECT_EQ(integer(GL_RENDERBUFFER_BINDING), (GLint)renderbuffer.name);
    destroy(texture);
    destroy(renderbuffer);
}

TEST_F(State, a_pending_error_is_logged_as_the_callers) {
    glEnable(0x1234);
    Made made = make_texture(GL_TEXTURE_2D, 4, 4, rgba8);
    EXPECT_TRUE(logged("CreateGLTexture2D: the caller left GL_INVALID_ENUM pending"));
    EXPECT_EQ(made.error, 0);
    glViewport(0, 0, -1, -1);
    EXPECT_TRUE(is_first_data(read_texture(GL_TEXTURE_2D, made.name, rgba8, 4, 4), kUChar, 64));
    EXPECT_TRUE(logged("ReadGLTexture: the caller left GL_INVALID_VALUE pending"));
    destroy(made);
}

TEST_F(State, no_context_is_an_error) {
    clgl_headless_destroy(context);
    Made made = make_texture(GL_TEXTURE_2D, 4, 4, rgba8);
    EXPECT_TRUE(logged("no GL context is current"));
    EXPECT_EQ(made.error, -1);
    EXPECT_FALSE(made.data);
    EXPECT_FALSE(made.name);
    made = make_renderbuffer(4, 4, rgba8);
    EXPECT_TRUE(logged("no GL context is current"));
    EXPECT_EQ(made.error, -1);
    EXPECT_FALSE(made.data);
    EXPECT_FALSE(made.name);
    EXPECT_FALSE(read_texture(GL_TEXTURE_2D, 1, rgba8, 4, 4));
    EXPECT_TRUE(logged("no GL context is current"));
    EXPECT_FALSE(read_renderbuffer(made, rgba8, 4, 4));
    EXPECT_TRUE(logged("no GL context is current"));
    context = clgl_headless_create(profile, 8, 8);
}

#ifdef DESKTOP
TEST_F(State, a_query_and_conditional_rendering_change_no_data_and_stay) {
    GLuint query, samples = 1;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    round_trips();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    EXPECT_EQ(samples, 0);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    round_trips();
    glEndConditionalRender();
    glDeleteQueries(1, &query);
}

TEST_F(State, pixel_transfer_state_changes_no_data_and_stays) {
    if (profile == CLGL_PROFILE_COMPATIBILITY)
        glPixelTransferf(GL_RED_SCALE, 2), glPixelTransferf(GL_ALPHA_BIAS, 3);
    glEnable(GL_FRAMEBUFFER_SRGB);
    round_trips();
    EXPECT_TRUE(glIsEnabled(GL_FRAMEBUFFER_SRGB));
    if (profile == CLGL_PROFILE_COMPATIBILITY) {
        EXPECT_EQ(integer(GL_RED_SCALE), 2);
        EXPECT_EQ(integer(GL_ALPHA_BIAS), 3);
    }
}
#endif
