// The sizes of pixels. The conformance suite's image generation and sampling are not here.
#ifndef CLGL_HARNESS_IMAGE_HELPERS_H
#define CLGL_HARNESS_IMAGE_HELPERS_H

#include "conversions.h"
#include "rounding_mode.h"
#include "typeWrappers.h"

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

#endif
