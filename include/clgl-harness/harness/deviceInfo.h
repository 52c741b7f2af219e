// What a device and its platform are and have. A failed query throws, which fails the test.
#ifndef CLGL_HARNESS_DEVICE_INFO_H
#define CLGL_HARNESS_DEVICE_INFO_H

#include "version.h"

extern "C" {
char *clgl_harness_device_text(cl_device_id device, cl_device_info property);
char *clgl_harness_platform_text(cl_platform_id platform, cl_platform_info property);
cl_ulong clgl_harness_device_size(cl_device_id device, cl_device_info property, unsigned divisor);
cl_platform_id clgl_harness_platform(cl_device_id device);
bool clgl_harness_lists(const char *list, const char *word);
cl_long clgl_harness_named_version(cl_device_id device, cl_device_info list, const char *name);
clgl_harness_version clgl_harness_version_in(const char *text);
clgl_harness_version clgl_harness_c_version(cl_device_id device, bool latest);
clgl_harness_version clgl_harness_common_c_version(cl_context context);
bool clgl_harness_has_c_version(cl_device_id device, cl_uint major_part, cl_uint minor_part);
bool clgl_harness_has_double(cl_device_id device);
}

inline cl_platform_id getPlatformFromDevice(cl_device_id device) {
    return clgl_harness::checked(clgl_harness_platform(device));
}

// Strings.
inline std::string get_platform_info_string(cl_platform_id platform, cl_platform_info property) {
    return clgl_harness::adopt(clgl_harness_platform_text(platform, property));
}
inline std::string get_device_info_string(cl_device_id device, cl_device_info property) {
    return clgl_harness::adopt(clgl_harness_device_text(device, property));
}
inline std::string get_device_name(cl_device_id device) {
    return get_device_info_string(device, CL_DEVICE_NAME);
}
inline std::string get_device_version_string(cl_device_id device) {
    return get_device_info_string(device, CL_DEVICE_VERSION);
}
inline std::string get_device_extensions_string(cl_device_id device) {
    return get_device_info_string(device, CL_DEVICE_EXTENSIONS);
}
inline std::string get_device_il_version_string(cl_device_id device) {
    return get_device_info_string(device, CL_DEVICE_IL_VERSION);
}

// Extensions and features.
namespace clgl_harness {
inline bool lists(const std::string &list, const char *word) {
    return checked(clgl_harness_lists(list.c_str(), word));
}
inline Version version_in(const std::string &text) {
    return checked(clgl_harness_version_in(text.c_str()));
}
} // namespace clgl_harness

inline bool is_extension_available(cl_device_id device, const char *name) {
    return clgl_harness::lists(get_device_extensions_string(device), name);
}
inline bool is_platform_extension_available(cl_platform_id platform, const char *name) {
    return clgl_harness::lists(get_platform_info_string(platform, CL_PLATFORM_EXTENSIONS), name);
}
inline bool is_il_available(cl_device_id device, const char *name) {
    return clgl_harness::lists(get_device_il_version_string(device), name);
}
inline cl_version get_extension_version(cl_device_id device, const char *name) {
    const cl_long version = clgl_harness::checked(
        clgl_harness_named_version(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, name));
    if (version < 0)
        throw std::runtime_error(std::string("the device gives no version for ") + name);
    return static_cast<cl_version>(version);
}
inline bool device_supports_half(cl_device_id device) {
    return is_extension_available(device, "cl_khr_fp16");
}
inline bool device_supports_double(cl_device_id device) {
    return clgl_harness::checked(clgl_harness_has_double(device));
}

// Versions of OpenCL.
inline Version get_device_cl_version(cl_device_id device) {
    return clgl_harness::version_in(get_device_version_string(device));
}
inline Version get_platform_cl_version(cl_platform_id platform) {
    return clgl_harness::version_in(get_platform_info_string(platform, CL_PLATFORM_VERSION));
}
inline Version get_platform_cl_version(cl_device_id device) {
    return get_platform_cl_version(getPlatformFromDevice(device));
}

// Versions of OpenCL C: the newest that includes all older ones, and the newest of all.
inline Version get_device_cl_c_version(cl_device_id device) {
    return clgl_harness::checked(clgl_harness_c_version(device, false));
}
inline Version get_device_latest_cl_c_version(cl_device_id device) {
    return clgl_harness::checked(clgl_harness_c_version(device, true));
}
inline Version get_max_OpenCL_C_for_context(cl_context context) {
    return clgl_harness::checked(clgl_harness_common_c_version(context));
}
inline bool device_supports_cl_c_version(cl_device_id device, Version version) {
    return clgl_harness::checked(
        clgl_harness_has_c_version(device, version.get_major(), version.get_minor()));
}

// Sizes in bytes. A test divides them to leave the driver some room.
#define MAX_DEVICE_MEMORY_SIZE_DIVISOR 2
inline size_t get_max_param_size(cl_device_id device) {
    return clgl_harness::checked(clgl_harness_device_size(device, CL_DEVICE_MAX_PARAMETER_SIZE, 1));
}
inline cl_ulong get_device_info_max_mem_alloc_size(cl_device_id device, unsigned divisor = 1) {
    return clgl_harness::checked(
        clgl_harness_device_size(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, divisor));
}
inline cl_ulong get_device_info_global_mem_size(cl_device_id device, unsigned divisor = 1) {
    return clgl_harness::checked(
        clgl_harness_device_size(device, CL_DEVICE_GLOBAL_MEM_SIZE, divisor));
}
inline cl_ulong get_device_info_max_constant_buffer_size(cl_device_id device,
                                                         unsigned divisor = 1) {
    return clgl_harness::checked(
        clgl_harness_device_size(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, divisor));
}

#endif
