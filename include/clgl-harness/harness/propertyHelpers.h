// Checking a property list that was read back.
#ifndef CLGL_HARNESS_PROPERTY_HELPERS_H
#define CLGL_HARNESS_PROPERTY_HELPERS_H

#include "testHarness.h"

extern "C" int clgl_harness_compare_properties(const cl_ulong *queried, size_t queried_count,
                                               const cl_ulong *expected, size_t expected_count);

inline int compareProperties(const std::vector<cl_ulong> &queried,
                             const std::vector<cl_ulong> &expected) {
    return clgl_harness_compare_properties(queried.data(), queried.size(), expected.data(),
                                           expected.size());
}

#endif
