/* Acquire plus release of a 1920x1080 RGBA8 texture through the layer, beside the bare GL and OpenCL
 * copies that they need. Fails if a ratio is above the target. See docs/sharing.md. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, BYTES = WIDTH * HEIGHT * 4, WARM_UP = 10, MOST_ROUNDS = 10000 };
static const double TARGET = 1.25;
static const size_t ORIGIN[3], REGION[3] = {WIDTH, HEIGHT, 1};

#define NEED(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: not true: %s\n", __LINE__, #condition), exit(2)))
#define OK(call) NEED((call) == CL_SUCCESS)

#define GL_FUNCTIONS(F) \
    F(GETSTRING, GetString) F(GETERROR, GetError) F(FINISH, Finish) F(GENTEXTURES, GenTextures) \
    F(BINDTEXTURE, BindTexture) F(TEXSTORAGE2D, TexStorage2D) F(TEXSUBIMAGE2D, TexSubImage2D) \
    F(GETTEXIMAGE, GetTexImage) F(READPIXELS, ReadPixels) F(GENFRAMEBUFFERS, GenFramebuffers) \
    F(BINDFRAMEBUFFER, BindFramebuffer) F(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D)
#define DECLARE(TYPE, Name) static PFNGL##TYPE##PROC gl##Name;
#define LOAD(TYPE, Name) gl##Name = (PFNGL##TYPE##PROC)eglGetProcAddress("gl" #Name);
GL_FUNCTIONS(DECLARE)

static EGLDisplay display;
static EGLContext gl;
static bool gles;
static long rounds = 201;
static cl_command_queue queue;
static unsigned char* host;

static void read_gl(void) {
    if (gles) glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, host);
    else glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, host);
}

static void write_gl(void) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, host);
    glFinish();
}

static void read_cl(cl_mem image) {
    OK(clEnqueueReadImage(queue, image, CL_TRUE, ORIGIN, REGION, 0, 0, host, 0, NULL, NULL));
}

static void write_cl(cl_mem image) {
    OK(clEnqueueWriteImage(queue, image, CL_FALSE, ORIGIN, REGION, 0, 0, host, 0, NULL, NULL));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double time_bare(cl_mem image, bool back) {
    const double start = now();
    read_gl();
    write_cl(image);
    if (back) read_cl(image), write_gl();
    OK(clFinish(queue));
    return now() - start;
}

/* What the layer adds so that a driver which writes nothing is caught: it fills the target of each read. */
static double time_fills(bool back) {
    static unsigned char targets[2][BYTES];
    void* (*volatile fill)(void*, int, size_t) = memset;
    const double start = now();
    for (int read = 0; read <= back; ++read) fill(targets[read], 0xCD, BYTES);
    return now() - start;
}

static double time_layer(cl_mem image, bool gl_current) {
    if (!gl_current) eglMakeCurrent(display, NULL, NULL, NULL);
    const double start = now();
    OK(clEnqueueAcquireGLObjects(queue, 1, &image, 0, NULL, NULL));
    OK(clEnqueueReleaseGLObjects(queue, 1, &image, 0, NULL, NULL));
    OK(clFinish(queue));
    const double taken = now() - start;
    if (!gl_current) eglMakeCurrent(display, NULL, NULL, gl);
    return taken;
}

static int ascending(const void* a, const void* b) {
    return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static double median(double* times) {
    qsort(times, rounds, sizeof *times, ascending);
    return times[rounds / 2];
}

/* So that a layer that copies nothing cannot win. */
static void check_copies(cl_mem shared, bool back) {
    memset(host, 1, BYTES), write_gl(), memset(host, 0, BYTES);
    OK(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
    read_cl(shared);
    NEED(host[BYTES - 1] == 1);
    memset(host, 2, BYTES);
    if (back) write_cl(shared);
    OK(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL));
    OK(clFinish(queue));
    memset(host, 0, BYTES), read_gl();
    NEED(host[BYTES - 1] == (back ? 2 : 1) && glGetError() == GL_NO_ERROR);
}

/* The first GPU's display, or else Mesa's software one, which is listed last. */
static void open_display(void) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    NEED(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count));
    for (int index = 0; index < count; ++index) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
        if (eglInitialize(display, NULL, NULL)) return;
    }
    NEED(!"EGL has a device");
}

static bool measure(cl_platform_id platform, cl_device_id device) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    eglBindAPI(gles ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, version);
    NEED(gl && eglMakeCurrent(display, NULL, NULL, gl));
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glFinish();

    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)platform, CL_GL_CONTEXT_KHR, (cl_context_properties)gl,
        CL_EGL_DISPLAY_KHR, (cl_context_properties)display, 0};
    const cl_context context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc size = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    const cl_mem plain = clCreateImage(context, 0, &format, &size, NULL, NULL);
    NEED(queue && plain);

    printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    bool met = true;
    for (int row = 0; row < 4; ++row) {
        const bool back = row % 2 == 0, gl_current = row < 2;
        const cl_mem_flags flags = back ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        const cl_mem shared = clCreateFromGLTexture(context, flags, GL_TEXTURE_2D, 0, texture, NULL);
        NEED(shared);
        check_copies(shared, back);
        /* In turns, so that the machine's other work hits both alike. */
        double bare[MOST_ROUNDS], layer[MOST_ROUNDS], fills[MOST_ROUNDS];
        for (int round = -WARM_UP; round < rounds; ++round) {
            bare[round < 0 ? 0 : round] = time_bare(plain, back);
            layer[round < 0 ? 0 : round] = time_layer(shared, gl_current);
            fills[round < 0 ? 0 : round] = time_fills(back);
        }
        const double ratio = median(layer) / median(bare);
        printf("  %-10s  %-14s  bare %6.2f ms  layer %6.2f ms  ratio %.2f, less the fills %.2f%s\n",
               back ? "read-write" : "read-only", gl_current ? "GL current" : "GL not current", median(bare),
               median(layer), ratio, ratio - median(fills) / median(bare), ratio > TARGET ? "  ABOVE THE TARGET" : "");
        met &= ratio <= TARGET;
        OK(clReleaseMemObject(shared));
    }
    OK(clReleaseMemObject(plain));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
    return met;
}

int main(int argc, char** argv) {
    char* rest = "";
    if (argc > 1) rounds = strtol(argv[1], &rest, 10);
    if (argc > 2 || *rest || rounds < 1 || rounds > MOST_ROUNDS) {
        fprintf(stderr, "Usage: %s [ROUNDS], with 1 to %d rounds.\n", argv[0], MOST_ROUNDS);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    cl_platform_id platform;
    cl_device_id device;
    static char text[1 << 16];
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
    if (!strstr(text, "cl_clgl_emulated_sharing")) {
        fputs("The layer is not in use: set OPENCL_LAYERS, and CLGL_SHARING=force on a device that shares.\n", stderr);
        return 2;
    }
    NEED(host = calloc(BYTES, 1));
    open_display();
    GL_FUNCTIONS(LOAD)
    bool met = measure(platform, device);
    gles = true;
    met &= measure(platform, device);
    return !met;
}
