// The GLES helpers for C++, under the OpenCL CTS's name. <clgl/gles.h> describes each function.
#ifndef CLGL_GLES_HELPERS_H
#define CLGL_GLES_HELPERS_H

#include "gl_headers.h"

#include <clgl/cts_helpers.hpp>

#endif
