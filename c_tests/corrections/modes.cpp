/* What CLGL_STRICT and CLGL_LOG change. Each suite runs alone, with its variable set. */
#include "fixture.hpp"

#include <set>

TEST_F(StrictMode, gives_the_other_faces_other_data_from_no_more_numbers) {
    Made made = make_texture(GL_TEXTURE_CUBE_MAP_NEGATIVE_X, 1, 1, rgba8);
    for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
         face++) {
        void *read = read_texture(face, made.name, rgba8, 1, 1);
        ASSERT_TRUE(read);
        EXPECT_EQ(is_first_data(read, kUChar, 4), (face == GL_TEXTURE_CUBE_MAP_NEGATIVE_X));
    }
    MTdata fresh = init_genrand(SEED);
    free(CreateRandomData(kUChar, 4, fresh));
    EXPECT_EQ(genrand_int32(fresh), genrand_int32(generator));
    free_mtdata(fresh);
    destroy(made);
}

/* From this size on, a GPU copies the faces. */
TEST_F(StrictMode, tells_all_large_faces_apart) {
    const GLenum own = GL_TEXTURE_CUBE_MAP_POSITIVE_Y;
    const size_t side = 512, row = side * 4;
    for (bool has_data : {true, false}) {
        Made made = {};
        made.data = CreateGLTexture2D(side, side, own, TEXTURE_FORMAT(rgba8), &made.name,
                                      &made.error, has_data, generator);
        ASSERT_EQ(made.error, 0);
        const Bytes expected = has_data ? bytes_at(made.data, side * row) : Bytes(side * row);
        std::set<Bytes> first_rows;
        for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
             face++) {
            unsigned char *read = read_texture(face, made.name, rgba8, side, side);
            ASSERT_TRUE(read);
            first_rows.insert(bytes_at(read, row));
            size_t equal_rows = 0;
            for (size_t start = 0; start < side * row; start += row)
                equal_rows += memcmp(read + start, &expected[start], row) == 0;
            EXPECT_EQ(equal_rows, face == own ? side : has_data ? 0 : side - 1);
            free(read);
        }
        EXPECT_EQ(first_rows.size(), 6u);
        destroy(made);
    }
}

TEST_F(StrictMode, leaves_only_the_framebuffer_bound) {
    Made texture = make_texture(GL_TEXTURE_2D, 2, 2, rgba8),
         renderbuffer = make_renderbuffer(2, 2, rgba8);
    EXPECT_EQ(integer(GL_TEXTURE_BINDING_2D), 0);
    EXPECT_EQ(integer(GL_RENDERBUFFER_BINDING), 0);
    EXPECT_EQ(integer(GL_FRAMEBUFFER_BINDING), (GLint)renderbuffer.framebuffer);
    destroy(texture);
    destroy(renderbuffer);
}

#ifdef DESKTOP
TEST_F(StrictMode, returns_samples_red_first_whatever_the_layout) {
    const Format bgra = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, kUChar};
    Made made = {};
    made.data =
        CreateGLTexture2DMultisample(1, 1, 4, GL_TEXTURE_2D_MULTISAMPLE, TEXTURE_FORMAT(bgra),
                                     &made.name, &made.error, true, nullptr, true);
    const unsigned char last_sample[] = {255, 127, 63, 31};
    ASSERT_TRUE(made.data);
    EXPECT_EQ(bytes_at((char *)made.data + 12, 4), bytes_at(last_sample, 4));
    destroy(made);
}
#endif

TEST_F(DebugMode, traces_calls_and_texels) {
    Made made = make_texture(GL_TEXTURE_2D, 2, 1, rgba8);
    const auto *bytes = static_cast<unsigned char *>(made.data);
    ASSERT_TRUE(bytes);
    char texel[96];
    snprintf(texel, sizeof texel,
             " : 2 : 1 : 1 : GL_RGBA : GL_UNSIGNED_BYTE\n[   0] %3d %3d %3d %3d\n", bytes[0],
             bytes[1], bytes[2], bytes[3]);
    EXPECT_TRUE(logged(texel));
    free(read_texture(GL_TEXTURE_2D, made.name, rgba8, 2, 1));
    EXPECT_TRUE(logged(texel));
    destroy(made);
    destroy(make_renderbuffer(2, 2, rgba8));
    EXPECT_TRUE(logged("sizes: r=8 g=8 b=8 a=8"));
}
