// Writes the colour's bytes, highest first, as red, green, blue and alpha.
kernel void test_fill_gl_image(write_only image2d_t image, uint colour) {
    const uint4 bytes = (uint4)(colour) >> (uint4)(24, 16, 8, 0) & 0xff;
    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), convert_float4(bytes) / 255);
}
