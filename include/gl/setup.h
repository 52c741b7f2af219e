// The desktop GL environment of the OpenCL CTS. CLGLHelpers::headless_gl defines Instance.
#ifndef CLGL_GL_SETUP_H
#define CLGL_GL_SETUP_H

#include "gl_headers.h"

#include <clgl/environment.hpp>

#endif
