/* init_clgl_ext sets the host's own copies of the variables, and names a function that is missing.
 * As C it uses the C header; as C++, an existing suite's declarations. */
#include <CL/cl_gl.h>
#include <stdio.h>
#include <string.h>

#ifdef DESKTOP
#define DESKTOP_FUNCTIONS(X) X(clCreateFromGLTexture2D) X(clCreateFromGLTexture3D)
#define PLATFORM
#else
#define DESKTOP_FUNCTIONS(X)
#define PLATFORM (cl_platform_id) names
#endif
#define FUNCTIONS(X)                                                                    \
    X(clCreateFromGLBuffer)                                                             \
    X(clCreateFromGLTexture) X(clCreateFromGLRenderbuffer) X(clGetGLObjectInfo)         \
        X(clGetGLTextureInfo) X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) \
            DESKTOP_FUNCTIONS(X)

#ifdef __cplusplus
#define DECLARE(name) extern void (*name##_ptr)();
FUNCTIONS(DECLARE)
int init_clgl_ext(), init_clgl_ext(cl_platform_id);
#elif defined(DESKTOP)
#include <clgl/gl.h>
#else
#include <clgl/gles.h>
#endif

#define NAME(name) #name,
static const char *names[] = {FUNCTIONS(NAME)};
enum { COUNT = sizeof names / sizeof *names };
static int missing;

/* A platform that lacks one function. The address of each other one is that of its name. */
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    for (int i = 0; platform && i < COUNT; i++)
        if (i != missing && strcmp(name, names[i]) == 0) return &names[i];
    return NULL;
}

int main(void) {
    for (missing = 0; missing < COUNT; missing++) {
        printf("without %s: ", names[missing]);
        if (init_clgl_ext(PLATFORM) != -1) return 1;
    }
    if (init_clgl_ext(PLATFORM) != 0) return 1;
    const char **expected = names;
#define CHECK(name) \
    if ((void *)name##_ptr != expected++) return puts(#name "_ptr is wrong"), 1;
    FUNCTIONS(CHECK)
    return puts("all are set") < 0;
}
