/* EGL lists a device first that gives EGL_BAD_DEVICE_EXT. The context has to come from the next. */
#include "driver_scaffold.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <clgl/headless.h>
#include <stdio.h>

typedef __eglMustCastToProperFunctionPointerType Function;

static char broken;
static int refusals, has_error;

static EGLBoolean list_devices(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
    const EGLBoolean listed =
        ((PFNEGLQUERYDEVICESEXTPROC)REAL(eglGetProcAddress)("eglQueryDevicesEXT"))(room - 1, devices + 1, count);
    devices[0] = &broken;
    ++*count;
    return listed;
}

static EGLDisplay display_of(EGLenum platform, void* native, const EGLint* attributes) {
    if (native == &broken) return ++refusals, has_error = 1, EGL_NO_DISPLAY;
    return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)REAL(eglGetProcAddress)("eglGetPlatformDisplayEXT"))(platform, native, attributes);
}

Function eglGetProcAddress(const char* name) {
    if (!strcmp(name, "eglQueryDevicesEXT")) return (Function)list_devices;
    if (!strcmp(name, "eglGetPlatformDisplayEXT")) return (Function)display_of;
    return REAL(eglGetProcAddress)(name);
}

EGLint eglGetError(void) {
    const EGLint real = REAL(eglGetError)();
    return has_error ? (has_error = 0, EGL_BAD_DEVICE_EXT) : real;
}

int main(void) {
    /* Each of these would put EGL's default display before the devices. */
    unsetenv("EGL_PLATFORM"), unsetenv("DISPLAY"), unsetenv("WAYLAND_DISPLAY");
    clgl_headless* gl = clgl_headless_create(CLGL_PROFILE_GLES3, 1, 1);
    printf("%d refused, %s\n", refusals, gl && eglGetCurrentContext() ? "and a context" : "and no context");
    clgl_headless_destroy(gl);
    return 0;
}
