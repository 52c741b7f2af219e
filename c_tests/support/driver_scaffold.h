/* What every fake driver is built on. A fake is an OpenCL layer that changes what lies below it:
 * the real driver, or our layer. It defines install(), and add_fake_driver() in CMake adds the
 * rest.
 *
 * Two variables steer the fakes, and each holds names separated by commas:
 *   FAULT        what a fake gets wrong
 *   FAKE_DRIVER  which device, of those that the test machine lacks, it imitates */
#ifndef DRIVER_SCAFFOLD_H
#define DRIVER_SCAFFOLD_H

#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#include <dlfcn.h>
/* The function that a fake hides by defining one of that name, such as GL's or EGL's. */
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
/* Several fakes can be in one process, and each needs its own scaffold. */
#pragma GCC visibility push(hidden)
#endif

/* Called once, as the loader takes the fake. Replace entries of `ours`, which starts out passing
 * every call on. A sharing function that is replaced is also what a lookup by name gives. */
void install(cl_icd_dispatch *ours);

/* The functions below the fake. */
extern cl_icd_dispatch next;

/* Whether FAKE_DRIVER names `device`. */
bool imitates(const char *device);

/* Whether FAULT names `fault`. Call it where the fault would change something: with FAULT=list none
 * strikes, and each is named on standard error when it first would have. */
bool strikes(const char *fault);
/* Whether to find out if `fault` applies, where that takes calls which other runs must not see. */
bool may_strike(const char *fault);

/* For install(): every device lists this extension too, or no longer. */
void add_extension(const char *name);
void hide_extension(const char *name);

/* What `ours` starts with for these two, for a fake that replaces them to fall back on. */
cl_int listed_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size);
void *function_address(cl_platform_id platform, const char *name);

/* Answers a clGet*Info query with `bytes` bytes, or with a string. */
cl_int answer(const void *from, size_t bytes, size_t room, void *value, size_t *size);
cl_int answer_text(const char *text, size_t room, void *value, size_t *size);
/* Fails a clCreate* call. */
void *refuse(cl_int error, cl_int *code);

size_t image_value(cl_mem image, cl_image_info name);

/* Changes a 2D image of four bytes a texel in place, and waits until that is done. */
typedef void Change(cl_uchar4 *texels, size_t width, size_t height);
void edit_texels(cl_command_queue queue, cl_mem image, Change *change);
Change swap_red_and_blue;

#ifndef _WIN32
#pragma GCC visibility pop
#endif

#endif
