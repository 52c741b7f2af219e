// Formats and their pixels. The conformance suite's image generation and sampling are not here.
#ifndef CLGL_HARNESS_IMAGE_HELPERS_H
#define CLGL_HARNESS_IMAGE_HELPERS_H

#include "conversions.h"
#include "rounding_mode.h"
#include "typeWrappers.h"

#include <sys/stat.h>
#include <time.h>

// Tests set it for the image generation, so here nothing reads it.
CLGL_HARNESS_EXTERN bool gTestRounding;

// These give 0 for an unknown value.
extern "C" uint32_t get_channel_order_channel_count(cl_channel_order order);
extern "C" uint32_t get_channel_data_type_size(cl_channel_type type);

inline uint32_t get_format_channel_count(const cl_image_format *format) {
    return get_channel_order_channel_count(format->image_channel_order);
}
inline uint32_t get_format_type_size(const cl_image_format *format) {
    return get_channel_data_type_size(format->image_channel_data_type);
}
inline uint32_t get_pixel_size(const cl_image_format *format) {
    return static_cast<uint32_t>(get_pixel_bytes(format));
}

inline int is_half_nan(cl_half value) { return (value & 0x7fff) > 0x7c00; }

// Tests initialise the members in this order.
struct image_descriptor {
    size_t width, height, depth, rowPitch, slicePitch, arraySize;
    const cl_image_format *format;
    cl_mem buffer;
    cl_mem_object_type type;
    cl_mem_flags mem_flags;
    cl_uint num_mip_levels;
};

extern "C" {
// Such as "2D array".
const char *convert_image_type_to_string(cl_mem_object_type type);
// The context's first such format, with any number of channels for 0. Returns 0 if it has one.
int get_8_bit_image_format(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                           size_t channels, cl_image_format *found);

cl_image_format *clgl_harness_required_formats(cl_mem_flags flags, cl_mem_object_type type,
                                               cl_device_id device);
size_t clgl_harness_compare_rows(const cl_image_format *format, size_t width, const char *a,
                                 const char *b);
}

// The first column whose pixels differ in value, or the width. An unknown format throws.
inline size_t compare_scanlines(const image_descriptor *image, const char *a, const char *b) {
    return clgl_harness::checked(clgl_harness_compare_rows(image->format, image->width, a, b));
}

inline bool find_format(const cl_image_format *list, size_t count, const cl_image_format *wanted) {
    while (count--)
        if (!memcmp(list++, wanted, sizeof *wanted)) return true;
    return false;
}

// The formats that the specification demands of the device.
inline void build_required_image_formats(cl_mem_flags flags, cl_mem_object_type type,
                                         cl_device_id device, std::vector<cl_image_format> &list) {
    const BufferOwningPtr<cl_image_format> all(
        clgl_harness::checked(clgl_harness_required_formats(flags, type, device)));
    list.clear();
    for (const cl_image_format *next = all; next->image_channel_order;) list.push_back(*next++);
}
inline bool is_image_format_required(cl_image_format format, cl_mem_flags flags,
                                     cl_mem_object_type type, cl_device_id device) {
    std::vector<cl_image_format> list;
    build_required_image_formats(flags, type, device, list);
    return find_format(list.data(), list.size(), &format);
}

#endif
