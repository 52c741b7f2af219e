// The helpers as an existing suite declares them, with C++ linkage and no header of ours but the
// types. DESKTOP chooses the flavour. The original GLES source compiles against this too.
#ifndef TEST_HELPERS_H
#define TEST_HELPERS_H

#include "generator.h"
#include "gl_headers.h"

#include <CL/cl_gl.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define log_info printf
#define log_error printf

double genrand_real1(MTdata);
float get_random_float(float, float, MTdata);
size_t get_explicit_type_size(ExplicitType);
void *create_random_data(ExplicitType, MTdata, size_t);

// Target, format, internal format, type, element type.
#define FORMAT GLenum, GLenum, GLenum, GLenum, ExplicitType
void *CreateGLTexture2D(size_t, size_t, FORMAT, GLuint *, int *, bool, MTdata);
void *CreateGLTexture3D(size_t, size_t, size_t, FORMAT, GLuint *, int *, MTdata, bool);
#ifdef DESKTOP
void *CreateGLTexture1D(size_t, FORMAT, GLuint *, int *, bool, MTdata);
void *CreateGLTexture1DArray(size_t, size_t, FORMAT, GLuint *, int *, bool, MTdata);
void *CreateGLTexture2DArray(size_t, size_t, size_t, FORMAT, GLuint *, int *, bool, MTdata);
void *CreateGLTextureBuffer(size_t, FORMAT, GLuint *, GLuint *, int *, bool, MTdata);
void *CreateGLTexture2DMultisample(size_t, size_t, size_t, FORMAT, GLuint *, int *, bool, MTdata,
                                   bool);
void *CreateGLTexture2DArrayMultisample(size_t, size_t, size_t, size_t, FORMAT, GLuint *, int *,
                                        bool, MTdata, bool);
void *CreateGLRenderbuffer(GLsizei, GLsizei, FORMAT, GLuint *, GLuint *, int *, MTdata, bool);
int CreateGLRenderbufferRaw(GLsizei, GLsizei, GLenum, GLenum, GLenum, GLenum, GLuint *, GLuint *);
void *ReadGLTexture(GLenum, GLuint, GLuint, GLint, GLenum, GLenum, GLenum, ExplicitType, size_t,
                    size_t);
void *ReadGLRenderbuffer(GLuint, GLuint, FORMAT, size_t, size_t);
GLint get_gl_max_samples(GLenum, GLenum);
const char *get_gl_vector_type(GLenum);
const char *get_gl_data_type(GLenum);
void reorder_verification_buffer(GLenum, GLenum, char *, size_t);
#else
void *CreateGLRenderbuffer(GLsizei, GLsizei, GLenum, FORMAT, GLuint *, GLuint *, int *, MTdata,
                           bool);
int CreateGLRenderbufferRaw(GLsizei, GLsizei, GLenum, GLenum, GLenum, GLuint *, GLuint *);
void *ReadGLTexture(GLenum, GLuint, GLenum, GLenum, GLenum, ExplicitType, size_t, size_t);
void *ReadGLRenderbuffer(GLuint, GLuint, GLenum, FORMAT, size_t, size_t);
#endif
#undef FORMAT

void *CreateRandomData(ExplicitType, size_t, MTdata);
void DumpGLBuffer(GLenum, size_t, size_t, void *);
const char *GetGLTypeName(GLenum), *GetGLAttachmentName(GLenum), *GetGLTargetName(GLenum);
const char *GetGLBaseFormatName(GLenum), *GetGLFormatName(GLenum);
GLenum GetGLFormat(GLenum), GetGLTypeForExplicitType(ExplicitType), get_base_gl_target(GLenum);
size_t GetGLTypeSize(GLenum);
ExplicitType GetExplicitTypeForGLType(GLenum);

#define FUNCTION_TYPE(name) typedef decltype(&name) name##_fn
FUNCTION_TYPE(clCreateFromGLBuffer);
FUNCTION_TYPE(clCreateFromGLTexture);
FUNCTION_TYPE(clCreateFromGLRenderbuffer);
FUNCTION_TYPE(clGetGLObjectInfo);
FUNCTION_TYPE(clGetGLTextureInfo);
FUNCTION_TYPE(clEnqueueAcquireGLObjects);
FUNCTION_TYPE(clEnqueueReleaseGLObjects);

template <void (*destroy)(GLsizei, const GLuint *)> struct Owner {
    GLuint name = 0;
    ~Owner() { destroy(1, &name); }
    operator GLuint() const { return name; }
    GLuint *operator&() { return &name; }
};
using glTextureWrapper = Owner<glDeleteTextures>;
using glBufferWrapper = Owner<glDeleteBuffers>;
using glFramebufferWrapper = Owner<glDeleteFramebuffers>;
using glRenderbufferWrapper = Owner<glDeleteRenderbuffers>;

#endif
