// The GLES environment of the OpenCL CTS. CLGLHelpers::headless_gles defines Instance.
#ifndef CLGL_GLES_SETUP_H
#define CLGL_GLES_SETUP_H

#include "gl_headers.h"

#define CLGL_GLES_ENVIRONMENT
#include <clgl/environment.hpp>

#endif
