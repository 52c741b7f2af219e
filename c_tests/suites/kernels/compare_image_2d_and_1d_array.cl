// The test only checks that both images can be bound and are left as they were.
kernel void compare_image_2d_and_1d_array(read_only image2d_t plane, read_only image1d_array_t rows,
                                          sampler_t sampler) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    (void)(read_imageui(plane, at) + read_imageui(rows, at));
}
