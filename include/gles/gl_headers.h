// GLES 2, or 3 if GLES3 is defined, with the desktop spellings that CTS-style GLES tests use.
#ifndef CLGL_GLES_GL_HEADERS_H
#define CLGL_GLES_GL_HEADERS_H

#ifndef GL_GLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES 1
#endif

#include <EGL/egl.h>

#ifdef GLES3
#include <GLES3/gl3.h>
#define GL_HALF_FLOAT_ARB GL_HALF_FLOAT
#else
#include <GLES2/gl2.h>
#define GL_HALF_FLOAT_ARB GL_HALF_FLOAT_OES
#define GL_READ_ONLY GL_BUFFER_ACCESS_OES
#define GL_RGBA32F GL_RGBA32F_EXT
// These make the extension header declare the GLES 3 names, which are what libGLESv2 exports.
#define glMapBufferRangeEXT glMapBufferRange
#define glTexImage3DOES glTexImage3D
#define glUnmapBufferOES glUnmapBuffer
#endif

#include <GLES2/gl2ext.h>

#define glBindFramebufferEXT glBindFramebuffer
#define glBindRenderbufferEXT glBindRenderbuffer
#define glCheckFramebufferStatusEXT glCheckFramebufferStatus
#define glDeleteFramebuffersEXT glDeleteFramebuffers
#define glDeleteRenderbuffersEXT glDeleteRenderbuffers
#define glFramebufferRenderbufferEXT glFramebufferRenderbuffer
#define glGenFramebuffersEXT glGenFramebuffers
#define glGenRenderbuffersEXT glGenRenderbuffers
#define glGetRenderbufferParameterivEXT glGetRenderbufferParameteriv
#define glRenderbufferStorageEXT glRenderbufferStorage
#define glutGetProcAddress eglGetProcAddress

#define GL_BGRA GL_BGRA_EXT
#define GL_DEPTH_ATTACHMENT_EXT GL_DEPTH_ATTACHMENT
#define GL_FRAMEBUFFER_EXT GL_FRAMEBUFFER
#define GL_FRAMEBUFFER_COMPLETE_EXT GL_FRAMEBUFFER_COMPLETE
#define GL_RENDERBUFFER_EXT GL_RENDERBUFFER
#define GL_RENDERBUFFER_INTERNAL_FORMAT_EXT GL_RENDERBUFFER_INTERNAL_FORMAT
#define GL_RGBA32F_ARB GL_RGBA

typedef unsigned short GLhalf;

// Whether `extensions` has `name` as a whole word. A program's own definition takes precedence.
GLboolean gluCheckExtension(const GLubyte *name, const GLubyte *extensions);

#endif
