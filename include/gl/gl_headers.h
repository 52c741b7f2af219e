// Desktop GL with every function declared, so that no loader is needed. A program that uses GLEW
// includes <GL/glew.h> first, and then has its declarations instead.
#ifndef CLGL_GL_GL_HEADERS_H
#define CLGL_GL_GL_HEADERS_H

#ifndef __glew_h__
#ifndef GL_GLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES 1
#endif
#include <GL/gl.h>
#include <GL/glext.h>
#endif

#endif
