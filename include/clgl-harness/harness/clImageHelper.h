// Creating images.
#ifndef CLGL_HARNESS_CL_IMAGE_HELPER_H
#define CLGL_HARNESS_CL_IMAGE_HELPER_H

#include "compat.h"

namespace clgl_harness {
struct ImageShape {
    cl_mem_object_type type;
    size_t width, height, depth, layers, row_pitch, slice_pitch;
    cl_mem buffer;
};

inline cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           ImageShape shape, void *data, cl_int *status) {
    cl_image_desc description{shape.type,
                              shape.width,
                              shape.height,
                              shape.depth,
                              shape.layers,
                              shape.row_pitch,
                              shape.slice_pitch,
                              0,
                              0,
                              {}};
    description.buffer = shape.buffer;
    return clCreateImage(context, flags, format, &description, data, status);
}
} // namespace clgl_harness

inline cl_mem create_image_1d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t row_pitch, void *data, cl_mem buffer,
                              cl_int *status) {
    const cl_mem_object_type type = buffer ? CL_MEM_OBJECT_IMAGE1D_BUFFER : CL_MEM_OBJECT_IMAGE1D;
    return clgl_harness::create_image(context, flags, format,
                                      {type, width, 1, 1, 0, row_pitch, 0, buffer}, data, status);
}

inline cl_mem create_image_1d_array(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t layers,
                                    size_t row_pitch, size_t slice_pitch, void *data,
                                    cl_int *status) {
    return clgl_harness::create_image(
        context, flags, format,
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, width, 1, 1, layers, row_pitch, slice_pitch, nullptr}, data,
        status);
}

inline cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row_pitch, void *data,
                              cl_int *status) {
    return clgl_harness::create_image(
        context, flags, format, {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, nullptr},
        data, status);
}

inline cl_mem create_image_2d_buffer(cl_context context, cl_mem_flags flags,
                                     const cl_image_format *format, size_t width, size_t height,
                                     size_t row_pitch, cl_mem buffer, cl_int *status) {
    return clgl_harness::create_image(
        context, flags, format, {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch, 0, buffer},
        nullptr, status);
}

inline cl_mem create_image_2d_array(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t height,
                                    size_t layers, size_t row_pitch, size_t slice_pitch, void *data,
                                    cl_int *status) {
    return clgl_harness::create_image(
        context, flags, format,
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, width, height, 1, layers, row_pitch, slice_pitch, nullptr},
        data, status);
}

inline cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row_pitch,
                              size_t slice_pitch, void *data, cl_int *status) {
    return clgl_harness::create_image(
        context, flags, format,
        {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch, nullptr}, data,
        status);
}

#endif
