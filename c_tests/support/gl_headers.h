/* GL for the flavour under test, and the arguments in which the flavours differ. */
#ifndef TEST_GL_HEADERS_H
#define TEST_GL_HEADERS_H

#ifdef DESKTOP
#include <gl/gl_headers.h>
#define RENDERBUFFER_FORMAT(f) (f).order, (f).internal, (f).type, (f).element
#define RAW_FORMAT(f) (f).order, (f).internal, (f).type
#define TEXTURE_TO_READ(name) name, 0, 0
#else
#include <gles/gl_headers.h>
#define RENDERBUFFER_FORMAT(f) (f).internal, (f).type, (f).order, (f).type, (f).element
#define RAW_FORMAT(f) (f).internal, (f).type
#define TEXTURE_TO_READ(name) name
#endif
#define TEXTURE_FORMAT(f) (f).order, (f).internal, (f).type, (f).element

#include <clgl/types.h>

typedef struct {
    GLenum internal, order, type;
    ExplicitType element;
} Format;

#endif
