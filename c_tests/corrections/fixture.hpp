/* The fixture of the tests of what we correct, which are built once for each flavour. */
#ifndef CORRECTIONS_FIXTURE_HPP
#define CORRECTIONS_FIXTURE_HPP

#include "c_side.h"

#include <gtest/gtest.h>
#include <vector>

/* A test runs in a new context, and fails if it leaves a GL error or a GL object. */
class Correction : public testing::Test {
    void SetUp() override;
    void TearDown() override;

    int real_output;
    FILE *log;
};
using Arguments = Correction;
using Data = Correction;
using Names = Correction;
using Reads = Correction;
using State = Correction;
/* These two need CLGL_STRICT=1 and CLGL_LOG=debug. */
using StrictMode = Correction;
using DebugMode = Correction;

/* Whether the helpers have printed `text` since the last call. */
testing::AssertionResult logged(const char *text);

/* One of CLGL_PROFILE_, from the command line. */
extern int profile;
extern clgl_headless *context;
/* Seeded with SEED at the start of each test. */
extern MTdata generator;
enum { SEED = 99 };
void reseed();
/* Whether the context has more than GLES 2. */
bool is_modern();

extern const Format rgba8, rgba32f;

/* What a creator gave. */
struct Made {
    void *data;
    GLuint name, framebuffer;
    int error;
};

Made make_texture(GLenum target, size_t width, size_t height, Format format);
Made make_renderbuffer(int width, int height, Format format);
unsigned char *read_texture(GLenum target, GLuint name, Format format, size_t width, size_t height);
unsigned char *read_renderbuffer(Made made, Format format, size_t width, size_t height);
void destroy(Made made);

/* Whether a creator gave `error`, no data and no names, and left no object behind. */
testing::AssertionResult refused(Made made, int error);
/* Whether `data`, which this frees, is the first `count` elements that SEED gives. */
bool is_first_data(void *data, ExplicitType element, size_t count);
/* Whether `generator` has not advanced. It takes a number to find out. */
bool generator_is_untouched();
/* A copy to compare, which a failure prints. */
using Bytes = std::vector<unsigned char>;
Bytes bytes_at(const void *data, size_t size);
int live_objects();
GLint integer(GLenum name);

#endif
