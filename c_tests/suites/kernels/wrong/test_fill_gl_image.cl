// Writes the colour's bytes, lowest first, as red, green, blue and alpha, which is wrong.
kernel void test_fill_gl_image(write_only image2d_t image, uint colour) {
    const uint4 bytes = (uint4)(colour) >> (uint4)(0, 8, 16, 24) & 0xff;
    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), convert_float4(bytes) / 255);
}
