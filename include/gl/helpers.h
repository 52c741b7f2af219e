// The desktop GL helpers for C++, under the OpenCL CTS's name. <clgl/gl.h> describes each function.
#ifndef CLGL_GL_HELPERS_H
#define CLGL_GL_HELPERS_H

#include "gl_headers.h"

#define CLGL_DESKTOP_HELPERS
#include <clgl/cts_helpers.hpp>

CLGL_WRAPPER(glVertexArraysWrapper, glDeleteVertexArrays(1, &name));
CLGL_WRAPPER(glProgramWrapper, glDeleteProgram(name));
CLGL_WRAPPER(glShaderWrapper, glDeleteShader(name));

typedef clgl_share_texture_fn clCreateFromGLTexture2D_fn, clCreateFromGLTexture3D_fn;

#endif
