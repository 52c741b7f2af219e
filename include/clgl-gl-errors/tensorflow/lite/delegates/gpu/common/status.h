// Abseil's status, as TensorFlow Lite's GPU delegate uses it.
#ifndef CLGL_GL_ERRORS_STATUS_H
#define CLGL_GL_ERRORS_STATUS_H

#include <absl/status/status.h>

// A block, since callers use it both with and without a semicolon.
#ifndef RETURN_IF_ERROR
#define RETURN_IF_ERROR(expression)                \
    {                                              \
        auto clgl_status = (expression);           \
        if (!clgl_status.ok()) return clgl_status; \
    }
#endif

#endif
