/* No test suite: it knows nothing of clgl, makes a shared context, and prints the extensions. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <stdio.h>

int main(void)
{
    const EGLint gles2[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
    const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_ES2_BIT, EGL_NONE };
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint configs;
    if (!eglInitialize(display, NULL, NULL)) return 2;
    if (!eglChooseConfig(display, wanted, &config, 1, &configs) || !configs) return 3;
    EGLContext gl = eglCreateContext(display, config, EGL_NO_CONTEXT, gles2);
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl)) return 4;

    cl_platform_id platform;
    cl_device_id device;
    char extensions[8192];
    if (clGetPlatformIDs(1, &platform, NULL)
        || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)
        || clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL))
        return 5;
    puts(extensions);
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
        CL_EGL_DISPLAY_KHR, (cl_context_properties)display,
        CL_GL_CONTEXT_KHR, (cl_context_properties)gl, 0
    };
    cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    return !context || clReleaseContext(context) ? 6 : 0;
}
