// Building kernels, and what a device allows them.
#ifndef CLGL_HARNESS_KERNEL_HELPERS_H
#define CLGL_HARNESS_KERNEL_HELPERS_H

#include "alloc.h"
#include "testHarness.h"

#ifndef STRINGIFY
#define STRINGIFY(text) #text
#endif
#ifndef STRINGIFY_VALUE
#define STRINGIFY_VALUE(macro) STRINGIFY(macro)
#endif

extern "C" {
// Each returns 0, or logs what went wrong. A failed build logs the compiler's words and the source.
// With a null name no kernel is made. The first adds -cl-std for the newest language of the
// context.
int create_single_kernel_helper(cl_context context, cl_program *program, cl_kernel *kernel,
                                unsigned count, const char **lines, const char *name,
                                const char *options = nullptr);
int create_single_kernel_helper_create_program(cl_context context, cl_program *program,
                                               unsigned count, const char **lines,
                                               const char *options = nullptr);
int build_program_create_kernel_helper(cl_context context, cl_program *program, cl_kernel *kernel,
                                       unsigned count, const char **lines, const char *name,
                                       const char *options = nullptr);

// The largest work-group that divides the global size, on every device of the context.
int get_max_common_work_group_size(cl_context context, cl_kernel kernel, size_t global,
                                   size_t *local);
int get_max_common_2D_work_group_size(cl_context context, cl_kernel kernel, size_t *global,
                                      size_t *local);
int get_max_common_3D_work_group_size(cl_context context, cl_kernel kernel, size_t *global,
                                      size_t *local);
// The largest of any shape. `axes` is null, or gets three limits.
int get_max_allowed_work_group_size(cl_context context, cl_kernel kernel, size_t *total,
                                    size_t *axes);
int get_max_allowed_1d_work_group_size_on_device(cl_device_id device, cl_kernel kernel,
                                                 size_t *size);

// These return 0 for yes.
int checkForImageSupport(cl_device_id device);
int checkFor3DImageSupport(cl_device_id device);
int checkForReadWriteImageSupport(cl_device_id device);
// These return 1 for yes.
int checkDeviceForQueueSupport(cl_device_id device, cl_command_queue_properties property);
int is_image_format_supported(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                              const cl_image_format *format);

// These return 0 after an error.
size_t get_pixel_bytes(const cl_image_format *format);
size_t get_min_alignment(cl_context context);
cl_device_fp_config get_default_rounding_mode(cl_device_id device,
                                              cl_uint property = CL_DEVICE_SINGLE_FP_CONFIG);

int printDeviceHeader(cl_device_id device);
}

inline int create_single_kernel_helper_create_program_for_device(cl_context context, cl_device_id,
                                                                 cl_program *program,
                                                                 unsigned count, const char **lines,
                                                                 const char *options = nullptr) {
    return create_single_kernel_helper_create_program(context, program, count, lines, options);
}

#define PASSIVE_REQUIRE_IMAGE_SUPPORT(device) \
    CLGL_HARNESS_SKIP_IF(checkForImageSupport(device), "images")
#define PASSIVE_REQUIRE_3D_IMAGE_SUPPORT(device) \
    CLGL_HARNESS_SKIP_IF(checkFor3DImageSupport(device), "3D images")
#define PASSIVE_REQUIRE_FP16_SUPPORT(device) \
    CLGL_HARNESS_SKIP_IF(!device_supports_half(device), "cl_khr_fp16")

// Whether `done` comes true within the time.
inline bool poll_until(unsigned timeout_ms, unsigned interval_ms, std::function<bool()> done) {
    const unsigned step = interval_ms ? interval_ms : 1;
    for (cl_ulong waited = 0; waited < timeout_ms; waited += step) {
        if (done()) return true;
        usleep(1000 * step);
    }
    return false;
}

#endif
