/* The functions that need no GL. */
#include "check.h"

#include <pthread.h>

#ifdef DESKTOP
#define UNKNOWN "0x%04x"
#else
#define UNKNOWN "(Unknown:0x%08x)"
#endif

static void *ask_for_names(void *first) {
    for (GLenum value = (GLenum)(uintptr_t)first, end = value + 500; value < end; value++) {
        const char *one = GetGLFormatName(value), *other = GetGLFormatName(~value);
        char expected[64], actual[64];
        snprintf(expected, sizeof expected, UNKNOWN UNKNOWN, value, ~value);
        snprintf(actual, sizeof actual, "%s%s", one, other);
        CHECK(strcmp(expected, actual) == 0);
    }
    return NULL;
}

TEST(unknown_names_are_right_side_by_side_and_in_threads) {
    pthread_t threads[4];
    for (uintptr_t i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, ask_for_names, (void *)(0x7000000 + 250 * i));
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

TEST(real_enums_have_their_registry_names) {
    CHECK(strcmp(GetGLFormatName(0x8C43), "GL_SRGB8_ALPHA8") == 0);
    CHECK(strcmp(GetGLTypeName(0x8363), "GL_UNSIGNED_SHORT_5_6_5") == 0);
    CHECK(strcmp(GetGLTargetName(0x8C1A), "GL_TEXTURE_2D_ARRAY") == 0);
    CHECK(strcmp(GetGLAttachmentName(0x8D20), "GL_STENCIL_ATTACHMENT") == 0);
    CHECK(strcmp(GetGLBaseFormatName(0x8227), "GL_RG") == 0);
}

TEST(errors_have_their_names) {
    CHECK(strcmp((const char *)gluErrorString(GL_NO_ERROR), "GL_NO_ERROR") == 0);
    CHECK(strcmp((const char *)gluErrorString(GL_INVALID_FRAMEBUFFER_OPERATION),
                 "GL_INVALID_FRAMEBUFFER_OPERATION") == 0);
}

TEST(an_unknown_type_has_no_size) {
    CHECK(GetGLTypeSize(0x1234) == 0 && logged("Unknown type 0x1234"));
}

TEST(halves_and_large_unsigned_values_are_dumped) {
    DumpGLBuffer(GL_HALF_FLOAT_ARB, 1, 1, (unsigned short[]){0x3C00, 0x3800, 0xC000, 0x7C00});
    CHECK(logged("[   0] 1.000000 0.500000 -2.000000 inf\n"));
    DumpGLBuffer(GL_UNSIGNED_INT, 1, 1, (unsigned[]){4294967295u, 2147483648u, 1, 22});
    CHECK(logged("[   0] 4294967295 2147483648   1  22\n"));
}

TEST(extensions_match_as_whole_words) {
    const GLubyte *list = (const GLubyte *)"GL_A_first GL_B_second_more GL_C_last";
    const char *listed[] = {"GL_A_first", "GL_B_second_more", "GL_C_last"},
               *absent[] = {"GL_B_second", "B_second_more", ""};
    for (int i = 0; i < 3; i++)
        CHECK(gluCheckExtension((const GLubyte *)listed[i], list) &&
              !gluCheckExtension((const GLubyte *)absent[i], list));
    CHECK(!gluCheckExtension(NULL, list) && !gluCheckExtension(list, NULL));
}
