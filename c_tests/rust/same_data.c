/* Makes the same objects in C and in Rust (same_data.rs), and compares their bytes and later numbers. */
#include <GL/glcorearb.h>
#include <clgl/gl.h>
#include <clgl/headless.h>
#include <clgl/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int rust_from_seed(MTdata), rust_from_host(MTdata), rust_fails(MTdata), rust_panics(MTdata);

static const struct {
    GLenum internal, format, type;
    ExplicitType element;
    size_t texel;
} formats[] = {
    { GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, kUChar, 4 },
    { GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT, kShort, 8 },
    { GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, kHalf, 8 },
    { GL_RGBA32F, GL_RGBA, GL_FLOAT, kFloat, 16 },
};

static unsigned char from_c[1 << 16], from_rust[sizeof from_c];
static size_t length;

static void keep(void *data, size_t bytes)
{
    if (!data) exit(2);
    memcpy(from_c + length, data, bytes);
    length += bytes;
    free(data);
}

static void make_in_c(MTdata d)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
#define FORMAT formats[i].format, formats[i].internal, formats[i].type, formats[i].element
        const size_t row = 9 * formats[i].texel;
        GLuint name, framebuffer;
        int error;
        keep(CreateGLTexture1D(9, GL_TEXTURE_1D, FORMAT, &name, &error, true, d), row);
        keep(CreateGLTexture2D(9, 7, GL_TEXTURE_2D, FORMAT, &name, &error, true, d), row * 7);
        keep(CreateGLTexture2D(9, 9, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, FORMAT, &name, &error, true, d),
             row * 9);
        keep(CreateGLTexture3D(9, 7, 3, GL_TEXTURE_3D, FORMAT, &name, &error, d, true), row * 21);
        keep(CreateGLTexture2DArray(9, 7, 3, GL_TEXTURE_2D_ARRAY, FORMAT, &name, &error, true, d),
             row * 21);
        keep(CreateGLRenderbuffer(9, 7, GL_COLOR_ATTACHMENT0, FORMAT, &framebuffer, &name, &error, d,
                                  true),
             row * 7);
    }
}

static int differs(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) return 1;
    const size_t read = fread(from_rust, 1, sizeof from_rust, file);
    fclose(file);
    remove(path);
    const int different = read != length || memcmp(from_c, from_rust, length);
    printf("%s: %zu bytes, %s\n", path, read, different ? "DIFFERENT" : "equal");
    return different;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (!clgl_headless_create(CLGL_PROFILE_CORE, 16, 16)) return 1;
    MTdata in_c = init_genrand(42), in_rust = init_genrand(42);
    if (argc > 1) {
        const int error = rust_fails(in_rust), panic = rust_panics(in_rust);
        printf("results %d %d %d\n", error, panic, rust_fails(NULL));
        return 0;
    }
    make_in_c(in_c);
    return rust_from_seed(in_rust) || differs("from_seed.bin")
        || rust_from_host(in_rust) || differs("from_host.bin")
        || genrand_int32(in_c) != genrand_int32(in_rust);
}
