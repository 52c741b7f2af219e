// The per-thread variables of utest_helper.hpp, and its functions that throw.
#include "abi.hpp"

#include <iterator>

__thread cl_program program;
__thread cl_kernel kernel;
__thread cl_mem buf[MAX_BUFFER_N];
__thread void *buf_data[MAX_BUFFER_N];
__thread size_t globals[3], locals[3];
float ULPSIZE_FAST_MATH = 10000;
clGetKernelSubGroupInfoKHR_cb *utestclGetKernelSubGroupInfoKHR;

const char *err_msg[73];
const size_t err_msg_n = std::size(err_msg);

using clgl_utest::Method;
using clgl_utest::Place;

namespace {

[[gnu::constructor]] void name_statuses() {
    for (size_t index = 0; index < err_msg_n; index++) {
        err_msg[index] = clgl_utest_status_name(-static_cast<cl_int>(index));
    }
}

[[noreturn]] void fail(const std::string &message, Place place) {
    onFailedAssertion(message.c_str(), place.file, place.function, place.line);
}

// Throws the error of the last call to the library, if it had one.
void rethrow() {
    if (const char *error = clgl_utest_error()) throw Exception(std::string("Error: ") + error);
}

void rethrow(Place place) {
    if (const char *error = clgl_utest_error()) fail(error, place);
    clgl_utest_note_call();
}

template <typename T, typename... Where> T checked(T result, Where... place) {
    rethrow(place...);
    return result;
}

int slot(int index, Place place) {
    if (index < 0 || index >= MAX_BUFFER_N)
        fail("there is no buf[" + std::to_string(index) + "]", place);
    return index;
}

int load(Method method, const char *file, const char *kernel_name, const char *options) {
    return checked(clgl_utest_load_kernel(&kernel, &program, method, file, kernel_name, options));
}

int has(const char *extension) { return checked(clgl_utest_has_extension(extension)); }

} // namespace

void onFailedAssertion(const char *message, const char *file, const char *function, int line) {
    const auto text = [](const char *part) { return std::string(part ? part : "?"); };
    throw Exception("Error: " + text(message) + "\n  at file " + text(file) + ", function " +
                    text(function) + ", line " + std::to_string(line));
}

namespace clgl_utest {

void fail_call(const char *call, int status, Place place) {
    fail(std::string("error calling ") + call + " with error " + clgl_utest_status_name(status) +
             " (" + std::to_string(status) + ")",
         place);
}

void check_call(const char *call, int status, Place place) {
    if (status != CL_SUCCESS) fail_call(call, status, place);
    clgl_utest_note_call();
}

void *map(cl_command_queue on_queue, cl_mem memory, Place place) {
    return checked(clgl_utest_map(on_queue, memory), place);
}

void map(int index, Place place) { buf_data[index] = map(queue, buf[slot(index, place)], place); }

void unmap(int index, Place place) {
    clgl_utest_unmap(buf[slot(index, place)], buf_data + index);
    rethrow(place);
}

cl_sampler create_sampler(cl_addressing_mode mode, cl_filter_mode filter, Place place) {
    return checked(clgl_utest_sampler(mode, filter), place);
}

} // namespace clgl_utest

int cl_ocl_init() { return clgl_utest_open(); }
void cl_ocl_destroy() { clgl_utest_close(); }

int cl_test_init(const char *file, const char *kernel_name, int format) {
    const int status = cl_ocl_init();
    return status == CL_SUCCESS ? cl_kernel_init(file, kernel_name, format, nullptr) : status;
}

void cl_test_destroy() {
    cl_kernel_destroy();
    cl_ocl_destroy();
}

void cl_kernel_destroy(bool program_too) {
    clgl_utest_release_kernel(&kernel, program_too ? &program : nullptr);
}

void cl_buffer_destroy() {
    for (int index = 0; index < MAX_BUFFER_N; index++) {
        clgl_utest_release_memory(buf + index, buf_data + index);
    }
}

int cl_kernel_init(const char *file, const char *kernel_name, int format, const char *options) {
    if (format != SOURCE) throw Exception("Error: cl_kernel_init loads only the format SOURCE");
    return load(Method::Build, file, kernel_name, options);
}
int cl_kernel_compile(const char *file, const char *kernel_name, const char *options) {
    return load(Method::Compile, file, kernel_name, options);
}
int cl_kernel_link(const char *file, const char *kernel_name, const char *options) {
    return load(Method::Link, file, kernel_name, options);
}
char *cl_do_kiss_path(const char *file, cl_device_id) { return checked(clgl_utest_path(file)); }

int cl_check_beignet() { return checked(clgl_utest_is_beignet()); }
int cl_check_ocl20(bool or_beignet) { return checked(clgl_utest_has_opencl_c_2(or_beignet)); }
int cl_check_double() { return has("cl_khr_fp64"); }
int cl_check_half() { return has("cl_khr_fp16"); }
int cl_check_motion_estimation() { return has("cl_intel_motion_estimation"); }
int cl_check_device_side_avc_motion_estimation() {
    return has("cl_intel_device_side_avc_motion_estimation");
}
int cl_check_subgroups_short() { return cl_check_subgroups() && has("cl_intel_subgroups_short"); }
int cl_check_media_block_io() { return cl_check_subgroups() && has("cl_intel_media_block_io"); }
int cl_check_reqd_subgroup() {
    return cl_check_subgroups() && has("cl_intel_required_subgroup_size");
}
int cl_check_subgroups() {
    if (!has("cl_intel_subgroups")) return 0;
    utestclGetKernelSubGroupInfoKHR = reinterpret_cast<clGetKernelSubGroupInfoKHR_cb *>(
        checked(clgl_utest_extension_function("clGetKernelSubGroupInfoKHR")));
    return 1;
}

int *cl_read_bmp(const char *file, int *width, int *height) {
    return checked(clgl_utest_read_bmp(file, width, height));
}
void cl_write_bmp(const int *pixels, int width, int height, const char *path) {
    clgl_utest_write_bmp(pixels, width, height, path);
    rethrow();
}
int cl_check_image(const int *pixels, int width, int height, const char *file) {
    return checked(clgl_utest_matches_bmp(pixels, width, height, file));
}
void cl_report_perf_counters(cl_mem counters) {
    clgl_utest_report_counters(counters);
    rethrow();
}

float as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
uint32_t as_uint(float value) { return __builtin_bit_cast(uint32_t, value); }
