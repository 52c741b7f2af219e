/* The functions that need no GL. */
#include "fixture.hpp"

#include <thread>

#ifdef DESKTOP
#define UNKNOWN "0x%04x"
#else
#define UNKNOWN "(Unknown:0x%08x)"
#endif

static void ask_for_names(GLenum first) {
    for (GLenum value = first, end = value + 500; value < end; value++) {
        const char *one = GetGLFormatName(value), *other = GetGLFormatName(~value);
        char expected[64], actual[64];
        snprintf(expected, sizeof expected, UNKNOWN UNKNOWN, value, ~value);
        snprintf(actual, sizeof actual, "%s%s", one, other);
        EXPECT_STREQ(expected, actual);
    }
}

TEST_F(Names, unknown_names_are_right_side_by_side_and_in_threads) {
    std::thread threads[4];
    for (GLenum i = 0; i < 4; i++) threads[i] = std::thread(ask_for_names, 0x7000000 + 250 * i);
    for (std::thread &thread : threads) thread.join();
}

TEST_F(Names, real_enums_have_their_registry_names) {
    EXPECT_STREQ(GetGLFormatName(0x8C43), "GL_SRGB8_ALPHA8");
    EXPECT_STREQ(GetGLTypeName(0x8363), "GL_UNSIGNED_SHORT_5_6_5");
    EXPECT_STREQ(GetGLTargetName(0x8C1A), "GL_TEXTURE_2D_ARRAY");
    EXPECT_STREQ(GetGLAttachmentName(0x8D20), "GL_STENCIL_ATTACHMENT");
    EXPECT_STREQ(GetGLBaseFormatName(0x8227), "GL_RG");
}

TEST_F(Names, errors_have_their_names) {
    EXPECT_STREQ((const char *)gluErrorString(GL_NO_ERROR), "GL_NO_ERROR");
    EXPECT_STREQ((const char *)gluErrorString(GL_INVALID_FRAMEBUFFER_OPERATION),
                 "GL_INVALID_FRAMEBUFFER_OPERATION");
}

TEST_F(Names, an_unknown_type_has_no_size) {
    EXPECT_EQ(GetGLTypeSize(0x1234), 0);
    EXPECT_TRUE(logged("Unknown type 0x1234"));
}

TEST_F(Names, halves_and_large_unsigned_values_are_dumped) {
    unsigned short halves[] = {0x3C00, 0x3800, 0xC000, 0x7C00};
    DumpGLBuffer(GL_HALF_FLOAT_ARB, 1, 1, halves);
    EXPECT_TRUE(logged("[   0] 1.000000 0.500000 -2.000000 inf\n"));
    unsigned words[] = {4294967295u, 2147483648u, 1, 22};
    DumpGLBuffer(GL_UNSIGNED_INT, 1, 1, words);
    EXPECT_TRUE(logged("[   0] 4294967295 2147483648   1  22\n"));
}

TEST_F(Names, extensions_match_as_whole_words) {
    const char *list = "GL_A_first GL_B_second_more GL_C_last";
    const char *listed[] = {"GL_A_first", "GL_B_second_more", "GL_C_last"},
               *absent[] = {"GL_B_second", "B_second_more", ""};
    for (int i = 0; i < 3; i++) {
        EXPECT_TRUE(check_extension_from_c(listed[i], list));
        EXPECT_FALSE(check_extension_from_c(absent[i], list));
    }
    EXPECT_FALSE(check_extension_from_c(nullptr, list));
    EXPECT_FALSE(check_extension_from_c(list, nullptr));
}
