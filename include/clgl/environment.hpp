// The class of gles/setup.h and gl/setup.h. Include one of those.
#ifndef CLGL_ENVIRONMENT_HPP
#define CLGL_ENVIRONMENT_HPP

#include <CL/opencl.h>

// Suites count on the original header for these.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

// Suites that are compiled against their own declaration link to ours, so the order of the virtual
// functions is fixed.
class GLEnvironment {
public:
    virtual ~GLEnvironment() {}

    // Makes a GL context current; a second call keeps the first one's. Returns 0, or -1.
    virtual int Init(int *argc, char **argv, int wants_gl_3) = 0;
    // An OpenCL context that shares with it, which the caller releases; NULL on a failure.
    virtual cl_context CreateCLContext() = 0;
    // 1 if a device of this type can share, 0 if none can, -1 on a failure. CreateCLContext then
    // uses that type.
    virtual int SupportsCLGLInterop(cl_device_type type) = 0;
#ifdef CLGL_GLES_ENVIRONMENT
    // Destroys the GL context.
    virtual void terminate_egl_display() = 0;
#endif

    // The one environment. After a `delete`, the next call makes another.
    static GLEnvironment *Instance();
};

#endif
