/* The helpers of the flavour under test, and the part of the tests that is C99. */
#ifndef CORRECTIONS_C_SIDE_H
#define CORRECTIONS_C_SIDE_H

#include "gl_headers.h"

#ifdef DESKTOP
#include <clgl/gl.h>
#else
#include <clgl/gles.h>
#endif
#include <clgl/headless.h>
#include <clgl/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Faults of a driver. While one is set, draws, blits and copies do nothing; or textures get no
 * memory. */
extern bool broken_copies, no_texture_memory;
/* What glReadPixels, glGetTexImage and glGetBufferSubData do. The last swaps the first two rows. */
typedef enum { READS_WORK, READS_NOTHING, READS_HALF, READS_WRONG_ROWS } ReadFault;
extern ReadFault read_fault;

/* gluCheckExtension under its C name, which the headers do not declare to C++. */
bool check_extension_from_c(const char *name, const char *list);

#ifdef __cplusplus
}
#endif

#endif
