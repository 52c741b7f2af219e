// gl_errors on a real GL and EGL or, with FAKE, on errors that a real driver will not give.
#include "tensorflow/lite/delegates/gpu/gl/gl_errors.h"

#ifdef WITH_REFERENCE
#include <gl_call.h>
#endif

#define CL_TARGET_OPENCL_VERSION 300

#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <clgl/headless.h>
#include <cstdio>
#include <utility>
#include <vector>

using tflite::gpu::gl::GetEglError;
using tflite::gpu::gl::GetOpenGlErrors;

static void show(const char *label, const absl::Status &status) {
    printf("%s: %d '%s'\n", label, status.raw_code(), std::string(status.message()).c_str());
}

#ifdef FAKE

// The last of them repeats for ever.
static std::vector<GLenum> gl_errors;
static EGLint egl_error;

GLenum glGetError() {
    const GLenum first = gl_errors.front();
    if (gl_errors.size() > 1) gl_errors.erase(gl_errors.begin());
    return first;
}

EGLint eglGetError() { return std::exchange(egl_error, EGL_SUCCESS); }

int main() {
    gl_errors = {GL_INVALID_ENUM, 0x1234, GL_OUT_OF_MEMORY, GL_NO_ERROR};
    show("several", GetOpenGlErrors());
    gl_errors = {0x0507};
    show("lost", GetOpenGlErrors());
    for (EGLint code = EGL_SUCCESS - 1; code <= EGL_CONTEXT_LOST + 1; code++) {
        egl_error = code;
        show(std::to_string(code).c_str(), GetEglError());
    }
}

#else

static absl::Status stops_at_the_first_error() {
    RETURN_IF_ERROR(absl::OkStatus())
    RETURN_IF_ERROR(absl::AbortedError("first"));
    return absl::AbortedError("second");
}

int main() {
    clgl_headless *context = clgl_headless_create(CLGL_PROFILE_GLES3, 1, 1);
    if (!context) return 1;
    show("return", stops_at_the_first_error());

    // A GL check must leave EGL's error alone.
    eglInitialize(EGL_NO_DISPLAY, nullptr, nullptr);
    glEnable(0x1234);
    show("gl", GetOpenGlErrors());
    show("gl again", GetOpenGlErrors());
    show("egl", GetEglError());
    show("egl again", GetEglError());

#ifdef WITH_REFERENCE
    GLuint shader = 0;
    show("call", TFLITE_GPU_CALL_GL(glCreateShader, &shader, GL_VERTEX_SHADER));
    printf("is shader: %d\n", glIsShader(shader));
    show("bad call", TFLITE_GPU_CALL_GL(glLineWidth, -1.f));
    EGLBoolean done;
    show("bad egl call", TFLITE_GPU_CALL_EGL(eglBindAPI, &done, 0x1234));
#endif
    clgl_headless_destroy(context);
}

#endif
