// The functions of libclgl_utest (suites/utest), which documents them.
#pragma once

#include <clgl-utest/utest_helper.hpp>

namespace clgl_utest {
enum class Method { Build, Compile, Link };

struct Entry {
    const char *name;
    bool benchmark, has_issue;
};

struct Counts {
    size_t passed, failed, skipped;
};
} // namespace clgl_utest

extern "C" {
const char *clgl_utest_error();
const char *clgl_utest_status_name(cl_int status);
void clgl_utest_note_call();
int clgl_utest_main(int argc, const char *const *argv, const clgl_utest::Entry *entries,
                    size_t count, void (*call)(size_t), clgl_utest::Counts *counts);

cl_int clgl_utest_open();
void clgl_utest_close();
void *clgl_utest_extension_function(const char *name);
int clgl_utest_has_extension(const char *name);
int clgl_utest_is_beignet();
int clgl_utest_has_opencl_c_2(bool or_beignet);

cl_int clgl_utest_load_kernel(cl_kernel *kernel, cl_program *program, clgl_utest::Method method,
                              const char *file, const char *kernel_name, const char *options);
void clgl_utest_release_kernel(cl_kernel *kernel, cl_program *program);
void *clgl_utest_map(cl_command_queue queue, cl_mem memory);
void clgl_utest_unmap(cl_mem memory, void **data);
void clgl_utest_release_memory(cl_mem *memory, void **data);
cl_sampler clgl_utest_sampler(cl_addressing_mode mode, cl_filter_mode filter);
void clgl_utest_report_counters(cl_mem memory);

char *clgl_utest_path(const char *file);
int *clgl_utest_read_bmp(const char *file, int *width, int *height);
void clgl_utest_write_bmp(const int *pixels, int width, int height, const char *path);
bool clgl_utest_matches_bmp(const int *pixels, int width, int height, const char *file);
}
