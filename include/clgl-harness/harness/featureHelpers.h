// The optional features of OpenCL C 3.0. An older device has none.
#ifndef CLGL_HARNESS_FEATURE_HELPERS_H
#define CLGL_HARNESS_FEATURE_HELPERS_H

#include "testHarness.h"

#define CLGL_HARNESS_FEATURES(X)                                                                  \
    X(3d_image_writes) X(atomic_order_acq_rel) X(atomic_order_seq_cst) X(atomic_scope_all_devices) \
    X(atomic_scope_device) X(device_enqueue) X(fp64) X(generic_address_space) X(images) X(int64)  \
    X(pipes) X(program_scope_global_variables) X(read_write_images) X(subgroups)                  \
    X(work_group_collective_functions)

struct OpenCLCFeatures {
#define CLGL_HARNESS_FIELD(name) bool supports__opencl_c_##name;
    CLGL_HARNESS_FEATURES(CLGL_HARNESS_FIELD)
};

inline int get_device_cl_c_features(cl_device_id device, OpenCLCFeatures &features) {
#define CLGL_HARNESS_QUERY(name)                                                          \
    clgl_harness::checked(clgl_harness_named_version(device, CL_DEVICE_OPENCL_C_FEATURES, \
                                                     "__opencl_c_" #name)) >= 0,
    features = {CLGL_HARNESS_FEATURES(CLGL_HARNESS_QUERY)};
    return TEST_PASS;
}

#endif
