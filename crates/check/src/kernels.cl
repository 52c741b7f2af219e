/* Each work-item takes a run of texels, so that one global size serves every object: a driver may
 * compile again for each new one. A texel's index counts x, then y, then layers, then samples. */
#define EACH_TEXEL \
    int count = size.x * size.y * size.z * size.w, run = count / (int)get_global_size(0) + 1; \
    for (int i = get_global_id(0) * run, end = min(i + run, count); i < end; i++)
#define X (i % size.x)
#define Y (i / size.x % size.y)
#define Z (i / (size.x * size.y) % size.z)
#define SAMPLE (i / (size.x * size.y * size.z))

#ifndef IMAGE
kernel void copy(global const uchar *from, global uchar *to, int4 size) {
    EACH_TEXEL to[i] = from[i];
}

kernel void increment(global uchar *bytes, int4 size) {
    EACH_TEXEL bytes[i]++;
}
#else
#ifdef DEPTH
#define STORED(texel) texel.x
#else
#define STORED(texel) texel
#endif

#define READER(suffix, Texel) \
    kernel void read_##suffix(read_only IMAGE image, global Texel *to, int4 size) { \
        EACH_TEXEL to[i] = (Texel)(read_image##suffix(image, PLACE)); \
    }
#ifdef WRITABLE
#define WRITER(suffix, Texel) \
    kernel void write_##suffix(global const Texel *from, write_only IMAGE image, int4 size) { \
        EACH_TEXEL write_image##suffix(image, PLACE, STORED(from[i])); \
    }
#else
#define WRITER(suffix, Texel)
#endif

#if defined(SAMPLED) && !defined(DEPTH)
#define SAMPLER(suffix, Texel) \
    kernel void sample_##suffix(read_only IMAGE image, global Texel *to, int4 size, sampler_t sampler) { \
        EACH_TEXEL to[i] = read_image##suffix(image, sampler, PLACE); \
    }
SAMPLER(f, float4) SAMPLER(ui, uint4)
#endif

READER(f, float4) WRITER(f, float4)
#ifndef DEPTH
READER(i, int4) WRITER(i, int4)
READER(ui, uint4) WRITER(ui, uint4)
#endif

kernel void measure(read_only IMAGE image, global int4 *to) {
    if (get_global_id(0) > 0) return;
    to[0] = (int4)(get_image_width(image), HEIGHT, LAYERS, SAMPLES);
    /* The host's numbers, which a compiler's constants need not equal. */
    int order = get_image_channel_order(image), type = get_image_channel_data_type(image);
#ifdef DEPTH
    order = order == CLK_DEPTH ? 0x10BD : order == CLK_DEPTH_STENCIL ? 0x10BE : -1;
    type = type == CLK_UNORM_INT16 ? 0x10D3 : type == CLK_FLOAT ? 0x10DE : type == CLK_UNORM_INT24 ? 0x10DF : -1;
#else
    order = order == CLK_RGBA ? 0x10B5 : order == CLK_BGRA ? 0x10B6 : -1;
    type = type == CLK_HALF_FLOAT ? 0x10DD : type == CLK_UNSIGNED_INT8 ? 0x10DA
        : type == CLK_UNORM_INT8 ? 0x10D2 : -1;
#endif
    to[1] = (int4)(order, type, 0, 0);
}
#endif
