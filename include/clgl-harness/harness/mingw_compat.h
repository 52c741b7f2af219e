// The one name that tests use on MinGW and that MinGW-w64 keeps in a header of its own.
#ifndef CLGL_HARNESS_MINGW_COMPAT_H
#define CLGL_HARNESS_MINGW_COMPAT_H

#ifdef __MINGW32__
#include <libgen.h> // basename
#endif

#endif
