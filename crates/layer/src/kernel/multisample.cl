#ifndef CLGL_MULTISAMPLE
#define CLGL_MULTISAMPLE
#ifndef cl_khr_gl_msaa_sharing
#define cl_khr_gl_msaa_sharing 1
#endif
/* A multisample image is a buffer underneath: this description, and then one picture for each
 * layer of each sample. */
typedef struct {
    int clgl_width, clgl_height, clgl_layers, clgl_samples;
    /* The format that the image reports, and how its texels are stored. */
    int clgl_order, clgl_type, clgl_channels, clgl_stored_type;
} clgl_samples_t;

/* A place outside the image is undefined. It gives the nearest texel, and no read past the buffer. */
CLGL_FUNCTION uint4 clgl_fetch(__global const clgl_samples_t* clgl_image, int4 clgl_at, uint clgl_one) {
    int4 clgl_sides = vload4(0, (__global const int*)clgl_image);
    clgl_at = clamp(clgl_at, (int4)(0), clgl_sides - 1);
    size_t clgl_picture = (size_t)clgl_at.w * clgl_sides.z + clgl_at.z;
    size_t clgl_first = ((clgl_picture * clgl_sides.y + clgl_at.y) * clgl_sides.x + clgl_at.x) * clgl_image->clgl_channels;
    uint clgl_texel[4] = {0, 0, 0, clgl_one};
    for (int clgl_channel = 0; clgl_channel < clgl_image->clgl_channels; ++clgl_channel) {
/* An index, since rusticl 22 loses an offset that is added to the pointer before the cast. */
#define CLGL_INDEX(bytes) (sizeof(clgl_samples_t) / bytes + clgl_first + clgl_channel)
#define CLGL_STORED(Type) ((__global const Type*)clgl_image)[CLGL_INDEX(sizeof(Type))]
        uint clgl_bits;
        switch (clgl_image->clgl_stored_type) {
        case CLK_UNORM_INT8: clgl_bits = as_uint(CLGL_STORED(uchar) * (1.0f / 255.0f)); break;
        case CLK_UNORM_INT16: clgl_bits = as_uint(CLGL_STORED(ushort) * (1.0f / 65535.0f)); break;
        case CLK_HALF_FLOAT: clgl_bits = as_uint(vload_half(CLGL_INDEX(2), (__global const half*)clgl_image)); break;
        case CLK_SIGNED_INT8: clgl_bits = (uint)CLGL_STORED(char); break;
        case CLK_SIGNED_INT16: clgl_bits = (uint)CLGL_STORED(short); break;
        case CLK_UNSIGNED_INT8: clgl_bits = CLGL_STORED(uchar); break;
        case CLK_UNSIGNED_INT16: clgl_bits = CLGL_STORED(ushort); break;
        default: clgl_bits = CLGL_STORED(uint); break;
        }
        clgl_texel[clgl_channel] = clgl_bits;
    }
    return (uint4)(clgl_texel[0], clgl_texel[1], clgl_texel[2], clgl_texel[3]);
}

#define CLGL_IMAGE ((__global const clgl_samples_t*)clgl_image)
#define CLGL_FETCH(place, one) clgl_fetch(CLGL_IMAGE, (int4)(place, clgl_sample), one)
#define CLGL_MULTISAMPLE_TYPE(Image) \
    typedef __global const struct Image { clgl_samples_t clgl_description; }* Image; \
    CLGL_FUNCTION int get_image_width(Image clgl_image) { return CLGL_IMAGE->clgl_width; } \
    CLGL_FUNCTION int get_image_height(Image clgl_image) { return CLGL_IMAGE->clgl_height; } \
    CLGL_FUNCTION int2 get_image_dim(Image clgl_image) { return vload2(0, (__global const int*)clgl_image); } \
    CLGL_FUNCTION size_t get_image_array_size(Image clgl_image) { return CLGL_IMAGE->clgl_layers; } \
    CLGL_FUNCTION int get_image_num_samples(Image clgl_image) { return CLGL_IMAGE->clgl_samples; } \
    CLGL_FUNCTION int get_image_channel_order(Image clgl_image) { return CLGL_IMAGE->clgl_order; } \
    CLGL_FUNCTION int get_image_channel_data_type(Image clgl_image) { return CLGL_IMAGE->clgl_type; }
#define CLGL_MULTISAMPLE_TYPES(Colour, Depth, Place, place) \
    CLGL_MULTISAMPLE_TYPE(Colour) \
    CLGL_MULTISAMPLE_TYPE(Depth) \
    CLGL_FUNCTION float4 read_imagef(Colour clgl_image, Place clgl_at, int clgl_sample) { \
        return as_float4(CLGL_FETCH(place, as_uint(1.0f))); \
    } \
    CLGL_FUNCTION int4 read_imagei(Colour clgl_image, Place clgl_at, int clgl_sample) { \
        return as_int4(CLGL_FETCH(place, 1u)); \
    } \
    CLGL_FUNCTION uint4 read_imageui(Colour clgl_image, Place clgl_at, int clgl_sample) { \
        return CLGL_FETCH(place, 1u); \
    } \
    CLGL_FUNCTION float read_imagef(Depth clgl_image, Place clgl_at, int clgl_sample) { \
        return as_float(CLGL_FETCH(place, 0u).x); \
    }

CLGL_MULTISAMPLE_TYPES(clgl_image2d_msaa_t, clgl_image2d_msaa_depth_t, int2, ((int3)(clgl_at, 0)))
CLGL_MULTISAMPLE_TYPES(clgl_image2d_array_msaa_t, clgl_image2d_array_msaa_depth_t, int4, clgl_at.xyz)
#define image2d_msaa_t clgl_image2d_msaa_t
#define image2d_msaa_depth_t clgl_image2d_msaa_depth_t
#define image2d_array_msaa_t clgl_image2d_array_msaa_t
#define image2d_array_msaa_depth_t clgl_image2d_array_msaa_depth_t
/* A pointer cannot have this qualifier, and images and pipes have it by default. */
#undef read_only
#undef __read_only
#define read_only
#define __read_only
#endif
