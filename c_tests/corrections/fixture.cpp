#include "fixture.hpp"

#include <unistd.h>

int profile;
clgl_headless *context;
MTdata generator;

#ifdef DESKTOP
const Format rgba8 = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, kUChar};
#else
const Format rgba8 = {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, kUChar};
#endif
const Format rgba32f = {GL_RGBA32F, GL_RGBA, GL_FLOAT, kFloat};

bool is_modern() { return strncmp((const char *)glGetString(GL_VERSION), "OpenGL ES 2", 11) != 0; }

/* The outputs start as rubbish, so that a test sees whether they were set. */
Made make_texture(GLenum target, size_t width, size_t height, Format format) {
    Made made = {nullptr, 777, 0, 777};
    made.data = CreateGLTexture2D(width, height, target, TEXTURE_FORMAT(format), &made.name,
                                  &made.error, true, generator);
    return made;
}

Made make_renderbuffer(int width, int height, Format format) {
    Made made = {nullptr, 777, 777, 777};
    made.data =
        CreateGLRenderbuffer(width, height, GL_COLOR_ATTACHMENT0, RENDERBUFFER_FORMAT(format),
                             &made.framebuffer, &made.name, &made.error, generator, true);
    return made;
}

unsigned char *read_texture(GLenum target, GLuint name, Format format, size_t width,
                            size_t height) {
    return (unsigned char *)ReadGLTexture(target, TEXTURE_TO_READ(name), TEXTURE_FORMAT(format),
                                          width, height);
}

unsigned char *read_renderbuffer(Made made, Format format, size_t width, size_t height) {
    return (unsigned char *)ReadGLRenderbuffer(made.framebuffer, made.name, GL_COLOR_ATTACHMENT0,
                                               RENDERBUFFER_FORMAT(format), width, height);
}

void destroy(Made made) {
    free(made.data);
    glDeleteFramebuffers(1, &made.framebuffer);
    (made.framebuffer ? glDeleteRenderbuffers : glDeleteTextures)(1, &made.name);
}

testing::AssertionResult refused(Made made, int error) {
    const int left = live_objects();
    return testing::AssertionResult(!made.data && made.error == error && made.name == 0 &&
                                    made.framebuffer == 0 && left == 0)
           << "error " << made.error << ", data " << made.data << ", name " << made.name
           << ", framebuffer " << made.framebuffer << ", " << left << " live objects";
}

Bytes bytes_at(const void *data, size_t size) {
    const auto *first = static_cast<const unsigned char *>(data);
    return Bytes(first, first + size);
}

bool is_first_data(void *data, ExplicitType element, size_t count) {
    MTdata fresh = init_genrand(SEED);
    void *expected = CreateRandomData(element, count, fresh);
    const size_t size = count * GetGLTypeSize(GetGLTypeForExplicitType(element));
    const bool same = data && memcmp(data, expected, size) == 0;
    free(expected);
    free(data);
    free_mtdata(fresh);
    return same;
}

bool generator_is_untouched() {
    return is_first_data(CreateRandomData(kUInt, 1, generator), kUInt, 1);
}

void reseed() {
    free_mtdata(generator);
    generator = init_genrand(SEED);
}

/* Drivers count names up from 1, so every one so far is below the next new one of its kind. */
static int live(void (*generate)(GLsizei, GLuint *), void (*remove)(GLsizei, const GLuint *),
                GLboolean (*exists)(GLuint)) {
    GLuint next = 0;
    generate(1, &next);
    remove(1, &next);
    int found = 0;
    for (GLuint name = 1; name < next + 64; name++) found += exists(name);
    return found;
}

static int live_programs() {
    const GLuint next = glCreateProgram();
    glDeleteProgram(next);
    int found = 0;
    for (GLuint name = 1; name < next + 64; name++) found += glIsProgram(name) + glIsShader(name);
    return found;
}

int live_objects() {
    return live(glGenTextures, glDeleteTextures, glIsTexture) +
           live(glGenBuffers, glDeleteBuffers, glIsBuffer) +
           live(glGenFramebuffers, glDeleteFramebuffers, glIsFramebuffer) +
           live(glGenRenderbuffers, glDeleteRenderbuffers, glIsRenderbuffer) + live_programs();
}

GLint integer(GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

/* During a test, standard output is a file. `logged` has read it up to here. */
static off_t seen;

static std::string output_from(off_t start) {
    fflush(stdout);
    seen = lseek(STDOUT_FILENO, 0, SEEK_END);
    std::string lines(seen - start, '\0');
    lseek(STDOUT_FILENO, start, SEEK_SET);
    lines.resize(read(STDOUT_FILENO, lines.data(), lines.size()));
    return lines;
}

testing::AssertionResult logged(const char *text) {
    const std::string lines = output_from(seen);
    return testing::AssertionResult(lines.find(text) != lines.npos) << "the log has: " << lines;
}

void Correction::SetUp() {
    fflush(stdout);
    real_output = dup(STDOUT_FILENO);
    log = tmpfile();
    dup2(fileno(log), STDOUT_FILENO);
    seen = 0;
    generator = init_genrand(SEED);
    context = clgl_headless_create(profile, 8, 8);
    ASSERT_TRUE(context);
    ASSERT_FALSE(logged("ERROR"));
}

void Correction::TearDown() {
    broken_copies = no_texture_memory = false;
    read_fault = READS_WORK;
    if (context) {
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
        EXPECT_EQ(live_objects(), 0);
    }
    free_mtdata(generator);
    clgl_headless_destroy(context);
    /* GoogleTest's own messages are in the file too. */
    const std::string lines = output_from(0);
    dup2(real_output, STDOUT_FILENO);
    close(real_output);
    fclose(log);
    if (HasFailure()) fputs(lines.c_str(), stdout);
}
