// GL's and EGL's pending errors as an absl::Status. docs/gl-errors.md is the manual.
#ifndef CLGL_GL_ERRORS_H
#define CLGL_GL_ERRORS_H

#include "tensorflow/lite/delegates/gpu/common/status.h"

// Abseil stays on this side, so that the library suits any version of it.
extern "C" int clgl_gl_errors_take_gl(const char **message);
extern "C" int clgl_gl_errors_take_egl(const char **message);

inline absl::Status clgl_gl_errors_status(int (*take)(const char **)) {
    const char *message;
    const int code = take(&message);
    return code == 0 ? absl::OkStatus()
                     : absl::Status(static_cast<absl::StatusCode>(code), message);
}

namespace tflite {
namespace gpu {
namespace gl {

// Clears GL's error flags, and reports all that were set.
inline absl::Status GetOpenGlErrors() { return clgl_gl_errors_status(clgl_gl_errors_take_gl); }

// Reports the result of this thread's last EGL call.
inline absl::Status GetEglError() { return clgl_gl_errors_status(clgl_gl_errors_take_egl); }

} // namespace gl
} // namespace gpu
} // namespace tflite

#endif
