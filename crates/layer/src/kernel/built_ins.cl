#ifndef CLGL_BUILT_INS
#define CLGL_BUILT_INS
/* The compiler would warn of a program's pragma for an extension that only the layer has. */
#pragma clang diagnostic ignored "-Wignored-pragmas"
#ifndef cl_khr_gl_depth_images
#define cl_khr_gl_depth_images 1
#endif
#ifndef CLK_DEPTH
#define CLK_DEPTH 0x10BD
#endif
#ifndef CLK_DEPTH_STENCIL
#define CLK_DEPTH_STENCIL 0x10BE
#endif
#ifndef CLK_UNORM_INT24
#define CLK_UNORM_INT24 0x10DF
#endif
#if defined(__opencl_c_read_write_images) || __OPENCL_C_VERSION__ == 200
#define CLGL_IF_READ_WRITE(code) code
#else
#define CLGL_IF_READ_WRITE(code)
#endif
/* Leaves no symbol behind, and may follow the compiler's declaration of a built-in that the device lacks. */
#define CLGL_FUNCTION extern __inline__ __attribute__((overloadable, gnu_inline, always_inline))

/* Without its full header, Clang declares a built-in only while nothing else has that name. Our
 * overloads would hide the real ones, so those are declared here. */
#if defined(_OPENCL_BASE_H_) && !defined(_OPENCL_H_)
#define CLGL_BUILT_IN __attribute__((overloadable))
#define CLGL_COLOUR_READS(parameters) \
    CLGL_BUILT_IN float4 read_imagef parameters; \
    CLGL_BUILT_IN int4 read_imagei parameters; \
    CLGL_BUILT_IN uint4 read_imageui parameters;
#define CLGL_DEPTH_READS(parameters) CLGL_BUILT_IN float read_imagef parameters;
#define CLGL_QUERIES(Image) \
    CLGL_BUILT_IN int get_image_width(Image); \
    CLGL_BUILT_IN int get_image_height(Image); \
    CLGL_BUILT_IN size_t get_image_array_size(Image); \
    CLGL_BUILT_IN int get_image_channel_order(Image); \
    CLGL_BUILT_IN int get_image_channel_data_type(Image);
#define CLGL_UNSAMPLED(Image, READS, Texel, Place, Sides) \
    READS((read_only Image, Place)) \
    CLGL_BUILT_IN void write_imagef(write_only Image, Place, Texel); \
    CLGL_BUILT_IN Sides get_image_dim(read_only Image); \
    CLGL_BUILT_IN Sides get_image_dim(write_only Image); \
    CLGL_QUERIES(read_only Image) \
    CLGL_QUERIES(write_only Image) \
    CLGL_IF_READ_WRITE(READS((read_write Image, Place)) \
                       CLGL_BUILT_IN void write_imagef(read_write Image, Place, Texel); \
                       CLGL_BUILT_IN Sides get_image_dim(read_write Image); \
                       CLGL_QUERIES(read_write Image))
/* The last three are those of cl_khr_mipmap_image. */
#define CLGL_SAMPLED(Image, READS, Texel, Place, Sides, Coordinate, Gradient) \
    CLGL_UNSAMPLED(Image, READS, Texel, Place, Sides) \
    READS((read_only Image, sampler_t, Place)) \
    READS((read_only Image, sampler_t, Coordinate)) \
    READS((read_only Image, sampler_t, Coordinate, float)) \
    READS((read_only Image, sampler_t, Coordinate, Gradient, Gradient)) \
    CLGL_BUILT_IN void write_imagef(write_only Image, Place, int, Texel);
CLGL_UNSAMPLED(image1d_buffer_t, CLGL_COLOUR_READS, float4, int, int)
CLGL_SAMPLED(image1d_t, CLGL_COLOUR_READS, float4, int, int, float, float)
CLGL_SAMPLED(image1d_array_t, CLGL_COLOUR_READS, float4, int2, int, float2, float)
CLGL_SAMPLED(image2d_t, CLGL_COLOUR_READS, float4, int2, int2, float2, float2)
CLGL_SAMPLED(image2d_array_t, CLGL_COLOUR_READS, float4, int4, int2, float4, float2)
#if defined(cl_khr_3d_image_writes) || __OPENCL_C_VERSION__ == 200
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
CLGL_SAMPLED(image3d_t, CLGL_COLOUR_READS, float4, int4, int4, float4, float4)
#else
CLGL_COLOUR_READS((read_only image3d_t, int4))
CLGL_COLOUR_READS((read_only image3d_t, sampler_t, int4))
CLGL_COLOUR_READS((read_only image3d_t, sampler_t, float4))
CLGL_BUILT_IN int4 get_image_dim(read_only image3d_t);
CLGL_QUERIES(read_only image3d_t)
#endif
#ifdef CLGL_DEVICE_HAS_DEPTH
CLGL_SAMPLED(image2d_depth_t, CLGL_DEPTH_READS, float, int2, int2, float2, float2)
CLGL_SAMPLED(image2d_array_depth_t, CLGL_DEPTH_READS, float, int4, int2, float4, float2)
#endif
#endif
#endif
