#ifndef CLGL_DEPTH
#define CLGL_DEPTH
/* A depth image is a colour image underneath, whose format tells which depth format it stands for:
 *   CLK_R                        CLK_DEPTH, of the same type
 *   CLK_RGBA, CLK_FLOAT          CLK_DEPTH_STENCIL, CLK_FLOAT, with the depth in red
 *   CLK_RGBA, CLK_UNORM_INT16    CLK_DEPTH_STENCIL, CLK_UNORM_INT24: 16 bits in red, 8 in green */
#define CLGL_HAS_24_BITS(image) \
    (get_image_channel_order(image) == CLK_RGBA && get_image_channel_data_type(image) == CLK_UNORM_INT16)

CLGL_FUNCTION float clgl_to_depth(float4 clgl_texel, int clgl_has_24_bits) {
    if (!clgl_has_24_bits) return clgl_texel.x;
    /* An unfiltered texel gives whole numbers, but for the error of its conversion. */
    float2 clgl_parts = clgl_texel.xy * 65535.0f;
    clgl_parts = select(clgl_parts, rint(clgl_parts), fabs(clgl_parts - rint(clgl_parts)) < 0.02f);
    /* Divides by 2^24 - 1 with one rounding, which a device's division need not do. */
    float clgl_depth = (clgl_parts.x * 256.0f + clgl_parts.y) * 0x1p-24f;
    return clgl_depth + clgl_depth * 0x1p-24f;
}

CLGL_FUNCTION float4 clgl_to_texel(float clgl_depth, int clgl_has_24_bits) {
    if (!clgl_has_24_bits) return (float4)(clgl_depth, 0.0f, 0.0f, 0.0f);
    uint clgl_bits = min(convert_uint_sat(rint(clgl_depth * 16777215.0f)), 0xFFFFFFu);
    /* A quarter more gives the same number on a device that rounds and on one that truncates. */
    return ((float4)(clgl_bits >> 8, clgl_bits & 0xFF, 0.0f, 0.0f) + 0.25f) / 65535.0f;
}

#define CLGL_COLOUR(Colour) __builtin_astype(clgl_image, Colour)
#define CLGL_DEPTH_QUERIES(Depth, Colour) \
    CLGL_FUNCTION int get_image_width(Depth clgl_image) { return get_image_width(CLGL_COLOUR(Colour)); } \
    CLGL_FUNCTION int get_image_height(Depth clgl_image) { return get_image_height(CLGL_COLOUR(Colour)); } \
    CLGL_FUNCTION int2 get_image_dim(Depth clgl_image) { return get_image_dim(CLGL_COLOUR(Colour)); } \
    CLGL_FUNCTION int get_image_channel_order(Depth clgl_image) { \
        return get_image_channel_order(CLGL_COLOUR(Colour)) == CLK_RGBA ? CLK_DEPTH_STENCIL : CLK_DEPTH; \
    } \
    CLGL_FUNCTION int get_image_channel_data_type(Depth clgl_image) { \
        if (CLGL_HAS_24_BITS(CLGL_COLOUR(Colour))) return CLK_UNORM_INT24; \
        return get_image_channel_data_type(CLGL_COLOUR(Colour)); \
    }
#define CLGL_DEPTH_READ(Depth, Colour, Place) \
    CLGL_FUNCTION float read_imagef(Depth clgl_image, Place clgl_at) { \
        return clgl_to_depth(read_imagef(CLGL_COLOUR(Colour), clgl_at), CLGL_HAS_24_BITS(CLGL_COLOUR(Colour))); \
    }
#define CLGL_DEPTH_SAMPLE(Depth, Colour, Place) \
    CLGL_FUNCTION float read_imagef(Depth clgl_image, sampler_t clgl_sampler, Place clgl_at) { \
        return clgl_to_depth(read_imagef(CLGL_COLOUR(Colour), clgl_sampler, clgl_at), \
                             CLGL_HAS_24_BITS(CLGL_COLOUR(Colour))); \
    }
#define CLGL_DEPTH_WRITE(Depth, Colour, Place) \
    CLGL_FUNCTION void write_imagef(Depth clgl_image, Place clgl_at, float clgl_depth) { \
        write_imagef(CLGL_COLOUR(Colour), clgl_at, clgl_to_texel(clgl_depth, CLGL_HAS_24_BITS(CLGL_COLOUR(Colour)))); \
    }
#define CLGL_DEPTH_LAYERS(access) \
    CLGL_FUNCTION size_t get_image_array_size(access image2d_array_depth_t clgl_image) { \
        return get_image_array_size(CLGL_COLOUR(access image2d_array_t)); \
    }
#define CLGL_DEPTH_TYPE(Depth, Colour, Place, Coordinate) \
    CLGL_DEPTH_QUERIES(read_only Depth, read_only Colour) \
    CLGL_DEPTH_READ(read_only Depth, read_only Colour, Place) \
    CLGL_DEPTH_SAMPLE(read_only Depth, read_only Colour, Place) \
    CLGL_DEPTH_SAMPLE(read_only Depth, read_only Colour, Coordinate) \
    CLGL_DEPTH_QUERIES(write_only Depth, write_only Colour) \
    CLGL_DEPTH_WRITE(write_only Depth, write_only Colour, Place) \
    CLGL_IF_READ_WRITE(CLGL_DEPTH_QUERIES(read_write Depth, read_write Colour) \
                       CLGL_DEPTH_READ(read_write Depth, read_write Colour, Place) \
                       CLGL_DEPTH_WRITE(read_write Depth, read_write Colour, Place))

CLGL_DEPTH_TYPE(image2d_depth_t, image2d_t, int2, float2)
CLGL_DEPTH_TYPE(image2d_array_depth_t, image2d_array_t, int4, float4)
CLGL_DEPTH_LAYERS(read_only)
CLGL_DEPTH_LAYERS(write_only)
CLGL_IF_READ_WRITE(CLGL_DEPTH_LAYERS(read_write))
#endif
