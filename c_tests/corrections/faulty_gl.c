/* The helpers call the GL that the host calls, so these stand between them and the driver. */
#include "c_side.h"

#include <EGL/egl.h>

bool broken_copies, no_texture_memory;
ReadFault read_fault;
static bool out_of_memory;
#define DRIVERS(name) ((__typeof__(&name))eglGetProcAddress(#name))

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    if (!broken_copies) DRIVERS(glDrawArrays)(mode, first, count);
}

void glBlitFramebuffer(GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h,
                       GLbitfield mask, GLenum filter) {
    if (!broken_copies) DRIVERS(glBlitFramebuffer)(a, b, c, d, e, f, g, h, mask, filter);
}

void glCopyImageSubData(GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLuint g, GLenum h,
                        GLint i, GLint j, GLint k, GLint l, GLsizei m, GLsizei n, GLsizei o) {
    if (!broken_copies) DRIVERS(glCopyImageSubData)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
}

/* While copies are broken, a texture without data holds what some earlier texture left. */
void glTexImage2D(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                  GLint border, GLenum order, GLenum type, const void *data) {
    static char left_over[1 << 16];
    if (broken_copies && !data) data = memset(left_over, 0x3F, sizeof left_over);
    out_of_memory = no_texture_memory;
    if (!out_of_memory)
        DRIVERS(glTexImage2D)(target, level, internal, width, height, border, order, type, data);
}

GLenum glGetError(void) {
    static GLenum (*drivers)(void);
    if (!drivers) drivers = DRIVERS(glGetError);
    return out_of_memory ? (out_of_memory = false, (GLenum)GL_OUT_OF_MEMORY) : drivers();
}

/* A faulty read goes here first. Of its two passes, the second shows how much the driver wrote. */
static char right[2][1 << 16];
#define READ(out, rows, call)                                                           \
    for (int pass = 0; pass < (read_fault ? 2 : 1); pass++) {                           \
        void *to = read_fault ? memset(right[pass], pass, sizeof right[pass]) : out;    \
        call;                                                                           \
    }                                                                                   \
    if (read_fault) deliver(out, rows)

static void deliver(char *out, size_t rows) {
    size_t size = 0;
    while (size < sizeof right[0] && right[0][size] == right[1][size]) size++;
    if (read_fault == READS_HALF) memcpy(out, right[0], size / 2);
    if (read_fault != READS_WRONG_ROWS) return;
    const size_t row = rows > 1 ? size / rows : 0;
    memcpy(out, right[0], size);
    memcpy(out, right[0] + row, row);
    memcpy(out + row, right[0], row);
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum order, GLenum type,
                  void *out) {
    READ(out, height, DRIVERS(glReadPixels)(x, y, width, height, order, type, to));
}

#ifdef DESKTOP
void glGetTexImage(GLenum target, GLint level, GLenum order, GLenum type, void *out) {
    GLint height = 0;
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &height);
    READ(out, height, DRIVERS(glGetTexImage)(target, level, order, type, to));
}

void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *out) {
    READ(out, 2, DRIVERS(glGetBufferSubData)(target, offset, size, to));
}
#endif
