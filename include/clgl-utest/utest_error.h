/* The names of OpenCL's statuses: err_msg[-status], for -status below err_msg_n. */
#ifndef CLGL_UTEST_ERROR_H
#define CLGL_UTEST_ERROR_H

#include <stddef.h>

extern const char *err_msg[];
extern const size_t err_msg_n;

#endif
